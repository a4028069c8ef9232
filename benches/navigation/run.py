#!/usr/bin/env python3
"""Asks navigation questions of roadsign and of ripgrep, and compares the calls and bytes needed.

docs/navigation.md states the method, and the commits that the labels were read from.
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

Record = dict[str, Any]
Place = tuple[str, int]

HERE = Path(__file__).parent
# The first call for each kind of question. The subject goes last.
OPENINGS = {
    "callers": ["callers"],
    "rename": ["uses"],
    "text": ["search", "--exact"],
    "handler": ["describe"],
    "reach": ["trace"],
    "impact": ["impact"],
    "where": ["search"],
}
MOST_CALLS = 3
FIRST_HITS = 5
# The baseline's output is cut where roadsign's is, unless the whole list is wanted.
SOURCE = "*.{py,ts,tsx,js,jsx,java,go,rs}"
LONGEST_OUTPUT = 8000
# What a capable user of ripgrep looks at: the lines after each hit, and then the lines before and
# after each answer. Where the hits' own lines are the answer, nothing more is read.
CONTEXT = {"handler": 2}
READS = {"reach": (0, 20), "impact": (8, 0), "where": (0, 20)}
# These ask for a whole list, so a line too many is as wrong as one too few.
LISTS = ("callers", "rename", "text")


@dataclass
class Cost:
    calls: int = 0
    size: int = 0

    def add(self, size: int) -> None:
        self.calls += 1
        self.size += size


@dataclass
class Outcome:
    right: bool
    roadsign: Cost
    searches: Cost
    baseline: Cost


@dataclass(frozen=True)
class Repository:
    root: Path
    binary: str
    index: Path

    def run(self, *command: str) -> bytes:
        """The output of a command. Finding nothing is an answer, whatever its exit status."""
        environment = {**os.environ, "ROADSIGN_INDEX_DIR": str(self.index)}
        return subprocess.run(
            command, cwd=self.root, env=environment, capture_output=True, check=False
        ).stdout

    def ask(self, *args: str) -> bytes:
        return self.run(self.binary, *args)

    def grep(self, *args: str) -> bytes:
        return self.run("rg", "--no-config", "--sort", "path", *args, ".")


@cache
def files_of(repository: Repository) -> list[str]:
    return [path.removeprefix("./") for path in repository.grep("--files").decode().splitlines()]


def is_at(path: str, end: str) -> bool:
    return f"/{path}" == end or f"/{path}".endswith(f"/{end}")


def places(repository: Repository, answers: str) -> set[Place]:
    """Reads `end/of/path.py:10,20 /whole/path.py:5`."""
    found: set[Place] = set()
    for answer in answers.split():
        end, _, lines = answer.rpartition(":")
        files = [path for path in files_of(repository) if is_at(path, end)]
        if len(files) != 1:
            sys.exit(
                f"{len(files)} files of {repository.root} end in {end}: is it the right commit?"
            )
        found.update((files[0], int(line)) for line in lines.split(","))
    return found


def covers(node: Record, place: Place) -> bool:
    is_symbol = node.get("symbol_kind") not in (None, "module")
    is_sender = node.get("kind") in ("client", "producer")
    spans = node["file"] == place[0] and node["line"] <= place[1] <= node["end_line"]
    return spans and (is_symbol or is_sender)


def lines_of(result: Record) -> set[Place]:
    """The lines that one row of a list shows."""
    if "edge" in result:
        lines = [result["edge"]["line"], *result.get("also_at", [])]
    else:
        lines = [quote["line"] for quote in result.get("lines", [result])]
    return {(result["file"], line) for line in lines}


def is_listed(results: list[Record], possible: list[Record], expected: set[Place]) -> bool:
    """Every result is labelled, and every labelled line is a result or is shown as possible."""
    certain = {place for result in results for place in lines_of(result)}
    return certain <= expected <= certain.union(*map(lines_of, possible))


def is_right(kind: str, results: list[Record], expected: set[Place]) -> bool:
    if kind == "where":
        return any(covers(hit, place) for hit in results[:FIRST_HITS] for place in expected)
    if kind == "handler":
        results = [node for node in results if node["edge"]["type"] == "EXPOSES"]
        if len(results) != 1:
            return False
    # A class spans its methods, and naming it is not finding them.
    nodes = [node for node in results if node.get("symbol_kind") not in ("class", "interface")]
    return all(any(covers(node, place) for node in nodes) for place in expected)


def ask_roadsign(
    repository: Repository, kind: str, subject: str, expected: set[Place]
) -> tuple[bool, Cost]:
    """Pays for the text that an agent reads, and judges the same page as JSON."""
    cost, offset = Cost(), 0
    results: list[Record] = []
    possible: list[Record] = []
    while cost.calls < MOST_CALLS:
        call = [*OPENINGS[kind], *(["--offset", str(offset)] if offset else []), subject]
        cost.add(len(repository.ask(*call)))
        answer = json.loads(repository.ask(*call, "--json"))
        if answer.get("status") == "many":
            subject = answer["results"][0]["id"]
            continue
        results += answer.get("results", answer.get("related", []))
        possible += answer.get("possible", [])
        if kind in LISTS and "next" not in answer:
            return is_listed(results, possible, expected), cost
        if kind not in LISTS and is_right(kind, results, expected):
            return True, cost
        if kind in ("where", "handler") or "next" not in answer:
            break
        offset = answer["next"]["args"]["offset"]
    return False, cost


def ask_ripgrep(
    repository: Repository, kind: str, patterns: list[str], expected: set[Place]
) -> tuple[Cost, Cost]:
    """The cost of the searches alone, and with the reads. The baseline never takes a wrong turn."""
    searches = Cost()
    form = ["--line-number", "--heading", "--max-columns=200", f"-A{CONTEXT.get(kind, 0)}"]
    # A rename and a text must be looked for in every file, and the rest in source alone.
    files = [] if kind in ("rename", "text") else ["--glob", SOURCE]
    for pattern in patterns:
        size = len(repository.grep(*form, *files, "-e", pattern))
        searches.add(size if kind in LISTS else min(size, LONGEST_OUTPUT))
    total = Cost(searches.calls, searches.size)
    if kind in READS:
        before, after = READS[kind]
        wanted: dict[str, set[int]] = defaultdict(set)
        for file, line in expected:
            wanted[file].update(range(line - before, line + after + 1))
        size = 0
        for file, numbers in wanted.items():
            lines = (repository.root / file).read_bytes().splitlines(keepends=True)
            size += sum(len(line) for number, line in enumerate(lines, 1) if number in numbers)
        total.add(size)  # The reads are chained in one command.
    return searches, total


def report(name: str, outcomes: list[Outcome]) -> str:
    ours, baseline = [each.roadsign for each in outcomes], [each.baseline for each in outcomes]
    our_size, baseline_size = (sum(cost.size for cost in costs) for costs in (ours, baseline))
    cells = [
        name,
        f"{sum(each.right for each in outcomes)}/{len(outcomes)}",
        f"{statistics.median(cost.calls for cost in ours):g}",
        f"{statistics.median(cost.calls for cost in baseline):g}",
        f"{our_size // len(outcomes):,}",
        f"{baseline_size // len(outcomes):,}",
        f"{our_size / baseline_size:.2f}",
        f"{sum(each.searches.size for each in outcomes) // len(outcomes):,}",
    ]
    return f"| {' | '.join(cells)} |"


def rows(name: str) -> list[Record]:
    with (HERE / name).open(encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def navigate(repositories: dict[str, Repository]) -> None:
    outcomes: dict[str, list[Outcome]] = defaultdict(list)
    for row in rows("questions.tsv"):
        repository, kind = repositories[row["repository"]], row["kind"]
        expected = places(repository, row["answers"])
        right, cost = ask_roadsign(repository, kind, row["subject"], expected)
        # Any one answer settles where something is done.
        to_read = {min(expected)} if kind == "where" else expected
        baseline = ask_ripgrep(repository, kind, row["patterns"].split(), to_read)
        outcomes[kind].append(Outcome(right, cost, *baseline))
        if not right:
            print(f"missed: {row['repository']} {kind} {row['subject']}", file=sys.stderr)
    print("| question | right | calls | baseline | bytes | baseline | share | searches alone |")
    print("|---" * 8 + "|")
    for kind, same in outcomes.items():
        print(report(kind, same))
    print(report("all", [outcome for same in outcomes.values() for outcome in same]))


def search(repositories: dict[str, Repository]) -> None:
    found: dict[str, list[bool]] = defaultdict(list)
    for row in rows("queries.tsv"):
        repository = repositories[row["repository"]]
        expected = places(repository, row["answers"])
        right, _ = ask_roadsign(repository, "where", row["query"], expected)
        found[row["repository"]].append(right)
        if not right:
            print(f"missed: {row['repository']} {row['query']}", file=sys.stderr)
    found["all"] = [right for same in found.values() for right in same]
    print("| repository | in the first five |\n|---|---|")
    for name, same in found.items():
        print(f"| {name} | {sum(same)}/{len(same)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder with each repository under its name")
    parser.add_argument("--roadsign", type=Path, default=Path("target/release/roadsign"))
    parser.add_argument("--indexes", type=Path, help="keep the indexes in this folder")
    parser.add_argument("--search", action="store_true", help="score queries.tsv instead")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        indexes = (options.indexes or Path(scratch)).resolve()
        repositories = {}
        table = "queries.tsv" if options.search else "questions.tsv"
        for name in dict.fromkeys(row["repository"] for row in rows(table)):
            # A module of the JDK is a tree of its own.
            roots = [options.corpora / name, options.corpora / "jdk" / name]
            root = next((root for root in roots if root.is_dir()), None)
            if root is None:
                sys.exit(f"{roots[0]} is missing: see docs/navigation.md")
            repositories[name] = Repository(root, str(options.roadsign.resolve()), indexes / name)
            repositories[name].ask("index")
        (search if options.search else navigate)(repositories)


if __name__ == "__main__":
    main()
