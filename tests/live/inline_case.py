"""Test cases in which a client reaches a server only through the sensor."""

import shutil
import subprocess
import sys

from wire_case import WireCase

CURL_TIMED_OUT, CURL_WAS_RESET = 28, 56

# Python's own HTTPServer first looks up its name, which takes ten seconds where the query is dropped.
SERVE = """
import http.server, socketserver, sys
server = socketserver.ThreadingTCPServer((sys.argv[1], 80), http.server.SimpleHTTPRequestHandler)
print("Serving", flush=True)
server.serve_forever()
"""
LISTEN = """
import socket
taken = socket.socket(type=socket.SOCK_DGRAM)
taken.setsockopt(socket.SOL_SOCKET, 33, 1 << 24)  # SO_RCVBUFFORCE
taken.bind(("", 9))
print("ready", flush=True)
while (text := taken.recv(99).decode()) != "end":
    print(text)
"""
SEND = """
import os, socket, sys
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
out = socket.socket(type=socket.SOCK_DGRAM)
for text in [*range(int(sys.argv[2])), "end"]:
    out.sendto(str(text).encode(), (sys.argv[1], 9))
"""


class InlineCase(WireCase):
    """A subclass gives the ends their addresses in `connect`."""

    def serve_pages(self):
        served = self.folder / "served"
        self.server.start([sys.executable, "-c", SERVE, self.server_address], served)
        self.eventually(lambda: "Serving" in served.read_text())
        return served

    def curl_words(self, page):
        return ["curl", "--silent", "--noproxy", "*", "--max-time", "60", f"{self.server_address}/{page}"]

    def curl(self, page):
        return subprocess.run(self.client.command(*self.curl_words(page)), capture_output=True)

    def listen(self):
        heard = self.folder / "heard"
        listener = self.server.start([sys.executable, "-c", LISTEN], heard)
        self.eventually(heard.read_text)
        return lambda: (listener.wait(30), heard.read_text().split()[1:])[1]

    def send(self, count):
        subprocess.run(self.client.command(sys.executable, "-c", SEND, self.server_address, str(count)), check=True)


class Pair(InlineCase):
    server_address = "10.77.0.2"

    def connect(self):
        self.server.run("ip address add 10.77.0.2/24 dev s0", "ip link set s0 address 02:00:00:00:00:02")
        self.client.run("ip address add 10.77.0.1/24 dev c0", "ip neigh add 10.77.0.2 lladdr 02:00:00:00:00:02 dev c0")


class Router(InlineCase):
    flags = ["-q", "3"]
    server_address = "10.77.1.2"

    def setUp(self):
        super().setUp()
        # Some kernels have only one of the two kinds of table.
        rule = ["-t", "mangle", "-A", "PREROUTING", "-j", "NFQUEUE", "--queue-num", "3"]
        programs = filter(shutil.which, ("iptables", "iptables-legacy"))
        self.assertTrue(any(subprocess.run(self.middle.command(name, *rule)).returncode == 0 for name in programs))

    def connect(self):
        self.middle.run("ip address add 10.77.0.1/24 dev m0", "ip address add 10.77.1.1/24 dev m1")
        self.middle.run("sh -c 'echo 1 >/proc/sys/net/ipv4/ip_forward'", "ip link set m1 address 02:00:00:00:00:03")
        self.middle.run("ip neigh add 10.77.1.2 lladdr 02:00:00:00:00:02 dev m1")
        self.client.run("ip address add 10.77.0.2/24 dev c0", "ip route add default via 10.77.0.1")
        self.client.run("ip neigh add 10.77.0.1 lladdr 02:00:00:00:00:01 dev c0")
        self.server.run("ip link set s0 address 02:00:00:00:00:02", "ip address add 10.77.1.2/24 dev s0")
        self.server.run("ip route add default via 10.77.1.1")
