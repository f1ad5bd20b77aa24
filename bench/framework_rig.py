"""What the parts of framework.py share: inputs, the applications' arguments, and tables that outlast a failure."""

import argparse
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from firewall_rules import firewall_rules
from processes import Processes, RunError, Timing
from runs import Trace

Arguments = list[object]

FOUR = ("firewall", "detect", "classify", "encrypt")
CHAIN_OF_FOUR = ",".join(FOUR)


def print_row(*cells: object) -> None:
    texts = (f"{cell:.2f}" if isinstance(cell, float) else str(cell).replace("|", "\\|") for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def print_head(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|", flush=True)


class Rig:
    """Each input is made in `folder` when it is first needed."""

    def __init__(self, args: argparse.Namespace, folder: Path, processes: Processes) -> None:
        self.args = args
        self.folder = folder
        self.processes = processes
        self.failures = 0

    @contextmanager
    def attempt(self, *label: object) -> Iterator[None]:
        """A failure becomes a row of the table, and what follows still runs."""
        try:
            yield
        except (RunError, OSError, ArithmeticError, LookupError, ValueError) as error:
            self.failures += 1
            print_row(*label, f"failed: {error}")

    def make_trace(self, name: str, megabytes: float) -> Trace:
        path = self.folder / name
        (totals,) = self.processes.tool("make-trace", self.args.source, megabytes, path, "--seed", self.args.seed)
        return Trace(path, **totals)

    @cached_property
    def trace(self) -> Trace:
        return self.make_trace("trace.pcap", self.args.mb)

    @cached_property
    def short_trace(self) -> Trace:
        return self.make_trace("short.pcap", self.args.mb / 4)

    @cached_property
    def key_file(self) -> Path:
        path = self.folder / "key"
        path.write_text(secrets.token_hex(32))
        return path

    @cached_property
    def firewall_file(self) -> Path:
        if self.args.firewall_rules:
            return Path(self.args.firewall_rules)
        path = self.folder / "firewall.rules"
        path.write_text(firewall_rules(self.args.firewall_size, self.args.seed))
        return path

    def chain(self, modules: str) -> Arguments:
        """The command for modules that are parted by commas, with what each needs."""
        arguments: Arguments = ["run", "--chain", modules]
        for module in modules.split(","):
            if module == "filter":
                arguments.append(self.args.expressions[0])
            elif module == "firewall":
                arguments += ["--firewall-rules", self.firewall_file]
            elif module == "detect":
                arguments += ["-S", self.args.rules, *(["-c", self.args.config] if self.args.config else [])]
            elif module == "classify" and self.args.patterns:
                arguments += ["--patterns", self.args.patterns]
            elif module in ("encrypt", "decrypt"):
                arguments += ["--key-file", self.key_file]
        return arguments

    @contextmanager
    def flags(self, backend: str | None = None) -> Iterator[Arguments]:
        """These go last, so that the user's prevail. Their folder for logs lasts for one run."""
        logs = tempfile.mkdtemp(dir=self.folder)
        try:
            yield [*self.args.flags, "--backend", backend or self.args.backend, "-l", logs]
        finally:
            shutil.rmtree(logs)

    def once(self, arguments: Arguments, capture: Path, backend: str | None = None) -> Timing:
        with self.flags(backend) as flags:
            return self.processes.time_run([*arguments, "-r", capture, *flags])

    def median(self, arguments: Arguments, capture: Path) -> Timing:
        runs = sorted((self.once(arguments, capture) for _ in range(self.args.repeat)), key=lambda run: run.seconds)
        return runs[len(runs) // 2]
