import os
import time


def new_id() -> str:
    """32 hex digits that sort by the time they were made, which keeps index inserts local."""
    return f"{time.time_ns() // 1000:014x}{os.urandom(9).hex()}"
