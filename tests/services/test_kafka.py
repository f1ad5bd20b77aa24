"""Sends EVE to a real Kafka broker, and holds the topic equal to an eve.json of the same run."""

import os
import signal
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from kafka_broker import Broker, is_installed, reserve_address, wait_until

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/cli"))

import frames  # noqa: E402

BALEEN = Path(os.environ.get("BALEEN_BUILD", ROOT / "build")) / "baleen"
RULE = 'alert udp any any -> any any (msg:"numbered"; content:"number"; sid:1;)'
OUTPUTS = """
outputs:
  - eve-log: {enabled: yes, types: &types [{alert: {payload-printable: yes}}]}
  - eve-log: {enabled: yes, types: *types, filetype: kafka}
"""


def capture(payloads):
    return frames.pcap(frames.recorded(frames.ethernet(frames.ipv4(frames.UDP, frames.udp(each))) for each in payloads))


def numbered(count):
    return [b"number %d" % number for number in range(count)]


class Run:
    """Baleen, reading a capture from a pipe."""

    def __init__(self, cleanup, brokers, topic, *settings):
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        (self.folder / "test.rules").write_text(RULE)
        (self.folder / "test.yaml").write_text(OUTPUTS)
        command = [BALEEN, "-r", "-", "-c", "test.yaml", "-S", "test.rules", "-l", ".", "--no-rule-cache"]
        command += ["--backend", "cpu", "--threads", "2", "--batch-size", "4K"]
        for setting in (f"brokers={brokers}", f"topic={topic}", *settings):
            command += ["--set", f"outputs.1.eve-log.kafka.{setting}"]
        with (self.folder / "messages").open("w") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, stdin=subprocess.PIPE, stdout=log, stderr=log)
        cleanup.enter_context(self.process)
        cleanup.callback(self.process.kill)

    def feed(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def finish(self, data=b""):
        self.process.communicate(data, timeout=120)
        return self.process.returncode

    def messages(self):
        return (self.folder / "messages").read_text()

    def lines(self):
        return (self.folder / "eve.json").read_text().splitlines()


class KafkaCase(unittest.TestCase):
    def setUp(self):
        self.cleanup = ExitStack()
        self.addCleanup(self.cleanup.close)


class WithoutBroker(KafkaCase):
    def start(self, *settings):
        return Run(self.cleanup, reserve_address(self.cleanup), "eve", *settings)

    def test_the_run_warns_and_then_fails(self):
        run = self.start("patience=4")
        self.assertEqual(run.finish(capture(numbered(10))), 1)
        self.assertRegex(run.messages(), "Warning: cannot write the Kafka topic eve .* waiting up to 4 s")
        self.assertRegex(run.messages(), "Error: .* 10 that were queued may be lost: .*Connection refused")

    def test_a_full_buffer_holds_the_run_up_no_longer(self):
        run = self.start("patience=1", "queue.buffering.max.messages=5")
        self.assertEqual(run.finish(capture(numbered(5000))), 1)
        self.assertIn("5 that were queued may be lost", run.messages())

    def test_a_bad_property_is_named_and_no_secret_is(self):
        for settings, wanted in (
            (["sasl.pasword=hunter2"], "librdkafka has no property sasl.pasword"),
            (["sasl.password=hunter2", "linger.ms=soon"], "cannot set the Kafka property linger.ms"),
            (["acks=1"], "`acks` must be set to `all`"),
            (["enable.idempotence=false"], "enable.idempotence must be true"),
        ):
            with self.subTest(settings):
                run = self.start(*settings)
                self.assertEqual(run.finish(capture(numbered(1))), 1)
                self.assertIn(wanted, run.messages())
                self.assertNotIn("hunter2", run.messages())


@unittest.skipUnless(is_installed(), "scripts/install-kafka installs the broker")
class WithBroker(KafkaCase):
    @classmethod
    def setUpClass(cls):
        cleanup = ExitStack()
        cls.addClassCleanup(cleanup.close)
        cls.broker = Broker(Path(cleanup.enter_context(tempfile.TemporaryDirectory())), cleanup)
        cls.broker.start()

    def start(self, topic, *settings):
        return Run(self.cleanup, self.broker.address, topic, *settings)

    def test_no_event_is_lost_or_doubled_across_a_restart(self):
        feeder = self.cleanup.enter_context(ThreadPoolExecutor())
        run = self.start("restart", "queue.buffering.max.messages=500", "batch.num.messages=50")
        data = capture(numbered(12_000))
        third = len(data) // 3
        run.feed(data[:third])
        wait_until(lambda: self.broker.read("restart"), "the first events")

        # Frozen first, so that it dies with requests under way.
        self.broker.process.send_signal(signal.SIGSTOP)
        status = feeder.submit(run.finish, data[third:])
        wait_until(lambda: "no broker has taken a record" in run.messages(), "the warning")
        self.broker.kill()
        self.assertLess(len(run.lines()), 12_000)
        self.broker.start()

        self.assertEqual(status.result(), 0, run.messages())
        self.assertEqual(len(run.lines()), 12_000)
        self.assertTrue(self.broker.read("restart") == run.lines(), "the topic differs from the file")

    def test_records_can_be_spread_over_the_partitions(self):
        run = self.start("spread", "partition=any", "sticky.partitioning.linger.ms=0", "compression.type=zstd")
        self.assertEqual(run.finish(capture(numbered(300))), 0, run.messages())
        self.assertCountEqual(self.broker.read("spread"), run.lines())
        self.assertEqual(set(self.broker.read("spread", r"%p\n")), {"0", "1", "2"})

    def test_a_record_that_no_message_holds_is_left_out_and_fails_the_run(self):
        run = self.start("long", "message.max.bytes=1000")
        self.assertEqual(run.finish(capture([b"number 0", b"number" * 200, b"number 2"])), 1, run.messages())
        self.assertIn("raise message.max.bytes", run.messages())
        self.assertEqual(self.broker.read("long"), run.lines()[::2])

    def test_what_the_broker_refuses_fails_the_run(self):
        # The word depends on whether the broker has answered before the first record is queued.
        for topic, partition, wanted in (("few", 3, "Unknown partition"), ("bad name", 0, "(Invalid|Unknown) topic")):
            with self.subTest(topic):
                run = self.start(topic, f"partition={partition}")
                self.assertEqual(run.finish(capture(numbered(3))), 1)
                self.assertRegex(run.messages(), wanted)


if __name__ == "__main__":
    unittest.main()
