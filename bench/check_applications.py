#!/usr/bin/env python3
"""Checks filter against tcpdump, encrypt against decrypt and tshark, and classify against Python's re.

It prints a line for each capture and check, and ends with status 1 if anything disagrees.
"""

import argparse
import shlex
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from checks import ciphers, naming, selection
from checks.l7_patterns import Patterns
from checks.trial import Findings, ProgramError, Trial
from runs import BUILD


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("captures", type=Path, nargs="+", metavar="CAPTURE", help="each is held in memory several times over")
    add("--patterns", type=Path, help="l7-filter patterns: a file, a folder or an archive; classify needs them")
    add("--only", choices=("filter", "encrypt", "classify"), action="append", help="run this check; may be repeated")
    add("--flags", type=shlex.split, default=[], help="for Baleen, as in --flags='--backend gpu'")
    add("--show", type=int, default=10, metavar="N", help="disagreements to print for each capture and check")
    add("--scratch", type=Path, help="the folder for Baleen's output; the system's by default")
    args = parser.parse_args()
    if "classify" in (args.only or ()) and not args.patterns:
        parser.error("classify needs --patterns")
    for path in filter(None, (*args.captures, args.patterns)):
        if not path.exists():
            parser.error(f"{path} does not exist")
    for program in (BUILD / "baleen", "tcpdump", "tshark"):
        if not shutil.which(program):
            parser.error(f"the program {program} is missing")
    return args


def report(subject: str, findings: Findings, shown: int) -> None:
    figures = [f"{amount} {name}" for name, amount in findings.figures.items()]
    print(f"{subject}: {', '.join([*figures, f'{len(findings.disagreements)} disagreements'])}", flush=True)
    for disagreement in findings.disagreements[:shown]:
        print(f"  {disagreement}", flush=True)


def main() -> None:
    args = parse_arguments()
    checks: dict[str, Callable[[Trial], Findings]] = {"filter": selection.check, "encrypt": ciphers.check}
    if args.patterns:
        checks["classify"] = partial(naming.check, patterns=Patterns(args.patterns))
    elif not args.only:
        print("classify is left out, since there are no --patterns")
    totals: dict[str, Findings] = defaultdict(Findings)
    for capture in args.captures:
        for name in args.only or checks:
            with tempfile.TemporaryDirectory(dir=args.scratch) as scratch:
                try:
                    findings = checks[name](Trial(BUILD / "baleen", args.flags, capture, Path(scratch)))
                except ProgramError as error:
                    findings = Findings(disagreements=[str(error)])
            report(f"{capture}, {name}", findings, args.show)
            totals[name].disagreements += findings.disagreements
            for figure, amount in findings.figures.items():
                totals[name].count(figure, amount)
    for name, findings in totals.items():
        report(f"In all, {name}", findings, 0)
    sys.exit(any(findings.disagreements for findings in totals.values()))


if __name__ == "__main__":
    main()
