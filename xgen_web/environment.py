"""Reading the environment, and refusing a mix of settings that cannot work."""

import os
import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def number(name: str, default: float) -> float:
    try:
        return float(text(name, str(default)))
    except ValueError:
        raise ImproperlyConfigured(f"{name} must be a number, not {text(name)!r}.") from None


def flag(name: str) -> bool:
    return text(name).lower() in ("1", "true", "yes", "on")


def names(name: str) -> list[str]:
    return [part.strip() for part in text(name).split(",") if part.strip()]


def home() -> Path:
    path = Path(text("XGEN_HOME", "~/.xgen")).expanduser().resolve()
    path.mkdir(parents=True, exist_ok=True, mode=0o700)
    return path


def secret_key(home: Path) -> str:
    if key := text("XGEN_SECRET_KEY"):
        return key
    if text("RABBITMQ_URL"):
        raise ImproperlyConfigured("A cluster needs one key for all its processes: set XGEN_SECRET_KEY.")
    path = home / "secret_key"
    with FileLock(home / "secret_key.lock"):
        if not path.exists():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(48))
        return path.read_text().strip()


def require(purpose: str, *settings: str) -> None:
    if missing := [name for name in settings if not text(name)]:
        raise ImproperlyConfigured(f"{purpose} needs {' and '.join(missing)} to be set.")
