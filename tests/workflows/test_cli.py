import pytest

from apps.common import exact_json
from devtools.databases import ROOT
from tests.harness import Flow

pytestmark = pytest.mark.profile("embedded")


def test_a_workflow_file_runs_on_a_home_that_was_never_served(install):
    done = install(start=False, migrated=False).cli("run", ROOT / "examples/greeting.json", "--input", "name=a=b")

    assert exact_json.loads(done.stdout)["outputs"] == {"greeting": "안녕하세요, a=b! 0.1 + 0.2 = 0.3"}
    assert "greet: succeeded" in done.stderr


def test_it_takes_typed_inputs_and_files_beside_a_server_that_sees_nothing_of_it(xgen, api, tmp_path):
    (path := tmp_path / "절도.csv").write_bytes('구,건수\n중구,"1,200"\n종로구,34\n'.encode("cp949"))
    flow = Flow("Only local", file="file", extra="json", on="boolean").add(
        "crime", "table.read", file="{{ start.file }}"
    )
    flow.add(
        "total", "table.sql", query='select sum("건수") + {{ start.extra[0] }} as n from crime where {{ start.on }}'
    )
    inputs = [word for pair in (f"file={path}", "extra=[6]", "on=true") for word in ("--input", pair)]

    run = xgen.run_file(flow.output(total="{{ total.table }}"), *inputs, "--save", tmp_path / "out")

    assert run["outputs"]["total"]["rows"] == [{"n": 1240}]
    assert len(list((tmp_path / "out").iterdir())) == 1
    assert api.get(f"/runs/{run['id']}").status_code == 404
    assert not list(xgen.home.glob(f"blobs/*/{run['outputs']['total']['id']}"))
    assert api.items("/workflows", q="Only local") == []


@pytest.mark.parametrize(
    ("content", "code", "words"),
    [
        (exact_json.dumps(Flow().add("no", "fail", message="on purpose")), 1, "no: failed on purpose"),
        (exact_json.dumps(Flow().add("odd", "templat")), 2, "odd.type: Unknown node type"),
        ("{", 2, "as JSON"),
    ],
    ids=["failed", "invalid", "unreadable"],
)
def test_it_exits_with_0_only_if_the_run_succeeded(xgen, tmp_path, content, code, words):
    (path := tmp_path / "flow.json").write_text(content)

    done = xgen.cli("run", path, check=False)

    assert (done.returncode, words in done.stderr, "Traceback" in done.stderr) == (code, True, False)


@pytest.mark.parametrize(
    ("command", "env", "words"),
    [
        (["serve", "--port", "0"], {}, "Another xgen serve"),
        (["worker"], {}, "RABBITMQ_URL"),
        (["web"], {"RABBITMQ_URL": "amqp://127.0.0.1:1"}, "XGEN_SECRET_KEY"),
        (["web"], {"RABBITMQ_URL": "amqp://127.0.0.1:1", "XGEN_SECRET_KEY": "k" * 50}, "REDIS_URL"),
    ],
)
def test_a_start_that_cannot_work_is_refused_with_what_to_change(xgen, command, env, words):
    done = xgen.cli(*command, env=env, check=False)

    assert (done.returncode, words in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_the_table_example_gives_exact_totals(xgen):
    arguments = ("--input", "file=examples/sales.csv", "--input", "at_least=2")
    run = exact_json.loads(xgen.cli("run", "examples/sales-by-region.json", *arguments).stdout)

    assert exact_json.dumps(run["outputs"]["totals"]["rows"]) == (
        '[{"region":"부산","amount":310.00},{"region":"서울","amount":1200.30}]'
    )
