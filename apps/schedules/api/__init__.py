from apps.common.api import Router
from apps.schedules.api import deliveries, schedules, webhooks

router = Router(tags=["triggers"])
for part in (schedules, webhooks, deliveries):
    router.add_router("", part.router)
