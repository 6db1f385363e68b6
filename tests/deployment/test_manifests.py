"""The manifests, held against the code and a real RabbitMQ. These tests need no container engine."""

import re
import secrets
import shlex

import pytest
import yaml
from django.core.management import get_commands, load_command_class

from tests.harness import ROOT, Flow
from xgen_web.doctor.configuration import known_settings

DOCKER = ROOT / "docker"
COMPOSE = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]


def resources(*kinds):
    listed = yaml.safe_load((DOCKER / "kubernetes/kustomization.yaml").read_text())["resources"]
    every = [found for name in listed for found in yaml.safe_load_all((DOCKER / "kubernetes" / name).read_text())]
    return [found["spec"] for found in every if found["kind"] in kinds]


def apply_topology(management, host):
    """What the Topology Operator asks of RabbitMQ for these resources."""
    for spec in resources("Exchange"):
        body = {"type": spec["type"], "durable": spec["durable"]}
        management.put(f"/exchanges/{host}/{spec['name']}", json=body).raise_for_status()
    for spec in resources("Queue"):
        body = {"durable": spec["durable"], "arguments": {**spec["arguments"], "x-queue-type": spec["type"]}}
        management.put(f"/queues/{host}/{spec['name']}", json=body).raise_for_status()
    for spec in resources("Binding"):
        path = f"/bindings/{host}/e/{spec['source']}/{spec['destinationType'][0]}/{spec['destination']}"
        management.post(path, json={"routing_key": spec["routingKey"]}).raise_for_status()


def topology(management, host):
    exported = management.get(f"/definitions/{host}").json()
    return {kind: sorted(exported[kind], key=str) for kind in ("exchanges", "queues", "bindings")}


@pytest.mark.profile("cluster")
def test_the_operators_topology_is_what_the_code_declares_and_is_enough(install, services):
    management, flow = services.management, Flow().output(ok=True)
    own = install("web", "worker", env={"XGEN_NAMESPACE": None})
    assert own.client().outputs(flow) == {"ok": True}
    own.stop()

    given = install(start=False, env={"XGEN_NAMESPACE": None, "XGEN_QUEUES_PREDECLARED": "true"})
    apply_topology(management, given.name)
    declared = topology(management, own.name)
    assert all(declared.values())
    assert topology(management, given.name) == declared

    user, password = given.name, secrets.token_hex(16)
    [permission] = resources("Permission")
    management.put(f"/users/{user}", json={"password": password, "tags": ""}).raise_for_status()
    try:
        management.put(f"/permissions/{given.name}/{user}", json=permission["permissions"]).raise_for_status()
        given.env["RABBITMQ_URL"] = re.sub("//.*@", f"//{user}:{password}@", given.env["RABBITMQ_URL"])
        assert given.start("web", "worker").client().outputs(flow) == {"ok": True}
    finally:
        management.delete(f"/users/{user}")


def test_every_command_and_setting_that_they_name_exists():
    containers = [spec["template"]["spec"]["containers"][0] for spec in resources("Deployment", "Job")]
    ours = [service for service in COMPOSE.values() if "build" in service]
    commands = [container["args"] for container in containers] + [service["command"] for service in ours]
    commands.append(yaml.safe_load(re.findall(r"^CMD (.*)", (DOCKER / "Dockerfile").read_text(), re.MULTILINE)[0]))
    probes = [container.get("livenessProbe", {}).get("exec", {}).get("command", []) for container in containers]
    probes += [service.get("healthcheck", {}).get("test", [])[1:] for service in ours]
    commands += [probe[1:] for probe in probes if probe[:1] == ["xgen"]]

    assert {command[0] for command in commands} == {"serve", "migrate", "web", "worker", "beat", "doctor"}
    for name, *arguments in commands:
        parser = load_command_class(get_commands()[name], name).create_parser("xgen", name)
        assert not parser.parse_known_args(arguments)[1], shlex.join(arguments)
    text = "".join(path.read_text() for path in DOCKER.rglob("*") if path.is_file())
    assert set(re.findall(r"XGEN_[A-Z0-9_]+", text)) <= known_settings()


def test_compose_has_no_default_secret_and_opens_only_the_web_port_on_loopback():
    uses = re.findall(r"\$\{\w*(?:PASSWORD|KEY)(..)", (DOCKER / "compose.yaml").read_text())

    assert set(uses) == {":?"}
    assert [port for service in COMPOSE.values() for port in service.get("ports", [])] == ["127.0.0.1:8000:8000"]
    assert {name for name, service in COMPOSE.items() if "healthcheck" not in service} == {"migrate"}
