"""Dates and times are ISO text. A time with no offset is read in the zone that is given, by default Seoul's."""

import calendar
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from time import time as timestamp
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from apps.workflows.engine.expressions.functions.registry import function
from apps.workflows.engine.expressions.values import Number, problem, tidy

DEFAULT_ZONE = "Asia/Seoul"
# A scheduled run keeps its schedule's calendar: at 18:00 on Berlin's last day of the month, Seoul's next has begun.
run_zone = ContextVar("run_zone", default=DEFAULT_ZONE)
# And its day: caught up or resumed on the 1st, a month's closing must still close the month before.
run_due_at = ContextVar[float | None]("run_due_at", default=None)


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise problem(
            f"“{name[:60]}” is not a time zone. Write it like Asia/Seoul.",
            f"“{name[:60]}”은(는) 시간대가 아닙니다. Asia/Seoul처럼 쓰세요.",
        ) from None


@contextmanager
def _in_range() -> Iterator[None]:
    try:
        yield
    except (ValueError, OverflowError):
        raise problem("The date is out of range.", "날짜가 범위를 벗어났습니다.") from None


def read(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text.strip())
    except ValueError:
        raise problem(
            f"“{text[:40]}” is not a date like 2026-03-04 or 2026-03-04T09:30. For other forms use parse_date().",
            f"“{text[:40]}”은(는) 2026-03-04 또는 2026-03-04T09:30 형식이 아닙니다. 다른 형식은 parse_date()를 쓰세요.",
        ) from None


def instant(text: str, zone: str = DEFAULT_ZONE) -> datetime:
    moment = read(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone_named(zone))


def _written_like(original: str, moment: datetime) -> str:
    return moment.date().isoformat() if len(original.strip()) <= len("2026-03-04") else moment.isoformat()


@function(
    "그 시간대의 현재 시각입니다. 기본은 일정의 시간대, 없으면 서울입니다.",
    'ends_with(now("Asia/Seoul"), "+09:00")',
    True,
)
def now(zone: str = "") -> str:
    """The time now, in a zone: by default the schedule's, or else Seoul's."""
    return datetime.now(zone_named(zone or run_zone.get())).isoformat(timespec="seconds")


@function("오늘 날짜입니다. 일정으로 시작한 실행에서는 예정되었던 날입니다.", 'today() > "2026-01-01"', True)
def today(zone: str = "") -> str:
    """Today's date, in a zone as for `now`. In a scheduled run it is the day that the run was due."""
    return (
        datetime.fromtimestamp(run_due_at.get() or timestamp(), zone_named(zone or run_zone.get())).date().isoformat()
    )


@function(
    "같은 순간을 다른 시간대로 나타냅니다.",
    'to_zone("2026-07-01T00:00Z", "Europe/Berlin")',
    "2026-07-01T02:00:00+02:00",
)
def to_zone(time: str, zone: str, from_zone: str = DEFAULT_ZONE) -> str:
    """The same instant on another zone's clock."""
    with _in_range():
        return instant(time, from_zone).astimezone(zone_named(zone)).isoformat()


@function("날짜나 시각을 옮깁니다. zone을 주면 서머타임을 따릅니다.", 'add_time("2026-01-31", months=1)', "2026-02-28")
def add_time(date: str, days: int = 0, months: int = 0, hours: int = 0, minutes: int = 0, zone: str = "") -> str:
    """Moved by months and days on the calendar, then by hours and minutes. With a zone, it follows clock changes."""
    with _in_range():
        moment = instant(date, zone).astimezone(zone_named(zone)) if zone else read(date)
        year, month = divmod(moment.year * 12 + moment.month - 1 + months, 12)
        day = min(moment.day, calendar.monthrange(year, month + 1)[1])
        moment = moment.replace(year, month + 1, day) + timedelta(days)
        if not (elapsed := timedelta(hours=hours, minutes=minutes)):
            return _written_like(date, moment)
        moved = (moment.astimezone(UTC) + elapsed).astimezone(moment.tzinfo) if moment.tzinfo else moment + elapsed
        return moved.isoformat()


@function("두 날짜 사이의 일수입니다.", 'days_between("2026-02-27", "2026-03-01")', 2)
def days_between(start: str, end: str) -> int:
    """Calendar days from one date to another."""
    return (read(end).date() - read(start).date()).days


@function("두 시각 사이의 초입니다.", 'seconds_between("2026-03-04T09:00+09:00", "2026-03-04T00:01Z")', 60)
def seconds_between(start: str, end: str, zone: str = DEFAULT_ZONE) -> Number:
    """Seconds from one time to another."""
    with _in_range():
        elapsed = instant(end, zone).astimezone(UTC) - instant(start, zone).astimezone(UTC)
    return tidy(Decimal(elapsed // timedelta(microseconds=1)) / 1_000_000)


@function("strftime 형식에 맞춘 텍스트입니다.", 'format_date("2026-03-04", "%Y년 %m월 %d일")', "2026년 03월 04일")
def format_date(date: str, pattern: str) -> str:
    """As text, by a strftime pattern."""
    with _in_range():
        return read(date).strftime(pattern[:200])


@function("strftime 형식의 텍스트를 날짜로 읽습니다.", 'parse_date("04.03.2026", "%d.%m.%Y")', "2026-03-04")
def parse_date(text: str, pattern: str) -> str:
    """Text as a date or time, by a strftime pattern."""
    try:
        moment = datetime.strptime(text.strip(), pattern[:200])  # noqa: DTZ007
    except Exception:  # a repeated directive raises re.error
        raise problem(
            f"“{text[:40]}” does not fit {pattern}.", f"“{text[:40]}”이(가) {pattern}에 맞지 않습니다."
        ) from None
    return moment.isoformat() if "%H" in pattern or "%I" in pattern else moment.date().isoformat()


@function("연도입니다.", 'year("2026-03-04")', 2026)
def year(date: str) -> int:
    """Its year."""
    return read(date).year


@function("월(1–12)입니다.", 'month("2026-03-04")', 3)
def month(date: str) -> int:
    """Its month, from 1 to 12."""
    return read(date).month


@function("일입니다.", 'day("2026-03-04")', 4)
def day(date: str) -> int:
    """Its day of the month."""
    return read(date).day


@function("요일입니다. 월요일이 1, 일요일이 7입니다.", 'weekday("2026-03-04")', 3)
def weekday(date: str) -> int:
    """Its day of the week: Monday is 1 and Sunday 7."""
    return read(date).isoweekday()


@function("그 달의 첫날입니다.", 'start_of_month("2026-03-04")', "2026-03-01")
def start_of_month(date: str) -> str:
    """The first day of its month."""
    return read(date).date().replace(day=1).isoformat()


@function("그 달의 마지막 날입니다.", 'end_of_month("2028-02-04")', "2028-02-29")
def end_of_month(date: str) -> str:
    """The last day of its month."""
    moment = read(date).date()
    return moment.replace(day=calendar.monthrange(moment.year, moment.month)[1]).isoformat()
