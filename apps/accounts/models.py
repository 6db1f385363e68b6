from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.contrib.sessions.models import Session
from django.db import models, transaction
from django.db.models.signals import post_delete, post_save

from apps.common import recent, signals
from apps.common.fields import id_field

ACCESS_CHANGED = "access"  # the signal that somebody may have lost access to something


class Accounts(UserManager["User"]):
    def create_superuser(self, *args: Any, **fields: Any) -> "User":
        return super().create_superuser(*args, **{**fields, "role": User.Role.ADMIN})


class User(AbstractUser):
    class Role(models.TextChoices):
        ADMIN = "admin"
        EDITOR = "editor"
        RUNNER = "runner"

    role = models.CharField(max_length=16, choices=Role.choices, default=Role.EDITOR)
    # The account that `xgen run` acts as. Nobody can sign in to it.
    is_system = models.BooleanField(default=False)

    objects: ClassVar[Accounts] = Accounts()

    def save(self, *args: Any, **options: Any) -> None:
        self.is_staff = self.is_superuser = self.is_admin
        if "role" in (options.get("update_fields") or ()):
            options["update_fields"] = {*options["update_fields"], "is_staff", "is_superuser"}
        super().save(*args, **options)

    @property
    def is_admin(self) -> bool:
        return self.role == self.Role.ADMIN


class Token(models.Model):
    id = id_field()
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)


class Link(models.Model):
    """A secret address that works once. Only its hash is stored."""

    class Purpose(models.TextChoices):
        SETUP = "setup"  # makes the first admin
        INVITE = "invite"  # makes an account with `role`
        RESET = "reset"  # sets the password of `user`

    id = id_field()
    purpose = models.CharField(max_length=8, choices=Purpose.choices)
    digest = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=16, choices=User.Role.choices)
    user = models.ForeignKey(User, on_delete=models.CASCADE, null=True, related_name="links")
    made_by = models.ForeignKey(User, on_delete=models.CASCADE, null=True, related_name="+")
    note = models.CharField(max_length=200, blank=True)
    expires_at = models.DateTimeField()


class LoginAttempt(models.Model):
    """A password check that has not succeeded."""

    name = models.CharField(max_length=150, db_index=True)
    address = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(auto_now_add=True, db_index=True)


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


def _tell_of_change(**_: Any) -> None:
    transaction.on_commit(lambda: signals.send(ACCESS_CHANGED))


# In this order, so that those who hear of a change do not find what was remembered before it.
recent.watch(User, Token, Share)
post_delete.connect(recent.forget, sender=Session)
post_save.connect(_tell_of_change, sender=User)
for _revocable in (Token, Share, Session):
    post_delete.connect(_tell_of_change, sender=_revocable)
