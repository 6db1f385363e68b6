"""The encoding of bytes that come with no word of it. Tables, documents and responses all ask here."""

import re
from itertools import islice

# A few words are too few to be sure of. Then the best of these is taken, since XGEN's users save in them.
_USUAL = ("cp949", "cp1252", "cp932")
_SURE = 0.3
_MOST_WORDS = 5000
# chardet expects prose, and a table is digits and the same few words. So it is shown each word that is not ASCII once,
# and the tags in which markup declares its encoding.
_TELLING = re.compile(
    rb"<\?xml[^<>]*+>|(?i:<meta[^<>]{0,100}charset[^<>]*+>)|(?:(?<![A-Za-z])[A-Za-z]{1,20}+)?[\x80-\xff][\x40-\xff]*"
)


def encoding_of(data: bytes) -> str | None:
    """A codec's name, or None if the bytes are not text. It is slow, so call it on a thread."""
    import chardet

    if b"\0" not in data[:4096]:  # UTF-16 has no such words
        data = b"".join(dict.fromkeys(word[0] + b" " for word in islice(_TELLING.finditer(data), _MOST_WORDS)))
    if not data:
        return "utf-8"
    ranked = chardet.detect_all(data, ignore_threshold=True, prefer_superset=True, compat_names=False)
    likely = (each for each in ranked if each["confidence"] >= _SURE or each["encoding"] in _USUAL)
    return next((each["encoding"] for each in likely), "cp1252")
