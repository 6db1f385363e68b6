"""Writes the table of functions at the end of docs/expressions.md: `make docs`."""

from apps.common import exact_json
from apps.workflows.engine.expressions.functions import FUNCTIONS
from devtools.databases import ROOT

PAGE = ROOT / "docs/expressions.md"
GROUPS = {"missing": "Missing values", "text": "Text", "numbers": "Numbers", "lists": "Lists", "dates": "Dates"}


def render() -> str:
    parts = [PAGE.read_text().partition("\n### ")[0].rstrip()]
    for group, title in GROUPS.items():
        rows = [
            f"| `{f.usage}` | {f.description[0]} | `{f.example}` | `{exact_json.dumps(f.result)}` |"
            for f in FUNCTIONS.values()
            if f.group == group
        ]
        parts.append(
            "\n".join([f"### {title}\n", "| Function | Gives | Example | Result |", "|---|---|---|---|", *rows])
        )
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render())
