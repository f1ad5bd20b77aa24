#!/usr/bin/env python3
"""Races Baleen against Suricata on traces made from your captures. Prints a JSON row for start-up and for each source.

gbps, mpps    from "Engine started" to "time elapsed"
outside_gbps  by the whole process's time, less that on a tiny capture
copy_gbps     reading the trace into the back end's memory, and nothing else
host_mib      the most host memory that Baleen held
peer_gbps     Suricata at its best: a process for each core, on the trace already split by flow
agreement     of the sets of (flow, sid) that alerted; `exact` also counts direction and repeats
"""

import argparse
import json
import os
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

from runs import BUILD, Alert, Engine, Row, Trace, add_common_arguments, agreement, run_tool


def race(source: Path, baleen: Engine, peer: Engine | None, tiny: Path, args: argparse.Namespace) -> Row:
    cores = len(os.sched_getaffinity(0))
    shape, flags = (["--elephant"], ["--set", "stream.reassembly.depth=0"]) if args.elephant else ([], [])
    path = tiny.with_name("trace.pcap")
    trace = Trace.make(source, args.mb, path, "--seed", args.seed, "--shards", cores if peer else 0, *shape)
    runs = [baleen.run(path, *flags) for _ in range(args.repeat)]
    idle_s = median(baleen.run(tiny, *flags).whole_s for _ in range(args.repeat))
    seconds = median(run.processing_s for run in runs)
    copy = json.loads(run_tool("copy-rate", path))
    raised = runs[-1].alerts()
    row: Row = {
        "source": source.stem,
        "cores": cores,
        "packets": trace.packets,
        "bytes": trace.bytes,
        "flows": trace.flows,
        "gbps": trace.gbps(seconds),
        "mpps": round(trace.packets / max(seconds, 1e-3) / 1e6, 2),
        "outside_gbps": trace.gbps(median(run.whole_s for run in runs) - idle_s),
        "copy_gbps": trace.gbps(copy["seconds"]),
        "copy_to": copy["to"],
        "host_mib": max(run.host_mib for run in runs),
        "alerts": raised.total(),
    }
    baleen.forget_logs()
    if peer:
        peer_runs = peer.run_side_by_side(trace.shards(), *flags)
        peer_s = max(run.processing_s for run in peer_runs)
        wanted: Counter[Alert] = sum((run.alerts() for run in peer_runs), Counter())
        row |= {"peer_gbps": trace.gbps(peer_s), "ratio": round(peer_s / seconds, 2), **agreement(wanted, raised)}
        peer.forget_logs()
    trace.remove()
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="+", type=Path, help="small captures, or .mix files that list some")
    parser.add_argument("--peer", help="the Suricata program; without it, Baleen runs alone")
    parser.add_argument("--elephant", action="store_true", help="make each trace one flow, and inspect all of it")
    add_common_arguments(parser)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.scratch) as folder:
        work = Path(folder)
        tiny = Trace.make(args.sources[0], 0.001, work / "tiny.pcap").path
        baleen = Engine([BUILD / "baleen", *args.flags], args, work / "baleen")
        peer = Engine([args.peer], args, work / "peer") if args.peer else None
        start_up = {
            f"{prefix}{cache}_s": round(engine.run(tiny).start_s, 2)
            for prefix, engine in (("", baleen), ("peer_", peer))
            if engine
            for cache in ("cold", "cached")
        }
        print(json.dumps({"source": "start-up", **start_up}), flush=True)
        for source in args.sources:
            print(json.dumps(race(source, baleen, peer, tiny, args)), flush=True)


if __name__ == "__main__":
    main()
