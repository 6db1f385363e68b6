"""XGEN as pip installs it, away from the checkout."""

import re
import subprocess
import sys
import sysconfig

import pytest

from apps.common import exact_json
from tests.deployment.test_backup import TOTALS
from tests.harness import ROOT

pytestmark = pytest.mark.profile("embedded")


def run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def use_it(install, venv, totals, sales):
    xgen = install(command=[venv / "bin/xgen"], cwd=venv, migrated=False)
    api = xgen.client()
    page = api.get(f"{xgen.url}/workflows").text
    script = api.get(xgen.url + re.search(r'src="(/static/app/[^"]+)"', page)[1])
    [package] = venv.glob("lib/*/site-packages/xgen_web")

    assert script.is_success and "javascript" in script.headers["Content-Type"]
    assert api.get(f"{xgen.url}/static/admin/css/base.css").is_success
    assert {found["id"] for found in api.items("/templates")} == {path.stem for path in ROOT.glob("templates/*.json")}
    assert api.outputs(totals, file=sales)["totals"]["rows"] == TOTALS
    assert xgen.run_file(totals, "--input", f"file={sales}")["outputs"]["totals"]["rows"] == TOTALS
    examples = sorted(package.glob("examples/*.json"))
    assert examples and [path.name for path in examples] == sorted(path.name for path in ROOT.glob("examples/*.json"))
    assert exact_json.loads(examples[0].read_bytes())["format"] == 1


def test_the_wheel_carries_all_that_it_needs(install, totals, sales, tmp_path):
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    run(sys.executable, "-m", "venv", venv)
    run(venv / "bin/pip", "install", "--quiet", "--no-deps", "--no-compile", *tmp_path.glob("*.whl"))
    # The dependencies are ours. A folder added this way brings no .pth files, and so not the checkout.
    [packages] = venv.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    use_it(install, venv, totals, sales)


@pytest.mark.full
@pytest.mark.timeout(1200)
def test_pip_installs_it_from_a_git_url(install, totals, sales, tmp_path):
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", venv)
    run(venv / "bin/pip", "install", "--quiet", "--no-compile", f"git+{ROOT.as_uri()}")

    use_it(install, venv, totals, sales)
