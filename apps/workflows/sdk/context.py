"""What a running node can ask of the engine."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Protocol, TypeVar

from apps.common.errors import XgenError
from apps.workflows.sdk.handles import File, Table
from apps.workflows.sdk.params import Deferred
from apps.workflows.sdk.spec import Effect

T = TypeVar("T")


@dataclass(frozen=True)
class Decision:
    outcome: str  # approved, rejected or timeout
    by: str | None = None
    at: str | None = None
    comment: str = ""


class Files(Protocol):
    """Stored blobs, as one user or one run may see them."""

    async def describe(self, blob_id: str) -> File:
        """The stored facts of a blob. Raises `NotFound` unless it may be read."""

    async def path(self, handle: File | Table | str) -> Path:
        """A local file with the blob's bytes, not to be changed. Raises `NotFound` unless it may be read."""

    async def save(self, source: Path | bytes, name: str, content_type: str = "") -> File:
        """Store a new blob. A path is moved, so take it from `scratch`."""

    def scratch(self) -> AbstractContextManager[Path]:
        """A temporary folder on the same disk as the blobs."""


class TableAccess(Protocol):
    """Rows to and from tables, for apps below `apps.tables`, which provides it."""

    async def rows(self, files: Files, table: Table, limit: int) -> list[dict[str, Any]]:
        """All rows as plain data. More than `limit` is a `UserError`, never a truncation."""

    async def from_rows(self, files: Files, rows: Sequence[Mapping[str, Any]]) -> Table: ...


class Context(Protocol):
    run_id: str
    node_id: str
    key: str  # names this step within its run, the same in every attempt
    user_id: int  # whose connections, collections and files it may use
    caller_id: int  # who started the run
    interaction_id: str  # the caller's conversation if there is one, else the run
    attempt: int
    timeout: float | None  # seconds for one call
    files: Files
    run_inputs: Mapping[str, Any]

    @property
    def upstream(self) -> Mapping[str, Mapping[str, Any]]:
        """Outputs of the ancestors that `NodeSpec.reads` named, and that ran."""

    @property
    def inputs(self) -> Sequence[tuple[str | None, str, Mapping[str, Any]]]:
        """With `reads_inputs`: (incoming port, source's id, its outputs) of each delivered edge, in file order."""

    def title_of(self, source: str) -> str:
        """What the author calls a node that is wired into this one."""

    def is_wired(self, port: str) -> bool:
        """Whether an edge leaves by this port."""

    def log(self, message: str) -> None:
        """Add a line to the step's log."""

    def delta(self, text: str) -> None:
        """Stream a piece of text. Its event names the attempt, so that clients drop the text of a failed one."""

    def progress(self, done: int, total: int | None = None) -> None:
        """Cheap to call often."""

    def hide(self, *secrets: str) -> None:
        """Redact these from all outputs, errors, logs and events of the run, from now on."""

    def check_budget(self, *, priced: bool = True) -> None:
        """Call it before each paid call. Raises if the budget is spent, or is in money and the call has no price."""

    def spend(self, input_tokens: int, output_tokens: int, cost: Decimal) -> None:
        """Record a paid call on the step and the run."""

    def on_release(self, key: str, callback: Callable[[], Awaitable[None]]) -> None:
        """Call back, once per key, when the run leaves this worker for any reason."""

    async def remember(self, name: str, value: T) -> T:
        """Store plain data with the step, or return what was stored under the name before a crash or a pause."""

    async def step(
        self,
        key: str | int,
        function: Callable[["Context"], Awaitable[Any]],
        *,
        inputs: Any,
        effect: Effect = Effect.READ,
        title: str = "",
    ) -> Any:
        """Run part of a `batch` node (a row, a tool call) as a checkpointed step, and return its plain result.

        It gets the node's time limit and retries. After a crash the stored result is returned; so it is in a resumed
        run, if `inputs` are the same. Its final failure is raised, and may be caught unless `is_fatal`.
        """

    async def run_node(self, key: str | int, type_name: str, params: Mapping[str, Any]) -> dict[str, Any]:
        """Like `step`, for a node type. The parameters are values, and are never evaluated."""

    async def run_body(self, index: int, variables: Mapping[str, Any], *results: Deferred | None) -> list[Any]:
        """Run one iteration of a container's body, and evaluate `results` over it. Raises the body's failure."""

    async def run_workflow(self, key: str | int, workflow_id: str, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Run another workflow's published version within this run, and return its outputs."""

    def is_fatal(self, error: XgenError) -> bool:
        """Whether a part's failure must end the whole node, as a spent budget does, rather than one item."""

    async def sleep_until(self, timestamp: float) -> None:
        """Wait. If nothing else is running the run leaves its worker, and this node is entered again later."""

    async def ask(
        self,
        key: str,
        *,
        title: str,
        message: str = "",
        details: Any = None,
        approvers: Sequence[str] = (),
        timeout: float | None = None,
    ) -> Decision:
        """Wait, as `sleep_until` does, for one of these users (default: the run's caller) to approve or reject."""


_providers: dict[Any, Any] = {}


def provide(contract: Any, implementation: Any) -> None:
    _providers[contract] = implementation


def provided(contract: Callable[..., T]) -> T:
    return _providers[contract]
