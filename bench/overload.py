#!/usr/bin/env python3
"""Runs Baleen, and Suricata beside it, on traffic that is made to exhaust them. Prints a JSON row for each workload.

gbps, mpps    from "Engine started" to "time elapsed"
found         of the marked sessions, which stay open beside the flood for two fifths of it
missed        marked sessions that Suricata finds and Baleen does not
host_mib      the most host memory that Baleen held
peer_mib      the same, summed over Suricata's processes
skipped       what Baleen counted as evicted or not inspected
"""

import argparse
import json
import os
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

from runs import BUILD, Alert, Engine, Row, Trace, add_common_arguments, run_tool

MARKED_SID = 9_000_000
MARKED_RULE = f'alert http any any -> any any (msg:"marked"; http.uri; content:"/marked-session"; sid:{MARKED_SID};)\n'

COSTLY_REGEXES = (r"key=(?:\w+\s?)+\x3b", r"key=(?:a|aa|\s)+b!", r"key=.*a.*a.*a.*a.*=!", r"(\w+)\s\1\s\1\s\1{2}\?")
BARE_REGEXES = [rf"(?:user|mail)[=@]\w{{{size}}}\d[.-]{{2}}" for size in range(1, 21)]
# Each workload, with the options of the rules that it adds.
WORKLOADS: dict[str, list[str]] = {
    "half-open": [],
    "established": [],
    "one-byte-segments": [],
    "holes": [],
    "endless-headers": [],
    "pipelined": [],
    "compressed-bodies": [],
    "deep-tunnels": [],
    "dense-patterns": [],
    "costly-regex": [f'content:"key="; pcre:"/{regex}/";' for regex in COSTLY_REGEXES],
    "bare-regex": [f'pcre:"/{regex}/";' for regex in BARE_REGEXES],
    "alert-flood": ['dsize:>0; content:"alarming";'] * 10,
}


class Rivals:
    """The engines with one set of rules."""

    def __init__(self, added: list[str], args: argparse.Namespace, home: Path) -> None:
        home.mkdir()
        rules = (
            f'alert tcp any any -> any 5001 (msg:"added"; {options} sid:{sid};)\n'
            for sid, options in enumerate(added, MARKED_SID + 1)
        )
        (home / "all.rules").write_bytes("".join([MARKED_RULE, *rules]).encode() + Path(args.rules).read_bytes())
        own = argparse.Namespace(config=args.config, rules=home / "all.rules")
        self.baleen = Engine([BUILD / "baleen", *args.flags], own, home / "baleen")
        self.peer = Engine([args.peer], own, home / "peer") if args.peer else None


def marked_among(alerts: Counter[Alert]) -> set[Alert]:
    return {alert for alert in alerts if alert[2] == MARKED_SID}


def race(name: str, rivals: Rivals, path: Path, args: argparse.Namespace) -> Row:
    shards = len(os.sched_getaffinity(0)) if rivals.peer else 0
    shape = ("--rules", args.rules, "--scale", args.scale, "--marked", args.marked, "--shards", shards)
    trace = Trace(path, **json.loads(run_tool("make-overload", name, path, *shape)))
    runs = [rivals.baleen.run(path) for _ in range(args.repeat)]
    seconds = max(median(run.processing_s for run in runs), 1e-3)
    found = marked_among(runs[-1].alerts(MARKED_SID))
    row: Row = {
        "workload": name,
        "packets": trace.packets,
        "gbps": trace.gbps(seconds),
        "mpps": round(trace.packets / seconds / 1e6, 3),
        "found": len(found),
        "host_mib": max(run.host_mib for run in runs),
        "skipped": runs[-1].skipped(),
    }
    rivals.baleen.forget_logs()
    if rivals.peer:
        turns = (trace.shards()[turn :: args.peer_turns] for turn in range(min(args.peer_turns, shards)))
        peer_runs = [run for shares in turns for run in rivals.peer.run_side_by_side(shares)]
        peer_s = max(run.processing_s for run in peer_runs)
        wanted = set[Alert]().union(*(marked_among(run.alerts(MARKED_SID)) for run in peer_runs))
        row |= {"ratio": round(peer_s / seconds, 2), "peer_found": len(wanted), "missed": len(wanted - found)}
        row["peer_mib"] = sum(run.host_mib for run in peer_runs)
        rivals.peer.forget_logs()
    trace.remove()
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS), metavar="NAME")
    parser.add_argument("--peer", help="the Suricata program; without it, Baleen runs alone")
    turns = "if Suricata's processes do not fit in memory together; it is still timed as though they ran at once"
    parser.add_argument("--peer-turns", type=int, choices=range(1, 100), default=1, metavar="N", help=turns)
    parser.add_argument("--scale", type=float, default=1, help="at 1 there are 50 million half-open flows")
    parser.add_argument("--marked", type=int, default=1000, help="sessions that have to alert")
    add_common_arguments(parser, replays=False)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.scratch) as folder:
        by_rules: dict[tuple[str, ...], Rivals] = {}
        for name in args.workloads:
            added = tuple(WORKLOADS[name])
            if added not in by_rules:
                by_rules[added] = Rivals(list(added), args, Path(folder, name))
            print(json.dumps(race(name, by_rules[added], Path(folder, "trace.pcap"), args)), flush=True)


if __name__ == "__main__":
    main()
