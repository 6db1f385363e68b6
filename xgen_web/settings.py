"""Settings choose the adapters: a URL that is set selects its service, and one that is not, the embedded part."""

import os
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from xgen_web import environment as env

PACKAGE_DIR = Path(__file__).resolve().parent
XGEN_HOME = env.home()
SECRET_KEY = env.secret_key(XGEN_HOME)
DEBUG = False

# In a wheel the templates lie inside the package.
WORKFLOW_TEMPLATES_DIR = next(
    filter(Path.is_dir, [PACKAGE_DIR / "workflow_templates"]), PACKAGE_DIR.parent / "templates"
)

# Profile

DATABASE_URL = env.text("DATABASE_URL")
RABBITMQ_URL = env.text("RABBITMQ_URL")
REDIS_URL = env.text("REDIS_URL")
NAMESPACE = env.text("XGEN_NAMESPACE", "xgen")  # prefixes queues and Redis keys
if RABBITMQ_URL:
    env.require("RABBITMQ_URL", "DATABASE_URL", "REDIS_URL")

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": XGEN_HOME / "xgen.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
}
if DATABASE_URL:
    DATABASES["default"] = dj_database_url.parse(DATABASE_URL, conn_max_age=None, conn_health_checks=True)
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DATABASE_THREADS = int(env.number("XGEN_DATABASE_THREADS", 8))
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

STORAGES: dict[str, Any] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"location": XGEN_HOME}},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.text("XGEN_S3_BUCKET"):
    STORAGES["default"] = {
        "BACKEND": "xgen_web.s3.Storage",
        "OPTIONS": {
            "bucket_name": bucket,
            "location": env.text("XGEN_S3_PREFIX").strip("/"),
            "endpoint_url": env.text("XGEN_S3_ENDPOINT") or None,
        },
    }

# Runs

WORKER_SLOTS = int(env.number("XGEN_WORKER_SLOTS", 1000))  # interactive runs at once in one worker
BATCH_SLOTS = int(env.number("XGEN_BATCH_SLOTS", 1000))
LEASE_SECONDS = env.number("XGEN_LEASE_SECONDS", 10)
DRAIN_SECONDS = env.number("XGEN_DRAIN_SECONDS", 20)
QUEUE_TTL_SECONDS = env.number("XGEN_QUEUE_TTL_SECONDS", 3600)
QUEUES_PREDECLARED = env.flag("XGEN_QUEUES_PREDECLARED")

# Calls to the outside

EGRESS_ALLOW = env.names("XGEN_EGRESS_ALLOW")  # private hosts and networks that workflows may reach
EGRESS_PROXY = env.text("XGEN_EGRESS_PROXY")
BREAKER_FAILURES = int(env.number("XGEN_BREAKER_FAILURES", 5))
BREAKER_SECONDS = env.number("XGEN_BREAKER_SECONDS", 60)

# MCP

MCP_BROWSERS = int(env.number("XGEN_MCP_BROWSERS", 4))  # open at once in one worker
TABLE_DATA_HOURS = env.number("XGEN_TABLE_DATA_HOURS", 24)  # a temporary table's life after its last use
# Search

QDRANT_URL = env.text("QDRANT_URL").rstrip("/")
QDRANT_API_KEY = env.text("QDRANT_API_KEY")
EMBEDDING_MODEL_DIR = env.text("XGEN_EMBEDDING_MODEL_DIR") and Path(env.text("XGEN_EMBEDDING_MODEL_DIR")).resolve()
EMBEDDING_THREADS = max(1, int(env.number("XGEN_EMBEDDING_THREADS", (os.cpu_count() or 2) // 2)))

# Operations

RETENTION_DAYS = max(int(env.number("XGEN_RETENTION_DAYS", 90)), 1)
RETENTION_STEPS = int(env.number("XGEN_RETENTION_STEPS", 20_000_000))
RETENTION_BYTES = int(env.number("XGEN_RETENTION_GB", 50) * 2**30)  # of the files and tables that runs hold
METRICS_TOKEN = env.text("XGEN_METRICS_TOKEN")

# Limits

MAX_JSON_BYTES = 16 * 2**20
MAX_UPLOAD_BYTES = int(env.number("XGEN_MAX_UPLOAD_MB", 2048) * 2**20)
DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_JSON_BYTES
SCRATCH_DIR = XGEN_HOME / "scratch"
SCRATCH_DIR.mkdir(exist_ok=True)
FILE_UPLOAD_TEMP_DIR = SCRATCH_DIR
TABLE_MEMORY_MB = int(env.number("XGEN_TABLE_MEMORY_MB", 1024))  # for each table step; beyond it, DuckDB spills
TABLE_SLOTS = int(env.number("XGEN_TABLE_SLOTS", 4))  # table steps at once in one process

# Web

PUBLIC_URL = env.text("XGEN_PUBLIC_URL").rstrip("/")
ADDRESS_FILE = XGEN_HOME / "address"  # where this home was last served, for commands that print links
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.names("XGEN_ALLOWED_HOSTS")]
CSRF_TRUSTED_ORIGINS = []
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS.append(PUBLIC_URL)
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$"]  # asked from inside, not through the proxy
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

ROOT_URLCONF = "xgen_web.urls"
AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "/login"
STATIC_URL = "/static/"

INSTALLED_APPS = [
    "xgen_web",
    "apps.ops",
    "apps.schedules",
    "apps.agents",
    "apps.mcp_nodes",
    "apps.search",
    "apps.tables",
    "apps.workflows",
    "apps.connections",
    "apps.accounts",
    "django_celery_beat",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "ninja",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ko", "한국어")]
TIME_ZONE = "UTC"
USE_TZ = True

LOG_FORMAT = env.text("XGEN_LOG_FORMAT", "text" if sys.stderr.isatty() else "json").lower()
if LOG_FORMAT not in ("text", "json"):
    raise ImproperlyConfigured("XGEN_LOG_FORMAT must be text or json.")
LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"},
        "json": {"()": "apps.ops.logs.JsonFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": env.text("XGEN_LOG_LEVEL", "WARNING").upper()},
    "loggers": {"pika": {"level": "CRITICAL"}, "daphne": {"level": "ERROR"}, "django.request": {"level": "ERROR"}},
}
