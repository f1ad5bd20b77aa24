"""No output replaces a file that the run reads, or shares a file with another that it would spoil."""

import unittest

from application_case import ApplicationCase


def naming_rule(dataset, sid=1):
    return f"alert tls any any -> any any (tls.sni; dataset:{dataset},type string; sid:{sid};)\n"


class Clashes(ApplicationCase):
    def expect_kept(self, name, line):
        before = self.read(name)
        self.refuses(line, f"{name} is the input")
        self.assertEqual(self.read(name), before)

    def test_every_file_of_the_configuration_and_the_rules_is_kept(self):
        files = {
            "more.yaml": "stats: {enabled: no}\n",
            "thresholds": "suppress gen_id 1, sig_id 9\n",
            "classes": "config classification: a,A,1\n",
            "categories": "1,Bad,bad\n",
            "reputations": "10.0.0.1,1,99\n",
            "rules/names": "YQ==\n",
            "rules/a.rules": naming_rule("isset,names,load names"),
        }
        for name, text in files.items():
            self.write(name, text)
        self.write(
            "c.yaml",
            "include: more.yaml\nthreshold-file: thresholds\nclassification-file: classes\n"
            "reputation-categories-file: categories\nreputation-files: [reputations]\n",
        )
        run = "-r in.pcap -c c.yaml -S rules"
        self.baleen(run)
        for name in files:
            self.expect_kept(name, f"{run} --evidence {name}")
            self.expect_kept(name, f"{run} --set outputs.0.fast.append=no --set outputs.0.fast.filename={name}")

    def test_patterns_keys_and_salts_are_kept(self):
        self.write("l7/web.pat", "web\n^get\n")
        for flag in ("-w", "--events"):
            self.expect_kept("l7/web.pat", f"classify -r in.pcap --patterns l7 {flag} l7/web.pat")
        self.write("k.salt", self.read("key"))
        for mode in ("ctr", "gcm"):
            self.expect_kept("k.salt", f"encrypt -r in.pcap --mode {mode} --key-file k.salt -w k")
        self.baleen("encrypt -r in.pcap --mode ctr --key-file key -w sealed --salt-file sealed.salt")
        self.expect_kept("sealed.salt", "decrypt -r sealed --mode ctr --key-file key -w sealed.salt")

    def test_a_saved_dataset_has_a_file_to_itself(self):
        run = "-r in.pcap -S a.rules --set default-data-dir=."
        for name in ("in.pcap", "a.rules"):
            self.write("a.rules", naming_rule(f"set,a,save {name}"))
            self.expect_kept(name, run)
        for rules in (naming_rule("set,a,save eve.json"), naming_rule("set,a,save x") + naming_rule("set,b,save x", 2)):
            self.write("a.rules", rules)
            self.refuses(run, "cannot take two outputs")

    def test_a_dataset_may_be_saved_where_it_was_read_and_among_the_rules(self):
        self.write("rules/a.rules", naming_rule("set,a,state seen"))
        for alerts in (1, 0):
            said = self.baleen("-r in.pcap -S rules --set default-data-dir=rules --set outputs.0.fast.append=no").text
            self.assertEqual(self.read("fast.log").count(b"\n"), alerts, said)

    def test_a_run_that_fails_leaves_the_last_evidence(self):
        self.write("a.rules", "alert tcp any any -> any any (sid:1;)")
        self.baleen("-r in.pcap -S a.rules --evidence hits")
        evidence = self.read("hits")
        self.refuses("-r in.pcap -S a.rules -l other --evidence hits --set outputs.0.fast.filename=/dev/full", "space")
        self.assertEqual(self.read("hits"), evidence)


if __name__ == "__main__":
    unittest.main()
