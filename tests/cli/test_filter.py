"""Runs `baleen filter`, and with it the ways of writing packets that all commands share."""

import gzip
import unittest

from application_case import BACKDOOR, DEMO, DNS, TLS, ApplicationCase
from frames import (
    ARP,
    RAW_IP,
    UDP,
    V6,
    Record,
    ethernet,
    ipv4,
    ipv6,
    pcap,
    pcapng,
    read_pcap,
    read_pcapng,
    recorded,
    udp,
)

RAW = [Record(ipv4(UDP, udp(b"raw", port=port)), DEMO[-1].time_us + port, 31, RAW_IP) for port in (53, 54)]


class Printing(ApplicationCase):
    def test_a_line_for_each_packet_and_nothing_else(self):
        result = self.baleen("filter -r in.pcap udp or 'tcp[tcpflags] == tcp-syn' and not port 80")
        lines = [
            "12:00:00.000000 IP 192.168.1.10.50001 > 198.51.100.53.53: UDP, length 38",
            "12:00:00.001000 IP 198.51.100.53.53 > 192.168.1.10.50001: UDP, length 54",
            "12:00:00.032000 IP 192.168.1.10.50005 > 203.0.113.43.443: Flags [S], seq 1000, win 65535, length 0",
            "12:00:00.042000 IP 192.168.1.10.50006 > 203.0.113.99.4444: Flags [S], seq 1000, win 65535, length 0",
        ]
        self.assertEqual(result.stdout.decode().splitlines(), lines)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["in.pcap", "key"])

    def test_without_an_expression_every_frame_is_printed(self):
        self.write("in.pcap", pcap(recorded([ARP, ethernet(ipv6(UDP, udp(b"six", V6))), b"short"])))
        arp, six, _ = self.baleen("filter -r in.pcap").stdout.decode().splitlines()
        self.assertRegex(arp, "ARP.* who-has 10.0.0.2 tell 10.0.0.1")
        self.assertIn("IP6 2001:db8::1.4000 > 2001:db8::2.9: UDP, length 3", six)

    def test_stats_count_what_is_taken(self):
        text = self.baleen("filter -r in.pcap --stats not port 80").text
        for name, records in (("IPv4", DNS + TLS + BACKDOOR), ("TCP", TLS + BACKDOOR), ("DNS", DNS)):
            size = sum(record.wire_size for record in records)
            self.assertRegex(text, rf"\n +{name} +{len(records)} +{len(records) / 24:.1%} +{size}\n")
        self.assertNotRegex(text, "HTTP |Flags")


class Writing(ApplicationCase):
    def test_to_a_file_in_order_whatever_the_batches(self):
        many = recorded([record.frame for record in DEMO] * 20)
        self.write("in.pcap", pcap(many))
        self.baleen("filter -r in.pcap -w out.pcap --batch-size 4K not udp")
        self.assertEqual(self.read("out.pcap"), pcap(record for i, record in enumerate(many) if i % len(DEMO) >= 2))

    def test_from_a_pipe_to_a_pipe(self):
        result = self.baleen("filter -r - -w - port 443", stdin=gzip.compress(pcap(DEMO)))
        self.assertEqual(result.stdout, pcap(TLS))

    def test_an_expression_from_a_file(self):
        self.write("filter.bpf", "# lookups\r\nudp or\r\n  port 4444  # and the rest\r\n")
        self.baleen("filter -r in.pcap -w out.pcap -F filter.bpf")
        self.assertEqual(self.records(), DNS + BACKDOOR)

    def test_the_length_of_a_snapped_packet_is_that_on_the_wire(self):
        snapped = [record._replace(frame=record.frame[:60]) for record in DEMO]
        self.write("in.pcap", pcap(snapped, snap_length=60))
        self.baleen("filter -r in.pcap -w out.pcap greater 100")
        self.assertEqual(self.read("out.pcap"), pcap([r for r in snapped if r.wire_size >= 100], snap_length=60))

    def test_an_empty_result_is_a_capture_of_the_same_link_type(self):
        self.write("raw.pcap", pcap(RAW, RAW_IP))
        self.baleen("filter -r raw.pcap -w out.pcap tcp")
        self.assertEqual(self.read("out.pcap"), pcap([], RAW_IP))
        self.baleen("filter -r out.pcap -w out.pcapng")
        self.assertEqual(read_pcapng(self.read("out.pcapng")), [])
        self.assertEqual(self.baleen("filter -r out.pcapng").stdout, b"")
        for cut in (24, 45):
            self.write("raw.pcap", pcap(RAW, RAW_IP, 1500)[:cut])
            self.baleen("filter -r raw.pcap -w out.pcap")
            self.assertEqual(self.read("out.pcap"), pcap([], RAW_IP, 1500))

    def test_only_pcapng_takes_mixed_link_types(self):
        self.write("mixed.pcapng", pcapng(DEMO + RAW))
        self.baleen("filter -r mixed.pcapng -w out.pcapng port 53")
        self.assertEqual(read_pcapng(self.read("out.pcapng")), DNS + RAW[:1])
        self.assertEqual(read_pcap(self.baleen("filter -r mixed.pcapng -w - port 54").stdout), RAW[1:])
        self.refuses("filter -r mixed.pcapng -w out.pcap port 53", r"out.pcap: pcap holds one link type.*\.pcapng")

    def test_packets_that_an_expression_cannot_apply_to_are_a_fault(self):
        self.write("mixed.pcapng", pcapng(DNS + RAW))
        result = self.baleen("filter -r mixed.pcapng -w out.pcap not ether broadcast", status=1)
        self.assertRegex(result.text, r"does not apply to their link type\D*2\b")
        self.assertEqual(self.records(), DNS)


class Refusals(ApplicationCase):
    def test_the_input_is_never_overwritten(self):
        (self.folder / "link.pcap").symlink_to("in.pcap")
        for output in ("-w ./in.pcap", "--dump link.pcap"):
            self.refuses(f"filter -r in.pcap {output}", "is the input")
        self.assertEqual(self.records("in.pcap"), DEMO)

    def test_a_file_of_an_input_folder_is_never_overwritten(self):
        self.write("ring/a.pcap", pcap(DNS))
        self.write("ring/b.pcap", pcap(TLS))
        self.refuses("filter -r ring -w ring/b.pcap", "input")
        self.assertEqual(self.records("ring/b.pcap"), TLS)

    def test_no_output_goes_into_another_kind_of_input(self):
        self.write("ring/a.pcap", pcap(DNS))
        self.write("udp.bpf", "udp")
        self.write("c.yaml", "%YAML 1.1\n---\nstats: {enabled: no}\n")
        self.write("none.rules", "")
        for line in (
            "classify -r ring --events ring/a.pcap",
            "filter -F udp.bpf -r in.pcap -w udp.bpf",
            "filter -c c.yaml -r in.pcap -w c.yaml",
            "-r in.pcap -S none.rules --set outputs.1.eve-log.filename=in.pcap",
        ):
            self.refuses(line, "is the input")
        self.refuses("run --chain detect -S none.rules -r in.pcap -w eve.json", "cannot take two outputs")
        for _ in range(2):
            self.baleen("classify -r ring -l ring")
        self.assertEqual((self.records("ring/a.pcap"), self.records("in.pcap")), (DNS, DEMO))

    def test_a_refused_run_leaves_an_earlier_output(self):
        self.write("out.pcap", "earlier")
        self.refuses("filter -r in.pcap -w out.pcap tcp prot 80", "the filter 'tcp prot 80' is invalid")
        self.refuses("filter -r absent.pcap -w out.pcap", "absent.pcap: No such file")
        self.assertEqual(self.read("out.pcap"), b"earlier")

    def test_an_output_that_cannot_be_written(self):
        self.refuses("filter -r in.pcap -w absent/out.pcap", "absent/out.pcap: No such file")
        self.refuses("filter -r in.pcap -w /dev/full", "No space left")
        self.refuses("filter -r in.pcap -w out.pcap --dump out.pcap", "cannot take two outputs")


if __name__ == "__main__":
    unittest.main()
