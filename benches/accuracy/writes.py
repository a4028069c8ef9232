#!/usr/bin/env python3
"""Compares the tables that handlers reach with those that they wrote in a recorded test run.

    benches/accuracy/writes.py TREE RECORDING

A row of the recording is a handler's file, a line inside the handler, and a table that it wrote or `-`.
"""

import sys
from collections import defaultdict
from pathlib import Path

from graph import Record, export


def written_by(handler: str, nodes: dict[str, Record], onward: dict[str, list[str]]) -> set[str]:
    seen, pending = {handler}, [handler]
    while pending:
        new = set(onward[pending.pop()]) - seen
        seen |= new
        pending += new
    return {nodes[it]["name"] for it in seen if nodes[it]["kind"] == "table"}


def main() -> None:
    nodes, edges = export(Path(sys.argv[1]))
    onward: dict[str, list[str]] = defaultdict(list)
    for edge in edges:
        # What a view redirects to runs in the next request.
        is_redirect = (
            edge["strategy"] == "framework" and "EXPOSES" in nodes[edge["to"]]["edges"]["out"]
        )
        is_run = nodes[edge["to"]].get("symbol_kind") in ("function", "method") and not is_redirect
        if edge["type"] in ("CALLS", "WRITES") or edge["type"] == "REFERENCES" and is_run:
            onward[edge["from"]].append(edge["to"])
        elif edge["type"] == "OVERRIDES" and not nodes[edge["from"]].get("test"):
            onward[edge["to"]].append(edge["from"])
    handlers = [nodes[edge["from"]] for edge in edges if edge["type"] == "EXPOSES"]
    recorded: dict[str, set[str]] = defaultdict(set)
    for row in Path(sys.argv[2]).read_text().splitlines():
        file, line, table = row.split("\t")
        for it in handlers:
            if it["file"] == file and it["line"] <= int(line) <= it["end_line"]:
                recorded[it["id"]] |= {table} - {"-"}
    found = ran = claimed = 0
    for handler, tables in recorded.items():
        reached = written_by(handler, nodes, onward)
        found += len(tables & reached)
        ran, claimed = ran + len(tables), claimed + len(reached)
        if tables != reached:
            name = f"{nodes[handler]['file']} {nodes[handler]['name']}"
            print(f"{name}: missed {sorted(tables - reached)}, extra {sorted(reached - tables)}")
    print(f"{len(recorded)} handlers: recall {found}/{ran}, precision {found}/{claimed}")


if __name__ == "__main__":
    main()
