import re

import pytest

from tests.harness import ROOT, free_port, wait_until
from xgen_web.doctor.configuration import known_settings


def problems(xgen, **env):
    done = xgen.cli("doctor", check=False, env=env)
    found = re.findall(r"^PROBLEM  ([^:]+): (.*)", done.stdout, re.MULTILINE)
    assert done.returncode == bool(found) and "Traceback" not in done.stderr, done.stderr
    return {title: " ".join(text for other, text in found if other == title) for title, _ in found}


def test_it_is_content_with_a_sound_installation_and_names_each_fault(install):
    xgen = install()
    api = xgen.client()
    api.upload("a.txt", "a")
    api.call("POST", "/connections", {"name": "erp", "kind": "http", "base_url": xgen.url, "api_key": "k-12345"})
    wait_until(lambda: xgen.cli("doctor", "--alive", "beat", check=False).returncode == 0)
    xgen.cli("doctor", "--alive", "worker")
    assert problems(xgen) == {}

    next(xgen.home.glob("blobs/*/*")).unlink()
    found = problems(
        xgen,
        XGEN_EGRES_ALLOW="x",
        XGEN_PUBLIC_URL="xgen.example.com",
        XGEN_SECRET_KEY="short",
    )
    for words in ("Did you mean XGEN_EGRESS_ALLOW?", "XGEN_PUBLIC_URL", "XGEN_SECRET_KEY"):
        assert words in found["Settings"]
    assert "erp" in found["Credentials"]
    assert "1 of the 1 latest files" in found["Files"]


@pytest.mark.profile("cluster")
def test_it_names_what_a_cluster_lacks(install):
    xgen = install(start=False, env={"QDRANT_URL": None, "XGEN_QUEUES_PREDECLARED": "true"})

    found = problems(xgen)

    assert "xgen worker" in found["Processes"] and "xgen beat" in found["Processes"]
    assert "QDRANT_URL" in found["Qdrant"]
    assert f"{xgen.name}.interactive" in found["RabbitMQ"]
    assert xgen.cli("doctor", "--alive", "worker", check=False).returncode == 1


@pytest.mark.profile("cluster")
def test_it_names_each_service_that_does_not_answer_and_no_password(install):
    closed = f"user:hunter22@127.0.0.1:{free_port()}"
    urls = {
        "DATABASE_URL": f"postgres://{closed}/x",
        "REDIS_URL": f"redis://{closed}",
        "RABBITMQ_URL": f"amqp://{closed}",
    }

    found = problems(install(start=False), **urls)

    for title, setting in {"Database": "DATABASE_URL", "Redis": "REDIS_URL", "RabbitMQ": "RABBITMQ_URL"}.items():
        assert setting in found[title]
    assert "QDRANT_URL" in found["Qdrant"]
    assert "hunter22" not in str(found)


def test_the_manual_lists_every_setting():
    assert known_settings() - set(re.findall(r"XGEN_\w+", (ROOT / "docs/operating.md").read_text())) == set()
