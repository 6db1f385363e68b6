"""What search takes and gives, in Python and over HTTP."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator

from apps.common.api import Body

MAX_QUERY_CHARS = 10_000
HEADING_SEPARATOR = " › "

Mode = Literal["hybrid", "dense", "keyword"]
Fusion = Literal["dbsf", "rrf"]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]*$")
]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=255, pattern=r"^[^\x00-\x1f]*$")]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000, pattern=r"^[^\x00]*$")]


class SearchOptions(Body):
    limit: int = Field(5, ge=1, le=100)
    mode: Mode = "hybrid"
    fusion: Fusion = "dbsf"
    rrf_k: int = Field(60, ge=1, le=10_000)
    filter: dict[str, Any] = Field({}, description="Metadata: a value, a list of values, or gt, gte, lt and lte.")
    documents: list[Line] = Field([], max_length=1000, description="Search only the documents of these names.")


class SearchIn(SearchOptions):
    query: str


class Passage(BaseModel):
    """A rank or score is null if that leg was not used, or did not have the passage among its candidates."""

    id: int
    document: str
    document_id: str
    page: int | None
    row: int | None
    heading: str
    citation: str
    text: str
    metadata: dict[str, Any]
    score: Decimal
    dense_rank: int | None
    dense_score: Decimal | None
    keyword_rank: int | None
    keyword_score: Decimal | None


class Found(BaseModel):
    passages: list[Passage]


class ModelChoice(Body):
    connection: Line = Field("", max_length=100, description="An OpenAI-compatible connection; empty for built-in.")
    model: Line = Field("", max_length=200)


class CollectionChange(Body):
    name: Name
    description: Prose = ""


class CollectionIn(CollectionChange, ModelChoice):
    pass


class Progress(BaseModel):
    done: int
    total: int


class Rebuild(Progress):
    connection: str
    model: str


class CollectionOut(BaseModel):
    id: str
    name: str
    description: str
    owner: str
    can_edit: bool
    can_manage: bool
    connection: str
    model: str
    documents: int
    failed: int
    pending: int
    passages: int
    busy: bool
    rebuild: Rebuild | None
    download_percent: int | None
    error: dict[str, Any] | None
    created_at: datetime


class DocumentIn(Body):
    """An uploaded file, or text. It replaces the document of the same name."""

    file: str | None = Field(None, max_length=32)
    text: str | None = None
    name: Line = ""
    title: Line = ""
    metadata: dict[str, Any] = {}

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.file is None) == (self.text is None):
            raise ValueError("give either a file or text")
        if self.text is not None and not self.name:
            raise ValueError("give the text a name")
        return self


class DocumentsIn(Body):
    documents: list[DocumentIn] = Field(min_length=1, max_length=5000)


class DocumentOut(BaseModel):
    id: str
    name: str
    status: Literal["queued", "indexing", "ready", "failed"]
    passages: int
    indexed: int
    size: int | None
    metadata: dict[str, Any]
    scanned_pages: list[int]
    error: dict[str, Any] | None
    created_at: datetime


class ChunkOut(BaseModel):
    id: int
    page: int | None
    row: int | None
    heading: str
    text: str


class QuestionIn(Body):
    """A right passage is in `document`, and holds `phrase`. One of the two may be empty."""

    text: Prose = Field(min_length=1)
    document: Line = ""
    phrase: Prose = ""

    @model_validator(mode="after")
    def _labelled(self) -> Self:
        if not self.document and not self.phrase:
            raise ValueError("give the document that answers it, or a phrase of the answer")
        return self


class Questions(Body):
    questions: list[QuestionIn] = Field(max_length=1000)


class Answered(BaseModel):
    text: str
    ranks: dict[Mode, int | None]


class Evaluation(BaseModel):
    scores: dict[Mode, dict[str, float]]
    questions: list[Answered]
