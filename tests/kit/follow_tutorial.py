#!/usr/bin/env python3
"""usage: follow_tutorial.py PAGE GAME_FOLDER PART

Makes the edits of one part of the tutorial, which is a heading that starts with that number, as a reader would. A block
belongs to the file that was last named in bold. A `c` block is the whole file. In a `diff` block, each run of lines
between blank ones must fit exactly one place.
"""

import re
import sys
from pathlib import Path


def apply_diff(path: Path, diff: str) -> None:
    text = "\n" + path.read_text(encoding="utf-8")
    for hunk in diff.strip("\n").split("\n\n"):
        lines = hunk.split("\n")
        before, after = ("".join(f"\n{line[1:]}" for line in lines if line[0] in kept) + "\n" for kept in (" -", " +"))
        if text.count(before) != 1:
            sys.exit(f"{path} has this {text.count(before)} times:{before}")
        text = text.replace(before, after)
    path.write_text(text[1:], encoding="utf-8")


def main(page: str, folder: str, number: str) -> None:
    (part,) = (p for p in Path(page).read_text(encoding="utf-8").split("\n## ") if p.startswith(f"{number}. "))
    name = ""
    for match in re.finditer(r"\*\*`([^`]+)`\*\*|```(c|diff)\n(.*?)```", part, re.DOTALL):
        name = match[1] or name
        if match[2] == "c":
            Path(folder, name).write_text(match[3], encoding="utf-8")
        elif match[2] == "diff":
            apply_diff(Path(folder, name), match[3])


if __name__ == "__main__":
    main(*sys.argv[1:])
