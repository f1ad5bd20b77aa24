"""`decrypt` undoes `encrypt`, and `encrypt` spoils no checksum."""

import secrets
from pathlib import Path

from .records import PCAP_FORMATS, difference, records_in
from .trial import Findings, Trial, output_of, tshark_fields

KEY_BITS_BY_MODE = {"gcm": 128, "cbc": 192, "ecb": 256, "ctr": 256, "cfb": 128, "ofb": 192}
PROTOCOLS = ("ip", "tcp", "udp", "icmp", "icmpv6")
BAD, GOOD = "0", "1"


def checksum_states(capture: Path) -> list[list[str]]:
    """Those of the outermost headers, since a tunnel's or an ICMP error's inner ones become ciphertext."""
    validation = (f"{protocol}.check_checksum:TRUE" for protocol in ("ip", "tcp", "udp"))
    rows = tshark_fields(capture, [f"{protocol}.checksum.status" for protocol in PROTOCOLS], *validation)
    return [[states[0] for states in row] for row in rows]


def compare_checksums(mode: str, before: list[list[str]], after: list[list[str]], findings: Findings) -> None:
    for number, (old_states, new_states) in enumerate(zip(before, after, strict=True), 1):
        findings.count("checksums good afterwards", new_states.count(GOOD))
        for protocol, old, new in zip(PROTOCOLS, old_states, new_states, strict=True):
            if (old, new) == (GOOD, BAD):
                findings.disagreements.append(f"{mode}: the {protocol} checksum of packet {number} went bad")


def check(trial: Trial) -> Findings:
    findings = Findings()
    key, sealed, restored = (trial.scratch / name for name in ("key", "sealed.pcap", "restored.pcap"))
    key.write_text(secrets.token_hex(32))
    original = trial.capture.read_bytes()
    # Of any other kind of file, such as a compressed one, it is the records that come back.
    is_pcap = original[:4] in PCAP_FORMATS
    plain = records_in(original if is_pcap else output_of("tcpdump", "--nano", "-r", trial.capture, "-w", "-"))
    states = checksum_states(trial.capture)
    for mode, bits in KEY_BITS_BY_MODE.items():
        flags = ("--key-file", str(key), "--mode", mode, "--key-bits", str(bits))
        trial.baleen("encrypt", "-r", trial.capture, "-w", sealed, *flags)
        trial.baleen("decrypt", "-r", sealed, "-w", restored, *flags)
        findings.count("round trips")
        findings.count("packets", len(plain))
        if fault := difference(records_in(restored.read_bytes()), plain):
            findings.disagreements.append(f"{mode}: {fault}")
        elif is_pcap and restored.read_bytes() != original:
            findings.disagreements.append(f"{mode}: the records are equal, but the files are not")
        ciphered = records_in(sealed.read_bytes())
        if len(ciphered) != len(plain):
            findings.disagreements.append(f"{mode}: {len(ciphered)} packets of {len(plain)} were written")
            continue
        changed = sum(one.frame != other.frame for one, other in zip(ciphered, plain, strict=True))
        findings.count("changed by encrypt", changed)
        if plain and not changed:
            findings.disagreements.append(f"{mode}: no packet was changed")
        compare_checksums(mode, states, checksum_states(sealed), findings)
    return findings
