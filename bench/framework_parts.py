"""The measurements of framework.py. Each prints a table, a row at a time."""

import os
import shutil
from pathlib import Path
from statistics import median

from framework_rig import CHAIN_OF_FOUR, FOUR, Arguments, Rig, print_head, print_row
from header_captures import FRAME_SIZE, MIXED, UNIFORM, write_capture
from processes import RunError, Timing
from runs import BUILD

TO_HOST: Arguments = ["-w", "/dev/null"]
# Stages that overlap would count each other's time.
ONE_LANE: Arguments = ["--gpu-lanes", 1]


def outcome(run: Timing) -> str:
    """What shows that the work was done."""
    named = {text: count for text, count in run.counts.items() if text.startswith("classify:")}
    dropped = run.counts["firewall: packets dropped"]
    facts = (
        (dropped, f"{dropped / run.packets:.1%} dropped"),
        (run.alerts, f"{run.alerts} alerts"),
        (named, f"{sum(named.values())} flows in {len(named)} classes"),
        (run.written, f"{run.written / run.packets:.1%} written"),
    )
    return ", ".join(text for applies, text in facts if applies)


def rates(rig: Rig) -> None:
    """the applications on a trace, alone and as a chain, beside the copy rate and the CPU back end"""
    backend = rig.args.backend.upper()
    print_head("Rates in Gbit/s", "Run", backend, "Of the copy rate", "CPU baseline", "Gain over it", "Outcome")
    copy_seconds = None
    with rig.attempt("Copy"):
        copies = list(rig.processes.tool("copy-rate", rig.trace.path, "--repeat", rig.args.repeat))
        seconds = median(copy["seconds"] for copy in copies)
        copy_seconds = seconds if copies[0]["to"] == rig.args.backend else None
        print_row(f"Copy to the {copies[0]['to'].upper()}", rig.trace.bytes * 8e-9 / seconds, "", "", "", "")

    times: dict[str, tuple[float, float]] = {}

    def report(label: str, seconds: float, baseline_seconds: float, remark: str) -> None:
        share = f"{copy_seconds / seconds:.0%}" if copy_seconds else ""
        gigabits = rig.trace.bytes * 8e-9
        print_row(label, gigabits / seconds, share, gigabits / baseline_seconds, baseline_seconds / seconds, remark)

    def measure(name: str, arguments: Arguments) -> None:
        with rig.attempt(f"`{name}`"):
            run, baseline = rig.median(arguments, rig.trace.path), rig.once(arguments, rig.trace.path, "cpu")
            times[name] = run.seconds, baseline.seconds
            differs = "" if outcome(run) == outcome(baseline) else f"; but on the CPU {outcome(baseline)}"
            report(f"`{name}`", *times[name], outcome(run) + differs)

    for expression in rig.args.expressions:
        measure(f"filter '{expression}'", ["filter", expression, *TO_HOST])
    for name in (*FOUR, CHAIN_OF_FOUR):
        measure(name, rig.chain(name) + (TO_HOST if "encrypt" in name else []))
    if times.keys() >= {*FOUR, CHAIN_OF_FOUR}:
        in_turn, baseline = (sum(times[name][side] for name in FOUR) for side in (0, 1))
        gain = in_turn / times[CHAIN_OF_FOUR][0]
        report("The four in turn", in_turn, baseline, f"the chain is {gain:.2f} times as fast")


def forwarding(rig: Rig) -> None:
    """rate and delay of an inline sensor by batch size, from an ideal card"""
    columns = ("Chain", "Batch", "Offered Gbit/s", "Gbit/s", "Median ms", "99% ms", "Packets", "Blocked")
    print_head("Forwarding", *columns)
    offers = ("--gbps", ",".join(rig.args.gbps), "--batch-sizes", ",".join(rig.args.batch_sizes))
    for name in rig.args.chains:
        with rig.attempt(f"`{name}`"), rig.flags() as flags:
            capture = rig.short_trace.path
            if name.startswith("decrypt"):
                capture = rig.folder / "encrypted.pcap"
                rig.once([*rig.chain("encrypt"), "-w", capture], rig.short_trace.path)
            card = ("ideal-card", capture, "--inline", "--queues", rig.args.queues, *offers)
            for row in rig.processes.tool(*card, "--", *rig.chain(name), "--gpu-memory", "16G", *flags):
                figures = (row[key] for key in ("gbps", "median_ms", "p99_ms"))
                batch = f"{row['batch_size'] / 2**20:g}M"
                print_row(f"`{name}`", batch, row["offered_gbps"], *map(float, figures), row["packets"], row["blocked"])


def stages(rig: Rig) -> None:
    """decoding and reassembly alone, from the times of their stages"""
    print_head("Stages alone, on one stream or core", "Work", "ms", "Gbit/s", "Million packets a second")
    arguments = [*rig.chain("drain"), "--profile", "--set", "stream.reassembly.depth=0", *ONE_LANE]
    runs = [rig.once(arguments, rig.trace.path) for _ in range(rig.args.repeat)]
    streams = f"{runs[0].counts['drain: stream bytes'] / runs[0].bytes:.0%} of the bytes are in streams"
    for work, families in (
        ("Finding the records", ("index",)),
        ("Decoding", ("decode",)),
        (
            f"Flows and reassembly; {streams}",
            ("defrag", "tunnels", "group", "sort", "track", "gather", "carry", "flows"),
        ),
    ):
        seconds = median(run.stage_seconds(*families) for run in runs)
        print_row(work, seconds * 1e3, runs[0].bytes * 8e-9 / seconds, runs[0].packets * 1e-6 / seconds)


def expiry(rig: Rig) -> None:
    """the time to end millions of flows that time out at once"""
    print_head("Expiry in one lane", "Protocol", "Flows", "Expired", "ms", "ns a flow", "ms if none is due")
    with rig.flags() as flags:
        sizes = ("--millions", ",".join(rig.args.millions))
        for row in rig.processes.tool("expiry", *sizes, "--", *rig.chain("drain"), *flags):
            times = (row["seconds"] * 1e3, row["seconds"] * 1e9 / row["flows"], row["idle_seconds"] * 1e3)
            print_row(row["protocol"], row["flows"], row["expired"], *times)


def scheduling(rig: Rig) -> None:
    """the gain from each mode of --schedule, with divergent modules and with a hook that branches"""
    modes = ("off", "bins", "sort", "layers", "auto")
    gains = (f"Gain from `{mode}`" for mode in modes[1:])
    print_head("Scheduling", "Ways", "As", "Modules' ms with `off`", *gains, "Whole runs in that order, Gbit/s")
    sizes: Arguments = ["--batch-size", "64M", "--gpu-memory", "4G"] if rig.args.backend == "gpu" else []
    for ways in rig.args.ways:
        sums = set()
        forms = {"|".join(["digest"] * ways): "modules"} | {"digest": "branches" if ways > 1 else "either"}
        for choices, form in forms.items():
            with rig.attempt(ways, form):
                chain = [*rig.chain(f"split,{choices}"), "--option", f"split.ways={ways}", *ONE_LANE, *sizes]
                runs = [rig.once([*chain, "--schedule", mode], rig.trace.path) for mode in modes]
                sums |= {run.counts["digest: as the sum of sampled hashes"] for run in runs}
                if len(sums) > 1:
                    raise RunError(f"the hashes depend on the schedule: {sorted(sums)}")
                off = runs[0].hook_seconds
                whole = ", ".join(f"{run.gbps():.1f}" for run in runs)
                print_row(ways, form, off * 1e3, *(off / run.hook_seconds for run in runs[1:]), whole)


def compare_layers(rig: Rig, name: str, capture: Path) -> None:
    expression = rig.args.expressions[0]
    command: Arguments = ["filter", expression, *TO_HOST, "-k", "none"]
    off, layers = ([*command, "--schedule", mode] for mode in ("off", "layers"))
    runs = [rig.median(off, capture), rig.median(layers, capture), rig.once(off, capture, "cpu")]
    if len({run.written for run in runs}) > 1:
        raise RunError(f"the runs select different numbers of packets: {[run.written for run in runs]}")
    profiles = (rig.once([*mode, "--profile", *ONE_LANE], capture) for mode in (off, layers))
    decoding = [run.stage_seconds("decode", "sort") * 1e3 for run in profiles]
    whole = []
    for mode, backend in ((layers, None), (off, "cpu")):
        with rig.flags(backend) as flags:
            whole.append(rig.processes.time_whole(BUILD / "baleen", *mode, "-r", capture, *flags) * 1e3)
    # As root, tcpdump would change to a user of its own, which a host need not have.
    tcpdump = ["tcpdump", *(["-Z", "root"] if os.geteuid() == 0 else []), "-r", capture, "-w", "-", expression]
    peer = rig.processes.time_whole(*tcpdump) * 1e3 if shutil.which("tcpdump") else "absent"
    print_row(name, runs[0].packets, runs[0].written, *decoding, *(run.seconds * 1e3 for run in runs), *whole, peer)


def layers(rig: Rig) -> None:
    """`filter` with --schedule layers against off, the CPU back end and tcpdump"""
    in_engine = ("Decode and sort, `off`", "The same, `layers`", "Run, `off`", "Run, `layers`", "Run, CPU")
    in_all = ("Process, `layers`", "Process, CPU", "Process, tcpdump")
    print_head("Decoding by layers, in ms", "Capture", "Packets", "Selected", *in_engine, *in_all)
    many = max(int(rig.args.mb / 4 * 1e6 / FRAME_SIZE), 1)
    for name, kinds, frames in (("tiny", MIXED, 100), ("uniform", UNIFORM, many), ("mixed", MIXED, many)):
        with rig.attempt(name):
            compare_layers(rig, name, write_capture(rig.folder / "headers.pcap", kinds, frames, rig.args.seed))
    with rig.attempt("replayed"):
        compare_layers(rig, "replayed", rig.short_trace.path)
    for capture in rig.args.real:
        with rig.attempt(capture.name):
            compare_layers(rig, capture.name, capture)


PARTS = {part.__name__: part for part in (rates, stages, expiry, scheduling, layers, forwarding)}
