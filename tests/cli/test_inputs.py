"""Runs the program on captures and rules as people keep them."""

import bz2
import gzip
import lzma
import os
import re
import struct
import subprocess
import tarfile
import unittest

from demo_case import HEADER_SIZE, RULES, DemoCase


def packed_by(program):
    return lambda data: subprocess.run([program, "-c"], input=data, capture_output=True, check=True).stdout


COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": packed_by("zstd"),
    "lz4": packed_by("lz4"),
}


def unnamed(log):
    return re.sub(r',"pcap_filename":"[^"]*"', "", log)


class Inputs(DemoCase):
    def records(self):
        rest = self.bytes[HEADER_SIZE:]
        while rest:
            size = 16 + struct.unpack_from("<I", rest, 8)[0]
            yield rest[:size]
            rest = rest[size:]

    def test_compressed_captures_are_known_by_their_bytes(self):
        for name, compress in COMPRESSORS.items():
            with self.subTest(name):
                joined = compress(self.bytes[:500]) + compress(self.bytes[500:])
                self.assertEqual(self.inspect(self.write("capture", joined)), (0, self.wanted, ""))

    def test_standard_input_and_pipes(self):
        for name in ("-", "/dev/stdin"):
            for data in (self.bytes, gzip.compress(self.bytes)):
                self.assertEqual(self.inspect(name, stdin=data, flags=["--batch-size", "4K"]), (0, self.wanted, ""))
        for data, cause in ((b"", "too short"), (b"text " * 10, "not a pcap")):
            status, _, errors = self.inspect("-", stdin=data)
            self.assertEqual(status, 1)
            self.assertRegex(errors, f"standard input: .*{cause}")

    def test_a_folder_is_one_timeline_whatever_its_names(self):
        records = list(self.records())
        for i in range(0, len(records), 2):
            compress = [bytes, *COMPRESSORS.values()][i // 2 % 6]
            self.write(
                f"ring/trace{(i // 2 + 5) % (len(records) // 2 + 1)}",
                compress(self.bytes[:HEADER_SIZE] + b"".join(records[i : i + 2])),
            )
        self.write("ring/README", b"These were recorded on the second floor.")
        self.write("ring/.DS_Store", b"\0")
        status, alerts, errors = self.inspect(self.folder / "ring")
        self.assertEqual((status, unnamed(alerts)), (0, self.wanted))
        self.assertRegex(errors, r"\AWarning: .*README is left out: it is not a pcap.*\n\Z")

    def test_a_damaged_file_is_named_and_the_others_are_read(self):
        self.write("archive/a.pcap", self.bytes[:HEADER_SIZE] + b"\xff" * 9000)
        self.write("archive/b.pcap", self.bytes)
        self.write("archive/c.pcap.gz", gzip.compress(self.bytes)[:30])
        status, alerts, errors = self.inspect(self.folder / "archive", flags=["--batch-size", "4K"])
        self.assertEqual((status, unnamed(alerts)), (1, self.wanted))
        self.assertRegex(errors, "a.pcap: the record at byte 24 is corrupt")
        self.assertRegex(errors, "c.pcap.gz: it is cut short")

    def test_a_cut_capture_of_a_folder_is_named(self):
        self.write("ring/a.pcap", self.bytes + bytes(5))
        status, alerts, errors = self.inspect(self.folder / "ring")
        self.assertEqual((status, alerts), (0, self.wanted))
        self.assertIn("a.pcap ends in the middle of a record", errors)

    def test_a_cut_archive_keeps_what_was_read(self):
        filler = struct.pack("<4I", 0, 0, 1000, 1000)
        whole = self.bytes + b"".join(filler + os.urandom(1000) for _ in range(1000))
        status, alerts, errors = self.inspect(self.write("cut.gz", gzip.compress(whole)[:-5000]))
        self.assertEqual((status, alerts), (1, self.wanted))
        self.assertIn("cut.gz: it is cut short", errors)

    def test_rules_in_a_folder_an_archive_or_a_compressed_file(self):
        lines = [line for line in RULES.read_bytes().splitlines(keepends=True) if not line.startswith(b"#")]
        self.write("rules/a.rules", b"".join(lines[:2]))
        self.write("rules/more/b.rules", b"".join(lines[2:]))
        self.write("rules/empty.rules", b"")
        self.write("rules/._a.rules", b"\0\5\26\7")
        self.write("rules/LICENSE", b"not a rule")
        with tarfile.open(self.folder / "download.tar.gz", "w:gz") as archive:
            archive.add(self.folder / "rules", "rules")
        self.write("packed/all.rules.gz", gzip.compress(RULES.read_bytes()))
        for name in ("rules", "download.tar.gz", "packed", "packed/all.rules.gz"):
            with self.subTest(name):
                self.assertEqual(self.inspect(rules=self.folder / name), (0, self.wanted, ""))

    def test_a_dataset_in_an_archive_of_rules(self):
        self.write(
            "rules/a.rules", b"alert ip any any -> any any (ip.dst; dataset:isset,hosts,type ipv4,load h.lst; sid:7;)"
        )
        for address, alerts in ((b"203.0.113.80", True), (b"203.0.113.81", False)):
            self.write("rules/h.lst", address)
            with tarfile.open(self.folder / "download.tar.gz", "w:gz") as archive:
                archive.add(self.folder / "rules", "./rules")
            status, log, errors = self.inspect(rules=self.folder / "download.tar.gz")
            self.assertEqual((status, errors, '"signature_id":7' in log), (0, "", alerts))

    def test_a_folder_or_archive_without_rules_is_an_error(self):
        self.write("nothing/LICENSE", b"not a rule")
        with tarfile.open(self.folder / "nothing.tgz", "w:gz") as archive:
            archive.add(self.folder / "nothing", "nothing")
        for name in ("nothing", "nothing.tgz"):
            status, _, errors = self.inspect(rules=self.folder / name)
            self.assertEqual(status, 1)
            self.assertRegex(errors, f"{name}.* holds no .rules file")


if __name__ == "__main__":
    unittest.main()
