"""HTML in which a plain string can only ever be text."""

from __future__ import annotations

import html

from backcheck.report.wording import visible

_VOID = ("meta", "input")


class Markup(str):
    """Already HTML."""


def tag(element: str, /, *children: str, **attributes: object) -> Markup:
    """`class_` and `data_rule` are written `class` and `data-rule`."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{_escaped(str(value))}"'
        for name, value in attributes.items()
    )
    if element in _VOID:
        return Markup(f"<{element}{written}>")
    return Markup(f"<{element}{written}>{joined(*children)}</{element}>")


def joined(*children: str) -> Markup:
    return Markup("".join(c if isinstance(c, Markup) else _escaped(c) for c in children))


def lines(text: str) -> Markup:
    """With its line breaks, for a `pre`."""
    return Markup("\n".join(map(_escaped, text.split("\n"))))


def section(title: str, note: str, *content: Markup, **attributes: object) -> Markup:
    heading = (tag("h2", title), note and tag("p", note, class_="note"))
    return tag("section", *heading, *content, **attributes)


def _escaped(text: str) -> str:
    return html.escape(visible(text))
