"""A run over captures that meets a fault says so, ends with status 1, and leaves logs that can be gone on with."""

import json
import signal
import subprocess
import unittest
from pathlib import Path

from hunt_case import HuntCase, traffic

# Ignored, the signal lets a write fail as it does on a full disk.
FULL_AFTER = ["sh", "-c", 'trap "" XFSZ; exec prlimit --fsize="$0" "$@"']


class Faults(HuntCase):
    def setUp(self):
        super().setUp()
        self.rotate("in", traffic(5, 600), 200)

    def run_under(self, wrapper, line, **options):
        command = [*wrapper, *self.command(line)]
        return subprocess.run(command, cwd=self.folder, stderr=subprocess.PIPE, timeout=100, **options)

    def test_a_hunt_whose_back_end_fails_is_resumed(self):
        for mode in ("", "--independent"):
            flags = f"-r in --batch-size 4K --checkpoint-every 4 {mode}"
            wanted = self.hunt("whole", flags)
            self.assertLess(len(self.hunt("logs", flags + " --inject-fault 3000", status=1)), len(wanted))
            self.assertRegex(self.last.text, "Error: the (back end|GPU) failed.*add --resume")
            self.assertIn("Resuming", self.baleen(self.hunt_line("logs", flags + " --resume --backend cpu")).text)
            self.assertEqual(self.read("logs/eve.json").decode(), wanted)

    def test_a_hunt_without_its_gpu_or_memory_is_resumed(self):
        wanted = self.hunt("whole", "-r in")
        self.refuses(self.hunt_line("logs", "-r in --backend gpu --gpus 15"), "no GPU can be used")
        self.refuses(self.hunt_line("logs", "-r in --gpu-memory 1M --cpu-memory 1M"), "1 MiB of memory are too little")
        self.baleen(self.hunt_line("logs", "-r in --resume"))
        self.assertEqual(self.read("logs/eve.json").decode(), wanted)

    def test_a_hunt_that_fills_the_disk_is_resumed(self):
        wanted = self.hunt("whole", "-r in")
        for room in (1000, len(wanted) // 2, len(wanted) - 1):
            line = self.hunt_line("logs", "-r in --resume")
            result = self.run_under([*FULL_AFTER, str(room)], line, stdout=subprocess.DEVNULL)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr.decode(), "Error: cannot write logs/.*: File too large")
        self.baleen(line)
        self.assertEqual(self.read("logs/eve.json").decode(), wanted)

    def test_no_command_succeeds_whose_output_is_lost(self):
        self.hunt("logs", "-r in")
        self.write("policy", "default allow")
        lines = [
            "--dump-config",
            "--list-keywords",
            "filter -r in.pcap tcp",
            "filter -r in.pcap --stats",
            "filter -r in.pcap -w - tcp",
            self.hunt_line("out", "-r in --set outputs.1.eve-log.filename=/dev/stdout"),
        ]
        with Path("/dev/full").open("w") as full:
            for line in lines:
                result = self.run_under([], line, stdout=full)
                self.assertEqual((line, result.returncode), (line, 1))
                self.assertRegex(result.stderr.decode(), "Error: cannot write")
        for line in (
            "filter -r in.pcap -w /dev/full tcp",
            "firewall -r in.pcap --rules policy -w /dev/full",
            "classify -r in.pcap --events /dev/full",
            self.hunt_line("out", "-r in --set outputs.0.fast.filename=/dev/full"),
            self.hunt_line("out", "-r in --evidence /dev/full"),
        ):
            self.refuses(line, "Error: cannot write.*No space left")

    def test_a_reader_that_stalls_holds_the_run_up_and_one_that_leaves_fails_it(self):
        wanted = self.hunt("whole", "-r in").encode()
        command = self.command(self.hunt_line("logs", "-r in --set outputs.1.eve-log.filename=/dev/stdout"))
        for leaves in (False, True):
            with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
                first = run.stdout.readline()
                self.assertRaises(subprocess.TimeoutExpired, run.wait, 0.3)
                if not leaves:
                    self.assertEqual(first + run.stdout.read(), wanted)
            self.assertEqual(run.returncode == 0, not leaves)

    def test_a_record_that_a_kill_cut_does_not_stay_in_the_log(self):
        wanted = self.hunt("whole", "-r in")
        end = wanted.index("\n", 100_000)
        for logs, size in (("inside", end + 30), ("before-its-line-end", end)):
            line = self.hunt_line(logs, "-r in")
            killed = self.run_under(["prlimit", f"--fsize={size}", "--core=0"], line, stdout=subprocess.DEVNULL)
            self.assertEqual(killed.returncode, -signal.SIGXFSZ)
            self.baleen(line)
            self.assertEqual(self.read(f"{logs}/eve.json").decode(), wanted[: end + 1] + wanted)
        self.assertEqual(self.read("inside/eve.json.cut").decode(), wanted[end + 1 : end + 30] + "\n")

        self.write("typed/fast.log", "01/01/2025-00:00:00.000000  [**] [1:")
        self.write("typed/eve.json", json.dumps({"long": "x" * 200_000})[:-1])
        self.baleen(self.hunt_line("typed", "-r in"))
        for name in ("fast.log", "eve.json"):
            self.assertEqual(self.read(f"typed/{name}"), self.read(f"whole/{name}"))


class Silence(HuntCase):
    def test_a_run_whose_alerts_go_nowhere_says_so(self):
        self.write("a.rules", "alert tcp any any -> any any (sid:1;)")
        run = "-r in.pcap -S a.rules --set outputs.0.fast.enabled=no"
        self.assertNotIn("no log takes alerts", self.baleen(run).text)
        self.assertIn("no log takes alerts", self.baleen(f"{run} --set outputs.1.eve-log.types=dns").text)

    def test_rules_that_store_files_without_a_store_say_so(self):
        self.write("a.rules", "alert http any any -> any any (filestore; sid:1;)")
        self.assertIn("no file-store is enabled", self.baleen("-T -S a.rules").text)

    def test_reputations_need_their_files(self):
        self.write("a.rules", "alert ip any any -> any any (iprep:src,Bad,>,50; sid:1;)")
        self.write("categories", "1,Bad,bad")
        self.refuses("-T -S a.rules --set reputation-categories-file=categories", "reputation-files is not set")


if __name__ == "__main__":
    unittest.main()
