"""Runs `baleen report`, and opens its pages in Chromium if that is installed."""

import gzip
import json
import os
import re
import resource
import select
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from demo_case import BALEEN, DemoCase

CHROMIUM = shutil.which("chromium")
KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "ArrowRight": 39, "ArrowDown": 40}
NOON = 1772366400  # 2026-03-01 12:00:00 UTC
MARKUP = "</script><script>window.ran=1</script><!--<script>\"'><img src=x onerror=window.ran=1>&lt;{data}"


def alert(sid=1, time="2026-03-01T12:00:00.000000+0000", src="10.0.0.1", dest="10.0.0.2", rule=None, **more):
    record = {"timestamp": time, "event_type": "alert", "src_ip": src, "src_port": 1024, "dest_ip": dest}
    rule = {"gid": 1, "signature_id": sid, "signature": f"Rule {sid}", "severity": 2, **(rule or {})}
    return json.dumps({**record, "dest_port": 80, "proto": "TCP", "alert": rule, **more}).encode() + b"\n"


def data_of(page):
    return json.loads(re.search(r'type="application/json">([^<]*)</script>', page.read_text(encoding="utf-8"))[1])


def run_report(*arguments, **options):
    return subprocess.run([BALEEN, "report", *arguments], capture_output=True, text=True, timeout=100, **options)


class ReportCase(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.log = self.folder / "eve.json"
        self.page = self.folder / "report.html"

    def report(self, *lines):
        self.log.write_bytes(b"".join(lines))
        result = run_report(self.folder)
        self.assertEqual(result.returncode, 0, result.stderr)
        return data_of(self.page)


class OwnLog(DemoCase):
    def test_every_alert_of_a_run_is_listed(self):
        self.assertEqual(run_report(self.folder).returncode, 0)
        wanted = [str(json.loads(line)["alert"]["signature_id"]) for line in self.wanted.splitlines()]
        self.assertCountEqual([row["sid"] for row in data_of(self.folder / "report.html")["listed"]], wanted)


class Reading(ReportCase):
    def test_unreadable_lines_are_counted(self):
        passed_over = [b"\n", b" \r\n", b'{"event_type":"flow","flow":{"a":[-1.5e3,true,null,{},[]]}}\n']
        foreign = [b"text\n", b"[1]\n", b"{}\n", b"\0\xff\n", b'{"a":' * 100_000 + b"\n", alert()[:-1] + alert()]
        malformed = [alert(sid="1"), alert(time="noon"), alert(time="2026-02-30T12:00:00Z"), alert(alert=None)]
        cut = [alert()[:size] + b"\n" for size in range(1, len(alert()) - 1)]
        data = self.report(alert(), *passed_over, *foreign, *malformed, *cut, alert()[:-1] + b"\r\n", alert()[:50])
        self.assertEqual((data["alerts"], data["unreadable_lines"]), (2, len(foreign + malformed + cut) + 1))

    def test_a_byte_order_mark_costs_no_alert(self):
        self.assertEqual(self.report(b"\xef\xbb\xbf", alert(), alert())["alerts"], 2)

    def test_a_file_without_a_record_is_no_log(self):
        for text in (alert().decode().encode("utf-16"), b"03/01/2026-12:00:00.000000  [**] [1:1:0] Rule 1 [**]\n"):
            self.log.write_bytes(text)
            result = run_report(self.folder)
            self.assertEqual((result.returncode, self.page.exists()), (1, False))
            self.assertIn("none of its lines is an EVE record", result.stderr)

    def test_a_last_line_needs_no_end(self):
        self.assertEqual(self.report(alert()[:-1])["alerts"], 1)

    def test_a_compressed_file_and_another_page(self):
        self.log.write_bytes(gzip.compress(alert() * 3))
        self.assertEqual(run_report(self.log, "-o", self.folder / "other.html").returncode, 0)
        self.assertEqual(data_of(self.folder / "other.html")["alerts"], 3)

    def test_failures_name_their_cause(self):
        self.assertIn("eve.json: No such file", run_report(self.folder).stderr)
        self.assertFalse(self.page.exists())
        self.log.write_bytes(alert())
        (self.folder / "soft").symlink_to(self.log)
        (self.folder / "hard").hardlink_to(self.log)
        causes = {"eve.json": "being read", "soft": "being read", "hard": "being read", "no/page": "No such file"}
        for name, cause in causes.items():
            result = run_report(self.folder, "-o", self.folder / name)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, f"cannot write .*{name}: .*{cause}")
        self.assertEqual(self.log.read_bytes(), alert())

    def test_a_page_that_cannot_be_written_whole_leaves_the_old_one(self):
        self.log.write_bytes(alert())
        page = self.folder / "report.html"
        page.write_text("old")

        def leave_little_room():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        result = run_report(self.folder, preexec_fn=leave_little_room)
        self.assertRegex(result.stderr, "cannot write .*report.html: File too large")
        self.assertEqual([path.read_text() for path in self.folder.glob("report*")], ["old"])

    def test_times_of_all_zones_are_put_in_order(self):
        times = ["2026-03-01T17:30:02.5+0530", "2026-03-01T04:00:00.000007-08:00", "2026-03-01T12:00:01Z"]
        data = self.report(*(alert(time=time) for time in times))
        self.assertEqual([(r["time"] - NOON, r["micros"]) for r in data["listed"]], [(0, 7), (1, 0), (2, 500_000)])

    def test_the_timeline_has_few_bars_over_any_span(self):
        data = self.report(*(alert(time=f"{year:04}-01-01T00:00:00Z") for year in (2026, 1969, 9999, 0)))
        self.assertLess((data["bars"][-1][0] - data["bars"][0][0]) / data["step"], 120)
        self.assertEqual(sum(sum(bar[1:]) for bar in data["bars"]), 4)

    def test_spellings_of_an_address_are_one_host(self):
        data = self.report(alert(src="2001:0db8:0000:0000:0000:0000:0000:0001"), alert(dest="2001:db8::1"))
        wanted = {"address": "2001:db8::1", "severity": 2, "alerts": 2, "as_source": 1, "as_destination": 1}
        self.assertIn(wanted, data["hosts"])

    def test_each_form_of_a_dns_query(self):
        name = {"rrname": "a.example"}
        data = self.report(*(alert(dns=dns) for dns in ({"queries": [name]}, {"query": [name]}, name, {"query": []})))
        self.assertEqual([row.get("query") for row in data["listed"]], ["a.example"] * 3 + [None])

    def test_long_text_is_cut_between_characters(self):
        data = self.report(alert(http={"url": "/" + "\U0001f40b" * 300_000}))
        self.assertEqual(data["listed"][0]["url"], "/" + "\U0001f40b" * 249 + "...")


class Browser:
    """Drives a headless Chromium through its DevTools protocol, over two pipes."""

    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = ["--headless", "--remote-debugging-pipe", f"--user-data-dir={self.profile.name}", "--disable-gpu"]
        flags += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1500,1000"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")  # Chromium does not start as root without it.
        # It reads commands from descriptor 3, and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", CHROMIUM, *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread = b""
        self.events = []
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Page.setLifecycleEventsEnabled", enabled=True)

    def close(self):
        self.process.communicate(timeout=60)  # It quits when its pipe closes.
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            is_ready = select.select([self.process.stdout], [], [], 120)[0]
            if not (more := is_ready and self.process.stdout.read(1 << 20)):
                raise RuntimeError("Chromium does not answer")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **params):
        self.process.stdin.write(json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode())
        self.process.stdin.write(b"\0")
        while "id" not in (message := self.receive()):
            self.events.append(message)
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def seen(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    def open(self, path):
        self.events.clear()
        # By its loader, since the first, blank page may say only now that it has loaded.
        loaded = ("load", self.call("Page.navigate", url=path.as_uri())["loaderId"])
        while loaded not in [(event["name"], event["loaderId"]) for event in self.seen("Page.lifecycleEvent")]:
            self.events.append(self.receive())

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["result"]["description"])
        return answer["result"].get("value")

    def texts(self, selector):
        """Of the elements that are not hidden."""
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{nodes}.filter(node => !node.closest('[hidden]')).map(node => node.textContent)")

    def press(self, *keys):
        for key in keys:
            event = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
            self.call("Input.dispatchKeyEvent", type="keyDown", text="\r" if key == "Enter" else "", **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)


@unittest.skipUnless(CHROMIUM, "chromium is not installed")
class InBrowser(ReportCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)
        cls.texts = cls.browser.texts

    def open(self, *lines):
        self.report(*lines)
        self.browser.open(self.page)

    def tearDown(self):
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown", "Log.entryAdded"), [])
        requests = self.browser.seen("Network.requestWillBeSent")
        self.assertEqual([each["request"]["url"] for each in requests], [self.page.as_uri()])

    def listed_rules(self):
        return [int(text) for text in self.texts("#rows bdi + span")]

    def search(self, text):
        self.browser.evaluate("document.getElementById('search').focus(); document.activeElement.select()")
        self.browser.call("Input.insertText", text=text)
        return self.listed_rules()

    def test_text_from_the_wire_stays_text(self):
        cases = [
            (json.dumps(MARKUP)[1:-1].encode(), MARKUP),
            ("a\u2028b\u202egpj.exe\u2066\u200b".encode(), r"a\u{2028}b\u{202e}gpj.exe\u{2066}\u{200b}"),
            (rb"a\u0000\n\u001b\\\/", "a" + r"\u{0}\u{a}\u{1b}\/"),
            (b"a\xff\xc0<", r"a\xff\xc0<"),
            (rb"a\ud800", r"a\xed\xa0\x80"),
            (rb"\u00e9\u4e2d\ud83d\udc0b", "\u00e9\u4e2d\U0001f40b"),
        ]
        details = {"http": {"hostname": "@", "url": "@"}, "tls": {"sni": "@"}, "files": [{"filename": "@"}]}
        line = alert(src="@", rule={"signature": "@"}, pcap_filename="@", **details)
        for written, shown in cases:
            with self.subTest(shown):
                self.open(line.replace(b"@", written))
                self.assertEqual(self.texts("#rows dd"), [shown] * 4)
                self.assertEqual(self.texts("#rules .text, #rows bdi, .capture"), [shown] * 3)
                self.assertIn(shown, self.texts("#hosts button"))
                self.assertEqual(self.search(shown), [1])
                signs = self.browser.evaluate("[window.ran, document.scripts.length, document.images.length]")
                self.assertEqual(signs, [None, 2, 0])

    def test_the_policy_refuses_markup_from_strings(self):
        self.open(alert())
        with self.assertRaisesRegex(RuntimeError, "TrustedHTML"):
            self.browser.evaluate("document.body.innerHTML = '<b>'")
        self.browser.open(self.page)

    def test_no_alerts(self):
        self.open()
        self.assertEqual(self.texts("main p"), ["The log holds no alerts."])
        self.open(b"text\n")
        self.assertEqual(self.texts("#unreadable"), ["Left out: 1 unreadable line."])

    def test_search(self):
        self.open(alert(1), alert(11, src="10.0.0.11", tls={"sni": "Evil.example"}), alert(2, src="2001:db8::1"))
        cases = {"EVIL rule": [11], "-evil": [1, 2], "host:10.0.0.1": [1], "sid:1": [1], "::1]:1024": [2], "(": []}
        for text, wanted in cases.items():
            self.assertEqual(self.search(text), wanted, text)
        self.assertEqual(self.texts("#bound"), [])

    def test_the_keyboard_reaches_everything(self):
        self.open(alert(1, "2026-03-01T13:00:00+0100"), alert(2, "2026-03-01T13:30:00+0100", src="10.0.0.3"))
        self.assertEqual(self.texts("#rows td.time")[0], "2026-03-01 13:00:00.000000")
        self.browser.press("Tab", "ArrowDown")
        self.assertEqual(self.texts("#rows td.time")[0], "2026-03-01 12:00:00.000000")
        self.browser.press("Tab", "ArrowRight", "Enter")
        self.assertEqual(self.listed_rules(), [2])
        self.browser.press("Tab", "Enter")
        self.assertEqual(self.listed_rules(), [1])
        self.browser.press("Tab", "Tab", "Tab", "Enter")
        self.assertEqual(len(self.texts("details[open]")), 1)

    def test_a_noisy_rule_hides_no_quiet_rule_or_host(self):
        self.open(alert(1) * 12_000, alert(2), alert(1, dest="10.9.9.9"))
        self.assertIn("10,000 of the 12,002", self.texts("#bound")[0])
        self.assertEqual(self.texts("#rules .count"), ["12,001", "1"])
        self.browser.evaluate("document.getElementById('next').click()")
        self.assertEqual(self.texts("#matches"), ["101 to 200 of 10,000"])
        self.assertEqual((self.search("sid:2"), self.search("host:10.9.9.9")), ([2], [1]))


if __name__ == "__main__":
    unittest.main()
