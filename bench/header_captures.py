"""Writes captures whose frames have one size and differ only in their kinds of header. They have no checksums."""

import itertools
import random
import struct
from pathlib import Path

FRAME_SIZE = 128
FRAMES_IN_BLOCK = 8192  # after which the frames repeat

ICMP, TCP, UDP, ICMPV6, SCTP = 1, 6, 17, 58, 132
LINKS = ("plain", "VLAN", "QinQ", "MPLS", "PPPoE")
NETWORKS = ("IPv4", "IPv4 with options", "IPv6", "IPv6 with an extension")

Kind = tuple[str, str, int]

UNIFORM: list[Kind] = [("plain", "IPv4", TCP)]
MIXED: list[Kind] = list(itertools.product(LINKS, NETWORKS, (TCP, UDP, ICMP, SCTP)))


def link_header(link: str, is_ipv6: bool) -> bytes:
    ether_type = 0x86DD if is_ipv6 else 0x0800
    words = {
        "plain": [ether_type],
        "VLAN": [0x8100, 7, ether_type],
        "QinQ": [0x88A8, 3, 0x8100, 7, ether_type],
        "MPLS": [0x8847, 0x0001, 0x0140],
        "PPPoE": [0x8864, 0x1100, 1, FRAME_SIZE - 20, 0x57 if is_ipv6 else 0x21],
    }[link]
    return bytes.fromhex("020000000002 020000000001") + struct.pack(f"!{len(words)}H", *words)


def network_header(network: str, protocol: int, size: int, draw: random.Random) -> bytes:
    if network.startswith("IPv4"):
        options = b"" if network == "IPv4" else bytes([1, 1, 1, 0])
        addresses = b"\x0a" + draw.randbytes(3) + b"\x30" + draw.randbytes(3)
        return struct.pack("!BxH4xBB2x", 0x45 + len(options) // 4, size, 64, protocol) + addresses + options
    protocol = ICMPV6 if protocol == ICMP else protocol
    extension = b"" if network == "IPv6" else struct.pack("!BxBB4x", protocol, 1, 4)
    addresses = b"".join(bytes.fromhex("20010db8") + draw.randbytes(12) for _ in range(2))
    return struct.pack("!B3xHBB", 0x60, size - 40, 60 if extension else protocol, 64) + addresses + extension


def frame(kind: Kind, draw: random.Random) -> bytes:
    link, network, protocol = kind
    is_ipv6 = network.startswith("IPv6")
    head = link_header(link, is_ipv6)
    head += network_header(network, protocol, FRAME_SIZE - len(head), draw)
    ports = struct.pack("!HH", draw.randrange(49152, 65536), draw.choice((22, 53, 80, 443)))
    head += {
        TCP: ports + struct.pack("!IIBBH", 1, 1, 0x50, 0x10, 0xFFFF),
        UDP: ports + struct.pack("!H", FRAME_SIZE - len(head)),
        ICMP: bytes([128 if is_ipv6 else 8]),
        SCTP: ports,
    }[protocol]
    return head.ljust(FRAME_SIZE, b"\0")


def write_capture(path: Path, kinds: list[Kind], frames: int, seed: int) -> Path:
    draw = random.Random(seed)
    header = struct.pack("<4I", 1_760_000_000, 0, FRAME_SIZE, FRAME_SIZE)
    block = b"".join(header + frame(draw.choice(kinds), draw) for _ in range(min(frames, FRAMES_IN_BLOCK)))
    with path.open("wb") as file:
        file.write(struct.pack("<IHH8xII", 0xA1B2C3D4, 2, 4, 262144, 1))
        for first in range(0, frames, FRAMES_IN_BLOCK):
            file.write(block[: (frames - first) * (len(header) + FRAME_SIZE)])
    return path
