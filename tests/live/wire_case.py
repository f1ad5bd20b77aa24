"""A test case with three namespaces: a client, a server, and between them one for the sensor.

BALEEN_BACKEND=gpu runs the sensors on a GPU.
"""

import json
import os
import signal
import struct
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "bench"), str(ROOT / "examples/demo")]

import make_capture as demo  # noqa: E402
import wires  # noqa: E402

BALEEN = Path(os.environ.get("BALEEN_BUILD", ROOT / "build")) / "baleen"
DEMO_RULES = (ROOT / "examples/demo/demo.rules").read_text()
ENGINE = ["--backend", os.environ.get("BALEEN_BACKEND", "cpu"), "--gpu-memory", "2G", "--threads", "2"]
SENSOR_MAC = "02:00:00:00:00:01"


def demo_sessions(clients):
    """The demo's frames for each of several clients, all under way at once, and addressed to the sensor."""
    sessions = []
    for number in range(clients):
        demo.CLIENT = f"192.168.{number // 250}.{number % 250 + 1}"
        sessions.append(list(demo.frames()))
    mac = bytes.fromhex(SENSOR_MAC.replace(":", ""))
    return [mac + frame[6:] for frames in zip(*sessions, strict=True) for frame in frames]


def datagram(payload, port=9):
    return demo.datagram(demo.Endpoint("192.168.1.1", 4000), demo.Endpoint("192.0.2.1", port), payload)


def frames_in(capture):
    rest = capture.read_bytes()[24:]
    frames = []
    while len(rest) >= 16:
        end = 16 + struct.unpack_from("<I", rest, 8)[0]
        frames.append(rest[16:end])
        rest = rest[end:]
    return frames


def records(folder, kind):
    lines = (folder / "eve.json").read_text().split("\n")[:-1]
    return [record for record in map(json.loads, lines) if record["event_type"] == kind]


def alerts(folder):
    ends = ("src_ip", "src_port", "dest_ip", "dest_port")
    return Counter((*map(alert.get, ends), alert["alert"]["signature_id"]) for alert in records(folder, "alert"))


def thread_statuses(process):
    statuses = []
    for thread in Path(f"/proc/{process.pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):  # it has ended since it was listed
            statuses.append((thread / "status").read_text())
    return statuses


class WireCase(unittest.TestCase):
    def setUp(self):
        cleanup = ExitStack()
        self.addCleanup(cleanup.close)
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        self.client, self.middle, self.server = (wires.Namespace(cleanup) for _ in range(3))
        self.middle.wire("m0", self.client, "c0")
        self.middle.wire("m1", self.server, "s0")
        self.middle.run(f"ip link set m0 address {SENSOR_MAC}")
        self.rules = self.write("test.rules", DEMO_RULES)
        self.logs = self.folder / "live"

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def capture(self, frames, name="sent.pcap"):
        packets = (struct.pack("<4I", 1, 0, len(frame), len(frame)) + frame for frame in frames)
        (self.folder / name).write_bytes(struct.pack("<IHH8xII", 0xA1B2C3D4, 2, 4, 65535, 1) + b"".join(packets))
        return self.folder / name

    def baleen(self, *flags):
        return [BALEEN, "-S", self.rules, "--no-rule-cache", *ENGINE, *flags]

    def sensor(self, *flags, types="alert"):
        eve = f"outputs: [{{eve-log: {{enabled: yes, append: no, types: [{types}]}}}}]"
        return wires.Sensor(self.middle, self.baleen("-c", self.write("test.yaml", eve), *flags), self.logs)

    def stop(self, sensor):
        self.assertEqual(sensor.stop(), 0, sensor.messages())
        self.assertNotIn("goes on with the CPU", sensor.messages())

    @contextmanager
    def stalled(self, sensor):
        """Its other threads run on until the one that gets the signal has had a core."""
        sensor.process.send_signal(signal.SIGSTOP)
        self.eventually(lambda: all("State:\tT" in status for status in thread_statuses(sensor.process)))
        yield
        sensor.process.send_signal(signal.SIGCONT)

    def replay_command(self, capture, pps=20_000, link="c0"):
        """On one core, since the kernel keeps the order of frames only for each."""
        core = str(min(os.sched_getaffinity(0)))
        side = self.client if link == "c0" else self.server
        return side.command("taskset", "-c", core, BALEEN, "replay", capture, "-i", link, "--pps", str(pps))

    def replay(self, frames, **options):
        subprocess.run(self.replay_command(self.capture(frames), **options), check=True, stdout=subprocess.DEVNULL)

    def alerts_from_file(self, frames, *flags):
        logs = Path(tempfile.mkdtemp(dir=self.folder))
        command = self.baleen("-r", self.capture(frames), "-l", logs, *flags)
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        self.assertTrue(alerts(logs))
        return alerts(logs)

    def eventually(self, condition):
        self.assertTrue(wires.wait_until(condition))


def main():
    if not wires.can_make_namespaces():
        print("Skipped: making network namespaces takes root")
        sys.exit(77)
    unittest.main()
