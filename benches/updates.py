"""Times small changes to an application, from the end of the write to an answer that shows it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import median

from harness import Roadsign, Server

TURNS = 9
NUMBERS = count()


@dataclass(frozen=True)
class Edited:
    """A file that much of its project imports, and how to spell a file and a function beside it."""

    path: str
    head: str
    function: str


EDITED = {
    "plane": Edited("packages/utils/src/string.ts", "", "export function NAME() {}"),
    "vikunja": Edited("pkg/models/tasks.go", "package models", "func NAME() {}"),
    "Prowlarr": Edited("src/NzbDrone.Common/Extensions/StringExtensions.cs", "", "class NAME { }"),
    "komga": Edited(
        "komga/src/main/kotlin/org/gotson/komga/language/LanguageUtils.kt",
        "package org.gotson.komga.language",
        "fun NAME() {}",
    ),
    "coolify": Edited("bootstrap/helpers/shared.php", "<?php", "function NAME() {}"),
    "dawarich": Edited("app/models/user.rb", "", "class NAME; end"),
}


@dataclass(frozen=True)
class Costs:
    """Medians, in seconds."""

    edit: float
    add: float
    delete: float


def costs(roadsign: Roadsign, edited: Edited) -> dict[str, Costs]:
    """The costs for each way of asking. The tree is changed."""
    roadsign.run("index").checked()
    commands = measure(
        roadsign.root, edited, lambda name: roadsign.run("resolve", name).stdout.decode()
    )
    with Server(roadsign) as server:
        for _ in range(2):
            server.call("overview", {})
        served = measure(
            roadsign.root, edited, lambda name: server.call("resolve", {"identifier": name})
        )
    return {"in a server": served, "as a command": commands}


def measure(root: Path, edited: Edited, resolve: Callable[[str], str]) -> Costs:
    def until_answered(name: str, path: Path) -> float:
        start = time.perf_counter()
        answer = resolve(name)
        seconds = time.perf_counter() - start
        assert path.name in answer, answer
        return seconds

    path, edits, adds, deletes = root / edited.path, [], [], []
    for _ in range(TURNS):
        name, other = f"Probe{next(NUMBERS)}", f"Added{next(NUMBERS)}"
        path.write_text(f"{path.read_text()}\n{edited.function.replace('NAME', name)}\n")
        edits.append(until_answered(name, path))
        added = path.with_stem(other.lower())
        added.write_text(f"{edited.head}\n{edited.function.replace('NAME', other)}\n")
        adds.append(until_answered(other, added))
        added.unlink()
        deletes.append(until_answered(name, path))
    return Costs(median(edits), median(adds), median(deletes))
