"""A workflow's saved test cases: real runs of the draft, with no pins and no reuse."""

import asyncio
import re
import unicodedata
from itertools import zip_longest
from typing import Any

from apps.common import exact_json
from apps.common.errors import NotFound, UserError
from apps.workflows.engine.document import TestCase
from apps.workflows.engine.parameters import MAX_ROWS_IN_MEMORY
from apps.workflows.runtime.files import StoredFiles
from apps.workflows.runtime.plans import Target
from apps.workflows.runtime.submission import Submission, checked_inputs
from apps.workflows.sdk import Files, Table, TableAccess, provided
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
    # Within the run, so that an expected table is stored for as long as a run that was tested against it.
    outputs, files, differences = run["outputs"], StoredFiles(user_id, run["id"]), []
    for wanted, matches in (case.expected, _equal), (case.contains, _contained):
        for name, expected in wanted.items():
            whole = [await _with_all_rows(value, files) for value in (expected, outputs.get(name))]
            if name not in outputs or not matches(*whole):
                differences.append(_difference(name, (expected, outputs.get(name)), whole))
    return {"run": run["id"], "differences": differences}


async def _with_all_rows(value: Any, files: Files) -> Any:
    """Handles get new ids in each run, so a table is its rows and a file its name."""
    if is_table(value) and len(value["rows"]) == value["row_count"]:
        return value["rows"]
    if is_table(value):
        try:
            return await provided(TableAccess).rows(files, Table.model_validate(value), MAX_ROWS_IN_MEMORY)
        except NotFound:
            raise UserError(
                "The table that it expects is no longer stored here. Save the test again from a run.",
                ko="기대하는 표가 더 이상 저장되어 있지 않습니다. 실행 결과로 테스트를 다시 저장하세요.",
                code="test.table_gone",
            ) from None
    if is_file(value):
        return value["name"]
    if isinstance(value, dict):
        return {key: await _with_all_rows(item, files) for key, item in value.items()}
    return [await _with_all_rows(item, files) for item in value] if isinstance(value, list) else value


def _difference(name: str, shown: tuple[Any, Any], whole: list[Any]) -> dict[str, Any]:
    """Two tables may differ only beyond the rows that they show, so those give their first row that differs."""
    if all(map(is_table, shown)):
        for number, (expected, actual) in enumerate(zip_longest(*whole), 1):
            if not _equal(expected, actual):
                return {"output": f"{name} #{number}", "expected": expected, "actual": actual}
    return {"output": name, "expected": shown[0], "actual": shown[1]}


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
    """True is not 1."""
    if isinstance(value, dict):
        return {key: _comparable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_comparable(item) for item in value]
    return (str(value),) if isinstance(value, bool) else value
