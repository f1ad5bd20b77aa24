#!/usr/bin/env python3
"""Replays traces over veth at each rate, and prints a JSON row for each sensor and rate. It takes root.

The sensors have some of the cores in turn, and the others send. Each rate has a trace of its own.

gbps       what the senders reached
loss       the share of the packets that the sensor did not take, or with --inline did not send on
mean_ms    with --inline: from a packet's arrival until it has left
within_ms  the same: the share of packets that were no later than each time
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from runs import BUILD, Trace, add_common_arguments
from wires import Namespace, Sensor, Words, inline_pair, scrape, wait_until

Row = dict[str, object]


def on_cores(cores: list[int]) -> Words:
    return ["taskset", "--cpu-list", ",".join(map(str, cores))]


class Bed:
    """A sensor between a namespace that sends and one that takes what it forwards."""

    def __init__(self, cleanup: ExitStack, command: Words, folder: Path, mtu: int) -> None:
        self.source, self.middle, self.sink = (Namespace(cleanup) for _ in range(3))
        self.middle.wire("in", self.source, "out", mtu)
        self.middle.wire("onward", self.sink, "end", mtu)
        self.sensor = Sensor(self.middle, command, folder)

    def replay(self, trace: Trace, gbps: float, cores: list[int]) -> float:
        pace = ["--rate", f"{gbps}G", "--threads", str(len(cores))]
        command = self.source.command(*on_cores(cores), BUILD / "baleen", "replay", trace.path, "-i", "out", *pace)
        return float(re.findall(r"([\d.]+) Gbit/s", subprocess.check_output(command, text=True))[0])

    def totals(self, is_inline: bool) -> Counter[str]:
        if is_inline:
            arrived = self.middle.frames_received("in")
            done = [f'baleen_{name}_total{{interface="in"}}' for name in ("released", "kernel_drops")]
            # Frames that are still being inspected would count as lost.
            wait_until(lambda: sum(count for name, count in scrape(self.middle).items() if name in done) >= arrived)
            return Counter(scrape(self.middle))
        time.sleep(1.5)  # Suricata brings its counts up to date once a second
        counts = self.sensor.ask("iface-stat", iface="in")
        return Counter(taken=counts["pkts"] - counts["drop"])


def delays(counts: Counter[str], packets: int) -> Row:
    def of(name: str, labels: str = "") -> float:
        return counts[f'baleen_{name}{{interface="in"{labels}}}']

    bounds = (0.25, 0.5, 1, 2, 5, 10, 25)
    return {
        "loss": round(1 - (of("released_total") - of("unsent_total")) / packets, 6),
        "mean_ms": round(1000 * of("delay_seconds_sum") / packets, 3),
        "within_ms": {ms: round(of("delay_seconds_bucket", f',le="{ms / 1000}"') / packets, 4) for ms in bounds},
    }


def commands(args: argparse.Namespace, cores: int, work: Path) -> dict[str, Words]:
    common = [*(["-c", args.config] if args.config else []), "-S", args.rules]
    if args.inline:
        return {"baleen": [BUILD / "baleen", *common, *inline_pair("af-packet", "in", "onward"), *args.flags]}

    def listen(name: str, queues: int, tuning: Row) -> Words:
        """In a file, since Suricata crashes on a section that only --set has made."""
        entry = {"interface": "in", "threads": queues, "ring-size": args.ring_mb * 512 // queues} | tuning
        (work / f"{name}.yaml").write_text(f"%YAML 1.1\n---\naf-packet: [{json.dumps(entry)}]\n")
        return [*common, "--include", work / f"{name}.yaml", "--af-packet"]

    found: dict[str, Words] = {
        "baleen": [BUILD / "baleen", *listen("baleen", args.rings or max(cores // 2, 1), {}), *args.flags]
    }
    if args.peer:
        tuning = {"cluster-id": 99, "cluster-type": "cluster_flow", "tpacket-v3": "yes", "block-size": 1 << 20}
        found["peer"] = [args.peer, "-v", "--runmode", "workers", *listen("peer", cores, tuning)]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("source", type=Path, help="a small capture, or a .mix file that lists some")
    add("--gbps", nargs="+", type=float, required=True, help="the rates to offer")
    add("--seconds", type=float, default=3, help="how long each lasts, unless that takes more than --mb")
    add("--ring-mb", type=int, default=256, help="a passive sensor's rings together, at 2 KiB a packet")
    add("--sensor-cores", type=int, help="half of all by default")
    add("--rings", type=int, help="Baleen's; one for every two of its cores by default")
    add("--mtu", type=int, default=1600, help="enough for the longest frame")
    add("--peer", type=os.path.abspath, help="the Suricata program; it drops out once it loses a fifth")
    add("--inline", action="store_true", help="measure Baleen's delay as an inline pair")
    add_common_arguments(parser)
    args = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    sensing = cores[-(args.sensor_cores or len(cores) // 2) :]
    sending = cores[: -len(sensing)] or cores
    with ExitStack() as cleanup:
        work = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=args.scratch)))
        beds = {
            name: Bed(cleanup, [*on_cores(sensing), *command], work / name, args.mtu)
            for name, command in commands(args, len(sensing), work).items()
        }
        before = {name: Counter[str]() for name in beds}
        for seed, gbps in enumerate(args.gbps, args.seed):
            trace = Trace.make(
                args.source, min(args.mb, gbps * args.seconds * 125), work / "trace.pcap", "--seed", seed
            )
            for name, bed in list(beds.items()):
                row: Row = {"sensor": name, "offered_gbps": gbps, "gbps": bed.replay(trace, gbps, sending)}
                counts = bed.totals(args.inline) - before[name]
                before[name] += counts
                loss = 1 - counts["taken"] / trace.packets
                row |= delays(counts, trace.packets) if args.inline else {"loss": round(loss, 6)}
                print(json.dumps(row | {"packets": trace.packets}), flush=True)
                if name == "peer" and loss > 0.2:
                    beds.pop(name).sensor.process.kill()


if __name__ == "__main__":
    main()
