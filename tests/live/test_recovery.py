"""A sensor whose back end fails, or cannot be used, goes on with the CPU."""

import os
import signal
import subprocess

from inline_case import Pair, Router
from wire_case import BALEEN, ENGINE, WireCase, alerts, datagram, demo_sessions, frames_in, main, records, wires


class Recovering(WireCase):
    def stop_recovered(self, sensor):
        self.assertEqual(sensor.stop(), 0, sensor.messages())
        self.assertRegex(sensor.messages(), "Warning: .*; the sensor goes on with the CPU\n(.|\n)*Running on the CPU")


class Passive(Recovering):
    def test_it_starts_without_its_gpu(self):
        sensor = self.sensor("-i", "m0", "--backend", "gpu", "--gpus", "15")
        self.replay(demo_sessions(1))
        self.assertEqual(wires.scrape(self.middle)["baleen_gpu_faults_total"], 1)
        self.stop_recovered(sensor)
        self.assertEqual(alerts(self.logs).total(), 5)

    def test_no_packet_is_lost_or_judged_twice_and_thresholds_carry_on(self):
        self.rules.write_text(
            'alert udp any any -> any any (content:"n"; sid:1;)\n'
            'alert udp any any -> any any (content:"n"; threshold:type limit,track by_src,count 1,seconds 999; sid:2;)'
        )
        for mechanism in (["-i", "m0"], ["--af-xdp=m0"]):
            sensor = self.sensor(*mechanism, "--inject-fault", "1000", types="alert, stats")
            self.replay([datagram(b"n")] * 10)
            self.eventually(lambda: alerts(self.logs))
            self.replay([datagram(b"n", port) for port in range(100, 2100)])
            self.eventually(lambda sensor=sensor: "goes on with the CPU" in sensor.messages())
            sensor.ask("reload-rules")
            self.stop_recovered(sensor)
            seen = [(own["alert"]["signature_id"], own["dest_port"]) for own in records(self.logs, "alert")]
            self.assertEqual(sorted(seen), [(1, 9)] * 10 + [(1, port) for port in range(100, 2100)] + [(2, 9)])
            stats = records(self.logs, "stats")[-1]["stats"]
            self.assertEqual((stats["decoder"]["pkts"], stats["sensor"]["gpu_faults"]), (2010, 1))

    def test_a_reload_that_meets_the_fault_is_not_lost(self):
        self.rules.write_text('alert udp any any -> any any (content:"old"; sid:1;)')
        sensor = self.sensor("-i", "m0", "--inject-fault", "1")
        self.rules.write_text('alert udp any any -> any any (content:"new"; flowbits:set,a; sid:2;)')
        with self.stalled(sensor):
            self.replay([datagram(b"x")] * 5)
            sensor.process.send_signal(signal.SIGUSR2)
        self.eventually(lambda: "Running on the CPU" in sensor.messages().partition("goes on with")[2])
        self.eventually(lambda: "reload complete" in sensor.messages() or "old rules stay" in sensor.messages())
        is_reloaded = "reload complete" in sensor.messages()  # unless the rules were placed on a card that had failed
        self.replay([datagram(b"old new")])
        self.stop_recovered(sensor)
        self.assertEqual([alert[-1] for alert in alerts(self.logs)], [2 if is_reloaded else 1])

    def test_a_chain_keeps_its_outputs_and_its_salt(self):
        key, sealed, opened = (
            self.write("key", "00112233445566778899aabbccddeeff"),
            self.folder / "a",
            self.folder / "b",
        )
        frames = [datagram(b"%d" % number) for number in range(600)]
        cipher = ["--key-file", key, "--mode", "ctr", "--salt-file", self.folder / "salt"]
        command = [BALEEN, "encrypt", *ENGINE, "-i", "m0", "-w", sealed, "--inject-fault", "300", *cipher]
        sensor = wires.Sensor(self.middle, command, self.logs)
        self.replay(frames, pps=4000)
        self.stop_recovered(sensor)
        self.assertIn("600  encrypt: packets encrypted", sensor.messages())
        subprocess.run([BALEEN, "decrypt", "-r", sealed, "-w", opened, *cipher], check=True, capture_output=True)
        self.assertEqual(frames_in(opened), frames)


class Mechanism:
    def test_a_download_outlasts_the_fault_and_rules_still_drop(self):
        self.rules.write_text('drop udp any any -> any any (content:"7"; endswith; sid:4;)')
        self.connect()
        sensor = self.sensor(*self.flags, "--inject-fault", "300")
        self.serve_pages()
        large = os.urandom(2 << 20)
        (self.folder / "large").write_bytes(large)
        self.assertEqual(self.curl("large").stdout, large)
        self.assertIn("goes on with the CPU", sensor.messages())
        heard = self.listen()
        self.send(10)
        self.assertEqual(heard()[:7], [str(number) for number in range(7)])
        self.stop_recovered(sensor)
        self.assertEqual(alerts(self.logs).total(), 1)


class AfPacket(Mechanism, Pair, Recovering):
    flags = wires.inline_pair("af-packet", "m0", "m1")


class NetfilterQueue(Mechanism, Router, Recovering):
    pass


if __name__ == "__main__":
    main()
