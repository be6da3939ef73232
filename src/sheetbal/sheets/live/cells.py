"""A formula for each result that can have one, in the order in which the engine works them out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from sheetbal.core.grid import Book
from sheetbal.core.text import Text, fold
from sheetbal.core.types import Type
from sheetbal.engine.run import Run
from sheetbal.formula import ir
from sheetbal.formula.depth import deep_recursion
from sheetbal.formula.plan import Step
from sheetbal.formula.targets import Unsupported
from sheetbal.formula.targets.spreadsheet import exact, expressions, numbers, terms
from sheetbal.formula.targets.spreadsheet.lookups import MOST_CHOICES
from sheetbal.formula.targets.spreadsheet.terms import (
    NO_NUMBER,
    NotLive,
    Term,
    WorkCells,
    all_of,
    compare,
    either,
    named,
)
from sheetbal.formula.targets.spreadsheet.writer import TOO_MUCH, Held, SpreadsheetWriter, TooMuch
from sheetbal.sheets.live.typed_cells import bounded, followed
from sheetbal.sheets.live.watch import Watch

MOST_CELLS = 400_000
"""Of results and steps together. Past this a spreadsheet is slow to open, and the rest stays as built."""
_PLACES = (4, 8)
_Cell = tuple[ir.Definition, int | None]
_NOTHING: frozenset[ir.Definition] = frozenset()
_DEPENDS = Text("it depends on {name}", "它依赖于 {name}")
_OWN_ROWS = Text("an input decides which of its own rows it reads", "它读取自己的哪一行取决于输入")
_ELSEWHERE = Text("it reads another workbook, or a table in several parts", "它读取了其他工作簿，或分成多个部分的表")
_TOO_CLOSE = Text("a spreadsheet's 15 digits can't settle its value", "表格软件的 15 位精度无法确定它的值")


@dataclass(frozen=True, slots=True)
class Shown:
    """What a result's cell holds."""

    formula: Term | None = None
    """None if it is the built value."""
    assumed: frozenset[ir.Definition] = _NOTHING
    """The built value is right while these are as built."""
    reason: Text | None = None
    """Why it can't follow an edit, if it can't."""


class _Waits(Exception):
    """A cell reads another row by its key, which must be written first."""

    def __init__(self, cell: _Cell) -> None:
        super().__init__()
        self.cell = cell


class LiveCells:
    def __init__(self, book: Book, run: Run, work: WorkCells, homes: Mapping[ir.Definition, tuple[str, int]]) -> None:
        """`homes` has where a result is worked out: its column, as the start of a reference, and its first row."""
        self.run, self.work, self._homes = run, work, homes
        self.watch = Watch(book, run.program, work)
        self._held: dict[_Cell, Held] = {}
        self._shown: dict[_Cell, Shown] = {}
        self._unwritten: set[_Cell] = set()
        """Of the step under way. A cell that is waiting is not among them, and so is read as built."""
        self._frozen: dict[tuple[ir.Definition, frozenset[ir.Definition]], bool] = {}
        self._refusals: dict[ir.Definition, Text] = {}
        self._inputs_read: set[ir.Definition] = set()
        self._ends: dict[ir.TableScope, tuple[str, Any]] = {}
        tables = run.program.tables.values()
        self.structure = {
            found
            for table in tables
            for found in (table.rows, *table.stages, *table.axes.values(), *(table.keys or ()), *table.derived.values())
            if found
        }
        """What decides which rows there are. It stays as built."""
        inputs = run.program.inputs
        outside = {*(fold(table.name) for table in inputs.borrowed), *inputs.split_tables}
        self._foreign = {
            found for found in run.program.plan.slots if found.is_input and fold(found.table.name) in outside
        }
        self._kept_by_rules: set[ir.Definition] = set()

    def write(self, wanted: Iterable[ir.Definition]) -> None:
        with deep_recursion():
            for step in self.run.program.plan.steps_for(self.run.program.planned(wanted)):
                first = step.members[0]
                if first is first.table.rows:
                    self._find_end(first.table)
                elif not first.is_input and self.structure.isdisjoint(step.members):
                    self._write_step(step)

    def rows_of(self, definition: ir.Definition) -> Iterable[int | None]:
        return range(len(self.run[definition] or ())) if definition.per_row else [None]

    def shown(self, definition: ir.Definition, row: int | None) -> Shown:
        if definition.is_input and (definition, row) not in self._shown:
            self._keep(definition, row, *self.live(definition, row))
        return self._shown.get((definition, row)) or Shown(None, frozenset([definition]))

    def as_built(self, definition: ir.Definition, row: int | None) -> Held:
        self.run.need(self.run.program.planned([definition]))
        value = self.run[definition]
        return value if row is None else value[row], _NOTHING if definition in self._kept_by_rules else frozenset(
            [definition]
        )

    def live(self, definition: ir.Definition, row: int | None) -> Held:
        if definition.is_input and definition not in self._inputs_read and definition not in self.structure:
            self._read_input(definition)
        if (definition, row) in self._unwritten:
            raise _Waits((definition, row))
        return self._held.get((definition, row)) or self.as_built(definition, row)

    def _writer(self, rows: int) -> SpreadsheetWriter:
        return SpreadsheetWriter(self.work, self, expressions.emit, expressions.operation, rows)

    def _find_end(self, table: ir.TableScope) -> None:
        """With the axis `1..maxLevel`, another maxLevel leaves each row that is still there as it was."""
        match table.stages:
            case [ir.Definition(node=ir.Fold(loops=(ir.Loop(source=ir.Op(name="range", arguments=ends)),)))]:
                writer = self._writer(0)
                try:
                    (first, before), (last, assumed), (step, also) = map(writer.cell, ends)
                except (NotLive, Unsupported):
                    return
                if isinstance(first, int) and isinstance(step, int) and isinstance(last, Term) and not before | also:
                    self._ends[table] = ("<=" if step > 0 else ">=", named(either(self._holds(assumed), last)))
                    self._kept_by_rules |= {*table.axes.values(), *filter(None, [table.derived.get("before")])}

    def _holds(self, assumed: frozenset[ir.Definition]) -> Any:
        """For a formula that reads an input, and so has `Watch.rules` in it already."""
        fresh = self.watch.fresh(assumed) if assumed else True
        return (
            True
            if isinstance(fresh, Term) and isinstance(self.watch.rules, Term) and fresh.text == self.watch.rules.text
            else fresh
        )

    def _read_input(self, definition: ir.Definition) -> None:
        self._inputs_read.add(definition)
        field, program = definition.declared, self.run.program
        if field is None or len(self.work.cells) + len(list(self.rows_of(definition))) > MOST_CELLS:
            return
        by_address = definition in program.cells.inputs
        if by_address and field.type.kind == "ratio":
            # A cell that a formula names by its address may hold any decimal.
            places = (it for it in _PLACES if (definition.given or 0) * 10**it % 1 == 0)
            field = replace(field, type=Type("fixed", places=next(places, _PLACES[0])))
        target = program.tables.get(fold(field.type.table))
        keys = target.keys[0].given if target and target.keys and len(target.keys) == 1 else None
        choices = field.type.names if field.type.kind == "enum" else keys or ()
        choices = choices if len(choices) <= MOST_CHOICES else ()
        is_in_place, values = self.watch.sheet(definition.table), {}
        for row in self.rows_of(definition):
            built = self.as_built(definition, row)[0]
            place = program.declarations.place_of(definition, row)
            if cell := self.watch.cell(place):
                is_inferred = not by_address and not field.builtin and field.place.sheet == place.sheet
                try:
                    value = followed(*cell, field, built, self.watch.same(*cell), choices, is_inferred=is_inferred)
                except NotLive:
                    continue
                if _agrees(value, built):
                    values[row] = numbers.chosen(
                        all_of([is_in_place, self.watch.unmoved(place, by_address=by_address)]), value, NO_NUMBER
                    )
        # One after another, so that they make a range.
        for row, value in values.items():
            self._held[definition, row] = numbers.settled(value), _NOTHING

    def _write_step(self, step: Step) -> None:
        cells = [(member, row) for member in step.members for row in self.rows_of(member)]
        cells.sort(key=lambda cell: (cell[1] or 0) * (-1 if step.backwards else 1))
        writer = self._writer(len(cells))
        given_up: dict[ir.Definition, Text] = {}
        if self._foreign and not self._foreign.isdisjoint(self.watch.inputs_of(step.members)):
            given_up = dict.fromkeys(step.members, _ELSEWHERE)
        self._unwritten = set(cells)
        pending = cells[::-1]
        while pending:
            member, row = cell = pending.pop()
            self._unwritten.discard(cell)
            if cell in self._shown:
                continue
            try:
                if member in given_up or member.node is None or len(self.work.cells) + len(self._shown) > MOST_CELLS:
                    raise TooMuch(given_up.get(member, TOO_MUCH))
                writer.variables[member.row] = row
                self.work.use = None if row is None else (member, row)
                self._keep(member, row, *writer.cell(member.node))
            except _Waits as waits:
                pending += [cell, waits.cell]
            except (NotLive, Unsupported) as refusal:
                self._shown[cell] = Shown(None, frozenset([member]), refusal.reason)
                self._refusals.setdefault(member, refusal.reason)
                if isinstance(refusal, TooMuch):
                    given_up[member] = refusal.reason
        self.work.use = None

    def _cause(self, definition: ir.Definition, assumed: frozenset[ir.Definition]) -> Text | None:
        """What keeps a value that rests on these from following. Rows don't, unless a process makes them."""
        if any(found.table.script and found in self.structure for found in assumed):
            return expressions.STEP_BY_STEP
        cause = min(assumed - self.structure, key=lambda found: (found.full_name, found.kind), default=None)
        if cause is definition:
            return self._refusals.get(cause, _OWN_ROWS)
        # A running sum goes by the name of the column that it serves.
        if cause and cause.kind == "internal":
            return self._refusals.get(cause, terms.TOO_LONG)
        return _DEPENDS.fill(name=cause.full_name) if cause else None

    def _is_frozen(self, definition: ir.Definition, assumed: frozenset[ir.Definition]) -> bool:
        """Whether any edit that could move it would also break what it assumes, leaving no number."""
        if definition.is_input or not assumed:
            return False
        if (definition, assumed) not in self._frozen:
            inputs = self.watch.inputs_of
            self._frozen[definition, assumed] = set(inputs([definition])) <= set(inputs(assumed))
        return self._frozen[definition, assumed]

    def _keep(self, definition: ir.Definition, row: int | None, value: Any, assumed: frozenset[ir.Definition]) -> None:
        key, built, itself = (definition, row), self.as_built(definition, row)[0], frozenset([definition])
        if numbers.is_constant(value) or self._is_frozen(definition, assumed):
            self._held[key] = built, assumed
            self._shown[key] = Shown(None, assumed, self._cause(definition, assumed))
            return
        field = definition.declared
        scale = 10**field.type.places if field else 1
        if field and not definition.is_input and definition.type.kind in ("int", "ratio"):
            present = numbers.settled(value) if definition.type.nullable else value
            value = bounded(present, field, scale)
            value = numbers.chosen(numbers.is_blank(present), None, value) if definition.type.nullable else value
        if isinstance(value, Term) and definition.type.kind in ("int", "bool", "text", "record"):
            formula, reason = either(self._guard(definition, row, assumed), value), None
            if not _agrees(formula, built):
                # The formula may still have an answer for other inputs.
                formula, reason = (
                    either(self.watch.fresh(itself), built, formula if formula.value is terms.FAILED else NO_NUMBER),
                    _TOO_CLOSE,
                )
            home = self._homes.get(definition) if definition.type.kind != "record" else None
            cell = terms.reference(self.work, home[0], home[1] + (row or 0), formula) if home else named(formula)
            self._held[key] = (value if definition.is_input else cell), _NOTHING
            self._shown[key] = (
                Shown(formula if home else cell, _NOTHING, reason)
                if definition.type.kind != "record"
                else Shown(None, itself)
            )
            return
        self._held[key] = (value := numbers.settled(value)), assumed
        self._shown[key] = Shown(None, itself, terms.ODD_VALUE)
        if field and field.type.kind == "fixed" and not definition.type.nullable:
            scaled = numbers.settled(numbers.mul(value, scale))
            whole = terms.shared(numbers.floor(scaled))
            digits = either(
                all_of([self._guard(definition, row, assumed), numbers.comparison(scaled, "=", whole)]), whole
            )
            if _agrees(digits, built * scale):
                self._shown[key] = Shown(digits / scale)

    def _guard(self, definition: ir.Definition, row: int | None, assumed: frozenset[ir.Definition]) -> Any:
        """What was assumed still holds, and the row is still there."""
        table = definition.table
        if row is None or table.rows is None or definition.is_input or definition not in self._homes:
            return self._holds(assumed)
        if table not in self._ends:
            return self._holds(assumed | {table.rows})
        sign, end = self._ends[table]
        return all_of([self._holds(assumed), compare(self.run[table.rows][row], sign, end)])


def _agrees(value: Any, built: Any) -> bool:
    """Whether the formula comes to the engine's own value at the built inputs."""
    above, below = map(terms.value_of, exact.quotient_of(value))
    if above is terms.FAILED or below is terms.FAILED:
        return False
    if built is None or isinstance(built, str) or isinstance(above, str):
        return bool(above == (built or "") and not isinstance(built, int))
    return bool(above == built * int(below))
