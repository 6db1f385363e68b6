from apps.common import hooks
from apps.tables import data
from apps.tables.samples import sample_named_file
from apps.workflows.sdk import TableAccess, provide

provide(TableAccess, data)
hooks.template_values["$named_file"] = sample_named_file
