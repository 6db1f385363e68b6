"""XML as plain data. Importing this is slow, so use `lazy.load`."""

import re
from typing import Any

from lxml import etree

from apps.workflows.nodes.support.documents import malformed
from apps.workflows.sdk import UserError

_NAMES = re.compile(r"[\w-]+(\.[\w-]+)*")
_PREFIX = re.compile(r"\b[\w-]+:(?=\w)(?![^\[]*\])")


def parse_xml(text: str, language: str = "XML") -> Any:
    # The text is already decoded, whatever its declaration says. No entity can reach a file or the network.
    parser = etree.XMLParser(encoding="utf-8", resolve_entities="internal", remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(text.strip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise malformed(language, error.msg) from error


def read_xml(text: str, items_path: str) -> tuple[dict[str, Any], list[Any]]:
    """The whole document, and the elements that the path picks: a name, names with dots between, or XPath."""
    root = parse_xml(text)
    if "xmlns" in text:
        for element in root.iter(etree.Element):
            element.tag = _local(element.tag)
    found = _select(root, items_path.strip()) if items_path.strip() else []
    picked = dict.fromkeys(filter(etree.iselement, found))
    return {root.tag: _plain(root, picked)}, [picked[item] if etree.iselement(item) else item for item in found]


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
    return found if isinstance(found, list) else [found]


def _plain(element: Any, picked: dict[Any, Any]) -> Any:
    """Attributes are `@name`, a repeated child is a list, and text beside either is `#text`. Values stay text.

    The values of the elements in `picked` are left there.
    """
    value: Any = (element.text or "").strip()
    attributes = element.items()
    if attributes or len(element):
        has_text = bool(value)
        value = {f"@{_local(name)}": text for name, text in attributes}
        for child in element:
            tag, item = child.tag, _plain(child, picked)
            if tag not in value:
                value[tag] = item
            elif isinstance(value[tag], list):
                value[tag].append(item)
            else:
                value[tag] = [value[tag], item]
            has_text = has_text or bool((tail := child.tail) and not tail.isspace())
        if has_text:
            value["#text"] = "".join(element.itertext()).strip()
    if element in picked:
        picked[element] = value
    return value
