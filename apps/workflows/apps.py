import pkgutil
from importlib import import_module
from importlib.metadata import entry_points

from django.apps import AppConfig, apps
from django.utils.module_loading import autodiscover_modules, module_has_submodule


class WorkflowsConfig(AppConfig):
    name = "apps.workflows"

    def ready(self) -> None:
        """Find every app's nodes and hooks, and the nodes of installed packages."""
        for app in apps.get_app_configs():
            if app.name.startswith("apps.") and module_has_submodule(app.module, "nodes"):
                package = import_module(f"{app.name}.nodes")
                for module in pkgutil.iter_modules(package.__path__):
                    import_module(f"{package.__name__}.{module.name}")
        for entry in entry_points(group="xgen.nodes"):
            entry.load()
        autodiscover_modules("hooks")
