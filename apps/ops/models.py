from typing import Any

from django.db import models

from apps.common.fields import ExactJSONField


class Tally(models.Model):
    """The ended runs that were created in one period. It outlives them, and spares the dashboard from reading them."""

    pk = models.CompositePrimaryKey("span", "start", "workflow")
    span = models.IntegerField()  # seconds; 0 for all time
    start = models.BigIntegerField()
    workflow = models.CharField(max_length=32)  # "" for all of them
    succeeded = models.BigIntegerField(default=0)
    failed = models.BigIntegerField(default=0)
    cancelled = models.BigIntegerField(default=0)
    timed = models.BigIntegerField(default=0)  # those that started, and so have a duration
    seconds = models.FloatField(default=0)
    longest = models.FloatField(default=0)
    tokens = models.BigIntegerField(default=0)
    cost = models.DecimalField(max_digits=20, decimal_places=8, default=0)

    class Meta:
        indexes = [models.Index(fields=["start"], name="tally_totals", condition=models.Q(workflow=""))]


class UntalliedRun(models.Model):
    """A run that had not ended when the tallies passed it."""

    id = models.CharField(primary_key=True, max_length=32)


class Memo(models.Model):
    """A small value that all processes share, such as the last health report."""

    name = models.CharField(primary_key=True, max_length=64)
    value = ExactJSONField(null=True)

    @classmethod
    def read(cls, name: str) -> Any:
        return cls.objects.filter(name=name).values_list("value", flat=True).first()

    @classmethod
    def write(cls, name: str, value: object) -> None:
        memo = Memo(name, value)
        Memo.objects.bulk_create([memo], update_conflicts=True, unique_fields=["name"], update_fields=["value"])
