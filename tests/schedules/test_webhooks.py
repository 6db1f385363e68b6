import base64
import hmac
import time
from decimal import Decimal

import pytest

from tests.harness import Flow

ORDER = Flow("Order", amount="number").output(double="{{ start.amount * 2 }}")


@pytest.fixture
def add_webhook(api):
    return lambda flow=ORDER, **body: api.call("POST", f"/workflows/{api.publish(flow)}/webhooks", body)


@pytest.fixture
def call(xgen):
    def call(webhook, headers=None, **options):
        headers = {"X-Webhook-Secret": webhook["secret"]} if headers is None else headers
        return xgen.stranger().post(webhook["url"], headers=headers, **options)

    return call


def test_a_webhook_answers_at_once_or_with_the_outputs(api, add_webhook, call):
    body = {"amount": Decimal("12345678901234567.89"), "sent_by": "the shop"}
    doubled = {"double": Decimal("24691357802469135.78")}

    quick, patient = call(add_webhook(), json=body), call(add_webhook(wait=30), json=body)

    assert (quick.status_code, quick.json()["outputs"]) == (202, None)
    assert api.wait(quick.json())["outputs"] == doubled
    assert (patient.status_code, patient.json()["trigger"], patient.json()["outputs"]) == (200, "webhook", doubled)


def test_nothing_runs_without_the_present_secret(api, add_webhook, call):
    webhook, body = add_webhook(), {"amount": 1}
    path = f"/webhooks/{webhook['id']}"
    assert api.items(f"/workflows/{webhook['workflow']}/webhooks")[0]["secret"] is None

    for headers in {}, {"X-Webhook-Secret": add_webhook()["secret"]}, api.authorization:
        assert call(webhook, headers, json=body).status_code == 401
    renewed = api.call("POST", f"{path}/secret")
    assert call(webhook, json=body).status_code == 401
    api.call("PUT", path, {"enabled": False})
    assert call(renewed, json=body).status_code == 403
    assert api.items("/runs", workflow=webhook["workflow"]) == []

    api.call("PUT", path, {"enabled": True})
    assert call(renewed, {"Authorization": f"Bearer {renewed['secret']}"}, json=body).status_code == 202
    api.call("DELETE", path)
    assert call(renewed, json=body).status_code == 401


def test_a_signature_covers_the_body(add_webhook, call):
    webhook, body = add_webhook(proof="signature"), b'{"amount": 1}'
    signed = {"X-Hub-Signature-256": f"sha256={hmac.new(webhook['secret'].encode(), body, 'sha256').hexdigest()}"}

    assert call(webhook, signed, content=body).status_code == 202
    assert call(webhook, signed, content=b'{"amount": 9}').status_code == 401
    assert call(webhook, content=body).status_code == 401


def test_a_standard_webhooks_delivery_runs_once_and_expires(add_webhook, call):
    webhook, body = add_webhook(proof="signature"), b'{"amount": 1}'

    def deliver(name, age=0):
        sent_at = str(int(time.time() - age))
        key = base64.b64decode(webhook["secret"].removeprefix("whsec_"))
        signature = base64.b64encode(hmac.digest(key, f"{name}.{sent_at}.".encode() + body, "sha256")).decode()
        headers = {"webhook-id": name, "webhook-timestamp": sent_at, "webhook-signature": f"v1,old v1,{signature}"}
        return call(webhook, headers, content=body)

    first, again, other = (deliver(name).json()["id"] for name in ("a", "a", "b"))
    assert first == again != other
    assert deliver("c", age=600).status_code == 401


def test_forms_files_and_whole_bodies_become_inputs(api, add_webhook, call):
    def echo(kind, **options):
        return add_webhook(Flow(data=kind).output(data="{{ start.data }}"), wait=30, **options)

    def received(answer):
        return answer.json()["outputs"]["data"]

    assert received(call(echo("number"), data={"data": "0.10"})) == Decimal("0.10")
    assert received(call(echo("json", body_input="data"), json=[1, {"a": "가"}])) == [1, {"a": "가"}]
    assert received(call(echo("text", body_input="data"), content="<a>서울</a>")) == "<a>서울</a>"
    for answer in (
        call(echo("file"), files={"data": ("매출.csv", b"a,b\n")}),
        call(echo("file", body_input="data"), content=b"a,b\n"),
    ):
        assert api.get(f"/files/{received(answer)['id']}/content").content == b"a,b\n"


def test_a_sender_cannot_name_the_owners_files(api, add_webhook, call):
    private = api.call("GET", f"/files/{api.upload('private.txt', 'salaries')}")

    for kind, value in ("file", private["id"]), ("json", private):
        webhook = add_webhook(Flow(data=kind).output(data="{{ start.data }}"))
        assert call(webhook, json={"data": value}).status_code == 422


@pytest.mark.parametrize(
    ("body", "says"),
    [(b"{", "cannot be read"), (b"[1]", "JSON object"), (b"", "amount"), (b'{"amount":"x"}', "amount")],
)
def test_a_bad_body_gets_a_clear_error(add_webhook, call, body, says):
    answer = call(add_webhook(), content=body)
    assert answer.status_code == 422
    assert says in answer.json()["error"]["message"]
