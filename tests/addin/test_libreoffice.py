"""The extension in a real LibreOffice."""

from fractions import Fraction
from math import floor

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula

from sheetbal.api.workbook import load
from sheetbal.files.readers.files import read_book
from sheetbal.files.xlsx.cells import set_cells
from support.books import FIELDS, FORMULAS, model_sheets, parameters, save
from support.calc import running_calc
from support.charts import QUESTIONS
from support.command import sheetbal
from support.excel_saved import PREFIXES, link_to_add_in
from support.live_books import ODD_FINDINGS, SHOP, SHOP_SETTINGS, odd_workbook
from support.newer_features import ANSWERS, newer_workbook
from support.outside import ROOT

BASE_COST = "progression!B4"


def cost(level, base=60):
    return floor(base * Fraction(140, 100) ** (level - 1))


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    with running_calc(tmp_path_factory.mktemp("office")) as calc:
        yield calc


@pytest.fixture
def calc(office):
    yield office
    office.close_all()


@pytest.fixture
def opened(calc, tmp_path):
    """Opens a progression workbook with these rows on a sheet `calls`."""

    def open_with(*rows, name="book.xlsx", others=None, **changes):
        sheets = model_sheets("progression", **changes) | {"calls": rows} | (others or {})
        return calc.open(save(tmp_path / name, sheets))

    return open_with


@pytest.mark.parametrize("format", ["xlsx", "ods"])
def test_the_one_argument_form_follows_edits_also_after_saving_and_reopening(calc, opened, tmp_path, format):
    book = opened(["level", "cost"], [5, "=SHEETBAL_COST(A2)"])
    assert calc.one(book, "calls!B2") == 230
    calc.type(book, BASE_COST, "100")
    assert calc.one(book, "calls!B2") == 384
    calc.save(book, saved := tmp_path / f"saved.{format}")
    calc.close_all()

    book = calc.open(saved)
    assert not calc.evaluate(book, "document.isModified()")
    calc.type(book, BASE_COST, "1000")
    assert calc.one(book, "calls!B2") == 3841
    calc.type(book, "calls!A2", "2")
    assert calc.one(book, "calls!B2") == 1400
    if format == "xlsx":
        assert openpyxl.load_workbook(saved)["calls"]["B2"].value == "=SHEETBAL_COST(A2)"


def test_a_result_saved_before_its_inputs_changed_is_corrected_on_opening(calc, opened, tmp_path):
    calc.save(opened([5, "=SHEETBAL_COST(A1)"]), saved := tmp_path / "saved.xlsx")
    saved.write_bytes(set_cells(saved.read_bytes(), {("progression", "B4"): 100}))
    assert openpyxl.load_workbook(saved, data_only=True)["calls"]["B1"].value == 230
    assert calc.one(calc.open(saved), "calls!B1") == 384


def saved_by_excel(path):
    """A row for each prefix: a call, a formula around two, text that looks like one, an array and a defined name."""
    rows = [
        [
            f"={mark}SHEETBAL_COST(5)",
            f'=0.5+SUM({mark}SHEETBAL_COST(2,progression!A1:B10),{mark}SHEETBAL_VALUE("progression.maxLevel"),{{1;2}})',
            f'="{mark}SHEETBAL_COST("&{mark}SHEETBAL_CHECK()',
            ArrayFormula(f"D{row}:E{row}", f"={mark}SHEETBAL_COST({{1,2}})"),
            None,
            f"=named_{row}",
            f"{mark}SHEETBAL_COST(5)",
        ]
        for row, mark in enumerate(PREFIXES, 1)
    ]
    workbook = openpyxl.load_workbook(save(path, model_sheets("progression") | {"calls": rows}))
    for row, mark in enumerate(PREFIXES, 1):
        workbook.defined_names.add(DefinedName(f"named_{row}", attr_text=f"{mark}SHEETBAL_COST(progression!$B$10)"))
    workbook.save(path)
    return link_to_add_in(path)


def shown_for(base):
    first, second, third, fifth = (cost(level, base) for level in (1, 2, 3, 5))
    return [
        [fifth, second + 15.5, f"{mark}SHEETBAL_COST(OK", first, second, third, f"{mark}SHEETBAL_COST(5)"]
        for mark in PREFIXES
    ]


def test_calls_as_excel_saves_them_answer_follow_edits_and_are_saved_bare(calc, tmp_path):
    book, calls = calc.open(saved_by_excel(tmp_path / "book.xlsx")), f"calls!A1:G{len(PREFIXES)}"
    assert calc.read(book, calls) == shown_for(60)
    assert calc.evaluate(book, "document.isModified(), document.UndoManager.isUndoPossible()") == [False, False]
    calc.type(book, BASE_COST, "100")
    assert calc.read(book, calls) == shown_for(100)
    calc.save(book, saved := tmp_path / "saved.xlsx")
    assert {cell.value for cell in openpyxl.load_workbook(saved)["calls"]["A"]} == {"=SHEETBAL_COST(5)"}
    assert calc.read(calc.open(saved), calls) == shown_for(100)


def test_calls_as_excel_saves_them_answer_in_a_file_that_is_opened_read_only(calc, tmp_path):
    book = calc.open(saved_by_excel(tmp_path / "book.xlsx"), True)
    assert calc.read(book, f"calls!A1:G{len(PREFIXES)}") == shown_for(60)
    assert calc.evaluate(book, "document.isReadonly(), document.isModified()") == [True, False]


@pytest.mark.parametrize("live", ["--no-live", "--live"])
def test_scenarios_processes_named_types_and_cells_by_address_answer_follow_and_build(calc, tmp_path, live):
    path = newer_workbook(tmp_path / "book.xlsx")
    assert sheetbal("build", path, live).exit_code == 0
    book = calc.open(path)
    for edited in (0, 1):
        shown = dict(zip(ANSWERS, calc.read(book, f"calls!A1:A{len(ANSWERS)}"), strict=True))
        assert shown == {formula: [answers[edited]] for formula, answers in ANSWERS.items()}
        calc.type(book, "Hero!B1", "7")
    assert calc.menu(book, "Build")[0].startswith("Wrote")
    calc.save(book, saved := tmp_path / "saved.xlsx")
    assert sheetbal("build", saved, "--check").exit_code == 0
    assert calc.one(book, "out_mine!B3") == 22


def test_a_cell_read_by_address_has_the_spreadsheets_result_or_says_why_not(calc, opened):
    reads = {"array": "Hero!B1", "far": "Hero!A300", "circle": "Hero!C1", "behind": "Hero!D1"}
    rows = [[name, "value", "x", f"floor({cell})"] for name, cell in reads.items()]
    array = ArrayFormula("B1", "=SUM(A1:A2*A1:A2)*progression!B3")
    hero = [[2, array, "=SHEETBAL_COST(1)", "=C1+1"], [3], *[[None]] * 297, [9]]
    calls = [f'=SHEETBAL_VALUE("{name}.x")' for name in reads]
    book = opened([*calls, '=SHEETBAL_VALUE("hard:array.x")'], others={"Hero": hero, "Formulas": [FORMULAS, *rows]})
    calc.type(book, "progression!C1", "value:hard")
    calc.type(book, "progression!C3", "5")
    assert calc.read(book, "calls!A1:E1") == [[13 * 12, 9, "#VALUE!", "#VALUE!", "#VALUE!"]]
    calc.type(book, "calls!A2", "=SHEETBAL_CHECK()")
    assert calc.one(book, "calls!A2").startswith("Hero!C1: ")


def test_two_open_workbooks_each_get_their_own_answers(calc, opened):
    first = opened(["=SHEETBAL_COST(5)"], name="first.xlsx")
    second = opened(["=SHEETBAL_COST(5)"], name="second.xlsx", baseCost=100)
    assert (calc.one(first, "calls!A1"), calc.one(second, "calls!A1")) == (230, 384)
    calc.type(first, BASE_COST, "1000")
    assert (calc.one(first, "calls!A1"), calc.one(second, "calls!A1")) == (3841, 384)


@pytest.mark.parametrize("typed", ["60.5", "60%", "=1/0", "2026-07-05", "TRUE", "", "=calls.A1", "=SHEETBAL_COST(1)"])
def test_a_bad_parameter_gives_an_error_value_and_check_names_the_cell(calc, opened, typed):
    row = ["=SHEETBAL_COST(5)", "=ISERROR(A1)", "=SHEETBAL_RATE(1)", "=ISERROR(SHEETBAL_COST(5,progression!A1:B10))"]
    book = opened(row, ["=SHEETBAL_CHECK()"])
    assert calc.one(book, "calls!A2") == "OK"
    calc.type(book, BASE_COST, typed)
    assert calc.read(book, "calls!A1:D1") == [["#VALUE!", True, 12, True]]
    assert calc.one(book, "calls!A2").startswith("progression!B4: ")
    calc.evaluate(book, f"cells('{BASE_COST}').clearContents(1023)")
    calc.type(book, BASE_COST, "60")
    assert calc.read(book, "calls!A1:A2") == [[230], ["OK"]]


def test_every_function_answers(calc, opened):
    answers = {
        "=SHEETBAL_COST(200)": str(cost(200)),
        "=SHEETBAL_COST(0)": 0,
        "=SHEETBAL_COST(Z99)": 0,
        "=SHEETBAL_COST(1E+9)": "#NUM!",
        "=SHEETBAL_COST(5,progression!A1:B10)": 230,
        "=IFERROR(SHEETBAL_COST(2.6),-1)": -1,
        "=ISNUMBER(SHEETBAL_COST(5))*ISTEXT(SHEETBAL_COST(200))": 1,
        '=IF(SHEETBAL_COST(5)>200,SHEETBAL_COST(5)-SHEETBAL_COST(1),0)&""': "170",
        '=SHEETBAL_COST(SHEETBAL_EVAL("2+3"))': 230,
        "=SHEETBAL_RATE(5)": 20,
        "=SHEETBAL_MINUTES(5)": 12,
        "=SHEETBAL_CUMCOST(2)": 144,
        "=SUMPRODUCT(SHEETBAL_COST({1;2}))": 144,
        '=SHEETBAL_VALUE("progression.totalCumCost")': 8348,
        '=SHEETBAL_VALUE("progression.unlock",3)': True,
        '=INDEX(SHEETBAL_TABLE("progression"),1,2)': "costToNext",
        '=INDEX(SHEETBAL_TABLE("progression"),6,2)': 230,
        "=INDEX(SHEETBAL_COST({2.6;5}),1)": "#VALUE!",
        "=INDEX(SHEETBAL_COST({2.6;5}),2)": 230,
        '=SHEETBAL_EVAL("2^64")': "18446744073709551616",
    }
    book = opened(*([formula] for formula in answers))
    assert dict(zip(answers, calc.read(book, f"calls!A1:A{len(answers)}"), strict=True)) == {
        formula: [answer] for formula, answer in answers.items()
    }
    assert calc.inside("compiled_libraries") == []


def test_a_function_typed_into_a_workbook_that_had_none_follows_and_check_speaks_for_it(calc, opened):
    book = opened([5], others={"my sheet": [[3]]})
    calc.type(book, "calls!B1", "=SHEETBAL_COST($'my sheet'.A1)")
    calc.type(book, "calls!C1", "=SHEETBAL_CHECK()")
    calc.type(book, BASE_COST, "100")
    assert calc.read(book, "calls!B1:C1") == [[196, "OK"]]
    calc.type(book, "my sheet!A1", "2.6")
    assert calc.read(book, "calls!B1:C1") == [["#VALUE!", "calls!B1: level is 2.6, but it must be a whole number"]]


def test_calls_beside_the_parameters_and_a_parameter_from_a_formula_make_no_circle(calc, tmp_path):
    sheets = model_sheets("progression", baseCost="=knobs!A1*2") | {"knobs": [[30, "=progression!E2+1"]]}
    sheets["progression"][1] += [None, "=SHEETBAL_COST(5)", "=D2*2"]
    book = calc.open(save(tmp_path / "book.xlsx", sheets))
    assert (calc.read(book, "progression!D2:E2"), calc.one(book, "knobs!B1")) == ([[230, 460]], 461)
    calc.type(book, "knobs!A1", "50")
    assert (calc.read(book, "progression!D2:E2"), calc.one(book, "knobs!B1")) == ([[384, 768]], 769)


@pytest.mark.parametrize("second", ["", ",progression!A1:B10"])
def test_one_edit_costs_one_read_and_one_evaluation_and_an_unrelated_edit_none(calc, opened, second):
    book = opened(*([level % 12 + 1, f"=SHEETBAL_COST(A{level + 1}{second})"] for level in range(500)))
    calc.inside("work_done")
    _, total = calc.timed_edit(book, BASE_COST, 100, "calls!B1:B500")
    assert total == sum(cost(level % 12 + 1, 100) for level in range(500))
    assert calc.inside("work_done") == [1, 1, 12]
    calc.type(book, "calls!D1", "a note")
    assert calc.inside("work_done") == [1, 0, 0]


def test_with_automatic_calculation_off_cells_wait_until_it_is_on_again(calc, opened):
    book = opened(["=SHEETBAL_COST(5)"])
    calc.evaluate(book, "document.enableAutomaticCalculation(False)")
    calc.type(book, BASE_COST, "100")
    assert calc.one(book, "calls!A1") == 230
    calc.evaluate(book, "document.enableAutomaticCalculation(True)")
    assert calc.one(book, "calls!A1") == 384


@pytest.mark.parametrize("key", ["Calculate", "CalculateHard"])
def test_with_automatic_calculation_off_f9_brings_cells_up_to_date(calc, opened, key):
    book = opened(["=SHEETBAL_COST(5)"])
    calc.evaluate(book, "document.enableAutomaticCalculation(False)")
    calc.type(book, BASE_COST, "100")
    calc.command(book, key)
    assert calc.one(book, "calls!A1") == 384


def test_f9_serves_the_next_workbook_in_the_same_window(calc, opened, tmp_path):
    second = save(tmp_path / "second.xlsx", model_sheets("progression") | {"calls": [["=SHEETBAL_COST(1)"]]})
    book = calc.replace(opened(["=SHEETBAL_COST(5)"]), second)
    calc.evaluate(book, "document.enableAutomaticCalculation(False)")
    calc.type(book, BASE_COST, "100")
    calc.command(book, "Calculate")
    assert calc.one(book, "calls!A1") == 100


@pytest.mark.parametrize("formula", ['=INDIRECT("calls!B1")', "=OFFSET(calls!C1,0,-1)", "=RANDBETWEEN(1,1000000000)"])
def test_cells_agree_with_a_parameter_that_is_a_volatile_formula(calc, opened, formula):
    book, seen = opened(["=SHEETBAL_COST(1)", 7], baseCost=formula), set()
    for step in ("Calculate", "8", "CalculateHard", "9", "Calculate"):
        calc.type(book, "calls!B1", step) if step.isdigit() else calc.command(book, step)
        seen.add(base := calc.one(book, BASE_COST))
        assert calc.one(book, "calls!A1") == base
    assert len(seen) >= 3


def test_the_example_workbook_follows_rows_sheets_and_undo(calc, tmp_path):
    (path := tmp_path / "数值 表.xlsx").write_bytes((ROOT / "workbooks/balance.xlsx").read_bytes())
    book = calc.open(path)
    sheet = "document.Sheets['progression']"
    for step, expected in [
        (f"{sheet}.Rows.insertByIndex(0, 2)", 230),
        ("cells('progression!B5').setValue(100)", 384),
        ("cells('progression!C5').setValue(999)", 384),
        (f"{sheet}.Rows.removeByIndex(4, 1)", "#VALUE!"),
        ("document.UndoManager.undo()", 384),
        ("document.Sheets.removeByName('progression')", "#VALUE!"),
        ("document.UndoManager.undo()", 384),
        (f"{sheet}.setName('成长')", "#VALUE!"),
        ("document.Sheets['成长'].setName('成长|progression')", 384),
    ]:
        calc.evaluate(book, step)
        assert calc.one(book, "#cell functions!B7") == expected, step
        assert (calc.one(book, "#cell functions!B15") == "OK") == (expected != "#VALUE!")


def test_cells_and_buttons_read_the_sheetbal_toml_and_its_dictionary_as_the_command_does(calc, opened, tmp_path):
    (settings := tmp_path / "sheetbal.toml").write_text(SHOP_SETTINGS)
    book = opened(['=SHEETBAL_VALUE("shop.total")', "=SHEETBAL_CHECK()"], others=SHOP)
    assert calc.one(book, "calls!A1") == load(tmp_path / "book.xlsx").eval("shop.total") == 30
    settings.write_text('dictionary = "shared.xlsx"')
    for declared, expected in [("percent", [3, "OK"]), ("permille", [30, "OK"])]:
        save(tmp_path / "shared.xlsx", {"Fields": [FIELDS, ["shop", "bonus", declared]]})
        calc.command(book, "Calculate")
        assert calc.read(book, "calls!A1:B1") == [expected]
    settings.write_text("dictionary = ")
    calc.command(book, "Calculate")
    assert calc.one(book, "calls!A1") == "#VALUE!"
    assert calc.one(book, "calls!B1").startswith("sheetbal.toml: ")
    assert calc.menu(book, "Build")[0].startswith("Nothing was written.")


def test_the_function_wizard_has_help_for_each_argument(calc, opened):
    listed = "driver.create('com.sun.star.sheet.FunctionDescriptions').getByName('SHEETBAL_COST')"
    arguments = calc.evaluate(opened([1]), f"[(each.Name, each.Description) for each in {listed}[4].Value]")
    assert [name for name, _ in arguments] == ["level", "parameters", "scenario"]
    assert arguments[0][1] == "A whole number, or a range of them."


def test_validate_lists_what_the_file_would_give_and_jumps_to_each_cell(calc, tmp_path):
    book = calc.open(odd_workbook(tmp_path / "odd.xlsx"))
    headline, lines = calc.menu(book, "Validate")
    assert [line.split(": ")[0] for line in lines] == ODD_FINDINGS
    assert str(len(ODD_FINDINGS)) in headline
    calc.save(book, saved := tmp_path / "saved.xlsx")
    assert [line.split(": ", 1)[1] for line in lines] == [found.message for found in load(saved).findings]
    details, selected = calc.choose(book, 1)
    sheet, cell = ODD_FINDINGS[1].split("!")
    assert selected.replace("$", "") == f"{sheet}.{cell}"
    assert "hint: " in details


def test_validate_checks_every_scenario_as_the_command_does(calc, tmp_path):
    sheets = model_sheets("progression")
    sheets["progression"][0].append("value:hard")
    sheets["progression"][3].append(0.5)
    path = save(tmp_path / "book.xlsx", sheets)
    _, [line] = calc.menu(calc.open(path), "Validate")
    place, message = line.split(": ", 1)
    assert (place, message in sheetbal("validate", path).output) == ("progression!C4", True)


def test_build_writes_the_sheets_that_the_command_writes_and_the_command_knows_them(calc, opened, tmp_path):
    others = {"Formulas": [FORMULAS, ["words", "value", "tricky", '"=1+1"'], ["words", "value", "ratio", "3/4 < 1"]]}
    book = opened([1], others=others, maxLevel=100)
    assert calc.menu(book, "Build") == [
        "Wrote out_progression, out_words, out_summary. Save the workbook to keep them.",
        [],
    ]
    calc.save(book, saved := tmp_path / "saved.xlsx")
    assert read_book(saved).generated == ["out_progression", "out_words", "out_summary"]
    assert sheetbal("build", tmp_path / "book.xlsx", "--out", tmp_path / "built.xlsx").exit_code == 0
    live, built = (openpyxl.load_workbook(tmp_path / name, data_only=True) for name in ("saved.xlsx", "built.xlsx"))
    for name in read_book(saved).generated:
        assert list(live[name].values) == list(built[name].values)
    assert live["out_progression"]["B101"].value == str(cost(100))
    assert live["out_progression"].freeze_panes == "A2"
    assert len(live["out_progression"]._charts) == 1
    assert sheetbal("build", saved).exit_code == 0


def test_build_keeps_a_live_workbook_live(calc, tmp_path):
    path = save(tmp_path / "book.xlsx", model_sheets("progression"))
    assert sheetbal("build", path, "--live").exit_code == 0
    book = calc.open(path)
    calc.type(book, "progression!B3", "20")
    assert calc.menu(book, "Build")[0].startswith("Wrote out_progression, out_summary.")
    calc.type(book, BASE_COST, "100")
    assert calc.one(book, "out_progression!B21") == 100 * 7**19 // 5**19
    assert calc.evaluate(book, "cells('out_progression!B21').ConditionalFormat.Count") == 1
    assert not calc.evaluate(book, "document.Sheets.getByName('out__live').IsVisible")


def test_build_writes_every_row_of_a_long_live_table(calc, tmp_path):
    rows = [["t", "axis", "day", "1..days"], ["t", "column", "gold", "prev(gold, 0) + income * day"]]
    path = save(tmp_path / "book.xlsx", {"t": parameters(days=5, income=2), "Formulas": [FORMULAS, *rows]})
    assert sheetbal("build", path, "--live").exit_code == 0
    book = calc.open(path)
    calc.type(book, "t!B2", "300")
    assert calc.menu(book, "Build")[0].startswith("Wrote")
    calc.type(book, "t!B3", "6")
    assert calc.read(book, "out_t!A2:B301") == [[day, 3 * day * (day + 1)] for day in range(1, 301)]


def test_after_the_build_button_live_cells_that_read_a_percent_show_their_numbers(calc, tmp_path):
    others = {
        "shop": parameters(tax=15),
        "Fields": [FIELDS, ["shop", "tax", "percent"]],
        "Formulas": [FORMULAS, ["shop", "value", "price", "floor(200 * (1 + tax%))"]],
    }
    path = save(tmp_path / "book.xlsx", others)
    assert sheetbal("build", path, "--live").exit_code == 0
    book = calc.open(path)
    assert calc.menu(book, "Build")[0].startswith("Wrote")
    assert calc.one(book, "out_shop!B3") == 230
    calc.type(book, "shop!B2", "50")
    assert calc.one(book, "out_shop!B3") == 300


DRAWN = """[
    (
        [(kind.ChartType, [
            (it.AttachedAxisIndex, it.Color, it.StackingDirection.value,
             sorted((p.Values.Role, p.Values.SourceRangeRepresentation.replace("$", "")) for p in it.DataSequences))
            for it in kind.DataSeries
        ]) for kind in system.ChartTypes],
        [(scale.Minimum, scale.Maximum, scale.IncrementData.Distance, "Logarithmic" in str(scale.Scaling))
         for at in range(system.getMaximumAxisIndexByDimension(1) + 1)
         for scale in [system.getAxisByDimension(1, at).ScaleData]],
    )
    for sheet in document.Sheets for chart in sheet.Charts
    for system in chart.EmbeddedObject.FirstDiagram.CoordinateSystems
] + [it.String for sheet in document.Sheets for it in sheet.DrawPage if it.Name.startswith("sheetbal label")]"""


def test_the_build_button_draws_what_the_command_draws(calc, opened, tmp_path):
    book = opened([1], others=QUESTIONS)
    for _ in range(2):
        assert calc.menu(book, "Build")[1] == []
    assert sheetbal("build", tmp_path / "book.xlsx", "--out", tmp_path / "built.xlsx").exit_code == 0
    pressed, built = (calc.evaluate(each, DRAWN) for each in (book, calc.open(tmp_path / "built.xlsx")))
    assert pressed == built
    assert "Cost (coins)" in built[5:]
    for format in ("ods", "xlsx"):
        calc.save(book, saved := tmp_path / f"saved.{format}")
    assert openpyxl.load_workbook(saved)["out_progression"]["A1"].font.color.rgb == "FFFFFFFF"


def test_building_again_keeps_formulas_that_point_at_results_and_removes_unused_sheets(calc, tmp_path):
    rows = [["kept", "value", "x", "1"], ["dropped", "value", "x", "2"]]
    path = save(tmp_path / "book.xlsx", model_sheets("progression") | {"Formulas": [FORMULAS, *rows], "mine": [[1]]})
    assert sheetbal("build", path).exit_code == 0
    book = calc.open(path)
    calc.type(book, "mine!A1", "=$out_progression.B6")
    calc.type(book, "mine!B1", "=$out_kept.B3")
    assert calc.read(book, "mine!A1:B1") == [[230, 1]]
    calc.evaluate(book, "cells('Formulas!A2:E3').clearContents(1023)")
    calc.type(book, BASE_COST, "100")
    calc.type(book, "progression!B3", "6")
    calc.menu(book, "Build")
    assert calc.read(book, "mine!A1:B1") == [[384, "#REF!"]]
    assert not calc.evaluate(book, "document.UndoManager.isUndoPossible()")
    assert calc.read(book, "out_progression!A7:A8") == [[6], [""]]
    assert calc.evaluate(book, "document.Sheets['out_progression'].Charts.Count") == 1
    assert calc.evaluate(book, "document.Sheets.ElementNames")[3:] == ["out_progression", "out_kept", "out_summary"]


@pytest.mark.parametrize(
    ("others", "changes", "reason"),
    [({"OUT_progression": [["mine"]]}, {}, "already a sheet"), ({"Fields": [FIELDS]}, {"baseCost": 0.5}, "B4")],
)
def test_build_writes_nothing_over_the_designers_sheet_or_with_errors(calc, opened, others, changes, reason):
    book = opened([1], others=others, **changes)
    headline, [line] = calc.menu(book, "Build")
    assert headline.startswith("Nothing was written.")
    assert reason in line
    assert not calc.evaluate(book, "document.isModified()")
    assert calc.evaluate(book, "document.Sheets.Count") == 3
