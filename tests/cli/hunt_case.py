"""A test case that has an archive of rotated captures, and rules whose alerts depend on more than one flow."""

import json
import random
import shutil

from application_case import ApplicationCase
from frames import Record, demo, pcap

RULES = r"""
alert http any any -> any any (msg:"plain"; http.uri; content:"/evil"; sid:1;)
alert http any any -> any any (msg:"third"; http.uri; content:"/scan"; \
  threshold:type threshold,track by_src,count 3,seconds 900; sid:2;)
alert http any any -> any any (msg:"limited"; http.uri; content:"/loud"; \
  threshold:type limit,track by_rule,count 2,seconds 100; sid:3;)
alert http any any -> any any (msg:"marks"; http.uri; content:"/login"; \
  xbits:set,in,track ip_pair,expire 900; noalert; sid:4;)
alert http any any -> any any (msg:"marked"; http.uri; content:"/admin"; xbits:isset,in,track ip_pair; sid:5;)
alert udp any any -> any any (msg:"beacon"; content:"beacon"; \
  detection_filter:track by_dst,count 4,seconds 900; sid:6;)
"""
CONFIGURATION = """
outputs:
  - fast: {enabled: yes}
  - eve-log: {enabled: yes, types: [alert, http, flow, stats]}
"""
TARGETS = ["/evil", "/scan", "/scan", "/loud", "/login", "/admin", *["/"] * 12]


def traffic(seed, sessions, pause_us=300_000):
    """Sessions among a few hosts, several of them under way at any time."""
    chance = random.Random(seed)
    records = []
    for i in range(sessions):
        client = demo.Endpoint(f"192.168.1.{chance.randint(1, 4)}", 1024 + i)
        server = demo.Endpoint(f"203.0.113.{chance.randint(1, 4)}", 80)
        request = f"GET {chance.choice(TARGETS)} HTTP/1.1\r\nHost: a.test\r\n\r\n".encode()
        frames = demo.connection(client, server, [request[:6], request[6:]], [b"HTTP/1.1 204 None\r\n\r\n"])
        if chance.random() < 0.1:
            frames = [demo.datagram(client, server, b"beacon")]
        start_us = demo.START_TIME * 10**6 + i * pause_us
        records += [Record(frame, start_us + n * (pause_us + 7), len(frame)) for n, frame in enumerate(frames)]
    return sorted(records, key=lambda record: record.time_us)


class HuntCase(ApplicationCase):
    def setUp(self):
        super().setUp()
        self.write("hunt.rules", RULES)
        self.write("hunt.yaml", CONFIGURATION)

    def rotate(self, folder, records, size):
        for at in range(0, len(records), size):
            self.write(f"{folder}/{at // size}.pcap", pcap(records[at : at + size]))

    def hunt_line(self, logs, flags):
        return f"-S hunt.rules -c hunt.yaml -l {logs} {flags}"

    def hunt(self, logs, flags, status=0):
        """Gives eve.json, from a fresh folder."""
        shutil.rmtree(self.folder / logs, ignore_errors=True)
        self.last = self.baleen(self.hunt_line(logs, flags), status)
        return self.read(f"{logs}/eve.json").decode()

    def without(self, log, *keys):
        """Gives the records other than the statistics, less some of their members."""
        records = map(json.loads, log.splitlines())
        return [{k: v for k, v in own.items() if k not in keys} for own in records if own["event_type"] != "stats"]

    def sids(self, log):
        return [own["alert"]["signature_id"] for own in self.without(log) if own["event_type"] == "alert"]
