"""Importing a heavy library on first use, without stalling the event loop."""

import asyncio
from importlib import import_module
from types import ModuleType
from typing import Any

_loaded: dict[str, ModuleType] = {}


async def load(name: str) -> Any:
    """Import a module on a thread. After it, a plain `import` of the module costs nothing."""
    if name not in _loaded:
        _loaded[name] = await asyncio.to_thread(import_module, name)
    return _loaded[name]
