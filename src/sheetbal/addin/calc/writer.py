"""Writing result sheets into an open Calc document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import uno

from sheetbal.addin.calc.charts import add_chart, colour, points
from sheetbal.addin.calc.document import cell_range
from sheetbal.charts.heatmap import heat_colour
from sheetbal.core.grid import GENERATED_NAME
from sheetbal.core.span import Span, quoted
from sheetbal.core.text import string_constant
from sheetbal.sheets.sheet import (
    CHART_ROW_POINTS,
    PLAIN,
    Content,
    ErrorCell,
    HeaderLabel,
    Highlight,
    Sheet,
    Stretch,
    Style,
)

_SIGNS = re.compile(r""""(?:[^"]|"")*"|('(?:[^']|'')*')!|,""")
_EVERYTHING = 1023
"""All of com.sun.star.sheet.CellFlags."""
_CHARACTER_POINTS = 6.2
_SHORT_RUN = 32
"""In formulas. Halving it further costs as much in calls as it saves."""
_PARAGRAPHS = {"left": 0, "right": 1, "center": 3}
"""com.sun.star.style.ParagraphAdjust"""
_SIDES = {"l": "LeftBorder2", "r": "RightBorder2", "t": "TopBorder2", "b": "BottomBorder2"}


class CalcWriter:
    def __init__(self, context: Any, model: Any) -> None:
        self._context, self._model = context, model
        self._is_live = False

    @contextmanager
    def changing(self) -> Iterator[None]:
        model = self._model
        active, automatic = model.CurrentController.ActiveSheet.Name, model.isAutomaticCalculationEnabled()
        model.enableAutomaticCalculation(False)
        model.lockControllers()
        model.UndoManager.lock()
        try:
            yield
        except uno.getClass("com.sun.star.uno.Exception") as error:
            # Python can't attach a traceback to one of these, and its complaint about that would replace the cause.
            raise RuntimeError(f"{type(error).__name__}: {error.Message}") from None
        finally:
            model.UndoManager.unlock()
            # Calc can't undo all of this, and older steps would act on sheets that have since moved.
            model.UndoManager.clear()
            model.unlockControllers()
            model.enableAutomaticCalculation(automatic)
            if self._is_live:
                # Calc works out a formula with CELL in it on entry, and keeps that result once the rest is written.
                model.calculateAll()
            if model.Sheets.hasByName(active):
                model.CurrentController.setActiveSheet(model.Sheets.getByName(active))

    def sheet_names(self) -> list[str]:
        return list(self._model.Sheets.ElementNames)

    def protected(self, sheet: str | None) -> bool:
        if sheet is None:
            return bool(self._model.isProtected() or self._model.isReadonly())
        return bool(self._model.Sheets.getByName(sheet).isProtected())

    def name_formulas(self) -> list[str]:
        return [
            name.Content
            for owner in (self._model, *self._model.Sheets)
            for name in owner.NamedRanges
            if name.Name != GENERATED_NAME
        ]

    def remove(self, name: str) -> None:
        self._model.Sheets.removeByName(name)

    def write(self, sheet: Sheet) -> None:
        target = self._emptied(sheet.name)
        for column, width in sheet.widths.items():
            target.Columns.getByIndex(column).Width = points(width * _CHARACTER_POINTS)
        if sheet.charts:
            last = max(chart.row + round(chart.height / CHART_ROW_POINTS) for chart in sheet.charts)
            cell_range(target, Span(0, 0, last, 0)).Rows.Height = points(CHART_ROW_POINTS)
        for row, height in sheet.heights.items():
            target.Rows.getByIndex(row).Height = points(height)
        for run in sheet.runs:
            self._write_run(target, run.stored() if sheet.highlights or sheet.hidden else run)
            for span, texts in run.formulas():
                self._is_live = True
                for start, stop in _pieces(0, len(texts)):
                    piece = Span(span.top + start, span.left, span.top + stop - 1, span.left)
                    cell_range(target, piece).setFormulaArray(tuple((_in_calc(text),) for text in texts[start:stop]))
        for highlight in sheet.highlights:
            self._highlight(target, highlight)
        if sheet.hidden:
            target.IsVisible = False
        for link in sheet.links:
            self._link(target.getCellByPosition(link.column, link.row), f"#{quoted(link.sheet)}.{link.cell}")
        for span, _ in sheet.colour_scales:
            self._colour_scale(target, span)
        for number, chart in enumerate(sheet.charts, 1):
            add_chart(self._context, target, chart, number, self._number_format)
        for label in sheet.labels:
            self._label(target, label)
        if sheet.tab_colour:
            target.TabColor = colour(sheet.tab_colour)
        if sheet.frozen_rows and target.IsVisible:
            self._model.CurrentController.setActiveSheet(target)
            self._model.CurrentController.freezeAtPosition(0, sheet.frozen_rows)

    def _emptied(self, name: str) -> Any:
        sheets = self._model.Sheets
        if not sheets.hasByName(name):
            sheets.insertNewByName(name, sheets.Count)
        target = sheets.getByName(name)
        target.Name = name
        if target.NamedRanges.hasByName(GENERATED_NAME):
            target.NamedRanges.removeByName(GENERATED_NAME)
        corner = target.getCellByPosition(0, 0).CellAddress
        hidden = 16
        target.NamedRanges.addNewByName(GENERATED_NAME, string_constant(name), corner, hidden)
        for chart in target.Charts.ElementNames:
            target.Charts.removeByName(chart)
        for scale in target.ConditionalFormats.getConditionalFormats():
            target.ConditionalFormats.removeByID(scale.ID)
        target.merge(False)
        target.clearContents(_EVERYTHING)
        return target

    def _write_run(self, target: Any, run: Stretch) -> None:
        cells = cell_range(target, Span(run.row, run.column, run.row + len(run.values) - 1, run.column))
        if isinstance(error := run.values[0], ErrorCell):
            cells.setFormulaArray(((f"={error.code}",),) * len(run.values))
            return
        # Unlike typing, this stores text as text, whatever it looks like.
        cells.setDataArray(tuple((_data(value),) for value in run.values))
        self._style(cells, run.style)
        if all(isinstance(value, bool | None) for value in run.values):
            cells.NumberFormat = self._number_format("BOOLEAN")
            return
        for row, value in enumerate(run.values):
            if isinstance(value, bool):
                cells.getCellByPosition(0, row).NumberFormat = self._number_format("BOOLEAN")

    def _style(self, cells: Any, style: Style) -> None:
        if style.number_format != PLAIN.number_format:
            cells.NumberFormat = self._number_format(style.number_format)
        if style.bold:
            cells.CharWeight = cells.CharWeightAsian = 150.0
        if style.italic:
            cells.CharPosture = uno.Enum("com.sun.star.awt.FontSlant", "ITALIC")
        if style.size != PLAIN.size:
            cells.CharHeight = cells.CharHeightAsian = float(style.size)
        if style.colour:
            cells.CharColor = colour(style.colour)
            if hasattr(cells, "CharComplexColor"):
                # The theme's colour would win when saved as xlsx. An unfilled cell's background has none.
                cells.CharComplexColor = cells.CellBackgroundComplexColor
        if style.fill:
            cells.CellBackColor = colour(style.fill)
        if style.align:
            cells.HoriJustify = uno.Enum("com.sun.star.table.CellHoriJustify", style.align.upper())
        if style.wrap:
            cells.IsTextWrapped = True
        if style.indent:
            cells.ParaIndent = points(_CHARACTER_POINTS)
        for side in style.border:
            line = uno.createUnoStruct("com.sun.star.table.BorderLine2")
            line.Color, line.LineWidth = colour(style.border_colour), 53 if style.border_weight == "medium" else 26
            setattr(cells, _SIDES[side], line)

    def _number_format(self, code: str) -> int:
        """Our codes are in American notation, whatever the document's language."""
        formats = self._model.NumberFormats
        american = uno.createUnoStruct("com.sun.star.lang.Locale", "en", "US", "")
        return int(formats.addNewConverted(code, american, self._model.CharLocale))

    def _highlight(self, target: Any, highlight: Highlight) -> None:
        """Calc's conditional formats apply a named style."""
        style, styles = highlight.style, self._model.StyleFamilies.getByName("CellStyles")
        name = f"sheetbal {style.colour}{style.fill}"
        if not styles.hasByName(name):
            styles.insertByName(name, self._model.createInstance("com.sun.star.style.CellStyle"))
            self._style(styles.getByName(name), style)
        operator = uno.Enum("com.sun.star.sheet.ConditionOperator", "FORMULA")
        settings = {"Operator": operator, "Formula1": highlight.condition, "StyleName": name}
        for span in highlight.spans:
            cells = cell_range(target, span)
            rules = cells.ConditionalFormat
            rules.addNew(
                [uno.createUnoStruct("com.sun.star.beans.PropertyValue", key, 0, it, 0) for key, it in settings.items()]
            )
            cells.ConditionalFormat = rules

    def _link(self, cell: Any, url: str) -> None:
        field = self._model.createInstance("com.sun.star.text.TextField.URL")
        field.URL, field.Representation = url, cell.String
        cell.String = ""
        cell.insertTextContent(cell.createTextCursor(), field, False)

    def _label(self, target: Any, label: HeaderLabel) -> None:
        cell = target.getCellByPosition(label.column, label.row)
        box = self._model.createInstance("com.sun.star.drawing.TextShape")
        target.DrawPage.add(box)
        box.Name, box.String = f"{label.NAME} {label.column + 1}", label.text
        box.TextAutoGrowHeight = box.TextAutoGrowWidth = False
        box.TextLeftDistance = box.TextRightDistance = points(label.margin)
        box.TextVerticalAdjust = uno.Enum("com.sun.star.drawing.TextVerticalAdjust", "CENTER")
        box.ParaAdjust = _PARAGRAPHS[label.align]
        box.CharColor, box.CharHeight, box.CharHeightAsian = colour(label.colour), label.SIZE, label.SIZE
        box.Position = cell.Position
        box.Size = uno.createUnoStruct("com.sun.star.awt.Size", cell.Size.Width, points(label.HEIGHT))
        # Last of all: with a shape that was anchored before it had a size, Calc never finishes saving as ods.
        box.Anchor, box.ResizeWithCell = cell, True

    def _colour_scale(self, target: Any, span: Span) -> None:
        """Painted cell by cell, since Calc's interface can make a colour scale but not give it any colours."""
        cells = cell_range(target, span)
        rows = cells.getDataArray()
        numbers = [value for row in rows for value in row if isinstance(value, float)]
        low, high = min(numbers, default=0), max(numbers, default=0)
        for down, row in enumerate(rows):
            for across, value in enumerate(row):
                if isinstance(value, float):
                    cells.getCellByPosition(across, down).CellBackColor = colour(heat_colour(value, low, high))


def _pieces(start: int, stop: int) -> Iterator[tuple[int, int]]:
    """The rows of a column of formulas, in the order to write them: each half, and then the cell between.

    Calc goes over a whole run of like formulas whenever one is added to it, so going straight down takes minutes.
    """
    if stop - start <= _SHORT_RUN:
        yield start, stop
        return
    middle = (start + stop) // 2
    yield from _pieces(start, middle)
    yield from _pieces(middle + 1, stop)
    yield middle, middle + 1


def _in_calc(formula: str) -> str:
    """Calc's interface parts arguments with semicolons, and a sheet from its cell with a dot."""
    return "=" + _SIGNS.sub(
        lambda found: f"${found[1]}." if found[1] else ";" if found[0] == "," else found[0], formula
    )


def _data(value: Content) -> float | str:
    return float(value) if isinstance(value, int | float) else "" if value is None else str(value)
