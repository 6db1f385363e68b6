from devtools import node_reference


def test_the_node_reference_is_current():
    assert node_reference.PAGE.read_text() == node_reference.render(), "Run: make docs"
