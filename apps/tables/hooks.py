from apps.tables import data
from apps.workflows.sdk import TableAccess, provide

provide(TableAccess, data)
