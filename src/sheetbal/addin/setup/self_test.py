"""Trying the installed add-in in a real Excel, on a scratch workbook in an instance of its own."""

from __future__ import annotations

import io
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import floor
from pathlib import Path
from typing import Any

import xlwings as xw

from sheetbal.addin.excel.document import cell_from
from sheetbal.core.findings import Finding, Problem
from sheetbal.core.grid import Odd
from sheetbal.core.text import Text
from sheetbal.files.xlsx.document import editing
from sheetbal.files.xlsx.stored import store_results

FAILED = Problem(
    "self-test-failed",
    Text("{what}: expected {expected}, but Excel gave {found}", "{what}：应为 {expected}，但 Excel 给出的是 {found}"),
    Text(
        "let Excel run add-ins (File > Options > Trust Center), run sheetbal addin install; if it stays, report it",
        "请允许 Excel 运行加载项（文件 > 选项 > 信任中心）并运行 sheetbal addin install；如果问题依旧，请反馈",
    ),
)
STOPPED = Problem("self-test-failed", Text("the self-test stopped: {reason}", "自检中断：{reason}"), FAILED.hint)
_PASSED = Text("Self-test passed: {what}", "自检通过：{what}")
_PARAMETERS = (
    ("field", "value", "value:hard"),
    ("model", "progression"),
    ("maxLevel", 12),
    ("baseCost", 60, 90),
    ("costNum", "=70*2"),
    ("costDen", 100),
    ("baseRatePerMinute", 12),
    ("rateNum", 115),
    ("rateDen", 100),
    ("unlockEveryLevels", 3),
)
_NEWEST_CALCULATION = 191029
_CALLS = (
    "=SHEETBAL_COST(5)",
    "=SHEETBAL_COST(5,progression!A1:B10)",
    "=SHEETBAL_COST(200)",
    '=INDEX(SHEETBAL_TABLE("progression"),6,2)',
    "=SHEETBAL_COST(2.6)",
    "=SHEETBAL_CHECK()",
)
_MANY_ROWS = 70_000
"""More than the 65,535 that some releases of Excel take from a function."""
_LONG_LEVEL = 2000
"""Its cost has more than 255 digits."""

_Trial = tuple[str, object, object]
"""What is tried, what it should give, and what it gave."""


def self_test(addin: Path) -> Iterator[Text | Finding]:
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, xw.App(visible=False) as app:
            # An Excel that a program starts doesn't load XLSTART.
            app.api.Workbooks.Open(str(addin))
            trials = _Trials(app.api, _scratch(Path(folder, "self-test.xlsx")), addin.name)
            try:
                for what, expected, found in trials:
                    passed = found == expected
                    yield _PASSED.fill(what=what) if passed else FAILED.at(what=what, expected=expected, found=found)
            finally:
                with suppress(Exception):
                    trials.book.Close(False)
    except Exception as error:
        yield STOPPED.at(reason=f"{type(error).__name__}: {error}")


def _scratch(path: Path) -> Path:
    import openpyxl

    book = openpyxl.Workbook()
    book.worksheets[0].title = "progression"
    for row in _PARAMETERS:
        book.worksheets[0].append(row)
    book.create_sheet("calls")["C1"] = _CALLS[0]
    book.create_sheet("knobs")
    # As in a workbook that Excel saved and `build` then stored results in: Excel sees no need to calculate it.
    book.calculation.calcId, book.calculation.fullCalcOnLoad = _NEWEST_CALCULATION, False
    data = io.BytesIO()
    book.save(data)
    with editing(data.getvalue(), path.name) as document:
        store_results(document, lambda _sheet, _formula: [[1]])
        path.write_bytes(document.package.to_bytes())
    return path


def _cost(base: int, level: int, denominator: int = 100) -> int:
    return floor(base * Fraction(140, denominator) ** (level - 1))


class _Trials:
    """Each goes on from the workbook as the one before left it."""

    def __init__(self, excel: Any, path: Path, addin: str) -> None:
        self._excel, self._path, self._addin = excel, path, addin
        self.book = excel.Workbooks.Open(str(path))

    def __iter__(self) -> Iterator[_Trial]:
        for trials in (self._calls, self._edits, self._arrays, self._computed_inputs, self._reopening, self._build):
            yield from trials()

    def _cells(self, where: str) -> Any:
        sheet, cells = where.split("!")
        return self.book.Worksheets(sheet).Range(cells)

    def _read(self, where: str) -> object:
        value = cell_from(self._cells(where).Value2)
        return value.value if isinstance(value, Odd) else value

    def _once(self, formula: str) -> object:
        self._cells("calls!E1").Formula = formula
        found = self._read("calls!E1")
        self._cells("calls!E1").ClearContents()
        return found

    def _calls(self) -> Iterator[_Trial]:
        for row, formula in enumerate(_CALLS, 1):
            self._cells(f"calls!A{row}").Formula = formula
        for row, expected in enumerate((230, 230, str(_cost(60, 200)), 230, "#VALUE!"), 1):
            yield _CALLS[row - 1], expected, self._read(f"calls!A{row}")
        self._cells("calls!A5").ClearContents()
        yield _CALLS[5], "OK", self._read("calls!A6")

    def _edits(self) -> Iterator[_Trial]:
        self._cells("progression!B4").Value2 = 1.5
        yield Text("a decimal is an error", "小数会报错"), "#VALUE!", self._read("calls!A1")
        yield Text("its cell is named", "指出了所在单元格"), "progression!B4", str(self._read("calls!A6"))[:14]
        self._cells("progression!B4").Value2 = 100
        yield Text("an edit is followed", "结果跟随修改"), _cost(100, 5), self._read("calls!A1")
        yield Text("a stored result follows too", "已保存的结果也跟随修改"), _cost(100, 5), self._read("calls!C1")
        yield Text("a scenario is taken", "可以指定方案"), _cost(90, 5), self._once('=SHEETBAL_COST(5,"hard")')

    def _arrays(self) -> Iterator[_Trial]:
        self._cells("knobs!A1:A2").Value2 = ((5,), (_LONG_LEVEL,))
        what = Text("a long text in an array leaves the rest of it", "数组中的长文本不影响其他项")
        yield what, _cost(100, 5), self._once("=INDEX(SHEETBAL_COST(knobs!A1:A2),1,1)")
        self._cells(f"knobs!A{_MANY_ROWS}").Value2 = 5
        found = self._once(f"=ROWS(SHEETBAL_COST(knobs!A1:A{_MANY_ROWS}))")
        self._cells(f"knobs!A2:A{_MANY_ROWS}").ClearContents()
        what = Text("a long array is whole, or an error", "很长的数组要么完整，要么报错")
        yield what, _MANY_ROWS, _MANY_ROWS if found == "#VALUE!" else found

    def _computed_inputs(self) -> Iterator[_Trial]:
        """Excel promises to call again after an argument that it had yet to calculate, and these are no arguments."""
        self._cells("knobs!A2").Formula, self._cells("progression!B4").Formula = "=A1*2", "=knobs!A2*2"
        self._cells("knobs!A1").Value2 = 30
        what = Text("an input that depends on the edited cell is followed", "结果跟随由所改单元格算出的输入")
        yield what, _cost(120, 5), self._read("calls!A1")
        self._cells("knobs!B1:B2").Value2 = ((140,), (100,))
        # Excel 2019 and older have no spills.
        if hasattr(self._cells("progression!B5"), "Formula2"):
            self._cells("progression!B6").ClearContents()
            self._cells("progression!B5").Formula2 = "=knobs!B1:B2"
            self._cells("knobs!B2").Value2 = 70
            what = Text("an input that a formula spills into is followed", "结果跟随由溢出公式填入的输入")
            yield what, _cost(120, 5, 70), self._read("calls!A1")
            self._cells("knobs!B2").Value2 = 100

    def _reopening(self) -> Iterator[_Trial]:
        self.book.Save()
        self.book.Close(False)
        self.book = self._excel.Workbooks.Open(str(self._path))
        self._cells("knobs!A1").Value2 = 25
        what = Text("an edit is followed after saving and reopening", "保存并重新打开后，结果仍跟随修改")
        yield what, _cost(100, 5), self._read("calls!A1")

    def _build(self) -> Iterator[_Trial]:
        said = str(self._excel.Run(f"'{self._addin}'!SheetbalRun", "build"))
        built = "out_summary" in said
        yield Text("Build finishes", "“构建”能够完成"), "out_summary", "out_summary" if built else said
        if built:
            results = self.book.Worksheets("out_progression")
            yield Text("Build writes the table", "“构建”写出了表格"), _cost(100, 5), self._read("out_progression!B6")
            yield Text("Build draws the chart", "“构建”画出了图表"), 1, results.ChartObjects().Count
            first = [sheet.Name for sheet in self.book.Sheets][:3]
            yield Text("Build moves no sheet", "“构建”没有移动工作表"), ["progression", "calls", "knobs"], first
