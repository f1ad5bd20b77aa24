"""Processes that are ended if they hang, and one that times many runs of Baleen, so that a GPU starts only once."""

import json
import re
import signal
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TextIO

from runs import BUILD


class RunError(Exception):
    pass


@dataclass
class Timing:
    """What `baleen_bench runs` says of a run. `counts` has the lines of Baleen's summary that begin with a number."""

    seconds: float
    packets: int
    bytes: int
    alerts: int
    written: int
    hook_seconds: float
    stages: dict[str, float]
    counts: Counter[str]

    def gbps(self) -> float:
        return self.bytes * 8e-9 / self.seconds

    def stage_seconds(self, *families: str) -> float:
        return sum(seconds for stage, seconds in self.stages.items() if stage.split(":")[0] in families)


class Processes:
    """All that they print goes to the log. One that gives no result for `patience` seconds is killed."""

    def __init__(self, log: TextIO, patience: float) -> None:
        self.log = log
        self.patience = patience
        self.runner: subprocess.Popen[str] | None = None

    def start(self, *command: object) -> "subprocess.Popen[str]":
        print("$", *command, file=self.log)
        pipe = subprocess.PIPE
        words = list(map(str, command))
        return subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True, errors="replace")

    def next_result(self, process: "subprocess.Popen[str]") -> tuple[dict[str, Any], list[str]] | None:
        """Gives its next line of JSON and the lines before that, or none if it has ended well."""
        lines: list[str] = []
        watchdog = threading.Timer(self.patience, process.kill)
        watchdog.start()
        try:
            for line in process.stdout or ():
                self.log.write(line)
                if line.startswith('{"'):
                    return json.loads(line), lines
                lines.append(line.rstrip())
            if process.wait() == 0:
                return None
            if process.returncode == -signal.SIGKILL:
                raise RunError(f"it was killed: out of memory, or no result within {self.patience:g} s")
            raise RunError(f"status {process.returncode}: {lines[-1] if lines else 'it said nothing'}")
        finally:
            watchdog.cancel()

    def tool(self, *arguments: object) -> Iterator[dict[str, Any]]:
        """The rows of a command of baleen_bench, as they come."""
        with self.start(BUILD / "baleen_bench", *arguments) as process:
            try:
                while result := self.next_result(process):
                    yield result[0]
            finally:
                process.kill()

    def time_run(self, arguments: Sequence[object]) -> Timing:
        """A run that fails takes the process with it, since a GPU's faults last as long as that does."""
        line = "\t".join(str(word).replace("\t", " ").replace("\n", " ") for word in arguments)
        self.runner = self.runner or self.start(BUILD / "baleen_bench", "runs")
        print(">", line, file=self.log)
        try:
            print(line, file=self.runner.stdin, flush=True)
            result = self.next_result(self.runner)
            if result is None:
                raise RunError("it ended without a result")
        except BaseException:
            self.close()
            raise
        figures, summary = result
        counts: Counter[str] = Counter()
        for text in summary:
            if match := re.fullmatch(r" *(\d+)  (.+)", text):
                counts[match[2]] += int(match[1])  # a module has a line for each place where it stands
        return Timing(**figures, counts=counts)

    def time_whole(self, *command: object) -> float:
        """From a program's start to its end. What it writes to standard output is thrown away."""
        print("$", *command, file=self.log, flush=True)
        start = time.monotonic()
        words = list(map(str, command))
        # With a timeout of its own, `run` would poll, and blur the shortest times.
        with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, errors="replace") as process:
            watchdog = threading.Timer(self.patience, process.kill)
            watchdog.start()
            try:
                complaints = process.communicate()[1]
            finally:
                watchdog.cancel()
        seconds = time.monotonic() - start
        self.log.write(complaints)
        if process.returncode:
            raise RunError(f"status {process.returncode}: {complaints.strip().rpartition(chr(10))[2]}")
        return seconds

    def close(self) -> None:
        if self.runner:
            with suppress(BrokenPipeError), self.runner:
                self.runner.kill()
        self.runner = None
