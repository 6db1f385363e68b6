from apps.agents.api import chat, conversations, models
from apps.common.api import Router

router = Router(tags=["models and chat"])
for part in (chat, conversations, models):
    router.add_router("", part.router)
