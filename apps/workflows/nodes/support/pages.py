"""Reading HTML. Importing this is slow, so use `lazy.load`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from cssselect import SelectorError
from lxml import etree
from lxml.cssselect import CSSSelector

from apps.workflows.nodes.support.documents import malformed
from apps.workflows.sdk import UserError

if TYPE_CHECKING:
    from apps.workflows.nodes.parse_html import Field

UNSEEN = frozenset(["script", "style", "template", "noscript", "head", "svg"])
BLOCKS = frozenset(
    """address article aside blockquote br caption dd div dl dt figcaption figure footer form h1 h2 h3 h4 h5 h6 header
    hr li main nav ol option p pre section table tr ul""".split()  # noqa: SIM905
)
ADDRESSES = ("href", "src", "action")
MAX_SPAN = 100
_BREAK = "\0"  # no parsed text holds it
GAPS = dict.fromkeys(BLOCKS, _BREAK) | {"td": " ", "th": " "}
# An address that needs no resolving, or only its page's host before it. urljoin takes longer than the parsing.
_RESOLVED = re.compile(r"(https?://[\w.:-]+)?(?!//)(?=/)(/(?![./])[\w%~.-]*)+(\?[\w%&=.-]+)?")
_ORIGIN = re.compile(r"https?://[\w.:-]+(?=/|$)")


def parse(text: str) -> Any:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    # The parser mends sloppy markup, but past one of its limits it stops and would drop the rest.
    if fatal := parser.error_log.filter_from_fatals():
        raise malformed("HTML", fatal[0].message)
    return etree.Element("html") if root is None else root


def text_of(root: Any) -> str:
    """The text as a reader sees it, with a line for each block."""
    if not len(root):
        return " ".join((root.text or "").split())
    pieces = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        if tag in GAPS:
            pieces.append(GAPS[tag])
        if event == "end":
            if element is not root:
                pieces.append(element.tail)
        elif tag in UNSEEN and element is not root:
            walk.skip_subtree()
        else:
            pieces.append(element.text)
    lines = "".join(filter(None, pieces)).split(_BREAK)
    return "\n".join(filter(None, [" ".join(line.split()) for line in lines]))


def read_page(text: str, selector: str, fields: Sequence["Field"], base_url: str) -> dict[str, Any]:
    root = parse(text)
    base = absolute(base_url, next(iter(root.xpath("//base/@href")), ""))
    selectors = [(field, _compile(field.selector, "fields") if field.selector.strip() else None) for field in fields]
    items: list[dict[str, Any]] = []
    for element in _compile(selector, "selector")(root) if selector.strip() else [root] if fields else []:
        if fields:
            items.append({field.name: _take(element, field, select, base) for field, select in selectors})
        elif element.tag == "table":
            items += _rows(element)
        else:
            link = next((a.get("href") for a in element.iter("a") if "href" in a.attrib), None)
            items.append({"text": text_of(element), "link": link and absolute(base, link)})
    return {"title": " ".join((root.findtext(".//title") or "").split()), "text": text_of(root), "items": items}


def _compile(selector: str, field: str) -> CSSSelector:
    try:
        return CSSSelector(selector, translator="html")
    except (SelectorError, etree.XPathError) as error:
        raise UserError(
            f"“{selector}” is not a CSS selector: {error}.",
            ko=f"“{selector}”은(는) CSS 선택자가 아닙니다: {error}.",
            field=field,
        ) from error


def _take(item: Any, field: "Field", select: CSSSelector | None, base: str) -> str | None:
    element = next(iter(select(item)), None) if select else item
    if element is None:
        return None
    if not field.attribute:
        return text_of(element)
    value = element.get(field.attribute.lower())
    return absolute(base, value) if value is not None and field.attribute.lower() in ADDRESSES else value


def absolute(base: str, address: str) -> str:
    if simple := _RESOLVED.fullmatch(address):
        if simple[1]:
            return address
        if origin := _ORIGIN.match(base):
            return origin[0] + address
    with suppress(ValueError):
        return urljoin(base, address.strip())
    return address


def _rows(table: Any) -> list[dict[str, str | None]]:
    """A table's rows, named by its header rows. A merged cell's text fills each place that it covers."""
    rows = table.xpath("tr | thead/tr | tbody/tr | tfoot/tr")
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.xpath("th | td"):
            while column in grid[number]:
                column += 1
            covered = dict.fromkeys(range(column, column + _span(cell, "colspan")), text_of(cell))
            for line in grid[number : number + _span(cell, "rowspan")]:
                line.update(covered)
    in_body = (row.getparent().tag != "thead" and row.find("td") is not None for row in rows)
    headers = next((number for number, is_body in enumerate(in_body) if is_body), len(rows))
    names: list[str] = []
    for column in range(max((max(line, default=-1) + 1 for line in grid), default=0)):
        name = " ".join(" ".join(dict.fromkeys(line.get(column, "") for line in grid[:headers])).split())
        names.append(name if name and name not in names else f"{name or 'column'}_{column + 1}")
    return [{name: line.get(column) for column, name in enumerate(names)} for line in grid[headers:] if line]


def _span(cell: Any, attribute: str) -> int:
    value = cell.get(attribute, "").strip()[:6]
    return min(max(int(value), 1), MAX_SPAN) if value.isdecimal() else 1
