from django.db import models
from django.utils import timezone

from apps.accounts.models import Owned
from apps.common import recent
from apps.common.fields import ExactJSONField


class Connection(Owned):
    share_kind = "connection"

    name = models.CharField(max_length=100, unique=True)  # what workflows call it
    former_names = ExactJSONField(default=list)  # which still reach it
    kind = models.CharField(max_length=32)
    settings = ExactJSONField()  # all but the secret fields
    secrets = models.TextField()  # encrypted
    secrets_set = models.JSONField(default=list)  # names of the secret fields that are not empty
    endpoint = models.TextField()  # where the secrets go
    trusted = models.BooleanField(default=False)  # an admin chose the endpoint, so it may be private
    rate_limit = models.PositiveIntegerField(null=True)  # calls a minute, across all workers
    updated_at = models.DateTimeField(auto_now=True)


class BreakerTransition(models.Model):
    at = models.DateTimeField(default=timezone.now, db_index=True)
    key = models.CharField(max_length=300, db_index=True)
    name = models.CharField(max_length=300)
    state = models.CharField(max_length=16)  # the new one: closed, open, half_open or forced_open
    error = models.TextField(blank=True)
    error_ko = models.TextField(default="")
    actor = models.CharField(max_length=150, blank=True)  # the admin, if it was done by hand


recent.watch(Connection)
