import re

import pytest


@pytest.mark.profile("embedded")
def test_a_template_used_in_korean_has_a_korean_name_and_titles(api):
    document = api.call("POST", "/templates/join-two-sheets/use", language="ko")["document"]

    assert all(
        re.search("[가-힣]", text) for text in [document["name"], *(node["title"] for node in document["nodes"])]
    )
