"""Runs `baleen encrypt` and `baleen decrypt`."""

import struct
import unittest

from application_case import DEMO, ApplicationCase
from frames import (
    ARP,
    ESP,
    FRAGMENT,
    ICMP,
    ICMPV6,
    TCP,
    UDP,
    V4,
    V6,
    echo,
    ethernet,
    ipv4,
    ipv6,
    pcap,
    pppoe,
    pseudo_header,
    recorded,
    tcp,
    udp,
)

WRAPPED, IN_PLACE = ("gcm", "cbc", "ecb"), ("ctr", "cfb", "ofb")
SECRET = b"the krill are at the shelf"
LONG = udp(SECRET * 4)


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at:][1:]


def options_before(protocol):
    return bytes([protocol, 0, 1, 4, 0, 0, 0, 0])


# The first three are plain IPv4, whose checksums a test can verify without a decoder.
FRAMES = {
    "TCP": ethernet(ipv4(TCP, tcp(SECRET))),
    "UDP of odd size": ethernet(ipv4(UDP, udp(SECRET + b"!"))),
    "ICMP": ethernet(ipv4(ICMP, echo(SECRET))),
    "whole blocks": ethernet(ipv4(UDP, udp(SECRET.ljust(40)))),
    "no payload": ethernet(ipv4(TCP, tcp(b""))),
    "Ethernet padding": ethernet(ipv4(UDP, udp(b"x"))).ljust(60, b"\xaa"),
    "a trailer": ethernet(ipv4(UDP, udp(SECRET))) + b"\1\2\3\4",
    "IP options": ethernet(ipv4(TCP, tcp(SECRET), options=b"\x94\x04\0\0")),
    "TSO": ethernet(ipv4(TCP, tcp(SECRET * 400), length=0)),
    "TSO over IPv6": ethernet(ipv6(TCP, tcp(SECRET * 400, V6), length=0)),
    "IPv6": ethernet(ipv6(UDP, udp(SECRET, V6))),
    "ICMPv6": ethernet(ipv6(ICMPV6, echo(SECRET, V6))),
    "extension headers": ethernet(ipv6(0, options_before(60) + options_before(TCP) + tcp(SECRET, V6))),
    "first fragment": ethernet(ipv4(UDP, LONG[:56], fragment=0x2000)),
    "last fragment": ethernet(ipv4(UDP, LONG[56:], fragment=7)),
    "lone IPv6 fragment": ethernet(ipv6(FRAGMENT, struct.pack("!BxHI", UDP, 56, 9) + LONG[56:])),
    "VLANs": ethernet(ipv4(UDP, udp(SECRET)), vlans=(7, 8)),
    "PPPoE": pppoe(ipv4(TCP, tcp(SECRET))),
    "IPv6 in PPPoE": pppoe(ipv6(UDP, udp(SECRET, V6))),
    "IP in IP": ethernet(ipv4(4, ipv4(UDP, udp(SECRET)))),
    "VXLAN": ethernet(ipv4(UDP, udp(b"\x08\0\0\0\0\0\1\0" + ethernet(ipv4(UDP, udp(SECRET))), port=4789))),
    "another's ESP": ethernet(ipv4(ESP, bytes(range(8)) + SECRET)),
    "an unknown protocol": ethernet(ipv4(253, SECRET)),
    "bad IP checksum": ethernet(flipped(ipv4(UDP, udp(SECRET)), 10)),
    "bad TCP checksum": ethernet(ipv4(TCP, flipped(tcp(SECRET), 16))),
    "no UDP checksum": ethernet(ipv4(UDP, udp(SECRET)[:6] + bytes(2) + SECRET)),
    "snapped": ethernet(ipv4(TCP, tcp(SECRET * 9))),
    "snapped in a header": ethernet(ipv4(TCP, tcp(SECRET))),
    "ARP": ARP,
}
SNAP_LENGTHS = {"snapped": 96, "snapped in a header": 40}
VARIED = [
    record._replace(frame=record.frame[: SNAP_LENGTHS.get(name)])
    for name, record in zip(FRAMES, recorded(FRAMES.values()), strict=True)
]


def sums_to_zero(data):
    return int.from_bytes(data + bytes(len(data) % 2), "big") % 0xFFFF == 0


class CipherCase(ApplicationCase):
    def encrypt(self, flags=""):
        return self.baleen(f"encrypt -r in.pcap -w sealed.pcap --key-file key {flags}")

    def decrypt(self, flags="", status=0):
        return self.baleen(f"decrypt -r sealed.pcap -w out.pcap --key-file key {flags}", status)


class RoundTrips(CipherCase):
    def test_each_mode_hides_and_restores_every_kind_of_packet(self):
        self.write("in.pcap", pcap(VARIED))
        for mode, bits in zip(WRAPPED + IN_PLACE, (128, 192, 256) * 2, strict=True):
            with self.subTest(mode):
                self.encrypt(f"--mode {mode} --key-bits {bits}")
                sealed = dict(zip(FRAMES, (record.frame for record in self.records("sealed.pcap")), strict=True))
                self.assertEqual([name for name, frame in sealed.items() if SECRET[:12] in frame], [])
                self.check_headers(sealed, mode)
                self.decrypt(f"--mode {mode} --key-bits {bits}")
                restored = zip(FRAMES, self.records(), VARIED, strict=True)
                self.assertEqual([name for name, found, wanted in restored if found != wanted], [])
                self.assertEqual(self.read("out.pcap"), self.read("in.pcap"))

    def check_headers(self, sealed, mode):
        self.assertEqual(sealed["ARP"], ARP)
        self.assertFalse(sums_to_zero(sealed["bad IP checksum"][14:34]))
        self.assertEqual(int.from_bytes(sealed["PPPoE"][18:20], "big"), len(sealed["PPPoE"]) - 20)
        for name, protocol in (("TCP", TCP), ("UDP of odd size", UDP), ("ICMP", ICMP)):
            header, carried = sealed[name][14:34], sealed[name][34:]
            self.assertEqual(header, ipv4(ESP if mode in WRAPPED else protocol, carried)[:20], name)
            covered = carried if protocol == ICMP else pseudo_header(V4, protocol, len(carried)) + carried
            self.assertTrue(mode in WRAPPED or sums_to_zero(covered), name)
        if mode in IN_PLACE:
            self.assertEqual(list(map(len, sealed.values())), [len(record.frame) for record in VARIED])
            self.assertEqual(sealed["no UDP checksum"][40:42], bytes(2))

    def test_the_snap_length_grows_with_the_packets(self):
        self.write("in.pcap", pcap((r._replace(frame=r.frame[:96]) for r in DEMO), snap_length=96))
        self.encrypt()
        longest = max(len(record.frame) for record in self.records("sealed.pcap"))
        self.assertGreaterEqual(struct.unpack_from("<I", self.read("sealed.pcap"), 16)[0], longest)
        self.decrypt()
        self.assertEqual(self.records(), self.records("in.pcap"))

    def test_an_ip_checksum_of_all_ones_stays_valid(self):
        """It is the other form of zero, which RFC 1141's way of updating a checksum yields."""
        header = FRAMES["TCP"][14:34]
        identification = (int.from_bytes(header[4:6], "big") + int.from_bytes(header[10:12], "big")) % 0xFFFF
        header = header[:4] + struct.pack("!H", identification) + header[6:10] + b"\xff\xff" + header[12:]
        self.assertTrue(sums_to_zero(header))
        self.write("in.pcap", pcap(recorded([ethernet(header + tcp(SECRET))])))
        self.encrypt()
        self.assertTrue(sums_to_zero(self.records("sealed.pcap")[0].frame[14:34]))
        self.decrypt()
        self.assertEqual(self.read("out.pcap"), self.read("in.pcap"))

    def test_nanoseconds_are_cut_with_a_warning(self):
        frame = FRAMES["TCP"]
        record = struct.pack("<4I", 1, 123_456_789, len(frame), len(frame)) + frame
        self.write("in.pcap", struct.pack("<I", 0xA1B23C4D) + pcap([])[4:] + record)
        self.assertIn(b"cut to microseconds", self.encrypt().stderr)
        self.decrypt()
        self.assertEqual(self.read("out.pcap")[24:], struct.pack("<2I", 1, 123_456) + record[8:])

    def test_a_tcp_checksum_of_all_ones_is_restored_in_place(self):
        frame = FRAMES["TCP"]
        self.write("in.pcap", pcap(recorded([frame[:50] + b"\xff\xff" + frame[52:]])))
        self.encrypt("--mode ctr")
        self.decrypt("--mode ctr")
        self.assertEqual(self.read("out.pcap"), self.read("in.pcap"))

    def test_through_pipes_and_with_a_fresh_salt_each_time(self):
        one, other = (self.baleen("encrypt -r - -w - --key-file key", stdin=pcap(DEMO)).stdout for _ in range(2))
        self.assertNotEqual(one[-16:], other[-16:])
        self.assertEqual(self.baleen("decrypt -r - -w - --key-file key", stdin=one + other[24:]).stdout, pcap(DEMO * 2))

    def test_a_packet_too_long_to_wrap_does_not_leave(self):
        self.write("in.pcap", pcap(recorded([ethernet(ipv4(UDP, udp(bytes(65500)))), ARP])))
        result = self.baleen("encrypt -r in.pcap -w out.pcap --key-file key", status=1)
        self.assertRegex(result.text, r"too long to be wrapped\D*1\b")
        self.assertEqual([record.frame for record in self.records()], [ARP])


class Keys(CipherCase):
    def test_an_editor_cannot_change_the_key(self):
        self.encrypt()
        self.write("key", b"\xef\xbb\xbf" + self.read("key").strip() + b" \r\n\r\n")
        self.decrypt()
        self.assertEqual(self.records(), DEMO)

    def test_another_key_mode_or_size_opens_nothing(self):
        self.encrypt()
        self.write("other", "another key of 16 bytes or more")
        for flags in ("--key-file other", "--mode cbc", "--key-bits 256"):
            with self.subTest(flags):
                self.assertRegex(self.decrypt(flags, status=1).text, rf"not of this key\D*{len(DEMO)}\b")
                self.assertEqual(self.records(), [])

    def test_an_altered_packet_is_dropped_alone(self):
        self.encrypt()
        self.write("sealed.pcap", flipped(self.read("sealed.pcap"), -20))
        self.assertRegex(self.decrypt(status=1).text, r"altered\D*1\b")
        self.assertEqual(self.records(), DEMO[:-1])

    def test_refusals(self):
        self.write("short", "hunter2\n")
        for flags, cause in (
            ("-w out.pcap", "--key-file"),
            ("--key-file key", "needs -w"),
            ("-w out.pcap --key-file short", "short has fewer than 16 bytes"),
            ("-w out.pcap --key-file key --mode xts", "--mode takes gcm.* not 'xts'"),
            ("-w - --key-file key --mode ctr", "--salt-file"),
        ):
            self.refuses(f"encrypt -r in.pcap {flags}", cause)
        self.assertFalse((self.folder / "out.pcap").exists())

    def test_the_key_file_is_never_overwritten(self):
        key = self.read("key")
        self.refuses("encrypt -r in.pcap -w key --key-file key", "key")
        self.assertEqual(self.read("key"), key)


class SaltFiles(CipherCase):
    def test_it_lies_beside_the_capture_unless_it_is_named(self):
        self.encrypt("--mode ctr")
        (self.folder / "sealed.pcap.salt").rename(self.folder / "moved")
        self.refuses("decrypt -r sealed.pcap -w out.pcap --key-file key --mode ctr", "sealed.pcap.salt: No such file")
        self.decrypt("--mode ctr --salt-file moved")
        self.assertEqual(self.records(), DEMO)

    def test_it_betrays_another_key_or_mode(self):
        self.encrypt("--mode ofb")
        self.write("other", "another key of 16 bytes or more")
        for flags, cause in (
            ("--key-file other --mode ofb", "made with another key"),
            ("--key-file key --mode ctr", "is for ofb-128, not for ctr-128"),
            ("--key-file key --mode ofb --salt-file other", "other is not a salt file"),
        ):
            self.refuses(f"decrypt -r sealed.pcap -w out.pcap {flags}", cause)

    def test_a_named_one_is_never_replaced(self):
        self.encrypt("--mode ctr --salt-file salt")
        self.refuses("encrypt -r in.pcap -w more.pcap --key-file key --mode ctr --salt-file salt", "salt exists")
        self.refuses("run --chain encrypt,encrypt -r in.pcap -w more.pcap --key-file key --mode ctr", "only once")
        self.decrypt("--mode ctr --salt-file salt")
        self.assertEqual(self.records(), DEMO)

    def test_it_goes_with_the_capture_that_was_written_last(self):
        self.encrypt("--mode ctr")
        self.refuses("decrypt -r sealed.pcap -w out.pcap --key-file key", "are in ctr-128, so --mode")
        self.encrypt()
        self.refuses("decrypt -r sealed.pcap -w out.pcap --key-file key --mode ctr", "sealed.pcap.salt: No such file")

    def test_a_refused_run_leaves_the_earlier_salt(self):
        self.write("sealed.pcap.salt", "earlier")
        self.refuses("encrypt -r absent.pcap -w sealed.pcap --key-file key --mode ctr", "absent.pcap")
        self.assertEqual(self.read("sealed.pcap.salt"), b"earlier")

    def test_it_never_replaces_the_key_file(self):
        key = self.read("key")
        self.refuses("encrypt -r in.pcap -w sealed.pcap --key-file key --mode ctr --salt-file key", "key")
        self.assertEqual(self.read("key"), key)


if __name__ == "__main__":
    unittest.main()
