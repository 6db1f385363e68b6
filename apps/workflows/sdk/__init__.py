"""The contract between a node and the engine. A node imports nothing else from `apps.workflows`."""

from apps.common.errors import RateLimited, TransientError, Unavailable, UserError, XgenError
from apps.workflows.sdk.context import Context, Decision, Files, TableAccess, provide, provided
from apps.workflows.sdk.handles import PREVIEW_ROWS, Column, File, Table
from apps.workflows.sdk.params import Deferred, Interpolated, NodeOutputs, NodeParams, Text, param
from apps.workflows.sdk.spec import Effect, NodeSpec, Routed, node

__all__ = [
    "PREVIEW_ROWS",
    "Column",
    "Context",
    "Decision",
    "Deferred",
    "Effect",
    "File",
    "Files",
    "Interpolated",
    "NodeOutputs",
    "NodeParams",
    "NodeSpec",
    "RateLimited",
    "Routed",
    "Table",
    "TableAccess",
    "Text",
    "TransientError",
    "Unavailable",
    "UserError",
    "XgenError",
    "node",
    "param",
    "provide",
    "provided",
]
