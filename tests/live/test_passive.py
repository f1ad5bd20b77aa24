"""A sensor that listens to a replayed capture."""

import subprocess

from wire_case import BALEEN, WireCase, alerts, datagram, demo_sessions, main, records

NEEDLE_RULE = 'alert udp any any -> any any (content:"needle"; sid:1;)'


class Passive(WireCase):
    def test_each_mechanism_gives_the_alerts_of_the_file(self):
        frames = demo_sessions(60)
        wanted = self.alerts_from_file(frames)
        queues = ("--set", "af-packet.0.interface=m0", "--set", "af-packet.0.threads=3")
        for flags in (["-i", "m0"], ["--af-packet", *queues], ["--af-xdp=m0"], ["--pcap=m0"]):
            with self.subTest(flags):
                sensor = self.sensor(*flags)
                self.replay(frames)
                self.stop(sensor)
                self.assertEqual(alerts(self.logs), wanted)
                self.assertIn(f"m0: packets: {len(frames)}, drops: 0", sensor.messages())

    def test_events_name_their_interface_and_vlan(self):
        self.rules.write_text(NEEDLE_RULE)
        sensor = self.sensor("-i", "m0", "-i", "m1")
        plain = datagram(b"needle")
        self.replay([plain[:12] + b"\x81\x00\x00\x07" + plain[12:]])
        self.replay([plain], link="s0")
        self.stop(sensor)
        seen = [(alert["in_iface"], alert.get("vlan"), "pcap_cnt" in alert) for alert in records(self.logs, "alert")]
        self.assertEqual(seen, [("m0", [7], False), ("m1", None, False)])

    def test_a_filter_chooses_what_is_inspected(self):
        self.rules.write_text(NEEDLE_RULE)
        for mechanism in ("--af-packet=m0", "--af-xdp=m0"):
            sensor = self.sensor(mechanism, "not", "port", "7")
            self.replay([datagram(b"needle", port) for port in (7, 8, 7, 9)])
            self.stop(sensor)
            self.assertEqual([alert["dest_port"] for alert in records(self.logs, "alert")], [8, 9])

    def test_a_quiet_link_alerts_and_ends_its_flows(self):
        self.rules.write_text(NEEDLE_RULE)
        self.sensor("-i", "m0", "--set", "flow-timeouts.udp.new=1", types="alert, flow")
        self.replay([datagram(b"needle")])
        self.eventually(lambda: alerts(self.logs))
        self.eventually(lambda: records(self.logs, "flow"))
        self.assertEqual(records(self.logs, "flow")[0]["flow"]["reason"], "timeout")

    def test_a_batch_waits_for_its_deadline_but_not_past_the_end(self):
        self.rules.write_text(NEEDLE_RULE)
        sensor = self.sensor("-i", "m0", "--max-latency", "50s")
        self.replay([datagram(b"needle")])
        self.eventually(lambda: sensor.ask("iface-stat", iface="m0")["pkts"] == 1)
        self.assertEqual(sensor.ask("dump-counters")["decoder"]["pkts"], 0)
        self.stop(sensor)
        self.assertEqual(alerts(self.logs).total(), 1)

    def test_what_the_kernel_drops_is_counted(self):
        for section in ("af-packet", "af-xdp"):
            ring = ("--set", f"{section}.0.interface=m0", "--set", f"{section}.0.ring-size=64")
            sensor = self.sensor(f"--{section}", *ring, types="stats")
            with self.stalled(sensor):
                self.replay([datagram(bytes(1000))] * 3000, pps=100_000)
            self.stop(sensor)
            stats = records(self.logs, "stats")[-1]["stats"]
            self.assertGreater(stats["capture"]["kernel_drops"], 0)
            self.assertEqual(stats["capture"]["kernel_packets"], 3000)
            self.assertEqual(stats["capture"]["kernel_drops"] + stats["decoder"]["pkts"], 3000)

    def test_loopback_is_seen_once(self):
        self.rules.write_text(NEEDLE_RULE)
        for interface in ("lo", "any"):
            sensor = self.sensor("-i", interface)
            self.middle.run("bash -c 'echo needle >/dev/udp/127.0.0.1/9'")
            self.stop(sensor)
            self.assertEqual(alerts(self.logs).total(), 1)

    def test_an_interface_that_goes_ends_the_sensor(self):
        sensor = self.sensor("-i", "m0")
        self.middle.run("ip link delete m0")
        self.assertEqual(sensor.process.wait(30), 1)
        self.assertIn("the interface m0 has gone", sensor.messages())

    def test_replay_keeps_its_rate(self):
        capture = self.capture([datagram(bytes(958))] * 50)
        said = self.client.run(f"'{BALEEN}' replay '{capture}' -i c0 --rate 4M --loop 3 --threads 2")
        self.assertRegex(said, r"150 packets, 150000 bytes in (0\.29|0\.[3-9]|[1-9])")
        self.assertEqual(self.middle.frames_received("m0"), 150)

    def test_what_is_wrong_is_named(self):
        self.middle.run("ip link set m1 down")
        for flags, cause in (
            (["-i", "eth7"], "no network interface named 'eth7'"),
            (["-i", "m1"], "m1 is down"),
            (["-i", "m0", "prot", "80"], "the filter 'prot 80' is invalid"),
            (["-i", "m0", "--user", "no one"], "no user named 'no one'"),
            (["-i", "m0", "--metrics", "here"], "serve metrics at here"),
        ):
            command = self.middle.command(*self.baleen("-l", self.logs, "--set", "unix-command.enabled=no", *flags))
            result = subprocess.run(command, capture_output=True, text=True, timeout=60)
            self.assertEqual(result.returncode, 1)
            self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    main()
