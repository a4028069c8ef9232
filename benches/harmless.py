"""Edits that break nothing, each made at a route, its handler or a sender."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from seeds import Node


@dataclass(frozen=True)
class File:
    path: str
    text: str

    @property
    def lines(self) -> list[str]:
        return self.text.splitlines(keepends=True)

    def with_lines(self, lines: list[str]) -> File:
        return replace(self, text="".join(lines))


@dataclass(frozen=True)
class Place:
    """A linked node, and the outermost symbol around it, if there is one."""

    node: Node
    outer: Node | None


def comment(file: File, place: Place) -> File | None:
    """Puts a copy of the node's line above it, as a comment."""
    lines, at = file.lines, place.node["line"] - 1
    indent = lines[at][: len(lines[at]) - len(lines[at].lstrip())]
    mark = "#" if file.path.endswith(".py") else "//"
    return file.with_lines([*lines[:at], f"{indent}{mark} was: {lines[at].strip()}\n", *lines[at:]])


def move(file: File, place: Place) -> File | None:
    """Renames a Go file within its package, or moves a function or class to the end of its file."""
    if file.path.endswith(".go"):
        folder, slash, name = file.path.rpartition("/")
        return replace(file, path=f"{folder}{slash}moved{name}")
    if not place.outer or place.outer["symbol_kind"] not in ("function", "class"):
        return None
    lines, first, last = file.lines, place.outer["line"] - 1, place.outer["end_line"]
    # An inline handler is part of a call, and cannot move alone.
    if place.outer["name"] not in lines[first]:
        return None
    # What stands directly above it, such as a decorator, goes with it.
    while first and lines[first - 1].strip():
        first -= 1
    rest = [*lines[:first], *lines[last:]]
    is_used_below = re.search(rf"\b{re.escape(place.outer['name'])}\b", "".join(lines[last:]))
    if is_used_below or first == 0 or file.path.endswith((".vue", ".svelte")):
        return None
    return file.with_lines([*rest, "\n", *lines[first:last]])


def local_rename(file: File, place: Place) -> File | None:
    """Renames the local variable that is declared nearest above the node."""
    if not place.outer:
        return None
    lines, first, last = file.lines, place.outer["line"], place.outer["end_line"]
    body = "".join(lines[first:last])
    declaration = re.compile(r"^\s+(?:const |let |var )?([a-z]\w*) :?= ")
    for line in reversed(lines[first : place.node["end_line"]]):
        if not (found := declaration.match(line)):
            continue
        name = re.escape(found[1])
        # A word that is also a key, a keyword argument or a part of a path is left alone.
        if not re.search(rf"[/'\"-]{name}\b|\b{name}[/'\":=-]|[{{,]\s+{name}\s*[,}}]", body):
            renamed = re.sub(rf"(?<![\w.]){name}\b", f"{found[1]}Now", body)
            return file.with_lines([*lines[:first], renamed, *lines[last:]])
    return None


def reformat(file: File, place: Place) -> File | None:
    """Breaks the node's line after its first bracket, and doubles the whole file's indents."""
    lines, at = file.lines, place.node["line"] - 1
    lines[at] = re.sub(r"^([^'\"`(]*\()(?!\))", r"\1\n    ", lines[at], count=1)
    return replace(file, text=re.sub(r"(?m)^([ \t]+)", r"\1\1", "".join(lines)))


EDITS: dict[str, Callable[[File, Place], File | None]] = {
    "comment": comment,
    "move": move,
    "local rename": local_rename,
    "reformatting": reformat,
}
