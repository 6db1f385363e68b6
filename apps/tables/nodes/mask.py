from apps.tables.relation import Relation, literal, quote, select_list
from apps.tables.sandbox import Sandbox
from apps.tables.wiring import TRANSFORM, TableOutput, TableParams, columns_param, transform
from apps.workflows.sdk import Context, UserError, node, param

GAP = r"[\p{Pd}\pZ.)]{0,3}"
KOREAN_PHONE = rf"\(?0(?:1[016789]|2|[3-6][1-5]|50\d|70){GAP}\d{{3,4}}{GAP}\d{{4}}"
PHONE = rf"\+\d(?:\(?{GAP}\(?\d){{8,13}}|{KOREAN_PHONE}|\(?\d{{3}}[-.)] ?\d{{3}}[-.]\d{{4}}"
# Longer numbers first, since a part of one can look like a shorter one.
PATTERNS = {
    "emails": (r"[\w.%+-]+@[\w-]+(?:\.[\w-]+)+", "[email]"),
    "cards": (rf"[3-69]\d{{3}}(?:{GAP}\d{{4}}){{3}}|3[47]\d\d{GAP}\d{{6}}{GAP}\d{{5}}", "[card]"),
    "residents": (rf"\d\d(?:0[1-9]|1[0-2])[0-3]\d{GAP}[1-8]\d{{6}}", "[id]"),
    "phones": (PHONE, "[phone]"),
}


class Params(TableParams):
    columns: list[str] = columns_param(("Text columns to mask", "가릴 텍스트 열"), min_length=1)
    phones: bool = param(("Phone numbers", "전화번호"), True)
    emails: bool = param(("Email addresses", "이메일 주소"), True)
    residents: bool = param(("Korean resident numbers", "주민등록번호"), True)
    cards: bool = param(("Card numbers", "카드 번호"), True)


@node(
    "table.mask",
    title=("Mask personal data", "개인정보 가리기"),
    ko="텍스트 속 전화번호, 이메일, 주민등록번호, 카드 번호를 가립니다. 이름과 주소는 가리지 않습니다.",
    icon="eye-off",
    keywords=("redact", "anonymise", "privacy", "pii", "phone", "email", "마스킹", "전화번호", "비식별", "익명"),
    summary=("columns",),
    **TRANSFORM,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Hide phone numbers, email addresses, resident numbers and card numbers in text. Names and addresses stay."""

    def masked(value: str) -> str:
        for kind, (pattern, mark) in PATTERNS.items():
            edge = r"[^\w.%+-]" if kind == "emails" else r"\D"
            whole, marked = literal(rf"(^|{edge})(?:{pattern})(\D|$)"), literal(rf"\1{mark}\2")
            # Twice, since a match takes the one character that may stand between two numbers.
            for _ in range(2 * getattr(params, kind)):
                value = f"regexp_replace({value}, {whole}, {marked}, 'g')"
        return value

    def sql(_: Sandbox, table: Relation) -> str:
        chosen = {table.find(name, "columns") for name in params.columns}
        for name in chosen:
            if table.kind(name) != "text":
                raise UserError(
                    f"“{name}” is not a text column. Remove the column, or change its type to text first.",
                    ko=f"“{name}”은(는) 텍스트 열이 아닙니다. 열을 빼거나 먼저 텍스트로 바꾸세요.",
                    field="columns",
                )
        columns = [(name, masked(quote(name)) if name in chosen else quote(name)) for name in table.types]
        return f"SELECT {select_list(columns)} FROM {table.sql}"

    return await transform(ctx, params, sql)
