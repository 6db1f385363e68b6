from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.common import exact_json
from apps.common.errors import UserError
from apps.workflows.engine.expressions.evaluation import Evaluator
from apps.workflows.engine.expressions.functions import FUNCTIONS
from apps.workflows.engine.expressions.templates import Template

DATA = {"n": 5, "text": "5", "items": [1, 2, 3], "from": "me", "이름": "홍", "none": None, "big": "x" * 1_000_000}


def render(raw, embed="text", **nodes):
    template = Template(embed)
    function = template.value(raw, "field")
    if template.problems:
        raise template.problems[0]
    return function(Evaluator({"a": DATA, **nodes}.get))


def value(source, **nodes):
    return render(f"{{{{ {source} }}}}", **nodes)


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_each_function_gives_what_its_example_says(function):
    assert exact_json.dumps(value(function.example)) == exact_json.dumps(function.result)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("0.10 + 0.20 == 0.3", True),
        ("12345678901234567.89 * 100000000000000000000", Decimal("1234567890123456789000000000000000000.00")),
        ("6 / 3", 2),
        ("-7 // 2", -4),
        ("-7 % 3", 2),
        ("2 ** 100", 2**100),
        ("round(2.5)", 3),
        ("round(-0.4)", 0),
        ("a.items", [1, 2, 3]),
        ("a.from", "me"),
        ("a.이름", "홍"),
        ("a.items[-1]", 3),
        ("a.items[1:]", [2, 3]),
        ("1 < a.n <= 5", True),
        ("a.none == null", True),
        ("a.none or 'x'", "x"),
        ("[x * y for x in a.items if x > 1 for y in [1, 10]]", [2, 20, 3, 30]),
        ('{"k": {"j": "}}"}}', {"k": {"j": "}}"}}),
        ("first(skipped.text, a.text)", "5"),
        ("default(a.items[9], 0)", 0),
        ("add_time('2026-03-28T12:00+01:00', days=1, zone='Europe/Berlin')", "2026-03-29T12:00:00+02:00"),
        ("add_time('2026-03-28T12:00+01:00', hours=24, zone='Europe/Berlin')", "2026-03-29T13:00:00+02:00"),
    ],
)
def test_values(source, expected):
    assert (type(value(source)), value(source)) == (type(expected), expected)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("a.text > 30", 'text \\("5"\\) and a number \\(30\\)'),
        ("a.text == 5", "text .* and a number"),
        ("a.text in a.items", "a number .* and text"),
        ("a.txet", "no “txet”. Did you mean text"),
        ("skipped.text", "“skipped” did not run"),
        ("first(a.items[9], 1)", "no \\[9\\]"),
        ("a.none + 1", "null and a number"),
        ("1 / 0", "divide by zero"),
        ("sum(['1', '2'])", "a number .* and text"),
        ("number('1,2')", "not a number"),
        ("upper(a.n)", "needs text"),
        ("a.text.upper()", "no methods"),
        ("a.text.__class__", "is text"),
        ("open('x')", "no function open"),
        ("(lambda: 1)", "cannot use"),
        ("f'{1:300000000}'", "cannot use"),
        ("'%300000000d' % 1", "Cannot calculate"),
        ("'x' * 1000000000", "Cannot calculate"),
        ("9 ** 9 ** 9 ** 9", "too large"),
        ("1e999999", "too large"),
        ("[a.big for x in range(1000)]", "too large"),
        ("replace(a.big, 'x', a.big)", "too large"),
        ("[1 for x in range(100000) for y in a.items for z in a.items for w in a.items if false]", "too long"),
        ("(" * 300 + "1" + ")" * 300, "not a valid"),
        ("1" + "+1" * 500, "nested too deeply"),
        ("", "not a valid"),
    ],
)
def test_errors_name_their_cause(source, words):
    with pytest.raises(UserError, match=words):
        value(source)


def test_text_keeps_every_digit_and_is_never_evaluated_again():
    data = {"amount": Decimal("12345678901234567.89"), "tiny": Decimal("1E-7"), "trap": "{{ 1 + 1 }}"}

    assert render("{{ b.amount }} {{ b.tiny }} {{ b.trap }}", b=data) == "12345678901234567.89 0.0000001 {{ 1 + 1 }}"


amounts = st.decimals(-(10**20), 10**20, places=4)


@given(amounts, amounts)
def test_arithmetic_is_exact(x, y):
    assert Fraction(value("b.x * b.y + b.x - b.y", b={"x": x, "y": y})) == Fraction(x) * Fraction(y) + Fraction(x - y)


@given(st.text())
def test_a_value_stays_one_value_wherever_it_is_written(text):
    b = {"v": text}
    query = urlsplit(render("https://example.com/p?q={{ b.v }}&z=1", "url", b=b)).query

    assert parse_qs(query, keep_blank_values=True) == {"q": [text], "z": ["1"]}
    assert render('{"a": "<{{ b["v"] }}>", "b": {{ b.v }}}', "json", b=b) == {"a": f"<{text}>", "b": text}
    assert not set(render("Bearer {{ b.v }}", "header", b=b)) & set("\r\n\0")
    assert render("<p>{{ b.v }}</p>", "html", b=b).count("<") == 2


atoms = st.sampled_from(
    [
        "a.n",
        "a.text",
        "a.items",
        "a.none",
        "a",
        "0",
        "-1",
        "1.5",
        "true",
        "[]",
        "[[1], null]",
        "''",
        "'('",
        "10 ** 30",
        "'2026-01-31'",
    ]
)
sources = st.recursive(
    atoms,
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from(["+", "-", "*", "/", "//", "%", "**", "<", "==", "in", "and"]), inner).map(
            lambda p: f"({' '.join(p)})"
        ),
        st.tuples(inner, inner).map(lambda p: f"({p[0]})[{p[1]}]"),
        st.tuples(st.sampled_from(sorted(FUNCTIONS)), st.lists(inner, max_size=3)).map(
            lambda p: f"{p[0]}({', '.join(p[1])})"
        ),
    ),
    max_leaves=5,
)


@settings(max_examples=1500)
@given(sources)
def test_any_expression_gives_plain_data_or_a_clear_error(source):
    with suppress(UserError):
        result = value(source, a={**DATA, "big": ""})

        assert exact_json.plain(result) == result
