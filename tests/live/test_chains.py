"""The applications on live links."""

import json
import os

from inline_case import CURL_TIMED_OUT, Pair, Router
from wire_case import BALEEN, ENGINE, WireCase, datagram, demo_sessions, frames_in, main, wires

CURL_WAS_REFUSED = 7
POLICY = """
default drop
allow tcp port 80
reject tcp port 81
"""


def application(namespace, logs, command, *flags):
    return wires.Sensor(namespace, [BALEEN, command, *ENGINE, *flags], logs)


class Passive(WireCase):
    def test_filter_writes_what_it_takes_as_it_comes(self):
        frames = [datagram(b"%d" % number, port=7 + number % 2) for number in range(200)]
        frames[1] = frames[1][:12] + b"\x81\x00\x00\x07" + frames[1][12:]
        taken = self.folder / "taken.pcap"
        sensor = application(self.middle, self.logs, "filter", "-i", "m0", "-w", taken, "port 8 or (vlan 7 and udp)")
        self.replay(frames)
        self.eventually(lambda: len(frames_in(taken)) >= 100)
        self.stop(sensor)
        self.assertEqual(frames_in(taken), frames[1::2])

    def test_only_a_chain_that_detects_outlasts_its_capture_file(self):
        flags = ("-i", "m0", "-w", "/dev/full")
        sensor = application(self.middle, self.logs, "run", "--chain", "detect", "-S", self.rules, *flags)
        self.replay(demo_sessions(1))
        self.eventually(lambda: "No space left on device; the sensor goes on" in sensor.messages())
        self.replay(demo_sessions(2)[1::2])
        self.assertEqual(sensor.stop(), 1)
        self.assertIn("10 alerts", sensor.messages())

        sensor = application(self.middle, self.logs, "filter", *flags)
        self.replay([datagram(b"one")])
        self.assertEqual(sensor.process.wait(30), 1)

    def test_classify_names_the_flows_that_end_with_the_run_too(self):
        sensor = application(self.middle, self.logs, "classify", "-i", "m0")
        self.replay(demo_sessions(2))
        self.stop(sensor)
        events = map(json.loads, (self.logs / "events.json").read_text().splitlines())
        names = sorted(event["classify"]["application"] for event in events)
        self.assertEqual(names, sorted(["dns", "http", "http", "http", "tls", "unknown"] * 2))


class Mechanism:
    """The tests. A subclass has the sensor's `flags`, and in `pair` those of a second sensor."""

    def start_curl(self, port, seconds):
        words = ["curl", "--silent", "--noproxy", "*", "--max-time", seconds, f"{self.server_address}:{port}"]
        return self.client.start(words, self.folder / f"curl{port}")

    def test_firewall_allows_drops_and_rejects(self):
        self.connect()
        sensor = application(self.middle, self.logs, "firewall", "--rules", self.write("policy", POLICY), *self.flags)
        dropped, rejected = self.start_curl(82, "0.5"), self.start_curl(81, "30")
        self.serve_pages()
        self.assertEqual((dropped.wait(), rejected.wait()), (CURL_TIMED_OUT, CURL_WAS_REFUSED))
        self.assertEqual(self.tcp_segments_at_the_server(), 0)
        page = os.urandom(200_000)
        (self.folder / "page").write_bytes(page)
        self.assertEqual(self.curl("page").stdout, page)
        self.assertGreater(self.tcp_segments_at_the_server(), 0)
        self.stop(sensor)

    def tcp_segments_at_the_server(self):
        names, values = (line.split() for line in self.server.run("grep ^Tcp: /proc/net/snmp").splitlines())
        return int(values[names.index("InSegs")])

    def splice(self, end, link):
        """Gives a namespace for a second sensor, with m0 and m1, in the cable that leads to this end."""
        between = wires.Namespace(end.cleanup)
        end.run(f"ip link set {link} netns {between.pid} name m0 up")
        between.wire("m1", end, link)
        self.middle.await_links()
        return between

    def start_ciphers(self, sender, receiver, *flags):
        self.connect()
        flags = ("--key-file", self.write("key", "00112233445566778899aabbccddeeff"), *flags)
        return [
            application(
                side, self.folder / command, command, *flags, *(self.flags if side is self.middle else self.pair)
            )
            for side, command in ((sender, "encrypt"), (receiver, "decrypt"))
        ]

    def check_datagrams_through(self, sensors):
        heard = self.listen()
        self.send(300)
        self.assertEqual(heard(), [str(number) for number in range(300)])
        for sensor, deed in zip(sensors, ("encrypted", "decrypted"), strict=True):
            self.stop(sensor)
            self.assertRegex(sensor.messages(), f" 301 .*packets {deed}")

    def test_decrypt_restores_what_encrypt_sent(self):
        self.check_datagrams_through(self.start_ciphers(self.middle, self.splice(self.server, "s0")))


class AfPacket(Mechanism, Pair):
    flags = pair = wires.inline_pair("af-packet", "m0", "m1")

    def test_a_page_crosses_a_link_that_is_ciphered_in_place(self):
        flags = ("--mode", "ctr", "--salt-file", self.folder / "salt")
        _, receiver = self.start_ciphers(self.middle, self.splice(self.server, "s0"), *flags)
        self.serve_pages()
        page = os.urandom(200_000)
        (self.folder / "page").write_bytes(page)
        self.assertEqual(self.curl("page").stdout, page)
        self.stop(receiver)
        self.assertRegex(receiver.messages(), r"\d{3} .*packets decrypted")

    def test_a_page_crosses_two_gateways(self):
        far = self.splice(self.server, "s0")
        self.connect()
        self.middle.run("ip link set m1 mtu 1544")
        far.run("ip link set m0 mtu 1544")
        flags = ("--chain", "encrypt,decrypt", "--key-file", self.write("key", "00112233445566778899"), *self.pair)
        gateways = [
            application(side, self.folder / inner, "run", "--encrypt-from", inner, "--decrypt-from", outer, *flags)
            for side, inner, outer in ((self.middle, "m0", "m1"), (far, "m1", "m0"))
        ]
        self.serve_pages()
        page = os.urandom(200_000)
        (self.folder / "page").write_bytes(page)
        self.assertEqual(self.curl("page").stdout, page)
        for gateway in gateways:
            self.stop(gateway)
            self.assertRegex(gateway.messages(), r"(?s)packets encrypted.*packets decrypted")


class AfXdp(Mechanism, Pair):
    flags = pair = wires.inline_pair("af-xdp", "m0", "m1")


class Nfqueue(Mechanism, Router):
    flags = ["-q", "3"]
    pair = AfPacket.pair

    def test_what_decrypt_restores_is_routed(self):
        self.check_datagrams_through(self.start_ciphers(self.splice(self.client, "c0"), self.middle))


if __name__ == "__main__":
    main()
