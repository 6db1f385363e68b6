import signal

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = [f"tests.harness.{name}" for name in ("selection", "installations", "browser", "in_process")]
pytest.register_assert_rewrite(*pytest_plugins)

from tests.harness.in_process import set_up_django  # noqa: E402

set_up_django()

# The same examples every time, and no time limit that a busy machine could miss.
settings.register_profile("xgen", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("xgen")

# End like Ctrl-C, so that fixtures stop the processes they started.
signal.signal(signal.SIGTERM, signal.default_int_handler)
