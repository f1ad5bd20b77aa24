#!/usr/bin/env python3
"""Writes the demo's capture: one short session for each rule in demo.rules, and one that is harmless."""

import argparse
import gzip
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from ipaddress import IPv4Address
from pathlib import Path

TCP, UDP = 6, 17
FIN, SYN, PSH, ACK = 0x01, 0x02, 0x08, 0x10
CLIENT = "192.168.1.10"
START_TIME = 1_735_732_800  # 2025-01-01 12:00 UTC


@dataclass
class Endpoint:
    address: str
    port: int
    sequence: int = 1000

    @property
    def ip(self) -> bytes:
        return IPv4Address(self.address).packed

    @property
    def mac(self) -> bytes:
        return b"\x02\x00" + self.ip


def with_checksum(data: bytes, offset: int, pseudo_header: bytes = b"") -> bytes:
    """Fills in the Internet checksum (RFC 1071), which is the negated sum of all words modulo 0xffff."""
    covered = pseudo_header + data + bytes(len(data) % 2)
    checksum = 0xFFFF - int.from_bytes(covered, "big") % 0xFFFF
    return data[:offset] + struct.pack("!H", checksum) + data[offset + 2 :]


def frame(sender: Endpoint, receiver: Endpoint, protocol: int, transport: bytes) -> bytes:
    addresses = sender.ip + receiver.ip
    pseudo_header = addresses + struct.pack("!HH", protocol, len(transport))
    ip = struct.pack("!BBHHHBBH", 0x45, 0, 20 + len(transport), 0, 0x4000, 64, protocol, 0) + addresses
    ethernet = receiver.mac + sender.mac + b"\x08\x00"
    return ethernet + with_checksum(ip, 10) + with_checksum(transport, 16 if protocol == TCP else 6, pseudo_header)


def datagram(sender: Endpoint, receiver: Endpoint, payload: bytes) -> bytes:
    return frame(sender, receiver, UDP, struct.pack("!4H", sender.port, receiver.port, 8 + len(payload), 0) + payload)


def segment(sender: Endpoint, receiver: Endpoint, flags: int, payload: bytes = b"") -> bytes:
    acknowledged = receiver.sequence if flags & ACK else 0
    header = struct.pack("!HHIIBBH4x", sender.port, receiver.port, sender.sequence, acknowledged, 0x50, flags, 65535)
    sender.sequence += len(payload) + bool(flags & (SYN | FIN))
    return frame(sender, receiver, TCP, header + payload)


def connection(client: Endpoint, server: Endpoint, requests: list[bytes], responses: list[bytes]) -> Iterator[bytes]:
    yield segment(client, server, SYN)
    yield segment(server, client, SYN | ACK)
    yield segment(client, server, ACK)
    for sender, receiver, payloads in ((client, server, requests), (server, client, responses)):
        for payload in payloads:
            yield segment(sender, receiver, PSH | ACK, payload)
        if payloads:
            yield segment(receiver, sender, ACK)
    yield segment(client, server, FIN | ACK)
    yield segment(server, client, FIN | ACK)
    yield segment(client, server, ACK)


def prefixed(width: int, data: bytes) -> bytes:
    return len(data).to_bytes(width, "big") + data


def dns_lookup(port: int, name: bytes, answer: str) -> Iterator[bytes]:
    client, server = Endpoint(CLIENT, port), Endpoint("198.51.100.53", 53)
    question = b"".join(prefixed(1, label) for label in name.split(b".")) + struct.pack("!BHH", 0, 1, 1)
    record = struct.pack("!HHHI", 0xC00C, 1, 1, 300) + prefixed(2, IPv4Address(answer).packed)
    yield datagram(client, server, struct.pack("!6H", port, 0x0100, 1, 0, 0, 0) + question)
    yield datagram(server, client, struct.pack("!6H", port, 0x8180, 1, 1, 0, 0) + question + record)


def http_download(port: int, target: bytes, page: bytes) -> Iterator[bytes]:
    body = gzip.compress(page, mtime=0)
    request = b"GET %s HTTP/1.1\r\nHost: www.example.com\r\nAccept-Encoding: gzip\r\n\r\n" % target
    head = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: %d\r\n\r\n" % len(body)
    return connection(Endpoint(CLIENT, port), Endpoint("203.0.113.80", 80), [request], [head + body])


def tls_greeting(port: int, server_name: bytes) -> Iterator[bytes]:
    extension = b"\x00\x00" + prefixed(2, prefixed(2, b"\x00" + prefixed(2, server_name)))
    cipher_suites, compression = prefixed(2, b"\xc0\x2f"), prefixed(1, b"\x00")
    hello = b"\x03\x03" + bytes(range(32)) + prefixed(1, b"") + cipher_suites + compression + prefixed(2, extension)
    record = b"\x16\x03\x01" + prefixed(2, b"\x01" + prefixed(3, hello))
    refusal = b"\x15\x03\x03" + prefixed(2, b"\x02\x28")
    return connection(Endpoint(CLIENT, port), Endpoint("203.0.113.43", 443), [record], [refusal])


def frames() -> Iterator[bytes]:
    yield from dns_lookup(50001, b"beacon.krill.example", "203.0.113.43")
    yield from http_download(50002, b"/index.html", b"<p>Nothing to see here.</p>")
    yield from http_download(50003, b"/files/../%61dmin/shell.php?cmd=id", b"<p>Not for you.</p>")
    yield from http_download(50004, b"/news.html", b"<p>News</p>" * 40 + b"<script>stealPlankton(42)</script>")
    yield from tls_greeting(50005, b"c2.krill.example")
    marker = [b"hello KRILL-", b"BACK", b"DOOR ready\n"]
    yield from connection(Endpoint(CLIENT, 50006), Endpoint("203.0.113.99", 4444), marker, [b"ok\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the pcap file to write")
    with parser.parse_args().output.open("wb") as file:
        file.write(struct.pack("<IHH8xII", 0xA1B2C3D4, 2, 4, 65535, 1))
        for index, data in enumerate(frames()):
            file.write(struct.pack("<4I", START_TIME, index * 1000, len(data), len(data)) + data)


if __name__ == "__main__":
    main()
