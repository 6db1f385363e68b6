import pytest

from tests.deployment.test_backup import TOTALS
from tests.harness import Flow

pytestmark = pytest.mark.profile("cluster")


def test_web_and_workers_share_files_and_tables_only_through_s3(install, minio, totals, sales):
    xgen = install(start=False, env={**minio.settings, "XGEN_S3_PREFIX": "team"})
    homes = {name: xgen.directory / f"home-{name}" for name in ("web", "worker", "second")}
    for name, home in homes.items():
        xgen.process("web" if name == "web" else "worker", name, env={"XGEN_HOME": home})
    api = xgen.start("web", "worker").client()

    table = api.outputs(totals, file=sales)["totals"]
    assert table["rows"] == TOTALS
    assert api.call("GET", f"/tables/{table['id']}")["rows"] == TOTALS

    # Another worker, which has never seen the table, goes on with the run.
    flow = Flow(file="file").add("sales", "table.read", file="{{ start.file }}").add("ask", "approval", title="Go on?")
    flow.add("counted", "table.sql", after="ask.approved", query="select count(*) as n from sales").output(
        n="{{ counted.table.rows[0].n }}"
    )
    run = api.wait(api.start(flow, file=sales), "waiting")
    xgen.worker.stop()
    xgen.processes["second"].start()
    [approval] = api.items("/approvals", run=run["id"])
    api.call("POST", f"/approvals/{approval['id']}/decide", {"approve": True})
    assert api.wait(run)["outputs"] == {"n": 3}

    large = bytes(range(256)) * 80_000  # several parts of a multipart upload
    upload = api.upload("large.bin", large)
    for copy in homes["web"].rglob(upload):
        copy.unlink()
    assert api.get(f"/files/{upload}/content").content == large
    assert f"team/blobs/{upload[-2:]}/{upload}" in minio.objects()
    assert not any((home / "blobs").exists() for home in homes.values())

    minio.kill()
    refused = api.post("/files", files={"file": ("a.txt", b"a")})
    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "storage.unavailable")
    minio.start()
    assert api.outputs(totals, file=sales)["totals"]["rows"] == TOTALS
