from tests.agents.model_server import MODEL, ModelServer, Say
from tests.search.conftest import Collection


def test_the_rules_template_answers_with_sources_or_says_not_found_without_a_model_call(xgen):
    api = xgen.client("editor", "compliance")
    prompts = []
    with ModelServer() as model:
        model.respond = lambda asked: prompts.append(asked.prompt) or Say("15일입니다 [1].")
        draft = api.call("POST", "/templates/ask-the-rules/use")
        flow = draft["document"]
        connection = api.call("POST", "/connections", model.connection(name="in-house rules model"))
        next(node for node in flow["nodes"] if node["id"] == "answer")["params"] |= {
            "connection": connection["name"],
            "model": MODEL,
        }
        workflow = api.publish(flow)

        answered = api.outputs(workflow)  # at once, while the samples may still be being indexed
        across = api.outputs(workflow, question="출장 때 호텔비 한도는 얼마인가요?")
        polite = api.outputs(workflow, question="병가 알려 주세요")
        missed = api.outputs(workflow, question="Who won the football match?")

    assert answered["answer"] == "15일입니다 [1]."
    assert answered["sources"].splitlines()[0] == "[1] work_rules_ko.txt, 제6조(연차 휴가)"
    assert "15일의 연차 휴가" in prompts[0]
    assert polite["sources"].startswith("[1] work_rules_ko.txt, 제7조(병가)")
    assert "travel_policy.md, Hotels" in across["sources"]
    assert (
        (missed["found"], missed["sources"]) == (False, "")
        and "Nothing relevant" in missed["answer"]
        and len(prompts) == 3
    )

    api.call("POST", "/templates/ask-the-rules/use")
    [own] = [found for found in api.items("/collections") if found["owner"] == "compliance"]
    assert len(Collection(api, own).documents()) == 2
