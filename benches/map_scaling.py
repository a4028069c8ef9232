#!/usr/bin/env python3
"""Writes the map of systems that invite quadratic work, at one size and at ten times that.

Prints how the CPU time and the page grow, and exits with 1 if any time grows twenty times or more.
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
        text = 'import express from "express";\nconst app = express();\n'
        text += "class Store { load() {} }\n"
        for route in range(ROUTES_EACH):
            callee = (at * 7 + route * 31 + 1) % size
            call = f'fetch("http://s{callee}/things{route + 3}")' if route < 3 else "it.load()"
            text += f'app.get("/things{route}", function route{route}(it) {{ {call}; }});\n'
        return text

    return deployed([source(at) for at in range(size)])


def topic_in_two_services(size: int) -> Files:
    return deployed([KAFKA + lines(SEND, size), KAFKA + lines(LISTEN, size)])


def topic_in_every_service(size: int) -> Files:
    return deployed([KAFKA + lines(SEND, 1) + lines(LISTEN, 1)] * size)


# One topic's edges are quadratic in the graph itself, so only its page is held to the bound.
SHAPES: dict[str, tuple[Callable[[int], Files], bool]] = {
    f"N services with {ROUTES_EACH} routes each": (services, True),
    "N producers and N listeners of one topic, in two services": (topic_in_two_services, False),
    "N services that each send and hear one topic": (topic_in_every_service, False),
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
    for name, (shape, is_linear) in SHAPES.items():
        small, large = (cheapest_map(program, shape(size)) for size in SIZES)
        time, page = large.cpu_seconds / small.cpu_seconds, len(large.stdout) / len(small.stdout)
        figures = [
            f"{it.cpu_seconds:.2f}; {len(it.stdout) / MEGABYTE:.2f}; {it.peak_bytes // MEGABYTE}"
            for it in (small, large)
        ]
        rows.append([name, *figures, f"{time:.1f}; {page:.1f}"])
        worst = max(worst, page, time if is_linear else 0)
    print_table(rows)
    sys.exit(worst >= MOST_GROWTH)


if __name__ == "__main__":
    main()
