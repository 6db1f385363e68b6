from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise, takewhile
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.common.errors import UserError
from apps.schedules.timing import Timing, checked_cron, checked_zone
from apps.schedules.words import describe

SEOUL, LONDON = ZoneInfo("Asia/Seoul"), ZoneInfo("Europe/London")


def at(text):
    return int(datetime.fromisoformat(text).timestamp())


def between(timing, start, end):
    """One slot at a time from the last, as beat finds them."""
    slots = [at(start)]
    while (slot := next(timing.after(slots[-1]))) < at(end):
        slots.append(slot)
    return slots[1:]


@pytest.mark.parametrize(
    ("cron", "dates"),
    [
        ("0 9 13 * FRI", ["2031-01-03", "2031-01-10", "2031-01-13", "2031-01-17"]),
        ("0 9 * * 7", ["2031-01-05", "2031-01-12"]),
        ("0 9 * * 6-7", ["2031-01-04", "2031-01-05", "2031-01-11"]),
        ("0 9 l * *", ["2031-01-31", "2031-02-28", "2031-03-31", "2031-04-30"]),
        ("0 9 5/15 * *", ["2031-01-05", "2031-01-20", "2031-02-05"]),
        ("0 9 29 2 *", ["2032-02-29", "2036-02-29"]),
    ],
)
def test_cron_means_what_it_means_in_unix(cron, dates):
    timing = Timing(SEOUL, cron=checked_cron(cron))
    assert timing.upcoming(at("2031-01-01T00:00+09:00"), len(dates)) == [f"{date}T09:00:00+09:00" for date in dates]


@pytest.mark.parametrize(
    ("cron", "says"),
    [
        ("0 0 30 2 *", "day"),
        ("0 0 31 4,6 *", "day"),
        ("60 * * * *", "minute"),
        ("*/0 * * * *", "minute"),
        ("0 24 * * *", "hour"),
        ("0 0 * 13 *", "month"),
        ("0 0 * * 8", "weekday"),
        ("0 0 */31 * MON#2", "No date"),
        ("* * * * * *", "five fields"),
        ("", "five fields"),
        (f"{'1,' * 200}1 * * * *", "minute"),
    ],
)
def test_an_impossible_expression_is_refused_with_its_reason(cron, says):
    with pytest.raises(UserError, match=says):
        checked_cron(cron)


@given(st.lists(st.text("0123579*/-,#LW", min_size=1, max_size=5) | st.just("*"), min_size=5, max_size=5))
def test_any_expression_is_refused_or_fires_and_can_be_described(fields):
    try:
        timing = Timing(LONDON, cron=checked_cron(" ".join(fields)))
    except UserError:
        return
    assert len(timing.upcoming(at("2031-01-01T00:00Z"), 2)) == 2
    assert all(describe(timing))


@pytest.mark.parametrize("name", ["Seoul", "", "Asia", "../zone", "Asia/Seoul\0"])
def test_an_unknown_zone_is_refused(name):
    with pytest.raises(UserError, match="not a time zone"):
        checked_zone(name)


@pytest.mark.parametrize("day", ["2031-03-30", "2031-10-26"])
@pytest.mark.parametrize(("cron", "seconds"), [("*/15 * * * *", 900), ("0 * * * *", 3600)])
def test_a_frequent_schedule_loses_no_hour_when_clocks_change(day, cron, seconds):
    slots = between(Timing(LONDON, cron=cron), f"{day}T00:00+03:00", f"{day}T06:00Z")
    assert {later - earlier for earlier, later in pairwise(slots)} == {seconds}


def test_a_daily_schedule_fires_once_on_each_day_of_a_year():
    timing = Timing(LONDON, cron="30 1 * * *")
    fired = [timing.local(slot) for slot in between(timing, "2031-01-01T00:00Z", "2032-01-01T00:00Z")]

    assert len({moment[:10] for moment in fired}) == len(fired) == 365
    assert {"2031-03-30T02:00:00+01:00", "2031-10-26T01:30:00+01:00"} <= set(fired)


def test_a_restart_within_the_repeated_hour_does_not_fire_again():
    assert Timing(LONDON, cron="30 1 * * *").upcoming(at("2031-10-26T01:10Z"), 1) == ["2031-10-27T01:30:00+00:00"]


def numbers(low, high):
    return st.none() | st.sets(st.integers(low, high), min_size=1, max_size=3)


@given(numbers(0, 23), numbers(1, 28), numbers(0, 7))
def test_slots_agree_with_checking_every_hour_by_hand(hours, days, weekdays):
    def matches(moment):
        by_date, by_weekday = moment.day in (days or ()), moment.isoweekday() % 7 in {n % 7 for n in weekdays or ()}
        return (not hours or moment.hour in hours) and (by_date or by_weekday or not (days or weekdays))

    hour, day, weekday = (",".join(map(str, field)) if field else "*" for field in (hours, days, weekdays))
    moments = [datetime(2031, 1, 1, tzinfo=SEOUL) + timedelta(hours=n) for n in range(24 * 40)]
    slots = Timing(SEOUL, cron=f"0 {hour} {day} * {weekday}").after(moments[0].timestamp() - 1)

    expected = [moment.timestamp() for moment in moments if matches(moment)]
    assert list(takewhile(lambda slot: slot <= moments[-1].timestamp(), slots)) == expected


def test_an_interval_counts_from_its_start_and_stops_at_its_end():
    assert list(Timing(SEOUL, every=90, starts=1000, ends=1270).after(0)) == [1000, 1090, 1180]
    assert list(islice(Timing(SEOUL, every=90, starts=1000).after(1090.5), 2)) == [1180, 1270]


@pytest.mark.parametrize("timing", [Timing(SEOUL, cron="* * * * *"), Timing(SEOUL, every=60)])
def test_the_last_slots_of_a_long_outage_are_found(timing):
    now = int(datetime(2031, 1, 1, tzinfo=UTC).timestamp())
    assert timing.latest(now - 10 * 365 * 86_400, now + 1, 3) == [now - 120, now - 60, now]
    assert timing.latest(now - 60, now + 1, 3) == [now - 60, now]


@pytest.mark.parametrize(
    ("cron", "english", "korean"),
    [
        ("30 8 * * MON", "Every Monday at 08:30", "매주 월요일 08:30"),
        ("30 7 * * 1-5", "Every weekday at 07:30", "평일 07:30"),
        ("0 9,18 * * *", "Every day at 09:00 and 18:00", "매일 09:00, 18:00"),
        ("0 18 L * *", "On the last day of the month at 18:00", "매월 말일 18:00"),
        ("* * * * *", "Every minute", "1분마다"),
        ("5 * * * *", "Every hour at :05", "매시 5분"),
        ("*/25 * * * *", "Every hour at :00, :25 and :50", "매시 0분, 25분, 50분"),
        ("*/15 9-17 * * 6,7", "Every Saturday and Sunday, every 15 minutes during hours 9–17", None),
        ("0 9 1 * 1", "On day 1 of the month, and also every Monday at 09:00", "매월 1일 및 매주 월요일 09:00"),
        ("0 9 1-31 * 1", "Every day at 09:00", "매일 09:00"),
        ("0 0 1 1,7 *", "On day 1 of January and July at 00:00", "1월, 7월 1일 00:00"),
        ("0 9 * * 5L", "On the last Friday of the month at 09:00", "매월 마지막 금요일 09:00"),
    ],
)
def test_a_schedule_is_described_in_plain_words(cron, english, korean):
    words = describe(Timing(SEOUL, cron=cron))
    assert words == (english, korean or words[1])
