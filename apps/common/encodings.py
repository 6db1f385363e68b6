"""What chardet may choose from: what our users' programs save in. With more, short Korean text is taken for Big5."""

LIKELY_ENCODINGS = [
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp949",
    "cp1252",
    "cp932",
    "gb18030",
]
