"""Hands the program inputs at and past the limits of docs/limits.md. Each refusal has to name its limit."""

import gzip
import os
import subprocess
import tarfile
import unittest

from application_case import ApplicationCase
from demo_case import BALEEN
from frames import RAW_IP, UDP, Record, ipv4, pcap, udp

MIB = 1 << 20


def rule(options="", source="any", sid=1):
    return f"alert ip {source} any -> any any ({options} sid:{sid};)\n"


def regex(pattern):
    return rule(f'pcre:"/{pattern}/";')


def nested(levels, middle, brackets="[]"):
    return brackets[0] * levels + middle + brackets[1] * levels


def doubling(kind, first, times):
    """Variables of which $TOP holds `first` 2**times times."""
    lines = [f'V0: "{first}"', *(f"V{i + 1}: $V{i},$V{i}" for i in range(times)), f"TOP: $V{times}"]
    return f"vars.{kind}-groups:\n" + "".join(f"  {line}\n" for line in lines)


def hosts(count):
    return " or ".join(f"host 10.0.{i >> 8}.{i & 255}" for i in range(count))


def tar_header(name, size):
    member = tarfile.TarInfo(name)
    member.size = size
    return member.tobuf()


class Limits(ApplicationCase):
    backend = "cpu"  # the limits are the host's

    def check(self, line, cases, status=1):
        """Each case is what to write to the file `input`, and what the program then says."""
        for data, words in cases:
            with self.subTest(words):
                self.write("input", data)
                text = self.baleen(line, status).text
                self.assertIn(words, text)
                self.assertLess(len(text), 4000)

    def test_rules_at_the_limits_load(self):
        rules = [
            rule(source=nested(64, "10.0.0.1")),
            rule("flowbits:set,a;" * 9999),
            rule('content:"' + "a" * 65535 + '";'),
            regex(nested(64, "a", "()")),
            regex("(?:(?:a|bc){65535}){65535}"),
        ]
        self.check("-T -S input", [(text, "1 rules successfully loaded") for text in rules], 0)

    def test_rules(self):
        cases = [
            (rule('msg:"' + "a" * 4 * MIB + '";'), "at most 4 MiB"),
            (rule("flowbits:set,a;" * 10_000), "10000 options"),
            (rule('content:"' + "a" * 65536 + '";'), "65535 bytes"),
            (rule('content:"a";' * 65), "64 tests"),
            (rule(source=nested(65, "10.0.0.1")), "more than 64 deep"),
            (rule(source="!" * 10_000 + "10.0.0.1"), "more than 64 deep"),
            (rule(source="1" * 100_000), "is not an address"),
            (regex(nested(30_000, "a", "()")), "over 64 levels"),
            (regex("a" * 65537), "64 KiB"),
            (regex("a{65536}"), "65535"),
            (regex("(a)" + "((?-2)(?-2))" * 40), "over 200000 items"),
        ]
        # A rule that is only unsupported does not fail -T.
        self.check("-T -S input", [(text + "invalid\n", words) for text, words in cases])

    def test_rule_files(self):
        cases = [
            (gzip.compress(b"x\n" * 2_000_001, 1), "more than 2000000 lines"),
            (gzip.compress(tar_header("notes", 5000 * MIB)), "more than 4 GiB"),
            (gzip.compress(tar_header("a.rules", 0) * 1000, 1) * 101, "more than 100000 files"),
            (gzip.compress(b"#" * MIB, 1) * 2000, "more than 512 MiB"),
        ]
        self.check("-T -S input", cases)

    def test_rules_from_many_small_files_keep_their_places(self):
        for sid in range(1, 4):
            self.write(f"rules/{sid}.rules", "\n" * sid + rule("nonsense;" if sid == 2 else "", sid=sid))
        self.refuses("-T -S rules", r"2\.rules:3: sid 2 is not loaded")

    def test_a_list_of_a_million_entries(self):
        for count, status in ((1_000_000, 0), (1_000_001, 1)):
            self.write("a.rules", f"alert tcp any [{','.join('1' * count)}] -> any any (sid:1;)")
            said = self.baleen("-T -S a.rules", status).text
            self.assertEqual("more than 1000000 entries" in said, status == 1)

    def test_variables(self):
        self.write("a.rules", rule(source="$TOP"))
        cases = [
            ("vars.address-groups.TOP: $TOP", "more than 64 deep"),
            (doubling("address", "any", 40), "more than 1000000 entries"),
            (doubling("address", "any" + " " * 100_000 + ",any", 40), "more than 32 MiB"),
            (doubling("port", "1:65535", 40) + "decoder.vxlan.ports: $TOP", "more than 1000000 ports"),
            (doubling("port", nested(1, " " * 1000), 40) + "decoder.vxlan.ports: $TOP", "more than 1 MiB"),
            ("vars.port-groups.TOP: $TOP\ndecoder.vxlan.ports: $TOP", "more than 64 deep"),
        ]
        self.check("-T -S a.rules -c input", cases)

    def test_configuration(self):
        for i in range(30):
            self.write(f"{i}.yaml", f"include: [{i + 1}.yaml, {i + 1}.yaml]")
        self.write("30.yaml", "")
        aliases = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))
        cases = [
            ("a: " + nested(65, ""), "over 64 levels"),
            ("a: " + nested(10_000, ""), "over 64 levels"),
            ("include: input", "over 64 levels"),
            ("include: 0.yaml", "over 1000 files"),
            (aliases, "more than 200000 settings"),
            ("a: &a " + "x" * 100_000 + "\nb: [" + "*a," * 400 + "]", "more than 32 MiB"),
            ("? " + "a." * 1000 + "a\n: 1", "longer than 1024 bytes"),
            ("#" * (4 * MIB + 1), "more than 4 MiB"),
        ]
        self.check("-T -c input", cases)

    def test_files_beside_the_rules(self):
        dataset = "ip.src; dataset:isset,d,type ip,load input,format json,value_key a,context_key c;"
        self.write("set.rules", rule(dataset))
        self.check("-T -S set.rules", [("[" * MIB, "over 128 levels")])
        self.check("-T -S set.rules", [('[{"a":"10.0.0.1","b":"\\"' + "[" * 200 + '"}]', "1 rules successfully")], 0)
        os.truncate(self.folder / "input", 3000 * MIB)
        self.refuses("-T -S set.rules", "more than 2048 MiB")

        self.write("a.rules", rule())
        thresholds = "-T -S a.rules --set threshold-file=input"
        self.check(thresholds, [("suppress gen_id 0, sig_id 0\n" * 4097, "input:4097: the line is not applied")], 0)
        self.check(thresholds, [("\n" * 2_000_001, "more than 2000000 lines")])

    def test_applications(self):
        filters = [(hosts(2000), "more than 4096 words"), (nested(20_000, "tcp", "()"), "more than 4096 words")]
        self.check("filter -r in.pcap -F input", [*filters, ("a" * (MIB + 1), "longer than 1 MiB")])
        firewall = [("allow port " + "1," * 1_000_000 + "1", "1000000 items"), ("allow" + " tcp" * MIB, "out of place")]
        self.check("firewall -r in.pcap --rules input", firewall)
        patterns = [("p\n" + "a" * 9000, "over 8192 bytes"), ("#" * (MIB + 1), "over 1 MiB")]
        self.check("classify -r in.pcap --patterns input", patterns)

    def test_a_long_filter_is_for_the_commonest_links(self):
        self.write("input", "(" * 600 + "udp" + ")" * 600)
        for link_type, status, words in ((RAW_IP, 0, "UDP, length 3"), (228, 1, "does not apply")):
            self.write("in.pcap", pcap([Record(ipv4(UDP, udp(b"raw")), 1, 31, link_type)], link_type))
            self.assertIn(words, self.baleen("filter -r in.pcap -F input", status).text)

    def test_endless_input(self):
        self.refuses("-T -c /dev/zero", "more than 4 MiB")
        self.refuses("firewall -r in.pcap --rules /dev/zero", "more than 256 MiB")
        self.refuses("encrypt -r in.pcap -w out.pcap --key-file /dev/urandom", "more than 1 MiB")
        report = subprocess.run([BALEEN, "report", "/dev/zero"], capture_output=True, cwd=self.folder, timeout=100)
        self.assertIn(b"more than 1 GiB", report.stderr)


if __name__ == "__main__":
    unittest.main()
