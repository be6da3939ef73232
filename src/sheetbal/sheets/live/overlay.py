"""Turning built result sheets into live ones."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from sheetbal.core.grid import Book
from sheetbal.core.place import column_letters
from sheetbal.core.span import Span, quoted
from sheetbal.core.text import Lang, Text, fold, say
from sheetbal.engine.run import Run
from sheetbal.formula import ir
from sheetbal.formula.targets.spreadsheet import terms
from sheetbal.formula.targets.spreadsheet.terms import Term, WorkCells, all_of, call, either, text_of, unless_failed
from sheetbal.sheets import look
from sheetbal.sheets.live.cells import LiveCells, Shown
from sheetbal.sheets.live.work_sheet import formula_cell, work_sheet
from sheetbal.sheets.results import PASSED, RAISED
from sheetbal.sheets.sheet import WORK_SHEET, Echo, Highlight, Sheet, Style

_STALE = Text(
    "Save and build again: grey cells are out of date, and #N/A has no value yet.",
    "请保存后重新构建：灰色单元格已过时，#N/A 处尚无结果。",
)
_NO_NUMBER = Text(
    "Check what you typed, or save and build again: the cells with errors can't follow this edit.",
    "请检查刚才的输入，或保存后重新构建：显示错误值的单元格无法跟随这次修改。",
)
_LIVE = Text("Live: these results follow your edits. ", "实时：这些结果会随修改而更新。")
_REWRITTEN = Text(
    "sheetbal rewrites this sheet; to keep its numbers, paste them as values.",
    "本表由 sheetbal 重写；如需保留这些数，请粘贴为数值。",
)
_VERDICT = Style(align="right")
_GREY = Style(colour="A6A6A6", italic=True)
_ROOM_TO_GROW = 3
"""In characters. A number too wide for its column shows as ###."""
_UNSEEN = Style(";;;")
_ON_WORK_SHEET = re.compile(rf"(?<={re.escape(quoted(WORK_SHEET))}!)([A-Z]+)([0-9]+)")


@dataclass(slots=True)
class LiveShare:
    """How many of the results follow an edit. A check counts as one, and a table's keys don't count."""

    live: int = 0
    total: int = 0
    as_built: dict[str, Text] = field(default_factory=dict)
    """By full name: the results of which some cells don't, and why."""


def make_live(sheets: list[Sheet], book: Book, run: Run, lang: Lang) -> LiveShare:
    """Changes the sheets, and adds the hidden one.

    The sheets on show only point there, so that sorting them, copying from them or typing over them moves no number.
    """
    work = WorkCells(f"{quoted(WORK_SHEET)}!A", 2)
    homes: dict[ir.Definition, tuple[str, int]] = {}
    shown = {id(echo): _definition(run, echo) for sheet in sheets for echo in sheet.echoes}
    for sheet in sheets:
        for echo in sheet.echoes:
            if (found := shown[id(echo)]) and echo.is_home and not found.is_input and found not in homes:
                homes[found] = (f"{quoted(WORK_SHEET)}!{column_letters(len(homes) + 1)}", work.first_row)
    cells = LiveCells(book, run, work, homes)
    cells.write([*filter(None, shown.values()), *run.checks()])
    formulas = [text for sheet in sheets for text in _Overlay(sheet, cells, lang).apply(shown, homes)]
    results = {found: [cells.shown(found, row).formula for row in cells.rows_of(found)] for found in homes}
    sheets.append(work_sheet(work, results, formulas, lang))
    return _share(cells, [found for found in homes if found not in cells.structure], run.checks())


def _definition(run: Run, echo: Echo) -> ir.Definition | None:
    table = run.program.tables[fold(echo.table)]
    keys = (key for key in table.keys or () if key.name == echo.name)
    return next(keys, None) or table.lookup(echo.name)


def _share(cells: LiveCells, results: list[ir.Definition], checks: list[ir.Definition]) -> LiveShare:
    share = LiveShare()
    for found in (*results, *checks):
        reasons = [cells.shown(found, row).reason for row in cells.rows_of(found)]
        if reason := next(filter(None, reasons), None):
            share.as_built[found.full_name] = reason
        reasons = [reason] if found.kind == "check" else reasons
        share.live += reasons.count(None)
        share.total += len(reasons)
    return share


class _Overlay:
    def __init__(self, sheet: Sheet, cells: LiveCells, lang: Lang) -> None:
        self._sheet, self._cells, self._lang = sheet, cells, lang
        self._formulas: dict[tuple[int, int], str] = {}
        self._fading: dict[str, tuple[Term, list[Span]]] = {}
        """By the text of a condition: the cells that are out of date unless it holds."""
        self._followed: list[Span] = []
        self._points: set[tuple[int, int]] = set()
        """A chart's own cells, in which a gap is #N/A."""
        self._messages: list[tuple[ir.Definition, Span]] = []
        self._verdicts: set[tuple[int, int]] = set()

    def apply(
        self, shown: dict[int, ir.Definition | None], homes: dict[ir.Definition, tuple[str, int]]
    ) -> Iterable[str]:
        """Gives the formulas that were written."""
        sheet = self._sheet
        for echo in sheet.echoes:
            if found := shown[id(echo)]:
                self._echo(echo, found, homes.get(found))
        for verdict in sheet.verdicts:
            self._verdict(
                verdict.row, verdict.column, self._cells.run.program.tables[fold(verdict.table)].checks[verdict.number]
            )
        self._add_notice()
        for at, run in enumerate(sheet.runs):
            texts = [self._formulas.get((run.row + down, run.column)) for down in range(len(run.values))]
            if any(texts):
                values = [
                    formula_cell(
                        _ON_WORK_SHEET.sub(r"$\1$\2", text),
                        terms.FAILED if value is None and (run.row + down, run.column) in self._points else value,
                        sheet.name,
                    )
                    if text
                    else value
                    for down, (text, value) in enumerate(zip(texts, run.values, strict=True))
                ]
                sheet.runs[at] = run._replace(values=values, style=_VERDICT if run[:2] in self._verdicts else run.style)
        for column in {span.left for span in self._followed}:
            sheet.widths[column] = round(sheet.widths.get(column, 0) + _ROOM_TO_GROW, 1)
        return self._formulas.values()

    def _fade(self, assumed: Iterable[ir.Definition], span: Span) -> None:
        if isinstance(fresh := self._cells.watch.fresh(frozenset(assumed)), Term):
            self._fading.setdefault(fresh.text, (fresh, []))[1].append(span)

    def _echo(self, echo: Echo, definition: ir.Definition, home: tuple[str, int] | None) -> None:
        whole = Span(echo.row, echo.column, echo.row + len(echo.rows) - 1, echo.column)
        if definition.per_row and definition.table.rows:
            self._fade([definition.table.rows], whole)
        assumptions: list[frozenset[ir.Definition] | None] = []
        for at, row in enumerate(echo.rows, echo.row):
            if row is None and definition.per_row:
                assumptions.append(None)
                continue
            shown = self._cells.shown(definition, row if definition.per_row else None)
            if shown.formula is not None and echo.form:
                form = echo.form if isinstance(echo.form, str) else echo.form(at - echo.row)
                source = (
                    f"{home[0]}{home[1] + (row or 0) * definition.per_row}"
                    if home
                    else text_of(shown.formula, 0 if form == "{}" else 9)
                )
                self._formulas[at, echo.column] = form.replace("{}", source)
                if form != "{}" and form.endswith("NA())"):
                    self._points.add((at, echo.column))
            assumptions.append(
                shown.assumed if shown.formula is None else None if echo.form else frozenset([definition])
            )
        top = echo.row
        for assumed, run in groupby(assumptions):
            bottom = top + len(list(run)) - 1
            if assumed is not None:
                self._fade(assumed, Span(top, echo.column, bottom, echo.column))
            top = bottom + 1
        is_result = echo.is_home or (echo.form == "{}" and not definition.per_row)
        if is_result and any((row, echo.column) in self._formulas for row in range(whole.top, whole.bottom + 1)):
            self._followed.append(whole)

    def _verdict(self, row: int, column: int, check: ir.Definition) -> None:
        cells = self._cells
        assert check.source
        built = cells.run[check] if check.per_row else [cells.run[check]]
        each: list[Shown] = [cells.shown(check, at) for at in cells.rows_of(check)]
        assumed = frozenset([check.table.rows] if check.per_row and check.table.rows else []).union(
            *(it.assumed for it in each)
        )
        if not all(built):
            # The message beside it names the rows and the values that failed.
            self._messages.append((check, Span(row, column + 1, row, column + 2)))
        if all(it.formula is None for it in each):
            self._fade(assumed, Span(row, column, row, column))
            return
        holds = all_of([was if it.formula is None else it.formula for it, was in zip(each, built, strict=True)])
        raised, style = RAISED[{"check": "error", "warn": "warning"}.get(check.source.kind, "note")]
        words = either(cells.watch.fresh(assumed), either(holds, say(PASSED[0], self._lang), say(raised, self._lang)))
        self._formulas[row, column] = text_of(words)
        self._followed.append(spot := Span(row, column, row, column))
        self._verdicts.add((row, column))
        for said, look_of in (PASSED, (raised, style)):
            test = f"${column_letters(column)}${row + 1}={text_of(say(said, self._lang))}"
            self._sheet.highlights.append(Highlight([spot], test, look_of))

    def _add_notice(self) -> None:
        """A conditional format may read only its own sheet, so each condition gets an unseen cell here."""
        sheet, lang, work = self._sheet, self._lang, self._cells.work
        is_fresh = all_of([self._cells.watch.rules, *(fresh for fresh, _ in self._fading.values())])
        # These turn grey with no call to build again, since they are no results.
        for span in sheet.stamps:
            self._fade(self._cells.run.program.definitions, span)
        for check, span in self._messages:
            self._fade([check], span)
        column, conditions = sheet.extent.right + 1, [fresh for fresh, _ in self._fading.values()]
        totals = [call("SUM", lambda _: 0, Term(span.on(sheet.name), 0, work)) for span in self._followed]
        has_numbers = unless_failed(all_of([terms.compare(0 * total, "=", 0) for total in totals]), False)
        flags = [all_of([is_fresh, has_numbers]), *conditions]
        sheet.put_column(1, column, [1] * len(flags), _UNSEEN)
        self._formulas |= {(row, column): text_of(either(flag, 1, 0)) for row, flag in enumerate(flags, 1)}
        tests = [f"${column_letters(column)}${row}<>1" for row in range(2, len(flags) + 2)]
        header = Span(0, 0, 0, max(sheet.notice[1], column - 1))
        sheet.highlights.append(
            Highlight([header], tests[0], Style(bold=True, colour="FFFFFF", fill=look.ALERT.colour))
        )
        sheet.highlights += (
            Highlight(spans, test, _GREY) for test, (_, spans) in zip(tests[1:], self._fading.values(), strict=True)
        )
        at = next(at for at, run in enumerate(sheet.runs) if run[:2] == sheet.notice)
        usual = say(_LIVE, lang) * bool(self._followed) + say(_REWRITTEN, lang)
        sheet.runs[at] = sheet.runs[at]._replace(values=[usual])
        words = either(is_fresh, either(has_numbers, work.add(usual), say(_NO_NUMBER, lang)), say(_STALE, lang))
        self._formulas[sheet.notice] = text_of(words)
