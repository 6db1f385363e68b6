"""What `exact_sql` puts into a query. `typeof` is a constant once a query is bound, so a macro can choose its types."""

from apps.tables.arithmetic import MIDDLES
from apps.tables.arithmetic import QUOTIENT_PLACES as PLACES
from apps.tables.relation import MAX_DIGITS

_WHOLE = MAX_DIGITS - PLACES  # digits before the point


def _once(body: str) -> str:
    """A macro copies its argument wherever it is used, so that nested calls would multiply. A lambda does not."""
    return f"list_transform([x], lambda _x: {body})[1]"


def _retyped(value: str, condition: str, new_type: str) -> str:
    """Where the condition is false, BIT is replaced by BIT, which changes nothing."""
    old, new = (f"_typed(NULL, if({condition}, {name}, 'BIT'))" for name in (f"_type({value})", new_type))
    return f"replace_type({value}, {old}, {new})"


_DEFINITIONS = {
    "_type(x)": "left(typeof([x]), -2)",  # typeof(NULL) is not a constant
    "_typed(x, name)": """cast_to_type(x, json_transform('null', '"' || name || '"'))""",
    "_is_exact(x)": r"regexp_full_match(_type(x), 'U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL\(\d+,\d+\)')",
    "_scale(x)": r"CAST('0' || regexp_extract(_type(x), '^DECIMAL\(\d+,(\d+)\)$', 1) AS INTEGER)",
    "_decimal(whole, scale)": f"'DECIMAL(' || least(whole + scale, {MAX_DIGITS}) || ',' || scale || ')'",
    # Only numbers that are too long for 38 digits go through floats.
    "_exact_quotient(a, b, whole)": (
        f"CASE WHEN whole > 0 AND abs(CAST(a AS DOUBLE)) < 0.9 * 10 ^ whole THEN CAST(decimal_division("
        f"_typed(a, _decimal(greatest(whole, 1), _scale(a))), "
        f"_typed(b, _decimal({MAX_DIGITS}, least(_scale(b), {_WHOLE - 1}))), {PLACES}) "
        f"AS DECIMAL({MAX_DIGITS},{PLACES})) ELSE CAST(CAST(a / b AS VARCHAR) AS DECIMAL({MAX_DIGITS},{PLACES})) END"
    ),
    "_quotient_type(a, b)": (
        f"if(_is_exact(a) AND _is_exact(b), _decimal({_WHOLE}, {PLACES}), "
        """replace(_type(a / b), '"NULL"', 'DOUBLE'))"""
    ),
    "_either_quotient(a, b)": (
        f"CASE WHEN _is_exact(a) AND _is_exact(b) THEN _typed(_exact_quotient(a, b, {_WHOLE} - _scale(b)), "
        "_quotient_type(a, b)) ELSE _typed(a / b, _quotient_type(a, b)) END"
    ),
    "_quotient(a, b)": "list_transform([row(a, b)], lambda _pair: _either_quotient(_pair[1], _pair[2]))[1]",
    # A product of two quotients has 24 places. Times a third, it would have no digits left before the point.
    "_shortened(x)": _once(_retyped("_x", f"_scale(_x) >= {2 * PLACES}", f"_decimal({_WHOLE}, {PLACES})")),
    "_with_places(x)": _once(_retyped("_x", "_is_exact(_x)", f"_decimal({_WHOLE}, greatest(_scale(_x), {PLACES}))")),
    "_middles()": MIDDLES,
    "_halfway(x)": _once("_quotient(_x[1] + _x[2], 2)"),
    # A sum claims all 38 digits, which leaves none for the places of what it is mixed with.
    "_column_with_room(x)": _retyped(
        "x", r"regexp_full_match(_type(x), 'DECIMAL\((2[7-9]|3\d),\d+\)')", f"_decimal({_WHOLE}, _scale(x))"
    ),
    "_with_room(x)": _once("_column_with_room(_x)"),
}
MACROS = "".join(f"CREATE TEMP MACRO {head} AS {body};" for head, body in _DEFINITIONS.items())
