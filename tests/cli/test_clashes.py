"""No output replaces a file that the run reads, or shares a file with another that it would spoil."""

import os
import subprocess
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

    def test_a_declared_state_is_read_whatever_else_the_set_names(self):
        self.write("seed", "YQ==\n")
        self.write("seen", "Yg==\n")
        self.write("c.yaml", "default-data-dir: .\ndatasets: {my_names: {type: string, load: seed, state: seen}}")
        self.write("a.rules", naming_rule("set,my_names"))
        self.assertIn("datasets.my-names.load is ignored", self.baleen("-r in.pcap -c c.yaml -S a.rules").text)
        self.assertIn(b"Yg==", self.read("seen").split())
        self.assertEqual(len(self.read("seen").split()), 2)

    def test_a_state_that_cannot_be_read_is_not_replaced(self):
        self.write("a.rules", naming_rule("set,a,state seen"))
        command = self.command("-r in.pcap -S a.rules --set default-data-dir=.")
        command.remove("--no-rule-cache")
        if os.geteuid() == 0:
            command = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", *command]
        options = {"cwd": self.folder, "env": {**os.environ, "XDG_CACHE_HOME": str(self.folder)}, "text": True}
        subprocess.run(command, capture_output=True, check=True, **options)
        self.write("seen", "Yg==\n")
        (self.folder / "seen").chmod(0)
        self.assertRegex(subprocess.run(command, capture_output=True, **options).stderr, "seen: Permission denied")
        (self.folder / "seen").chmod(0o600)
        self.assertEqual(self.read("seen"), b"Yg==\n")

    def test_messages_stay_out_of_a_capture_on_standard_output(self):
        wanted = self.baleen("filter -r in.pcap -w - tcp").stdout
        for name in ("/dev/stdout", "/dev/fd/1"):
            self.assertEqual(self.baleen(f"filter -r in.pcap -w {name} tcp").stdout, wanted)
            self.refuses(f"-r in.pcap --evidence {name}", "not standard output")

    def test_a_shard_keeps_its_journal(self):
        self.refuses("-r in.pcap --shard 0/1 --evidence shard.jsonl", "cannot take two outputs")

    def test_a_run_that_fails_leaves_the_last_evidence(self):
        self.write("a.rules", "alert tcp any any -> any any (sid:1;)")
        self.baleen("-r in.pcap -S a.rules --evidence hits")
        evidence = self.read("hits")
        self.refuses("-r in.pcap -S a.rules -l other --evidence hits --set outputs.0.fast.filename=/dev/full", "space")
        self.assertEqual(self.read("hits"), evidence)


if __name__ == "__main__":
    unittest.main()
