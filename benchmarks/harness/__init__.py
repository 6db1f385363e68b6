from benchmarks.harness.bench import Bench, describe_machine, shown, verdict
from benchmarks.harness.load import Load, Target, drive, percentile
from benchmarks.harness.usage import Usage, rss_mb
from devtools.flows import Flow

__all__ = [
    "Bench",
    "Flow",
    "Load",
    "Target",
    "Usage",
    "describe_machine",
    "drive",
    "percentile",
    "rss_mb",
    "shown",
    "verdict",
]
