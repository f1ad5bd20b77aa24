#!/usr/bin/env python3
"""Races Baleen against Suricata over an archive that is made from your captures. Prints a JSON row for each form of it.

small-files   Baleen takes the folder with --independent. Suricata runs once for each core, on a folder with its share
zstd          Baleen takes the folder likewise. Each Suricata reads its share, as one file, from a zstd of its own
gbps          of the frames, from "Engine started" to "time elapsed"
whole_ratio   by the time of the whole processes, with their rules cached
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from runs import BUILD, Alert, Engine, Row, Run, Trace, add_common_arguments, agreement


def split_by_flow(args: argparse.Namespace, folder: Path, files: int) -> tuple[Trace, list[Path]]:
    folder.mkdir()
    trace = Trace.make(args.source, args.mb, folder / "part", "--seed", args.seed, "--shards", files)
    trace.path.unlink()
    return trace, [part.rename(f"{part}.pcap") for part in trace.shards()]


def compress(captures: list[Path]) -> list[Path]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(lambda capture: subprocess.run(["zstd", "-q", "--rm", capture], check=True), captures))
    return [Path(f"{capture}.zst") for capture in captures]


def peer_on_folders(peer: Engine, captures: list[Path], work: Path, cores: int) -> list[Run]:
    shares = [work / str(core) for core in range(min(cores, len(captures)))]
    for first, share in enumerate(shares):
        share.mkdir()
        for capture in captures[first :: len(shares)]:
            os.link(capture, share / capture.name)
    return peer.run_side_by_side(shares)


def peer_on_pipes(peer: Engine, captures: list[Path]) -> list[Run]:
    with ExitStack() as cleanup:
        pipes = []
        for capture in captures:
            feeder = cleanup.enter_context(subprocess.Popen(["zstd", "-qdc", capture], stdout=subprocess.PIPE))
            pipes.append(feeder.stdout)
        with ThreadPoolExecutor(len(pipes)) as pool:
            return list(pool.map(lambda pipe: peer.run(Path("/dev/stdin"), "--runmode", "single", stdin=pipe), pipes))


def race(form: str, baleen: Engine, peer: Engine | None, work: Path, args: argparse.Namespace) -> Row:
    cores = len(os.sched_getaffinity(0))
    work.mkdir()
    file_mb = args.small_mb if form == "small-files" else args.zstd_mb
    trace, captures = split_by_flow(args, work / "archive", max(round(args.mb / file_mb), 1))
    if form == "zstd":
        captures = compress(captures)
    runs = [baleen.run(work / "archive", "--independent") for _ in range(args.repeat)]
    seconds = max(median(run.processing_s for run in runs), 1e-3)
    row: Row = {"form": form, "files": len(captures), "bytes": trace.bytes, "gbps": trace.gbps(seconds)}
    if peer:
        if form == "zstd":
            peer_runs = peer_on_pipes(peer, compress(split_by_flow(args, work / "shares", cores)[1]))
        else:
            peer_runs = peer_on_folders(peer, captures, work, cores)
        peer_s = max(run.processing_s for run in peer_runs)
        wanted: Counter[Alert] = sum((run.alerts() for run in peer_runs), Counter())
        whole_ratio = max(run.whole_s for run in peer_runs) / median(run.whole_s for run in runs)
        row |= {
            "peer_gbps": trace.gbps(peer_s),
            "ratio": round(peer_s / seconds, 2),
            "whole_ratio": round(whole_ratio, 2),
        }
        row |= agreement(wanted, runs[-1].alerts())
        peer.forget_logs()
    baleen.forget_logs()
    shutil.rmtree(work)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", type=Path, help="a small capture, or a .mix file that lists some")
    parser.add_argument("--peer", help="the Suricata program; without it, Baleen runs alone")
    parser.add_argument("--forms", nargs="+", choices=("small-files", "zstd"), default=["small-files", "zstd"])
    parser.add_argument("--small-mb", type=float, default=1, help="the size of a small file")
    parser.add_argument("--zstd-mb", type=float, default=50, help="the size of a file before it is compressed")
    add_common_arguments(parser)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.scratch) as folder:
        work = Path(folder)
        baleen = Engine([BUILD / "baleen", *args.flags], args, work / "baleen")
        peer = Engine([args.peer], args, work / "peer") if args.peer else None
        tiny = Trace.make(args.source, 0.001, work / "tiny.pcap").path
        for engine in filter(None, (baleen, peer)):
            engine.run(tiny)
        for form in args.forms:
            print(json.dumps(race(form, baleen, peer, work / form, args)), flush=True)


if __name__ == "__main__":
    main()
