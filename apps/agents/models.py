"""A run's removal does not cascade here: `hooks.py` removes what has lost its run."""

from django.db import models

from apps.accounts.models import User
from apps.common.fields import id_field
from apps.workflows.models import Run, Workflow


class Conversation(models.Model):
    """Never shared: every query names its user."""

    id = models.CharField(primary_key=True, max_length=32)  # its runs' interaction id
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+", db_index=False)
    workflow = models.ForeignKey(Workflow, on_delete=models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)  # its id in the API, unique only to the user and workflow
    title = models.CharField(max_length=100)
    draft = models.BooleanField()
    updated_at = models.FloatField()

    class Meta:
        indexes = [models.Index(fields=["user", "workflow", "updated_at"], name="conversation_list")]


class Turn(models.Model):
    """One message. The run holds its text and its answer."""

    run = models.OneToOneField(Run, models.DO_NOTHING, primary_key=True, related_name="+", db_constraint=False)
    conversation = models.ForeignKey(Conversation, on_delete=models.CASCADE, related_name="turns")


class AgentThread(models.Model):
    """The LangGraph thread of one agent step."""

    id = id_field()
    run = models.ForeignKey(Run, on_delete=models.DO_NOTHING, related_name="+", db_constraint=False)
    interaction = models.CharField(max_length=100, db_index=True)
    step = models.TextField()  # who ran which node, on which provider
    task = models.CharField(max_length=32)  # a digest of what it was given
    finished_at = models.FloatField(null=True)
