from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.harness import Flow, wait_until

BEAT = "/admin/django_celery_beat"


@pytest.fixture
def admin_page(api, open_page):
    page = open_page(api, timezone_id="Asia/Seoul")
    page.goto("/admin/")
    expect(page.get_by_role("heading", name="Operations")).to_be_visible()
    return page


@pytest.fixture
def workflow(api, request):
    made = api.publish(Flow(request.node.name, n="number").output(double="{{ start.n * 2 }}"))
    yield made
    api.call("DELETE", f"/workflows/{made}")


def add_in_popup(page, field, **values):
    with page.expect_popup() as opened:
        page.locator(f"#add_id_{field}").click()
    for name, value in values.items():
        control = opened.value.locator(f"#id_{name}")
        control.select_option(value) if name == "period" else control.fill(value)
    opened.value.get_by_role("button", name="Save").click(no_wait_after=True)
    expect(page.locator(f"#id_{field}")).not_to_have_value("")


def begin_schedule(page, workflow):
    page.goto(f"{BEAT}/periodictask/add/")
    page.get_by_label("Workflow:").select_option(workflow)
    page.get_by_label("Inputs").fill('{"n": 21}')


def save(page):
    page.get_by_role("button", name="Save", exact=True).click()


def act(page, workflow_name, action):
    page.get_by_role("row").filter(has_text=workflow_name).get_by_role("checkbox").check()
    page.get_by_label("Action:").select_option(label=action)
    page.get_by_role("button", name="Go").click()


def test_an_admin_makes_runs_pauses_and_deletes_a_cron_schedule(admin_page, api, workflow, request):
    page, name, listed = admin_page, request.node.name, f"/workflows/{workflow}/schedules"
    begin_schedule(page, workflow)
    add_in_popup(page, "crontab", minute="0", hour="18", day_of_month="l", month_of_year="2")
    page.get_by_label("Inputs").fill("{}")
    save(page)
    expect(page.locator(".errorlist")).to_contain_text("“n”")
    page.get_by_label("Inputs").fill('{"n": 21}')
    save(page)

    expect(page.get_by_role("row").filter(has_text=name)).to_contain_text("last day of February at 18:00 · Asia/Seoul")
    [schedule] = api.items(listed)
    assert (schedule["cron"], schedule["inputs"]) == ("0 18 L 2 *", {"n": 21})

    act(page, name, "Run now")
    expect(page.locator(".messagelist")).to_contain_text("started")
    assert api.wait(api.items("/runs", workflow=workflow)[0])["outputs"] == {"double": 42}

    act(page, name, "Pause")
    expect(page.get_by_role("row").filter(has_text=name)).to_contain_text("Paused")
    assert not api.items(listed)[0]["enabled"]

    act(page, name, "Delete selected schedules")
    page.get_by_role("button", name="Yes, I’m sure").click()
    expect(page.locator(".messagelist")).to_contain_text("deleted")
    assert api.items(listed) == []


@pytest.mark.full
def test_intervals_and_one_off_times_work_from_the_admin(admin_page, api, workflow):
    page, listed = admin_page, f"/workflows/{workflow}/schedules"
    tomorrow = datetime.now(ZoneInfo("Asia/Seoul")).date() + timedelta(days=2)
    begin_schedule(page, workflow)
    add_in_popup(page, "clocked", clocked_time_0=str(tomorrow), clocked_time_1="09:00")
    save(page)
    expect(page.locator(".messagelist")).to_contain_text("added")
    assert api.items(listed)[0]["next_runs"] == [f"{tomorrow}T09:00:00+09:00"]

    begin_schedule(page, workflow)
    add_in_popup(page, "interval", every="2", period="seconds")
    save(page)

    assert api.wait(wait_until(lambda: api.items("/runs", workflow=workflow), "a run")[0])["outputs"] == {"double": 42}


@pytest.mark.full
def test_editing_a_crontab_moves_its_schedules_unless_it_is_impossible(admin_page, xgen, api, workflow):
    page, listed = admin_page, f"/workflows/{workflow}/schedules"
    schedule = api.call("POST", listed, {"cron": "7 7 7 2 *", "inputs": {"n": 1}})
    page.goto(f"{BEAT}/crontabschedule/")
    page.get_by_role("link", name="On day 7 of February at 07:07").click()

    page.locator("#id_day_of_month").fill("30")
    save(page)
    expect(page.locator(".errorlist")).to_contain_text("exist in the chosen months")
    page.locator("#id_day_of_month").fill("8")
    save(page)

    expect(page.locator(".messagelist")).to_contain_text("changed")
    announced = datetime.fromisoformat(api.items(listed)[0]["next_runs"][0])
    assert announced.day == 8
    assert xgen.sql(f"select next_at from schedules_schedule where id = '{schedule['id']}'") == [
        (announced.timestamp(),)
    ]


@pytest.mark.profile("embedded")
def test_the_admin_follows_the_apps_language_and_theme(api, open_page):
    page = open_page(api, locale="ko-KR", color_scheme="dark")
    page.goto("/admin/ops/")
    expect(page.get_by_role("heading", name="서킷 브레이커")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")

    page.locator("[data-switch=theme]").click()
    page.get_by_role("button", name="English").click()

    expect(page.get_by_role("heading", name="Circuit breakers")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    page.get_by_role("link", name="Back to workflows").click()
    expect(page.locator("html")).to_have_attribute("data-mantine-color-scheme", "light")
    page.get_by_role("link", name="Operations").click()
    expect(page.get_by_role("heading", name="Circuit breakers")).to_be_visible()
