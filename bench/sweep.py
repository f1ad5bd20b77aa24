#!/usr/bin/env python3
"""Plots Baleen's rate by batch size and by frame size, as Mermaid charts for a Markdown page."""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import median

from runs import BUILD, Engine, Trace, add_common_arguments


def print_chart(x_axis: str, rates: dict[str, float]) -> None:
    print("```mermaid\nxychart-beta")
    print(f'  x-axis "{x_axis}" {json.dumps(list(rates))}')
    print(f'  y-axis "Gbit/s" 0 --> {max(rates.values()) * 1.1:.1f}')
    print(f"  line {list(rates.values())}\n```\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a small capture, or a .mix file that lists some")
    parser.add_argument("--batch-sizes", nargs="+", default=["256K", "1M", "4M", "16M", "64M", "256M"])
    parser.add_argument("--frame-sizes", nargs="+", default=["64", "128", "256", "512", "1024", "1518"])
    add_common_arguments(parser)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.scratch) as folder:
        baleen = Engine([BUILD / "baleen", *args.flags], args, Path(folder, "baleen"))

        def make(*shape: str) -> Trace:
            return Trace.make(args.source, args.mb, Path(folder, "trace.pcap"), "--seed", args.seed, *shape)

        def rate(trace: Trace, *flags: str) -> float:
            seconds = median(baleen.run(trace.path, *flags).processing_s for _ in range(args.repeat))
            baleen.forget_logs()
            return trace.gbps(seconds)

        replayed = make()
        print_chart("Batch size", {size: rate(replayed, "--batch-size", size) for size in args.batch_sizes})
        print_chart("Frame size in bytes", {size: rate(make("--frame-size", size)) for size in args.frame_sizes})


if __name__ == "__main__":
    main()
