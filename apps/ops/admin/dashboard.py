"""The page at /admin/ops/. It comes with the panels that are ready in time, and its script keeps them all fresh."""

import asyncio
import logging
from typing import Any, cast

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.views.decorators.cache import never_cache

from apps.accounts.authentication import bearer_token, identify
from apps.common.db import db
from apps.common.errors import Unauthenticated, XgenError
from apps.common.hooks import spawn
from apps.ops import health
from apps.ops.activity import BARS, Period
from apps.ops.admin.panels import PANELS, View
from apps.ops.admin.viewer import zone_of

logger = logging.getLogger(__name__)

PAGE_WAITS_SECONDS = 0.15


@never_cache
async def dashboard(request: HttpRequest) -> HttpResponse:
    period = request.GET.get("period")
    view = View(cast(Period, period if period in BARS else "day"), zone_of(request), translation.get_language())
    try:
        user = await identify(bearer_token(request.headers.get("Authorization", "")), request.COOKIES)
    except Unauthenticated:
        return redirect_to_login(request.path)
    except XgenError as error:
        return HttpResponse(f"{error.message}\n{error.ko}", "text/plain; charset=utf-8", error.http_status)
    if not user.is_admin:
        return HttpResponse(await db(_render, "ops/forbidden.html", {}, view), status=403)
    if (name := request.GET.get("panel")) in PANELS:
        return HttpResponse(await _panel(name, view))

    drawing = {name: spawn(_panel(name, view)) for name in PANELS}
    await asyncio.wait(drawing.values(), timeout=PAGE_WAITS_SECONDS)
    panels = {name: task.result() for name, task in drawing.items() if task.done()}
    context = {"panels": panels, "user": user, "request": request, "csrf_token": get_token(request)}
    return HttpResponse(await db(_render, "ops/dashboard.html", context, view))


async def _panel(name: str, view: View) -> str:
    """A panel whose source is down says so, and the others carry on."""
    try:
        return await db(_render, f"ops/panels/{name}.html", await PANELS[name](view), view)
    except Exception as error:
        logger.info("The panel %s is unavailable", name, exc_info=True)
        return await db(_render, "ops/panels/unavailable.html", {"error": health.failure(error)}, view)


def _render(template: str, context: dict[str, Any], view: View) -> str:
    with translation.override(view.language), timezone.override(view.zone):
        return render_to_string(template, {**context, "view": view})
