from apps.common import hooks
from apps.tables import data, views
from apps.workflows.sdk import TableAccess, provide

provide(TableAccess, data)


@hooks.on_close
async def remove_sorted_views() -> None:
    views.forget_all()
