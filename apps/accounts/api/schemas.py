from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

RoleName = Literal["admin", "editor", "runner"]
Line = Annotated[str, Field(max_length=150, pattern=r"^[^\x00-\x1f]*$")]
Secret = Annotated[str, Field(max_length=1000, pattern=r"^[^\x00]*$")]


class FromRow(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Person(FromRow):
    id: int
    username: str
    role: RoleName
