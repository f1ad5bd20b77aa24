"""A test case that runs commands in a scratch folder, where in.pcap is the demo's capture.

BALEEN_BACKEND=gpu runs them on a GPU.
"""

import json
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

from demo_case import BALEEN
from frames import demo, pcap, read_pcap, recorded

BACKEND = os.environ.get("BALEEN_BACKEND", "cpu")
DEMO = recorded(demo.frames())
DNS, WEB, TLS, BACKDOOR = DEMO[:2], DEMO[2:32], DEMO[32:42], DEMO[42:]


class ApplicationCase(unittest.TestCase):
    program = BALEEN
    backend = BACKEND

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.write("in.pcap", pcap(DEMO))
        self.write("key", "00112233445566778899aabbccddeeff\n")

    def write(self, name, data):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def records(self, name="out.pcap"):
        return read_pcap(self.read(name))

    def events(self, name="events.json"):
        return [json.loads(line) for line in self.read(name).splitlines()]

    def command(self, line):
        engine = ["--backend", self.backend, "--gpu-memory", "2G", "--threads", "2", "--no-rule-cache"]
        first, *rest = shlex.split(line)
        return [self.program, *engine, first, *rest] if first.startswith("-") else [self.program, first, *engine, *rest]

    def baleen(self, line, status=0, stdin=b""):
        """Gives the finished process, with all that it wrote as `text`."""
        result = subprocess.run(self.command(line), input=stdin, capture_output=True, cwd=self.folder, timeout=100)
        result.text = (result.stdout + result.stderr).decode(errors="replace")
        self.assertEqual(result.returncode, status, f"{line}\n{result.text[-2000:]}")
        # A sanitizer's report ends with status 1 too.
        self.assertNotRegex(result.text, "Sanitizer|runtime error")
        return result

    def refuses(self, line, cause, status=1):
        with self.subTest(line):
            self.assertRegex(self.baleen(line, status).stderr.decode(), cause)
