"""The listed functions. Each carries an example, which the manual shows and the tests run."""

from apps.workflows.engine.expressions.functions import dates, lists, missing, numbers, text  # noqa: F401
from apps.workflows.engine.expressions.functions.registry import FUNCTIONS

__all__ = ["FUNCTIONS"]
