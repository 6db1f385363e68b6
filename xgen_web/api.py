"""The HTTP API: every app's router, exact JSON, and one shape for errors."""

import logging
from functools import cached_property
from importlib import import_module
from typing import Any

from django.apps import apps
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import DataError
from django.http import Http404, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.utils.module_loading import module_has_submodule
from ninja import NinjaAPI, Swagger
from ninja.errors import HttpError, ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.parser import Parser
from ninja.renderers import BaseRenderer

from apps.accounts.authentication import TokenOrLogin
from apps.common import exact_json
from apps.common.api import json_response
from apps.common.errors import NotFound, Problems, TooLarge, TransientError, UserError, XgenError
from apps.common.validation import explain

logger = logging.getLogger(__name__)

MAX_PROBLEMS = 500


class ExactParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        return exact_json.loads(request.body.removeprefix(b"\xef\xbb\xbf"))


class ExactRenderer(BaseRenderer):
    media_type = "application/json"

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return exact_json.dump_bytes(data)


def error_response(error: XgenError) -> HttpResponse:
    problems = error.problems[:MAX_PROBLEMS] if isinstance(error, Problems) else []
    response = json_response({"error": error.as_dict(), "problems": [p.as_dict() for p in problems]}, error.http_status)
    if isinstance(error, TransientError) and error.retry_after:
        response["Retry-After"] = int(error.retry_after) + 1
    return response


def _bad_request(cause: object, status: int = 400) -> UserError:
    error = UserError(
        f"The request cannot be read: {cause}", ko=f"요청을 읽을 수 없습니다: {cause}", code="bad_request"
    )
    error.http_status = status
    return error


def _typed(error: BaseException) -> XgenError:
    match error:
        case XgenError():
            return error
        case ValidationError():
            # Ninja puts the part of the request, and the name of a body's parameter, before the field.
            fields = [item["loc"][2 if item["loc"][0] == "body" else 1 :] for item in error.errors]
            pairs = zip(error.errors[:MAX_PROBLEMS], fields, strict=False)
            return Problems([explain(item, ".".join(map(str, field)) or "body") for item, field in pairs])
        case RequestDataTooBig() | HttpError(__cause__=RequestDataTooBig()):
            return TooLarge("The request is too large.", ko="요청이 너무 큽니다.")
        case HttpError():
            return _bad_request(error.__cause__ or error, error.status_code)
        case SuspiciousOperation() | MultiPartParserError() | DataError():
            return _bad_request(error)
        case RecursionError():
            return _bad_request("it is nested too deeply")
        case Http404():
            return NotFound("There is nothing at this address.", ko="이 주소에는 아무것도 없습니다.")
    logger.error("A request failed", exc_info=error)
    return XgenError("Something went wrong on the server.", ko="서버에서 오류가 발생했습니다.", code="internal")


def on_error(request: HttpRequest | None, error: Any) -> HttpResponse:
    return error_response(_typed(error))


class Api(NinjaAPI):
    def get_openapi_schema(self, **_: Any) -> OpenAPISchema:
        return self._schema

    @cached_property
    def _schema(self) -> OpenAPISchema:
        return super().get_openapi_schema()


api = Api(
    title="XGEN",
    version="1",
    auth=TokenOrLogin(),
    parser=ExactParser(),
    renderer=ExactRenderer(),
    docs=Swagger(settings={"validatorUrl": None}),
)
for handled in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(handled, on_error)

# Routes are tried in order, and starting a run is the most common request.
for app in sorted(apps.get_app_configs(), key=lambda app: app.label != "workflows"):
    if app.name.startswith("apps.") and module_has_submodule(app.module, "api"):
        api.add_router("", import_module(f"{app.name}.api").router)
