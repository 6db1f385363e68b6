from collections.abc import Sequence
from dataclasses import dataclass

from apps.search.embedding import local, remote
from apps.search.embedding.model_files import MODEL


@dataclass(frozen=True)
class Embedder:
    """The built-in model, or with a `connection` one that is called as the user who chose it."""

    connection: str = ""
    model: str = MODEL
    user_id: int = 0

    @property
    def key(self) -> str:
        """Vectors of one key can be compared."""
        return f"{self.connection}/{self.model}"

    async def embed(self, texts: Sequence[str], *, urgent: bool = False) -> list[list[float]]:
        """One vector of length 1 for each text. `urgent` is for a question that somebody waits on."""
        if not texts:
            return []
        if self.connection:
            return await remote.embed(self.user_id, self.connection, self.model, texts)
        return await local.embed(texts, urgent=urgent)
