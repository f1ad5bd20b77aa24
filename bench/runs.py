"""What the scripts here share: making a trace, and timing an engine that takes Suricata's flags on it."""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import IO

BUILD = Path(os.environ.get("BALEEN_BUILD") or Path(__file__).resolve().parent.parent / "build")

Alert = tuple[tuple[str, int], tuple[str, int], int]
Row = dict[str, object]


def add_common_arguments(parser: argparse.ArgumentParser, replays: bool = True) -> None:
    add = parser.add_argument
    add("--rules", type=os.path.abspath, required=True, help="a rule file")
    add("--config", type=os.path.abspath, help="a suricata.yaml that writes alerts to eve.json")
    add("--flags", type=shlex.split, default=[], help="for Baleen alone, as in --flags='--backend cpu'")
    if replays:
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


def agreement(wanted: Counter[Alert], raised: Counter[Alert]) -> Row:
    expected, got = ({(frozenset(alert[:2]), alert[2]) for alert in alerts} for alerts in (wanted, raised))
    if not expected | got:
        return {"agreement": None, "exact": None}
    return {
        "agreement": round(len(got & expected) / len(got | expected), 4),
        "exact": round((wanted & raised).total() / (wanted | raised).total(), 4),
        "missed_sids": Counter(sid for _, sid in expected - got).most_common(5),
        "extra_sids": Counter(sid for _, sid in got - expected).most_common(5),
    }


@dataclass
class Trace:
    path: Path
    packets: int
    bytes: int
    flows: int

    @staticmethod
    def make(source: Path, megabytes: float, path: Path, *flags: object) -> "Trace":
        return Trace(path, **json.loads(run_tool("make-trace", source, megabytes, path, *flags)))

    def shards(self) -> list[Path]:
        return sorted(self.path.parent.glob(f"{self.path.name}.*"))

    def remove(self) -> None:
        for file in (self.path, *self.shards()):
            file.unlink()

    def gbps(self, seconds: float) -> float:
        return round(self.bytes * 8e-9 / max(seconds, 1e-3), 2)


@dataclass
class Run:
    start_s: float  # until "Engine started"
    processing_s: float  # from then until "time elapsed"
    whole_s: float
    host_mib: int
    log: Path
    messages: str

    def skipped(self) -> dict[str, int]:
        listed = self.messages.partition("Skipped:")[2].partition("Top rules:")[0]
        return {reason: int(count) for count, reason in re.findall(r"(?m)^ +(\d+)  (?!rules:)(.+)", listed)}

    def alerts(self, sid: int | None = None) -> Counter[Alert]:
        """Given a sid, it passes over most others quickly."""
        found: Counter[Alert] = Counter()
        mark = b"" if sid is None else b":%d," % sid
        with self.log.open("rb") as lines:
            for event in (json.loads(line) for line in lines if mark in line):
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

    def run(self, capture: Path, *flags: str, stdin: IO[bytes] | None = None) -> Run:
        logs = Path(tempfile.mkdtemp(dir=self.home / "logs"))
        seen: dict[str, float] = {}
        line = messages = ""
        launched = time.monotonic()
        with subprocess.Popen(
            [*self.command, "-r", capture, "-l", logs, *flags],
            cwd=self.home,
            env=os.environ | {"XDG_CACHE_HOME": str(self.home)},
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as process:
            for line in process.stdout or ():
                messages += line
                seen |= {mark: time.monotonic() for mark in ("Engine started", "time elapsed") if mark in line}
            _, status, usage = os.wait4(process.pid, 0)
        if status or len(seen) < 2:
            sys.exit(f"{self.command[0]} failed, or did not say when it started and ended. Its last line: {line}")
        started, ended = seen["Engine started"], seen["time elapsed"]
        whole_s = time.monotonic() - launched
        return Run(started - launched, ended - started, whole_s, usage.ru_maxrss // 1024, logs / "eve.json", messages)

    def run_side_by_side(self, shares: list[Path], *flags: str) -> list[Run]:
        """Suricata at its best: a process with one thread for each share."""
        with ThreadPoolExecutor(len(shares)) as pool:
            return list(pool.map(lambda share: self.run(share, "--runmode", "single", *flags), shares))

    def forget_logs(self) -> None:
        for folder in (self.home / "logs").iterdir():
            shutil.rmtree(folder)
