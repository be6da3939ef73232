"""Pieces of a spreadsheet formula. Each knows what it comes to, so that the file can store it.

A plain Python value stands for a constant, and an operation on constants alone gives one.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Context, Decimal
from typing import Any

from sheetbal.core.limits import SHEET_DIGITS
from sheetbal.core.text import Text, string_constant

EXACT_BELOW: int = 10**SHEET_DIGITS
FAILED = object()
"""The value of a term that gives an error."""
_LONGEST = 900
_DEEPEST = 24
"""Past either, a term gets a cell of its own. Excel takes 8,192 characters and 64 levels."""
_LONGEST_TEXT = 120
_ATOM = 9
_RANKS = {"&": 1, "+": 2, "-": 2, "*": 3, "/": 3, "^": 4}
_FINE = Context(prec=30)
"""Nearly twice a double's digits."""


class NotLive(Exception):
    """A value that no formula can hold or follow. `targets.Unsupported` says the same of an operation."""

    def __init__(self, reason: Text) -> None:
        super().__init__(reason)
        self.reason = reason


TOO_LONG = Text("a number in it has more than 15 digits", "其中有超过 15 位的数")
ODD_VALUE = Text("it works on lists, pairs or long text", "它处理的是列表、数对或很长的文本")


@dataclass(slots=True, eq=False)
class Term:
    text: str
    value: Any
    """A blank is empty text."""
    work: WorkCells | None = None
    low: Any = -math.inf
    high: Any = math.inf
    """What a whole number lies within, whatever is typed. For text, its length."""
    rank: int = _ATOM
    depth: int = 0
    place: tuple[str, int] | None = None
    """If it is one cell: the reference up to its row's number, and that number."""

    def __add__(self, other: Any) -> Any:
        return self if _is(other, 0) else _infix("+", operator.add, self, other)

    def __radd__(self, other: Any) -> Any:
        return self + other

    def __sub__(self, other: Any) -> Any:
        return self if _is(other, 0) else _infix("-", operator.sub, self, other)

    def __rsub__(self, other: Any) -> Any:
        return _infix("-", operator.sub, other, self)

    def __mul__(self, other: Any) -> Any:
        return self if _is(other, 1) else _infix("*", operator.mul, self, other)

    def __rmul__(self, other: Any) -> Any:
        return self if _is(other, 1) else _infix("*", operator.mul, other, self)

    def __truediv__(self, other: Any) -> Any:
        return self if _is(other, 1) else _infix("/", operator.truediv, self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return _infix("/", operator.truediv, other, self)


NO_NUMBER = Term("NA()", FAILED, low=math.inf, high=-math.inf)


@dataclass(slots=True)
class WorkCells:
    """One column of cells for the steps on the way. The same formula is given the same cell."""

    column: str
    """The reference to one of them, up to its row's number."""
    first_row: int
    cells: list[Any] = field(default_factory=list)
    use: tuple[Hashable, int] | None = None
    """The table's column and row that are being written, if any."""
    uses: list[tuple[Hashable, int] | None] = field(default_factory=list)
    """For each cell, the `use` at which it was added."""
    _known: dict[object, Term] = field(default_factory=dict)
    _kept: dict[object, tuple[Any, object]] = field(default_factory=dict)

    def once(self, of: object, purpose: object, work: Callable[[], Any]) -> Any:
        """Work on a list that every row is given, the same object each time. Holding it keeps its id from others."""
        if (id(of), purpose) not in self._kept:
            self._kept[id(of), purpose] = work(), of
        return self._kept[id(of), purpose][0]

    def add(self, value: Any) -> Term:
        self.cells.append(value)
        self.uses.append(self.use)
        return reference(self, self.column, self.first_row + len(self.cells) - 1, value)

    def cell(self, term: Term) -> Term:
        if term.text not in self._known:
            self._known[term.text] = self.add(term)
        return replace(self._known[term.text], low=term.low, high=term.high)

    def block(self, values: Sequence[Any]) -> Term:
        """A range that holds these values, which are copied unless they lie in one already."""
        places = [value.place if isinstance(value, Term) else None for value in values]
        if not (places[0] and places == [(places[0][0], places[0][1] + at) for at in range(len(places))]):
            key = tuple(map(text_of, values))
            if key not in self._known:
                self._known[key] = self.block([self.add(value) for value in values])
            return self._known[key]
        column, first = places[0]
        held = [value_of(value) for value in values]
        return Term(f"{column}{first}:{column.rpartition('!')[2]}{first + len(places) - 1}", held, self)


def reference(work: WorkCells, column: str, row: int, held: Any) -> Term:
    return Term(f"{column}{row}", value_of(held), work, *span_of(held), place=(column, row))


def _is(value: Any, number: int) -> bool:
    return type(value) is int and value == number


def value_of(term: Any) -> Any:
    return term.value if isinstance(term, Term) else "" if term is None else term


def span_of(term: Any) -> tuple[Any, Any]:
    if isinstance(term, Term):
        return term.low, term.high
    if term is None:
        return math.inf, -math.inf
    return (len(term), len(term)) if isinstance(term, str) else (term, term)


def within(term: Any, low: Any, high: Any) -> Any:
    return replace(term, low=low, high=high) if isinstance(term, Term) else term


def is_spellable(text: str) -> bool:
    return len(text) <= _LONGEST_TEXT and text.isprintable()


def text_of(term: Any, rank: int = 0) -> str:
    """In brackets, if it binds less tightly than `rank`."""
    if isinstance(term, Term):
        return term.text if term.rank >= rank else f"({term.text})"
    if isinstance(term, bool):
        return str(term).upper()
    if isinstance(term, int | float):
        if isinstance(term, int) and abs(term) >= EXACT_BELOW:
            raise NotLive(TOO_LONG)
        digits = str(term) if isinstance(term, int) else f"{term:.15G}"
        return f"({digits})" if term < 0 and rank else digits
    if term is None or (isinstance(term, str) and is_spellable(term)):
        return string_constant(term or "")
    raise NotLive(ODD_VALUE)


def _made(text: str, value: Any, parts: Sequence[Any], rank: int = _ATOM) -> Term:
    terms = [part for part in parts if isinstance(part, Term)]
    work = next((term.work for term in terms if term.work), None)
    term = Term(text, value, work, rank=rank, depth=1 + max((term.depth for term in terms), default=0))
    return work.cell(term) if work and (len(text) > _LONGEST or term.depth > _DEEPEST) else term


def _worked_out(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    values = [value_of(argument) for argument in arguments]
    if FAILED in values:
        return FAILED
    try:
        result = function(*values)
        return FAILED if isinstance(result, int | float) and not math.isfinite(result) else result
    except (ArithmeticError, ValueError, TypeError, IndexError):
        return FAILED


def _infix(sign: str, function: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    value, rank = _worked_out(function, (a, b)), _RANKS.get(sign, 0)
    if not isinstance(a, Term) and not isinstance(b, Term):
        return NO_NUMBER if value is FAILED else value
    # Programs differ on a^b^c.
    return _made(f"{text_of(a, rank + (sign == '^' or not rank))}{sign}{text_of(b, rank + 1)}", value, (a, b), rank)


def call(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """A spreadsheet function that passes errors on, with what it does in Python."""
    value = _worked_out(function, arguments)
    if not any(isinstance(argument, Term) for argument in arguments):
        return NO_NUMBER if value is FAILED else value
    return _made(f"{name}({','.join(map(text_of, arguments))})", value, arguments)


_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISONS |= {"=": operator.eq, "<>": operator.ne}


def compare(a: Any, sign: str, b: Any) -> Any:
    return _infix(sign, _COMPARISONS[sign], a, b)


def _in_decimal(function: Callable[..., Decimal]) -> Callable[..., float]:
    """The last bit of `math.pow` and its kin differs between systems, and so would the file that stores it."""
    return lambda *numbers: float(function(*(_FINE.create_decimal_from_float(number * 1.0) for number in numbers)))


def raised(base: Any, exponent: Any) -> Any:
    """Excel has no value for 0^0, and nor has `decimal`."""
    return _infix("^", _in_decimal(_FINE.power), base, exponent)


def ln(number: Any) -> Any:
    return call("LN", _in_decimal(_FINE.ln), number)


def exp(number: Any) -> Any:
    return call("EXP", _in_decimal(_FINE.exp), number)


def joined(a: Any, b: Any) -> Any:
    return _infix("&", lambda one, other: f"{one}{other}", a, b)


def either(condition: Any, then: Any, otherwise: Any = NO_NUMBER) -> Any:
    if not isinstance(condition, Term):
        return then if condition else otherwise
    value = FAILED if condition.value is FAILED else value_of(then if condition.value else otherwise)
    term = _made(f"IF({condition.text},{text_of(then)},{text_of(otherwise)})", value, (condition, then, otherwise))
    lows, highs = zip(span_of(then), span_of(otherwise), strict=True)
    term.low, term.high = min(lows), max(highs)
    return term


def unless_failed(term: Any, otherwise: Any) -> Any:
    if not isinstance(term, Term):
        return term
    value = value_of(otherwise) if term.value is FAILED else term.value
    return _made(f"IFERROR({term.text},{text_of(otherwise)})", value, (term, otherwise))


def all_of(conditions: Sequence[Any]) -> Any:
    terms = list({term.text: term for term in conditions if isinstance(term, Term)}.values())
    if any(condition is False for condition in conditions):
        return False
    while len(terms) > 1:
        # A function takes 255 arguments, and these must also fit in one formula.
        groups = [terms[at : at + 8] for at in range(0, len(terms), 8)]
        terms = [call("AND", lambda *each: all(each), *group) if len(group) > 1 else group[0] for group in groups]
    return terms[0] if terms else True


def negated(condition: Any) -> Any:
    return call("NOT", operator.not_, condition)


def size_of(number: Any) -> Any:
    low, high = span_of(number)
    return number if low >= 0 else within(call("ABS", abs, number), 0, max(-low, high))


def sign_of(number: Any) -> Any:
    return within(call("SIGN", lambda x: (x > 0) - (x < 0), number), -1, 1)


def exceeds(a: Any, b: Any) -> Any:
    """For numbers that may be tiny, which some programs' `>` takes to be equal."""
    return compare(sign_of(a - b), "=", 1)


def whole_part(number: Any) -> Any:
    return call("INT", math.floor, number)


def nearest(number: Any) -> Any:
    return call("ROUND", lambda x, _: round(x), number, 0)


def named(term: Any) -> Any:
    """In a cell of its own."""
    return term.work.cell(term) if isinstance(term, Term) and term.work and not term.place else term


def shared(term: Any) -> Any:
    """Fit to be written more than once."""
    return named(term) if isinstance(term, Term) and term.depth > 1 else term
