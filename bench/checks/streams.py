"""Puts together what the two ends of each TCP and UDP flow sent, from packets that tshark has decoded."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

from .trial import tshark_fields

FIN, SYN, RST, ACK = 0x01, 0x02, 0x04, 0x10
TCP_NUMBERS = ("tcp.flags", "tcp.seq_raw", "tcp.ack_raw")
# The silence that ends a flow in the stock configuration. Baleen's clock for it ticks in whole seconds.
TIMEOUTS = {"TCP": {"new": 60, "established": 600, "closed": 60}, "UDP": {"new": 30, "established": 300}}

End = tuple[str, int]
Key = tuple[str, End, End]


def key_of(protocol: str, one: End, other: End) -> Key:
    low, high = sorted((str(ip_address(address)), port) for address, port in (one, other))
    return protocol, low, high


class Packet(NamedTuple):
    number: int
    second: int
    key: Key
    sender: End
    payload: bytes
    flags: int = 0
    sequence: int = 0
    acknowledged: int = 0


def packets_in(capture: Path) -> Iterator[Packet]:
    """A frame in a tunnel over UDP gives two: the tunnel's own, and the one that it carries."""
    fields = ["frame.time_epoch", "frame.protocols", "ip.src", "ip.dst", "ipv6.src", "ipv6.dst"]
    fields += [f"{protocol}.{name}" for protocol in ("tcp", "udp") for name in ("srcport", "dstport", "payload")]
    fields += TCP_NUMBERS
    for number, values in enumerate(tshark_fields(capture, fields), 1):
        row = dict(zip(fields, map(iter, values), strict=True))
        second = int(float(next(row["frame.time_epoch"])))
        addresses: list[str] = []
        for layer in next(row["frame.protocols"]).split(":"):
            if layer in ("icmp", "icmpv6"):
                break  # What an error quotes is no packet of that flow.
            if layer in ("ip", "ipv6"):
                addresses = [next(row[f"{layer}.{end}"], "") for end in ("src", "dst")]
            if layer not in ("tcp", "udp") or not addresses:
                continue
            ports = [next(row[f"{layer}.{end}port"], "") for end in ("src", "dst")]
            if not all(ports):
                break
            sender, receiver = zip(addresses, map(int, ports), strict=True)
            payload = bytes.fromhex(next(row[f"{layer}.payload"], ""))
            numbers = [int(next(row[name], "") or "0", 0) for name in TCP_NUMBERS if layer == "tcp"]
            yield Packet(number, second, key_of(layer.upper(), sender, receiver), sender, payload, *numbers)


class Stream:
    """One direction of a TCP connection. Of bytes that are sent twice, the first stand."""

    def __init__(self, start: int) -> None:
        self.start = start
        self.released = 0
        self.acknowledged = 0
        self.has_ended = False
        self.waiting: list[tuple[int, bytes]] = []

    def offset_of(self, sequence: int) -> int:
        return (sequence - self.start + 2**31) % 2**32 - 2**31

    def release(self, is_last: bool = False) -> bytes:
        """A gap is passed over once the receiver has acknowledged it, since then it is only the capture's."""
        self.waiting.sort(key=lambda segment: segment[0])
        data = b""
        while self.waiting and (is_last or self.waiting[0][0] <= max(self.released, self.acknowledged)):
            offset, payload = self.waiting.pop(0)
            data += payload[max(self.released - offset, 0) :]
            self.released = max(self.released, offset + len(payload))
        return data


@dataclass
class Flow:
    first: Packet
    latest_second: int
    state: str = "new"
    streams: dict[End, Stream] = field(default_factory=dict)
    # With the number of the packet that released each, or 0 for the flow's end.
    chunks: list[tuple[int, bytes]] = field(default_factory=list)

    def is_over_before(self, packet: Packet) -> bool:
        is_new_syn = packet.flags & (SYN | ACK) == SYN and packet.sequence != self.first.sequence
        has_timed_out = packet.second - self.latest_second > TIMEOUTS[packet.key[0]][self.state]
        return has_timed_out or (is_new_syn and self.state == "closed")

    def add(self, packet: Packet) -> None:
        self.latest_second = packet.second
        if self.state == "new" and packet.sender != self.first.sender:
            self.state = "established"
        if data := self.reassemble(packet) if packet.key[0] == "TCP" else packet.payload:
            self.chunks.append((packet.number, data))

    def reassemble(self, packet: Packet) -> bytes:
        if packet.flags & RST:
            self.state = "closed"
            return b""
        sequence = packet.sequence + bool(packet.flags & SYN)
        stream = self.streams.setdefault(packet.sender, Stream(sequence))
        if packet.flags & ACK:
            receiver = packet.key[2] if packet.sender == packet.key[1] else packet.key[1]
            opposite = self.streams.setdefault(receiver, Stream(packet.acknowledged))
            opposite.acknowledged = max(opposite.acknowledged, opposite.offset_of(packet.acknowledged))
        if packet.payload:
            stream.waiting.append((stream.offset_of(sequence), packet.payload))
        stream.has_ended |= bool(packet.flags & FIN)
        if sum(each.has_ended for each in self.streams.values()) == 2:
            self.state = "closed"
        return stream.release()


def flows_in(capture: Path) -> list[Flow]:
    flows: list[Flow] = []
    current: dict[Key, Flow] = {}
    for packet in packets_in(capture):
        if packet.key not in current or current[packet.key].is_over_before(packet):
            current[packet.key] = Flow(packet, packet.second)
            flows.append(current[packet.key])
        current[packet.key].add(packet)
    for flow in flows:
        flow.chunks += [(0, data) for stream in flow.streams.values() if (data := stream.release(is_last=True))]
    return flows
