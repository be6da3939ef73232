"""The two buttons, Validate and Build."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import chain
from typing import Protocol

from sheetbal.addin.live.host import OpenDocument
from sheetbal.addin.live.session import findings_of
from sheetbal.addin.live.snapshot import OpenWorkbook
from sheetbal.addin.live.surroundings import Surroundings
from sheetbal.core.findings import CannotRun, Finding, Problem
from sheetbal.core.place import NOWHERE, Place
from sheetbal.core.text import Lang, Text, join, say
from sheetbal.functions.calculator import Calculator, finding_line
from sheetbal.sheets.results import SHEET_IN_THE_WAY, SUMMARY, tombstone
from sheetbal.sheets.sheet import BUILD_PREFIX, Sheet
from sheetbal.workbook.loaded import Loaded
from sheetbal.workbook.sheets import build_sheets
from sheetbal.workbook.validate import validate as validate_workbook

PROTECTED = Problem(
    "workbook-protected",
    Text(
        "result sheets can't be written while this is protected or read-only", "处于保护或只读状态，无法写入结果工作表"
    ),
    Text("remove the protection, then build again", "请先撤销保护，再重新构建"),
)

VALIDATE = Text("Validate", "校验")
BUILD = Text("Build", "构建")
_CLEAN = Text("No findings.", "没有发现问题。")
_FOUND = Text("Findings: {count}. Click one to go to its cell.", "发现 {count} 个问题。点击即可跳到对应的单元格。")
_BUILT = Text("Wrote {sheets}. Save the workbook to keep them.", "已写入 {sheets}。保存工作簿即可保留。")
_NOT_BUILT = Text("Nothing was written.", "未写入任何内容。")
_HALF_BUILT = Text("The result sheets are incomplete.", "结果工作表不完整。")
_HINT = Text("hint: {hint}", "建议：{hint}")
_MOST_LISTED = 1000


class SheetWriter(Protocol):
    def sheet_names(self) -> list[str]:
        """Of every kind of sheet."""

    def protected(self, sheet: str | None) -> bool:
        """With no sheet: whether sheets can't be added."""

    def name_formulas(self) -> list[str]:
        """Of every defined name."""

    def changing(self) -> AbstractContextManager[None]:
        """Holds back redrawing and recalculation, and at the end shows the sheet that was showing."""

    def write(self, sheet: Sheet) -> None:
        """Add it last, or empty and refill the one of that name, so that formulas which point at it still do."""

    def remove(self, name: str) -> None: ...


@dataclass(frozen=True, slots=True)
class ListedFinding:
    """A finding as a list shows it. `sheet` and `cell` may be empty."""

    sheet: str
    cell: str
    line: str
    details: str


@dataclass(frozen=True, slots=True)
class Notice:
    headline: str
    items: list[ListedFinding]


def validate(document: OpenDocument, lang: Lang) -> Notice:
    try:
        snapshot = _read(document)
        workbook = Loaded(snapshot.book, settings=snapshot.settings)
        calls = Calculator(workbook.book, workbook.run, lang, settings=workbook.settings).findings()
        validation = validate_workbook(workbook, summary=snapshot.generated_grid(SUMMARY))
        findings = list(dict.fromkeys([*validation.findings, *calls]))
    except Exception as error:
        findings = list(findings_of(error))
    return _report(document, findings, lang, "" if findings else _CLEAN)


def build(document: OpenDocument, writer: SheetWriter, lang: Lang) -> Notice:
    """With errors in the data, or anything in the way, nothing is written."""
    outcome = _NOT_BUILT
    try:
        snapshot = _read(document)
        workbook = Loaded(snapshot.book, settings=snapshot.settings)
        sheets = build_sheets(workbook, lang).sheets
        wanted = {sheet.name.lower() for sheet in sheets}
        ours = [name for name in snapshot.book.generated if name.lower().startswith(BUILD_PREFIX)]
        _check_way(snapshot.book.file, writer, wanted, ours)
        outcome = _HALF_BUILT
        with writer.changing():
            # A live sheet's formulas name the others, so all must be there first.
            present = set(map(str.lower, writer.sheet_names()))
            for sheet in sheets:
                if sheets[-1].hidden and sheet.name.lower() not in present:
                    writer.write(Sheet(sheet.name, generated=True))
            for sheet in sheets:
                writer.write(sheet)
            for name in ours:
                if name.lower() not in wanted:
                    _retire(name, document, snapshot, writer, lang)
    except Exception as error:
        return _report(document, findings_of(error), lang, outcome)
    return _report(
        document, workbook.findings, lang, _BUILT.fill(sheets=join(sheet.name for sheet in sheets if not sheet.hidden))
    )


def _read(document: OpenDocument) -> OpenWorkbook:
    return OpenWorkbook(document, Surroundings().settings(document.path))


def _retire(name: str, document: OpenDocument, snapshot: OpenWorkbook, writer: SheetWriter, lang: Lang) -> None:
    """Removing a sheet that formulas point at would ruin them for good."""
    spelled = name.replace("'", "''").lower()
    if any(spelled in formula.lower() for formula in chain(writer.name_formulas(), snapshot.formulas())):
        height, width = next(sheet.extent() for sheet in document.sheets() if sheet.name == name)
        writer.write(tombstone(name, height - 1, width - 1, lang))
    else:
        writer.remove(name)


def _check_way(file: str, writer: SheetWriter, wanted: set[str], ours: list[str]) -> None:
    theirs = [name for name in writer.sheet_names() if name.lower() in wanted and name not in ours]
    obstacles = [SHEET_IN_THE_WAY.at(Place(file, name), name=name) for name in theirs]
    obstacles += [PROTECTED.at(Place(file, name)) for name in (None, *ours) if writer.protected(name)]
    if obstacles:
        raise CannotRun(*obstacles)


def _report(document: OpenDocument, findings: Sequence[Finding], lang: Lang, outcome: str) -> Notice:
    headline = [outcome, _FOUND.fill(count=len(findings)) if findings else ""]
    worst_first = sorted(findings, key=lambda found: found.severity != "error")
    items = [_item(found, lang, document.path or document.name) for found in worst_first[:_MOST_LISTED]]
    return Notice(" ".join(say(part, lang) for part in headline if part), items)


def _item(found: Finding, lang: Lang, file: str) -> ListedFinding:
    """A finding in a shared dictionary has no cell here to go to."""
    place = found.place if found.place.file in (None, file) else NOWHERE
    return ListedFinding(place.sheet or "", place.cell or "", finding_line(found, lang, file), _details(found, lang))


def _details(found: Finding, lang: Lang) -> str:
    parts = [found.message, _HINT.fill(hint=found.hint) if found.hint else ""]
    return "\n".join(say(part, lang) for part in parts if part)
