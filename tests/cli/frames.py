"""Builds frames and captures, and reads captures back."""

import struct
import sys
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).resolve().parents[2] / "examples/demo"))

import make_capture as demo  # noqa: E402

ETHERNET, RAW_IP = 1, 101
ICMP, TCP, UDP, FRAGMENT, ESP, ICMPV6 = 1, 6, 17, 44, 50, 58
V4 = ip_address("10.0.0.1").packed + ip_address("10.0.0.2").packed
V6 = ip_address("2001:db8::1").packed + ip_address("2001:db8::2").packed
MACS = bytes.fromhex("020000000002 020000000001")
ARP = MACS + bytes.fromhex("0806 0001 0800 0604 0001") + MACS[6:] + V4[:4] + bytes(6) + V4[4:]


def pseudo_header(addresses, protocol, size):
    return addresses + struct.pack("!HH", protocol, size)


def udp(payload, addresses=V4, port=9):
    data = struct.pack("!4H", 4000, port, 8 + len(payload), 0) + payload
    return demo.with_checksum(data, 6, pseudo_header(addresses, UDP, len(data)))


def tcp(payload, addresses=V4):
    data = struct.pack("!HHIIBBH4x", 4000, 80, 1, 1, 0x50, demo.ACK, 65535) + payload
    return demo.with_checksum(data, 16, pseudo_header(addresses, TCP, len(data)))


def echo(payload, addresses=V4):
    data = struct.pack("!BxxxHH", 8 if addresses == V4 else 128, 7, 1) + payload
    return demo.with_checksum(data, 2, b"" if addresses == V4 else pseudo_header(addresses, ICMPV6, len(data)))


def ipv4(protocol, payload, length=None, fragment=0, options=b"", ttl=64):
    size = 20 + len(options)
    length = size + len(payload) if length is None else length
    header = struct.pack("!BxHHHBBxx", 0x40 + size // 4, length, 77, fragment, ttl, protocol) + V4 + options
    return demo.with_checksum(header, 10) + payload


def ipv6(protocol, payload, length=None):
    return struct.pack("!IHBB", 6 << 28, len(payload) if length is None else length, protocol, 64) + V6 + payload


def ethernet(packet, vlans=()):
    tags = b"".join(struct.pack("!HH", 0x8100, vlan) for vlan in vlans)
    return MACS + tags + (b"\x08\x00" if packet[0] >> 4 == 4 else b"\x86\xdd") + packet


def pppoe(packet):
    return MACS + struct.pack("!5H", 0x8864, 0x1100, 1, 2 + len(packet), 0x21 if packet[0] >> 4 == 4 else 0x57) + packet


def session(port, requests, responses=(), client="192.168.1.10"):
    return list(demo.connection(demo.Endpoint(client, 50000), demo.Endpoint("203.0.113.1", port), requests, responses))


class Record(NamedTuple):
    frame: bytes
    time_us: int
    wire_size: int
    link_type: int = ETHERNET


def recorded(frames):
    return [Record(frame, demo.START_TIME * 10**6 + 1000 * i, len(frame)) for i, frame in enumerate(frames)]


def pcap(records, link_type=ETHERNET, snap_length=262144):
    data = struct.pack("<IHH8xII", 0xA1B2C3D4, 2, 4, snap_length, link_type)
    for frame, time_us, wire_size, _ in records:
        data += struct.pack("<4I", *divmod(time_us, 10**6), len(frame), wire_size) + frame
    return data


def pcapng(records):
    def block(kind, body):
        body += bytes(-len(body) % 4)
        return struct.pack("<II", kind, 12 + len(body)) + body + struct.pack("<I", 12 + len(body))

    links = sorted({record.link_type for record in records})
    data = block(0x0A0D0D0A, struct.pack("<IIq", 0x1A2B3C4D, 1, -1))
    data += b"".join(block(1, struct.pack("<II", link, 0)) for link in links)
    for frame, time_us, wire_size, link in records:
        data += block(6, struct.pack("<5I", links.index(link), *divmod(time_us, 2**32), len(frame), wire_size) + frame)
    return data


def read_pcap(data):
    magic, link_type = struct.unpack_from("<I16xI", data)
    assert magic == 0xA1B2C3D4
    records, at = [], 24
    while at < len(data):
        seconds, microseconds, size, wire_size = struct.unpack_from("<4I", data, at)
        at += 16 + size
        records.append(Record(data[at - size : at], seconds * 10**6 + microseconds, wire_size, link_type))
    return records


def read_pcapng(data):
    assert data.startswith(b"\n\r\r\n")
    records, links = [], []
    while data:
        kind, block_size, first_word = struct.unpack_from("<3I", data)
        if kind == 1:
            links.append(first_word)
        if kind == 6:
            high, low, size, wire_size = struct.unpack_from("<4I", data, 12)
            records.append(Record(data[28 : 28 + size], high << 32 | low, wire_size, links[first_word]))
        data = data[block_size:]
    return records
