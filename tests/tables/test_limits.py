import pytest

from tests.harness import Flow

pytestmark = pytest.mark.profile("embedded")


def querying(sql):
    return Flow().add("asked", "table.sql", query=sql).output(table="{{ asked.table }}")


def test_a_large_sort_spills_and_a_query_that_cannot_spill_fails_alone(install):
    api = install(env={"XGEN_TABLE_MEMORY_MB": 100}).client()

    refused = api.run(querying("select len(list(range)) from range(100000000)"))
    spilled = api.outputs(
        querying("select range as n, repeat('x', 80) || range as s from range(1500000) order by n desc")
    )

    assert refused["error"]["code"] == "table.out_of_memory"
    assert (spilled["table"]["row_count"], spilled["table"]["rows"][0]["n"]) == (1_500_000, 1_499_999)
