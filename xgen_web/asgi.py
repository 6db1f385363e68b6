from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.contrib.staticfiles.finders import AppDirectoriesFinder
from django.urls import get_resolver, path, re_path
from servestatic import ServeStaticASGI

from apps.accounts.headers import with_security_headers
from apps.mcp_nodes.endpoint import with_mcp_endpoint
from apps.workflows.consumers import RunConsumer
from xgen_web.api_handler import Handler


async def refuse_socket(scope: dict[str, Any], receive: Any, send: Any) -> None:
    await send({"type": "websocket.close"})


get_resolver().url_patterns  # noqa: B018  Built now, not by the first request.

http = ServeStaticASGI(Handler(), immutable_file_test=rf"^{settings.STATIC_URL}app/assets/", allow_all_origins=False)
for storage in reversed(AppDirectoriesFinder().storages.values()):
    http.add_files(storage.location, prefix=settings.STATIC_URL)

sockets = URLRouter([path("ws/runs/<slug:run_id>", RunConsumer.as_asgi()), re_path("", refuse_socket)])  # type: ignore[arg-type]

application = with_security_headers(ProtocolTypeRouter({"http": with_mcp_endpoint(http), "websocket": sockets}))
