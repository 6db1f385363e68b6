import time
from datetime import UTC, datetime
from functools import cache
from typing import Any

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from pydantic import BaseModel

from apps.common import exact_json
from apps.ops import wording
from apps.schedules.models import Schedule
from apps.schedules.words import describe

register = template.Library()
register.simple_tag(wording.t)
register.filter(wording.duration)
register.filter(wording.amount)

# The colour and the words of every state that the admin shows.
STATES = {
    "up": ("good", "Healthy", "정상"),
    "down": ("bad", "Failing", "장애"),
    "closed": ("good", "Closed", "닫힘"),
    "open": ("bad", "Open", "열림"),
    "half_open": ("warn", "Probing", "시험 중"),
    "forced_open": ("warn", "Forced open", "강제 열림"),
    "queued": ("warn", "In line", "대기 중"),
    "starting": ("plain", "Starting", "시작 중"),
    "started": ("good", "Started", "시작됨"),
    "missed": ("bad", "Missed", "놓침"),
    "skipped": ("warn", "Skipped", "건너뜀"),
    "failed": ("bad", "Failed", "실패"),
    "overdue": ("bad", "Overdue", "지연됨"),
    "active": ("good", "Active", "사용 중"),
    "paused": ("plain", "Paused", "일시 중지"),
    "finished": ("plain", "Finished", "끝남"),
    "green": ("good", "Ready", "정상"),
    "yellow": ("warn", "Optimising", "최적화 중"),
    "grey": ("plain", "Not optimised", "최적화 대기"),
    "red": ("bad", "Error", "오류"),
    "missing": ("bad", "Missing", "없음"),
    "unreachable": ("bad", "Unreachable", "연결 안 됨"),
    "rebuilding": ("warn", "Re-indexing", "다시 색인 중"),
    "empty": ("plain", "Empty", "비어 있음"),
}
KINDS = {
    "service": ("Service", "서비스"),
    "model": ("Model", "모델"),
    "search": ("Search", "검색"),
    "mcp": ("MCP server", "MCP 서버"),
    "database": ("Database", "데이터베이스"),
    "mail": ("Mail", "메일"),
    "chat": ("Chat", "채팅"),
    "host": ("Host", "호스트"),
}
CORE_NAMES = {"Database": "데이터베이스", "Broker": "브로커", "Workers": "워커", "Beat": "스케줄러(beat)"}


@register.filter
def badge(state: str) -> str:
    tone, *words = STATES.get(state, ("plain", state, state))
    return format_html('<span class="badge" data-tone="{}">{}</span>', tone, wording.t(*words))


@register.filter
def kind(name: str) -> str:
    return wording.t(*KINDS.get(name, (name.capitalize(),) * 2))


@register.filter
def core_name(name: str) -> str:
    return wording.t(name, CORE_NAMES.get(name, name))


@register.filter
def message(problem: Any) -> str:
    fields = vars(problem) if isinstance(problem, BaseModel) else problem
    return wording.t(fields["message"], fields["message_ko"]) if fields else ""


@register.filter
def number(value: int | None) -> str:
    return "–" if value is None else f"{value:,}"


@register.filter
def moment(at: float | datetime) -> str:
    return (
        f"{timezone.localtime(at if isinstance(at, datetime) else datetime.fromtimestamp(at, UTC)):%Y-%m-%d %H:%M:%S}"
    )


@register.filter
def relative(at: float | datetime) -> str:
    ahead = (at.timestamp() if isinstance(at, datetime) else at) - time.time()
    unit = next(size for size in (86_400, 3600, 60, 1) if abs(ahead) >= 2 * size or size == 1)
    span = wording.duration(max(round(abs(ahead) / unit), 1) * unit)
    words = wording.t(f"in {span}", f"{span} 후") if ahead > 0 else wording.t(f"{span} ago", f"{span} 전")
    return format_html('<time title="{}">{}</time>', moment(at), words)


@register.filter
def in_words(schedule: Schedule) -> str:
    timing = schedule.timing
    return wording.t(*describe(timing)) + ("" if timing.every else f" · {timing.zone.key}")


@register.simple_tag
def json_body(**fields: object) -> str:
    return exact_json.dumps(fields)


@register.simple_tag(takes_context=True)
def nav_item(context: template.Context, url: str, icon: str, english: str, korean: str) -> str:
    current = url != "/" and "request" in context and context["request"].path.startswith(url)
    return format_html(
        '<a class="nav-item" href="{}" aria-current="{}"><svg class="icon"><use href="{}#{}"/></svg>{}</a>',
        url,
        "page" if current else "false",
        static("ops/icons.svg"),
        icon,
        wording.t(english, korean),
    )


@register.inclusion_tag("ops/panel.html", takes_context=True)
def panel(context: template.Context, name: str, english: str, korean: str, wide: bool = False) -> dict[str, Any]:
    return {"name": name, "title": wording.t(english, korean), "wide": wide, "html": context["panels"].get(name, "")}


@register.simple_tag
@cache
def app_font() -> str:
    """The typeface that the app's build holds, under a name that changes with its content."""
    fonts = (settings.PACKAGE_DIR / "static/app/assets").glob("inter-latin-wght-normal-*.woff2")
    rule = '<style>@font-face {{ font-family: "Inter Variable"; font-weight: 100 900; src: url("{}"); }}</style>'
    return format_html_join("", rule, ([static(f"app/assets/{font.name}")] for font in fonts))
