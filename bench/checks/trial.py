"""What every check has: a capture, the programs to run on it, and a form for its result."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


class ProgramError(Exception):
    pass


def output_of(*words: str | Path) -> bytes:
    result = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True)
    if result.returncode:
        last_words = (result.stderr or result.stdout).decode(errors="replace").strip()[-500:]
        raise ProgramError(f"{' '.join(map(str, words))} ended with status {result.returncode}: {last_words}")
    return result.stdout


def tshark_fields(capture: Path, fields: Sequence[str], *preferences: str) -> list[list[list[str]]]:
    """A row for each frame, with the values of each field from the outermost layer inwards."""
    flags = ["-n", "-T", "fields", *(f"-e{name}" for name in fields)]
    # Following streams is most of tshark's time, and no check uses it.
    for preference in ("tcp.analyze_sequence_numbers:FALSE", "tcp.desegment_tcp_streams:FALSE", *preferences):
        flags += ["-o", preference]
    lines = output_of("tshark", "-r", capture, *flags).decode().splitlines()
    return [[values.split(",") for values in line.split("\t")] for line in lines]


@dataclass
class Trial:
    program: Path
    flags: list[str]
    capture: Path
    scratch: Path

    def baleen(self, command: str, *arguments: str | Path) -> bytes:
        return output_of(self.program, command, "-l", self.scratch, *self.flags, *arguments)


@dataclass
class Findings:
    figures: dict[str, int] = field(default_factory=dict)
    disagreements: list[str] = field(default_factory=list)

    def count(self, name: str, amount: int = 1) -> None:
        self.figures[name] = self.figures.get(name, 0) + amount
