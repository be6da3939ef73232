"""A long table's steps, laid out as if each were filled down a column.

LibreOffice works out such a column as one job, on every core. Formulas that differ it takes one at a time.
Only places and spellings change here: each cell does the same arithmetic on the same numbers.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from sheetbal.core.place import address
from sheetbal.sheets.sheet import Content, FormulaCell

LONG_COLUMN = 100
"""In cells. A shorter one follows an edit at once however it is written."""
MOST_COLUMNS = 1024
"""LibreOffice before 7.4 drops any beyond these."""
_LONGEST = 1500
"""In characters. A formula may grow fivefold here, and Excel takes 8,192."""

_QUOTED = r""""(?:[^"]|"")*"|'(?:[^']|'')*'![$A-Z0-9:]+"""
"""Text, or a reference to another sheet."""
_OPERAND = re.compile(rf"{_QUOTED}|\b([A-Z]+[0-9]+\b(?!\()|[0-9][0-9.]*(?:E[-+][0-9]+)?)")
_PUNCTUATION = re.compile(rf"{_QUOTED}|\bIF\(|[(),]")
_SLOT = "\0"
"""Stands for a number or a cell of this sheet. Text in a formula is printable, and so never holds it."""

T = TypeVar("T")
_Position = tuple[int, int]


class FillDown:
    def __init__(self, cells: dict[_Position, Content], columns: int) -> None:
        """Changes the cells, which are by row and column, and lie in the first `columns`."""
        self._cells, self._columns = cells, columns
        self._constants: dict[tuple[int, tuple[str, ...]], int] = {}

    def move_steps(self, steps: Mapping[_Position, tuple[Hashable, int]]) -> None:
        """Gives each kind of step a column. `steps` are those that may move, with the result and the row they serve."""
        kinds: dict[Hashable, dict[_Position, int]] = defaultdict(dict)
        seen: Counter[Hashable] = Counter()
        for spot, (result, row) in steps.items():
            if isinstance(cell := self._cells[spot], FormulaCell):
                shape = _split(cell.text)[0]
                seen[result, row, shape] += 1
                kinds[result, shape, seen[result, row, shape]][spot] = row
        moved: dict[str, str] = {}
        for rows in sorted(kinds.values(), key=len, reverse=True):
            if len(rows) >= LONG_COLUMN and (column := self._new_column()):
                for spot, row in rows.items():
                    self._cells[row, column] = self._cells.pop(spot)
                    moved[address(*spot)] = address(row, column)
        for spot, cell in self._cells.items() if moved else ():
            if isinstance(cell, FormulaCell):
                self._cells[spot] = replace(cell, text=_OPERAND.sub(lambda it: moved.get(it[0], it[0]), cell.text))

    def match_columns(self) -> None:
        """Where formulas of one shape lie under each other, spells each as the one above it filled down."""
        formulas = {
            spot: cell
            for spot, cell in self._cells.items()
            if isinstance(cell, FormulaCell) and len(cell.text) <= _LONGEST
        }
        for top, column, cells in stretches(formulas):
            if len(cells) < LONG_COLUMN:
                continue
            for shape, group in groupby((_split(cell.text) for cell in cells), lambda split: split[0]):
                rows = [operands for _, operands in group]
                if len(rows) >= LONG_COLUMN:
                    pieces = _without_if(shape).split(_SLOT)
                    slots = [self._matched(top, slot) for slot in zip(*rows, strict=True)]
                    for row, operands in enumerate(zip(*slots, [""] * len(rows), strict=True), top):
                        text = "".join(piece + operand for piece, operand in zip(pieces, operands, strict=True))
                        self._cells[row, column] = replace(formulas[row, column], text=text)
                top += len(rows)

    def _new_column(self) -> int | None:
        self._columns += 1
        return self._columns - 1 if self._columns <= MOST_COLUMNS else None

    def _matched(self, top: int, operands: tuple[str, ...]) -> list[str]:
        """What one slot holds, down the rows. Numbers that differ go to a column, and a repeated cell gets its `$`."""
        numbers = {row: text for row, text in enumerate(operands, top) if text[0].isdigit()}
        column = self._constants.get((top, operands))
        if column is None and len(set(numbers.values())) > 1 and (column := self._new_column()):
            self._constants[top, operands] = column
            self._cells |= {
                (row, column): int(text) if text.isdigit() else float(text) for row, text in numbers.items()
            }
        uses, spelled = Counter(operands), []
        for row, text in enumerate(operands, top):
            if row in numbers:
                spelled.append(address(row, column) if column else text)
            else:
                spelled.append(_fixed(text) if uses[text] > 1 else text)
        return spelled


def stretches(cells: Mapping[_Position, T]) -> Iterator[tuple[int, int, list[T]]]:
    """Each unbroken run of cells down a column, after its first row and its column."""
    ordered = enumerate(sorted(cells, key=lambda spot: spot[::-1]))
    for _, run in groupby(ordered, lambda pair: (pair[1][0] - pair[0], pair[1][1])):
        spots = [spot for _, spot in run]
        yield *spots[0], [cells[spot] for spot in spots]


def _split(formula: str) -> tuple[str, list[str]]:
    """Its shape, and the numbers and cells that fill the slots."""
    operands: list[str] = []

    def slot(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        operands.append(found[1])
        return _SLOT

    return _OPERAND.sub(slot, formula), operands


def _fixed(cell: str) -> str:
    letters = cell.rstrip("0123456789")
    return f"${letters}${cell[len(letters) :]}"


def _without_if(formula: str) -> str:
    """`IF(a,b,c)` as `CHOOSE(2-(a),b,c)`, since LibreOffice keeps a column with an IF in it to one core."""
    awaits_comma: list[bool] = []

    def respelled(found: re.Match[str]) -> str:
        token = found[0]
        if token in ("(", "IF("):
            awaits_comma.append(token == "IF(")
        elif token == ")":
            awaits_comma.pop()
        elif token == "," and awaits_comma[-1]:
            awaits_comma[-1] = False
            return "),"
        return "CHOOSE(2-(" if token == "IF(" else token

    return _PUNCTUATION.sub(respelled, formula)
