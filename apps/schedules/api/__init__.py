from apps.common.api import Router
from apps.schedules.api import alerts, deliveries, schedules, webhooks

router = Router(tags=["triggers"])
for part in (schedules, webhooks, deliveries, alerts):
    router.add_router("", part.router)
