"""Loads the graph that roadsign exports for a tree."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

Record = dict[str, Any]


def export(tree: Path) -> tuple[dict[str, Record], list[Record]]:
    """The nodes by id, and the edges."""
    program = os.environ.get("ROADSIGN", "target/release/roadsign")
    with tempfile.TemporaryDirectory() as index:
        environment = {**os.environ, "ROADSIGN_INDEX_DIR": index}
        output = subprocess.check_output([program, "-C", tree, "export"], env=environment)
    records = [json.loads(line) for line in output.splitlines()]
    nodes = {it["id"]: it for it in records if it["record"] == "node"}
    return nodes, [it for it in records if it["record"] == "edge"]
