"""Edits that break one link: a renamed word of a path, topic or rpc, another verb, a deleted route."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

Node = dict[str, Any]
KINDS = ("path", "verb", "topic", "rpc", "deletion")
VERBS = ["PUT", "DELETE", "POST", "PATCH", "GET"]
# A slip of the pen, a new version, and a word that has nothing in common with the old one.
RENAMES: list[Callable[[str], str]] = [
    lambda word: word + "x",
    lambda word: word + "_v2",
    lambda _: "zebra",
]


@dataclass
class Seed:
    """Replaces `old` with `new` where `edited` is written, which should break `sender`'s link."""

    kind: str
    sender: Node
    edited: Node
    old: str = ""
    new: str = ""

    def applied_to(self, text: str) -> str | None:
        lines = text.splitlines(keepends=True)
        span = range(self.edited["line"] - 1, min(self.edited["end_line"], len(lines)))
        if self.kind == "deletion":
            # Blank lines keep every other line where it was.
            return "".join("\n" if at in span else line for at, line in enumerate(lines))
        spellings = [str.upper, str.lower, str.capitalize] if self.kind == "verb" else [str]
        around = {"verb": r"\b{}(?![a-z])", "rpc": r"\b{}\b"}.get(
            self.kind, r"(?<=[/'\"`]){}(?=[/'\"`?])"
        )
        for number in span:
            for spell in spellings:
                pattern = around.format(re.escape(spell(self.old)))
                changed, count = re.subn(pattern, spell(self.new), lines[number], count=1)
                if count:
                    return "".join([*lines[:number], changed, *lines[number + 1 :]])
        return None

    def has_taken(self, nodes: list[Node]) -> bool:
        """Whether the edited file's nodes show that the text was the right one."""
        if self.edited["kind"] == "route" and any(
            it["name"] == self.edited["name"] for it in nodes
        ):
            return False
        return self.kind in ("deletion", "rpc") or any(
            it["line"] == self.edited["line"] and self.new in it["name"] for it in nodes
        )


def seeds_of(
    sender: Node, route: Node, routes: list[Node], chance: random.Random
) -> Iterator[Seed]:
    rename = chance.choice(RENAMES)
    yield Seed("deletion", sender, route)
    if route["protocol"] == "grpc":
        method = route["path"].rsplit("/", 1)[1]
        yield Seed("rpc", sender, route, method, rename(method).capitalize())
        return
    for edited in (sender, route):
        if route["protocol"] == "http":
            words = [it for it in route["path"].split("/") if re.fullmatch(r"[\w-]+", it)]
            if words:
                yield Seed("path", sender, edited, words[-1], rename(words[-1]))
            taken = {
                it["method"]
                for it in routes
                if (it.get("path"), it.get("service")) == (route["path"], route.get("service"))
            }
            free = [verb for verb in VERBS if verb not in taken]
            if free and "ANY" not in taken | {sender["method"]}:
                yield Seed("verb", sender, edited, edited["method"], free[0])
        elif edited.get("topic"):
            yield Seed("topic", sender, edited, edited["topic"], rename(edited["topic"]))
