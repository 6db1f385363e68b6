"""Beat's periodic task pages, showing the same schedules as the editor."""

import time
from typing import Any

from asgiref.sync import async_to_sync
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.html import format_html, format_html_join
from django_celery_beat import admin as beat
from django_celery_beat.models import PeriodicTask

from apps.accounts.audit import audit
from apps.common.errors import XgenError
from apps.ops.admin.schedule_form import TIMINGS, TaskForm
from apps.ops.admin.timings import Audited
from apps.ops.templatetags.ops import badge, in_words, relative
from apps.ops.wording import t, t_lazy
from apps.schedules.registration import set_enabled
from apps.schedules.status import is_overdue
from apps.workflows.runtime.submission import start_run


class TaskAdmin(Audited, beat.PeriodicTaskAdmin):
    form = TaskForm
    change_form_template = None  # beat's has an inline script
    date_hierarchy = None
    ordering = ("name",)
    list_display = ("name", "state", "when", "next_run", "last_run", "runs")
    list_filter = ()  # the State column sorts by it
    list_per_page = 50
    search_fields = ("name", "plan__workflow__name")
    actions = ("run_tasks", "disable_tasks", "enable_tasks")
    readonly_fields = ("next_runs", "recent_slots")

    def get_queryset(self, request: HttpRequest) -> QuerySet[PeriodicTask]:
        return super().get_queryset(request).filter(plan__isnull=False).select_related("plan")

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        return [
            (None, {"fields": ("workflow", "name", "inputs", "enabled")}),
            (t("When: choose one", "실행 시각: 하나만 선택"), {"fields": TIMINGS}),
            (t("If it falls behind", "밀렸을 때"), {"fields": ("catch_up", "overlap")}),
            (t("Limits", "기간 제한"), {"fields": ("start_time", "expires", "one_off"), "classes": ["collapse"]}),
            *([(t("Firings", "실행 내역"), {"fields": self.readonly_fields})] if obj else []),
        ]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, obj, change, **kwargs)  # a new class for each request
        form.user = request.user
        return form

    def changeform_view(self, *args: Any, **kwargs: Any) -> Any:
        # Beat's describes every crontab for its script, in Celery's dialect.
        return admin.ModelAdmin.changeform_view(self, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: PeriodicTask, form: Any, change: bool) -> None:
        obj.save()
        form.schedule.task = obj
        form.schedule.save_choices()

    @admin.display(description=t_lazy("State", "상태"), ordering="enabled")
    def state(self, task: PeriodicTask) -> str:
        if task.plan.next_at is not None:
            return badge("overdue" if is_overdue(task.plan) else "active")
        return badge("finished" if task.enabled or not task.plan.timing.upcoming(time.time(), 1) else "paused")

    @admin.display(description=t_lazy("When", "실행 시각"))
    def when(self, task: PeriodicTask) -> str:
        return in_words(task.plan)

    @admin.display(description=t_lazy("Next", "다음 실행"), ordering="plan__next_at")
    def next_run(self, task: PeriodicTask) -> str | None:
        return task.plan.next_at and relative(task.plan.next_at)

    @admin.display(description=t_lazy("Last", "마지막 실행"), ordering="last_run_at")
    def last_run(self, task: PeriodicTask) -> str | None:
        return task.last_run_at and relative(task.last_run_at)

    @admin.display(description=t_lazy("Runs", "실행 횟수"), ordering="total_run_count")
    def runs(self, task: PeriodicTask) -> str:
        return format_html('<a href="/runs?workflow={}">{}</a>', task.plan.workflow_id, f"{task.total_run_count:,}")

    @admin.display(description=t_lazy("Next runs", "다음 실행"))
    def next_runs(self, task: PeriodicTask) -> str:
        lines = [in_words(task.plan), *(run[:19].replace("T", " ") for run in task.plan.next_runs())]
        return format_html_join("", "<div>{}</div>", zip(lines))

    @admin.display(description=t_lazy("Recent", "최근"))
    def recent_slots(self, task: PeriodicTask) -> str:
        return render_to_string("ops/slots.html", {"slots": task.plan.slots.order_by("-at")[:20]})

    @admin.action(description=t_lazy("Run now", "지금 실행"))
    def run_tasks(self, request: Any, queryset: QuerySet[PeriodicTask]) -> None:
        for task in list(queryset):
            plan = task.plan
            try:
                run = async_to_sync(start_run)(
                    plan.caller, plan.workflow_id, plan.inputs, trigger="schedule", zone=plan.timing.zone.key
                )
            except XgenError as error:
                messages.error(request, f"{task.name}: {t(error.message, error.ko)}")
            else:
                audit(request.user, "schedule.run", plan.workflow_id, run=run["id"])
                started = t("started", "시작됨")
                messages.success(request, format_html('{}: <a href="/runs/{}">{}</a>', task.name, run["id"], started))

    @admin.action(description=t_lazy("Pause", "일시 중지"))
    def disable_tasks(self, request: HttpRequest, queryset: QuerySet[PeriodicTask]) -> None:
        count = self._switch(request, queryset, enabled=False)
        messages.success(request, t(f"Paused: {count}", f"{count}개를 일시 중지했습니다."))

    @admin.action(description=t_lazy("Resume", "다시 시작"))
    def enable_tasks(self, request: HttpRequest, queryset: QuerySet[PeriodicTask]) -> None:
        count = self._switch(request, queryset, enabled=True)
        messages.success(request, t(f"Resumed: {count}", f"{count}개를 다시 시작했습니다."))

    def _switch(self, request: Any, queryset: QuerySet[PeriodicTask], *, enabled: bool) -> int:
        tasks = list(queryset)
        for task in tasks:
            set_enabled(request.user, task.plan, enabled)
        return len(tasks)
