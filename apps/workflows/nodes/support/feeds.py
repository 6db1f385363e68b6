"""Reading RSS and Atom. Importing this is slow, so use `lazy.load`."""

import re
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from html import escape, unescape
from html.entities import html5
from typing import Any

from lxml import etree

from apps.workflows.nodes.support import pages
from apps.workflows.nodes.support.documents import malformed
from apps.workflows.nodes.support.markup import parse_xml
from apps.workflows.sdk import UserError

ROOTS = ("rss", "feed", "RDF")
# The namespaces whose elements say something of an entry. Others, such as media:title, are about something else.
OWN = re.compile(r"w3\.org/2005/Atom|purl\.org/(atom|rss|dc)/")
_END = re.compile(r"</(\w+:)?(rss|feed|RDF)\s*>")
_SLOPPY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#\d+;|#x[\da-fA-F]+;)(\w+;)?|<(?![A-Za-z_/!?])", re.DOTALL)
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_TEXTS = re.compile(r"(<(title|description|summary|content:encoded)>)(.*?)(?=</\2>|\Z)", re.DOTALL)
_HTML = re.compile(r"<(?=[A-Za-z/!])|&(?=#?\w+;)")
_TAGGED = re.compile(r"</[A-Za-z]\w*>|<br ?/?>")
_KOREAN_ZONE = re.compile(r"\s*\b[KJ]ST\b")
_SPACED_OFFSET = re.compile(r" ([+-]\d\d):(\d\d)$")

Fields = dict[str, list[Any]]


def read_feed(text: str, base_url: str) -> dict[str, Any]:
    root = _parse(text)
    names = _Names(root.nsmap.get(None))
    if etree.QName(root).localname not in ROOTS:
        raise malformed("RSS/Atom", " ".join(text[:200].split()))
    channel = next(root.iterchildren("{*}channel"), root)
    head = names.fields(channel)
    link = _link(head, base_url) or ""
    items = [
        _item(names.fields(entry), base_url or link) for entry in root.iter("{*}item", "{*}entry") if names[entry.tag]
    ]
    return {"title": _title(head), "link": link, "items": items}


def _parse(text: str) -> Any:
    with suppress(UserError):
        return parse_xml(text, "RSS/Atom")
    # Real feeds have stray ampersands and HTML in their texts. One that was cut off must not pass for whole.
    if not _END.search(text):
        start = " ".join(text[:200].split())
        raise UserError(
            f"This is not valid RSS or Atom: it is empty, cut off or another kind of document. It begins: “{start}”",
            ko=f"올바른 RSS나 Atom이 아닙니다. 비었거나 잘렸거나 다른 종류의 문서입니다. 시작 부분: “{start}”",
            code="parse.malformed",
            field="source",
        )
    mended = _SLOPPY.sub(_mend, _CONTROLS.sub("", text))
    with suppress(UserError):
        return parse_xml(mended, "RSS/Atom")
    return parse_xml(_TEXTS.sub(_as_text, mended), "RSS/Atom")


def _mend(found: re.Match[str]) -> str:
    if found[0].startswith("<!"):
        return found[0]
    return escape(html5.get(found[1] or "", found[0]), quote=False)


def _as_text(found: re.Match[str]) -> str:
    return found[0] if "<![CDATA[" in found[3] else found[1] + found[3].replace("<", "&lt;")


class _Names(dict[str, str]):
    """Each tag's name without its namespace, or "" for a foreign one."""

    def __init__(self, default: str | None) -> None:
        self.default = ("", f"{{{default}")

    def __missing__(self, tag: str) -> str:
        namespace, _, name = tag.rpartition("}")
        return self.setdefault(tag, name if namespace in self.default or OWN.search(namespace) else "")

    def fields(self, element: Any) -> Fields:
        found: Fields = {}
        for child in element:
            found.setdefault(self[child.tag], []).append(child)
        return found


def _item(fields: Fields, base_url: str) -> dict[str, Any]:
    title, link = _title(fields), _link(fields, base_url)
    author = _first(fields, "author", "creator")
    return {
        "id": _plain(_first(fields, "guid", "id")) or link or title,
        "title": title,
        "link": link,
        "published": _time(_plain(_first(fields, "pubDate", "published", "issued", "date", "updated", "modified"))),
        "summary": _summary(_first(fields, "description", "summary", "encoded", "content")),
        "author": (author.findtext("{*}name") if author is not None and len(author) else _plain(author)) or None,
        "categories": [
            term
            for name in ("category", "subject")
            for one in fields.get(name, ())
            if (term := one.get("term") or _plain(one))
        ],
    }


def _first(fields: Fields, *names: str) -> Any:
    for name in names:
        for element in fields.get(name, ()):
            if len(element) or (element.text and not element.text.isspace()):
                return element
    return None


def _plain(element: Any) -> str:
    if element is None:
        return ""
    return ("".join(element.itertext()) if len(element) else element.text or "").strip()


def _title(fields: Fields) -> str:
    element = _first(fields, "title")
    text = " ".join(_plain(element).split())
    if "<" not in text and "&" not in text:
        return text
    if "html" in element.get("type", "") or _TAGGED.search(text):
        return _summary(element)
    # A headline such as “<Dune> opens” is no HTML, though RSS feeds often escape their entities twice.
    return text if "Atom}" in element.tag else re.sub(r"&#?\w+;", lambda entity: unescape(entity[0]), text)


def _summary(element: Any) -> str:
    if element is None:
        return ""
    if len(element):
        return pages.text_of(pages.parse(etree.tostring(element, encoding=str, with_tail=False).partition(">")[2]))
    if "Atom}" in element.tag and "html" not in element.get("type", ""):
        return element.text.strip()
    return pages.text_of(pages.parse(element.text)) if _HTML.search(element.text) else " ".join(element.text.split())


def _link(fields: Fields, base_url: str) -> str | None:
    for element in fields.get("link", ()):
        if element.get("rel", "alternate") == "alternate" and (link := element.get("href") or _plain(element)):
            return pages.absolute(pages.absolute(base_url, element.base) if element.base else base_url, link)
    guid = _plain(_first(fields, "guid"))
    return (
        guid if guid.startswith(("http://", "https://")) and fields["guid"][0].get("isPermaLink") != "false" else None
    )


def _time(text: str) -> str | None:
    """ISO text, with a zone only if the feed gave one."""
    if not text:
        return None
    zoned = _SPACED_OFFSET.sub(r" \1\2", _KOREAN_ZONE.sub(" +0900", text).replace("-0000", "+0000"))
    for read in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            return read(zoned).isoformat()
        except (ValueError, OverflowError):
            continue
    return text
