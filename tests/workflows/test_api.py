import socket
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from tests.harness import Flow

ECHO = Flow(n="number", note={"type": "text", "default": "none"}).output(n="{{ start.n }}", note="{{ start.note }}")


@pytest.fixture(scope="module")
def echo(api):
    return api.publish(ECHO)


def test_no_digit_is_lost_on_the_way_in_through_a_template_or_on_the_way_out(api):
    flow = Flow(x="number", id="number").add("t", "template", text="{{ start.x }}")
    flow.output(text="{{ t.text }}", sum="{{ 0.10 + 0.20 }}", id="{{ start.id }}", x="{{ start.x }}")
    run = api.run(flow, x=Decimal("12345678901234567.89"), id=123456789012345678901234567890)

    stored = api.get(f"/runs/{run['id']}").text
    assert (
        '{"text":"12345678901234567.89","sum":0.30,"id":123456789012345678901234567890,"x":12345678901234567.89}'
        in stored
    )
    assert api.call("GET", f"/runs/{run['id']}") == run


def test_a_run_that_has_not_ended_answers_202(api):
    workflow = api.publish(Flow().add("pause", "wait", seconds=3))

    for wait in (0, 0.05):
        response = api.post(f"/workflows/{workflow}/runs", params={"wait": wait})
        assert (response.status_code, response.json()["outputs"]) == (202, None)


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b'{"inputs": ', 400, "truncated"),
        (b"\xff\xfe", 400, "JSON"),
        (b"[" * 100_000, 400, "JSON"),
        (b'{"inputs": {"n": NaN}}', 400, "JSON"),
        (b"[1]", 422, "object"),
        (b'{"n": 1}', 422, "“n” is not a known"),
        (b'{"inputs": {}}', 422, "“n” is required"),
        (b'{"inputs": {"n": "many"}}', 422, "“n” must be a number"),
        (b'{"inputs": {"n": true}}', 422, "“n” must be a number"),
        (b'{"inputs": {"n": 1, "notte": ""}}', 422, "Did you mean note"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_names_its_cause_and_starts_nothing(api, echo, body, status, words):
    before = api.items("/runs", workflow=echo)

    response = api.post(f"/workflows/{echo}/runs", content=body)

    assert (response.status_code, words in response.json()["error"]["message"]) == (status, True), response.text
    assert api.items("/runs", workflow=echo) == before


@pytest.mark.parametrize(
    ("content_type", "length"), [("application/json", 17 * 2**20), ("multipart/form-data", 3 * 2**30)]
)
def test_an_oversized_body_is_refused_before_it_is_sent(xgen, content_type, length):
    with socket.create_connection(("127.0.0.1", xgen.port), timeout=30) as connection:
        head = f"POST /api/v1/files HTTP/1.1\r\nHost: localhost\r\nContent-Type: {content_type}\r\n"
        connection.sendall(f"{head}Content-Length: {length}\r\n\r\n".encode())

        assert connection.recv(1000).startswith(b"HTTP/1.1 413")


def test_a_graph_at_the_limit_runs_and_one_past_it_is_refused(api):
    flow = Flow()
    for index in range(1999):
        flow.add(f"n{index}", "template", text="x")

    assert len(api.steps(api.run(flow), limit=1000)) == 2000
    response = api.post("/workflows", json=flow.add("extra", "template", text=""))
    assert (response.status_code, response.json()["error"]["field"]) == (422, "nodes")


def test_steps_and_runs_come_in_pages(api, echo):
    runs = [api.run(echo, n=n)["id"] for n in range(5)]
    looped = api.run(Flow().add("loop", "for_each", items="{{ range(150) }}").add("in_", "set", parent="loop"))

    assert [run["id"] for run in api.items("/runs", workflow=echo, limit=2)][:5] == runs[::-1]
    assert len(api.call("GET", f"/runs/{looped['id']}/steps")["items"]) == 100
    assert len(api.steps(looped)) == 152


def test_one_idempotency_key_gives_one_run(api, echo):
    def submit(n):
        return api.post(f"/workflows/{echo}/runs?wait=30", json={"inputs": {"n": n}}, headers={"Idempotency-Key": "k"})

    with ThreadPoolExecutor(8) as pool:
        runs = [response.json() for response in pool.map(submit, [7] * 8)]

    assert len({run["id"] for run in runs}) == 1
    assert all(run["outputs"] == {"n": 7, "note": "none"} for run in runs)
    assert submit(8).status_code == 409


def test_the_api_runs_the_published_version_and_a_run_keeps_its_own(api):
    workflow = api.create(Flow().output(v=1))
    assert api.post(f"/workflows/{workflow}/runs").json()["error"]["code"] == "workflow.unpublished"
    first = api.run(api.publish(workflow))

    api.call("PUT", f"/workflows/{workflow}", {"revision": 1, "document": Flow().output(v=2)})

    assert api.outputs(workflow) == {"v": 1}
    assert api.outputs(api.publish(workflow)) == {"v": 2}
    assert api.call("GET", f"/runs/{first['id']}/detail")["document"]["nodes"][1]["params"] == {"values": {"v": 1}}


def test_a_save_against_an_old_revision_is_refused(api):
    workflow = api.create(Flow().output(v=1))
    save = {"revision": 1, "document": Flow().output(v="{{ broken")}

    assert api.call("PUT", f"/workflows/{workflow}", save)["validation"]["problems"]
    assert api.call("PUT", f"/workflows/{workflow}", save)["revision"] == 2
    assert api.put(f"/workflows/{workflow}", json={"revision": 1, "document": Flow().output(v=3)}).status_code == 409
    assert api.post(f"/workflows/{workflow}/publish").status_code == 422


def test_an_exported_workflow_is_the_file_that_was_imported(api):
    flow = Flow("월간 보고").output(amount=Decimal("0.10")) | {"settings": {"cost_budget": Decimal("1.50")}}
    exported = api.call("GET", f"/workflows/{api.create(flow)}/export")

    assert exported == flow


def test_a_file_comes_back_whole_and_only_as_an_attachment(api):
    content = bytes(range(256)) * 50_000
    response = api.get(f"/files/{api.upload('보고서.html', content)}/content")

    assert response.content == content
    assert response.headers["content-disposition"].startswith("attachment")
    assert response.headers["content-type"] == "application/octet-stream"


def test_knowing_a_files_id_grants_nothing(xgen, api):
    secret = api.call("GET", f"/files/{api.upload('private.txt', 'x')}")
    editor = xgen.client("editor")
    workflow = editor.publish(Flow(file={"type": "file", "required": False}, data={"type": "json", "required": False}))

    assert editor.get(f"/files/{secret['id']}/content").status_code == 404
    for inputs in ({"file": secret["id"]}, {"file": secret}, {"data": [{"nested": secret}]}):
        assert editor.post(f"/workflows/{workflow}/runs", json={"inputs": inputs}).status_code == 422


def test_deleting_a_workflow_takes_its_runs_even_a_waiting_one(api):
    workflow = api.publish(Flow().add("pause", "wait", seconds=600))
    run = api.wait(api.start(workflow), "waiting")

    api.call("DELETE", f"/workflows/{workflow}")

    assert api.get(f"/runs/{run['id']}").status_code == api.post(f"/workflows/{workflow}/runs").status_code == 404


def test_the_api_describes_itself_without_another_host(api):
    assert "/api/v1/workflows/{workflow_id}/runs" in api.call("GET", "/openapi.json")["paths"]
    assert "//" not in api.get("/docs").text.replace("://127.0.0.1", "")
    assert api.get(f"{api.url}/healthz").is_success
    assert api.get("/workflows", headers={"Host": "other.example"}).status_code == 400


def test_a_page_of_runs_ends_early_rather_than_cut_their_outputs(api):
    workflow = api.publish(Flow(n="number").output(text="{{ pad(start.n, 9000000) }}"))
    for n in range(3):
        api.outputs(workflow, n=n)

    first = api.call("GET", "/runs", workflow=workflow)
    bare = api.call("GET", "/runs", workflow=workflow, outputs=False)

    assert len(first["items"]) == 2
    texts = [run["outputs"]["text"] for run in api.items("/runs", workflow=workflow)]
    assert [(len(text), text[-1]) for text in texts] == [(9_000_000, n) for n in "210"]
    assert ([run["outputs"] for run in bare["items"]], bare["next"]) == ([None] * 3, None)
