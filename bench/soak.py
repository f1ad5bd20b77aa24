#!/usr/bin/env python3
"""Keeps a sensor under load over a veth pair while its rules are reloaded. Takes root.

Prints a JSON row for each round, in which a trace of fresh addresses is sent with a reload in its middle. The last row
accounts for every packet, and has the growth of memory over the run's second half.
"""

import argparse
import json
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import wires
from runs import BUILD, Trace, add_common_arguments


def resident_mib(pid: int) -> int:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024


def card_mib(pid: int) -> int:
    """On all cards. 0 without a driver."""
    try:
        listed = subprocess.check_output(["nvidia-smi", "--query-compute-apps=pid,used_memory", "--format=csv"])
    except (OSError, subprocess.CalledProcessError):
        return 0
    return sum(map(int, re.findall(rb"(?m)^%d, (\d+) MiB" % pid, listed)))


def send_and_reload(sender: wires.Namespace, sensor: wires.Sensor, trace: Trace, gbps: float) -> None:
    reloads = sensor.messages().count("Rule reload complete")
    replay = sender.command(BUILD / "baleen", "replay", trace.path, "-i", "out", "--rate", f"{gbps}G")
    with subprocess.Popen(replay, stdout=subprocess.DEVNULL):
        time.sleep(trace.bytes * 4e-9 / gbps)
        sensor.process.send_signal(signal.SIGUSR2)
    if not wires.wait_until(lambda: sensor.messages().count("Rule reload complete") > reloads, 300):
        sys.exit(f"a reload failed:\n{sensor.messages()[-2000:]}")


def soak(args: argparse.Namespace, work: Path, cleanup: ExitStack) -> bool:
    sender, receiver = wires.Namespace(cleanup), wires.Namespace(cleanup)
    sender.wire("out", receiver, "in", mtu=9000)
    config = ["-c", args.config] if args.config else []
    sensor = wires.Sensor(
        receiver, [BUILD / "baleen", "-i", "in", "-S", args.rules, *config, *args.flags], work / "logs"
    )
    start = time.monotonic()
    memory: list[tuple[int, int]] = []
    while len(memory) < 2 or time.monotonic() - start < 60 * args.minutes:
        trace = Trace.make(args.source, args.mb, work / "trace.pcap", "--seed", args.seed, "--round", len(memory))
        send_and_reload(sender, sensor, trace, args.gbps)
        memory.append((resident_mib(sensor.process.pid), card_mib(sensor.process.pid)))
        row = {"seconds": round(time.monotonic() - start), "host_mib": memory[-1][0], "card_mib": memory[-1][1]}
        print(json.dumps(row | {"flows": sensor.ask("dump-counters")["flow"]["active"]}), flush=True)
    arrived = receiver.frames_received("in")
    status = sensor.stop()
    judged = int(re.findall(r"(\d+) packets, \d+ bytes", sensor.messages())[0])
    dropped = int(re.findall(r"in: packets: \d+, drops: (\d+)", sensor.messages())[0])
    half = len(memory) // 2
    host, card = (max(sizes[half:]) - max(sizes[:half]) for sizes in zip(*memory, strict=True))
    totals = {"reloads": len(memory), "arrived": arrived, "judged": judged, "dropped": dropped}
    print(json.dumps(totals | {"host_growth_mib": host, "card_growth_mib": card}))
    return status == 0 and arrived == judged + dropped


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", type=Path, help="a small capture, or a .mix file that lists some")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--gbps", type=float, default=1)
    add_common_arguments(parser)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.scratch) as folder, ExitStack() as cleanup:
        if not soak(args, Path(folder), cleanup):
            sys.exit("the sensor failed, or some packets were neither judged nor counted as dropped")


if __name__ == "__main__":
    main()
