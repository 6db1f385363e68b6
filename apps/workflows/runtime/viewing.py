"""A run's events for a person, for as long as they may see the run."""

import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field

from apps.accounts.authentication import identify
from apps.accounts.models import ACCESS_CHANGED
from apps.common import signals
from apps.common.db import db
from apps.workflows.runtime.events import Event, watches
from apps.workflows.runtime.following import follow
from apps.workflows.runtime.visibility import fetch_run

# An expiry or a command sends no signal, and a signal can be lost. So no event is sent on an older check.
TRUSTED_SECONDS = 60

_changed_at = 0.0


@signals.receiver(ACCESS_CHANGED)
def _wake_viewers(_: str) -> None:
    global _changed_at
    _changed_at = time.monotonic()
    for group in watches.values():
        for watch in group:
            watch.wake()


@dataclass
class Viewer:
    run_id: str
    token: str | None = field(repr=False)
    cookies: dict[str, str] = field(repr=False)
    checked_at: float = 0

    async def check(self) -> None:
        self.checked_at = time.monotonic()
        await db(fetch_run, await identify(self.token, self.cookies), self.run_id)

    async def events(self, cursor: str | None) -> AsyncGenerator[list[Event], None]:
        """As `follow`, but it raises a `UserError` once the viewer has lost access."""
        async with aclosing(follow(self.run_id, cursor)) as batches:
            async for batch in batches:
                while _changed_at >= self.checked_at or (
                    batch and time.monotonic() > self.checked_at + TRUSTED_SECONDS
                ):
                    await self.check()
                yield batch
