"""Every row of every installed model."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import ZipFile

from django.apps import apps
from django.apps.registry import Apps
from django.core.management.base import CommandError
from django.core.management.color import no_style
from django.db import DataError, connection, connections
from django.db.models import ExpressionWrapper, F, Field, Model, TextField

from apps.workflows.models import Worker
from xgen_web.backup.archive import read_batches, write_records

ENCRYPTED = "secrets"  # the name of every column that is encrypted with the secret key


def saved_models(schema: Apps = apps) -> list[type[Model]]:
    tables = (model for model in schema.get_models(include_auto_created=True) if not model._meta.proxy)
    return [model for model in tables if model._meta.managed and model._meta.label != Worker._meta.label]


def _columns(model: type[Model]) -> list[Any]:
    return sorted(model._meta.local_concrete_fields, key=lambda field: field.attname)


def _is_text(field: "Field[Any, Any]") -> bool:
    """Text is copied as it is stored, so that JSON is neither parsed nor changed."""
    return field.get_internal_type() in ("CharField", "TextField")


@contextmanager
def snapshot() -> Iterator[None]:
    """One view of the database that holds up no writer, as Django's `atomic` would on SQLite."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def save(archive: ZipFile) -> int:
    count = 0
    for model in saved_models():
        selected = [
            ExpressionWrapper(F(field.attname), TextField()) if _is_text(field) else field.attname
            for field in _columns(model)
        ]
        rows = model._base_manager.order_by().values_list(*selected).iterator(chunk_size=200)
        count += write_records(archive, f"rows/{model._meta.label_lower}", rows)
    return count


def load(archive: ZipFile, schema: Apps, rekey: Callable[[str], str]) -> int:
    """Replace all rows, within the caller's transaction. Plain SQL, because `save` would change dates."""
    models, quote, count = saved_models(schema), connection.ops.quote_name, 0
    with connection.cursor() as cursor:
        for model in models:
            cursor.execute(f"DELETE FROM {quote(model._meta.db_table)}")
        for model in models:
            fields = _columns(model)
            names, slots = ", ".join(quote(field.column) for field in fields), ", ".join(["%s"] * len(fields))
            insert = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({slots})"
            converters = [(index, convert) for index, field in enumerate(fields) if (convert := _reader(field, rekey))]
            for batch in read_batches(archive, f"rows/{model._meta.label_lower}"):
                for row in batch:
                    for index, convert in converters:
                        if row[index] is not None:
                            row[index] = convert(row[index])
                try:
                    cursor.executemany(insert, batch)
                except DataError as error:
                    raise CommandError(f"This database refuses a row of {model._meta.db_table}: {error}") from error
                count += len(batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    return count


def _reader(field: "Field[Any, Any]", rekey: Callable[[str], str]) -> Callable[[Any], Any] | None:
    if field.name == ENCRYPTED:
        return rekey
    if _is_text(field):
        return None
    database = connections["default"]  # not the proxy, which would be resolved for each value
    return lambda value: field.get_db_prep_save(field.to_python(value), database)
