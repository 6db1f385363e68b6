from typing import ClassVar

from django.contrib.auth.models import AbstractUser
from django.db import models

from apps.common import recent
from apps.common.fields import id_field


class User(AbstractUser):
    class Role(models.TextChoices):
        ADMIN = "admin"
        EDITOR = "editor"
        RUNNER = "runner"

    role = models.CharField(max_length=16, choices=Role.choices, default=Role.EDITOR)
    # The account that `xgen run` acts as. Nobody can sign in to it.
    is_system = models.BooleanField(default=False)

    @property
    def is_admin(self) -> bool:
        return self.role == self.Role.ADMIN


class Token(models.Model):
    id = id_field()
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Owned(models.Model):
    """Anything that is private to its owner until shared."""

    share_kind: ClassVar[str]  # its name in shares and in the sharing API

    id = id_field()
    owner = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Share(models.Model):
    class Level(models.TextChoices):
        USE = "use"
        EDIT = "edit"

    kind = models.CharField(max_length=32)
    object_id = models.CharField(max_length=32)
    user = models.ForeignKey(User, on_delete=models.CASCADE, null=True, related_name="+")  # null: everyone
    level = models.CharField(max_length=8, choices=Level.choices)

    class Meta:
        indexes = [models.Index(fields=["kind", "object_id"])]


class AuditEntry(models.Model):
    at = models.DateTimeField(auto_now_add=True, db_index=True)
    actor = models.CharField(max_length=150)  # a name, so that the entry outlives the account
    action = models.CharField(max_length=64)
    object_id = models.CharField(max_length=64, blank=True, db_index=True)
    detail = models.JSONField(default=dict)


recent.watch(User, Token, Share)
