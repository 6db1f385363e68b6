import os
from decimal import Decimal as D

import psutil
import pytest

from apps.common.errors import UserError
from tests.harness import Flow


@pytest.fixture
def python(run_node):
    async def python(code, **params):
        return (await run_node("python", code=code, **params))["result"]

    return python


@pytest.mark.parametrize(
    ("code", "result"),
    [
        ("0.1 + 0.2", D("0.3")),
        ("price * 1.1", D("13580246791358024.679")),
        ("price == 12345678901234567.89", True),
        ("price * price", D("152415787532388367501905199875019.0521")),
        ("[7 / 2, 7 / 2 * 0.1, 7 // 2, 2 ** -1 + 0.25]", [D("3.5"), D("0.35"), 3, D("0.75")]),
        ("n = 1\nn /= 4\nn + 0.1", D("0.35")),
        ("float('0.1') * 3", D("0.3")),
        ("f'{1234.5 * 2:,.2f}'", "2,469.00"),
        ("f'{100 / 0.1} {1e3}'", "1000 1000"),
        ("from datetime import timedelta\ntimedelta(days=3) / timedelta(days=2) + 0.1", D("1.6")),
        ("isinstance(price, (int, float))", True),
        ("import math\n[math.sqrt(2.25) + 0.5, round(math.pi * 1.0, 2)]", [2, D("3.14")]),
        (
            "import statistics as s, statistics\n[statistics.mean([0.1, 0.2]), s.pstdev([1.5, 2.5])]",
            [D("0.15"), D("0.5")],
        ),
        ("import json\njson.dumps({'a': json.loads('0.1') + 0.2})", '{"a": 0.3}'),
        ("from datetime import *\ndatetime(2027, 1, 1) + timedelta(hours=1.5)", "2027-01-01T01:30:00"),
        ("{1: (1, 2), '한글': {3}}", {"1": [1, 2], "한글": [3]}),
        ("'{{ start.x }}'", "{{ start.x }}"),
        ("x = 1", None),
    ],
)
async def test_numbers_are_exact_and_results_are_plain(python, code, result):
    assert await python(code, inputs={"price": D("12345678901234567.89")}) == result


async def test_an_error_shows_the_authors_line(python):
    code = "# rates\n\ndef rate(row):\n    half = 1 / 2\n\n    return row['없음'] * half\n\nrate({})"
    with pytest.raises(UserError) as raised:
        await python(code)
    assert raised.value.message == "Line 6: KeyError: 없음\nreturn row['없음'] * half"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1\ndef f(:", "Line 2: invalid syntax"),
        ("1 / 0", "division by zero"),
        ("while True: pass", "longer than 0.3 s"),
        ("import time\ntime.sleep(5)", "longer than 0.3 s"),
        ("'a' * 10**10", "more than 32 MB"),
        ("a = []\nwhile True: a.append('x' * 10**6 + str(len(a)))", "more than 32 MB"),
        ("def f(): return f()\nf()", "RecursionError"),
        ("a = ['x' * 10**5]\nfor _ in range(60): a = [a, a]\na", "too large"),
        ("{'a': 1}.keys()", "not plain data"),
        ("float('nan')", "not plain data"),
        ("(" * 500 + ")" * 500, "nested"),
    ],
    ids=range(11),
)
async def test_bad_code_fails_its_own_step_and_the_next_one_works(python, code, message):
    with pytest.raises(UserError, match=message):
        await python(code, seconds=0.3 if "longer" in message else 60, memory_mb=32)
    assert await python("1 + 1") == 2


def test_a_loop_of_stuck_code_holds_up_no_other_run_and_can_be_cancelled(api):
    stuck = "import time\nprint('began')\nfor _ in range(99): time.sleep(1)"
    flow = Flow().add("each", "for_each", items=list(range(100)), concurrency=100)
    run = api.start(flow.add("stuck", "python", parent="each", code=stuck, seconds=100))
    next(event for event in api.events(run) if event["event"] == "log")

    assert api.outputs(Flow().add("quick", "python", code="1 + 1").output(two="{{ quick.result }}")) == {"two": 2}
    assert api.steps(run, node="stuck", status="succeeded") == []
    api.call("POST", f"/runs/{run['id']}/cancel", {})
    api.wait(run, "cancelled")


async def test_code_has_no_files_network_or_secrets(python, server, tmp_path, monkeypatch):
    marker = tmp_path / "marker"
    marker.write_text("marker-text")
    monkeypatch.setenv("MARKER", "marker-text")
    for code in [
        f"open({str(marker)!r}).read()",
        f"import pathlib\npathlib.Path({str(marker)!r}).write_text('changed')",
        "import os\nos.environ['MARKER']",
        f"import socket\nsocket.create_connection(('127.0.0.1', {server.port}))",
    ]:
        with pytest.raises(UserError) as raised:
            await python(code)
        assert "marker-text" not in raised.value.message
    sandboxes = [child for child in psutil.Process(os.getpid()).children() if child.name() == "monty"]
    assert sandboxes and all(child.environ() == {} for child in sandboxes)
    assert (marker.read_text(), server.count()) == ("marker-text", 0)


async def test_nothing_is_left_for_the_next_step(python):
    await python("left_behind = 1")
    with pytest.raises(UserError, match="NameError"):
        await python("left_behind")


async def test_a_table_goes_in_and_out_whole(run_flow):
    flow = Flow().add("made", "python", code="[{'n': n, 'won': n * 0.1} for n in range(500)]", as_table=True)
    flow.add("sum", "python", code="[len(rows), sum(row['won'] for row in rows)]", inputs={"rows": "{{ made.table }}"})
    run = await run_flow(flow.output(sum="{{ sum.result }}"))
    assert run["outputs"] == {"sum": [500, 12475]}, run["error"]


def test_checking_runs_nothing_and_print_goes_to_the_log(api, tmp_path):
    marker = tmp_path / "marker"
    api.publish(Flow().add("code", "python", code=f"open({str(marker)!r}, 'w').write('ran')"))
    assert not marker.exists()

    run = api.run(Flow().add("code", "python", code="print('합계', 3)\nprint('a', end='')\nprint('b')\n1 / 0"))
    assert api.step(run, "code")["logs"] == ["합계 3", "ab"]
