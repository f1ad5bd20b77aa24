"""Runs `baleen firewall`, `baleen classify` and chains of the applications."""

import tarfile
import unittest

from application_case import BACKDOOR, DNS, TLS, WEB, ApplicationCase
from demo_case import RULES
from frames import ARP, ICMP, UDP, V6, echo, ethernet, ipv4, ipv6, pcap, recorded, session, udp


def applications(events):
    """By the server's port. An event goes the way of the packet that decided it."""
    return [(min(event["src_port"], event["dest_port"]), event["classify"]["application"]) for event in events]


class Firewall(ApplicationCase):
    def passed_by(self, rules):
        self.write("policy", rules)
        self.summary = self.baleen("firewall --rules policy -r in.pcap -w out.pcap").text
        return self.records()

    def test_the_first_rule_decides_and_replies_share_the_fate(self):
        rules = "default drop\nreject tcp to 203.0.113.43\nallow tcp from 192.168.0.0/16 port 50002-50005\n"
        self.assertEqual(self.passed_by(rules), WEB)
        self.assertRegex(self.summary, r" 30 .*allowed\n +24 .*dropped")

    def test_several_files_count_as_one(self):
        self.write("block", "drop tcp port 80\n")
        self.write("rest", "default allow\n")
        self.baleen("firewall --rules block --rules rest -r in.pcap -w out.pcap")
        self.assertEqual(self.records(), DNS + TLS + BACKDOOR)
        self.refuses("firewall --rules rest --rules rest -r in.pcap", "rest:1 has set the default already")

    def test_an_answer_before_its_syn_settles_nothing(self):
        syn, answer, *rest = session(80, [b"a"], [b"b"])
        records = recorded([answer, syn, *rest])
        self.write("in.pcap", pcap(records))
        self.assertEqual(self.passed_by("drop tcp port 80\ndefault allow"), [])
        self.assertEqual(self.passed_by("allow tcp port 80"), records[1:])
        self.assertEqual(self.passed_by("default allow"), records)

    def test_a_file_as_an_editor_saves_it(self):
        rules = "\ufeff# Office\r\nDROP tcp port 80, \\\r\n  443  # the web\r\n\r\ndefault allow"
        self.assertEqual(self.passed_by(rules), DNS + BACKDOOR)

    def test_ipv6_icmp_and_what_is_not_ip(self):
        six, four = ethernet(ipv6(UDP, udp(b"", V6))), ethernet(ipv4(UDP, udp(b"")))
        records = recorded([six, ethernet(ipv4(ICMP, echo(b""))), ARP, four, four[:20]])
        self.write("in.pcap", pcap(records))
        self.assertEqual(self.passed_by("default drop\nallow udp to 2001:db8::/32\nallow icmp type 8"), records[:3])

    def test_a_fragmented_datagram_is_judged_by_its_ports(self):
        for port, arrives in ((53, True), (54, False)):
            whole = udp(bytes(40), port=port)
            parts = recorded(map(ethernet, [ipv4(UDP, whole[:24], fragment=0x2000), ipv4(UDP, whole[24:], fragment=3)]))
            self.write("in.pcap", pcap(parts))
            self.assertEqual(self.passed_by("default drop\nallow udp port 53") == parts, arrives)

    def test_refusals(self):
        self.write("policy", "default drop\n\nallow tcp port 70000\n")
        self.refuses("firewall -r in.pcap --rules policy", "policy:3: .*70000")
        self.refuses("firewall -r in.pcap --rules absent", "absent: No such file")
        self.refuses("firewall -r in.pcap", "-rules")


class Classify(ApplicationCase):
    def test_each_flow_is_named_once(self):
        summary = self.baleen("classify -r in.pcap").text
        events = self.events()
        self.assertEqual(applications(events), [(53, "dns"), *[(80, "http")] * 3, (443, "tls"), (4444, "unknown")])
        del events[1]["flow_id"]
        wanted = {"timestamp": "2025-01-01T12:00:00.005000+0000", "pcap_cnt": 6, "event_type": "classify"}
        wanted |= {"src_ip": "192.168.1.10", "src_port": 50002, "dest_ip": "203.0.113.80", "dest_port": 80}
        self.assertEqual(
            events[1], wanted | {"direction": "to_server", "proto": "TCP", "classify": {"application": "http"}}
        )
        self.assertRegex(summary, " 3 .*flows of http")

    def test_patterns_match_across_segments_and_directions(self):
        self.write("l7/krill.pat", "# A greeting and its answer\r\nkrill\r\n^hello krill.*\\x0aok\r\n")
        self.write("l7/README", "not a pattern")
        with tarfile.open(self.folder / "l7.tar.gz", "w:gz") as archive:
            archive.add(self.folder / "l7", "l7")
        frames = session(7, [b"HEL", b"LO \0KR", b"ILL\n"], [b"OK"])
        frames[3:5] = frames[4], frames[3]
        self.write("in.pcap", pcap(recorded(frames + session(8, [b"hello krill\n"], [b"no"]))))
        for number, patterns in enumerate(("l7/krill.pat", "l7", "l7.tar.gz")):
            with self.subTest(patterns):
                self.baleen(f"classify -r in.pcap --patterns {patterns} --events {number}.json")
                self.assertEqual(applications(self.events(f"{number}.json")), [(7, "krill"), (8, "unknown")])

    def test_a_bad_pattern_is_named(self):
        self.write("l7/bad.pat", "bad\n(open\n")
        self.refuses("classify -r in.pcap --patterns l7", r"l7/bad.pat: a \( is not closed")


class Chains(ApplicationCase):
    def test_four_in_one_pass_however_they_are_scheduled(self):
        self.write("policy", "default allow\ndrop tcp port 80\n")
        self.write("kept.pcap", pcap(DNS + TLS + BACKDOOR))
        self.write("demo.rules", RULES.read_bytes())

        def alerts():
            events = self.events("eve.json")
            (self.folder / "eve.json").unlink()
            return sorted(event["alert"]["signature_id"] for event in events if event["event_type"] == "alert")

        self.baleen("-r kept.pcap -S demo.rules -l .")
        wanted = alerts()
        self.assertEqual(len(wanted), 3)
        for schedule in ("off", "sort", "bins", "layers"):
            with self.subTest(schedule):
                self.baleen(
                    "run --chain firewall,detect,classify,encrypt -r in.pcap -w sealed.pcap -S demo.rules -l . "
                    f"--firewall-rules policy --key-file key --schedule {schedule} --events {schedule}.json"
                )
                self.assertEqual(alerts(), wanted)
                named = applications(self.events(f"{schedule}.json"))
                self.assertEqual(named, [(53, "dns"), (443, "tls"), (4444, "unknown")])
                self.assertNotIn(b"krill", self.read("sealed.pcap"))
                self.baleen("decrypt -r sealed.pcap -w out.pcap --key-file key")
                self.assertEqual(self.read("out.pcap"), self.read("kept.pcap"))

    def test_later_modules_see_what_decrypt_restores(self):
        self.baleen("encrypt -r in.pcap -w sealed.pcap --key-file key")
        self.baleen("run --chain decrypt,filter,classify -r sealed.pcap -w out.pcap --key-file key port 443")
        self.assertEqual(self.records(), TLS)
        self.assertEqual(applications(self.events()), [(443, "tls")])

    def test_refusals(self):
        for line, cause in (
            ("run", "run needs --chain"),
            ("run --chain filter,firewal", "names 'firewal', but the modules are .*firewall"),
            ("filter --chain classify", "--chain goes with run"),
            ("filter --key-file key", "--key-file is for encrypt and decrypt"),
            ("filter --option filter.colour=red", "filter.colour"),
            ("run --chain classify,encrypt,detect --key-file key", "detect would not see what encrypt rewrites"),
        ):
            self.refuses(f"{line} -r in.pcap", cause)


if __name__ == "__main__":
    unittest.main()
