import pytest

from tests.harness import Flow


@pytest.fixture
def team(xgen):
    clients = [xgen.client("editor"), xgen.client("editor", "colleague"), xgen.client("runner")]
    for client in clients:
        client.id = client.call("GET", "/auth/me")["user"]["id"]
    return clients


def can(client, workflow):
    """Whether the client may run it, read its draft, and change its shares."""
    return (
        client.post(f"/workflows/{workflow}/runs", json={"inputs": {}}).is_success,
        client.get(f"/workflows/{workflow}/export").is_success,
        client.put(f"/shares/workflow/{workflow}", json={"shares": [{"user": 2**40, "level": "use"}]}).status_code
        == 422,
    )


def test_a_workflow_is_private_until_shared(team):
    owner, colleague, runner = team
    workflow = owner.publish(Flow().output(answer=42))

    def share(*grants):
        owner.call("PUT", f"/shares/workflow/{workflow}", {"shares": [{"user": u, "level": v} for u, v in grants]})
        return can(colleague, workflow), can(runner, workflow)

    nothing, use, edit = (False, False, False), (True, False, False), (True, True, False)
    assert (can(owner, workflow), can(colleague, workflow)) == ((True, True, True), nothing)
    assert share((colleague.id, "use")) == (use, nothing)
    assert share((colleague.id, "edit"), (None, "use")) == (edit, use)
    assert share((None, "edit")) == (edit, use)
    assert share() == (nothing, nothing)


def test_only_the_owner_sees_who_else_has_a_share(team):
    owner, colleague, runner = team
    path = f"/shares/workflow/{owner.create(Flow().output(answer=42))}"
    owner.call("PUT", path, {"shares": [{"user": client.id, "level": "use"} for client in (colleague, runner)]})

    assert [share["user"]["username"] for share in owner.call("GET", path)["shares"]] == ["colleague", "runner"]
    assert [share["user"]["username"] for share in runner.call("GET", path)["shares"]] == ["runner"]


def test_a_bad_list_changes_no_share(team):
    owner, colleague, _ = team
    path = f"/shares/workflow/{owner.create(Flow().output(answer=42))}"
    good = {"user": colleague.id, "level": "use"}
    before = owner.call("PUT", path, {"shares": [good]})

    for shares in ([good, good], [{"user": 2**40, "level": "use"}], [{"user": None, "level": "own"}]):
        assert owner.put(path, json={"shares": shares}).status_code == 422
    assert owner.call("GET", path) == before


def test_the_audit_log_has_who_published_and_shared(api, team):
    owner, colleague, _ = team
    workflow = owner.publish(Flow().output(answer=42))
    owner.call("PUT", f"/shares/workflow/{workflow}", {"shares": [{"user": colleague.id, "level": "edit"}]})

    shared, published, *_ = api.items("/audit", object=workflow)

    assert (published["actor"], published["action"]) == ("editor", "workflow.publish")
    assert (shared["action"], shared["detail"]["shares"]) == ("workflow.share", {"colleague": "edit"})


def test_the_audit_log_pages_without_gaps(api, team):
    path = f"/shares/workflow/{(workflow := api.create(Flow().output(answer=42)))}"
    for _ in range(105):
        api.call("PUT", path, {"shares": []})

    ids = [entry["id"] for entry in api.items("/audit", object=workflow, action="SHARE", actor="admin")]

    assert ids == sorted(set(ids), reverse=True)
    assert len(ids) == 105
