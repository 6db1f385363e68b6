import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import apps.common.fields
import apps.common.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("workflows", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="McpServer",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=apps.common.ids.new_id, editable=False, max_length=32, primary_key=True, serialize=False
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("stdio", "Stdio"), ("http", "Http"), ("playwright", "Playwright")], max_length=16
                    ),
                ),
                ("target", models.TextField()),
                ("variables", apps.common.fields.ExactJSONField(default=dict)),
                ("secrets", models.TextField()),
                ("revision", models.PositiveIntegerField(default=1)),
                ("tools", apps.common.fields.ExactJSONField(default=list)),
                ("allowed_tools", apps.common.fields.ExactJSONField(default=list)),
                ("max_model_chars", models.PositiveIntegerField(default=200000)),
                ("idle_seconds", models.PositiveIntegerField(default=300)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TempTable",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=apps.common.ids.new_id, editable=False, max_length=32, primary_key=True, serialize=False
                    ),
                ),
                ("storage", models.CharField(max_length=200)),
                ("name", models.CharField(max_length=100)),
                ("columns", apps.common.fields.ExactJSONField()),
                ("row_count", models.BigIntegerField()),
                ("first_rows", apps.common.fields.ExactJSONField()),
                ("expires_at", models.DateTimeField(db_index=True)),
                (
                    "acting_user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "blob",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="workflows.blob"
                    ),
                ),
                (
                    "caller",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("caller", "acting_user", "storage", "name"), name="temp_table_name")
                ],
            },
        ),
    ]
