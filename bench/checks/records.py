"""Reads the records of a capture, in a form that does not depend on how the file spells them."""

import struct
from itertools import zip_longest
from typing import NamedTuple

# By a file's first bytes: its byte order, and the nanoseconds in its unit of time.
PCAP_FORMATS = {
    struct.pack(f"{order}I", magic): (order, unit)
    for order in "<>"
    for magic, unit in ((0xA1B2C3D4, 1000), (0xA1B23C4D, 1))
}


class Record(NamedTuple):
    time_ns: int
    wire_size: int
    frame: bytes


def records_in(pcap: bytes) -> list[Record]:
    order, unit = PCAP_FORMATS[pcap[:4]]
    header = struct.Struct(f"{order}4I")
    records = []
    at = 24
    while at < len(pcap):
        seconds, fraction, size, wire_size = header.unpack_from(pcap, at)
        at += header.size + size
        records.append(Record(seconds * 10**9 + fraction * unit, wire_size, pcap[at - size : at]))
    return records


def difference(found: list[Record], wanted: list[Record]) -> str:
    """Empty if there is none."""
    if found == wanted:
        return ""
    number = next(number for number, (one, other) in enumerate(zip_longest(found, wanted), 1) if one != other)
    return f"{len(found)} records for {len(wanted)}, which first differ at number {number}"
