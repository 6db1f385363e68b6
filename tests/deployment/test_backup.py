import hashlib
import zipfile
from decimal import Decimal

import httpx
import pytest

from tests.agents.model_server import MODEL, ModelServer
from tests.harness import Client, Flow, Reply, wait_until

pytestmark = pytest.mark.profile("cluster")

TOTALS = [{"지점": "부산", "합계": Decimal("0.20")}, {"지점": "서울", "합계": Decimal("12345678901234567891.10")}]
KEY = "sk-live-4417-backup"


def same_user(client, installation):
    return Client(installation.url, client.token)


def say(api, workflow, message):
    sent = api.call("POST", f"/workflows/{workflow}/chat", {"message": message, "conversation": "one"})
    assert api.wait(sent["run"])["status"] == "succeeded"


def embed(request):
    vectors = [list(hashlib.sha256(text.encode()).digest()) for text in request.json["input"]]
    return {"data": [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]}


def search(api, collection):
    answer = api.post(f"/collections/{collection}/search", json={"query": "환불", "limit": 1})
    return answer.is_success and [passage["text"] for passage in answer.json()["passages"]]


def test_everything_moves_from_embedded_to_postgres_and_back(install, server, minio, totals, sales, tmp_path):
    first = install(profile="embedded")
    api = first.client()
    table_run = api.run(totals, file=sales)
    upload = api.upload("원본.bin", bytes(range(256)))
    api.call("POST", "/connections", {"name": "erp", "kind": "http", "base_url": server.url, "api_key": KEY})
    caller = api.publish(Flow().add("call", "http.request", connection="erp", url=server.on("/stock")).output(a=1))
    webhook = api.call("POST", f"/workflows/{caller}/webhooks", {"wait": 60})
    api.call("POST", f"/workflows/{caller}/schedules", {"cron": "0 9 29 2 *", "timezone": "Asia/Seoul"})
    paused = api.wait(
        api.start(Flow().add("ask", "approval", title="Pay?").output(after="ask.approved", paid=True)), "waiting"
    )
    server.on("/embeddings", embed)
    api.call("POST", "/connections", {"name": "vec", "kind": "openai", "base_url": server.url, "api_key": KEY})
    collection = api.call("POST", "/collections", {"name": "규정", "connection": "vec", "model": "m"})["id"]
    documents = [{"name": "a", "text": "환불은 닷새 걸립니다."}]
    api.call("POST", f"/collections/{collection}/documents", {"documents": documents})
    wait_until(lambda: search(api, collection))
    seen = [f"/runs/{table_run['id']}", f"/runs/{table_run['id']}/steps", f"/workflows/{caller}/schedules"]
    seen += [f"/workflows/{caller}", f"/workflows/{caller}/versions", "/connections", f"/runs/{paused['id']}"]

    with ModelServer() as model:
        api.call("POST", "/connections", model.connection())
        chat = Flow(message="text").add("agent", "agent", connection="model", model=MODEL, prompt="{{ start.message }}")
        chat = api.publish({**chat.output(answer="{{ agent.text }}"), "settings": {"chat": True}})
        say(api, chat, "I am in 부산")
        source, before = first, [api.call("GET", path) for path in seen]
        for profile, env in (("cluster", minio.settings), ("embedded", {})):
            source.cli("backup", tmp_path / "backup")
            target = install(profile=profile, start=False, migrated=profile == "embedded", env=env)
            target.cli("restore", tmp_path / "backup", env={"XGEN_BACKUP_KEY": source.env.get("XGEN_SECRET_KEY")})
            source.stop()
            source = target.start()
            with same_user(api, target) as restored:
                assert [restored.call("GET", path) for path in seen] == before
                assert restored.get(f"/files/{upload}/content").content == bytes(range(256))
                assert restored.outputs(table_run["workflow"], file=sales)["totals"]["rows"] == TOTALS
                hook = f"{target.url}/api/v1/hooks/{webhook['id']}"
                assert httpx.post(hook, json={}, headers={"X-Webhook-Secret": webhook["secret"]}, timeout=90).is_success
                assert server.seen("/stock")[-1].headers["Authorization"] == f"Bearer {KEY}"
                assert wait_until(lambda: search(restored, collection)) == ["환불은 닷새 걸립니다."]
                say(restored, chat, f"Where am I, {profile}?")
                assert "I am in 부산" in str(model.requests[-1])
                assert target.client("editor", f"new-{profile}").get("/workflows").is_success  # ids go on counting
                before = [restored.call("GET", path) for path in seen]

    assert sum("환불은" in request.body.decode() for request in server.seen("/embeddings")) == 1
    with same_user(api, source) as restored:
        [approval] = restored.items("/approvals", run=paused["id"])
        restored.call("POST", f"/approvals/{approval['id']}/decide", {"approve": True})
        assert restored.wait(paused)["outputs"] == {"paid": True}


def test_a_run_that_went_on_after_the_backup_does_not_pay_twice(install, server, tmp_path):
    original, gate = install(profile="embedded"), server.hold()
    flow = Flow().add("check", "http.request", url=server.on("/check", Reply("ok", hold=gate)))
    flow.add("pay", "http.request", method="POST", url=server.on("/pay")).output(paid=True)
    run = original.client().start(flow)
    server.wait_for("/check")
    original.cli("backup", tmp_path / "backup")
    gate.set()
    original.client().wait(run, "succeeded")

    copy = install(profile="embedded", start=False)
    assert "1 runs may have gone on" in copy.cli("restore", tmp_path / "backup").stdout

    with same_user(original.client(), copy.start()) as api:
        assert api.wait(run)["error"]["code"] == "run.restored"
        assert server.count("/pay") == 1
        assert api.wait(api.call("POST", f"/runs/{run['id']}/resume", {}))["outputs"] == {"paid": True}


def test_a_backup_that_cannot_be_loaded_changes_nothing(install, tmp_path):
    source = install(profile="embedded", env={"XGEN_SECRET_KEY": "an-operators-own-key-" * 3})
    source.client().call("POST", "/connections", {"name": "a", "kind": "http", "base_url": source.url, "api_key": KEY})
    backup, cut, flipped, other = (tmp_path / name for name in ("backup", "cut", "flipped", "other"))
    source.cli("backup", backup)
    whole = backup.read_bytes()
    cut.write_bytes(whole[:-100])
    at = whole.index(b"rows/accounts.user/") + 60
    flipped.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
    zipfile.ZipFile(other, "w").close()
    target = install(profile="embedded", start=False)

    assert backup.stat().st_mode & 0o077 == 0
    with zipfile.ZipFile(backup) as archive:
        contents = b"".join(map(archive.read, archive.namelist()))
    assert b"an-operators-own-key" not in contents and KEY.encode() not in contents
    assert "has users" in source.cli("restore", backup, check=False).stderr
    causes = {backup: "XGEN_BACKUP_KEY", cut: "damaged", flipped: "damaged", other: "not a backup"}
    for path, cause in {**causes, tmp_path / "absent": "No such file"}.items():
        refused = target.cli("restore", path, check=False)
        assert refused.returncode == 1 and cause in refused.stderr and "Traceback" not in refused.stderr
    assert target.sql("select count(*) from accounts_user") == [(0,)]

    target.cli("restore", backup, env={"XGEN_BACKUP_KEY": source.env["XGEN_SECRET_KEY"]})
    assert target.sql("select username from accounts_user") == [("admin",)]
