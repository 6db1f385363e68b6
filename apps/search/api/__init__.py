from apps.common.api import Router
from apps.search.api import collections, documents, searching

router = Router(tags=["search"])
for module in (collections, documents, searching):
    router.add_router("", module.router)
