"""Puts the built front end, the templates and the examples into the wheel."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WheelHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        if not (npm := shutil.which("npm")):
            raise SystemExit("Building XGEN from source needs Node.js 20 or newer, with npm on PATH.")
        if not (root / "frontend/node_modules").exists():
            subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=root / "frontend", check=True)
        # Not into the checkout, whose own build a server may be serving.
        self._built = tempfile.TemporaryDirectory()
        subprocess.run([npm, "run", "build", "--", "--outDir", self._built.name], cwd=root / "frontend", check=True)
        build_data["force_include"] |= {
            self._built.name: "xgen_web/static/app",
            str(root / "templates"): "xgen_web/workflow_templates",
            str(root / "examples"): "xgen_web/examples",
        }
