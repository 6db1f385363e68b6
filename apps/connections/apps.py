from django.apps import AppConfig
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from apps.connections import proxy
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
        try:
            if settings.EGRESS_PROXY:
                proxy.address()
        except ValueError:
            raise ImproperlyConfigured("XGEN_EGRESS_PROXY takes an address such as http://proxy.corp:3128.") from None
