import pytest

from tests.harness import Flow

MASKED = {
    "연락처는010-1234-5678입니다": "연락처는[phone]입니다",
    "01012345678,010.123.4567/010 1234 5678 02–123–4567": "[phone],[phone]/[phone] [phone]",
    "(031) 123-4567, +82 10-1234-5678, +49 (30) 1234567, (415) 555-0100": "[phone], [phone], [phone], [phone]",
    "메일:mina.kim+a@example.co.kr로, b1@example.com.": "메일:[email]로, [email].",
    "900101-2345678 카드 4111-1111-1111-1111 4111111111111111": "[id] 카드 [card] [card]",
}
KEPT = ["주문 0000012345, 2026-11-02 12:30, 1,234,500원", "송장 601012345678901234", "+5점, 3.14159265", "", None]


def masking(rows, column):
    flow = Flow().add("rows", "table.from_list", items=rows).add("masked", "table.mask", columns=[column])
    return flow.output(rows="{{ masked.table.rows }}")


@pytest.mark.profile("embedded")
def test_personal_data_is_masked_and_other_numbers_and_columns_are_kept(api):
    rows = [{"주문": "010-1234-5678", "의견": text} for text in [*MASKED, *KEPT]]

    masked = api.outputs(masking(rows, "의견"))["rows"]

    assert masked == [{"주문": "010-1234-5678", "의견": text} for text in [*MASKED.values(), *KEPT]]
    assert "not a text column" in api.run(masking([{"n": 1012345678}], "n"))["error"]["message"]
