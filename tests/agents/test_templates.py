import io
import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from grpc_reflection.v1alpha import reflection

from apps.common.ids import new_id
from tests.agents.model_server import Say, example_of
from tests.agents.test_chat import say

pytestmark = pytest.mark.profile("embedded")

STOCK = """name: "stock.proto" package: "shop" syntax: "proto3"
message_type { name: "Item" field { name: "id" number: 1 type: TYPE_STRING }
  field { name: "left" number: 2 type: TYPE_INT32 } }
service { name: "Stock" method { name: "Get" input_type: ".shop.Item" output_type: ".shop.Item" } }"""


@pytest.fixture
def analyst(xgen, connect):
    """A user with one model connection, which a template finds by itself."""
    connect(client=(client := xgen.client("editor", f"analyst-{new_id()}")))
    return client


@pytest.fixture
def stock_port():
    pool = descriptor_pool.DescriptorPool()
    pool.Add(text_format.Parse(STOCK, descriptor_pb2.FileDescriptorProto()))
    item = message_factory.GetMessageClass(pool.FindMessageTypeByName("shop.Item"))
    get = grpc.unary_unary_rpc_method_handler(
        lambda asked, _: item(id=asked.id, left=17), item.FromString, item.SerializeToString
    )
    server = grpc.server(ThreadPoolExecutor(2), [grpc.method_handlers_generic_handler("shop.Stock", {"Get": get})])
    reflection.enable_server_reflection(["shop.Stock"], server, pool)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    yield port
    server.stop(0).wait()


def assistant(asked):
    """A message is its intent, then an id."""
    if not asked.schema:
        return Say(asked.prompt)
    intent, _, subject = asked.prompt.partition(" ")
    return Say({"label": intent} if "label" in asked.schema["properties"] else {"id": subject})


def use(client, template):
    return client.publish(client.call("POST", f"/templates/{template}/use")["id"])


def test_the_chat_assistant_answers_on_every_route(analyst, model, server, stock_port):
    model.respond = assistant
    workflow = use(analyst, "chat-assistant")

    def answer(message):
        run = say(analyst, workflow, message)
        assert [step["status"] for step in analyst.steps(run, node="reply")] == ["succeeded"], run
        return run["outputs"]["answer"]

    assert answer("general hello").startswith("general hello")
    assert "15일의 연차 휴가" in answer("documents 연차 휴가")
    for intent in ("order", "stock"):
        assert "lookup failed" in answer(f"{intent} A1")

    base_url = server.on("/orders/A1", {"state": "shipped"}).removesuffix("/orders/A1")
    analyst.call(
        "POST", "/connections", {"name": "orders", "kind": "http", "base_url": base_url, "api_key": "order-key"}
    )
    analyst.call(
        "POST", "/connections", {"name": "stock", "kind": "grpc", "host": "127.0.0.1", "port": stock_port, "tls": False}
    )
    assert "shipped" in answer("order A1")
    assert "17" in answer("stock A1")


def labelling(asked):
    comment = json.loads(asked.prompt)["의견"]
    if "똠얌꿍" in comment:
        return Say("No", ending="refused")
    return Say({**example_of(asked.schema), "분류": "환불" if re.search("환불|취소|쿠폰", comment) else "배송"})


def test_comments_are_masked_classified_scored_and_pivoted(analyst, model):
    model.respond = labelling

    run = analyst.run(use(analyst, "classify-comments"))

    outputs, labelled = run["outputs"], analyst.step(run, "labelled", path="")["outputs"]["table"]
    assert labelled["row_count"] + outputs["failed"]["row_count"] == 56
    assert outputs["failed"]["row_count"] and all("똠얌꿍" in row["의견"] for row in outputs["failed"]["rows"])
    assert all(re.fullmatch(r"000\d{7}", row["주문번호"]) for row in labelled["rows"])
    sent = [asked.prompt for asked in model.requests]
    assert len(sent) == len(set(sent)) < 56
    assert "[phone]" in str(sent) and "010" not in str(sent)
    assert outputs["scores"]["분류"]["checked"] == 14
    assert (
        sum(n or 0 for row in outputs["pivot"]["rows"] for name, n in row.items() if name != "분류")
        == labelled["row_count"]
    )
    workbook = zipfile.ZipFile(io.BytesIO(analyst.get(f"/files/{outputs['workbook']['id']}/content").content))
    assert re.findall('<sheet name="(.+?)"', workbook.read("xl/workbook.xml").decode()) == [
        "주별 집계",
        "분류 결과",
        "실패한 행",
    ]
