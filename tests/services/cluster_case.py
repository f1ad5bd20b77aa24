"""A test case that has an archive to hunt through, and a network of its own for a scheduler's daemons."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "tests/cli"), str(ROOT / "bench")]

import wires  # noqa: E402
from demo_case import BALEEN  # noqa: E402
from frames import pcap, recorded, session  # noqa: E402

CLIENTS = 60
# The second rule counts across flows, so no shard can decide it alone.
RULES = """
alert tcp any any -> any any (msg:"Each"; content:"KRILL"; sid:1;)
alert tcp any any -> any any (msg:"Tenth"; content:"KRILL"; \
threshold:type threshold, track by_dst, count 10, seconds 60; sid:2;)
"""


def find_programs(folders, *names):
    """The programs by name, from under .tools/ or else the PATH. Skips the tests if one is missing."""
    path = os.pathsep.join([*(str(ROOT / ".tools" / folder) for folder in folders), os.environ["PATH"]])
    found = {name: shutil.which(name, path=path) for name in names}
    if missing := [name for name in names if not found[name]]:
        raise unittest.SkipTest(f"no {missing[0]}: run scripts/install-dependencies --services")
    return found


def alerts(logs):
    events = map(json.loads, (logs / "eve.json").read_text().splitlines())
    return [event for event in events if event["event_type"] == "alert"]


class ClusterCase(unittest.TestCase):
    @classmethod
    def open_network(cls):
        if not wires.can_make_namespaces():
            raise unittest.SkipTest("it takes root to keep the daemons in a network namespace")
        cls.cleanup = ExitStack()
        cls.addClassCleanup(cls.cleanup.close)
        cls.folder = Path(cls.cleanup.enter_context(tempfile.TemporaryDirectory()))
        cls.host = wires.Namespace(cls.cleanup)
        cls.daemons = {}

    @classmethod
    def start(cls, name, *words):
        cls.daemons[name] = cls.host.start(words, cls.folder / f"{name}.log")

    @classmethod
    def wait_for(cls, what, condition):
        def has_ended():
            return any(daemon.poll() is not None for daemon in cls.daemons.values())

        if not wires.wait_until(lambda: has_ended() or condition(), 180) or has_ended():
            logs = [f"{name}:\n{(cls.folder / f'{name}.log').read_text()[-2000:]}" for name in cls.daemons]
            raise AssertionError("\n".join([f"waited in vain for {what}", *logs]))

    def write_input(self, folder):
        """Makes captures/, with files that were rotated in the middle of sessions, and rules/."""
        sessions = [session(9000, [b"KR", b"ILL"], client=f"192.168.1.{i + 1}") for i in range(CLIENTS)]
        records = recorded([frame for frames in sessions for frame in frames])
        (folder / "captures").mkdir(parents=True)
        for start in range(0, len(records), 101):
            (folder / f"captures/{start:04}.pcap").write_bytes(pcap(records[start : start + 101]))
        (folder / "rules").mkdir()
        (folder / "rules/new.rules").write_text(RULES)

    def assert_is_one_run(self, results, inputs, shards):
        whole = results / "whole"
        command = [BALEEN, "-r", inputs / "captures", "-S", inputs / "rules", "-l", whole, "--no-rule-cache"]
        subprocess.run(command, capture_output=True, timeout=100)
        self.assertEqual(len(alerts(whole)), CLIENTS + CLIENTS // 10)
        self.assertEqual(len(list(results.glob("shard-*"))), shards)
        self.assertEqual(alerts(results / "merged"), alerts(whole))
        self.assertIn("Tenth", (results / "report.html").read_text())
