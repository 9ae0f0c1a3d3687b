"""Running the benchmarks and their peers, each of which prints one JSON line for each result."""

import json
import os
import statistics
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

OPENARENA = Path("/usr/share/games/openarena/baseoa")

Result = dict[str, Any]


class Unavailable(Exception):
    """This machine lacks what a table needs."""


@dataclass
class Runner:
    program: Path
    log: TextIO
    done: dict[tuple[str, ...], list[Result]] = field(default_factory=dict)

    def run(self, *command: object, **environment: str) -> list[Result]:
        words = [str(word) for word in command]
        print("  " + " ".join(words), flush=True)
        devices = {"SDL_VIDEODRIVER": "offscreen", "ALSOFT_DRIVERS": "null"}
        output = subprocess.run(
            words, stdout=subprocess.PIPE, text=True, check=True, env={**devices, **os.environ, **environment}
        ).stdout
        lines = [line for line in output.splitlines() if line.startswith("{")]
        print(*lines, sep="\n", file=self.log, flush=True)
        return [json.loads(line) for line in lines]

    def bench(self, name: str, *arguments: object, **environment: str) -> list[Result]:
        return self.run(self.program, name, *arguments, **environment)

    def on_map(self, name: str, *arguments: object, **environment: str) -> list[Result]:
        if not OPENARENA.is_dir():
            raise Unavailable("OpenArena's maps are not installed")
        return self.bench(name, "--content", OPENARENA, *arguments, **environment)

    def once(self, name: str) -> list[Result]:
        """For a benchmark that fills several tables."""
        if (name,) not in self.done:
            self.done[(name,)] = self.bench(name)
        return self.done[(name,)]


def peer_file(name: str) -> Path:
    path = Path(os.environ.get("FLYWHEEL_SHARED", "")) / "peers" / name
    if "FLYWHEEL_SHARED" not in os.environ or not path.exists():
        raise Unavailable(f"FLYWHEEL_SHARED does not name a folder with peers/{name}")
    if name.startswith("ioq3") and not Path("/usr/lib/ioquake3").is_dir():
        raise Unavailable("ioquake3 is not installed")
    return path


def pick(results: list[Result], **wanted: object) -> Result:
    return next(result for result in results if all(result.get(key) == value for key, value in wanted.items()))


def median(results: list[Result], key: str) -> float:
    return float(statistics.median(result[key] for result in results))
