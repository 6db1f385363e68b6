"""Documents as blocks of text. Readers run in a process of their own; see `ingestion.reading`."""

from apps.common.errors import UserError

# By the file's extension: the module that reads it.
FORMATS = {
    "pdf": "pdf",
    "docx": "word",
    "pptx": "slides",
    "hwpx": "hwpx",
    "html": "html",
    "htm": "html",
    "md": "markdown",
    "markdown": "markdown",
    "txt": "plain",
    "text": "plain",
}
_OLDER = {"hwp": "HWPX", "doc": "DOCX", "ppt": "PPTX"}
_TABLES = ("csv", "tsv", "xls", "xlsx", "parquet")


def format_of(file_name: str) -> str:
    extension = file_name.rpartition(".")[2].strip().lower()
    if extension in FORMATS:
        return FORMATS[extension]
    if newer := _OLDER.get(extension):
        advice = f"Save it as {newer} or PDF.", f"{newer} 또는 PDF로 저장하세요."
    elif extension in _TABLES:
        advice = (
            "To search a table's rows, wire “Read table” into “Add to collection” in a workflow.",
            "표의 행을 검색하려면 워크플로에서 “표 읽기”를 “컬렉션에 추가”에 연결하세요.",
        )
    else:
        advice = (
            "Use PDF, DOCX, HWPX, PPTX, HTML, Markdown or text.",
            "PDF, DOCX, HWPX, PPTX, HTML, 마크다운, 텍스트를 쓰세요.",
        )
    raise UserError(
        f"This kind of file is not read as a document. {advice[0]}",
        ko=f"문서로 읽을 수 없는 형식입니다. {advice[1]}",
        code="document.format",
    )


def encrypted() -> UserError:
    return UserError(
        "The file is protected by a password or DRM. Save a copy without the protection, and upload that.",
        ko="암호 또는 DRM으로 보호된 파일입니다. 보호를 해제한 사본을 올리세요.",
        code="document.encrypted",
    )


def corrupt() -> UserError:
    return UserError(
        "The file is damaged, or is not what its extension says. Open it, save it again, and upload that.",
        ko="파일이 손상되었거나 확장자와 형식이 다릅니다. 파일을 열어 다시 저장한 뒤 올리세요.",
        code="document.corrupt",
    )


def too_large() -> UserError:
    return UserError(
        "The document is too large to read. Split it into several files.",
        ko="문서가 너무 커서 읽을 수 없습니다. 여러 파일로 나누세요.",
        code="document.too_large",
    )
