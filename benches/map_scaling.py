#!/usr/bin/env python3
"""Writes the map of systems that invite quadratic work, at one size and at ten times that.

Prints how the CPU time and the page grow, and exits with 1 if either grows twenty times or more.
The index is built beforehand, and is not counted.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import MEGABYTE, Roadsign, Run, print_table, programs
from shapes import MOST_GROWTH, RUNS, Files, lines, package, write_tree

SIZES = (100, 1000)
ROUTES_EACH = 10
EXPRESS = 'import express from "express";\nconst app = express();\n'
KAFKA = 'import { Kafka } from "kafkajs";\nconst kafka = new Kafka({});\n'
SEND = 'export const send@ = () => kafka.producer().send({ topic: "orders" });'
LISTEN = (
    "const consumer@ = kafka.consumer({});\n"
    'consumer@.subscribe({ topic: "orders" });\n'
    "consumer@.run({ eachMessage: function take@() {} });"
)


def deployed(sources: list[str]) -> Files:
    files = {"compose.yaml": "services:\n" + lines("  s@: {build: s@}", len(sources))}
    for at, source in enumerate(sources):
        files |= package(f"s{at}", source)
    return files


def services(size: int) -> Files:
    """Each service calls three others, and has a method whose name all the others share."""

    def source(at: int) -> str:
        text = EXPRESS + "class Store { load() {} }\n"
        for route in range(ROUTES_EACH):
            callee = (at * 7 + route * 31 + 1) % size
            call = f'fetch("http://s{callee}/things{route + 3}")' if route < 3 else "it.load()"
            text += f'app.get("/things{route}", function route{route}(it) {{ {call}; }});\n'
        return text

    return deployed([source(at) for at in range(size)])


def gateway(size: int) -> Files:
    """One handler calls every other service, and each calls it back."""
    calls = [lines('fetch("http://s@/ping");', size), *['fetch("http://s0/ping");'] * (size - 1)]
    return deployed([f'{EXPRESS}app.get("/ping", function ping() {{ {it} }});' for it in calls])


def drift(size: int) -> Files:
    """Each service calls the next with the wrong verb, and every other one has unread code."""
    route = EXPRESS + 'app.get("/ping", function ping() {});\n'
    calls = [f'fetch("http://s{(at + 1) % size}/ping", {{ method: "PUT" }});' for at in range(size)]
    unread = {f"s{at}/Extra.swift": "let extra = 1\n" for at in range(0, size, 2)}
    return deployed([route + call for call in calls]) | unread


def topic_in_two_services(size: int) -> Files:
    return deployed([KAFKA + lines(SEND, size), KAFKA + lines(LISTEN, size)])


def topic_in_every_service(size: int) -> Files:
    """Each listener sends to the topic again, so every trace meets every listener."""
    return deployed(
        [KAFKA + lines(SEND, 1) + lines(LISTEN, 1).replace("{} }", "{ send0() } }")] * size
    )


SHAPES: dict[str, Callable[[int], Files]] = {
    f"N services with {ROUTES_EACH} routes each": services,
    "N services behind one gateway": gateway,
    "N services with drift, half of them partly unread": drift,
    "N producers and N listeners of one topic": topic_in_two_services,
    "N services that each hear one topic and send to it": topic_in_every_service,
}


def cheapest_map(program: Path, files: Files) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        roadsign = Roadsign(program, Path(scratch, "tree"), Path(scratch, "index"))
        write_tree(roadsign.root, files)
        roadsign.run("index").checked()
        runs = [roadsign.run("map", "--output", "-").checked() for _ in range(RUNS)]
        return min(runs, key=lambda run: run.cpu_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, help="a folder with `roadsign` (default: build)")
    program = programs(parser.parse_args().programs)["roadsign"]
    sizes = [f"N = {size:,}: CPU s; page MB; memory MB" for size in SIZES]
    rows, worst = [["shape", *sizes, "growth: CPU; page"]], 0.0
    for name, shape in SHAPES.items():
        small, large = (cheapest_map(program, shape(size)) for size in SIZES)
        time, page = large.cpu_seconds / small.cpu_seconds, len(large.stdout) / len(small.stdout)
        figures = [
            f"{it.cpu_seconds:.2f}; {len(it.stdout) / MEGABYTE:.2f}; {it.peak_bytes // MEGABYTE}"
            for it in (small, large)
        ]
        rows.append([name, *figures, f"{time:.1f}; {page:.1f}"])
        worst = max(worst, page, time)
    print_table(rows)
    sys.exit(worst >= MOST_GROWTH)


if __name__ == "__main__":
    main()
