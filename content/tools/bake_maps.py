#!/usr/bin/env python3
"""Bakes maps' light into content/MAP_light.zip, where it takes a quarter of the room: bake_maps.py BAKER MAP..."""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

CONTENT = Path(__file__).resolve().parent.parent


def bake(baker: str, name: str) -> None:
    member = f"maps/{name}.light"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([baker, "--content", CONTENT, "--output", folder, "--no-visibility", name], check=True)
        with zipfile.ZipFile(CONTENT / f"{name}_light.zip", "w") as archive:
            # A ZipInfo's date is fixed, so the same light gives the same file.
            archive.writestr(zipfile.ZipInfo(member), (Path(folder) / member).read_bytes(), zipfile.ZIP_DEFLATED, 9)


if __name__ == "__main__":
    for map_name in sys.argv[2:]:
        bake(sys.argv[1], map_name)
