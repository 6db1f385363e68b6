import json
from typing import Any

from django.core.management.base import BaseCommand
from ninja.responses import NinjaJSONEncoder

from xgen_web.api import api


class Command(BaseCommand):
    help = "Print the API's OpenAPI description."
    requires_system_checks: list[str] = []

    def handle(self, **_: Any) -> None:
        print(json.dumps(api.get_openapi_schema(), cls=NinjaJSONEncoder, indent=1))
