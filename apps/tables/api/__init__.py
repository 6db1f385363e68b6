from apps.common.api import Router
from apps.tables.api import grid, named

router = Router(tags=["tables"])
router.add_router("", grid.router)
router.add_router("", named.router)
