"""A timing in plain English and Korean, read from the same parsed fields that decide when it fires."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from itertools import groupby

from cronsim import CronSim

from apps.schedules.timing import Timing

Words = tuple[str, str]

WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
UNITS = [(86_400, "day", "일"), (3600, "hour", "시간"), (60, "minute", "분"), (1, "second", "초")]
WEEKS = {
    1: ("first", "첫째"),
    2: ("second", "둘째"),
    3: ("third", "셋째"),
    4: ("fourth", "넷째"),
    5: ("fifth", "다섯째"),
    CronSim.LAST: ("last", "마지막"),
}
MONTH_ENDS = {CronSim.LAST: ("the last day", "말일"), CronSim.LAST_WEEKDAY: ("the last weekday", "마지막 평일")}


def describe(timing: Timing) -> Words:
    if timing.cron:
        english, korean = _cron(CronSim(timing.cron, datetime.now(UTC)))
    elif timing.every:
        english, korean = _every(timing.every)
    else:
        moment = f"{datetime.fromtimestamp(timing.at or 0, timing.zone):%Y-%m-%d %H:%M}"
        english, korean = f"once, on {moment}", f"{moment}에 한 번"
    return english[0].upper() + english[1:], korean


def _every(seconds: int) -> Words:
    size, english, korean = next(unit for unit in UNITS if seconds % unit[0] == 0)
    number = seconds // size
    return f"every {english}" if number == 1 else f"every {number} {english}s", f"{number}{korean}마다"


def _cron(cron: CronSim) -> Words:
    time, days = _time(cron), _days(cron)
    if days is None and time[0].startswith("every"):
        return time
    days = days or ("every day", "매일")
    return f"{days[0]}{',' if time[0].startswith('every') else ''} {time[0]}", f"{days[1]} {time[1]}"


def _time(cron: CronSim) -> Words:
    minutes, hours = sorted(cron.minutes), sorted(cron.hours)
    if len(minutes) * len(hours) <= 4:
        clock = _join([(f"{hour:02}:{minute:02}",) * 2 for hour in hours for minute in minutes])
        return f"at {clock[0]}", clock[1]
    within = _ranges(hours, lambda hour: (str(hour), f"{hour}시"))
    if len(minutes) > 1 and minutes == list(range(0, 60, 60 // len(minutes))) and 60 % len(minutes) == 0:
        every = _every(3600 // len(minutes))
        if len(hours) == 24:
            return every
        return f"{every[0]} during hour{'s' * (len(hours) > 1)} {within[0]}", f"{within[1]}대에 {every[1]}"
    past = _ranges(minutes, lambda minute: (f":{minute:02}", f"{minute}분"))
    if len(hours) == 24:
        return f"every hour at {past[0]}", f"매시 {past[1]}"
    return f"at {past[0]} in hour{'s' * (len(hours) > 1)} {within[0]}", f"{within[1]}의 {past[1]}"


def _days(cron: CronSim) -> Words | None:
    dates, weekdays = _dates(cron), _weekdays(cron)
    if not cron.day_and and not (dates and weekdays):
        dates = weekdays = None  # one side of the OR matches every day
    months = None
    if len(cron.months) < 12:
        months = _ranges(cron.months, lambda month: (MONTHS[month - 1], f"{month}월"))
    if dates:
        english, korean = months or ("the month", "매월")
        dates = f"on {dates[0]} of {english}", f"{korean} {dates[1]}"
    if weekdays and months:
        weekdays = f"{weekdays[0]} in {months[0]}", f"{months[1]} {weekdays[1]}"
    if dates and weekdays:
        english, korean = ("but only", " 중") if cron.day_and else ("and also", " 및")
        return f"{dates[0]}, {english} {weekdays[0]}", f"{dates[1]}{korean} {weekdays[1]}"
    return dates or weekdays or (months and (f"every day in {months[0]}", f"{months[1]} 매일"))


def _dates(cron: CronSim) -> Words | None:
    numbered = [day for day in cron.days if day > 0]
    if len(numbered) == 31:
        return None
    parts = [words for end, words in MONTH_ENDS.items() if end in cron.days]
    if numbered:
        english, korean = _ranges(numbered, lambda day: (str(day), f"{day}일"))
        parts.insert(0, (f"day{'s' * (len(numbered) > 1)} {english}", korean))
    return _join(parts)


def _weekdays(cron: CronSim) -> Words | None:
    plain = {(day - 1) % 7 for day in cron.weekdays if isinstance(day, int)}
    if len(plain) == 7:
        return None
    parts = []
    if plain == {0, 1, 2, 3, 4}:
        parts.append(("every weekday", "평일"))
    elif plain:
        english, korean = _ranges(plain, _weekday)
        parts.append((f"every {english}", f"매주 {korean}"))
    for day, week in sorted(item for item in cron.weekdays if isinstance(item, tuple)):
        name, place = _weekday((day - 1) % 7), WEEKS[week]
        parts.append((f"on the {place[0]} {name[0]} of the month", f"매월 {place[1]} {name[1]}"))
    return _join(parts)


def _weekday(day: int) -> Words:
    return WEEKDAYS[day], f"{'월화수목금토일'[day]}요일"


def _ranges(values: Iterable[int], name: Callable[[int], Words]) -> Words:
    parts: list[Words] = []
    for _, pairs in groupby(enumerate(sorted(values)), lambda pair: pair[1] - pair[0]):
        names = [name(value) for _, value in pairs]
        first, last = names[0], names[-1]
        parts += names if len(names) < 3 else [(f"{first[0]}–{last[0]}", f"{first[1]}~{last[1]}")]
    return _join(parts)


def _join(parts: list[Words]) -> Words:
    *english, last = (part[0] for part in parts)
    return f"{', '.join(english)} and {last}" if english else last, ", ".join(part[1] for part in parts)
