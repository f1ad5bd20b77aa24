"""Signals, commands, counters and privileges of a running sensor."""

import base64
import json
import os
import re
import resource
import signal
import socket
import subprocess

from wire_case import DEMO_RULES, WireCase, alerts, datagram, demo_sessions, main, records, thread_statuses, wires

NOBODY = 65534


def rule(sid, word, keywords=""):
    return f'alert udp any any -> any any (content:"{word}"; {keywords} sid:{sid};)\n'


class Operations(WireCase):
    def sids_after(self, sensor, *payloads, port=9):
        """Sends datagrams, and gives the sids of their alerts."""

        def count(group, name):
            return sensor.ask("dump-counters")[group][name]

        packets, earlier = count("decoder", "pkts"), count("detect", "alert")
        self.replay([datagram(payload, port) for payload in payloads])
        self.eventually(lambda: count("decoder", "pkts") == packets + len(payloads))
        sensor.ask("reopen-log-files")
        return [alert["alert"]["signature_id"] for alert in records(self.logs, "alert")[earlier:]]

    def test_twenty_reloads_under_load_lose_nothing(self):
        lasting = DEMO_RULES + (
            "alert tcp any any -> any any (flags:S; flowbits:set,opened; noalert; sid:50;)\n"
            "alert tcp any any -> any any (flags:FA; flowbits:isset,opened; sid:51;)\n"
        )
        self.rules.write_text(lasting)
        frames = demo_sessions(300)
        wanted = self.alerts_from_file(frames)
        sensor = self.sensor("-i", "m0")
        share = len(frames) // 20 + 1
        for turn in range(20):
            passing = (rule(n + 1, "never", f"flowbits:set,a{turn}.{n};") for n in range(turn % 3 * 20))
            self.rules.write_text("".join(passing) + lasting)
            part = self.capture(frames[turn * share :][:share])
            sent = self.middle.frames_received("m0")
            with subprocess.Popen(self.replay_command(part, pps=6000), stdout=subprocess.DEVNULL):
                self.eventually(lambda sent=sent: self.middle.frames_received("m0") > sent)
                sensor.process.send_signal(signal.SIGUSR2)
                self.eventually(lambda turn=turn: sensor.messages().count("Rule reload complete") == turn + 1)
        self.stop(sensor)
        self.assertEqual(alerts(self.logs), wanted)
        self.assertIn(f"packets: {len(frames)}, drops: 0", sensor.messages())

    def test_a_failed_reload_keeps_the_old_rules(self):
        self.rules.write_text(rule(1, "one"))
        sensor = self.sensor("-i", "m0")
        self.rules.write_text("alert nonsense\n")
        self.assertRaisesRegex(ValueError, "no rule could be loaded", sensor.ask, "reload-rules")
        self.rules.unlink()
        self.assertRaisesRegex(ValueError, "test.rules", sensor.ask, "ruleset-reload-rules")
        self.assertEqual(self.sids_after(sensor, b"one", b"two"), [1])
        self.rules.write_text(rule(2, "two") + rule(3, "three", "depth:1;"))
        sensor.ask("ruleset-reload-nonblocking")
        self.eventually(lambda: sensor.ask("ruleset-stats")[0]["rules_failed"] == 1)
        self.assertEqual([failed["line"] for failed in sensor.ask("ruleset-failed-rules")], [2])
        self.assertEqual(self.sids_after(sensor, b"one", b"two"), [2])

    def test_datasets_change_while_it_runs(self):
        self.write("bad.txt", "b25l\n")
        self.rules.write_text(
            "alert dns any any -> any any (dns.query; dataset:isset,bad,type string,load bad.txt; sid:1;)"
        )
        sensor = self.sensor("-i", "m0")
        for command, word in (("dataset-add", b"two"), ("dataset-remove", b"one")):
            sensor.ask(command, setname="bad", settype="string", datavalue=base64.b64encode(word).decode())
        sensor.ask("reload-rules")
        for name, sids in ((b"one", []), (b"two", [1])):
            query = bytes.fromhex("0001 0100 0001 0000 0000 0000 03") + name + bytes.fromhex("00 0001 0001")
            self.assertEqual(self.sids_after(sensor, query, port=53), sids)
        with self.assertRaisesRegex(ValueError, "dataset named 'good'"):
            sensor.ask("dataset-add", setname="good", settype="string", datavalue="b25l")

    def test_logs_are_reopened(self):
        self.rules.write_text(rule(1, "one") + rule(2, "two"))
        sensor = self.sensor("-i", "m0")
        self.sids_after(sensor, b"one")
        rotated = (self.logs / "eve.json").rename(self.logs / "eve.json.1")
        sensor.process.send_signal(signal.SIGHUP)
        self.eventually((self.logs / "eve.json").exists)
        self.replay([datagram(b"two")])
        self.stop(sensor)
        self.assertEqual([alert[-1] for alert in alerts(self.logs)], [2])
        self.assertEqual(rotated.read_text().count("\n"), 1)

    def test_a_reader_that_is_away_or_stalls_costs_only_counted_lines(self):
        self.rules.write_text(rule(1, "one"))
        path = self.folder / "reader"
        output = ("outputs.0.eve-log.filetype=unix_stream", f"outputs.0.eve-log.filename={path}")
        sensor = self.sensor("-i", "m0", "--set", output[0], "--set", output[1])
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(path))
            listener.listen()
            self.replay([datagram(b"one")] * 5000)
            self.assertEqual(sensor.stop(), 1)
            with listener.accept()[0] as connection, connection.makefile() as reader:
                lines = reader.read().split("\n")[:-1]
        self.assertEqual({json.loads(line)["event_type"] for line in lines}, {"alert"})
        self.assertIn("5000 alerts", sensor.messages())
        lost = int(re.search(r"(\d+) lines could not be logged", sensor.messages())[1])
        self.assertEqual(len(lines) + lost, 5000)

    def test_a_record_that_a_full_disk_cuts_is_counted_and_set_aside(self):
        self.rules.write_text(rule(1, "one", f'msg:"{"m" * 20_000}";'))
        sensor = self.sensor("-i", "m0", "--set", "outputs.0.eve-log.append=yes")
        resource.prlimit(sensor.process.pid, resource.RLIMIT_FSIZE, (10_000, 10_000))
        self.replay([datagram(b"one")])
        self.assertEqual(sensor.stop(), 1)
        self.assertIn("Error: 1 lines could not be logged", sensor.messages())
        sensor = self.sensor("-i", "m0", "--set", "outputs.0.eve-log.append=yes")
        self.replay([datagram(b"one")])
        self.stop(sensor)
        self.assertEqual((alerts(self.logs).total(), (self.logs / "eve.json.cut").stat().st_size), (1, 10_001))

    def test_files_that_cannot_be_stored_are_counted(self):
        store = [f"--set=outputs.1.file-store.{own}" for own in ("enabled=yes", "version=2", "force-filestore=yes")]
        sensor = self.sensor("-i", "m0", *store, types="alert, files")
        (self.logs / "filestore").write_text("no folder")
        self.replay(demo_sessions(2))
        self.assertEqual(sensor.stop(), 1)
        self.assertEqual(sensor.messages().count("Warning: cannot write to the file store"), 1)
        self.assertRegex(sensor.messages(), r"Error: [1-9]\d* files could not be stored")
        self.assertEqual(alerts(self.logs).total(), 10)
        self.assertEqual({own["fileinfo"]["stored"] for own in records(self.logs, "fileinfo")}, {False})

    def test_the_socket_answers_and_outlasts_nonsense(self):
        sensor = self.sensor("-i", "m0")
        for nonsense in (b"\xff\n", b"[]\n", b'{"version": "0.2"}\n{"command": 5}\n', b"{" * 100_000):
            with socket.socket(socket.AF_UNIX) as connection:
                connection.connect(str(sensor.socket))
                connection.send(nonsense)
        self.assertIn("iface-stat", sensor.ask("command-list")["commands"])
        self.assertEqual(sensor.ask("iface-list"), {"count": 1, "ifaces": ["m0"]})
        self.assertRegex(sensor.ask("version"), r"^8\.0")
        self.assertLess(sensor.ask("uptime"), 60)
        self.assertRaisesRegex(ValueError, "no command 'pcap-file'", sensor.ask, "pcap-file")
        self.assertRaisesRegex(ValueError, "no interface named 'm1'", sensor.ask, "iface-stat", iface="m1")
        sensor.ask("shutdown")
        self.assertEqual(sensor.process.wait(60), 0)
        self.assertFalse(sensor.socket.exists())

    def test_stats_come_in_turn_and_metrics_on_loopback(self):
        sensor = self.sensor("-i", "m0", "--set", "stats.interval=1", types="alert, stats")
        self.sids_after(sensor, b"one", b"two")
        self.eventually(
            lambda: [stats for stats in records(self.logs, "stats") if stats["stats"]["flow"]["active"] == 1]
        )
        # The queue's thread counts a frame's delay only after the engine is done with it.
        self.eventually(lambda: wires.scrape(self.middle)['baleen_released_total{interface="m0"}'] == 2)
        metrics = wires.scrape(self.middle)
        for name in ('received_total{interface="m0"}', 'delay_seconds_count{interface="m0"}', "packets_total"):
            self.assertEqual(metrics[f"baleen_{name}"], 2)
        self.assertEqual(re.findall(r"\S+:9918", self.middle.run("ss -ltn")), ["127.0.0.1:9918"])

    def test_privileges_are_dropped_and_the_socket_is_its_owners(self):
        self.rules.write_text(rule(1, "one"))
        self.logs.mkdir()
        os.chown(self.logs, NOBODY, NOBODY)
        self.folder.chmod(0o755)
        sensor = self.sensor("-i", "m0", "--user", str(NOBODY))
        sensor.ask("reopen-log-files")  # the engine answers this, so its threads have started
        for status in thread_statuses(sensor.process):
            self.assertRegex(status, rf"(?s)Uid:(\t{NOBODY}){{4}}.*CapPrm:\t0+\nCapEff:\t0+\n")
        self.assertEqual((sensor.socket.stat().st_uid, sensor.socket.stat().st_mode & 0o777), (NOBODY, 0o600))
        sensor.ask("reload-rules")
        self.assertEqual(self.sids_after(sensor, b"one"), [1])

    def test_a_daemon_returns_once_it_listens(self):
        pid_file = self.folder / "pid"
        flags = ("-i", "m0", "-D", "--pidfile", pid_file, "-l", self.logs, "--set", "unix-command.enabled=no")
        first, second = (subprocess.run(self.middle.command(*self.baleen(*flags)), capture_output=True) for _ in "12")
        self.assertEqual(first.returncode, 0, first.stderr)
        self.replay(demo_sessions(1))
        os.kill(int(pid_file.read_text()), signal.SIGTERM)
        self.eventually(lambda: not pid_file.exists())
        self.assertEqual(alerts(self.logs).total(), 5)
        self.assertEqual(second.returncode, 1)
        self.assertIn(b"another sensor is running", second.stderr)


if __name__ == "__main__":
    main()
