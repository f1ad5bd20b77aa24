"""A sensor between curl and a web server, through each mechanism."""

import os
import subprocess

from inline_case import CURL_WAS_RESET, Pair, Router
from wire_case import alerts, demo_sessions, main, records, wires

RULES = """
drop http any any -> any any (http.uri; content:"/forbidden"; sid:1;)
pass http any any -> any any (http.uri; content:"/forbidden-but-ours"; sid:2;)
reject http any any -> any any (http.uri; content:"/refused"; sid:3;)
drop udp any any -> any any (content:"7"; endswith; sid:4;)
"""


class Mechanism:
    """The tests. A subclass has the sensor's `flags`, and gives the ends their addresses in `connect`."""

    def guard(self, *flags):
        self.rules.write_text(RULES)
        self.connect()
        return self.sensor(*self.flags, *flags, types="alert, drop")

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
        unanswered = self.client.start(self.curl_words("forbidden-page"), self.folder / "unanswered")
        self.eventually(lambda: alerts(self.logs))
        self.assertRaises(subprocess.TimeoutExpired, unanswered.wait, 1)
        unanswered.kill()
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


class AfPacket(Mechanism, Pair):
    flags = wires.inline_pair("af-packet", "m0", "m1")


class AfXdp(Mechanism, Pair):
    flags = wires.inline_pair("af-xdp", "m0", "m1")


class Nfqueue(Mechanism, Router):
    def flood_while_stalled(self, *flags):
        """Gives how many datagrams arrived meanwhile, and the drops that the sensor counted."""
        sensor = self.guard(*flags)
        with self.stalled(sensor):
            self.send(20_000)
            arrived = self.server.frames_received("s0")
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
