"""Getting every page of an API."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from apps.common.errors import TooLarge
from apps.connections import http
from apps.workflows.nodes.support.documents import MAX_BYTES, value_at
from apps.workflows.nodes.support.http_bodies import as_text
from apps.workflows.nodes.support.http_exchange import Exchange, Reply, Request
from apps.workflows.nodes.support.http_page import check_next_path, read_page, total_count
from apps.workflows.sdk import TransientError, UserError

if TYPE_CHECKING:
    from apps.workflows.nodes.http_request import Params

MAX_PAGES = 1000


async def all_pages(exchange: Exchange, request: Request) -> tuple[Reply, list[Any]]:
    """The first page's reply, and the items of all pages."""
    params, items, size = exchange.params, list[Any](), 0
    opening = reply = await exchange.send(request)
    if not http.succeeded(opening.status):
        return opening, []
    # Only the first page may be an accepted error: a later one would leave a silent gap.
    strict = replace(exchange, params=params.model_copy(update={"accept_errors": False}))
    previous, first = None, None
    for number in range(1, MAX_PAGES + 1):
        data, page = await read_page(reply, params, first)
        if page and page == previous:  # some APIs repeat their last page for ever
            if number == 2:
                raise _stuck(params)
            break
        if number == 1 and params.paging in ("cursor", "next_url"):
            check_next_path(data, params.next_path)
        items += page
        exchange.ctx.progress(number)
        if (size := size + reply.size) > MAX_BYTES:
            raise _too_much(f"{MAX_BYTES >> 20} MB")
        following = _next_request(params, request, reply, data, len(page))
        if (
            not following
            or following == request
            or number == params.max_pages
            or len(items) >= total_count(data, params)
        ):
            break
        request, previous, first = following, page, first or data
        try:
            reply = await strict.send(request)
        except TransientError as error:
            error.sent = True  # the earlier pages went out
            raise
    else:
        raise _too_much(f"{MAX_PAGES:,} pages")
    return opening, items


def _next_request(params: "Params", request: Request, reply: Reply, data: Any, count: int) -> Request | None:
    name = params.page_parameter or params.paging
    if params.paging in ("page", "offset"):
        step, start = (1, 1) if params.paging == "page" else (count, 0)
        return _with_value(request, name, _number_in(request, name, start) + step) if count else None
    named = (
        reply.next_link if params.paging == "link" else value_at(data, params.next_path, "next_path", missing_ok=True)
    )
    if not named:
        return None
    if params.paging == "cursor":
        return _with_value(request, name, named)
    url, endpoint = http.parse_url(str(named), base=reply.url)
    same_host = endpoint == http.parse_url(request.url)[1]
    return replace(request, url=url, headers=request.headers if same_host else http.harmless(request.headers))


def _with_value(request: Request, name: str, value: Any) -> Request:
    """The parameter goes where the author put it, and otherwise in the query."""
    if isinstance(request.body, dict) and name in request.body:
        return replace(request, body=request.body | {name: value})
    if name in request.form:
        return replace(request, form=request.form | {name: value})
    return replace(request, url=http.with_params(request.url, {name: as_text(value)}))


def _number_in(request: Request, name: str, default: int) -> int:
    given = {**request.url.query, **request.form, **(request.body if isinstance(request.body, dict) else {})}
    try:
        return int(given.get(name, default))
    except (TypeError, ValueError):
        raise UserError(
            f"The parameter “{name}” must be a whole number.",
            ko=f"“{name}” 매개변수는 정수여야 합니다.",
            field="page_parameter",
        ) from None


def _stuck(params: "Params") -> UserError:
    name = params.page_parameter or params.paging
    return UserError(
        f"The second page is the same as the first. Check that the API picks a page by “{name}”.",
        ko=f"둘째 페이지가 첫 페이지와 같습니다. API가 “{name}”(으)로 페이지를 고르는지 확인하세요.",
        code="http.same_page",
        field="page_parameter",
    )


def _too_much(limit: str) -> TooLarge:
    return TooLarge(
        f"The pages go past the limit of {limit}. Narrow the request, or stop after fewer pages.",
        ko=f"페이지가 한도({limit})를 넘습니다. 요청 범위를 좁히거나 최대 페이지 수를 지정하세요.",
        field="max_pages",
    )
