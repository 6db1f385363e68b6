"""Beat's pages for crontabs, intervals and one-off times, with the rules of the code that fires them."""

from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst
from django_celery_beat import admin as beat
from django_celery_beat.models import ClockedSchedule, CrontabSchedule, IntervalSchedule

from apps.accounts.audit import audit
from apps.common.errors import UserError
from apps.ops.templatetags.ops import moment
from apps.ops.wording import t, t_lazy
from apps.schedules.models import CRON_FIELDS, cron_of, seconds_of
from apps.schedules.timing import DEFAULT_ZONE, LONGEST_INTERVAL, Timing, checked_cron
from apps.schedules.words import describe

SHOWN = 20


def invalid(error: UserError) -> forms.ValidationError:
    return forms.ValidationError(t(error.message, error.ko))


def crontab_in_words(crontab: CrontabSchedule) -> str:
    return f"{t(*describe(Timing(crontab.timezone, cron=cron_of(crontab))))} · {crontab.timezone}"


def interval_in_words(interval: IntervalSchedule) -> str:
    return t(*describe(Timing(ZoneInfo("UTC"), every=seconds_of(interval))))


class Audited(admin.ModelAdmin):
    """Changes go to the audit log, and a deletion lists the schedules it takes, not each of their slots."""

    show_facets = admin.ShowFacets.NEVER

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": capfirst(self.opts.verbose_name_plural)})

    def log_addition(self, request: Any, obj: Any, message: Any) -> Any:
        audit(request.user, f"admin.{self.opts.model_name}.add", name=str(obj))
        return super().log_addition(request, obj, message)

    def log_change(self, request: Any, obj: Any, message: Any) -> Any:
        audit(request.user, f"admin.{self.opts.model_name}.change", name=str(obj))
        return super().log_change(request, obj, message)

    def log_deletions(self, request: Any, queryset: Any) -> Any:
        for obj in queryset:
            audit(request.user, f"admin.{self.opts.model_name}.delete", name=str(obj))
        return super().log_deletions(request, queryset)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        listed: list[Any] = []
        for obj in objs:
            listed.append(str(obj))
            if hasattr(obj, "periodictask_set") and (tasks := [task.name for task in obj.periodictask_set.all()]):
                listed.append(tasks)
        return listed, {self.opts.verbose_name_plural: len(objs)}, set(), []


class TimingAdmin(Audited):
    inlines = ()  # beat's would put a form on the page for each schedule
    readonly_fields = ("used_by",)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*(self.fields or ()), *(self.readonly_fields if obj else ())]

    @admin.display(description=t_lazy("A change here moves", "이 시간을 쓰는 일정"))
    def used_by(self, timing: Any) -> str:
        tasks = timing.periodictask_set.order_by("name")
        links = [
            (reverse("admin:django_celery_beat_periodictask_change", args=[task.pk]), task.name)
            for task in tasks[:SHOWN]
        ]
        more = max(tasks.count() - SHOWN, 0)
        rest = t(f"and {more:,} more", f"외 {more:,}개") if more else "" if links else "–"
        return format_html("{}{}", format_html_join("", '<div><a href="{}">{}</a></div>', links), rest)


class CrontabForm(forms.ModelForm):
    class Meta:
        help_texts = {
            "minute": "0–59 · 0,30 · */15",
            "hour": "0–23 · 9-17",
            "day_of_month": t_lazy("1–31, or L for the last day", "1–31, 말일은 L"),
            "month_of_year": "1–12 · JAN–DEC",
            "day_of_week": t_lazy(
                "0–7 or SUN–SAT. With a day of the month too, it fires on both.",
                "0–7 또는 SUN–SAT. 날짜도 지정하면 둘 중 하나만 맞아도 실행됩니다.",
            ),
            "timezone": "",
        }
        labels = {
            "minute": t_lazy("Minute", "분"),
            "hour": t_lazy("Hour", "시"),
            "day_of_month": t_lazy("Day", "일"),
            "month_of_year": t_lazy("Month", "월"),
            "day_of_week": t_lazy("Weekday", "요일"),
            "timezone": t_lazy("Time zone", "시간대"),
        }

    def clean(self) -> Any:
        fields = self.cleaned_data
        if fields.keys() >= set(CRON_FIELDS):
            try:
                cron = checked_cron(" ".join("".join(fields[name].split()) for name in CRON_FIELDS))
            except UserError as error:
                raise invalid(error) from None
            fields.update(zip(CRON_FIELDS, cron.split(), strict=True))
        return fields

    def _get_validation_exclusions(self) -> set[str]:
        # Beat's validators know Celery's dialect, which has no L and no 5/15.
        return {*super()._get_validation_exclusions(), *CRON_FIELDS}  # type: ignore[misc]


class CrontabAdmin(TimingAdmin, beat.CrontabScheduleAdmin):
    form = CrontabForm
    list_display = ("meaning", "__str__")
    fields = (*CRON_FIELDS, "timezone")

    @admin.display(description=t_lazy("When", "실행 시각"))
    def meaning(self, crontab: CrontabSchedule) -> str:
        return crontab_in_words(crontab)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"timezone": DEFAULT_ZONE}


class IntervalForm(forms.ModelForm):
    class Meta:
        labels = {"every": t_lazy("Every", "간격"), "period": t_lazy("Unit", "단위")}
        help_texts = {"every": "", "period": ""}

    def clean(self) -> Any:
        every, period = self.cleaned_data.get("every"), self.cleaned_data.get("period")
        if every and period and every * timedelta(**{period: 1}).total_seconds() > LONGEST_INTERVAL:
            raise forms.ValidationError(t("An interval is at most a year.", "간격은 1년을 넘을 수 없습니다."))
        return self.cleaned_data


class IntervalAdmin(TimingAdmin, beat.IntervalScheduleAdmin):
    form = IntervalForm
    fields = ("every", "period")
    list_display = ("meaning",)

    @admin.display(description=t_lazy("When", "실행 시각"))
    def meaning(self, interval: IntervalSchedule) -> str:
        return interval_in_words(interval)

    def formfield_for_choice_field(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        units = {"minutes": "분", "hours": "시간", "days": "일", "seconds": "초"}
        return db_field.formfield(choices=[(unit, t(unit, korean)) for unit, korean in units.items()], **kwargs)


class ClockedForm(forms.ModelForm):
    class Meta:
        labels = {"clocked_time": t_lazy("At", "실행 시각")}
        help_texts = {"clocked_time": t_lazy("In your browser's time zone.", "브라우저의 시간대 기준입니다.")}


class ClockedAdmin(TimingAdmin, beat.ClockedScheduleAdmin):
    form = ClockedForm
    list_display = ("meaning",)

    @admin.display(description=t_lazy("When", "실행 시각"), ordering="clocked_time")
    def meaning(self, clocked: ClockedSchedule) -> str:
        return moment(clocked.clocked_time)
