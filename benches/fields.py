"""Edits that rename a field of a response, where the other side's types declare it and its code reads it."""

from __future__ import annotations

import re
from pathlib import Path

from harmless import File
from seeds import Node


def camel(name: str) -> str:
    return re.sub(r"_(\w)", lambda found: found[1].upper(), name)


def read_by_typed_code(root: Path, senders: list[Node]) -> set[str]:
    """The names that the senders' TypeScript both declares as a field and reads, going by its text."""
    folders = {it["file"].split("/")[0] for it in senders if it["language"] == "typescript"}
    paths = [it for folder in folders for it in (root / folder).rglob("*")]
    sources = [it for it in paths if it.suffix in (".ts", ".tsx", ".vue") and it.is_file()]
    text = "\n".join(it.read_text(errors="replace") for it in sources)
    types = "\n".join(re.findall(r"(?ms)^(?:export )?(?:interface|type) [^\n]*\{$.*?^\}", text))
    return set(re.findall(r"(?m)^\s+(\w+)\??:", types)) & set(re.findall(r"\w\??\.(\w+)", text))


def renamed(file: File, declaration: Node, name: str) -> File | None:
    """Renames a field on the wire: in its tag or its list, or else where it is declared."""
    lines = file.lines
    for at in range(declaration["line"] - 1, declaration["end_line"]):
        for pattern in (
            rf'(?<=json:"){name}\b',
            rf"(?<=[\"']){name}(?=[\"'])",
            rf"\b{name}(?=\??:)",
        ):
            changed, count = re.subn(pattern, f"{name}_v2", lines[at], count=1)
            if count:
                return file.with_lines([*lines[:at], changed, *lines[at + 1 :]])
    return None
