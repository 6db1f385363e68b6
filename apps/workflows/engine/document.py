"""The workflow file, format 1."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, StringConstraints

MAX_NODES = 2000
MAX_EDGES = 20_000

# Postgres refuses NUL in text columns.
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00]*$")]
Amount = Annotated[Decimal, Field(ge=0), PlainSerializer(lambda value: value, return_type=Any)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", populate_by_name=True, allow_inf_nan=False)


class Position(Part):
    x: float
    y: float


class Size(Part):
    width: float
    height: float


class Retry(Part):
    times: int = Field(2, ge=0, le=10, description="Attempts after the first.")
    delay: float = Field(0.5, ge=0, le=600, description="Seconds before the first retry; it doubles each time.")


class Node(Part):
    id: str = Field(max_length=64)
    type: str = Field(max_length=100)
    params: dict[str, Any] = {}
    title: str | None = Field(None, max_length=200)
    position: Position | None = None
    size: Size | None = None
    version: int = 1
    parent: str | None = None
    join: Literal["any", "all"] | None = None
    retry: Retry | Annotated[int, Field(ge=0, le=10)] | None = None
    timeout: float | None = Field(None, gt=0, le=86_400)


class Edge(Part):
    source: str = Field(alias="from")
    target: str = Field(alias="to")
    port: str | None = None
    to_port: str | None = None


class Note(Part):
    id: str
    text: str = ""
    position: Position
    size: Size | None = None
    color: str | None = None


class FailureAlert(Part):
    """What happens when a run that was not started from the editor fails."""

    connection: str | None = Field(None, description="A mail or chat connection to notify through.")
    to: list[str] = []
    workflow: str | None = Field(None, description="The id of a workflow to start.")


class Settings(Part):
    token_budget: int = Field(5_000_000, ge=0)
    cost_budget: Amount | None = None
    retention_days: int | None = Field(None, ge=1, le=36_500)
    on_failure: FailureAlert | None = None
    chat: bool = False


class TestCase(Part):
    __test__ = False

    name: Name
    inputs: dict[str, Any] = {}
    expected: dict[str, Any] = Field({}, description="Outputs that must be equal. Others are not compared.")
    contains: dict[str, Any] = Field({}, description="Text that outputs must hold, whatever its case and spacing.")


class Document(Part):
    format: Literal[1] = 1
    name: Name
    description: str = Field("", max_length=10_000, pattern=r"^[^\x00]*$")
    nodes: list[Node] = Field([], max_length=MAX_NODES)
    edges: list[Edge] = Field([], max_length=MAX_EDGES)
    notes: list[Note] = Field([], max_length=MAX_NODES)
    settings: Settings = Settings()
    tests: list[TestCase] = Field([], max_length=200)

    def as_file(self) -> dict[str, Any]:
        written = self.model_dump(by_alias=True, exclude_defaults=True)
        return {"format": self.format, "name": self.name, "nodes": [], "edges": [], **written}
