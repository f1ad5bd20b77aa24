"""Shards, and the merging of their logs."""

import subprocess
import unittest

from frames import ethernet, ipv4, pcap, recorded, session, udp
from hunt_case import HuntCase, traffic


class Shards(HuntCase):
    def merge(self, *arguments, status=0):
        result = subprocess.run([self.program, "merge", *arguments], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout + result.stderr

    def run_shards(self, flags, count=4, status=0):
        # Nodes need not be alike.
        return [self.hunt(f"s{i}", f"{flags} --shard {i}/{count} --threads {i + 1}", status) for i in range(count)]

    def expect_one_run(self, target, count=4, status=0):
        self.merge(*[f"s{i}" for i in reversed(range(count))], "-l", target, status=status)
        for name in ("eve.json", "fast.log"):
            self.assertEqual(
                self.read(f"{target}/{name}").decode().splitlines(), self.read(f"whole/{name}").decode().splitlines()
            )

    def test_shares_of_the_flows_merge_into_one_run_with_its_thresholds(self):
        self.rotate("in", traffic(1, 400), 500)
        whole = self.sids(self.hunt("whole", "-r in"))
        self.assertEqual(set(whole), {1, 2, 3, 5, 6})
        shares = [self.sids(log) for log in self.run_shards("-r in")]
        self.assertTrue(all(shares))
        self.assertNotEqual(sorted(sid for share in shares for sid in share), sorted(whole))
        self.expect_one_run("merged")

    def test_shares_of_independent_files_merge_into_one_run(self):
        self.rotate("in", traffic(2, 200), 300)
        self.write("in/broken.pcap", "This is no capture, whatever its name.")
        self.hunt("whole", "-r in --independent", status=1)
        logs = self.run_shards("-r in --independent", status=1)
        self.assertEqual({own["pcap_filename"] for own in self.without(logs[1])}, {"in/1.pcap", "in/5.pcap"})
        self.expect_one_run("merged", status=1)

    def test_texts_that_are_not_utf8_are_spelt_alike_in_all_logs(self):
        self.write("in.pcap", pcap(traffic(4, 40)))
        self.write(
            "hunt.rules", b'alert http any any -> any any (msg:"caf\xe9"; classtype:odd; http.uri; content:"/"; sid:1;)'
        )
        self.write("classes", b"config classification: odd,Odd, or \xe9trange , 2\n")
        flags = "-r in.pcap --set classification-file=classes"
        alert = next(own["alert"] for own in self.without(self.hunt("whole", flags)) if "alert" in own)
        self.assertEqual((alert["signature"], alert["category"]), (r"caf\xe9", r"Odd, or \xe9trange"))
        self.assertIn(rb"caf\xe9 [**] [Classification: Odd, or \xe9trange] [Priority: 2]", self.read("whole/fast.log"))
        self.run_shards(flags, 2)
        self.expect_one_run("merged", 2)

    def test_a_shard_may_have_nothing_to_do(self):
        self.write("in.pcap", pcap(traffic(4, 40)))
        self.assertTrue(self.sids(self.hunt("whole", "-r in.pcap --independent")))
        self.run_shards("-r in.pcap --independent", 2)
        self.expect_one_run("merged", 2)

    def test_a_tunnel_is_shared_by_what_it_carries(self):
        inner = [
            own for i in range(20) for own in session(80, [b"GET /evil HTTP/1.0\r\n\r\n"], client=f"192.168.1.{i}")
        ]
        header = bytes.fromhex("0800000000000100")
        self.write("in.pcap", pcap(recorded([ethernet(ipv4(17, udp(header + own, port=4789))) for own in inner])))
        self.assertEqual(self.sids(self.hunt("whole", "-r in.pcap")), [1] * 20)
        self.assertTrue(all(map(self.sids, self.run_shards("-r in.pcap", 2))))
        self.expect_one_run("merged", 2)

    def test_only_all_the_finished_shards_of_one_hunt_are_merged(self):
        self.rotate("in", traffic(3, 30), 200)
        self.run_shards("-r in", 2)
        self.hunt("other", "-r in/0.pcap --shard 1/2")
        journal = self.read("s1/shard.jsonl")
        self.write("killed/shard.jsonl", journal[:-20])
        self.write("damaged/shard.jsonl", journal.replace(b'"at"', b'"to"'))
        cases = {
            "s0": "shard 1/2 is missing",
            "s0 s1 s0": "shard 0 is given twice",
            "s0 other": "s0 and other are not of one hunt",
            "s0 killed": "the shard in killed has not finished",
            "s0 damaged": "is damaged",
            "s0 in": "cannot read in/shard.jsonl",
        }
        for folders, cause in cases.items():
            self.assertIn(cause, self.merge(*folders.split(), "-l", "merged", status=1))
            self.assertEqual(list(self.folder.glob("merged/*")), [])
        self.assertIn("s0/eve.json is there already", self.merge("s0", "s1", "-l", "s0", status=1))

    def test_rules_that_reach_across_shards_are_counted_in_a_warning(self):
        self.hunt("s0", "-r in.pcap --shard 0/2")
        self.assertNotIn("Warning", self.last.text)
        self.write("hunt.rules", 'alert tcp any any -> any any (content:"a"; xbits:isset,seen,track ip_src; sid:1;)')
        self.hunt("s0", "-r in.pcap --shard 0/2")
        self.assertRegex(self.last.text, "Warning: 1 rules test a host's bits")


if __name__ == "__main__":
    unittest.main()
