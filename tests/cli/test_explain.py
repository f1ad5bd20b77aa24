"""--explain, on the demo's capture."""

import subprocess
import unittest

from demo_case import BALEEN, HEADER_SIZE, RULES, DemoCase

SHELL = 'http.uri; content:"/admin/"; '


class Explain(DemoCase):
    def explain(self, rule, *flags, capture=None, status=0):
        rules = self.write("one.rules", rule.encode())
        command = [BALEEN, "-r", capture or self.capture, "-S", rules, "-l", self.folder, "--no-rule-cache"]
        result = subprocess.run([*command, "--explain", "7", *flags], capture_output=True, text=True, timeout=100)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout + result.stderr

    def closest(self, *arguments, **options):
        return self.explain(*arguments, **options).split("did not alert:\n")[1].split("\n  TCP")[0]

    def test_names_the_content_that_failed_and_its_bytes(self):
        said = self.closest(f'alert http any any -> any any ({SHELL} content:"SHELL"; within:5; bsize:>1; sid:7;)')
        self.assertIn('fails content:"SHELL"; within:5;\n', said)
        self.assertRegex(said, r'after a match that ends at 7\n +"/admin/shell.php\?')

    def test_counts_no_alert_of_another_gid(self):
        said = self.explain(
            'alert tcp any any -> any any (content:"absent"; sid:7;)\nalert tcp any any -> any any (gid:3; sid:7;)'
        )
        self.assertIn(" 0  none, and alerted", said)

    def test_a_modifier_belongs_to_its_content(self):
        said = self.closest(
            'alert http any any -> any any (content:"/admin/"; http_uri; content:"PUT"; http_method; sid:7;)'
        )
        self.assertRegex(said, 'fails content:"PUT"; http_method;\n.*\n +"GET"')

    def test_names_why_the_rule_never_ran(self):
        for header, options, cause in [
            ("any any -> $HOME_NET any", "", "fails the destination $HOME_NET, which is [192.168.0.0/16"),
            ("any any -> any 81", "", "fails the destination port 81"),
            ("any any -> any any", "flow:not_established;", "fails flow:not_established;"),
            ("any any -> any any", 'http.cookie; content:"a";', "the flow never had that buffer"),
            ("any any -> any any", "flowbits:isset,seen;", "earlier matches: flowbits:isset,seen;"),
        ]:
            self.assertIn(cause, self.closest(f"alert http {header} ({SHELL} {options} sid:7;)"))
        backdoor = 'alert tcp any any -> any any (flow:to_client; content:"KRILL-BACKDOOR"; sid:7;)'
        self.assertIn("fails flow:to_client;", self.closest(backdoor))
        self.assertIn("beyond stream.reassembly.depth", self.explain(backdoor, "--set", "stream.reassembly.depth=4"))

    def test_notes_a_missing_handshake_and_bad_checksums(self):
        rule = f"alert http any any -> any any ({SHELL} sid:7;)"
        records, rest = [], self.bytes[HEADER_SIZE:]
        while rest:
            size = 16 + int.from_bytes(rest[8:12], "little")
            records.append(rest[:size])
            rest = rest[size:]
        protocol, flags, checksum = 16 + 23, 16 + 47, 16 + 50
        late = [record for record in records if record[protocol] != 6 or not record[flags] & 2]
        spoilt = [record[:checksum] + b"\x12\x34" + record[checksum + 2 :] for record in records]
        for kept, note in [(late, "no handshake was seen"), (spoilt, "bad TCP checksum were left out")]:
            capture = self.write("changed.pcap", self.bytes[:HEADER_SIZE] + b"".join(kept))
            self.assertIn(note, self.closest(rule, capture=capture))

    def test_leaves_the_logs_and_the_summary_as_they_are(self):
        self.assertEqual(self.inspect(flags=["--explain", "1000002"]), (0, self.wanted, ""))
        self.assertRegex(self.explain(RULES.read_text().replace("sid:1000002", "sid:7")), " 1  none, and alerted")

    def test_refuses_what_it_cannot_take_apart(self):
        both_ways = f'alert http any any => any any ({SHELL} http.stat_code; content:"200"; sid:7;)'
        self.assertIn("explain its two halves", self.explain(both_ways, status=1))

    def test_says_why_a_rule_is_not_loaded(self):
        self.assertIn("no rule file has the sid 7", self.explain("#alert ip any any -> any any (sid:7;)", status=1))
        self.assertRegex(
            self.explain("alert ip any any -> any any (nope; sid:7;)", status=1), "7 is not loaded: .*nope"
        )


if __name__ == "__main__":
    unittest.main()
