"""Bar charts as numbers and words, which a template draws with no script."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from apps.ops.activity import Activity, Period
from apps.ops.tallies import Counts
from apps.ops.wording import amount, duration, t

LABELS: dict[Period, str] = {"day": "%H:%M", "week": "%m-%d %H:%M", "month": "%m-%d"}


@dataclass
class Bar:
    label: str
    value: str
    percent: float


@dataclass
class Chart:
    name: str
    title: str
    headline: str
    note: str
    bars: list[Bar]


def charts(activity: Activity, period: Period, zone: ZoneInfo) -> list[Chart]:
    total = activity.total

    def chart(name: str, title: str, note: str, read: Callable[[Counts], float], show: Callable[[float], str]) -> Chart:
        tallest = max(map(read, activity.bars.values())) or 1
        bars = [
            Bar(f"{datetime.fromtimestamp(start, zone):{LABELS[period]}}", show(read(row)), read(row) / tallest * 100)
            for start, row in activity.bars.items()
        ]
        return Chart(name, title, show(read(total)), note, bars)

    succeeded = t(f"{total.succeeded:,} succeeded", f"성공 {total.succeeded:,}건")
    share = f"{total.failed / (total.runs or 1):.1%}"
    longest = t(f"longest {duration(total.longest)}", f"최장 {duration(total.longest)}")
    tokens = t(f"{total.tokens:,} tokens", f"토큰 {total.tokens:,}개")
    whole = "{:,}".format
    return [
        chart("runs", t("Runs", "실행"), succeeded, lambda row: row.runs, whole),
        chart(
            "failures", t("Failures", "실패"), t(f"{share} of runs", f"전체의 {share}"), lambda row: row.failed, whole
        ),
        chart("duration", t("Mean duration", "평균 소요 시간"), longest, lambda row: row.mean, duration),
        chart("spend", t("Model spend", "모델 비용"), tokens, lambda row: float(row.cost), amount),
    ]
