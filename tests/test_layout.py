"""The folders depend one way, in the order of the table in docs/architecture.md."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def ranks():
    table = (ROOT / "docs/architecture.md").read_text().partition("| `src/` | Job |")[2].partition("\n\n")[0]
    rows = (re.findall(r"`(\w+)/`", row.split("|")[1]) for row in table.strip().splitlines())
    return {folder: rank for rank, row in enumerate(rows) for folder in row}


class Layout(unittest.TestCase):
    def test_no_file_includes_one_from_a_later_folder(self):
        rank = ranks()
        self.assertEqual(set(rank), {folder.name for folder in (ROOT / "src").iterdir()})
        wrong = []
        for path in (ROOT / "src").rglob("*.*"):
            own = path.relative_to(ROOT / "src").parts[0]
            for other in re.findall(r'#include "(\w+)/', path.read_text()):
                if other not in (own, "baleen") and rank[other] >= rank[own]:
                    wrong.append(f"{path.relative_to(ROOT)} includes from {other}")
        self.assertEqual(wrong, [])


if __name__ == "__main__":
    unittest.main()
