#!/usr/bin/env python3
"""Times roadsign beside the parse floor and whichever peers are on the PATH.

Prints one Markdown table, with a column for each corpus. A figure is the median of the runs,
followed by the least and the greatest. The floor and roadsign run in turn, so that a change in
the machine's load falls on both. Nothing is written into a corpus.
"""

import argparse
import ast
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from corpora import CORPORA, corpus
from harness import MEGABYTE, REPOSITORY, Roadsign, Run, Server, print_table, programs, run, size_of
from updates import EDITED, Costs, costs

PEERS = {
    "codegraph": ["init"],
    "code-review-graph": ["build"],
    "graphify": ["update", ".", "--no-cluster"],
}
PEERS_OFFLINE = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}
COMMAND_LINE_QUERIES = 15
EDITS = 200

Rows = Iterator[tuple[str, str]]


def spread(values: Sequence[float], digits: int = 2) -> str:
    middle, least, most = (f"{pick(values):.{digits}f}" for pick in (median, min, max))
    return middle if len(values) == 1 else f"{middle} ({least}–{most})"


def milliseconds(seconds: Sequence[float]) -> list[float]:
    return [each * 1000 for each in seconds]


@dataclass
class Bench:
    """The measurements of one corpus. `cold` comes first, and leaves the index for the rest."""

    roadsign: Roadsign
    floor_program: Path
    scratch: Path
    threads: int
    cold_seconds: float = 0

    def floor(self, mode: str) -> Any:
        command: list[str | Path] = [
            self.floor_program,
            mode,
            self.roadsign.root,
            str(self.threads),
        ]
        return json.loads(run(command, self.roadsign.env).checked().stdout)

    def index(self, threads: int) -> Run:
        shutil.rmtree(self.roadsign.index, ignore_errors=True)
        return self.roadsign.run("--threads", str(threads), "index").checked()

    def cold(self, runs: int, single_runs: int) -> Rows:
        for path in filter(Path.is_file, self.roadsign.root.rglob("*")):
            path.read_bytes()
        indexes, floors, speedups = [], [], []
        for turn in range(runs):
            single = self.index(1) if turn < single_runs else None
            indexes.append(self.index(self.threads))
            floors.append(self.floor("parse")["seconds"])
            if single:
                speedups.append(single.seconds / indexes[-1].seconds)
        seconds = [index.seconds for index in indexes]
        self.cold_seconds = median(seconds)
        facts = self.floor("facts")
        yield "source files; lines", f"{facts['files']:,}; {facts['lines']:,}"
        yield "nodes; edges", f"{facts['nodes']:,}; {facts['edges']:,}"
        yield "parse floor, s", spread(floors)
        yield "cold index, s", spread(seconds)
        yield ("cold index ÷ floor", spread([a / b for a, b in zip(seconds, floors, strict=True)]))
        busy = [index.cpu_seconds / index.seconds for index in indexes]
        yield "cores busy", spread(busy)
        if speedups and self.threads > 1:
            serial = [100 * (self.threads / each - 1) / (self.threads - 1) for each in busy]
            yield f"one thread ÷ {self.threads}", spread(speedups)
            yield "serial share, from the idle time, %", spread(serial, 0)
        peak = max(index.peak_bytes for index in indexes)
        yield "peak memory, MB", f"{peak / MEGABYTE:.0f}"
        per_line = f"{self.cold_seconds * 1e6 / facts['lines']:.1f}; {peak / facts['lines']:.0f}"
        yield "per line: µs; bytes of memory", per_line
        sizes = [
            facts["bytes"],
            size_of(self.roadsign.index) - facts["facts_bytes"],
            facts["facts_bytes"],
        ]
        yield ("source; index; cached facts, MB", "; ".join(f"{it / MEGABYTE:.1f}" for it in sizes))
        yield "index ÷ source, without the facts", f"{sizes[1] / sizes[0]:.2f}"

    def queries(self) -> Rows:
        checks = self.floor("check")
        yield "bare walk with stat, ms", spread(milliseconds(checks["walk"]), 1)
        yield "freshness check, ms", spread(milliseconds(checks["check"]), 1)
        calls = self.floor("facts")["calls"]
        yield from self.command_line([call["identifier"] for call in calls["resolve"]])
        with Server(self.roadsign) as server:
            for _ in range(2):
                server.call("overview", {})
            for tool, arguments in calls.items():
                times = milliseconds([timed_call(server, tool, each)[0] for each in arguments])
                slow = quantiles(times, n=100, method="inclusive")[-1]
                yield (
                    f"server `{tool}`: median; 99th percentile, ms",
                    f"{median(times):.2f}; {slow:.1f}",
                )

    def command_line(self, names: list[str]) -> Rows:
        ours, theirs = [], []
        for name in names[:COMMAND_LINE_QUERIES]:
            ours.append(self.roadsign.run("callers", "--", name).seconds)
            if shutil.which("rg"):
                theirs.append(run(["rg", "-w", "-F", "--", name, self.roadsign.root]).seconds)
        yield "`roadsign callers NAME`, ms", spread(milliseconds(ours), 0)
        if theirs:
            yield "`rg -w NAME`, ms", spread(milliseconds(theirs), 0)

    def edits(self) -> Rows:
        """From the end of a write inside a Python function to an answer that shows it."""
        if not any(self.roadsign.root.rglob("*.py")):
            return
        copy = replace(self.roadsign, root=self.copy("edited"), index=self.scratch / "edited-index")
        copy.run("index").checked()
        chance, files, times = (random.Random(1), sorted(copy.root.rglob("*.py")), list[float]())
        with Server(copy) as server:
            for _ in range(2):
                server.call("overview", {})
            while len(times) < EDITS:
                name, path = f"probe_{len(times)}", chance.choice(files)
                if declare_in_function(path, name, chance):
                    seconds, text = timed_call(server, "resolve", {"identifier": name})
                    assert str(path.relative_to(copy.root)) in text, text
                    times.append(seconds)
        yield "an edit is visible in the server, ms", spread(milliseconds(times), 0)
        yield "edits visible within 100 ms", f"{sum(each <= 0.1 for each in times)} of {EDITS}"

    def updates(self, name: str, others: Sequence[Path]) -> Rows:
        """What a new function costs in a file that many import, and a file that comes or goes."""
        copy = replace(self.roadsign, root=self.copy("updated"), index=self.scratch / "new-index")
        alone = costs(copy, EDITED[name])
        for way, each in alone.items():
            share = 100 * each.edit / self.cold_seconds
            yield f"a new function, {way}: ms; % of cold", f"{each.edit * 1000:.1f}; {share:.1f}"
            yield f"adding; deleting a file ÷ that, {way}", ratios(each)
        if others:
            for other in others:
                shutil.copytree(other, copy.root / "others" / other.name, symlinks=True)
            for way, each in costs(copy, EDITED[name]).items():
                row = f"that function among other projects ÷ alone, {way}"
                yield row, f"{each.edit / alone[way].edit:.2f}"

    def copy(self, name: str) -> Path:
        skip = shutil.ignore_patterns(".roadsign")
        return shutil.copytree(self.roadsign.root, self.scratch / name, symlinks=True, ignore=skip)

    def peer(self, name: str) -> Rows:
        """One run on a copy that is a git checkout, which some peers need."""
        tree, home = self.copy(name), self.scratch / f"{name}-home"
        home.mkdir()
        git = [
            "git",
            "-c",
            "user.name=bench",
            "-c",
            "user.email=bench@example.invalid",
            "-c",
            "gc.auto=0",
        ]
        for step in (["init"], ["add", "."], ["commit", "-m", "corpus"]):
            subprocess.run([*git, *step], cwd=tree, check=True, capture_output=True)
        done = run([name, *PEERS[name]], {**PEERS_OFFLINE, "HOME": str(home)}, cwd=tree)
        figures = f"{done.seconds:.1f}; {done.seconds / self.cold_seconds:.1f}"
        yield (f"{name}: s; ÷ roadsign", figures if done.status == 0 else f"failed ({done.status})")
        shutil.rmtree(tree)


def ratios(each: Costs) -> str:
    return f"{each.add / each.edit:.2f}; {each.delete / each.edit:.2f}"


def timed_call(server: Server, tool: str, arguments: dict[str, Any]) -> tuple[float, str]:
    start = time.perf_counter()
    text = server.call(tool, arguments)
    return time.perf_counter() - start, text


def declare_in_function(path: Path, name: str, chance: random.Random) -> bool:
    """Adds an inner function to one of a file's functions, if it has one that can be parsed."""
    text = path.read_text()
    try:
        functions = [
            node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)
        ]
    except SyntaxError:
        return False
    returns = [
        f.body[-1]
        for f in functions
        if isinstance(f.body[-1], ast.Return) and f.body[-1].lineno > f.lineno
    ]
    if not returns:
        return False
    last, lines = chance.choice(returns), text.split("\n")
    lines.insert(last.lineno - 1, f"{' ' * last.col_offset}def {name}(): pass")
    path.write_text("\n".join(lines))
    return True


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", default=list(CORPORA), help="corpora to run (default: all)")
    add("--corpora", type=Path, default=REPOSITORY / "target/corpora", help="where they are kept")
    add("--programs", type=Path, help="a folder with `roadsign` and `floor` (default: build them)")
    add("--threads", type=int, default=os.cpu_count(), help="default: one for each core")
    add("--runs", type=int, default=3, help="runs of the floor and of roadsign (default: 3)")
    add("--single-runs", type=int, default=1, help="runs on one thread (default: 1)")
    add(
        "--peers-on",
        nargs="*",
        default=["django", "effect"],
        metavar="NAME",
        help="corpora for the peers",
    )
    add(
        "--crowd",
        nargs="*",
        default=["django", "effect", "documenso", "vikunja", "rust-analyzer"],
        metavar="NAME",
        help="corpora to put into plane's tree before it is edited again",
    )
    add(
        "--skip",
        nargs="*",
        default=[],
        choices=["queries", "edits", "updates", *PEERS],
        help="parts to leave out",
    )
    return parser.parse_args()


def measure(bench: Bench, name: str, asked: argparse.Namespace) -> Rows:
    yield from bench.cold(asked.runs, asked.single_runs)
    if "queries" not in asked.skip:
        yield from bench.queries()
    if "edits" not in asked.skip:
        yield from bench.edits()
    if "updates" not in asked.skip and name in EDITED:
        crowd = asked.crowd if name == "plane" else []
        yield from bench.updates(name, [corpus(asked.corpora, other) for other in crowd])
    for peer in PEERS:
        if name in asked.peers_on and peer not in asked.skip and shutil.which(peer):
            yield from bench.peer(peer)


def column(name: str, asked: argparse.Namespace, built: dict[str, Path]) -> dict[str, str]:
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        roadsign = Roadsign(built["roadsign"], corpus(asked.corpora, name), Path(scratch, "index"))
        bench = Bench(roadsign, built["floor"], Path(scratch), asked.threads)
        for row, figure in measure(bench, name, asked):
            print(f"{name}: {row}: {figure}", file=sys.stderr)
            figures[row] = figure
    return figures


def main() -> None:
    asked = options()
    built = programs(asked.programs)
    table: dict[str, dict[str, str]] = {}
    # A child's peak memory is at least its parent's, so each corpus gets a new parent.
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        for name in asked.names:
            for row, figure in pool.submit(column, name, asked, built).result().items():
                table.setdefault(row, {})[name] = figure
    rows = [[row, *(cells.get(name, "") for name in asked.names)] for row, cells in table.items()]
    print_table([["", *asked.names], *rows])


if __name__ == "__main__":
    main()
