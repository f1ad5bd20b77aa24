"""A test case that has the demo's capture in a scratch folder, and knows the alerts that it gives."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BALEEN = Path(os.environ.get("BALEEN_BUILD", ROOT / "build")) / "baleen"
RULES = ROOT / "examples/demo/demo.rules"
HEADER_SIZE = 24


class DemoCase(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.capture = self.folder / "demo.pcap"
        subprocess.run([sys.executable, ROOT / "examples/demo/make_capture.py", self.capture], check=True)
        self.bytes = self.capture.read_bytes()
        self.wanted = self.inspect()[1]
        self.assertGreater(self.wanted.count("\n"), 2)

    def write(self, name, data):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def inspect(self, capture=None, rules=RULES, stdin=b"", flags=()):
        """Gives the exit status, eve.json and the messages."""
        log = self.folder / "eve.json"
        log.write_text("")
        command = [BALEEN, "-r", capture or self.capture, "-S", rules, "-l", self.folder, "--backend", "cpu", *flags]
        result = subprocess.run([*command, "--no-rule-cache"], input=stdin, capture_output=True, timeout=100)
        return result.returncode, log.read_text(), result.stderr.decode()
