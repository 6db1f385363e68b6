from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from apps.common.db import db
from apps.common.errors import TransientError
from apps.common.migrating import is_migrated

INDEX = settings.PACKAGE_DIR / "static" / "app" / "index.html"


async def alive(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


async def ready(request: HttpRequest) -> HttpResponse:
    try:
        status = "ok" if await db(is_migrated) else "not migrated: run xgen migrate"
    except (TransientError, DatabaseError):
        status = "the database does not answer"
    return JsonResponse({"status": status}, status=200 if status == "ok" else 503)


@require_safe
@never_cache
@ensure_csrf_cookie
def page(request: HttpRequest) -> HttpResponse:
    """Every page is the front end, which asks the API who is signed in."""
    if not INDEX.exists():
        return HttpResponse("The front end is not built. Run: make setup", status=503, content_type="text/plain")
    return HttpResponse(INDEX.read_bytes())
