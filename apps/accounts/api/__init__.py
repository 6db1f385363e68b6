from apps.accounts.api import signing_in
from apps.common.api import Router

router = Router(tags=["accounts"])
for part in (signing_in,):
    router.add_router("", part.router)
