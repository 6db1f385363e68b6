from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from apps.connections.connection_kinds.web_api import WebApi
from apps.connections.opening import open_connection
from apps.workflows.nodes.support.http_exchange import Exchange, prepare
from apps.workflows.nodes.support.http_paging import all_pages
from apps.workflows.sdk import Context, Effect, File, NodeOutputs, NodeParams, UserError, node, param

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"]
WITH_BODY = {"method": ["POST", "PUT", "PATCH", "DELETE"]}
PAGED = ["page", "offset", "cursor", "next_url", "link"]


class Params(NodeParams):
    method: Annotated[Method, BeforeValidator(lambda value: str(value).upper())] = param(("Method", "메서드"), "GET")
    url: str = param(
        ("Address", "주소"),
        "",
        embed="url",
        help=("With a connection, a path such as /orders is enough.", "연결을 고르면 /orders 같은 경로만 써도 됩니다."),
        options={"placeholder": "https://api.example.com/orders"},
    )
    connection: str | None = param(
        ("Connection", "연결"), None, widget="connection", embed="off", options={"kinds": ["http"]}
    )
    query: dict[str, Any] = param(("Query parameters", "쿼리 매개변수"), {}, widget="key_value")
    headers: dict[str, Any] = param(("Headers", "헤더"), {}, widget="key_value", embed="header")
    body_type: Literal["auto", "json", "form", "multipart", "xml", "file"] = param(
        ("Send as", "전송 형식"),
        "auto",
        choices={
            "auto": ("JSON or text", "JSON 또는 텍스트"),
            "json": ("Fields, as JSON", "필드를 JSON으로"),
            "form": ("Form", "폼"),
            "multipart": ("Form with files", "파일이 있는 폼"),
            "xml": ("XML", "XML"),
            "file": ("One file", "파일 하나"),
        },
        show_if=WITH_BODY,
    )
    body: Any = param(
        ("Body", "본문"),
        None,
        widget="code",
        embed="json",
        options={"language": "json"},
        show_if={**WITH_BODY, "body_type": ["auto"]},
    )
    form: dict[str, Any] = param(
        ("Fields", "필드"), {}, widget="key_value", show_if={**WITH_BODY, "body_type": ["json", "form", "multipart"]}
    )
    xml: str = param(("XML", "XML"), "", widget="textarea", embed="html", show_if={**WITH_BODY, "body_type": ["xml"]})
    file: File | str | None = param(("File", "파일"), None, widget="file", show_if={**WITH_BODY, "body_type": ["file"]})
    paging: Literal["none", "page", "offset", "cursor", "next_url", "link"] = param(
        ("Get all pages", "모든 페이지 가져오기"),
        "none",
        choices={
            "none": ("No", "안 함"),
            "page": ("By page number", "페이지 번호로"),
            "offset": ("By offset", "오프셋으로"),
            "cursor": ("By a cursor in the response", "응답의 커서로"),
            "next_url": ("By an address in the response", "응답의 다음 주소로"),
            "link": ("By the Link header", "Link 헤더로"),
        },
    )
    items_path: str = param(
        ("Where the items are", "항목 위치"),
        "",
        help=(
            "Such as data.items, or an XML element's name. Empty: a JSON response's only list.",
            "예: data.items 또는 XML 요소 이름. 비우면 JSON 응답의 유일한 목록입니다.",
        ),
        show_if={"paging": PAGED},
    )
    page_parameter: str = param(
        ("Parameter that picks the page", "페이지를 지정하는 매개변수"),
        "",
        help=("Empty: page, offset or cursor.", "비우면 page, offset, cursor 중 하나입니다."),
        show_if={"paging": ["page", "offset", "cursor"]},
    )
    next_path: str = param(
        ("Where the next page is named", "다음 페이지 값의 위치"),
        "next",
        help=("Such as meta.next_cursor.", "예: meta.next_cursor"),
        show_if={"paging": ["cursor", "next_url"]},
    )
    total_path: str = param(
        ("Where the total count is", "전체 개수의 위치"),
        "",
        help=("Such as total_count. Empty: stop at an empty page.", "예: total_count. 비우면 빈 페이지에서 멈춥니다."),
        show_if={"paging": ["page", "offset"]},
    )
    max_pages: int | None = param(
        ("Stop after this many pages", "최대 페이지 수"), None, ge=1, show_if={"paging": PAGED}
    )
    response: Literal["auto", "json", "text", "file"] = param(
        ("Read the response as", "응답 형식"),
        "auto",
        choices={
            "auto": ("What the server says", "서버가 알려 준 대로"),
            "json": ("JSON", "JSON"),
            "text": ("Text", "텍스트"),
            "file": ("A file", "파일"),
        },
        advanced=True,
    )
    encoding: str = param(
        ("Encoding", "인코딩"),
        "",
        help=("Such as cp949, if the server names the wrong one.", "서버가 잘못 알려 줄 때 cp949 등으로 지정합니다."),
        advanced=True,
    )
    accept_errors: bool = param(
        ("Go on after an error status", "오류 상태여도 계속"),
        False,
        help=("A 4xx or 5xx becomes the result, with no retry.", "4xx·5xx 응답을 재시도 없이 결과로 내보냅니다."),
        advanced=True,
    )
    follow_redirects: bool = param(("Follow redirects", "리디렉션 따라가기"), True, advanced=True)
    max_file_mb: int = param(("Largest download (MB)", "최대 다운로드 크기(MB)"), 500, ge=1, advanced=True)


class Outputs(NodeOutputs):
    status: int = param(("Status", "상태 코드"))
    items: list[Any] | None = param(
        ("The items of all pages", "모든 페이지의 항목"), None, exclude_if=lambda items: items is None
    )
    body: Any = param(("Data, text or a file", "데이터, 텍스트 또는 파일"))
    headers: dict[str, str] = param(("Headers, with lower-case names", "헤더(소문자 이름)"))
    url: str = param(("The address, after redirects", "리디렉션 뒤의 주소"))


def effect(params: Mapping[str, Any]) -> Effect:
    method = str(params.get("method", "GET")).upper()
    if method in ("GET", "HEAD", "OPTIONS"):
        return Effect.READ
    return Effect.IDEMPOTENT if method in ("PUT", "DELETE") else Effect.UNSAFE


def check(params: Mapping[str, Any]) -> Iterator[UserError]:
    if not params.get("url") and not params.get("connection"):
        yield UserError("Fill in “Address”.", ko="“주소”를 입력하세요.", field="url")


@node(
    "http.request",
    title=("HTTP request", "HTTP 요청"),
    ko="웹 API를 호출하거나 페이지, 파일을 내려받습니다.",
    category="outside",
    icon="world",
    keywords=("api", "rest", "fetch", "download", "url", "webhook", "curl", "웹", "다운로드", "호출"),
    summary=("method", "connection", "url"),
    effect=effect,
    remote=True,
    may_hold_keys=("url", "query", "headers", "body", "form"),
    check=check,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Call a web API, or download a page or a file."""
    connection = await open_connection(ctx, params.connection, WebApi) if params.connection else None
    exchange = Exchange(params, ctx, connection)
    if params.paging == "none":
        reply, items = await exchange.send(prepare(params, connection)), None
    else:
        reply, items = await all_pages(exchange, prepare(params, connection))
    return Outputs(status=reply.status, headers=reply.headers, body=reply.body, items=items, url=str(reply.url))
