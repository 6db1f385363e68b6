from apps.common.api import Router
from apps.workflows.api import approvals, catalogue, files, publishing, runs, steps, templates, trying, workflows

router = Router()
for module in (runs, steps, workflows, publishing, trying, catalogue, files, approvals, templates):
    router.add_router("", module.router)
