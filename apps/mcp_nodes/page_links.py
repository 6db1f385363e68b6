"""The links of a page, from the text by which the browser describes it."""

import re
from contextlib import suppress
from urllib.parse import urljoin

_ADDRESS = re.compile(r"^- Page URL: (\S+)", re.MULTILINE)
# The text is YAML: a line that holds a colon is in single quotes, and a name is a JSON string.
_LINK = re.compile(r"""^ *- ('?)link "((?:[^"\\\n]|\\.)*)".*\n +- /url: (["']?)(.+)\3$""", re.MULTILINE)


def page_links(text: str) -> list[dict[str, str]] | None:
    """None if the text describes no page."""
    if not (page := _ADDRESS.search(text)):
        return None
    links = []
    for quoted, title, _, address in _LINK.findall(text):
        with suppress(ValueError):
            link = urljoin(page[1], address)
            if link.startswith(("http://", "https://")) and not address.startswith("#"):
                title = re.sub(r'\\(["\\])', r"\1", title.replace("''", "'") if quoted else title)
                links.append({"title": title, "link": link})
    return links
