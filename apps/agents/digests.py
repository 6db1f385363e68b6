import hashlib
from typing import Any

from apps.common import exact_json


def digest(*values: Any) -> str:
    """32 hex digits that stand for plain data."""
    return hashlib.blake2b(exact_json.dump_bytes(values), digest_size=16).hexdigest()
