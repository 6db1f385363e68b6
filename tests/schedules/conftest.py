import secrets

import pytest

from tests.harness import Flow, wait_until

YEARLY = "0 0 1 1 *"


def greeting(name="Greeting", text="Hello"):
    return Flow(name, who={"type": "text", "default": "you"}).output(text=f"{text} {{{{ start.who }}}}")


def slots_of(api, schedule):
    """Oldest first."""
    return api.items(f"/schedules/{schedule['id']}/slots")[::-1]


def wait_for_slots(api, schedule, state, count=1):
    def enough():
        found = [slot for slot in slots_of(api, schedule) if slot["state"] == state]
        return len(found) >= count and found

    return wait_until(enough, f"{count} slots that are {state}")


def pause(api, schedule):
    """Pause it, and return its slots once each is settled."""
    api.call("PATCH", f"/schedules/{schedule['id']}", {"enabled": False})
    wait_until(lambda: all(slot["state"] != "starting" for slot in slots_of(api, schedule)), "slots to settle")
    return slots_of(api, schedule)


def chat(api, server, *replies):
    name = f"chat {secrets.token_hex(4)}"
    api.call("POST", "/connections", {"name": name, "kind": "chat_webhook", "url": server.on("/chat", *replies)})
    return name


def messages(server):
    return [request.json["text"] for request in server.seen("/chat")]


@pytest.fixture
def add_schedule(api):
    """Schedules on the shared installation, which must not outlive their test."""
    made = []

    def add(workflow, **body):
        made.append(api.call("POST", f"/workflows/{workflow}/schedules", body))
        return made[-1]

    yield add
    for schedule in made:
        api.delete(f"/schedules/{schedule['id']}")
