#!/usr/bin/env python3
"""Measures build/baleen with the shared suites, and fails if a figure is below its floor in floors.json.

Floors only rise: when a change lifts a figure, lift its floor in the same commit.
"""

import argparse
import gzip
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ENGINE = HERE.parent / "build/baleen"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "baleen"

Figures = dict[str, float]


def run(*command: str | Path) -> str:
    """Returns all that the command printed. The suites' exit status only says that some case failed."""
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace").stdout


def run_for_json(*command: str | Path) -> Any:
    with tempfile.TemporaryDirectory() as scratch:
        result = Path(scratch, "result.json")
        output = run(*command, "--json", result)
        if not result.exists():
            sys.exit(f"{command[0]} gave no result:\n{output}")
        return json.loads(result.read_text())


def rules_loaded(shared: Path) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        rules = Path(scratch, "et-open.rules")
        rules.write_bytes(gzip.decompress((shared / "data/rules/et-open.rules.gz").read_bytes()))
        output = run(ENGINE, "-T", "-S", rules, "-l", scratch)
    count = re.search(r"(\d+) rules successfully loaded", output)
    if not count:
        sys.exit(f"baleen -T did not say how many rules it loaded:\n{output[-2000:]}")
    return {"rules.et-open": int(count[1])}


def cases_passed(shared: Path, suite: str) -> Figures:
    """Counts by group. Cases that only forbid something are counted apart, since doing nothing passes them."""
    passed: Counter[str] = Counter()
    for case in run_for_json(shared / "tools/conformance", ENGINE, "--suite", shared / "data" / suite):
        passed[f"{suite}.{'negative' if case['negative'] else case['group']}"] += case["passed"]
    return dict(passed)


def peer(shared: Path) -> Path:
    suricata = CACHE / "suricata/suricata"
    if not suricata.exists():
        subprocess.run([*(["sudo"] if os.geteuid() else []), "apt-get", "-qq", "update"], check=True)
        subprocess.run([shared / "tools/get-suricata", suricata.parent], check=True)
    return suricata


def parity(shared: Path) -> Figures:
    arguments: list[str | Path] = ["--peer", peer(shared), "--engine", shlex.quote(str(ENGINE))]
    result = run_for_json(shared / "tools/parity", *arguments, "--cache", CACHE / "parity")
    return {"parity.agreement": result["agreement"], "parity.exact": result["exact"]}


def measure(shared: Path) -> Figures:
    CACHE.mkdir(parents=True, exist_ok=True)
    return rules_loaded(shared) | cases_passed(shared, "conformance") | cases_passed(shared, "inputs") | parity(shared)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds the suites' tools/ and data/")
    figures = measure(parser.parse_args().shared.resolve())
    floors: Figures = json.loads((HERE / "floors.json").read_text())
    print(f"{'figure':<24}{'measured':>10}{'floor':>10}")
    for name in sorted(figures | floors):
        print(f"{name:<24}{figures.get(name, 0):>10.5g}{floors.get(name, 0):>10.5g}")
    if fallen := [name for name, floor in floors.items() if figures.get(name, -1) < floor]:
        sys.exit(f"below the floor: {', '.join(fallen)}")


if __name__ == "__main__":
    main()
