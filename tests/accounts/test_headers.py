import pytest

from devtools.client import Client

pytestmark = pytest.mark.profile("embedded")


@pytest.mark.parametrize("path", ["/", "/workflows/x", "/admin/login/", "/api/v1/workflows", "/api/v1/docs", "/mcp"])
def test_every_answer_has_the_content_policy(xgen, path):
    headers = xgen.stranger().get(xgen.url + path).headers

    policy = dict(part.split(" ", 1) for part in headers["content-security-policy"].split("; "))
    assert policy["default-src"] == policy["script-src"] == "'self'"
    assert policy["frame-ancestors"] == "'none'"
    assert headers["x-content-type-options"] == "nosniff"


def test_behind_tls_the_deployment_check_is_clean_and_cookies_are_secure(install):
    xgen = install(env={"XGEN_PUBLIC_URL": "https://xgen.example"})
    through_proxy = {"Host": "xgen.example", "X-Forwarded-Proto": "https"}

    answer = Client(xgen.url).get("/auth/me", headers=through_proxy)

    assert "no issues (0 silenced)" in xgen.cli("check", "--deploy", "--fail-level", "WARNING").stdout
    assert "Secure" in answer.headers["set-cookie"]
    assert "max-age=31536000" in answer.headers["strict-transport-security"]
    assert Client(xgen.url).get("/auth/me").headers["location"] == "https://xgen.example/api/v1/auth/me"
