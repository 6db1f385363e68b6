from functools import cache

from django.http import HttpResponse

from apps.accounts.access import require_editor
from apps.accounts.authentication import Request
from apps.common import exact_json
from apps.common.api import Router
from apps.workflows.api.schemas import Catalogue, FunctionOut, NodeFacts, NodeType, Problem, Validation
from apps.workflows.engine.compiler import compile_document
from apps.workflows.engine.document import Document
from apps.workflows.engine.expressions.functions import FUNCTIONS
from apps.workflows.engine.plan import Plan
from apps.workflows.sdk.spec import NodeSpec, registry

router = Router(tags=["nodes"])


def node_type(spec: NodeSpec) -> NodeType:
    declared = {name: getattr(spec, name) for name in NodeType.model_fields}
    schemas = {"params": spec.params.model_json_schema(), "outputs": spec.outputs and spec.outputs.model_json_schema()}
    return NodeType.model_validate(declared | schemas | {"ports": spec.ports_for({})})


@cache
def catalogue() -> Catalogue:
    functions = [
        FunctionOut(
            name=f.name, signature=f.usage, group=f.group, description=f.description, example=f.example, result=f.result
        )
        for f in FUNCTIONS.values()
    ]
    return Catalogue(
        nodes=[node_type(spec) for known in registry.values() for spec in known.values()], functions=functions
    )


@router.get("/nodes", response=Catalogue)
def list_nodes(request: Request) -> HttpResponse:
    """Every node type and expression function."""
    return HttpResponse(exact_json.dump_bytes(catalogue()), content_type="application/json")


def validation_of(plan: Plan) -> Validation:
    facts = {
        node.id: NodeFacts(ports=list(node.ports), outputs=node.outputs and list(node.outputs), effect=node.effect)
        for node in plan.nodes.values()
    }
    return Validation(problems=[Problem(**problem.as_dict()) for problem in plan.problems], nodes=facts)


@router.post("/validate", response=Validation)
def validate(request: Request, document: Document) -> Validation:
    """All that is wrong with a workflow file. Nothing is saved or run."""
    require_editor(request.auth)
    return validation_of(compile_document(document))
