from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from apps.common.api import Body
from apps.common.errors import UserError
from apps.schedules.timing import DEFAULT_ZONE, LONGEST_INTERVAL, Timing, checked_cron, checked_zone
from apps.workflows.api.schemas import Problem, RunStatus
from apps.workflows.engine.document import Name
from apps.workflows.sdk import Text

CatchUp = Literal["latest", "all", "none"]
Overlap = Literal["allow", "skip", "queue"]
Proof = Literal["secret", "signature"]


class When(Body):
    """Exactly one of `cron`, `every` and `at`."""

    cron: str | None = Field(None, max_length=600)
    every: int | None = Field(None, ge=1, le=LONGEST_INTERVAL, description="Seconds between runs.")
    at: datetime | None = Field(None, description="One run. A time with no offset is read in `timezone`.")
    timezone: str = Field(DEFAULT_ZONE, max_length=64)

    def timing(self, starts: float) -> Timing:
        zone = checked_zone(self.timezone)
        if [self.cron, self.every, self.at].count(None) != 2:
            raise UserError("Give one of cron, every and at.", ko="cron, every, at 중 하나만 지정하세요.", field="cron")
        if self.cron is not None:
            return Timing(zone, cron=checked_cron(self.cron))
        if self.at is None:
            return Timing(zone, every=self.every, starts=int(starts))
        if not 1970 < self.at.year < 3000:
            raise UserError("Choose a time between now and 2999.", ko="지금부터 2999년 사이로 고르세요.", field="at")
        return Timing(zone, at=int(self.at.replace(tzinfo=self.at.tzinfo or zone).timestamp()))


class ScheduleIn(When):
    inputs: dict[str, Any] = {}
    catch_up: CatchUp = Field("latest", description="Which slots still run after the scheduler was down.")
    overlap: Overlap = Field("queue", description="What a slot does while the previous run has not ended.")
    enabled: bool = True


class Switch(Body):
    enabled: bool


class TimingOut(BaseModel):
    description: Text
    next_runs: list[str] = Field(description="Up to five, with the offset of the schedule's zone.")


class SlotOut(BaseModel):
    at: str
    until: str | None = Field(description="If set, all slots from `at` up to this one were missed.")
    state: Literal["queued", "starting", "started", "missed", "skipped", "failed"]
    run: str | None
    run_status: RunStatus | None
    reason: Problem | None


class ScheduleOut(TimingOut):
    id: str
    workflow: str
    cron: str | None
    every: int | None
    at: str | None
    timezone: str
    inputs: dict[str, Any]
    catch_up: CatchUp
    overlap: Overlap
    enabled: bool
    overdue: bool
    runs_as: str
    last_slot: SlotOut | None


class WebhookIn(Body):
    name: str = Field("", max_length=200, pattern=r"^[^\x00]*$")
    proof: Proof = Field("secret", description="Whether callers send the secret, or sign the body with it.")
    wait: int = Field(0, ge=0, le=300, description="Seconds to wait for the outputs. 0 answers at once.")
    body_input: Name | None = Field(None, description="The input that takes the whole body, instead of its fields.")
    enabled: bool = True


class WebhookOut(BaseModel):
    id: str
    workflow: str
    url: str
    name: str
    proof: Proof
    wait: int
    body_input: str | None
    enabled: bool
    runs_as: str
    secret: str | None = Field(None, description="Given only when it is new.")


class AlertTrial(Body):
    connection: Name
    to: list[str] = Field([], max_length=100)


class AlertOut(BaseModel):
    run: str | None
    action: Literal["notify", "start"]
    state: Literal["pending", "sending", "sent", "failed"]
    error: Problem | None
    created_at: str
