#!/usr/bin/env python3
"""Scores roadsign's CALLS edges in a tree against an oracle's rows. See README.md."""

from __future__ import annotations

import argparse
import functools
import json
import os
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

# A file, a line and the callee's name.
Site = tuple[str, int, str]


def read_oracle(path: Path) -> dict[Site, set[frozenset[str]]]:
    """Each site's callees, each with its equal alternatives. One outside the tree has none."""
    sites: dict[Site, set[frozenset[str]]] = defaultdict(set)
    for row in path.read_text(encoding="utf-8").splitlines():
        file, line, name, targets = row.split("\t")
        sites[file, int(line), name].add(frozenset(targets.split("|")) - {"-"})
    return sites


def run(roadsign: str, tree: Path, index: str, *arguments: str) -> bytes:
    return subprocess.run(
        [roadsign, "-C", str(tree), *arguments],
        env={**os.environ, "ROADSIGN_INDEX_DIR": index},
        stdout=subprocess.PIPE,
        check=True,
    ).stdout


def read_graph(export: bytes) -> tuple[dict[Site, set[str]], dict[tuple[str, str], str]]:
    """The targets of the CALLS edges under each target's name, and each symbol's id by place."""
    wanted = (row for row in export.splitlines() if b'"node"' in row or b'"CALLS"' in row)
    records = [json.loads(row) for row in wanted]
    nodes = {record["id"]: record for record in records if record["record"] == "node"}
    claims: dict[Site, set[str]] = defaultdict(set)
    for edge in records:
        if edge["record"] == "edge" and edge["type"] == "CALLS":
            source, target = nodes[edge["from"]], nodes[edge["to"]]
            site = (source["file"], edge["line"], target["name"])
            claims[site].add(f"{target['file']}:{target['line']}")
    return claims, {(f"{it['file']}:{it['line']}", it["name"]): it["id"] for it in nodes.values()}


def lines_shown(answer: bytes) -> set[tuple[str, int]]:
    """The lines that an answer of `uses` has, as certain or as possible."""
    payload = json.loads(answer)
    return {
        (it["file"], it["line"]) for key in ("results", "possible") for it in payload.get(key, [])
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("oracle", type=Path)
    parser.add_argument("--roadsign", default="target/release/roadsign")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each fault")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as index:
        ask = functools.cache(functools.partial(run, options.roadsign, options.tree, index))
        score(read_oracle(options.oracle), ask, options.verbose)


def score(
    oracle: dict[Site, set[frozenset[str]]], ask: Callable[..., bytes], verbose: bool
) -> None:
    claims, ids = read_graph(ask("export", "--format", "jsonl"))

    def is_shown(site: Site, targets: frozenset[str]) -> bool:
        symbols = (ids[it, site[2]] for it in sorted(targets) if (it, site[2]) in ids)
        answers = (ask("uses", it, "--json", "--budget", "100000000") for it in symbols)
        return any(site[:2] in lines_shown(answer) for answer in answers)

    labels = found = shown = judged = right = 0
    faults: list[str] = []
    for site, callees in sorted(oracle.items()):
        place, claimed = "{}:{} {}".format(*site), claims.get(site, set())
        inside = [targets for targets in callees if targets]
        missed = [targets for targets in inside if not targets & claimed]
        lost = [targets for targets in missed if not is_shown(site, targets)]
        wrong = claimed.difference(*callees)
        labels, found = labels + len(inside), found + len(inside) - len(missed)
        shown += len(inside) - len(lost)
        judged, right = judged + len(claimed), right + len(claimed) - len(wrong)
        for targets in missed:
            fault = "lost" if targets in lost else "missed"
            faults.append(f"{fault} {place} -> {'|'.join(sorted(targets))}")
        faults += [f"wrong {place} -> {target}" for target in sorted(wrong)]
    if verbose:
        print(*faults, sep="\n")
    print(f"precision {right / max(judged, 1):.3f} ({right}/{judged})")
    print(f"recall {found / max(labels, 1):.3f} ({found}/{labels})")
    print(f"shown {shown / max(labels, 1):.3f} ({shown}/{labels})")


if __name__ == "__main__":
    main()
