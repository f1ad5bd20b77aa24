"""Archives of many captures: their order, their faults, resuming, evidence, and what a person is told."""

import contextlib
import gzip
import lzma
import os
import pty
import shutil
import struct
import subprocess
import unittest

from frames import ARP, Record, demo, ethernet, ipv4, pcap, pcapng, read_pcapng, recorded, session, udp
from hunt_case import HuntCase, traffic


def spoilt(own):
    """With a bad TCP checksum."""
    return own._replace(frame=own.frame[:50] + b"\1\1" + own.frame[52:])


class Archives(HuntCase):
    def test_rotated_files_are_one_timeline_and_events_name_theirs(self):
        records = traffic(1, 200)
        self.write("whole.pcap", pcap(records))
        wanted = self.hunt("one", "-r whole.pcap")
        self.assertEqual(set(self.sids(wanted)), {1, 2, 3, 5, 6})
        self.assertNotIn("pcap_filename", wanted)
        names = []
        for i, at in enumerate(range(0, len(records), 50)):
            save = [pcap, pcapng, lambda own: gzip.compress(pcap(own)), lambda own: lzma.compress(pcapng(own))][i % 4]
            names.append(f'{["a", "a/deep", "b"][i % 3]}/{99 - i} "x".cap')
            self.write(names[-1], save(records[at : at + 50]))
        for flags in ("-r a b", "-r b -r a -r a/deep --batch-size 4K", "-r a b --batch-size 20K --threads 3"):
            log = self.hunt("many", flags)
            self.assertEqual(self.without(log, "pcap_filename"), self.without(wanted), flags)
            for own in self.without(log):
                if "pcap_cnt" in own:
                    self.assertEqual(own["pcap_filename"], names[(own["pcap_cnt"] - 1) // 50])

    def test_independent_files_give_what_each_gives_alone(self):
        first = traffic(1, 60)
        files = {
            "a.pcap": pcap(first),
            "b.pcap": pcap(first),
            "c.pcapng": pcapng(traffic(3, 30, 40_000_000)),
            "d.pcap.gz": gzip.compress(pcap(first[:100])),
            "e.pcap": pcap(first[100:]),
            "f.pcap": pcap([]),
            "g.pcap": pcap(first)[:-5],
            "h.pcap": pcap([own._replace(time_us=own.time_us % 10**9) for own in first]),
        }
        for with_bad_checksums in (False, True):
            if with_bad_checksums:
                files["i.pcap"] = pcap([spoilt(own) for own in traffic(4, 140)])
            wanted = {}
            for name, data in files.items():
                self.write(f"in/{name}", data)
                wanted[f"in/{name}"] = self.without(self.hunt("one", f"-r in/{name}"), "flow_id")
            self.assertTrue(self.sids(self.hunt("one", "-r in/a.pcap")))
            logs = {self.hunt("all", f"-r in --independent --batch-size {size}") for size in ("4K", "100K", "4M")}
            self.assertEqual(len(logs), 1)
            found = {name: [] for name in wanted}
            for own in self.without(logs.pop(), "flow_id"):
                found[own.pop("pcap_filename")].append(own)
            self.assertEqual(found, wanted)

    def test_many_small_files_share_batches(self):
        for i in range(1500):
            self.write(f"in/{i}.pcap", pcap(recorded(session(80, [b"GET /evil HTTP/1.0\r\n\r\n"]))))
        self.assertEqual(self.sids(self.hunt("logs", "-r in --independent --profile")), [1] * 1500)
        self.assertRegex(self.last.text, r" report, run \d times")
        self.write("in/700.pcap", pcap(map(spoilt, recorded(session(80, [b"x"] * 1100)))))
        self.assertEqual(self.sids(self.hunt("logs", "-r in --independent --profile")), [1] * 1499)
        self.assertRegex(self.last.text, r" report, run 1?\d times")

    def test_a_file_is_placed_by_its_first_packet_however_late_that_comes(self):
        records = traffic(1, 60)
        self.write("whole.pcap", pcap(records))
        self.write("in/b.pcap", pcap(records[:200]))
        later = pcapng(records[200:])
        secrets = struct.pack("<II", 10, 300_012) + bytes(300_000) + struct.pack("<I", 300_012)
        self.write("in/a.pcapng", later[:48] + secrets + later[48:])
        self.assertEqual(
            self.without(self.hunt("many", "-r in"), "pcap_filename"), self.without(self.hunt("one", "-r whole.pcap"))
        )

    def test_what_cannot_be_read_is_named_and_the_rest_goes_on(self):
        whole = pcap(recorded(session(80, [b"GET /evil HTTP/1.0\r\n\r\n"])))
        self.write("in/good.pcap", whole)
        self.write("in/cut.pcap", whole + b"\0" * 9)
        self.write("in/notes.txt", "These were recorded on the second floor.")
        self.write("in/just-opened.pcap", "")
        self.assertEqual(self.sids(self.hunt("logs", "-r in --independent")), [1, 1])
        self.assertRegex(self.last.text, "Warning: the capture in/cut.pcap ends in the middle")
        self.write("in/text.pcap.gz", gzip.compress(b"This is no capture, whatever its name."))
        self.assertEqual(self.sids(self.hunt("logs", "-r missing.pcap in --independent", status=1)), [1, 1])
        self.assertRegex(
            self.last.text, "Error: .* missing.pcap: No such file(.|\n)*Error: .* in/text.pcap.gz: it is not"
        )


class Evidence(HuntCase):
    def expect_the_same_alerts(self, flags):
        self.hunt("logs", flags + " --evidence found")
        self.hunt("again", "-r found")
        self.assertEqual(self.read("again/fast.log"), self.read("logs/fast.log"))
        return read_pcapng(self.read("found"))

    def test_it_has_the_flows_that_raise_the_alerts_again(self):
        records = traffic(7, 300)
        self.rotate("in", records, 400)
        found = self.expect_the_same_alerts("-r in")
        self.assertEqual(set(self.sids(self.read("again/eve.json").decode())), {1, 2, 3, 5, 6})

        def port_of(own):
            return max(struct.unpack_from("!HH", own.frame, 34))

        ports = set(map(port_of, found))
        self.assertEqual(found, [own for own in records if port_of(own) in ports])
        self.assertFalse([own for own in found if b"GET / " in own.frame])

    def test_it_has_fragments_tunnels_and_alerts_at_the_end_of_a_flow(self):
        self.write(
            "hunt.rules",
            'alert udp any any -> any any (content:"NEEDLE"; sid:1;)\n'
            'alert tcp any any -> any any (content:"NEEDLE"; flow:only_stream; sid:2;)',
        )
        datagram = udp(b"x" * 20 + b"NEEDLE")
        vxlan = udp(bytes.fromhex("0800000000000100") + ethernet(ipv4(17, udp(b"NEEDLE", port=7))), port=4789)
        frames = [ethernet(ipv4(17, datagram[:16], fragment=0x2000)), ethernet(ipv4(17, datagram[16:], fragment=2))]
        frames += [ethernet(ipv4(17, vxlan)), *session(81, [b"NEEDLE"])[:4]]
        self.write("in.pcap", pcap(recorded([*frames, ARP, *session(82, [b"nothing"])])))
        self.assertEqual([own.frame for own in self.expect_the_same_alerts("-r in.pcap")], frames)
        self.assertEqual([self.read("found").count(b"[1:%d:0]" % sid) for sid in (1, 2)], [2, 1])

    @unittest.skipUnless(shutil.which("tshark"), "tshark is not installed")
    def test_tshark_reads_the_alerts_as_comments(self):
        self.rotate("in", traffic(8, 40), 100)
        log = self.hunt("logs", "-r in --evidence found.pcapng")
        command = ["tshark", "-r", "found.pcapng", "-Y", "frame.comment", "-T", "fields", "-e", "frame.comment"]
        comments = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=True).stdout
        alerts = [own["alert"] for own in self.without(log) if "alert" in own]
        self.assertEqual(comments.splitlines(), [f"[1:{own['signature_id']}:0] {own['signature']}" for own in alerts])

    def test_it_never_replaces_a_capture(self):
        self.rotate("in/day", traffic(9, 5), 100)
        self.write("elsewhere.pcap", self.read("in/day/0.pcap"))
        (self.folder / "in/link.pcap").symlink_to("../elsewhere.pcap")
        for name in ("in/day/0.pcap", "elsewhere.pcap", "hunt.rules"):
            self.refuses(self.hunt_line("logs", f"-r in --evidence {name}"), "is the input")
            self.refuses(self.hunt_line("logs", f"-r in --evidence {name} --resume"), "is the input")
        self.refuses(self.hunt_line("logs", "-r - --evidence found"), "a pipe does not allow")


class ForAPerson(HuntCase):
    def test_the_closing_table_has_the_top_rules_and_hosts(self):
        targets = [(b"/evil", "192.168.1.1"), (b"/evil", "192.168.1.2"), (b"/loud", "192.168.1.3")]
        frames = [
            frame for own, host in targets for frame in session(80, [b"GET %s HTTP/1.0\r\n\r\n" % own], client=host)
        ]
        self.write("in.pcap", pcap(recorded(frames)))
        self.hunt("logs", "-r in.pcap")
        self.assertRegex(
            self.last.text,
            "Top rules:\n +2  sid 1: plain\n +1  sid 3: limited\nTop hosts:\n +3  203.0.113.1\n +1  192.168.1.1\n",
        )
        self.assertNotIn("Hint", self.last.text)

    def test_a_hint_names_the_likely_cause_of_silence(self):
        frames = session(80, [b"GET /evil HTTP/1.0\r\n\r\n"], [b"HTTP/1.0 200 OK\r\n\r\n"])
        cases = [
            (frames[3:], "no handshakes", "stream.midstream=true"),
            ([own for own in frames if own[26] == 192], "one direction only", "stream.async-oneside=true"),
            (
                session(80, [b"x"], client="198.51.100.1"),
                "is in HOME_NET",
                "vars.address-groups.HOME_NET=198.51.100.0/24",
            ),
        ]
        for own, hint, remedy in cases:
            self.write("in.pcap", pcap(recorded(own)))
            self.hunt("logs", "-r in.pcap")
            self.assertRegex(self.last.text, f"Hint: .*{hint}.*--set {remedy.split('=')[0]}")
            self.assertEqual(self.last.text.count("Hint"), 1)
            self.hunt("logs", f"-r in.pcap --set {remedy}")
            self.assertNotIn("Hint", self.last.text)

    def test_a_terminal_gets_a_progress_bar_and_a_file_does_not(self):
        self.write("in.pcap", pcap([Record(ARP, demo.START_TIME * 10**6, len(ARP))] * 500))
        self.hunt("logs", "-r in.pcap")
        self.assertNotIn("\r", self.last.text)
        reader, terminal = pty.openpty()
        command = self.command(self.hunt_line("logs", "-r in.pcap --batch-size 4K"))
        subprocess.run(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
        os.close(terminal)
        shown = ""
        with contextlib.suppress(OSError):  # which is how a terminal ends
            while part := os.read(reader, 65536):
                shown += part.decode()
        os.close(reader)
        self.assertRegex(shown, r"^\r\[#+ +\] +14%  \d+:\d\d:\d\d left .* Gbit/s  0 alerts.*\r\x1b\[K$")


if __name__ == "__main__":
    unittest.main()
