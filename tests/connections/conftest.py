import socket
import ssl
import uuid

import pytest
import trustme

from apps.accounts.models import User
from apps.common.db import db
from apps.connections import saving
from apps.connections.breakers.stores import store
from apps.connections.models import Connection
from tests.harness.mail_server import MailServer
from tests.harness.mock_server import MockServer


def unique(word="c"):
    return f"{word}-{uuid.uuid4().hex[:8]}"


@pytest.fixture(autouse=True)
def _fresh_breakers():
    """Ports are used again, and a breaker is named after its port."""
    yield
    store.cache_clear()


@pytest.fixture
def connect():
    """Makes a connection in the test process and returns its name."""

    def make(role, rate_limit, kind, fields):
        user, _ = User.objects.get_or_create(username=f"connections-{role}", role=role)
        row = Connection(owner=user, name=unique(), kind=kind, rate_limit=rate_limit)
        saving.apply_fields(user, row, fields)
        row.save()
        return row.name

    async def connect(kind, role="admin", rate_limit=None, **fields):
        return await db(make, role, rate_limit, kind, fields)

    return connect


@pytest.fixture
def other_server():
    with MockServer() as running:
        yield running


@pytest.fixture
def mail_server():
    with MailServer() as running:
        yield running


@pytest.fixture
def closed_port():
    """Held by the test but not listening, so that a call to it is refused."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture(scope="session")
def server_tls(authority):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1", "localhost").configure_cert(context)
    return context
