from decimal import ROUND_HALF_EVEN, localcontext
from decimal import Decimal as D

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.common.errors import UserError

ROW = {
    "unit price": D("0.10"),
    "qty": 3,
    "big": D("12345678901234567.89"),
    "이름": "김 010-1234-5678",
    "day": "2026-01-31",
    "none": None,
    "zero": 0,
}


@pytest.fixture(scope="module")
def compute(run_node):
    async def compute(formula, row=ROW):
        return (await run_node("table.formula", table=[row], name="result", formula=formula))["table"]["rows"][0][
            "result"
        ]

    return compute


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=[unit price] + 0.20", D("0.3")),
        ("big * 1390.1234 / 1390.1234", D("12345678901234567.89")),
        ("1 / qty * 3", 1),
        ("round(1.005, 2) & ' ' & ROUND(1250, -2)", "1.01 1300"),
        ("-qty ^ 2 + 2 * (1 + 1)", -5),
        ("if(zero = 0, null, qty / zero)", None),
        ('if(qty > 2 and not isblank(이름), "many", "few")', "many"),
        ("sum(qty, none, 1) + coalesce(none, 0.5)", D("4.5")),
        ("qty / sum(qty)", 1),
        (r'regex_replace([이름], "\d{3}-\d{4}-(\d{4})", "***-****-\1")', "김 ***-****-5678"),
        ('pad(qty, 3) & "-" & split(이름, "-", 2) & none', "003-1234"),
        ('(day + 1) & " " & (day - "2026-01-01") & " " & week_start(day)', "2026-02-01 30 2026-01-26"),
        ('day >= "2026-01-31"', True),
        ('number("1,200.5") + row()', D("1201.5")),
        ("qty * {{ 1.5 }} & \"{{ 'a' }}\"", "4.5a"),
    ],
)
async def test_formulas(compute, formula, expected):
    assert await compute(formula) == expected


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("이름 + 1", "is text, not numbers"),
        ('qty > "2"', "mixes integer and text"),
        ("qty / zero", "Row 1 divides by zero"),
        ("[unit prize]", "Near names: “unit price”"),
        ("rond(qty)", "round"),
        ("left(이름)", "takes 2"),
        ("(qty + 1", "ends too early"),
        ("qty; drop table x", "“;”"),
        ("number(이름)", "cannot read “김"),
        ("(" * 240 + "1" + ")" * 239, "ends too early|too deeply"),
    ],
)
async def test_mistakes_are_named(compute, formula, message):
    with pytest.raises(UserError, match=message) as raised:
        await compute(formula)

    assert raised.value.field == "formula"


@settings(max_examples=25)
@given(a=st.decimals(-(10**15), 10**15, places=2), b=st.decimals(-(10**6), 10**6, places=4).filter(bool))
async def test_arithmetic_agrees_with_decimal(compute, a, b):
    with localcontext(prec=80):
        expected = [a - b, a * b, (a / b).quantize(D("1e-12"), ROUND_HALF_EVEN)]

    result = await compute('(a - b) & " " & a * b & " " & a / b', {"a": a, "b": b})

    assert [D(text) for text in result.split()] == expected
