"""Network namespaces joined by veth pairs, and sensors that run in them. All of it takes root."""

import json
import os
import re
import shlex
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

Words = Sequence[str | Path]


def wait_until(condition: Callable[[], object], seconds: float = 30) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def can_make_namespaces() -> bool:
    return os.geteuid() == 0 and subprocess.run(["unshare", "--net", "true"], capture_output=True).returncode == 0


class Namespace:
    """It has no name, so it ends with the last process in it, and it has no IPv6, so it sends nothing by itself."""

    def __init__(self, cleanup: ExitStack) -> None:
        script = "echo 1 >/proc/sys/net/ipv6/conf/default/disable_ipv6; ip link set lo up && echo && exec cat"
        holder = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        cleanup.enter_context(holder)
        if not (holder.stdout and holder.stdout.readline()):
            raise OSError("cannot make a network namespace, which takes root and iproute2")
        self.pid = holder.pid
        self.cleanup = cleanup

    def command(self, *words: str | Path) -> Words:
        return ["nsenter", f"--net=/proc/{self.pid}/ns/net", *words]

    def run(self, *lines: str) -> str:
        return "".join(subprocess.check_output(self.command(*shlex.split(line)), text=True) for line in lines)

    def start(self, words: Words, output: Path) -> "subprocess.Popen[bytes]":
        with output.open("wb") as file:
            process = subprocess.Popen(self.command(*words), stdout=file, stderr=file, cwd=output.parent)
        self.cleanup.enter_context(process)
        self.cleanup.callback(process.kill)
        return process

    def wire(self, name: str, other: "Namespace", other_name: str, mtu: int = 1500) -> None:
        """Without offloads, frames are as a cable would carry them."""
        self.run(f"ip link add name {name} type veth peer name {other_name} netns {other.pid}")
        for end, link in ((self, name), (other, other_name)):
            end.run(f"ethtool -K {link} tx off tso off gso off gro off", f"ip link set dev {link} mtu {mtu} up")
        self.await_links()

    def await_links(self) -> None:
        """A link drops what is sent on it until the kernel has noted its carrier, which may be a second later."""
        if not wait_until(lambda: not re.search("state (?!UP)", self.run("ip link show up type veth"))):
            raise OSError("a veth pair does not come up")

    def frames_received(self, link: str) -> int:
        return int(json.loads(self.run(f"ip -json -stats link show dev {link}"))[0]["stats64"]["rx"]["packets"])


class Sensor:
    """Baleen or Suricata, once it has started. Its logs and its command socket are in `folder`."""

    def __init__(self, namespace: Namespace, command: Words, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.socket = folder / "commands"
        settings = ["--set", "unix-command.enabled=yes", "--set", f"unix-command.filename={self.socket}"]
        self.process = namespace.start([*command, "-l", folder, *settings], folder / "messages")
        wait_until(lambda: "Engine started" in self.messages() or self.process.poll() is not None, 300)
        if "Engine started" not in self.messages():
            raise OSError(f"the sensor did not start:\n{self.messages()[-2000:]}")

    def messages(self) -> str:
        return (self.folder / "messages").read_text(errors="replace")

    def ask(self, command: str, **arguments: str) -> Any:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(60)
            connection.connect(str(self.socket))
            with connection.makefile() as replies:
                for message in ({"version": "0.2"}, {"command": command, "arguments": arguments}):
                    connection.sendall(json.dumps(message).encode() + b"\n")
                    reply = json.loads(replies.readline())
        if reply["return"] != "OK":
            raise ValueError(reply["message"])
        return reply["message"]

    def stop(self) -> int:
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(60)


def inline_pair(section: str, one: str, other: str) -> list[str]:
    """The flags for a sensor between two interfaces."""
    flags = [f"--{section}"]
    for entry, (here, there) in enumerate(((one, other), (other, one))):
        for setting in (f"interface={here}", "copy-mode=ips", f"copy-iface={there}"):
            flags += ["--set", f"{section}.{entry}.{setting}"]
    return flags


def scrape(namespace: Namespace) -> dict[str, float]:
    fetch = "from http.client import *; c = HTTPConnection('127.0.0.1', 9918); c.request('GET', '/metrics')"
    text = namespace.run(f'python3 -c "{fetch}; print(c.getresponse().read().decode())"')
    samples = (line.rpartition(" ") for line in text.splitlines() if line.startswith("baleen_"))
    return {name: float(value) for name, _, value in samples}
