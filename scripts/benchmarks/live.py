"""10,000 live cells following one edit in a real LibreOffice, beside the same curve with no guard."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import sheetbal
from benchmarks import Figure

CELLS = 10_000
NATIVE = "=INT(curve!$B$2*(curve!$B$3/curve!$B$4)^(A{row}-1))"
OURS = "floor(base * (up/down)^(level - 1))"


def _total(base: int) -> int:
    total, above, below = 0, base, 1
    for _ in range(CELLS):
        total += above // below
        above, below = above * 1001, below * 1000
    return total


def run() -> Iterator[Figure]:
    sys.path.append(str(Path(__file__).resolve().parents[2] / "tests"))
    from support.books import FORMULAS, parameters, save
    from support.calc import running_calc

    curve = parameters(base=60, up=1001, down=1000)
    rows = [FORMULAS, ["curve", "axis", "level", f"1..{CELLS}"], ["curve", "column", "cost", OURS]]
    plain = [["level", "cost"], *([row - 1, NATIVE.format(row=row)] for row in range(2, CELLS + 2))]
    with tempfile.TemporaryDirectory() as folder, running_calc(Path(folder), extension=False) as calc:
        live = save(Path(folder, "live.xlsx"), {"curve": curve, "Formulas": rows})
        live.write_bytes(sheetbal.load(live).build(live=True))
        books = [calc.open(live), calc.open(save(Path(folder, "native.xlsx"), {"curve": curve, "out_curve": plain}))]
        rounds = []
        for base in range(61, 82):
            rounds.append([calc.timed_edit(book, "curve!B2", base, f"out_curve!B2:B{CELLS + 1}") for book in books])
            if rounds[-1][0][1] != _total(base):
                raise AssertionError("the cells did not follow the edit")
        ours, native = (min(seconds for seconds, _ in times) for times in zip(*rounds, strict=True))
    yield Figure(
        f"{CELLS:,} live cells follow an edit in LibreOffice", ours, "the formula with no guard", native, 1 / 4
    )
