"""`classify` gives each flow the name that the same patterns give it here, and at the same packet."""

import json
from collections import defaultdict

from .l7_patterns import Patterns
from .streams import Flow, Key, flows_in, key_of
from .trial import Findings, Trial

DEPTH = 2048

# An application, and the packet that showed it or else 0.
Verdict = tuple[str, int]
UNKNOWN = ("unknown", 0)


def verdict_on(flow: Flow, patterns: Patterns) -> Verdict:
    sent = b""
    for number, chunk in flow.chunks:
        if len(sent) >= DEPTH:
            break
        sent += chunk
        if name := patterns.first_match(sent[:DEPTH]):
            return name, number
    return UNKNOWN


def baleens_verdicts(trial: Trial, patterns: Patterns) -> dict[Key, list[Verdict]]:
    verdicts = defaultdict(list)
    lines = trial.baleen("classify", "-r", trial.capture, "--patterns", patterns.path, "--events", "-").splitlines()
    for event in map(json.loads, lines):
        if event["proto"] in ("TCP", "UDP"):
            ends = ((event[f"{end}_ip"], event[f"{end}_port"]) for end in ("src", "dest"))
            name = event["classify"]["application"]
            verdict = UNKNOWN if name == "unknown" else (name, event.get("pcap_cnt", 0))
            verdicts[key_of(event["proto"], *ends)].append(verdict)
    return verdicts


def check(trial: Trial, patterns: Patterns) -> Findings:
    findings = Findings()
    found = baleens_verdicts(trial, patterns)
    wanted = defaultdict(list)
    for flow in flows_in(trial.capture):
        verdict = verdict_on(flow, patterns)
        wanted[flow.first.key].append(verdict)
        findings.count("flows")
        findings.count("named", verdict != UNKNOWN)
    for key in sorted(found.keys() | wanted.keys()):
        if sorted(found[key]) != sorted(wanted[key]):
            findings.disagreements.append(f"{key}: Baleen has {found[key]}, and re has {wanted[key]}")
    return findings
