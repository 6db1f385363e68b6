"""A workflow's saved test cases: real runs of the draft, with no pins and no reuse."""

import asyncio
import re
import unicodedata
from typing import Any

from apps.common import exact_json
from apps.common.errors import UserError
from apps.workflows.engine.document import TestCase
from apps.workflows.runtime.plans import Target
from apps.workflows.runtime.submission import Submission, checked_inputs
from apps.workflows.sdk.handles import is_file, is_table

WAIT_SECONDS = 120
AT_ONCE = 8


async def run_saved_tests(target: Target, user_id: int) -> list[dict[str, Any]]:
    turns = asyncio.Semaphore(AT_ONCE)

    async def run(case: TestCase) -> dict[str, Any]:
        async with turns:
            result: dict[str, Any] = {"name": case.name, "run": None, "error": None, "differences": []}
            try:
                result |= await _run_case(target, user_id, case)
            except UserError as error:
                result["error"] = error.as_dict()
            return result | {"passed": not (result["error"] or result["differences"])}

    return await asyncio.gather(*map(run, target.plan.document.tests))


async def _run_case(target: Target, user_id: int, case: TestCase) -> dict[str, Any]:
    inputs = await checked_inputs(target, user_id, case.inputs)
    run = await Submission(target, user_id, inputs, "test", {}).submit(WAIT_SECONDS)
    if run["status"] != "succeeded":
        unfinished = UserError(f"The run is {run['status']}.", ko=f"실행 상태: {run['status']}", code="test.unfinished")
        return {"run": run["id"], "error": run["error"] or unfinished.as_dict()}
    outputs = run["outputs"]
    differences = [
        {"output": name, "expected": expected, "actual": outputs.get(name)}
        for wanted, matches in ((case.expected, _equal), (case.contains, _contained))
        for name, expected in wanted.items()
        if name not in outputs or not matches(expected, outputs[name])
    ]
    return {"run": run["id"], "differences": differences}


def _equal(expected: Any, actual: Any) -> bool:
    return bool(_comparable(expected) == _comparable(actual))


def _contained(expected: Any, actual: Any) -> bool:
    """A figure must be whole: “5년” is not in “15년”, nor “5” in “5.5”."""
    wanted, text = (unicodedata.normalize("NFC", _text_in(value)).casefold() for value in (expected, actual))
    spaced = r"\s*".join(map(re.escape, "".join(wanted.split())))
    before = r"(?<!\d)(?<!\d[.,])" if wanted[:1].isdigit() else ""
    after = r"(?![.,]?\d)" if wanted[-1:].isdigit() else ""
    return re.search(before + spaced + after, text) is not None


def _text_in(value: Any) -> str:
    if isinstance(value, dict | list):
        return " | ".join(map(_text_in, value.values() if isinstance(value, dict) else value))
    return value if isinstance(value, str) else exact_json.dumps(value)


def _comparable(value: Any) -> Any:
    """Handles get new ids in each run, so a table is its rows and a file its name. True is not 1."""
    if is_table(value):
        rows = _comparable(value["rows"])
        return rows if len(rows) == value["row_count"] else (rows, value["row_count"])
    if is_file(value):
        return value["name"]
    if isinstance(value, dict):
        return {key: _comparable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_comparable(item) for item in value]
    return (str(value),) if isinstance(value, bool) else value
