"""What tests import. The fixtures are in the modules beside this one; docs/development.md lists them."""

from devtools.client import Client
from devtools.databases import ROOT
from devtools.flows import Flow
from devtools.installation import Installation
from devtools.processes import free_port, wait_until
from tests.harness.mock_server import HANG_UP, MockServer, Reply

__all__ = ["HANG_UP", "ROOT", "Client", "Flow", "Installation", "MockServer", "Reply", "free_port", "wait_until"]
