"""What chardet may choose from for responses and documents.

Left to choose from all, it takes repetitive Korean text for Big5 or Johab. It also ignores a declaration in markup that
names an encoding outside this list, so the list has those that pages commonly declare.
"""

LIKELY_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp949", "euc_kr", "cp932", "shift_jis", "euc_jp", "gb18030"),
    *("cp1250", "cp1251", "cp1252", "iso8859-1", "iso8859-2", "iso8859-15"),
]
