"""What the scripts here share: making a trace, and timing an engine that takes Suricata's flags on it."""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(os.environ.get("BALEEN_BUILD") or Path(__file__).resolve().parent.parent / "build")

Alert = tuple[tuple[str, int], tuple[str, int], int]


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--rules", type=os.path.abspath, required=True, help="a rule file")
    add("--config", type=os.path.abspath, help="a suricata.yaml that writes alerts to eve.json")
    add("--flags", type=shlex.split, default=[], help="for Baleen alone, as in --flags='--backend cpu'")
    add("--mb", type=float, default=4000, help="megabytes of traffic in each trace")
    add("--seed", type=int, default=1)
    add("--repeat", type=int, choices=range(1, 100), default=3, metavar="N", help="runs to take the median of")
    add("--scratch", type=os.path.abspath, help="the folder for the traces; the system's by default")


def run_tool(name: str, *arguments: object) -> str:
    tool = BUILD / "baleen_bench"
    if not tool.exists():
        sys.exit(f"{tool} is missing: run make bench")
    result = subprocess.run([tool, name, *map(str, arguments)], stdout=subprocess.PIPE, text=True)
    if result.returncode:
        sys.exit(result.returncode)
    return result.stdout


@dataclass
class Trace:
    path: Path
    packets: int
    bytes: int
    flows: int

    @staticmethod
    def make(source: Path, megabytes: float, path: Path, *flags: object) -> "Trace":
        return Trace(path, **json.loads(run_tool("make-trace", source, megabytes, path, *flags)))

    def gbps(self, seconds: float) -> float:
        return round(self.bytes * 8e-9 / max(seconds, 1e-3), 2)


@dataclass
class Run:
    start_s: float  # until "Engine started"
    processing_s: float  # from then until "time elapsed"
    whole_s: float
    host_mib: int
    log: Path

    def alerts(self) -> Counter[Alert]:
        found: Counter[Alert] = Counter()
        with self.log.open("rb") as lines:
            for event in map(json.loads, lines):
                if event["event_type"] == "alert":
                    source, destination = ((event[f"{end}_ip"], event.get(f"{end}_port", 0)) for end in ("src", "dest"))
                    found[source, destination, event["alert"]["signature_id"]] += 1
        return found


class Engine:
    """Its caches start empty, and lie in `home` with its logs."""

    def __init__(self, command: Sequence[str | Path], args: argparse.Namespace, home: Path) -> None:
        program = shutil.which(command[0])
        if not program:
            sys.exit(f"{command[0]} is not a program")
        config = ["-c", args.config] if args.config else []
        self.command = [Path(program).absolute(), *command[1:], *config, "-S", args.rules, "-v"]
        self.home = home
        (home / "logs").mkdir(parents=True)

    def run(self, capture: Path, *flags: str) -> Run:
        logs = Path(tempfile.mkdtemp(dir=self.home / "logs"))
        seen: dict[str, float] = {}
        line = ""
        launched = time.monotonic()
        with subprocess.Popen(
            [*self.command, "-r", capture, "-l", logs, *flags],
            cwd=self.home,
            env=os.environ | {"XDG_CACHE_HOME": str(self.home)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as process:
            for line in process.stdout or ():
                seen |= {mark: time.monotonic() for mark in ("Engine started", "time elapsed") if mark in line}
            _, status, usage = os.wait4(process.pid, 0)
        if status or len(seen) < 2:
            sys.exit(f"{self.command[0]} failed, or did not say when it started and ended. Its last line: {line}")
        started, ended = seen["Engine started"], seen["time elapsed"]
        whole_s = time.monotonic() - launched
        return Run(started - launched, ended - started, whole_s, usage.ru_maxrss // 1024, logs / "eve.json")

    def forget_logs(self) -> None:
        for folder in (self.home / "logs").iterdir():
            shutil.rmtree(folder)
