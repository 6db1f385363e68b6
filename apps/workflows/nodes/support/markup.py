"""XML as plain data. Importing this is slow, so use `lazy.load`."""

import re
from typing import Any

from lxml import etree

from apps.workflows.nodes.support.documents import malformed
from apps.workflows.sdk import UserError

_NAMES = re.compile(r"[\w-]+(\.[\w-]+)*")
_PREFIX = re.compile(r"\b[\w-]+:(?=\w)(?![^\[]*\])")


def read_xml(text: str, items_path: str) -> tuple[dict[str, Any], list[Any]]:
    """The whole document, and the elements that the path picks: a name, names with dots between, or XPath."""
    # The text is already decoded, whatever its declaration says. No entity can reach a file or the network.
    parser = etree.XMLParser(encoding="utf-8", resolve_entities="internal", remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(text.strip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise malformed("XML", error.msg) from error
    for element in root.iter(etree.Element):
        element.tag = _local(element.tag)
    return {root.tag: _plain(root)}, _select(root, items_path.strip()) if items_path.strip() else []


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _select(root: Any, path: str) -> list[Any]:
    path = _PREFIX.sub("", path)
    try:
        found = root.xpath("//" + path.replace(".", "/") if _NAMES.fullmatch(path) else path, smart_strings=False)
    except (etree.XPathError, ValueError) as error:
        raise UserError(
            f"“{path}” is neither an element's name nor XPath: {error}.",
            ko=f"“{path}”은(는) 요소 이름도 XPath도 아닙니다: {error}.",
            field="items_path",
        ) from error
    return [_plain(item) if etree.iselement(item) else item for item in (found if isinstance(found, list) else [found])]


def _plain(element: Any) -> Any:
    """Attributes are `@name`, a repeated child is a list, and text beside either is `#text`. Values stay text."""
    if len(element) == 0 and not element.attrib:
        return (element.text or "").strip()
    children: dict[str, list[Any]] = {}
    for child in element:
        children.setdefault(child.tag, []).append(_plain(child))
    value = {f"@{_local(name)}": text for name, text in element.attrib.items()}
    value |= {name: found[0] if len(found) == 1 else found for name, found in children.items()}
    if (element.text or "").strip() or any((child.tail or "").strip() for child in element):
        value["#text"] = "".join(element.itertext()).strip()
    return value
