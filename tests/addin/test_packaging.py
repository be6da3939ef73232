import ast
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pyopenvba import ExcelFile, check_file
from pyopenvba.apps.excel import ExcelApplication
from pyvbaanalysis import analyze_office_file

from sheetbal.addin.packaging.xlam import read_settings
from sheetbal.functions.catalog import FUNCTIONS
from support.books import FIELDS, save
from support.command import sheetbal
from support.newer_features import newer_workbook
from support.outside import ROOT, program


def built(folder, host, name, *options):
    assert sheetbal("addin", "build", "--host", host, "--out", folder / name, *options).exit_code == 0
    return folder / name


@pytest.fixture(scope="module")
def xlam(tmp_path_factory):
    python = r"C:\张 & 三\venv\Scripts\python.exe"
    return built(tmp_path_factory.mktemp("xlam"), "excel", "a.xlam", "--lang", "zh", "--python", python)


@pytest.fixture(scope="module")
def modules(xlam):
    with ExcelFile(xlam) as file:
        return {name: file.get_module(name) for name in file.module_names()}


@pytest.fixture(scope="module")
def oxt(tmp_path_factory):
    return built(tmp_path_factory.mktemp("oxt"), "libreoffice", "a.oxt")


def test_the_xlam_is_a_sound_package_with_a_sound_project(xlam):
    report = check_file(xlam)
    assert (report.ok, list(report.issues)) == (True, [])
    with ExcelFile(xlam) as file:
        assert file.validate() == []
        assert sorted(reference.name for reference in file.references()) == ["MSForms", "Office"]
        [form] = file.forms()
        assert [control.name for control in form.walk()] == ["Headline", "Findings", "Details"]


def test_a_static_analyser_finds_no_error_in_the_vba_and_nothing_at_all_in_ours(xlam):
    found = analyze_office_file(str(xlam))
    assert "xlwings" in found
    theirs = ("xlwings", "Dictionary")
    wrong = [(name, it) for name in found for it in found[name] if it.severity.value == "error" or name not in theirs]
    assert wrong == []


def test_the_settings_are_on_the_sheet_that_the_vba_looks_for(xlam, modules):
    rows = ExcelApplication.open(xlam, with_vba=False).sheet("sheetbal.conf").rows()
    settings = dict(rows)
    assert settings == read_settings(xlam.read_bytes())
    assert (settings["INTERPRETER_WIN"], settings["DLL FOLDER"]) == (
        r"C:\张 & 三\venv\Scripts\python.exe",
        r"C:\张 & 三\venv",
    )
    assert settings["SHEETBAL_COST"] == "从某一级升级的花费。"
    assert 'PROJECT_NAME As String = "sheetbal"' in modules["xlwings"]


def test_each_ribbon_button_has_its_macro(xlam, modules):
    with zipfile.ZipFile(xlam) as archive:
        [link] = (one for one in ElementTree.fromstring(archive.read("_rels/.rels")) if "/ui/" in one.get("Type"))
        ribbon = ElementTree.fromstring(archive.read(link.get("Target")))
    assert "/2006/" in link.get("Type")
    assert "/2006/" in ribbon.tag
    buttons = {button.get("label"): button.get("onAction") for button in ribbon.iterfind(".//{*}button")}
    assert list(buttons) == ["校验", "构建"]
    for macro in buttons.values():
        assert f"Public Sub {macro}(control As Object)" in modules["SheetbalRibbon"]


def test_the_vba_is_within_what_excel_compiles_and_shows_only_our_functions(modules):
    standard = {name: source for name, source in modules.items() if "VB_PredeclaredId" not in source}
    public = {
        name: set(re.findall(r"^\s*(?:Public )?(?:Function|Sub) (\w+)", source, re.MULTILINE))
        for name, source in standard.items()
    }
    every = [procedure.lower() for procedures in public.values() for procedure in procedures]
    assert len(every) == len(set(every))
    shown = {
        procedure for name in public if "Option Private Module" not in standard[name] for procedure in public[name]
    }
    assert shown == {*FUNCTIONS, "SheetbalDescribe"}
    for source in modules.values():
        assert source.isascii()
        assert all(len(line) < 1023 and "\n" not in line for line in source.split("\r\n"))


def test_help_fits_excels_dialog():
    helps = [each.help for function in FUNCTIONS.values() for each in (function, *function.parameters)]
    assert all(0 < len(text) <= 255 and text.zh != text for text in helps)


def test_the_oxt_computes_and_describes_result_sheets_with_nothing_but_what_it_carries(oxt, tmp_path):
    with zipfile.ZipFile(oxt) as archive:
        archive.extractall(tmp_path)
    script = """
import sys
sys.path.insert(0, "library")
import sheetbal.addin.live.actions
import sheetbal.files.readers.xls
from sheetbal.core.grid import Book
from sheetbal.functions.calculator import Calculator
print(Calculator(Book("b", [])).call("SHEETBAL_EVAL", ['mean(dice("3d6")) * 2']))
"""
    ran = subprocess.run([sys.executable, "-I", "-S", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (ran.stdout.strip(), ran.stderr) == ("[[21]]", "")


def test_the_oxt_builds_the_example_in_the_python_3_10_that_libreoffice_brings_to_windows(oxt, tmp_path):
    installed = Path(sys.base_prefix).parent.glob("3.10*/bin/python")
    python = next(installed, None) or program("python3.10")
    with zipfile.ZipFile(oxt) as archive:
        archive.extractall(tmp_path)
    script = """
import importlib, pkgutil, sys
sys.path[:0] = ["library", "fallback"]
import sheetbal
for module in pkgutil.walk_packages(sheetbal.__path__, "sheetbal."):
    try:
        if not module.name.startswith(("sheetbal.cli", "sheetbal.__main__")):
            importlib.import_module(module.name)
    except ModuleNotFoundError as error:
        # Which libraries the extension may need is an import-linter contract.
        assert not error.name.startswith("sheetbal"), module.name
from sheetbal.project.loading import load_inputs
from sheetbal.engine.run import compute
from sheetbal.files.readers.files import read_book
from sheetbal.sheets.results import result_sheets
results = compute(load_inputs(read_book(sys.argv[1]))).results()
print(results.findings, result_sheets(results, "zh")[0].name)
from sheetbal.functions.calculator import Calculator
print(Calculator(read_book(sys.argv[2])).call("SHEETBAL_EVAL", ["coin.tosses + mine.twiceTheBase", "hard"]))
print([found.cell for found in load_inputs(read_book(sys.argv[3])).findings])
print(Calculator(read_book(sys.argv[1])).call("SHEETBAL_COST", [1.5])[0][0].code)
"""
    rule = ["t", "code", "text", None, None, None, None, "pattern=[a-z]+_[0-9]{2}"]
    coded = save(tmp_path / "coded.xlsx", {"t": [["id", "code"], [1, "ab_12"], [2, "ab_1"]], "Fields": [FIELDS, rule]})
    books = ROOT / "workbooks/balance.xlsx", newer_workbook(tmp_path / "newer.xlsx"), coded
    command = [python, "-I", "-S", "-c", script, *books]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.stdout.splitlines(), ran.stderr) == (["[] out_progression", "[[206]]", "['B3']", "#VALUE!"], "")


def test_what_the_oxt_carries_is_well_formed_and_in_the_syntax_of_python_3_10(oxt):
    with zipfile.ZipFile(oxt) as archive:
        names = archive.namelist()
        for name in names:
            if name.endswith(".py"):
                ast.parse(archive.read(name), name, feature_version=(3, 10))
            elif name.endswith((".xml", ".xcu", ".components")):
                ElementTree.fromstring(archive.read(name))
    assert "fallback/tomllib/__init__.py" in names


def test_the_oxt_has_the_licence_of_each_library_that_it_carries(oxt):
    with zipfile.ZipFile(oxt) as archive:
        carried = {name.split("/")[1] for name in archive.namelist() if name.startswith(("library/", "fallback/"))}
        licences = {name: archive.read(f"licences/{name}.txt").decode() for name in carried - {"sheetbal"}}
    assert {"lark", "tomllib"} < set(licences)
    assert [name for name, text in licences.items() if "AS IS" not in " ".join(text.split())] == []


@pytest.mark.parametrize(("host", "name"), [("excel", "a.oxt"), ("libreoffice", "book.xlsx")])
def test_an_add_in_is_never_written_over_a_file_of_another_kind(tmp_path, host, name):
    (tmp_path / name).write_text("mine")
    result = sheetbal("addin", "build", "--host", host, "--out", tmp_path / name)
    assert (result.exit_code, (tmp_path / name).read_text()) == (2, "mine")
