"""The hidden sheet of a live workbook: the steps in its first column, then a column for each result."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sheetbal.core.span import quoted
from sheetbal.core.text import Lang, Text, say
from sheetbal.formula import ir
from sheetbal.formula.targets.spreadsheet import terms
from sheetbal.formula.targets.spreadsheet.terms import Term, WorkCells, text_of
from sheetbal.sheets import look
from sheetbal.sheets.live import fill_down
from sheetbal.sheets.sheet import WORK_SHEET, Content, ErrorCell, FormulaCell, Sheet

_NOTICE = Text(
    "The steps behind the live results. sheetbal rewrites this sheet; `sheetbal build --no-live` removes it.",
    "实时结果的中间步骤。本表由 sheetbal 重写；`sheetbal build --no-live` 可将其移除。",
)
_TOKEN = re.compile(r"\"(?:[^\"]|\"\")*\"|'(?:[^']|'')*'!")
_STEPS = re.compile(rf"{re.escape(quoted(WORK_SHEET))}!A([0-9]+)(?::A([0-9]+))?")


def formula_cell(text: str, value: Any, sheet: str) -> FormulaCell:
    """Without the name of the sheet that it is on."""
    own = f"{quoted(sheet)}!"
    stored = ErrorCell("#N/A") if value is terms.FAILED else "" if value is None else value
    return FormulaCell(_TOKEN.sub(lambda token: "" if token[0] == own else token[0], text), stored)


def work_sheet(
    work: WorkCells, results: Mapping[ir.Definition, Sequence[Term | None]], shown: Sequence[str], lang: Lang
) -> Sheet:
    """`shown` has the formulas of the other sheets."""
    sheet = Sheet(WORK_SHEET, generated=True, hidden=True, widths={0: 24})
    sheet.put(0, 0, say(_NOTICE, lang), look.NOTICE)
    top = work.first_row - 1
    needed, in_ranges = _needed(work, [*shown, *(term.text for column in results.values() for term in column if term)])
    cells = {(top + at, 0): _content(work.cells[at]) for at in needed}
    for at, (found, column) in enumerate(results.items(), 1):
        if any(column):
            sheet.put(0, at, found.full_name)
            cells |= {(row, at): _content(term) for row, term in enumerate(column, top) if term}
    staying = in_ranges | {int(first) - work.first_row for text in shown for first, _ in _STEPS.findall(text)}
    filling = fill_down.FillDown(cells, 1 + len(results))
    filling.move_steps(
        {(top + at, 0): (use[0], top + use[1]) for at in needed if (use := work.uses[at]) and at not in staying}
    )
    filling.match_columns()
    for stretch in fill_down.stretches(cells):
        sheet.put_column(*stretch)
    return sheet


def _content(step: Any) -> Content:
    if isinstance(step, Term) or step is None:
        return formula_cell(text_of(step), terms.value_of(step), WORK_SHEET)
    constant: Content = step
    return constant


def _needed(work: WorkCells, formulas: Iterable[str]) -> tuple[list[int], set[int]]:
    """The steps that these formulas come to need, counted from 0, and those of them that are read as a range."""
    pending, needed, in_ranges = list(formulas), set[int](), set[int]()
    seen: set[tuple[str, str]] = set()
    while pending:
        for first, last in _STEPS.findall(pending.pop()):
            if (first, last) in seen:
                continue
            seen.add((first, last))
            read = range(
                max(0, int(first) - work.first_row), min(len(work.cells), int(last or first) - work.first_row + 1)
            )
            pending += (step.text for at in read if at not in needed and isinstance(step := work.cells[at], Term))
            needed.update(read)
            in_ranges.update(read if last else ())
    return sorted(needed), in_ranges
