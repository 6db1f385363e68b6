"""Whether the connections, collections and so on that a workflow names are there for a user. It uses the ORM."""

from collections.abc import Iterator, Mapping
from copy import copy
from typing import Any, get_args

from pydantic import BaseModel

from apps.common import exact_json
from apps.common.errors import UserError, XgenError
from apps.common.hooks import name_checks
from apps.workflows.engine.plan import Plan


def missing(plan: Plan, user_id: int, workflow_id: str) -> list[UserError]:
    """A problem for each name that a run by this user would fail on. Those that expressions give are not known yet."""
    faulty = {(problem.node, problem.field) for problem in plan.problems}
    verdicts: dict[str, UserError | None] = {}
    problems = []
    for node in plan.nodes.values():
        for field, widget, name, options in _names(node.spec.params, node.written.params):
            if (node.id, field) in faulty or name == workflow_id:  # it may call itself once it is published
                continue
            key = exact_json.dumps([widget, name, options])
            if key not in verdicts:
                verdicts[key] = _verdict(widget, user_id, name, options)
            if problem := copy(verdicts[key]):
                problem.node, problem.field = node.id, field
                problems.append(problem)
    return problems + list(_missing_for_alert(plan, user_id, workflow_id))


def _missing_for_alert(plan: Plan, user_id: int, workflow_id: str) -> Iterator[UserError]:
    alert = plan.document.settings.on_failure
    for widget, name in (("connection", alert.connection), ("workflow", alert.workflow)) if alert else ():
        if name and name != workflow_id and (lack := _verdict(widget, user_id, name, {})):
            yield UserError(
                f"The failure alert cannot go out. {lack.message}",
                ko=f"실패 알림을 보낼 수 없습니다. {lack.ko}",
                code=lack.code,
                field="on_failure",
            )


def _verdict(widget: str, user_id: int, name: str, options: Mapping[str, Any]) -> UserError | None:
    try:
        name_checks[widget](user_id, name, options)
    except XgenError as error:
        return UserError(error.message, ko=error.ko, code=error.code)
    return None


def _names(model: type[BaseModel], raw: Mapping[str, Any], at: str = "") -> Iterator[tuple[str, str, str, Any]]:
    def value_of(field: str) -> Any:
        return raw.get(field, model.model_fields[field].default)

    for field, declared in model.model_fields.items():
        extra: Any = declared.json_schema_extra
        ui, value = (extra or {}).get("x-ui", {}), value_of(field)
        if any(value_of(other) not in shown for other, shown in ui.get("show_if", {}).items()):
            continue
        widget = ui.get("widget") if value != "" else f"empty {ui.get('widget')}"
        inner = next((kind for kind in get_args(declared.annotation) if hasattr(kind, "model_fields")), None)
        for index, item in enumerate(value if isinstance(value, list) else [value]):
            if widget in name_checks and isinstance(item, str) and "{{" not in item and "\0" not in item:
                yield at + field, widget, item, ui.get("options", {})
            elif inner and isinstance(item, dict) and isinstance(value, list):
                yield from _names(inner, item, f"{at}{field}.{index}.")
