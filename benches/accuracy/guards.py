#!/usr/bin/env python3
"""Compares routes' guards with the security requirements of a project's own OpenAPI document.

    benches/accuracy/guards.py TREE DOCUMENT PATTERN

A route agrees if the document requires security exactly where one of its guards fits PATTERN.
"""

import json
import re
import sys
from pathlib import Path

from graph import export


def address(verb: str, path: str) -> tuple[str, str]:
    return verb.upper(), re.sub(r"\{[^}]*\}", "{}", path).rstrip("/")


def main() -> None:
    tree, document, pattern = Path(sys.argv[1]), Path(sys.argv[2]), re.compile(sys.argv[3])
    spec = json.loads(document.read_text())
    routes = [it for it in export(tree)[0].values() if it["kind"] == "route" and it.get("method")]
    by_address = {address(it["method"], it["path"]): it for it in routes if not it.get("test")}
    agreeing, compared = 0, 0
    for path, operations in spec["paths"].items():
        for verb, operation in operations.items():
            whole = spec.get("basePath", "").rstrip("/") + path
            if not (route := by_address.get(address(verb, whole))):
                continue
            is_secured = bool(operation.get("security", spec.get("security")))
            guards = route.get("guards")
            agrees = guards is not None and any(map(pattern.search, guards)) == is_secured
            agreeing, compared = agreeing + agrees, compared + 1
            if not agrees:
                print(f"{route['name']}: secured {is_secured}, guards {guards}")
    print(f"{agreeing}/{compared} routes agree")


if __name__ == "__main__":
    main()
