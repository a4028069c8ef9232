#!/usr/bin/env python3
"""Indexes trees of a shape that invites quadratic work, at one size and at ten times that.

Prints how the CPU time grows, and exits with 1 if any shape's grows twenty times or more.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import Roadsign, print_table, programs

SIZES = (400, 4000)
MOST_GROWTH = 20
RUNS = 3

Files = dict[str, str]


def lines(template: str, size: int) -> str:
    """The template once for each number, which stands where it has `@`."""
    return "".join(template.replace("@", str(number)) + "\n" for number in range(size))


def package(folder: str, source: str) -> Files:
    manifest = f'{{"name": "{folder}", "scripts": {{"start": "node main.js"}}}}'
    return {f"{folder}/package.json": manifest, f"{folder}/main.js": source}


def routes(path: str, size: int) -> Files:
    head = 'import express from "express";\nconst app = express();\n'
    return package("api", head + lines(f'app.get("{path}", function route@() {{}});', size))


def clients(url: str, size: int) -> Files:
    return package("web", lines(f"export const send@ = (a, b) => fetch(`{url}`);", size))


def wildcard_exports(size: int) -> Files:
    files = {"lib/index.ts": lines('export * from "./part@";', size)}
    for at in range(size):
        files[f"lib/part{at}.ts"] = f"export function give{at}() {{}}\n"
        files[f"app/use{at}.ts"] = f'import {{ give{at} }} from "../lib";\ngive{at}();\n'
    return files


def near_clients(size: int) -> Files:
    return routes("/api/orders@/items", size) | clients("/api/order@/items", size)


def clients_with_holes(size: int) -> Files:
    return routes("/api/orders@/:id/items", size) | clients("/api/${a}/${b}/z@", size)


def near_topics(size: int) -> Files:
    head = 'import { Kafka } from "kafkajs";\nconst kafka = new Kafka({});\n'
    listen = (
        "const consumer@ = kafka.consumer({});\n"
        'consumer@.subscribe({ topic: "orders.created.@" });\n'
        "consumer@.run({ eachMessage: function take@() {} });"
    )
    send = 'export const send@ = () => kafka.producer().send({ topic: "order.created.@" });'
    return package("api", head + lines(listen, size)) | package("web", head + lines(send, size))


def locations(size: int) -> Files:
    each = lines("location /edge@/ { proxy_pass http://api:80/orders@/; }", size)
    proxy = {
        "web/nginx.conf": f"server {{\nlisten 80;\n{each}}}\n",
        "compose.yaml": "services:\n  api:\n    build: api\n  web:\n    build: web\n",
    }
    return proxy | routes("/orders@/items", size) | clients("/edge@/items", size)


def overloads(size: int) -> Files:
    types, methods = lines("class Node@ {}", size), lines("void visit(Node@ node) {}", size)
    calls = lines("void call@(Visitor to, Node@ node) { to.visit(node); }", size)
    return {
        "Visitor.java": f"{types}class Visitor {{\n{methods}}}\n",
        "Caller.java": f"class Caller {{\n{calls}}}\n",
    }


SHAPES: dict[str, Callable[[int], Files]] = {
    "N `export *` lines, N importers": wildcard_exports,
    "N routes, N clients that nearly match": near_clients,
    "N routes, N unmatched clients with holes": clients_with_holes,
    "N listeners, N producers that nearly match": near_topics,
    "N nginx locations, N clients": locations,
    "N overloads of a Java method, N calls": overloads,
}


def write_tree(root: Path, files: Files) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def cpu_seconds(program: Path, files: Files) -> float:
    """The least of a few cold indexes."""
    with tempfile.TemporaryDirectory() as scratch:
        roadsign = Roadsign(program, Path(scratch, "tree"), Path(scratch, "index"))
        write_tree(roadsign.root, files)
        times = []
        for _ in range(RUNS):
            shutil.rmtree(roadsign.index, ignore_errors=True)
            times.append(roadsign.run("index").checked().cpu_seconds)
        return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, help="a folder with `roadsign` (default: build)")
    program = programs(parser.parse_args().programs)["roadsign"]
    rows, worst = [["shape", *(f"N = {size:,}, CPU s" for size in SIZES), "growth"]], 0.0
    for name, shape in SHAPES.items():
        small, large = (cpu_seconds(program, shape(size)) for size in SIZES)
        rows.append([name, f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}"])
        worst = max(worst, large / small)
    print_table(rows)
    sys.exit(worst >= MOST_GROWTH)


if __name__ == "__main__":
    main()
