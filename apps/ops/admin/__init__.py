from django_celery_beat.models import ClockedSchedule, CrontabSchedule, IntervalSchedule, PeriodicTask

from apps.ops.admin.schedules import TaskAdmin
from apps.ops.admin.site import Site
from apps.ops.admin.timings import ClockedAdmin, CrontabAdmin, IntervalAdmin

site = Site()
site.register(PeriodicTask, TaskAdmin)
site.register(CrontabSchedule, CrontabAdmin)
site.register(IntervalSchedule, IntervalAdmin)
site.register(ClockedSchedule, ClockedAdmin)
