"""What a designer sees of a live workbook, and the promises of a built one that it keeps."""

from io import BytesIO

import openpyxl
import pytest

import sheetbal as library
from sheetbal.api.new import template_bytes
from sheetbal.core.span import Span
from sheetbal.files.xlsx.cells import set_cells
from sheetbal.workbook.build import build
from support.books import FIELDS, FORMULAS, model_sheets, parameters, save
from support.command import sheetbal
from support.live import InIroncalc, LiveBook, is_error
from support.packages import changed_parts, faults, parts, rewritten, sheet_names

COST_NUM = "progression!B4"


@pytest.fixture(scope="module")
def example():
    return template_bytes("example", live=True)


@pytest.fixture
def opened(plain_calc, example, tmp_path):
    (path := tmp_path / "balance.xlsx").write_bytes(example)
    yield plain_calc.open(path)
    plain_calc.close_all()


def result(calc, book, name):
    return next(row[3] for row in calc.read(book, "out_summary!A2:D30") if row[2] == name)


def notice(calc, book):
    return calc.one(book, "out_progression!H1")


def test_the_example_follows_an_edit_with_no_extension(plain_calc, opened):
    calc = plain_calc
    calc.type(opened, "progression!H20", "=VLOOKUP(5;$out_progression.A:B;2;FALSE())")
    assert (result(calc, opened, "totalMinutesToMax"), calc.one(opened, "progression!H20")) == (231, 230)
    calc.type(opened, COST_NUM, "145")
    assert (result(calc, opened, "totalMinutesToMax"), calc.one(opened, "progression!H20")) == (301, 265)
    chart = "document.Sheets.getByName('out_progression').Charts[0].EmbeddedObject"
    drawn = calc.evaluate(opened, f"({chart}.Data.Data[-1][0], {chart}.Diagram.YAxis.AutoMax)")
    assert drawn == [60 * 145**11 // 100**11, True]
    assert notice(calc, opened).startswith("Live")
    assert calc.one(opened, "out_progression!J5").startswith("5h 1m")
    assert not any("build again" in str(cell) for row in calc.read(opened, "out_summary!A1:A30") for cell in row)
    calc.type(opened, COST_NUM, "90")
    assert result(calc, opened, "costNeverFalls") == "FAILED"


@pytest.mark.parametrize("typed", ["1.45", "144.999", "0", "1000000001", "lots", "", "TRUE", "=1/0"])
def test_a_bad_input_gives_no_number(plain_calc, opened, typed):
    plain_calc.type(opened, COST_NUM, typed)
    costs = [cell for (cell,) in plain_calc.read(opened, "out_progression!B2:B13")]
    assert all(map(is_error, [*costs, result(plain_calc, opened, "totalMinutesToMax")]))
    assert "build again" in notice(plain_calc, opened)


def test_other_rows_leave_those_that_remain_and_no_totals(plain_calc, opened):
    plain_calc.type(opened, "progression!B2", "11")
    assert plain_calc.read(opened, "out_progression!B12:B13") == [[1735], ["#N/A"]]
    assert (result(plain_calc, opened, "totalCumCost"), "build again" in notice(plain_calc, opened)) == ("#N/A", True)


SHOP = {
    "items": [["id", "price"], ["axe", 30], ["bow", 50]],
    "shop": parameters(tax=15, fee=2, roll="2d6"),
    "Hero": [["growth", 1.15]],
    "Fields": [FIELDS, ["shop", "tax", "percent"], ["shop", "roll", "dice"]],
    "Formulas": [
        FORMULAS,
        ["items", "column", "cost", "floor(price * (1 + shop.tax%) * Hero!B1) + shop.fee"],
        ["items", "value", "total", "sum(cost)"],
        ["shop", "value", "usual", "floor(mean(roll)) + fee"],
    ],
}


@pytest.fixture
def shop(tmp_path):
    return LiveBook(save(tmp_path / "source.xlsx", SHOP), tmp_path / "live.xlsx")


@pytest.mark.parametrize(
    "edits",
    [
        {("items", "A4"): "cap", ("items", "B4"): 10},
        {("items", "A2"): "#axe"},
        {("items", "B1"): "weight"},
        {("shop", "A2"): "fee", ("shop", "A3"): "tax"},
        {("Formulas", "D2"): "price"},
        {("Formulas", "A5"): "items", ("Formulas", "B5"): "pin", ("Formulas", "C5"): "total", ("Formulas", "D5"): 1},
        {("Fields", "C2"): "permille"},
    ],
)
def test_a_change_of_meaning_gives_no_number(shop, edits):
    (program := InIroncalc(shop.path)).type(edits)
    assert all(map(is_error, program.read("out_items", Span.parse("C2:C3")).values()))


def test_dice_turn_grey_and_a_cell_named_by_its_address_is_followed(shop, programs):
    for program in (opener(shop.path) for opener in programs):
        assert shop.judge(program, {("shop", "B4"): "3d6"})["grey"] == 2
        assert set(shop.judge(program, {("Hero", "B1"): 1.2, ("Formulas", "E2"): "A note."})) == {"followed"}


def test_a_percent_sign_typed_into_a_plain_cell_is_not_taken_for_a_hundredth(shop, plain_calc, libreoffice):
    book = libreoffice(shop.path).document
    plain_calc.type(book, "shop!B2", "200%")
    assert plain_calc.one(book, "out_items!C2") == "#N/A"


def test_it_keeps_the_promises_of_a_built_workbook(tmp_path):
    from openxml_audit import OpenXmlValidator

    path = save(tmp_path / "book.xlsx", SHOP | model_sheets("progression"))

    def schema_errors():
        return [it.description for it in OpenXmlValidator().validate(path).errors if it.severity.value == "error"]

    before, plain, errors = path.read_bytes(), library.load(path).build(), schema_errors()
    done = sheetbal("build", path, "--live")
    assert "shop.usual needs a build: it rolls dice" in done.stdout
    live = path.read_bytes()
    assert [part for part in changed_parts(before, live) if part in parts(before) and "sheets/" in part] == []
    assert (faults(live), schema_errors()) == (set(), errors)
    assert library.load(live).results.fingerprint == library.load(before).results.fingerprint
    stored, numbers = (openpyxl.load_workbook(BytesIO(data), data_only=True) for data in (live, plain))
    for name, cells in (("out_items", "A1:C3"), ("out_progression", "A1:F13"), ("out_summary", "A1:D9")):
        assert [cell.value for row in stored[name][cells] for cell in row] == [
            cell.value for row in numbers[name][cells] for cell in row
        ]
    assert stored["out__live"].sheet_state == "hidden"
    assert sheetbal("build", path, "--check").exit_code == 0
    assert ("already up to date" in sheetbal("build", path).stdout, path.read_bytes() == live) == (True, True)
    assert sheetbal("build", path, "--no-live").exit_code == 0
    assert sheet_names(path) == sheet_names(plain)
    assert openpyxl.load_workbook(path)["out_items"]["C2"].value == 41


def test_it_stays_live_after_libreoffice_has_saved_it(plain_calc, opened, tmp_path):
    plain_calc.type(opened, COST_NUM, "145")
    plain_calc.save(opened, saved := tmp_path / "saved.xlsx")
    assert "Live: " in sheetbal("build", saved).stdout
    assert openpyxl.load_workbook(saved, data_only=True)["out_progression"]["B6"].value == 265


def test_a_value_that_sheetbal_types_in_is_followed_too(plain_calc, libreoffice, example, tmp_path):
    (path := tmp_path / "applied.xlsx").write_bytes(set_cells(example, {("progression", "B4"): 145}))
    book = libreoffice(path).document
    assert result(plain_calc, book, "totalMinutesToMax") == 301
    plain_calc.type(book, "progression!B3", "100")
    assert plain_calc.one(book, "out_progression!B3") == 145


def test_calculation_settings_that_would_defeat_it_are_named(tmp_path):
    path = save(tmp_path / "book.xlsx", model_sheets("progression"))
    for setting, status, words in (('calcMode="manual"', 0, "F9"), ('fullPrecision="0"', 2, "precision as displayed")):
        (copy := tmp_path / "copy.xlsx").write_bytes(
            rewritten(path, "xl/workbook.xml", "<calcPr ", f"<calcPr {setting} ")
        )
        done = sheetbal("build", copy, "--live")
        assert (done.exit_code, words in done.output) == (status, True)


def test_a_result_that_the_designer_copies_beside_its_inputs_makes_no_circle(tmp_path, libreoffice):
    rows = [FORMULAS, ["items", "column", "cost", "price * 2"]]
    path = save(tmp_path / "book.xlsx", {"items": [["id", "price", "shown"], ["axe", 30, 0]], "Formulas": rows})
    path.write_bytes(library.load(path).build())
    program = libreoffice(path)
    program.calc.type(program.document, "items!C2", "=VLOOKUP(A2;$out_items.A:D;4;0)")
    program.calc.save(program.document, saved := tmp_path / "saved.xlsx")
    (live := tmp_path / "live.xlsx").write_bytes(library.load(saved).build(live=True))
    (program := libreoffice(live)).type({("items", "B2"): 35})
    assert program.calc.read(program.document, "items!B2:C2") == [[35, 70]]
    assert "build again" in program.calc.one(program.document, "out_items!F1")


def test_rows_by_key_follow_and_a_process_turns_grey(tmp_path, programs):
    rows = [
        ["t", "axis", "n", "1..9"],
        ["t", "column", "ways", "if(n = 5, gain, ways[if(n < 5, n + 1, n - 1)] * 2)"],
        ["save", "start", "gold", "0"],
        ["save", "step", "gold", "gold + t.gain"],
        ["save", "until", "day", "gold >= 30"],
        ["save", "column", "spare", "gold - t.gain"],
    ]
    source = save(tmp_path / "source.xlsx", {"t": parameters(gain=10), "Formulas": [FORMULAS, *rows]})
    book = LiveBook(source, tmp_path / "live.xlsx")
    assert list(build(book.workbook, live=True).live.as_built) == ["save.gold", "save.spare"]
    for opener in programs:
        assert book.judge(opener(book.path), {("t", "B2"): 11}) == {"followed": 9, "grey": 5}


def test_a_column_that_picks_among_its_own_rows_says_why_it_needs_a_build(tmp_path):
    rows = [["t", "axis", "n", "1..9"], ["t", "column", "herd", "if(n > lag, herd[n - lag] + 1, 0)"]]
    path = save(tmp_path / "book.xlsx", {"t": parameters(lag=2), "Formulas": [FORMULAS, *rows]})
    assert "t.herd needs a build: an input decides which of its own rows" in sheetbal("build", path, "--live").stdout


def test_a_what_if_is_written_as_plain_numbers(example):
    built = build(library.load(example).what_if({"progression.costNum": 145}))
    assert ([found.code for found in built.findings if found.code == "not-live"], built.live) == (["not-live"], None)
    assert openpyxl.load_workbook(BytesIO(built.data))["out_progression"]["B6"].value == 265


@pytest.mark.parametrize("name", ["progression", "economy", "retention", "virality"])
def test_a_model_is_wholly_live(name, tmp_path):
    share = build(library.load(save(tmp_path / "book.xlsx", model_sheets(name))), live=True).live
    assert (share.as_built, share.live) == ({}, share.total)
