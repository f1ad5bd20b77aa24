"""Runs the jobs of deploy/slurm on a cluster of one node."""

import os
import re
import shutil
import socket
import subprocess
import time
import unittest

from cluster_case import BALEEN, ROOT, ClusterCase, find_programs

CONFIGURATION = """
ClusterName=test
SlurmctldHost={node}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName={node} NodeAddr=127.0.0.1 CPUs=32 RealMemory=131072 Gres=gpu:4
PartitionName=all Nodes=ALL Default=YES
"""
AWKWARD = """a b 'c' "d" $(touch e) `touch e` *;"""


class Slurm(ClusterCase):
    @classmethod
    def setUpClass(cls):
        names = ("munged", "slurmctld", "slurmd", "slurmstepd", "sbatch", "sinfo", "squeue", "scancel")
        cls.programs = find_programs(["slurm/usr/sbin", "slurm/usr/bin"], *names)
        cls.open_network()
        folder = cls.folder
        folder.chmod(0o755)  # munged wants its socket within everybody's reach.
        # Slurm resolves with AI_ADDRCONFIG, for which 127.0.0.1 alone does not count as having IPv4.
        cls.host.run("ip address add 127.0.0.2/8 dev lo")
        node = socket.gethostname().partition(".")[0]
        (folder / "slurm.conf").write_text(CONFIGURATION.format(node=node, folder=folder))
        # The node claims what the jobs ask for, and any files will do for cards.
        (folder / "gres.conf").write_text(f"Name=gpu File={folder}/card[0-3]")
        for card in range(4):
            (folder / f"card{card}").touch()
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))

        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        cls.start("munged", cls.programs["munged"], "--foreground", f"--socket={folder}/munge.socket", *files)
        cls.wait_for("munged", (folder / "munge.socket").exists)
        flags = ("-D", "-f", folder / "slurm.conf")
        cls.start("slurmctld", cls.programs["slurmctld"], *flags)
        cls.start("slurmd", cls.programs["slurmd"], *flags, "-d", cls.programs["slurmstepd"])
        cls.wait_for("the node", lambda: cls.slurm("sinfo", "--noheader", "--format=%T", check=False) == "idle")

    @classmethod
    def slurm(cls, program, *words, check=True):
        environment = {name: value for name, value in os.environ.items() if not re.match("SLURM|SBATCH", name)}
        environment |= {"SLURM_CONF": f"{cls.folder}/slurm.conf", "BALEEN": str(BALEEN.absolute())}
        command = cls.host.command(cls.programs[program], *words)
        result = subprocess.run(command, env=environment, cwd=cls.folder, capture_output=True, text=True, timeout=100)
        if check and result.returncode:
            raise AssertionError(result.stderr)
        return result.stdout.strip()

    def setUp(self):
        self.inputs = self.folder / self.id() / AWKWARD
        self.results = self.inputs / "results"
        self.write_input(self.inputs)
        self.addCleanup(self.slurm, "scancel", "--user=root")

    def hunt(self, *options):
        """Submits both jobs as docs/cluster.md does, and gives the states that they ended in."""
        flags = ("-r", self.inputs / "captures", "-S", self.inputs / "rules", "--no-rule-cache")
        submit = ("sbatch", "--parsable", f"--output={self.folder}/{self.id()}/%j.out")
        hunt = self.slurm(*submit, *options, ROOT / "deploy/slurm/hunt.sbatch", self.results, *flags)
        merge = self.slurm(*submit, f"--dependency=afterany:{hunt}", ROOT / "deploy/slurm/merge.sbatch", self.results)
        self.wait_for("the jobs", lambda: time.sleep(0.3) or not self.slurm("squeue", "--noheader"))
        self.output = "".join(path.read_text() for path in self.inputs.parent.glob("*.out"))
        states = ("squeue", "--noheader", "--states=all", "--format=%T")
        return [set(self.slurm(*states, f"--jobs={job}").split()) for job in (hunt, merge)]

    def test_the_array_and_its_merge_give_what_one_run_does(self):
        self.assertEqual(self.hunt(), [{"COMPLETED"}, {"COMPLETED"}], self.output)
        self.assert_is_one_run(self.results, self.inputs, shards=4)
        self.assertEqual(list(self.folder.rglob("e")), [])

    def test_a_hunt_can_be_submitted_again(self):
        self.hunt()
        shutil.rmtree(self.results / "merged")
        self.assertEqual(self.hunt(), [{"COMPLETED"}, {"COMPLETED"}], self.output)
        self.assert_is_one_run(self.results, self.inputs, shards=4)

    def test_an_unreadable_capture_fails_the_jobs_and_the_rest_is_merged(self):
        (self.inputs / "captures/broken.pcap").write_text("This is no capture, whatever its name says.")
        self.assertEqual(self.hunt("--array=0-2", "--gres=none"), [{"FAILED"}, {"FAILED"}], self.output)
        self.assertIn("broken.pcap", self.output)
        self.assert_is_one_run(self.results, self.inputs, shards=3)

    def test_an_array_from_one_is_refused(self):
        self.assertEqual(self.hunt("--array=1-2"), [{"FAILED"}, {"FAILED"}], self.output)
        self.assertIn("has to run from 0", self.output)


if __name__ == "__main__":
    unittest.main()
