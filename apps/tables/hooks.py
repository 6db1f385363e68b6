from apps.common import hooks
from apps.tables import data, naming
from apps.tables.samples import sample_named_file
from apps.workflows.sdk import TableAccess, provide

provide(TableAccess, data)
hooks.template_values["$named_file"] = sample_named_file
hooks.name_checks["named_file"] = lambda user_id, name, _: naming.require_file(user_id, name)
