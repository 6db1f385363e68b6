from typing import Any

from apps.common import exact_json
from apps.common.errors import XgenError

MARK = "[redacted]"
MIN_LENGTH = 6  # a placeholder key such as "none" is an ordinary word, and replacing it would spoil the data


class Redactor:
    """The secrets that one run has used."""

    def __init__(self) -> None:
        self._secrets: list[str] = []

    def add(self, *secrets: str) -> None:
        if new := {secret for secret in secrets if len(secret) >= MIN_LENGTH}.difference(self._secrets):
            self._secrets = sorted([*self._secrets, *new], key=len, reverse=True)

    def text(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, MARK)
        return text.encode(errors="replace").decode()  # half a surrogate pair could not be stored

    def error(self, error: XgenError) -> XgenError:
        error.message, error.ko = self.text(error.message), self.text(error.ko)
        error.args = (error.message,)
        return error

    def json(self, value: Any) -> str:
        written = exact_json.dumps(value)
        if any(exact_json.dumps(secret)[1:-1] in written for secret in self._secrets):
            return exact_json.dumps(self._data(exact_json.loads(written)))
        return written

    def _data(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.text(key): self._data(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._data(item) for item in value]
        if isinstance(value, str):
            return self.text(value)
        return MARK if str(value) in self._secrets else value
