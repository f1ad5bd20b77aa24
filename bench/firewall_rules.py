"""Makes up a site's firewall rules for the addresses of make-trace, whose flows run between 10/8 and 48/8."""

import random
from ipaddress import IPv4Network

SERVICES = (
    *(f"tcp {port}" for port in (22, 25, 80, 110, 143, 443, 445, 554, 993, 1494, 1521, 3306, 3389, 5432, 8080)),
    *(f"udp {port}" for port in (53, 123, 161, 443, 500, 514, 5060)),
    *("tcp 80,443,8080", "tcp 1024-65535", "tcp 6000-6063", "udp 16384-32767", "tcp,udp 137-139"),
)

# How often a shape is drawn, and the lengths of its source and destination prefixes. Length 0 is any address.
SHAPES = (
    (30, (32,), (32,)),  # one host to another
    (25, (20, 22, 24), (24, 28, 32)),  # an office to its servers
    (15, (0,), (20, 22, 24, 32)),  # a public service
    (15, (18, 20, 24), (0,)),  # what a network may reach
    (15, (10, 12, 14), (10, 12, 14)),  # between sites
)


def firewall_rules(count: int, seed: int) -> str:
    """The narrow shapes come first, the wide ones overlap, and one rule in twenty drops. The default is to allow."""
    draw = random.Random(seed)

    def prefix(first_byte: int, lengths: tuple[int, ...]) -> str:
        length = draw.choice(lengths)
        return str(IPv4Network((first_byte << 24 | draw.getrandbits(24), length), strict=False)) if length else "any"

    lines = ["default allow"]
    shapes = draw.choices(SHAPES, [shape[0] for shape in SHAPES], k=count)
    for _, sources, destinations in sorted(shapes, key=SHAPES.index):
        near, far = (10, 48) if draw.random() < 0.8 else (48, 10)
        protocols, ports = draw.choice(SERVICES).split()
        action = "drop" if draw.random() < 0.05 else "allow"
        lines.append(f"{action} {protocols} from {prefix(near, sources)} to {prefix(far, destinations)} port {ports}")
    return "\n".join(lines) + "\n"
