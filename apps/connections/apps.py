from django.apps import AppConfig
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from apps.connections.egress import allowlist


class ConnectionsConfig(AppConfig):
    name = "apps.connections"

    def ready(self) -> None:
        try:
            allowlist(*settings.EGRESS_ALLOW)
        except ValueError as error:
            raise ImproperlyConfigured(
                f"XGEN_EGRESS_ALLOW takes hosts, addresses and networks, each with an optional port: {error}."
            ) from None
