import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.tables import data, views
from apps.tables.session import session

COUNT = 20_000


@pytest.fixture(scope="module")
async def table(files):
    columns = "range as n, nullif(hash(range) % 5, 0)::int as few, (hash(range + 1) % 9999)::int * 0.01 as amount"
    made = await data.query(files, f"select {columns}, 'r' || range % 300 as name from range({COUNT})", {})
    return made, await data.rows(files, made, COUNT)


@settings(max_examples=40)
@given(
    keys=st.dictionaries(st.sampled_from(["few", "amount", "name"]), st.booleans(), min_size=1, max_size=2),
    offset=st.integers(0, COUNT // 100).map(lambda hundreds: hundreds * 100),
    least=st.sampled_from([0, 5000]),
)
async def test_any_page_of_a_sorted_view_is_that_slice_of_a_full_sort(files, table, keys, offset, least):
    handle, rows = table
    rows = rows[least:]
    for name, descending in reversed(keys.items()):
        present = sorted((row for row in rows if row[name] is not None), key=lambda row: row[name], reverse=descending)
        rows = present + [row for row in rows if row[name] is None]
    view = views.View(
        sort=[{"column": name, "descending": descending} for name, descending in keys.items()],
        where=[{"column": "n", "operator": ">=", "value": least}],
    )

    async with session(files) as work:
        page = await work.run(views.page, await work.open(handle), view, offset, 150)

    assert page == (rows[offset : offset + 150], len(rows))
