from apps.accounts.api import audit_log, shares, signing_in, team, tokens
from apps.common.api import Router

router = Router(tags=["accounts"])
for part in (signing_in, tokens, team, shares, audit_log):
    router.add_router("", part.router)
