"""Events on Redis Streams: one stream a run for clients that come back, and one of all runs that each web reads."""

import logging
from collections.abc import Sequence
from typing import Any

from redis import RedisError

from apps.common import exact_json
from apps.common.hooks import spawn
from apps.common.redis import BLOCK_MS, redis_client, redis_key
from apps.workflows.runtime.events import KEPT_EVENTS, KEPT_RESTING_SECONDS, Event, deliver, watches

logger = logging.getLogger(__name__)

KEPT_RUNNING_SECONDS = 3600
LIVE_ENTRIES = 2000
LIVE_SECONDS = 30  # they hold runs' outputs, which must not outlast the runs

# An entry's id is its last event's number, so Redis itself refuses the events of a worker that was replaced.
_PUBLISH = f"""
local live = {{}}
for i = 2, #KEYS do
  local run, seq, life, events = unpack(ARGV, i * 4 - 7, i * 4 - 4)
  if type(redis.pcall('XADD', KEYS[i], 'MAXLEN', '~', {KEPT_EVENTS}, seq .. '-0', 'e', events)) == 'string' then
    redis.call('EXPIRE', KEYS[i], life)
    live[#live + 1], live[#live + 2] = run, events
  end
end
if #live > 0 then
  local id = redis.call('XADD', KEYS[1], 'MAXLEN', '~', {LIVE_ENTRIES}, '*', unpack(live))
  redis.call('XTRIM', KEYS[1], 'MINID', string.format('%.0f', string.match(id, '%d+') - {LIVE_SECONDS * 1000}))
  redis.call('EXPIRE', KEYS[1], {LIVE_SECONDS})
end
"""
RUNS_PER_CALL = 500


def _decoded(payload: bytes) -> list[Event]:
    return [Event(*event) for event in exact_json.loads(payload)]


class RedisStreams:
    def __init__(self) -> None:
        self._script = redis_client().register_script(_PUBLISH)
        self._outbox: dict[str, tuple[list[Event], bool]] = {}
        self._sending = False
        self._read_to: bytes | None = None

    def publish(self, run_id: str, events: list[Event], *, resting: bool) -> None:
        earlier = self._outbox[run_id][0][-KEPT_EVENTS:] if run_id in self._outbox else []
        self._outbox[run_id] = earlier + events, resting
        if not self._sending:
            self._sending = True
            spawn(self._send())

    async def _send(self) -> None:
        try:
            while self._outbox:
                keys, arguments = [redis_key("events")], list[Any]()
                for run_id in list(self._outbox)[:RUNS_PER_CALL]:
                    events, resting = self._outbox.pop(run_id)
                    life = KEPT_RESTING_SECONDS if resting else KEPT_RUNNING_SECONDS
                    keys.append(redis_key("events", run_id))
                    arguments += run_id, events[-1].seq, life, exact_json.dump_bytes(events)
                try:
                    await self._script(keys, arguments)
                except RedisError as error:
                    logger.debug("Events were lost; their clients will get snapshots: %s", error)
        finally:
            self._sending = False

    async def backlog(self, run_id: str) -> Sequence[Event]:
        try:
            entries: Any = await redis_client().xrange(redis_key("events", run_id))
        except RedisError:
            return []
        return [event for _, fields in entries for event in _decoded(fields[b"e"])]

    async def read(self) -> None:
        client: Any = redis_client()
        if self._read_to is None:
            seconds, _ = await client.time()
            self._read_to = b"%d-0" % ((seconds - 5) * 1000)
        while True:
            for _, entries in await client.xread({redis_key("events"): self._read_to}, count=200, block=BLOCK_MS):
                for self._read_to, fields in entries:
                    for run_id, payload in fields.items():
                        if run_id.decode() in watches:
                            deliver(run_id.decode(), _decoded(payload))
