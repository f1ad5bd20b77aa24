"""`filter` writes the records that tcpdump does."""

from .records import difference, records_in
from .trial import Findings, Trial, output_of

EXPRESSIONS = (
    "",
    "ip",
    "ip6",
    "tcp",
    "udp",
    "arp or icmp or icmp6",
    "not tcp and not udp",
    "port 53",
    "tcp dst port 80",
    "src port https",
    "udp portrange 1024-20000",
    "tcp and not (port 80 or 443)",
    "net 10.0.0.0/8",
    "src net 192.168.0.0/16 and not dst net 192.168.0.0/16",
    "dst net 0.0.0.0 mask 128.0.0.0",
    "host 8.8.8.8 or 192.168.1.1",
    "ip6 and net 2000::/3",
    "ip6 proto 17",
    "ip6 protochain 6",
    "ip protochain 17",
    "ether multicast",
    "ether broadcast or ip multicast",
    "ether[5] & 1 = 1",
    "ether proto 0x86dd",
    "ip or (vlan and udp)",
    "udp or (mpls and ip)",
    "tcp port 25 or (pppoes and ip)",
    "less 64",
    "greater 1000",
    "len >= 100 and len <= 300",
    "len % 7 = 3",
    "tcp[tcpflags] == tcp-syn",
    "tcp[tcpflags] & (tcp-fin|tcp-rst) != 0",
    "tcp[12] >> 4 > 5",
    "tcp[4:4] > tcp[8:4]",
    "tcp[((tcp[12] & 0xf0) >> 2):4] = 0x47455420",
    "tcp[(tcp[12] >> 4) * 4:2] = 0x1603",
    "tcp and ip[2:2] - ((ip[0] & 0xf) << 2) - ((tcp[12] & 0xf0) >> 2) != 0",
    "udp port 53 and udp[10] & 0x80 = 0",
    "udp[8] & 0xc0 = 0x80 and udp[4:2] > 100",
    "icmp[icmptype] != icmp-echo",
    "ip[6] & 0x40 != 0",
    "ip[6:2] & 0x3fff != 0",
    "ip[8] < 64",
    "(ip[12:4] ^ ip[16:4]) & 3 = 1",
    "ip[2:2] / (ip[4:2] & 3) > 100",
    "-ip[8] & 0xff | 1 > 150",
    "ip6[6] = 6 and ip6[53] & 0x08 != 0",
    "ether[1200] > 127 or udp",
    "ether[len - 1] = 0",
)


def check(trial: Trial) -> Findings:
    findings = Findings()
    for expression in EXPRESSIONS:
        wanted = records_in(output_of("tcpdump", "--nano", "-r", trial.capture, "-w", "-", "--", expression))
        found = records_in(trial.baleen("filter", "-r", trial.capture, "-w", "-", "--", expression))
        findings.count("expressions")
        findings.count("that take something", bool(wanted))
        findings.count("records", len(wanted))
        if fault := difference(found, wanted):
            findings.disagreements.append(f"'{expression}': {fault}")
    return findings
