#!/usr/bin/env python3
"""Measures the tables of docs/performance.md again, and writes that page with the new figures to the build folder."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from runner import Runner, Unavailable
from tables import TABLES, Rows

PAGE = Path(__file__).resolve().parents[2] / "docs/performance.md"
NAMED_TABLE = re.compile(r"^<!-- (\w+) -->\n(?:\|.*\n)*", re.MULTILINE)


def markdown(rows: Rows) -> str:
    lines = ["|" + "|".join(f" {cell} " if cell != "" else " " for cell in row) + "|" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]]) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("only", nargs="*", help="tables to measure; by default all: " + " ".join(TABLES))
    options = parser.parse_args()
    page = PAGE.read_text(encoding="utf-8")
    if strays := (set(NAMED_TABLE.findall(page)) ^ set(TABLES)) | (set(options.only) - set(TABLES)):
        parser.error(f"these are not tables of both the page and this program: {' '.join(sorted(strays))}")

    fresh: dict[str, str] = {}
    failed = False
    with open(options.build / "bench.jsonl", "w", encoding="utf-8") as log:
        runner = Runner(options.build / "bin/flywheel-bench", log)
        for name in options.only or TABLES:
            print(name, flush=True)
            try:
                fresh[name] = markdown(TABLES[name](runner))
                print(f"\n{fresh[name]}", flush=True)
            except (Unavailable, subprocess.CalledProcessError, FileNotFoundError) as cause:
                failed |= not isinstance(cause, Unavailable)
                print(f"  Not measured, so the page keeps its figures: {cause}\n", flush=True)

    result = options.build / "performance.md"
    page = NAMED_TABLE.sub(lambda old: f"<!-- {old[1]} -->\n{fresh[old[1]]}" if old[1] in fresh else old[0], page)
    result.write_text(page, encoding="utf-8")
    print(f"Measured {len(fresh)} of {len(TABLES)} tables. The page is {result}, and every result is in {log.name}.")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
