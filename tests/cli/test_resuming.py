"""Hunts that are interrupted and taken up again, and the logs and datasets that they leave."""

import fcntl
import json
import os
import shutil
import signal
import subprocess
import unittest

from frames import pcap
from hunt_case import HuntCase, traffic

PROGRESS = ".baleen-progress.json"
SET_RULE = "alert http any any -> any any (http.uri; dataset:set,{0},type string,state {0}; sid:{1};)\n"


class Resuming(HuntCase):
    def kill_midway(self, line):
        """The kernel kills it in the middle of a write, once eve.json has grown by a tenth of a megabyte."""
        log = self.folder / "logs/eve.json"
        limit = 100_000 + (log.stat().st_size if log.exists() else 0)
        progress = self.folder / "logs" / PROGRESS
        before = json.loads(progress.read_text())["entries"] if progress.exists() else 0
        command = ["prlimit", f"--fsize={limit}", "--core=0", *self.command(line + " --checkpoint-every 8")]
        self.assertEqual(subprocess.run(command, cwd=self.folder, capture_output=True).returncode, -signal.SIGXFSZ)
        saved = json.loads(progress.read_text())
        self.assertGreater(saved["entries"], before)
        self.assertFalse(saved["is_finished"])

    def test_a_killed_hunt_loses_and_doubles_nothing(self):
        self.rotate("in", traffic(5, 2500), 200)
        for mode in ("", "--independent", "--shard 1/2", "--independent --evidence found.pcapng"):
            with self.subTest(mode):
                flags = f"-r in --batch-size 4K {mode}"
                self.hunt("whole", flags)
                evidence = self.read("found.pcapng") if "evidence" in mode else None
                shutil.rmtree(self.folder / "logs", ignore_errors=True)
                self.write("logs/eve.json", "earlier\n")
                self.kill_midway(self.hunt_line("logs", flags))
                self.kill_midway(self.hunt_line("logs", flags + " --resume"))
                said = self.baleen(self.hunt_line("logs", flags.replace("4K", "64K") + " --resume")).text
                self.assertRegex(said, r"Resuming after \d+ alerts" if mode == "--independent" else "Resuming:")
                self.assertIn("already finished", self.baleen(self.hunt_line("logs", flags + " --resume")).text)
                self.assertEqual(self.read("logs/eve.json"), b"earlier\n" + self.read("whole/eve.json"))
                for name in ["fast.log"] + ["shard.jsonl"] * ("shard" in mode):
                    self.assertEqual(self.read(f"logs/{name}"), self.read(f"whole/{name}"))
                self.assertEqual(self.read("found.pcapng") if evidence else None, evidence)

    def test_a_capture_that_is_back_starts_the_logs_anew(self):
        self.rotate("in", traffic(5, 1500), 200)
        wanted = self.hunt("whole", "-r in")
        sound = self.read("in/0.pcap")
        self.write("in/0.pcap", sound[:500] + b"\xff" * (len(sound) - 500))
        self.kill_midway(self.hunt_line("logs", "-r in --batch-size 4K"))
        self.write("in/0.pcap", sound)
        self.assertIn("written anew", self.baleen(self.hunt_line("logs", "-r in --resume")).text)
        self.assertEqual(self.read("logs/eve.json").decode(), wanted)

    def test_a_hunt_is_not_doubled_unawares(self):
        self.rotate("in", traffic(5, 1500), 200)
        self.kill_midway(self.hunt_line("logs", "-r in --batch-size 4K"))
        with (self.folder / "logs/eve.json").open("a") as log:
            fcntl.flock(log, fcntl.LOCK_EX)
            self.refuses(self.hunt_line("logs", "-r in --resume"), "another run is still writing")
        self.assertIn("without --resume it starts again", self.baleen(self.hunt_line("logs", "-r in")).text)

    def test_a_dataset_is_saved_only_by_a_hunt_that_finishes(self):
        self.rotate("in", traffic(6, 40), 100)
        self.write("hunt.rules", "alert http any any -> any any (http.uri; dataset:set,u,type string,state u; sid:1;)")
        self.hunt("logs", "-r in --evidence /dev/full", status=1)
        self.baleen(self.hunt_line("logs", "-r in --evidence found --resume"))
        self.assertEqual(len(self.sids(self.read("logs/eve.json").decode())), len(self.read("datasets/u").split()))
        self.assertIn("already finished", self.baleen(self.hunt_line("logs", "-r in --evidence found --resume")).text)

    def test_a_hunt_is_not_finished_until_its_datasets_are_saved(self):
        self.write("in.pcap", pcap(traffic(6, 40)))
        rule = "alert http any any -> any any (http.uri; dataset:set,{0},type string,save {0}/set; sid:{1};)\n"
        self.write("hunt.rules", rule.format("a", 1) + rule.format("b", 2))
        self.write("datasets/b", "no folder")
        line = self.hunt_line("logs", "-r in.pcap --resume")
        for _ in range(2):
            self.refuses(line, "cannot write to .*b/set")
            self.assertEqual(list((self.folder / "datasets/a").iterdir()), [])
        (self.folder / "datasets/b").unlink()
        (self.folder / "datasets/b/set").mkdir(parents=True)
        for _ in range(2):
            self.refuses(line, "cannot write to .*b/set: Is a directory")
        (self.folder / "datasets/b/set").rmdir()
        self.assertIn("already finished", self.baleen(line).text)
        saved = self.read("datasets/b/set")
        self.assertEqual(len(self.sids(self.read("logs/eve.json").decode())), 2 * len(saved.split()))
        self.assertEqual([path.name for path in self.folder.glob("datasets/*/*")], ["set", "set"])

    def test_other_thresholds_make_another_hunt(self):
        line = self.hunt_line("logs", "-r in.pcap --set threshold-file=limits --resume")
        self.write("limits", "suppress gen_id 1, sig_id 1")
        self.baleen(line)
        self.write("limits", "suppress gen_id 1, sig_id 2")
        self.refuses(line, "cannot resume")

    def test_only_the_same_hunt_is_resumed(self):
        self.rotate("in", traffic(6, 20), 100)
        wanted = self.hunt("logs", "-r in --resume")
        self.assertTrue(self.sids(wanted))
        for flags in ("-r in/0.pcap", "-r in --independent", "-r in --set stream.midstream=yes", "-r in --shard 0/2"):
            self.refuses(self.hunt_line("logs", flags + " --resume"), "cannot resume: the hunt in logs had other")
        self.refuses(self.hunt_line("logs", "-r - --resume"), "a pipe does not allow")
        self.refuses(
            self.hunt_line("logs", "-r in --resume --set outputs.0.fast.filename=/dev/stdout"), "logs that are files"
        )
        self.assertEqual(self.read("logs/eve.json").decode(), wanted)

        self.write("logs/eve.json", wanted[:100])  # as after a loss of power
        self.baleen(self.hunt_line("logs", "-r in --resume"))
        self.assertEqual(self.read("logs/eve.json").decode(), wanted)
        self.write(f"logs/{PROGRESS}", "{")
        self.refuses(self.hunt_line("logs", "-r in --resume"), "is damaged")

    def test_what_another_run_added_is_kept(self):
        self.write("in.pcap", pcap(traffic(6, 40)))
        self.write("other.pcap", pcap(traffic(7, 20)))
        wanted = self.hunt("whole", "-r in.pcap")
        self.refuses(self.hunt_line("logs", "-r in.pcap --inject-fault 10"), "add --resume")
        self.baleen("run --chain classify,detect " + self.hunt_line("logs", "-r other.pcap"))
        added = self.read("logs/eve.json")
        self.assertIn(b'"alert"', added)
        self.assertIn("they are in logs/eve.json.cut", self.baleen(self.hunt_line("logs", "-r in.pcap --resume")).text)
        self.assertEqual(self.read("logs/eve.json").decode(), wanted)
        self.assertEqual(self.read("logs/eve.json.cut"), added + b"\n")

    def test_its_own_records_are_not_kept_twice(self):
        self.rotate("in", traffic(5, 1500), 200)
        self.kill_midway(self.hunt_line("logs", "-r in --batch-size 4K"))
        self.write("logs/eve.json.cut", "earlier\n")
        self.assertNotIn(".cut", self.baleen(self.hunt_line("logs", "-r in --resume")).text)
        self.assertEqual([path.read_text() for path in self.folder.glob("logs/*.cut")], ["earlier\n"])

    def test_the_logs_of_a_running_chain_are_not_cut(self):
        self.write("in.pcap", pcap(traffic(6, 40)))
        self.refuses(self.hunt_line("logs", "-r in.pcap --inject-fault 10"), "add --resume")
        line = "run --chain classify,detect " + self.hunt_line("logs", "-r -")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(self.command(line), cwd=self.folder, bufsize=0, **pipes) as chain:
            chain.stdin.write(self.read("in.pcap"))
            self.assertTrue(any(b"Engine started" in said for said in chain.stdout))
            self.refuses(self.hunt_line("logs", "-r in.pcap --resume"), "another run is still writing")
            chain.communicate()

    def test_a_finished_hunt_is_not_repeated_with_its_own_datasets(self):
        self.write("in.pcap", pcap(traffic(6, 40)))
        self.write("hunt.rules", SET_RULE.format("u", 1))
        self.hunt("logs", "-r in.pcap --resume")
        line, alerts = self.hunt_line("logs", "-r in.pcap --resume"), self.read("logs/fast.log")
        self.assertTrue(alerts)
        (self.folder / "logs/eve.json").rename(self.folder / "logs/eve.json.1")
        for _ in range(2):
            self.assertIn("already finished", self.baleen(line).text)
        self.write("logs/eve.json", "")
        self.refuses(line, "a log has become shorter")
        self.assertEqual(self.read("logs/fast.log"), alerts)

    def test_a_dataset_keeps_its_link_and_its_mode(self):
        self.write("in.pcap", pcap(traffic(6, 40)))
        self.write("hunt.rules", SET_RULE.format("old", 1) + SET_RULE.format("new", 2))
        self.write("datasets/kept/old", "")
        kept = self.folder / "datasets/kept"
        (kept / "old").chmod(0o640)
        owner = 65534 if os.geteuid() == 0 else os.geteuid()
        os.chown(kept / "old", owner, -1)
        for name in ("old", "new"):
            (self.folder / "datasets" / name).symlink_to(f"kept/{name}")
        alerts = len(self.sids(self.hunt("logs", "-r in.pcap")))
        self.assertGreater(alerts, 0)
        self.assertEqual([2 * len(path.read_text().split()) for path in kept.iterdir()], [alerts] * 2)
        status = (kept / "old").stat()
        self.assertEqual((status.st_mode & 0o777, status.st_uid), (0o640, owner))

    def test_a_dataset_that_cannot_be_saved_does_not_keep_the_others_back(self):
        self.write("in.pcap", pcap(traffic(6, 40)))
        self.write("hunt.rules", (SET_RULE.format("a", 1) + SET_RULE.format("b", 2)).replace("state", "save"))
        (self.folder / "datasets/a").mkdir(parents=True)
        self.refuses(self.hunt_line("logs", "-r in.pcap"), "cannot write to .*/a: Is a directory; the set is kept as")
        self.assertEqual([path.read_bytes() for path in self.folder.glob("datasets/a.*")], [self.read("datasets/b")])


if __name__ == "__main__":
    unittest.main()
