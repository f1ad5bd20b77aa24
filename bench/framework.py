#!/usr/bin/env python3
"""Measures the module framework and its applications on traces made from your captures, and prints Markdown tables.

What fails becomes a row of its table, the rest still runs, and the status is 1. `forwarding` and `layers` take a
quarter of --mb. The defaults suit a large GPU; docs/benchmarks.md has sizes for a small CPU, and the method.
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from framework_parts import PARTS
from framework_rig import CHAIN_OF_FOUR, Rig
from processes import Processes
from runs import BUILD, add_common_arguments


def parse_arguments() -> argparse.Namespace:
    parts = "parts:\n" + "\n".join(f"  {name:12}{part.__doc__}" for name, part in PARTS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=parts, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument

    def add_list(flag: str, default: list[str], metavar: str, text: str) -> None:
        add(flag, nargs="+", default=default, metavar=metavar, help=f"{text}; by default {'; '.join(default)}")

    add("source", type=Path, help="a small capture, or a .mix file that lists some")
    add("--backend", choices=("gpu", "cpu"), required=True)
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART", help="which to run, in this order")
    add_common_arguments(parser)
    add("--patterns", type=Path, help="l7-filter patterns for classify; the built-in ones by default")
    add("--firewall-rules", type=Path, help="your own, in place of made-up ones")
    add("--firewall-size", type=int, default=10_000, metavar="N", help="how many rules to make up")
    add_list("--expressions", ["udp port 53", "tcp port 80"], "TEXT", "for filter; only `rates` takes more than one")
    chains = ["none", "filter", "firewall", "classify", "encrypt", "decrypt", CHAIN_OF_FOUR]
    add_list("--chains", chains, "CHAIN", "forwarding: what to run")
    add_list("--batch-sizes", ["1M", "4M", "16M", "64M"], "SIZE", "forwarding")
    add_list("--gbps", ["25", "200"], "RATE", "forwarding: the rates to offer")
    add("--queues", type=int, default=8, metavar="N", help="forwarding: the card's rings")
    add_list("--millions", ["1", "2", "4", "8", "16"], "N", "expiry: the numbers of flows")
    add("--ways", nargs="+", type=int, default=[1, 2, 4, 8, 16, 32], metavar="N", help="scheduling: from 1 to 32")
    add("--real", nargs="+", type=Path, default=[], metavar="CAPTURE", help="layers: captures to take as they are")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="how long to wait for one result")
    add("--log", type=Path, default=os.devnull, help="keep all that the runs print in this file")
    args = parser.parse_args()
    programs = (BUILD / "baleen", BUILD / "baleen_bench")
    for path in (*programs, args.source, args.config, args.patterns, args.firewall_rules, *args.real):
        if path and not Path(path).exists():
            parser.error(f"{path} is missing" + (": run make bench" if path in programs else ""))
    return args


def main() -> int:
    args = parse_arguments()
    with (
        tempfile.TemporaryDirectory(dir=args.scratch) as folder,
        args.log.open("w", buffering=1) as log,
        closing(Processes(log, args.timeout)) as processes,
    ):
        os.environ["XDG_CACHE_HOME"] = folder  # for the compiled rules
        rig = Rig(args, Path(folder), processes)
        cores = len(os.sched_getaffinity(0))
        print(f"## {args.mb:g} MB of {args.source.name} on the {args.backend.upper()}, with {cores} cores", flush=True)
        for name in args.parts:
            start = time.monotonic()
            with rig.attempt(name):
                PARTS[name](rig)
            print(f"\nThis took {time.monotonic() - start:.1f} s.", flush=True)
    return 1 if rig.failures else 0


if __name__ == "__main__":
    sys.exit(main())
