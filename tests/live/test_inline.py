"""A sensor between curl and a web server, through each mechanism."""

import os
import shutil
import signal
import subprocess
import sys

from wire_case import WireCase, alerts, demo_sessions, main, records, wires

RULES = """
drop http any any -> any any (http.uri; content:"/forbidden"; sid:1;)
pass http any any -> any any (http.uri; content:"/forbidden-but-ours"; sid:2;)
reject http any any -> any any (http.uri; content:"/refused"; sid:3;)
drop udp any any -> any any (content:"7"; endswith; sid:4;)
"""
CURL_TIMED_OUT, CURL_WAS_RESET = 28, 56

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


class Mechanism:
    """The tests. A subclass has the sensor's `flags`, and gives the ends their addresses in `connect`."""

    def guard(self, *flags):
        self.rules.write_text(RULES)
        self.connect()
        return self.sensor(*self.flags, *flags, types="alert, drop")

    def serve_pages(self):
        served = self.folder / "served"
        self.server.start([sys.executable, "-u", "-m", "http.server", "80", "-b", self.server_address], served)
        self.eventually(lambda: "Serving" in served.read_text())
        return served

    def curl(self, page, seconds=30):
        words = ["curl", "--silent", "--noproxy", "*", "--max-time", str(seconds), f"{self.server_address}/{page}"]
        return subprocess.run(self.client.command(*words), capture_output=True)

    def listen(self):
        heard = self.folder / "heard"
        listener = self.server.start([sys.executable, "-c", LISTEN], heard)
        self.eventually(heard.read_text)
        return lambda: (listener.wait(30), heard.read_text().split()[1:])[1]

    def send(self, count):
        subprocess.run(self.client.command(sys.executable, "-c", SEND, self.server_address, str(count)), check=True)

    def test_a_replayed_capture_gives_the_alerts_of_the_file(self):
        frames = demo_sessions(60)
        sensor = self.sensor(*self.flags)
        self.replay(frames)
        self.stop(sensor)
        self.assertEqual(alerts(self.logs), self.alerts_from_file(frames, "--simulate-ips"))

    def test_pages_arrive_and_a_dropped_request_does_not(self):
        sensor = self.guard()
        served = self.serve_pages()
        large = os.urandom(3 << 20)
        (self.folder / "large").write_bytes(large)
        self.write("forbidden-but-ours", "ours")
        self.assertEqual(self.curl("large").stdout, large)
        self.assertEqual(self.curl("forbidden-page", seconds=1).returncode, CURL_TIMED_OUT)
        self.assertEqual(self.curl("refused").returncode, CURL_WAS_RESET)
        self.assertEqual(self.curl("forbidden-but-ours").stdout, b"ours")
        self.stop(sensor)
        self.assertIn("GET /large", served.read_text())
        self.assertNotRegex(served.read_text(), "forbidden-page|refused")
        raised = [(alert["alert"]["signature_id"], alert["alert"]["action"]) for alert in records(self.logs, "alert")]
        self.assertEqual(raised, [(1, "blocked"), (3, "blocked")])
        self.assertEqual([drop["drop"]["reason"] for drop in records(self.logs, "drop")].count("rules"), 2)

    def test_a_flows_packets_leave_in_their_order(self):
        self.guard()
        heard = self.listen()
        self.send(3000)
        self.assertEqual(heard(), [str(number) for number in range(3000) if number % 10 != 7])


class Pair(Mechanism):
    server_address = "10.77.0.2"

    def connect(self):
        self.server.run("ip address add 10.77.0.2/24 dev s0", "ip link set s0 address 02:00:00:00:00:02")
        self.client.run("ip address add 10.77.0.1/24 dev c0", "ip neigh add 10.77.0.2 lladdr 02:00:00:00:00:02 dev c0")


class AfPacket(Pair, WireCase):
    flags = wires.inline_pair("af-packet", "m0", "m1")


class AfXdp(Pair, WireCase):
    flags = wires.inline_pair("af-xdp", "m0", "m1")


class Nfqueue(Mechanism, WireCase):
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

    def flood_while_stalled(self, *flags):
        """Gives how many datagrams arrived meanwhile, and the drops that the sensor counted."""
        sensor = self.guard(*flags)
        sensor.process.send_signal(signal.SIGSTOP)
        self.send(20_000)
        arrived = self.server.frames_received("s0")
        sensor.process.send_signal(signal.SIGCONT)
        self.stop(sensor)
        return arrived, int(sensor.messages().partition("drops: ")[2].split()[0])

    def test_a_full_queue_drops_and_counts(self):
        arrived, drops = self.flood_while_stalled()
        self.assertEqual(arrived, 0)
        self.assertAlmostEqual(drops, 20_001 - 16_384, delta=20)  # the server's ICMP errors may find it full too

    def test_a_full_queue_can_fail_open(self):
        arrived, drops = self.flood_while_stalled("--fail-open")
        self.assertGreaterEqual(arrived, 20_001 - 16_384)
        self.assertEqual(drops, 0)


if __name__ == "__main__":
    main()
