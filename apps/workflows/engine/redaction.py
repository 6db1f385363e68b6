from typing import Any

from apps.common import exact_json
from apps.common.errors import XgenError
from apps.common.redaction import MARK, is_credential_name, redact


class Redactor:
    """The secrets that one run has used."""

    def __init__(self) -> None:
        self._secrets: list[str] = []
        self._in_json: list[str] = []

    def add(self, *secrets: str) -> None:
        if new := set(filter(None, secrets)).difference(self._secrets):
            self._secrets = sorted([*self._secrets, *new], key=len, reverse=True)
            self._in_json = [exact_json.dumps(secret)[1:-1] for secret in self._secrets]

    def text(self, text: str, *, is_error: bool = False) -> str:
        text = redact(text, self._secrets, is_error=is_error)
        return text.encode(errors="replace").decode()  # half a surrogate pair could not be stored

    def error(self, error: XgenError) -> XgenError:
        error.message, error.ko = (self.text(text, is_error=True) for text in (error.message, error.ko))
        error.args = (error.message,)
        return error

    def json(self, value: Any) -> str:
        written = exact_json.dumps(value)
        if self._in_json and redact(written, self._in_json) != written:
            return exact_json.dumps(self._data(exact_json.loads(written)))
        return written

    def _data(self, value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            return {self.text(key): self._data(item, key) for key, item in value.items()}
        if isinstance(value, list):
            return [self._data(item) for item in value]
        if (text := str(value)) in self._secrets and (is_credential_name(name) or self.text(text) == MARK):
            return MARK
        return self.text(value) if isinstance(value, str) else value
