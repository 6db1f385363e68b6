"""Checks of the services. An exception means that the service did not answer, and is reported as such."""

import asyncio
import time
from collections.abc import Iterator

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from apps.common.errors import UserError
from apps.common.ids import new_id
from apps.common.migrating import is_migrated
from apps.connections import secrecy
from apps.ops.queues import live_workers
from apps.schedules.status import live_beats
from apps.workflows.models import Blob
from xgen_web.backup.rows import ENCRYPTED, saved_models


def database() -> Iterator[str]:
    if not is_migrated():
        yield "The database is not migrated. Run: xgen migrate"
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("select extract(epoch from clock_timestamp()), current_setting('server_encoding')")
            theirs, encoding = cursor.fetchone()
        if abs(skew := float(theirs) - time.time()) > 2:
            yield f"This host's clock is {abs(skew):.0f} s off the database's. Leases need one time: run NTP."
        if encoding != "UTF8":
            yield f"The database's encoding is {encoding}. Create it with UTF8."


def redis() -> Iterator[str]:
    from redis import Redis

    with Redis.from_url(settings.REDIS_URL, socket_connect_timeout=5, socket_timeout=5) as client:
        server = client.info("server")
    if int(server["redis_version"].split(".")[0]) < 7:
        yield f"Redis is version {server['redis_version']}. Use 7 or newer."
    if server.get("redis_mode", server.get("server_mode")) == "cluster":
        yield "Redis is in cluster mode, which refuses the scripts that publish events. Use one primary."


def rabbitmq() -> Iterator[str]:
    import pika

    from apps.workflows.runtime.broker import LANES, queue_name
    from apps.workflows.runtime.rabbitmq import topology

    queues = [queue for lane in LANES for queue in topology(queue_name(lane))]
    with pika.BlockingConnection(pika.URLParameters(settings.RABBITMQ_URL)) as broker:
        for queue in queues if settings.QUEUES_PREDECLARED else ():
            try:
                broker.channel().queue_declare(queue, passive=True)
            except pika.exceptions.ChannelClosedByBroker:
                yield f"The queue {queue} does not exist. Declare it, or unset XGEN_QUEUES_PREDECLARED."


def qdrant() -> Iterator[str]:
    from apps.search.store import client, location

    async def ask() -> None:
        connected = client.connect(settings.QDRANT_URL, location.api_key())
        try:
            await connected.get_collections()
        finally:
            await connected.close()

    if settings.QDRANT_URL:
        asyncio.run(ask())
    elif settings.RABBITMQ_URL:
        yield "Search needs QDRANT_URL in a cluster. Point it at a Qdrant server, or at xgen vectors."


def storage() -> Iterator[str]:
    name = default_storage.save(f"doctor-{new_id()}", ContentFile(b"xgen"))
    try:
        with default_storage.open(name) as written:
            if written.read() != b"xgen":
                yield "Storage does not return what was written to it."
    finally:
        default_storage.delete(name)


def files() -> Iterator[str]:
    latest = list(Blob.objects.order_by("-id")[:20])
    if missing := sum(not default_storage.exists(blob.storage_name) for blob in latest):
        yield (
            f"{missing} of the {len(latest)} latest files are not in this process's storage. "
            "Give every process the same XGEN_HOME volume, or the same XGEN_S3_BUCKET."
        )


def credentials() -> Iterator[str]:
    for model in saved_models():
        if any(field.name == ENCRYPTED for field in model._meta.fields):
            for name, token in model._base_manager.values_list("name", ENCRYPTED):
                try:
                    secrecy.decrypt(token)
                except UserError as error:
                    yield f"The {model._meta.verbose_name} “{name}”: {error.message}"


def processes() -> Iterator[str]:
    if not live_workers():
        yield "No worker is running, so runs stay in the queue. Start: xgen worker"
    if not live_beats():
        yield "No beat is running, so no schedule fires. Start: xgen beat"
