"""A long table's steps are laid out for LibreOffice to work out whole columns at once, with the same results."""

from itertools import pairwise

import pytest
from openpyxl.formula.translate import Translator

import sheetbal
from sheetbal.core.span import Span
from sheetbal.sheets.live import fill_down
from support.books import FORMULAS, model_sheets, parameters, save
from support.live import LiveBook, is_error

ROWS = 130
ODD_SHEET = "IF(A5, 2"
COLUMNS = {
    "cost": "floor(price * (shop.up/100)^(id // 4))",
    "spent": "cumsum(cost)",
    "left": "next(left, 0) + cost",
    "twice": "(price + shop.fee) // 3 + (cost + shop.fee) // 3",
    "rank": "1 + count(r for r in items if r.price > price)",
    "said": f"\"IF(A20,\" & cost & \"),'out__live'!A9 7\" & '{ODD_SHEET}'!B1",
}
SHEETS = {
    "items": [["id", "price"], *([n, n * n % 97 + 1] for n in range(1, ROWS + 1))],
    "shop": parameters(up=115, fee=2),
    ODD_SHEET: [["luck", 4]],
    "Formulas": [
        FORMULAS,
        *(["items", "column", name, text] for name, text in COLUMNS.items()),
        ["items", "value", "dearest", "max(cost + shop.fee)"],
        ["items", "warn", "affordable", "cost < 20000"],
    ],
}
EDITS = [{("shop", "B2"): 120, ("items", "B70"): 500}, {("shop", "B3"): -9, (ODD_SHEET, "B1"): 5}]


@pytest.mark.parametrize("most_columns", [fill_down.MOST_COLUMNS, 12])
def test_every_cell_follows(tmp_path, programs, monkeypatch, most_columns):
    monkeypatch.setattr(fill_down, "MOST_COLUMNS", most_columns)
    book = LiveBook(save(tmp_path / "source.xlsx", SHEETS), tmp_path / "live.xlsx")
    assert len(COLUMNS) + 2 < book.opened["out__live"].max_column <= most_columns
    # The prices are shown too, the value is on two sheets, and the warning on one.
    totals = 3
    for program in (opener(book.path) for opener in programs):
        for edits in EDITS:
            assert book.judge(program, edits) == {"followed": ROWS * (len(COLUMNS) + 1) + totals}
        program.type({("shop", "B2"): 1.15})
        assert all(map(is_error, program.read("out_items", Span.parse(f"C2:F{ROWS + 1}")).values()))


def test_each_column_of_a_curve_is_one_formula_filled_down(tmp_path):
    sheets = model_sheets("progression", maxLevel=300, costNum=1021, costDen=1000, rateNum=1011, rateDen=1000)
    book = LiveBook(save(tmp_path / "source.xlsx", sheets), tmp_path / "live.xlsx")
    columns = [
        it for it in book.opened["out__live"].iter_cols(min_col=2, min_row=30, max_row=301) if it[0].data_type == "f"
    ]
    assert len(columns) > 6
    for above, below in (pair for column in columns for pair in pairwise(column)):
        assert Translator(above.value, above.coordinate).translate_formula(below.coordinate) == below.value
        assert "IF(" not in below.value
    assert sheetbal.load(book.path).build() == book.path.read_bytes()
