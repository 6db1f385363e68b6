"""One form for beat's periodic task and the workflow that it runs."""

from copy import copy
from typing import Any

from asgiref.sync import async_to_sync
from django import forms
from django.utils import timezone
from django_celery_beat.models import PeriodicTask

from apps.accounts.models import User
from apps.common import exact_json
from apps.common.errors import UserError
from apps.ops.admin.timings import crontab_in_words, interval_in_words, invalid
from apps.ops.templatetags.ops import moment
from apps.ops.wording import t, t_lazy
from apps.schedules.models import Schedule
from apps.schedules.registration import TASK, require_future, task_name, twin_of
from apps.schedules.triggers import check_inputs
from apps.workflows.models import Workflow

TIMINGS = ("crontab", "interval", "clocked")
TASK_FIELDS = ("name", "enabled", *TIMINGS, "start_time", "expires", "one_off")
CHOICES = ("workflow", "inputs", "catch_up", "overlap")


class TaskForm(forms.ModelForm):
    user: User  # set by the admin for each request

    name = forms.CharField(
        label=t_lazy("Name", "이름"),
        max_length=200,
        required=False,
        help_text=t_lazy("Leave it blank to use the workflow's name.", "비워 두면 워크플로 이름을 씁니다."),
    )
    workflow = forms.ModelChoiceField(
        Workflow.objects.filter(temporary=False).defer("draft", "pins").order_by("name"),
        label=t_lazy("Workflow", "워크플로"),
        help_text=t_lazy("Its published version runs.", "게시된 버전이 실행됩니다."),
    )
    inputs = forms.CharField(
        label=t_lazy("Inputs", "입력값"),
        required=False,
        widget=forms.Textarea({"rows": 3, "class": "code"}),
        help_text=t_lazy('A JSON object, such as {"region": "Seoul"}.', '{"region": "서울"} 같은 JSON 객체입니다.'),
    )
    catch_up = forms.ChoiceField(
        label=t_lazy("After an outage", "중단 이후"),
        choices=[
            ("latest", t_lazy("Run once for what was missed", "놓친 실행을 한 번만 실행")),
            ("all", t_lazy("Run every missed time", "놓친 실행을 모두 실행")),
            ("none", t_lazy("Wait for the next time", "다음 예정 시각까지 대기")),
        ],
    )
    overlap = forms.ChoiceField(
        label=t_lazy("If still running", "이전 실행이 진행 중이면"),
        choices=[
            ("allow", t_lazy("Start anyway", "그대로 시작")),
            ("skip", t_lazy("Skip this time", "이번에는 건너뜀")),
            ("queue", t_lazy("Start when it ends", "끝난 뒤에 시작")),
        ],
    )

    class Meta:
        model = PeriodicTask
        fields = TASK_FIELDS
        help_texts = dict.fromkeys(fields, "")
        labels = {
            "enabled": t_lazy("On", "사용"),
            "crontab": t_lazy("Crontab", "크론탭"),
            "interval": t_lazy("Interval", "간격"),
            "clocked": t_lazy("One-off time", "1회 실행"),
            "start_time": t_lazy("Not before", "시작"),
            "expires": t_lazy("Until", "종료"),
            "one_off": t_lazy("Only once", "한 번만 실행"),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.schedule = getattr(self.instance, "plan", None) or Schedule(timezone=timezone.get_current_timezone_name())
        self.initial = {
            "workflow": self.schedule.workflow_id,
            "inputs": exact_json.pretty(self.schedule.inputs),
            "catch_up": self.schedule.catch_up,
            "overlap": self.schedule.overlap,
            **self.initial,
        }
        self.fields["crontab"].label_from_instance = crontab_in_words  # type: ignore[attr-defined]
        self.fields["interval"].label_from_instance = interval_in_words  # type: ignore[attr-defined]
        self.fields["clocked"].label_from_instance = lambda clocked: moment(clocked.clocked_time)  # type: ignore[attr-defined]

    def clean_inputs(self) -> dict[str, Any]:
        try:
            inputs = exact_json.loads(self.cleaned_data["inputs"] or "{}")
        except exact_json.DecodeError:
            inputs = None
        if not isinstance(inputs, dict):
            raise forms.ValidationError(t("Write the inputs as a JSON object.", "입력값을 JSON 객체로 쓰세요."))
        return inputs

    def clean(self) -> Any:
        fields = super().clean() or {}
        if self.errors:
            return fields
        if sum(bool(fields[name]) for name in TIMINGS) != 1:
            raise forms.ValidationError(
                t("Choose one of crontab, interval and one-off time.", "크론탭, 간격, 1회 실행 중 하나만 고르세요.")
            )
        fields["one_off"] |= bool(fields["clocked"])
        for name in CHOICES:
            setattr(self.schedule, name, fields[name])
        self.schedule.caller, self.instance.task = self.user, TASK
        fields["name"] = fields["name"] or task_name(self.schedule)

        trial = copy(self.schedule)
        trial.task = PeriodicTask(**{name: fields[name] for name in TASK_FIELDS})
        try:
            if fields["enabled"]:
                require_future(trial.timing)
            async_to_sync(check_inputs)(self.user, trial.workflow, trial.inputs)
        except UserError as error:
            raise invalid(error) from None
        if twin := twin_of(trial):
            name = twin.task.name
            raise forms.ValidationError(t(f"“{name}” is the same schedule.", f"“{name}”와(과) 같은 일정입니다."))
        return fields

    def validate_unique(self) -> None:
        # Beat checks the choice of timing here too, and would say it again in English.
        if not self.errors:
            super().validate_unique()
