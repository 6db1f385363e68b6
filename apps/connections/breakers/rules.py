"""The rules of breakers and rate limits, as pure functions from one state to the next."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

State = Literal["closed", "open", "half_open", "forced_open"]

PROBE_SECONDS = 150  # a probe that has not reported by then died with its worker


class Breaker(Struct, frozen=True):
    key: str
    name: str
    kind: str
    state: State = "closed"
    failures: int = 0  # in a row
    last_error: str = ""
    last_error_ko: str = ""
    next_probe: float | None = None  # seconds since 1970
    probe: str = ""  # the ticket of the one call that is let through

    def admit(self, ticket: str, now: float) -> "Breaker":
        if self.next_probe is not None and now >= self.next_probe:
            return replace(self, state="half_open", probe=ticket, next_probe=now + PROBE_SECONDS)
        return self

    def lets_through(self, ticket: str) -> bool:
        """Also whether a call's outcome counts: that of one that began before the breaker opened does not."""
        return self.state == "closed" or self.probe == ticket

    def succeed(self, ticket: str) -> "Breaker":
        return self.reset() if self.lets_through(ticket) else self

    def fail(self, ticket: str, error: tuple[str, str], threshold: int, next_probe: float) -> "Breaker":
        if not self.lets_through(ticket):
            return self
        failed = replace(self, failures=self.failures + 1, last_error=error[0], last_error_ko=error[1])
        if self.state == "closed" and failed.failures < threshold:
            return failed
        return replace(failed, state="open", probe="", next_probe=next_probe)

    def abandon(self, ticket: str, now: float) -> "Breaker":
        """A probe ended without a verdict, so the next call may probe."""
        return replace(self, probe="", next_probe=now) if self.probe == ticket else self

    def reset(self) -> "Breaker":
        return replace(self, state="closed", failures=0, probe="", next_probe=None)

    def force_open(self) -> "Breaker":
        return replace(self, state="forced_open", probe="", next_probe=None)


class Pace(Struct, frozen=True):
    """Calls are spaced evenly, so that no minute holds more than the limit."""

    last_turn: float = 0
    paused_until: float = 0

    def turn(self, now: float, interval: float) -> float:
        return max(now, self.paused_until, self.last_turn + interval if interval else 0)

    def take_turn(self, now: float, interval: float, longest_wait: float) -> "Pace":
        turn = self.turn(now, interval)
        return replace(self, last_turn=turn) if interval and turn - now <= longest_wait else self

    def pause(self, until: float) -> "Pace":
        return replace(self, paused_until=max(self.paused_until, until))
