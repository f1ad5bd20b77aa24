"""A single Apache Kafka broker on loopback, as scripts/install-kafka provides it."""

import base64
import shutil
import socket
import subprocess
import time
import uuid
from contextlib import ExitStack
from pathlib import Path

JARS = Path(__file__).resolve().parents[2] / ".tools/kafka"


def is_installed():
    return JARS.is_dir() and shutil.which("java") and shutil.which("kcat")


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(0.1)


def reserve_address(cleanup: ExitStack):
    """Nothing listens there, and no other program is given the port, but a server may still bind it by its number."""
    holder = cleanup.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return f"127.0.0.1:{holder.getsockname()[1]}"


class Broker:
    def __init__(self, folder: Path, cleanup: ExitStack):
        self.address, controller = reserve_address(cleanup), reserve_address(cleanup)
        self.messages = folder / "broker.log"
        self.settings = folder / "broker.properties"
        self.settings.write_text(f"""
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://{self.address},CONTROLLER://{controller}
            advertised.listeners=PLAINTEXT://{self.address}
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@{controller}
            log.dirs={folder / "data"}
            num.partitions=3
            log.cleaner.enable=false
            # A broker that was killed cannot register again until its session has run out.
            broker.session.timeout.ms=3000
            broker.heartbeat.interval.ms=300
        """)
        cluster = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
        if self.java("kafka.tools.StorageTool", "format", f"--cluster-id={cluster}", "-c", self.settings).wait(90):
            raise OSError(self.messages.read_text())
        self.process = None
        cleanup.callback(self.kill)

    def java(self, *arguments):
        frugal = ["-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]
        with self.messages.open("a") as log:
            return subprocess.Popen(["java", *frugal, "-cp", JARS / "*", *arguments], stdout=log, stderr=log)

    def start(self):
        self.process = self.java("kafka.Kafka", self.settings)
        wait_until(self.answers, "the broker")

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def kcat(self, *flags):
        return subprocess.run(["kcat", "-b", self.address, *flags], capture_output=True, text=True, timeout=60)

    def answers(self):
        if self.process.poll() is not None:
            raise OSError(f"the broker has ended:\n{self.messages.read_text()[-3000:]}")
        return self.kcat("-L", "-m", "1").returncode == 0

    def read(self, topic, form=r"%s\n"):
        """Gives a line for each message in any partition."""
        return self.kcat("-C", "-t", topic, "-e", "-q", "-X", "fetch.wait.max.ms=10", "-f", form).stdout.splitlines()
