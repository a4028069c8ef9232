#!/usr/bin/env python3
"""Edits copies of repositories, one edit at a time, and counts what `check` makes of each.

    benches/drift.py [--seeds N] [--harmless N] [-v] REPOSITORY...

A breaking edit spoils one side of a link that roadsign finds. It counts once the edited node shows
the change, which proves that the text was the right one, and is caught when the link's sender is
reported. A harmless edit must get no finding at all. Last, a function is added to ten files, and
the CPU time of `check --diff` on that is set against a cold index's.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fields import camel, read_by_typed_code, renamed
from harmless import EDITS, File, Place
from harness import Roadsign, Run, print_table
from seeds import KINDS, Node, Seed, seeds_of

# With fewer links than this outside its tests, a repository's tests are seeded too.
FEW_LINKS = 20
FUNCTIONS = {
    "python": "\n\ndef added_{0}():\n    return 1\n",
    "go": "\nfunc added{0}() int {{ return 1 }}\n",
    "typescript": "\nexport function added{0}() {{ return 1; }}\n",
    "javascript": "\nfunction added{0}() {{ return 1; }}\n",
    "java": "\nclass Added{0} {{ int one() {{ return 1; }} }}\n",
}
Counts = Counter[tuple[str, str]]


class Copy:
    """A scratch copy of a repository, committed to git, with its own index."""

    def __init__(self, source: Path, scratch: Path) -> None:
        self.root = scratch / source.name
        shutil.copytree(
            source, self.root, symlinks=True, ignore=shutil.ignore_patterns(".git", ".roadsign")
        )
        git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid"]
        for command in ("init -q", "add -A", "-c gc.auto=0 commit -qm base"):
            subprocess.run([*git, *command.split()], cwd=self.root, check=True, capture_output=True)
        program = Path(os.environ.get("ROADSIGN", "target/release/roadsign"))
        self.roadsign = Roadsign(program, self.root, scratch / "index")
        records = [json.loads(line) for line in self.run("export").stdout.splitlines()]
        self.nodes = {it["id"]: it for it in records if it["record"] == "node"}
        self.edges = [it for it in records if it["record"] == "edge"]

    def run(self, *args: str) -> Run:
        done = self.roadsign.run(*args)
        if done.status > 1:
            raise SystemExit(f"{' '.join(args)}: {done.stderr or done.stdout.decode()}")
        return done

    def results(self, tool: str, **args: object) -> list[Node]:
        everything = json.dumps({**args, "limit": 10_000, "budget": 10_000_000})
        return list(json.loads(self.run("call", tool, everything).stdout)["results"])

    def ends(self, *types: str) -> list[tuple[Node, Node]]:
        """The two ends of each sure edge of these types."""
        sure = [it for it in self.edges if it["type"] in types and it["confidence"] != "fuzzy"]
        return [(self.nodes[edge["from"]], self.nodes[edge["to"]]) for edge in sure]

    def links(self) -> list[tuple[Node, Node]]:
        """Senders and their routes. A test that expects to be refused has nothing to lose."""
        links = [it for it in self.ends("HTTP_CALLS", "ASYNC_CALLS") if not it[1].get("test")]
        real = [link for link in links if not link[0].get("test")]
        if len(real) >= FEW_LINKS:
            return real
        return [link for link in links if not self.is_refused(link[0])]

    def is_refused(self, sender: Node) -> bool:
        lines = self.read(sender["file"]).lines[sender["line"] - 1 : sender["end_line"] + 8]
        return bool(sender.get("test") and re.search(r"40[45]|NotFound", "".join(lines)))

    def read(self, path: str) -> File:
        return File(path, (self.root / path).read_bytes().decode("utf-8", "surrogateescape"))

    def write(self, file: File) -> None:
        (self.root / file.path).write_bytes(file.text.encode("utf-8", "surrogateescape"))

    @contextmanager
    def edited(self, old: File, new: File) -> Iterator[None]:
        (self.root / old.path).unlink()
        self.write(new)
        yield
        (self.root / new.path).unlink()
        self.write(old)


def severity(findings: list[Node], seed: Seed) -> str:
    """`error`, `note` or `missed`."""
    places = [(it["file"], it["line"]) for it in (seed.sender, seed.edited)]
    severities = [
        str(finding["severity"])
        for finding in findings
        for it in [finding["subject"], *finding.get("duplicates", [])]
        if (it["file"], it["line"]) in places
    ]
    return min(severities, default="missed")


def verdicts(copy: Copy, seed: Seed) -> tuple[str, str] | None:
    """What `check --diff` and `check` make of an edit, unless it does not take."""
    old = copy.read(seed.edited["file"])
    if (text := seed.applied_to(old.text)) is None:
        return None
    with copy.edited(old, File(old.path, text)):
        if not seed.has_taken(
            copy.results("find", kind=seed.edited["kind"], filter={"file": old.path})
        ):
            return None
        of_diff, plain = copy.results("check", diff="worktree"), copy.results("check")
        return severity(of_diff, seed), severity(plain, seed)


def break_links(copy: Copy, most: int, verbose: bool) -> tuple[Counts, Counts]:
    chance = random.Random(1)
    routes = [it for it in copy.nodes.values() if it["kind"] == "route"]
    seeds = [seed for link in copy.links() for seed in seeds_of(*link, routes, chance)]
    chance.shuffle(seeds)
    of_diff: Counts = Counter()
    plain: Counts = Counter()
    for seed in seeds:
        if total(of_diff, seed.kind) < most and (found := verdicts(copy, seed)):
            of_diff[seed.kind, found[0]] += 1
            plain[seed.kind, found[1]] += 1
            if verbose and found[0] != "error":
                where, sender = (f"{it['file']}:{it['line']}" for it in (seed.edited, seed.sender))
                edit = f"{seed.kind} {seed.old} {seed.new}".strip()
                print(f"  {found[0]}: {edit} at {where} {seed.edited['name']}, for {sender}")
    return of_diff, plain


def is_about(finding: Node, field: str) -> bool:
    """Where both sides share one type, its field is a symbol that the change takes away."""
    return field in [finding.get("field"), *(it["name"] for it in finding.get("had", []))]


def rename_fields(copy: Copy, most: int, verbose: bool) -> str:
    """How many renames of a field `check --diff` reports as an error, and at all, of how many."""
    links = [it for it in copy.links() if it[1].get("protocol") == "http" and not it[0].get("test")]
    read = read_by_typed_code(copy.root, [sender for sender, _ in links])
    fields: dict[tuple[str, str], Node] = {}
    for route in sorted({route["id"] for _, route in links}):
        described = json.loads(copy.run("call", "describe", json.dumps({"id": route})).stdout)
        for field in described.get("response", {}).get("all", []):
            if field["symbol"] and {field["name"], camel(field["name"])} & read:
                fields[field["symbol"], field["name"]] = copy.nodes[field["symbol"]]
    chosen = sorted(fields)
    random.Random(3).shuffle(chosen)
    counts: Counter[str] = Counter()
    for symbol, name in chosen:
        old = copy.read(fields[symbol, name]["file"])
        if counts.total() < most and (new := renamed(old, fields[symbol, name], name)):
            with copy.edited(old, new):
                findings = copy.results("check", diff="worktree")
            verdict = min((it["severity"] for it in findings if is_about(it, name)), default="")
            counts[verdict] += 1
            if verbose and verdict != "error":
                print(f"  {verdict or 'missed'}: field {name} of {fields[symbol, name]['fqn']}")
    return f"{counts['error']}; {counts['error'] + counts['note']}; {counts.total()}"


def places(copy: Copy) -> list[Place]:
    """The linked senders and routes and those routes' handlers, in a seeded order."""
    nodes = {it["id"]: it for link in copy.links() for it in link}
    nodes |= {it["id"]: it for it, route in copy.ends("EXPOSES") if route["id"] in nodes}
    outermost: dict[str, list[Node]] = {}
    for module, symbol in copy.ends("DECLARES"):
        if module["symbol_kind"] == "module":
            outermost.setdefault(symbol["file"], []).append(symbol)

    def around(node: Node) -> Node | None:
        symbols = outermost.get(node["file"], [])
        return next((it for it in symbols if it["line"] <= node["line"] <= it["end_line"]), None)

    found = [Place(node, around(node)) for node in nodes.values()]
    random.Random(2).shuffle(found)
    return found


def edit_harmlessly(copy: Copy, most: int, verbose: bool) -> Counts:
    counts: Counts = Counter()
    remaining = iter(places(copy) * len(EDITS))
    for kind, edit in EDITS.items():
        while total(counts, kind) < most and (place := next(remaining, None)):
            old = copy.read(place.node["file"])
            if (new := edit(old, place)) is None or new == old:
                continue
            with copy.edited(old, new):
                findings = copy.results("check", diff="worktree")
            counts[kind, "reported" if findings else "quiet"] += 1
            if verbose and findings:
                print(f"  {kind} at {old.path}:{place.node['line']}: {findings[0]['key']}")
    return counts


def cost(copy: Copy) -> str:
    """The least CPU time of three for a diff of ten files, git's included, over a cold index's."""
    paths = {it.node["file"]: it.node["language"] for it in places(copy)}
    usable = [path for path, language in paths.items() if language in FUNCTIONS]
    for number, path in enumerate([it for it in usable if not it.endswith(".vue")][:10]):
        copy.write(File(path, copy.read(path).text + FUNCTIONS[paths[path]].format(number)))
    cold, diff = [], []
    for _ in range(3):
        shutil.rmtree(copy.roadsign.index)
        cold.append(copy.run("index").cpu_seconds)
        diff.append(copy.run("check", "--diff", "worktree").cpu_seconds)
    return f"{min(diff) / min(cold):.0%}"


def total(counts: Counts, *kinds: str, verdicts: tuple[str, ...] = ()) -> int:
    return sum(
        count
        for (kind, verdict), count in counts.items()
        if kind in kinds and (not verdicts or verdict in verdicts)
    )


def row(name: str, counts: list[Counts], kinds: tuple[str, ...]) -> list[str]:
    of_diff, plain, harmless = counts
    cells = [
        (of_diff, ("error",)),
        (of_diff, ("error", "note")),
        (plain, ("error",)),
        (harmless, ("reported",)),
    ]
    shares = [(total(it, *kinds, verdicts=wanted), total(it, *kinds)) for it, wanted in cells]
    return [name, *(f"{part}/{whole}" if whole else "" for part, whole in shares)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repositories", nargs="+", type=Path)
    each = "edits of each kind in each repository"
    parser.add_argument("--seeds", type=int, default=10, help=f"the most breaking {each}")
    parser.add_argument("--harmless", type=int, default=9, help=f"the most harmless {each}")
    parser.add_argument("--fields", type=int, default=20, help="the most renamed fields in each")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each wrong verdict")
    options = parser.parse_args()
    kinds = (*KINDS, *EDITS)
    heading = ["", "`--diff`: error", "or note", "`check`: error", "harmless reported"]
    heading += ["fields: errors; reported; renamed", "cost"]
    rows = [heading]
    totals: list[Counts] = [Counter(), Counter(), Counter()]
    for repository in options.repositories:
        with tempfile.TemporaryDirectory() as scratch:
            copy = Copy(repository.resolve(), Path(scratch))
            counts = [
                *break_links(copy, options.seeds, options.verbose),
                edit_harmlessly(copy, options.harmless, options.verbose),
            ]
            fields = rename_fields(copy, options.fields, options.verbose) if options.fields else ""
            rows.append([*row(repository.name, counts, kinds), fields, cost(copy)])
        totals = [so_far + more for so_far, more in zip(totals, counts, strict=True)]
    rows += [[*row(kind, totals, (kind,)), "", ""] for kind in kinds]
    print_table([*rows, [*row("all", totals, kinds), "", ""]])


if __name__ == "__main__":
    main()
