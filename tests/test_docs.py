from devtools import function_reference, node_reference


def test_the_node_reference_is_current():
    assert node_reference.PAGE.read_text() == node_reference.render(), "Run: make docs"


def test_the_function_reference_is_current():
    assert function_reference.PAGE.read_text() == function_reference.render(), "Run: make docs"
