"""After an edit in LibreOffice or ironcalc, a cell is right, shows no number, or is grey under a warning."""

from collections import Counter
from random import Random

import pytest

from sheetbal.api.new import template_bytes
from sheetbal.models import model_names
from sheetbal.models.templates import template_names
from sheetbal.sheets.live import fill_down
from support.books import FIELDS, FORMULAS, model_sheets, parameters, save
from support.kernels import run_of
from support.live import LiveBook, random_edits
from support.random_formulas import expression, sheets_of


def tried(book, programs, edits):
    """The counts of each program. As built, every cell has its number."""
    counts = []
    for program in (opener(book.path) for opener in programs):
        assert set(book.judge(program, {})) <= {"followed"}
        counts.append(sum((book.judge(program, each) for each in edits), Counter()))
    return counts


@pytest.mark.parametrize("name", model_names())
def test_a_model(name, tmp_path, programs):
    book, random = LiveBook(save(tmp_path / "source.xlsx", model_sheets(name)), tmp_path / "live.xlsx"), Random(name)
    assert all(tried(book, programs, [random_edits(book.workbook, random) for _ in range(2)] + [{}]))


@pytest.mark.parametrize("name", template_names())
def test_a_template(name, tmp_path, programs):
    book = LiveBook(template_bytes(name), tmp_path / "live.xlsx")
    assert all(tried(book, programs, [random_edits(book.workbook, Random(name))]))


@pytest.fixture(params=["short", "filled down"])
def either_layout(request, monkeypatch):
    """The second gives a few rows the layout of a long table."""
    if request.param == "filled down":
        monkeypatch.setattr(fill_down, "LONG_COLUMN", 3)


def random_book(random, count, folder):
    formulas = {f"x{number}": expression(random).replace("10^40", "1000") for number in range(count)}
    table = run_of(sheets_of(formulas)).results().table("t")
    sound = {name: text for name, text in formulas.items() if not table.column(name).broken}
    return LiveBook(save(folder / "source.xlsx", sheets_of(sound)), folder / "live.xlsx")


def test_random_formulas(tmp_path, programs, either_layout):
    random = Random(16)
    book = random_book(random, 200, tmp_path)
    for counts in tried(book, programs, [random_edits(book.workbook, random) for _ in range(4)]):
        assert counts["followed"] > 500


ON_WHOLE_NUMBERS = [
    "floor(base * (up/down)^n)",
    "ceil(base * (up/down)^n)",
    "round(base * (up/down)^n / 2)",
    "floor(-base * (down/up)^(-n))",
    "floor(base * 1.15^n + up)",
    "base * (up/down)^n >= base * up^n // down^n",
    "(base * up + n - 3) // down",
    "round((n - 3) * base / down)",
    "floor(sqrt(base + n - 3))",
    "ceil(up * (base + n)^(2/3))",
    "floor(log(base + n - 3, up))",
    "floor(cumsum(base / down^n))",
    "ceil(base * (down/up)^(25 * n)) + floor(-((down/up)^(20 * n)))",
]


def test_results_that_lie_on_or_beside_a_whole_number(tmp_path, programs, either_layout):
    rows = [["t", "axis", "n", "0..7"], *(["t", "column", f"x{at}", text] for at, text in enumerate(ON_WHOLE_NUMBERS))]
    sheets = {"t": parameters(base=101, up=115, down=100), "Formulas": [FORMULAS, *rows]}
    book, random, edits = LiveBook(save(tmp_path / "source.xlsx", sheets), tmp_path / "live.xlsx"), Random(3), []
    for _ in range(24):
        up, down = random.choice([(115, 100), (14, 10), (7, 3), (10, 9), (107, 100), (2, 1), (29, 10), (3, 7)])
        whole = random.choice([down, up, random.randint(2, 99)]) ** random.randint(1, 6) * random.choice([1, 1, 3, 49])
        edits.append({("t", "B2"): max(4, whole + random.choice([0, 0, 1, -1])), ("t", "B3"): up, ("t", "B4"): down})
    for counts in tried(book, programs, edits):
        assert counts["followed"] > 6 * counts["no number"]


EVERYDAY = {
    "sumif": "sum(d.weight for d in drops if d.item = id)",
    "rank": "1 + count(r for r in items if r.price > price)",
    "tier": "lookup(price, tiers.least, tiers.name)",
    "byKey": "items.price[next]",
    "byText": "tiers.least[grade]",
    "best": "argmax(r.price / r.id for r in items if r.price <= price)",
    "middle": "floor(2 * median(price))",
    "share": "floor(1000 * price / average(price))",
    "cheaper": "max(r.price for r in items if r.price < price)",
    "curve": "floor(piecewise(price, tiers.least, [0, 40, 100]))",
    "reward": 'id & ":" & price * 2',
    "taxed": "floor(price * (1 + shop.tax%) * shop.markup * shop.growth)",
    "extra": "if(isblank(bonus) or not shop.sale, 0, bonus)",
    "nice": "round(price * 1.37, -1)",
}


def test_everyday_formulas_are_wholly_live(tmp_path, programs, either_layout):
    grades = ["low", "mid", "top"]
    sheets = {
        "items": [["id", "price", "next", "grade", "bonus"]]
        + [[n, n * n * 7 % 90, n % 9 + 1, grades[n % 3], n if n % 2 else None] for n in range(1, 10)],
        "drops": [["id", "item", "weight"], *([n, n % 4 + 1, n * 3] for n in range(1, 13))],
        "tiers": [["name", "least"], *zip(grades, (0, 30, 60), strict=True)],
        "shop": parameters(tax=15, markup=1.25, growth="140/100", sale=True),
        "Fields": [
            FIELDS,
            ["items", "grade", "ref(tiers)"],
            ["shop", "tax", "percent"],
            ["shop", "markup", "fixed(2)"],
            ["shop", "growth", "ratio"],
            ["items", "bonus", "int", None, None, None, None, "optional"],
        ],
        "Formulas": [FORMULAS, *(["items", "column", f"{name}Of", text] for name, text in EVERYDAY.items())],
    }
    book = LiveBook(save(tmp_path / "source.xlsx", sheets), tmp_path / "live.xlsx")
    edits = [
        {("items", "B3"): 61, ("items", "C4"): 1, ("items", "D2"): "top", ("drops", "B2"): 9, ("drops", "C5"): -4},
        {("shop", "B2"): 7, ("shop", "B3"): 0.07, ("shop", "B4"): "7/3", ("tiers", "B3"): 45, ("items", "E3"): 5},
        {("shop", "B4"): 2, ("shop", "B5"): False, ("items", "E2"): None},
    ]
    for counts in tried(book, programs, edits):
        assert counts == {"followed": len(edits) * 9 * (len(EVERYDAY) + 4)}
