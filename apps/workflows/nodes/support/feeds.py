"""Reading RSS and Atom. Importing this is slow, so use `lazy.load`."""

import io
import re
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urljoin

import feedparser

from apps.workflows.nodes.support import pages
from apps.workflows.nodes.support.documents import malformed

_END = re.compile(r"</(\w+:)?(rss|feed|RDF)\s*>")


def read_feed(text: str, base_url: str) -> dict[str, Any]:
    # Given text, feedparser would take it for an address or a file name, and open it.
    feed = feedparser.parse(
        io.BytesIO(text.strip().encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    # It forgives a stray ampersand, which real feeds have, but also a feed that was cut off.
    if not feed.get("version") or (feed.bozo and not _END.search(text)):
        reason = feed.get("bozo_exception") if feed.get("version") else None
        raise malformed("RSS/Atom", reason or " ".join(text[:200].split()))
    link = _join(base_url, feed.feed.get("link", ""))
    items = [_item(entry, base_url or link) for entry in feed.entries]
    return {"title": _text(feed.feed.get("title_detail")), "link": link, "items": items}


def _item(entry: Any, base_url: str) -> dict[str, Any]:
    title = _text(entry.get("title_detail"))
    link = _join(base_url, entry["link"]) if entry.get("link") else None
    return {
        "id": entry.get("id") or link or title,
        "title": title,
        "link": link,
        "published": _time(entry.get("published") or dict.get(entry, "updated")),
        "summary": _text(entry.get("summary_detail") or next(iter(entry.get("content", [])), None)),
        "author": entry.get("author"),
        "categories": [tag["term"] for tag in entry.get("tags", []) if tag.get("term")],
    }


def _join(base_url: str, link: str) -> str:
    with suppress(ValueError):
        return urljoin(base_url, link)
    return link


def _text(detail: Any) -> str:
    if not detail:
        return ""
    return pages.text_of(pages.parse(detail["value"])) if "html" in detail["type"] else detail["value"]


def _time(text: str | None) -> str | None:
    """ISO text, with a zone only if the feed gave one: feedparser's own reading takes Korean times for UTC."""
    if not text:
        return None
    zoned = re.sub(r"\s*\b[KJ]ST\b", " +0900", text.strip()).replace("-0000", "+0000")
    for read in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            return read(re.sub(r" ([+-]\d\d):(\d\d)$", r" \1\2", zoned)).isoformat()
    return text
