"""Hancom's OWPML (KS X 6101). It records no page breaks."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from apps.search.chunking import Block
from apps.search.readers import corrupt, encrypted
from apps.search.readers.archives import open_archive, table_text
from apps.search.readers.plain import paragraph

_SECTION = re.compile(r"Contents/section(\d+)\.xml")
_LEFT_OUT = ("header", "footer", "hiddenComment", "parameters")
_MARKS = {"lineBreak": "\n", "tab": " ", "nbSpace": " ", "fwSpace": " ", "hyphen": "-"}


def read(path: Path) -> Iterator[Block]:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    with open_archive(path) as archive:
        names = archive.namelist()
        if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise encrypted()
        sections = sorted((int(found[1]), name) for name in names if (found := _SECTION.fullmatch(name)))
        if not sections:
            raise corrupt()
        levels = {
            style.get("id"): int(outline[1])
            for style in etree.fromstring(archive.read("Contents/header.xml"), parser).iter("{*}style")
            if (outline := re.fullmatch(r"Outline ([1-3])", style.get("engName", "")))
        }
        for _, name in sections:
            for element in etree.fromstring(archive.read(name), parser).iterchildren("{*}p"):
                own, *nested = _texts(element)
                level = levels.get(element.get("styleIDRef"))
                yield Block(own, level=level) if level else paragraph(own)
                yield from map(paragraph, nested)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _texts(element: Any) -> list[str]:
    """A paragraph's own text, then that of the tables, text boxes and notes anchored in it."""
    texts = [""]

    def walk(parent: Any) -> None:
        for child in parent:
            name = _name(child)
            if name == "t":
                texts[0] += _characters(child)
            elif name == "p":
                texts.extend(_texts(child))
            elif name == "tbl":
                texts.extend(_inside(caption) for caption in child.iterchildren("{*}caption"))
                rows = child.iterchildren("{*}tr")
                texts.append(table_text(map(_inside, row.iterchildren("{*}tc")) for row in rows))
            elif name not in _LEFT_OUT:
                walk(child)

    walk(element)
    return texts


def _inside(element: Any) -> str:
    return " ".join(_texts(element))


def _characters(element: Any) -> str:
    text, deleted = element.text or "", False
    for mark in element:
        deleted = {"deleteBegin": True, "deleteEnd": False}.get(_name(mark), deleted)
        text += "" if deleted else _MARKS.get(_name(mark), "") + (mark.tail or "")
    return text
