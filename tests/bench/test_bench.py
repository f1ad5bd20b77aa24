"""Runs the benchmark tools on the demo's capture and rules."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BALEEN_BUILD"])
TOOLS = BUILD / "baleen_bench"
DEMO_RULES = ROOT / "examples/demo/demo.rules"
sys.path.append(str(ROOT / "bench"))

from wires import can_make_namespaces  # noqa: E402


def run(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


class Bench(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="with space ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.capture = self.folder / "the demo.pcap"
        run(sys.executable, ROOT / "examples/demo/make_capture.py", self.capture)

    def script(self, name: str, *arguments: object) -> str:
        return run(sys.executable, "-B", ROOT / "bench" / name, "--repeat", 1, "--mb", 0.2, *arguments)

    def make_trace(self, source: Path, *flags: object) -> Any:
        return json.loads(run(TOOLS, "make-trace", source, 0.2, self.folder / "trace.pcap", *flags))

    def test_an_engine_agrees_with_itself_on_the_split_trace(self) -> None:
        mix = self.folder / "demo.mix"
        mix.write_bytes(b"\xef\xbb\xbf# one capture\r\nthe demo.pcap\t2.5\r\n")
        rows = self.script("race.py", mix, "--rules", DEMO_RULES, "--peer", BUILD / "baleen").splitlines()
        self.assertEqual(set(json.loads(rows[0])), {"source", "cold_s", "cached_s", "peer_cold_s", "peer_cached_s"})
        row = json.loads(rows[1])
        self.assertEqual((row["agreement"], row["exact"]), (1, 1))
        self.assertGreater(row["alerts"], 10)
        self.assertGreaterEqual(row["bytes"], 200_000)

    def test_archives_agree_in_both_forms(self) -> None:
        flags = ("--rules", DEMO_RULES, "--peer", BUILD / "baleen", "--small-mb", 0.01, "--zstd-mb", 0.05)
        rows = list(map(json.loads, self.script("archive_race.py", self.capture, *flags).splitlines()))
        self.assertEqual([(row["files"], row["agreement"]) for row in rows], [(20, 1), (4, 1)])

    def test_no_overload_hides_a_marked_session_or_outgrows_the_memory(self) -> None:
        flags = "--flags=--backend cpu --threads 2 --cpu-memory 256M"
        command = (ROOT / "bench/overload.py", "--rules", DEMO_RULES, "--scale", 0.01, "--repeat", 1, "--marked", 50)
        rows = {
            row["workload"]: row for row in map(json.loads, run(sys.executable, "-B", *command, flags).splitlines())
        }
        self.assertEqual(len(rows), 12)
        for row in rows.values():
            self.assertEqual(row["found"], 50, row)
            self.assertLess(row["host_mib"], 256 + 200, row)
        for name in ("half-open", "established"):
            self.assertGreater(rows[name]["skipped"]["flows ended early for lack of memory"], 0)

    @unittest.skipUnless(can_make_namespaces(), "takes root")
    def test_a_soak_accounts_for_every_packet(self) -> None:
        flags = ("--rules", DEMO_RULES, "--minutes", 0, "--gbps", 0.01, "--flags=--backend cpu --no-rule-cache")
        last = json.loads(self.script("soak.py", self.capture, *flags).splitlines()[-1])
        self.assertEqual((last["reloads"], last["dropped"]), (2, 0))
        self.assertGreater(last["judged"], 1000)

    def test_made_up_flows_are_valid_to_their_end(self) -> None:
        source = self.folder / "source.pcap"
        self.make_trace(self.capture, "--frame-size", 1518)
        (self.folder / "trace.pcap").rename(source)
        self.assertEqual(self.make_trace(source, "--elephant")["flows"], 1)
        rules = self.folder / "last.rules"
        rules.write_text('alert tcp any any -> any any (flow:established; content:"gid=0(root)|0a|"; sid:1;)')
        for capture, alerts in ((source, 0), (self.folder / "trace.pcap", 1)):
            summary = run(BUILD / "baleen", "-r", capture, "-S", rules, "-l", self.folder, "--no-rule-cache")
            self.assertIn(f" {alerts} alerts", summary)
            self.assertNotIn("TCP", summary)

    def test_a_sweep_has_a_point_for_each_size(self) -> None:
        sizes = ("--batch-sizes", "4K", "1M", "--frame-sizes", 64, 200, 1518)
        charts = self.script("sweep.py", self.capture, "--rules", DEMO_RULES, *sizes)
        lines = [json.loads(line.removeprefix("  line ")) for line in charts.splitlines() if line.startswith("  line")]
        self.assertEqual([len(line) for line in lines], [2, 3])

    def test_scanners_find_the_same_literals(self) -> None:
        rules = self.folder / "raw.rules"
        patterns = ("HTTP/1.1", "tp/1.1|0d 0a|host", "example", "ample", "|00 01 00 00|", "not there")
        rules.write_text(
            "".join(
                f'alert ip any any -> any any (content:"{text}"; sid:{n + 1};)\n' for n, text in enumerate(patterns)
            )
        )
        table = run(TOOLS, "scanners", rules, self.capture).splitlines()
        self.assertIn("6 literals", table[0])
        own = [row for row in table if row.startswith(("| Baleen", "| Aho"))]
        self.assertGreaterEqual(len(own), 13)
        self.assertTrue(all(row.endswith("| 0 |") for row in own), own)

    def test_an_ideal_card_brings_every_packet_at_its_rate(self) -> None:
        trace = self.make_trace(self.capture)
        flags = ("--", "-S", DEMO_RULES, "-l", self.folder, "--no-rule-cache", "--backend", "cpu")
        row = json.loads(run(TOOLS, "ideal-card", self.folder / "trace.pcap", "--gbps", 0.01, "--queues", 2, *flags))
        self.assertEqual(row["packets"], trace["packets"])
        self.assertLessEqual(row["gbps"], 0.01)
        self.assertLessEqual(row["median_ms"], row["p99_ms"])
        self.assertGreater((self.folder / "fast.log").read_text().count("\n"), 10)

    def framework(self, *arguments: object, status: int = 0) -> list[list[list[str]]]:
        """Gives the cells of each table, without its head."""
        command = [sys.executable, "-B", ROOT / "bench/framework.py", self.capture, "--backend", "cpu", *arguments]
        command += ["--rules", DEMO_RULES, "--repeat", 1, "--mb", 0.4, "--queues", 2, "--batch-sizes", "1M"]
        result = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True)
        self.assertEqual(result.returncode, status, result.stdout)
        tables = (part.splitlines()[4:] for part in result.stdout.split("### ")[1:])
        return [[row[2:-2].split(" | ") for row in table if row.startswith("|")] for table in tables]

    def test_the_parts_of_the_framework_agree_on_their_counts(self) -> None:
        sizes = ("--firewall-size", 300, "--millions", 0.003, "--ways", 32, "--gbps", 1)
        rates, stages, expiry, scheduling, layers, forwarding = self.framework(*sizes, "--chains", "filter", "decrypt")
        outcomes = {row[0]: row[-1] for row in rates}
        self.assertEqual(outcomes["`encrypt`"], "100.0% written")
        self.assertIn(outcomes["`detect`"], outcomes["`firewall,detect,classify,encrypt`"])
        self.assertRegex(stages[-1][0], r" [1-9]\d?% of the bytes")
        self.assertEqual([row[:3] for row in expiry], [["UDP", "3000", "3000"], ["TCP", "3000", "3000"]])
        self.assertEqual([row[1] for row in scheduling], ["modules", "branches"])
        packets, selected = map(int, layers[-1][1:3])
        self.assertTrue(0 < selected < packets)
        self.assertEqual(
            [list(map(int, row[-2:])) for row in forwarding], [[packets, packets - selected], [packets, 0]]
        )

    def test_the_framework_goes_on_after_a_failure(self) -> None:
        scheduling, expiry = self.framework(
            "--parts", "scheduling", "expiry", "--ways", 33, 1, "--millions", 0.001, status=1
        )
        self.assertEqual(["split.ways" in row[2] for row in scheduling], [True, True, False])
        self.assertEqual(len(expiry), 2)

    def test_both_routes_from_a_ring_are_timed(self) -> None:
        rows = [json.loads(row) for row in run(TOOLS, "ring-routes").splitlines()]
        self.assertLess(rows[0]["whole_gbps"], rows[-1]["whole_gbps"])

    @unittest.skipUnless(can_make_namespaces(), "it takes root")
    def test_a_slow_link_loses_nothing(self) -> None:
        for flags in ((), ("--inline",)):
            row = self.script("live_race.py", self.capture, "--rules", DEMO_RULES, "--gbps", 0.01, *flags)
            self.assertEqual(json.loads(row)["loss"], 0)

    def test_a_bad_mix_is_named(self) -> None:
        mix = self.folder / "bad.mix"
        mix.write_text("the demo.pcap 1\nthe demo.pcap heavy\n")
        result = subprocess.run([TOOLS, "make-trace", mix, "1", self.folder / "out"], capture_output=True)
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"bad.mix:2: expected a capture and a weight", result.stderr)


if __name__ == "__main__":
    unittest.main()
