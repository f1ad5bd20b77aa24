"""Runs the program among the tools that feed it rules and read its logs."""

import gzip
import json
import os
import select
import shutil
import socket
import subprocess
import time
import unittest

from demo_case import BALEEN, ROOT, RULES, DemoCase


def eve_settings(**options):
    return [word for key, value in options.items() for word in ("--set", f"outputs.1.eve-log.{key}={value}")]


class Pipeline(DemoCase):
    def keep(self, resource):
        self.addCleanup(resource.__exit__, None, None, None)
        return resource

    def listen(self, name, kind):
        listener = self.keep(socket.socket(socket.AF_UNIX, kind))
        listener.bind(str(self.folder / name))
        listener.settimeout(30)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        return listener

    def accept_lines(self, listener):
        connection = self.keep(listener.accept()[0])
        connection.settimeout(30)
        return self.keep(connection.makefile())

    def probe_until_forwarded(self, name, output):
        """Fever drops what comes before it has noted that its output is connected, and does not say when that is."""
        deadline = time.monotonic() + 60
        with socket.socket(socket.AF_UNIX) as connection:
            while connection.connect_ex(str(self.folder / name)) != 0:
                self.assertLess(time.monotonic(), deadline, "fever does not listen")
                time.sleep(0.05)
            while not select.select([output], [], [], 0.05)[0]:
                self.assertLess(time.monotonic(), deadline, "fever forwards nothing")
                connection.sendall(b'{"event_type":"probe"}\n')

    def diff(self, *arguments):
        result = subprocess.run([BALEEN, "diff", *arguments], capture_output=True, text=True, cwd=self.folder)
        return result.returncode, result.stdout + result.stderr

    def test_eve_goes_to_a_unix_socket(self):
        stream = self.listen("stream", socket.SOCK_STREAM)
        self.assertEqual(self.inspect(flags=eve_settings(filetype="unix_stream", filename="stream")), (0, "", ""))
        self.assertEqual(self.accept_lines(stream).read(), self.wanted)

        datagrams = self.listen("datagrams", socket.SOCK_DGRAM)
        self.assertEqual(self.inspect(flags=eve_settings(filetype="unix_dgram", filename="datagrams")), (0, "", ""))
        for line in self.wanted.splitlines(keepends=True):
            self.assertEqual(datagrams.recv(65536).decode(), line)

        status, _, errors = self.inspect(flags=eve_settings(filetype="unix_stream", filename="nobody"))
        self.assertEqual(status, 1)
        self.assertIn("nobody: No such file", errors)

    def test_a_record_that_no_datagram_holds_is_left_out_and_fails_the_run(self):
        datagrams = self.listen("datagrams", socket.SOCK_DGRAM)
        size = datagrams.getsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF)
        header = "alert dns any any -> any any (flow:to_server;"
        rules = self.write("long.rules", f'{header} msg:"{"m" * size}"; sid:1;)\n{header} sid:2;)\n'.encode())
        status, _, errors = self.inspect(rules=rules, flags=eve_settings(filetype="unix_dgram", filename="datagrams"))
        self.assertEqual(status, 1)
        self.assertIn("too long for a datagram", errors)
        self.assertEqual(json.loads(datagrams.recv(65536))["alert"]["signature_id"], 2)

    def test_eve_goes_to_standard_output(self):
        with (self.folder / "out").open("w") as out:
            command = [BALEEN, "-r", self.capture, "-S", RULES, "-l", self.folder, "--no-rule-cache"]
            subprocess.run(
                [*command, *eve_settings(filename="/dev/stdout")], stdout=out, stderr=subprocess.DEVNULL, check=True
            )
        self.assertEqual((self.folder / "out").read_text(), self.wanted)

    def test_a_flow_has_a_community_id_on_request(self):
        alerts = self.inspect(flags=eve_settings(**{"community-id": "yes"}))[1]
        self.assertEqual(alerts.count('"community_id":"1:'), self.wanted.count("\n"))
        self.assertNotIn("community_id", self.wanted)

    def test_diff_names_the_rules_and_flows_that_differ(self):
        first, *others = map(json.loads, self.wanted.splitlines())
        swapped = {
            f"{a}_{key}": others[0][f"{b}_{key}"]
            for a, b in (("src", "dest"), ("dest", "src"))
            for key in ("ip", "port")
        }
        events = [others[0] | swapped | {"flow_id": 1}, *others[1:], others[-1], {"event_type": "stats"}]
        self.write(
            "other/eve.json",
            "\ufeff".encode() + "".join(json.dumps(event) + "\r\n" for event in events).encode() + b'{"ti',
        )
        self.assertEqual(self.diff("eve.json", ".")[0], 0)
        self.write("eve.json.gz", gzip.compress(self.wanted.encode()))
        self.assertEqual(self.diff("eve.json.gz", ".")[0], 0)
        status, text = self.diff(".", "other")
        self.assertEqual(status, 1)
        self.assertIn(f":{first['alert']['signature_id']}] {first['alert']['signature']}: 0 in both, 1 only in A", text)
        self.assertRegex(text, rf"A 1, B 0: UDP .*{first['dest_ip']}:53")
        self.assertIn(f"Alerts: {len(others)} in both, 1 only in A, 1 only in B", text)
        self.assertIn("ends in the middle of a record", text)
        (self.folder / "odd/eve.json").mkdir(parents=True)
        for wrong, cause in (
            (["missing"], "No such file"),
            (["odd"], "Is a directory"),
            (["fast.log"], "fast.log: line 1 is no EVE record"),
            ([], "two logs, not 1"),
            ([".", "."], "two logs, not 3"),
        ):
            status, text = self.diff(".", *wrong)
            self.assertEqual(status, 2)
            self.assertIn(cause, text)

    @unittest.skipUnless(shutil.which("fever"), "fever is not installed")
    def test_fever_passes_every_alert_on(self):
        forwarded = self.listen("out.sock", socket.SOCK_STREAM)
        # Without a buffer for its output, it drops most of a burst.
        settings = {
            "multi-forward": {"test": {"socket": str(self.folder / "out.sock"), "buffer-length": 100, "all": True}}
        }
        config = self.write("fever.yaml", json.dumps(settings).encode())
        command = ["fever", "run", "--dummy", "--in-buffer-drop=false", "--config", config]
        command += ["-i", self.folder / "in.sock", "--mgmt-socket", self.folder / "mgmt.sock"]
        fever = self.keep(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        self.addCleanup(fever.kill)
        output = self.keep(forwarded.accept()[0])
        output.settimeout(30)
        self.probe_until_forwarded("in.sock", output)
        events = (event for event in map(json.loads, self.keep(output.makefile())) if event["event_type"] != "probe")
        self.assertEqual(self.inspect(flags=eve_settings(filetype="unix_stream", filename="in.sock")), (0, "", ""))
        for line in self.wanted.splitlines():
            self.assertEqual(next(events)["alert"], json.loads(line)["alert"])

    @unittest.skipUnless(shutil.which("suricata-update"), "suricata-update is not installed")
    def test_suricata_update_drives_it(self):
        header = "alert tcp $HOME_NET any -> any any"
        extra = (
            f'{header} (msg:"kept"; ja3.hash; content:"{"0" * 32}"; sid:901;)\n'
            f'{header} (msg:"valid, but not supported"; lua:a.lua; sid:902;)\n'
            f'alert tcp $NO_SUCH_NET any -> any any (msg:"disabled"; sid:903;)\n'
        )
        source = self.write("source.rules", RULES.read_bytes() + extra.encode())
        config = self.write("suricata.yaml", b"%YAML 1.1\n---\nstream:\n  midstream: no\n")
        settings = self.write("update.yaml", json.dumps({"dist-rule-directory": str(self.folder / "none")}).encode())
        command = ["suricata-update", "--suricata", BALEEN, "--suricata-conf", config, "-c", settings]
        command += ["-D", self.folder / "data", "--url", source.as_uri(), "--no-reload", "--force"]
        environment = os.environ | {"XDG_CACHE_HOME": str(self.folder)}
        written = self.folder / "data/rules/suricata.rules"

        def update():
            return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=100)

        result = update()
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertRegex(written.read_text(), r"(?m)^alert.*sid:901")
        self.assertRegex(written.read_text(), r"(?m)^# alert.*sid:903")
        # The added rule would otherwise put JA3 into the alerts on TLS.
        without_ja3 = ["--set", "app-layer.protocols.tls.ja3-fingerprints=no"]
        self.assertEqual(self.inspect(rules=written, flags=without_ja3)[:2], (0, self.wanted))

        source.write_text(f'{header} (msg:"invalid"; nonsense; sid:904;)\n')
        self.assertEqual(update().returncode, 1)
        self.assertIn("sid:901", written.read_text())


class Manual(unittest.TestCase):
    def test_the_compatibility_page_ends_with_what_the_program_prints(self):
        tables = subprocess.run([BALEEN, "--compatibility"], capture_output=True, text=True, check=True).stdout
        self.assertRegex(
            tables, r"Supported \| .*`content`(.|\n)*not parsed \| .*`sip.method`(.|\n)*`stream.midstream`"
        )
        page = (ROOT / "docs/compatibility.md").read_text()
        self.assertEqual(page[page.index("\n## Keywords") :], tables)


if __name__ == "__main__":
    unittest.main()
