#!/usr/bin/env python3
"""Runs a Django project's tests, from its folder, and prints what each view wrote, for `writes.py`."""

import importlib
import inspect
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

WRITE = re.compile(r'(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "(\w+)"')
rows: set[str] = set()


def record(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
    written, frame = WRITE.match(sql), inspect.currentframe()
    while frame:
        path = Path(frame.f_code.co_filename)
        if path.name == "views.py" and path.is_relative_to(Path.cwd()):
            table = written[1] if written else "-"
            rows.add(f"{path.relative_to(Path.cwd())}\t{frame.f_lineno}\t{table}")
        frame = frame.f_back
    return execute(sql, *rest)


def main() -> None:
    sys.path.insert(0, "")
    importlib.import_module("django").setup()
    with importlib.import_module("django.db").connection.execute_wrapper(record):
        try:
            importlib.import_module("django.core.management").call_command("test")
        finally:
            print("\n".join(sorted(rows)))


if __name__ == "__main__":
    main()
