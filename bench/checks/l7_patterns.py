"""Reads l7-filter's pattern files, and runs them with Python's `re`."""

import re
import tarfile
from functools import cache
from pathlib import Path

# V8 regexes know only these. Within brackets a ] may come first, and a backslash escapes nothing.
TOKEN = re.compile(rb"\[(?P<negation>\^?)(?P<set>.[^]]*)\]|(?P<operator>[\^$.|()*+?])|\\?(?P<plain>.)", re.DOTALL)
BREADTHS = {b"overmatch": 3, b"file": 2, b"superset": 1, b"subset": -1}
DOUBTS = {b"great": -2, b"good": -1, b"marginal": 1, b"poor": 2}


def translate_token(token: re.Match[bytes]) -> bytes:
    if token["operator"]:
        return {b"$": rb"\Z", b"(": b"(?:"}.get(token["operator"], token["operator"])
    if token["plain"]:
        return re.escape(token["plain"])
    parts = re.findall(rb"(.)(?:-(.))?", token["set"], re.DOTALL)
    return b"[%s%s]" % (token["negation"], b"".join(rb"\x%02x-\x%02x" % (ord(a), ord(b or a)) for a, b in parts))


def translate(pattern: bytes) -> re.Pattern[bytes]:
    """l7-filter decodes each \\xHH and lowers the result before it looks for operators."""
    decoded = re.sub(rb"\\x([0-9a-fA-F]{2})", lambda escape: bytes([int(escape[1], 16)]), pattern)
    return re.compile(TOKEN.sub(translate_token, decoded.lower()), re.DOTALL)


def pattern_files(path: Path) -> dict[str, bytes]:
    def is_wanted(name: str) -> bool:
        return name.endswith(".pat") and not Path(name).name.startswith(".")

    if path.is_dir():
        return {str(file): file.read_bytes() for file in path.rglob("*") if is_wanted(file.name)}
    if not tarfile.is_tarfile(path):
        return {str(path): path.read_bytes()}
    with tarfile.open(path) as archive:
        return {
            name: file.read() for name in filter(is_wanted, archive.getnames()) if (file := archive.extractfile(name))
        }


def precedence(text: bytes) -> list[int]:
    """l7-filter leaves the order to its user. Baleen asks the narrow patterns first, and of those the better ones."""
    labels = b" ".join(re.findall(rb"#\s*(?:pattern attributes|protocol groups):(.*)", text.lower())).split()
    return [next((rank for label, rank in ranks.items() if label in labels), 0) for ranks in (BREADTHS, DOUBTS)]


class Patterns:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.regexes: list[tuple[str, re.Pattern[bytes]]] = []
        for _, text in sorted(pattern_files(path).items(), key=lambda file: (precedence(file[1]), file[0])):
            lines = text.removeprefix(b"\xef\xbb\xbf").splitlines()
            heading, pattern = (line for line in lines if not re.match(rb"\s*($|#|userspace )", line))
            name = heading.split()[0].decode()
            if name not in ("unknown", "unset"):
                self.regexes.append((name, translate(pattern)))
        # A trace repeats its payloads many times over.
        self.first_match = cache(self.search)

    def search(self, data: bytes) -> str | None:
        subject = data.replace(b"\0", b"").lower()
        return next((name for name, regex in self.regexes if regex.search(subject)), None)
