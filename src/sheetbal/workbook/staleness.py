"""Whether the result sheets in a workbook still belong to its inputs."""

from __future__ import annotations

from sheetbal.core.findings import Finding, Problem
from sheetbal.core.grid import Grid
from sheetbal.core.place import Place
from sheetbal.core.text import Text
from sheetbal.engine.fingerprint import fingerprint
from sheetbal.files.readers.generated import read_generated
from sheetbal.sheets.results import SUMMARY
from sheetbal.workbook.loaded import Loaded

STALE_RESULTS = Problem(
    "stale-results",
    Text(
        "the result sheets are out of date: they were built from other inputs or formulas than the workbook now has",
        "结果工作表已过时：生成它们时所用的输入或公式与工作簿现在的不同",
    ),
    Text(
        "run `sheetbal build`, or press the add-in's Build button", "请运行 `sheetbal build`，或点击加载项的“构建”按钮"
    ),
    "note",
)


def stale_results(workbook: Loaded, summary: Grid | None) -> list[Finding]:
    """Judged by the fingerprint on the summary sheet, which is read from the file if it isn't given."""
    book = workbook.book
    if summary is None and SUMMARY in book.generated:
        summary = read_generated(workbook.data, book.file, [SUMMARY]).get(SUMMARY)
    if summary is None or not book.grids:
        return []
    current = fingerprint(workbook.as_saved().run.program)
    return [] if any(current in column for column in summary.columns) else [STALE_RESULTS.at(Place(book.file, SUMMARY))]
