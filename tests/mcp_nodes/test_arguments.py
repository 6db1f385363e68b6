from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.common.errors import UserError
from apps.mcp_nodes.arguments import as_float, tool_arguments
from apps.mcp_nodes.catalogue import cap_for_model

ADDRESS = {
    "type": "object",
    "properties": {"city": {"type": "string"}, "zip": {"type": "string"}, "next": {"$ref": "#/$defs/Address"}},
    "required": ["city"],
}
SCHEMA = {
    "type": "object",
    "$defs": {"Address": ADDRESS, "Loop": {"anyOf": [{"$ref": "#/$defs/Loop"}, {"$ref": "#/$defs/Loop"}]}},
    "properties": {
        "stops": {"type": "array", "items": {"anyOf": [{"$ref": "#/$defs/Address"}, {"type": "null"}]}},
        "note": {"type": ["string", "null"]},
        "count": {"type": "integer"},
        "amount": {"type": "number"},
        "loop": {"$ref": "#/$defs/Loop"},
    },
}


@pytest.mark.parametrize(
    ("given_values", "sent"),
    [
        ({"note": "", "count": ""}, {}),
        ({"note": None, "count": None}, {"note": None}),
        ({"count": 0, "stops": []}, {"count": 0, "stops": []}),
        ({"stops": [{"city": "", "zip": ""}]}, {"stops": [{"city": ""}]}),
        ({"stops": [{"city": "서울", "zip": 4524}]}, {"stops": [{"city": "서울", "zip": "4524"}]}),
        ({"note": Decimal("12345678901234567.89")}, {"note": "12345678901234567.89"}),
        ({"amount": Decimal("0.10"), "count": 10**30 + 1}, {"amount": 0.1, "count": 10**30 + 1}),
        ({"loop": 1, "undeclared": ""}, {"loop": 1, "undeclared": ""}),
    ],
)
def test_what_is_sent(given_values, sent):
    assert tool_arguments(given_values, SCHEMA) == sent


def test_a_missing_argument_is_named_by_its_path():
    with pytest.raises(UserError, match=r"stops\.0\.next\.city"):
        tool_arguments({"stops": [{"city": "서울", "next": {"zip": "1"}}]}, SCHEMA)


def test_a_number_is_refused_rather_than_rounded():
    with pytest.raises(UserError, match="“amount” has more digits"):
        tool_arguments({"amount": Decimal("12345678901234567.89")}, SCHEMA)


@given(st.decimals(allow_nan=False, allow_infinity=False))
def test_a_number_that_is_sent_has_all_its_digits(number):
    sent = as_float(number)
    assert sent is None or Decimal(repr(sent)) == number


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "#", "#/properties/a", "string", "null", "a"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["a", "type", "$ref", "anyOf", "items", "properties", "required"]), inner)
    ),
    max_leaves=12,
)


@given(JSON, JSON)
def test_no_schema_is_too_odd(value, schema):
    try:
        sent = tool_arguments({"a": value}, {"type": "object", "properties": {"a": schema}})
    except UserError as error:
        assert error.field == "arguments"
    else:
        assert "a" in sent or value in (None, "")


def test_text_for_a_model_is_marked_where_it_is_cut():
    assert cap_for_model("가나다", 3) == "가나다"
    assert cap_for_model("가나다라", 3) == "가나다\n[Cut here: these are the first 3 of 4 characters.]"
