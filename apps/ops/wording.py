"""The admin's texts and numbers, in the language of the request."""

from django.utils.functional import lazy
from django.utils.translation import get_language


def t(english: str, korean: str) -> str:
    return korean if get_language() == "ko" else english


t_lazy = lazy(t, str)


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.{int(0 < seconds < 0.01)}f} ms"
    if seconds < 60:
        return f"{seconds:.1f}".removesuffix(".0") + t(" s", "초")
    for size, unit in (86_400, t(" d", "일")), (3600, t(" h", "시간")):
        if seconds >= size:
            return f"{seconds / size:.1f}".removesuffix(".0") + unit
    return f"{seconds / 60:.1f}".removesuffix(".0") + t(" min", "분")


def amount(value: float) -> str:
    return f"{value:,.2f}" if value >= 1 or not value else f"{value:.4f}"
