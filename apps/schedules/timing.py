"""When a schedule is due. Previews and firings both come from here, so they cannot disagree."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count, islice, takewhile
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from apps.common.errors import UserError

DEFAULT_ZONE = "Asia/Seoul"
LONGEST_INTERVAL = 366 * 86_400
ALIASES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
# By cronsim's name for each field: the longest text that beat's table holds, and what the field may say.
FIELDS = {
    "minute": (240, "The minute must be within 0–59.", "분은 0–59 사이여야 합니다."),
    "hour": (96, "The hour must be within 0–23.", "시는 0–23 사이여야 합니다."),
    "day-of-month": (
        124,
        "The day must be within 1–31 and exist in the chosen months, or be L for the last day.",
        "일은 1–31 중 선택한 달에 있는 날짜이거나 말일을 뜻하는 L이어야 합니다.",
    ),
    "month": (64, "The month must be within 1–12 or JAN–DEC.", "월은 1–12 또는 JAN–DEC여야 합니다."),
    "day-of-week": (64, "The weekday must be within 0–7 or SUN–SAT.", "요일은 0–7 또는 SUN–SAT여야 합니다."),
}


def checked_cron(text: str) -> str:
    """The expression in its standard spelling, or an error that says which field is wrong."""
    parts = ALIASES.get(text.strip().lower(), text).upper().split()
    if len(parts) != len(FIELDS):
        raise UserError(
            "A cron expression has five fields: minute, hour, day, month and weekday, as in 30 8 * * MON.",
            ko="cron 식은 30 8 * * MON처럼 분, 시, 일, 월, 요일의 다섯 칸으로 씁니다.",
            field="cron",
        )
    for part, (longest, english, korean) in zip(parts, FIELDS.values(), strict=True):
        if len(part) > longest:
            raise UserError(english, ko=korean, field="cron")
    cron = " ".join(parts)
    try:
        next(CronSim(cron, datetime.now(UTC)))
    except CronSimError as error:
        _, english, korean = FIELDS[str(error).removeprefix("Bad ")]
        raise UserError(english, ko=korean, field="cron") from None
    except StopIteration:
        raise UserError("No date matches this expression.", ko="이 식에 맞는 날짜가 없습니다.", field="cron") from None
    return cron


def checked_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise UserError(
            f"“{name}” is not a time zone. Use a name such as {DEFAULT_ZONE}.",
            ko=f"“{name}”은(는) 시간대가 아닙니다. {DEFAULT_ZONE} 같은 이름을 쓰세요.",
            field="timezone",
        ) from None


@dataclass(frozen=True)
class Timing:
    """One of `cron`, `every` and `at`. Instants are whole seconds since 1970."""

    zone: ZoneInfo
    cron: str | None = None
    every: int | None = None
    at: int | None = None
    starts: int = 0  # no slot comes before it, and intervals count from it
    ends: int | None = None

    def after(self, moment: float) -> Iterator[int]:
        """The slots strictly after a moment, in order."""
        moment = max(int(moment), self.starts - 1)
        # Within a repeated hour cronsim offers the first pass of a fixed time, which has already gone.
        slots = (slot for slot in self._candidates(moment) if slot > moment)
        return takewhile(lambda slot: self.ends is None or slot < self.ends, slots)

    def _candidates(self, moment: int) -> Iterator[int]:
        if self.cron:
            return (int(due.timestamp()) for due in CronSim(self.cron, datetime.fromtimestamp(moment, self.zone)))
        if self.every:
            return count(moment - (moment - self.starts) % self.every, self.every)
        return iter([] if self.at is None else [self.at])

    def latest(self, first: int, now: float, limit: int) -> list[int]:
        """The last slots from `first` to `now`, without walking through all those of a long outage."""
        span = 64
        while True:
            start = max(first - 1, now - span)
            slots = list(takewhile(lambda slot: slot <= now, self.after(start)))
            if len(slots) >= limit or start < first:
                return slots[-limit:]
            span *= 4

    def upcoming(self, moment: float, limit: int = 5) -> list[str]:
        return [self.local(slot) for slot in islice(self.after(moment), limit)]

    def local(self, slot: int) -> str:
        return datetime.fromtimestamp(slot, self.zone).isoformat()
