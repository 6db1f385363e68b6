from urllib.parse import unquote
from zoneinfo import ZoneInfo

from django.http import HttpRequest

from apps.common.errors import UserError
from apps.schedules.timing import DEFAULT_ZONE, checked_zone


def zone_of(request: HttpRequest) -> ZoneInfo:
    """The browser's time zone, which preferences.js keeps in a cookie."""
    try:
        return checked_zone(unquote(request.COOKIES.get("xgen_zone", DEFAULT_ZONE)))
    except UserError:
        return ZoneInfo(DEFAULT_ZONE)
