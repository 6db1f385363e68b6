from django_celery_beat.models import ClockedSchedule, CrontabSchedule, IntervalSchedule, PeriodicTask

from apps.ops.admin.schedules import TaskAdmin
from apps.ops.admin.site import Site
from apps.ops.admin.timings import ClockedAdmin, CrontabAdmin, IntervalAdmin
from apps.ops.wording import t_lazy
from apps.schedules.models import cron_of

site = Site()

# Beat's own names end in “(m/h/dM/MY/d)”, and its Korean for these fields speaks of tasks.
PeriodicTask.__str__ = lambda task: task.name
CrontabSchedule.__str__ = lambda crontab: f"{cron_of(crontab)} · {crontab.timezone}"
PeriodicTask._meta.get_field("name").verbose_name = t_lazy("name", "이름")

for model, pages, english, korean in [
    (PeriodicTask, TaskAdmin, "schedule", "일정"),
    (CrontabSchedule, CrontabAdmin, "crontab", "크론탭"),
    (IntervalSchedule, IntervalAdmin, "interval", "간격"),
    (ClockedSchedule, ClockedAdmin, "one-off time", "1회 실행"),
]:
    # The editor's words for them. Beat's own Korean leaves these in English.
    model._meta.verbose_name, model._meta.verbose_name_plural = t_lazy(english, korean), t_lazy(f"{english}s", korean)
    site.register(model, pages)
