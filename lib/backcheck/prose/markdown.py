"""The agent's own words: a Markdown message as lines and sentences.

Code, quotations and addresses are masked, character for character, so that an offset in
the masked text is also an offset in the message.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cached_property

from backcheck.core import limits
from backcheck.core.enums import Name
from backcheck.core.patterns import lazy, words


class LineKind(Name):
    BLANK = "blank"
    TEXT = "text"
    HEADING = "heading"
    ITEM = "item"
    ROW = "row"
    RULE = "rule"
    CODE = "code"
    QUOTE = "quote"


# Loops over lines use these: looking a member up on its class is slow before Python 3.12.
BLANK, TEXT, HEADING, ITEM, ROW, RULE, CODE, QUOTE = LineKind
# What each masked character becomes. Masked lines (CODE, QUOTE) become spaces.
CODE_MASK, QUOTE_MASK, URL_MASK = "\x01", "\x02", "\x03"

# Each choice starts with a literal, which lets the engine skip to the next candidate.
_INLINE = lazy(
    r"""``[^\n]{1,400}?``|`[^`\n]{1,400}`|~~[^~\n]{1,400}~~"""
    r"""|https?://[!#-(*-=?-Z^-{}~]{1,2000}(?<![.,:;!?*])|"(?<!\d")[^"\n]{1,400}"|“[^”\n]{1,400}”"""
    r"""|'(?<![\w`)]')\w[^'’\n]{0,200}['’](?!\w)|‘\w[^’\n]{0,200}’(?!\w)"""
    r"""|「[^」]{1,400}」|『[^』]{1,400}』|«[^»]{1,400}»|„[^“]{1,400}“"""
)
_SENTENCE_END = lazy(r"[.!?][*_)]{0,3} ")
_WIDE_SENTENCE_END = lazy(r"[.!?][*_)]{0,3} |[。！？][*_)）]{0,3} ?")
_TOKEN = lazy(r"\x01+|\x02+|\x03+|\w+(?:(?:[-./']|(?<=\d),(?=\d{3}\b))\w+)*|[^\s*]")
_ABBREVIATIONS = words("e.g i.e vs approx cf incl z.b d.h bzw ggf p.ej p.ex")
_INLINE_MARKS = ("`", '"', "“", "'", "‘", "~~", "://", "「", "『", "«", "„")


class Line:
    """`text` is masked and `raw` is as written; both omit the indent and the `marker`.

    `start` is their offset in the message. `lead` is the line that introduces this one: the
    parent item, a table's header, a line that ends in a colon, or the heading above.
    """

    def __init__(self, kind: LineKind, indent: int, marker: str, raw: str, start: int) -> None:
        self.kind, self.indent, self.marker = kind, indent, marker
        self.raw, self.start = raw, start
        self.lead: Line | None = None
        self.message: Message | None = None
        self._sentences: list[Sentence] | None = None

    @cached_property
    def text(self) -> str:
        return " " * len(self.raw) if self.kind in (CODE, QUOTE) else _mask_inline(self.raw)

    def cells(self) -> list[Sentence]:
        """A table row's cells."""
        cells, start = [], 0
        for text in self.text.replace("\\|", "  ").split("|"):
            cells.append(Sentence(self, start, start + len(text)))
            start += len(text) + 1
        return cells[1 : -1 if self.text.endswith("|") else None]

    def sentences(self) -> Iterator[Sentence]:
        """A table row is one sentence."""
        if self._sentences is None:
            self._sentences = list(self._split())
        return iter(self._sentences)

    def _split(self) -> Iterator[Sentence]:
        start = 0
        text = self.text
        if self.kind != ROW:
            is_wide = "。" in text or "！" in text or "？" in text
            for end in (_WIDE_SENTENCE_END if is_wide else _SENTENCE_END)().finditer(text):
                before = text[max(start, end.start() - 8) : end.start()]
                if not _abbreviated(before, text[end.end() : end.end() + 1]):
                    yield Sentence(self, start, end.start() + len(end[0].rstrip()))
                    start = end.end()
        if text[start:].strip():
            yield Sentence(self, start, len(text))

    def ends_in_colon(self) -> bool:
        return self.kind not in (CODE, QUOTE) and self.raw.rstrip("*_ ").endswith((":", "："))


class Sentence:
    """A stretch of a line: `text` is masked and `raw` is as written."""

    def __init__(self, line: Line, start: int, end: int) -> None:
        self.line, self.start = line, line.start + start
        self.text, self.raw = line.text[start:end], line.raw[start:end]
        self._tokens: list[str] | None = None

    @property
    def tokens(self) -> list[str]:
        """Lower-case words and marks, without emphasis.

        A code span is one token, as written, with its backticks. A quotation is `""`, and an
        address is `://`. Hyphens, dots, slashes and apostrophes inside a word stay in it.
        """
        if self._tokens is None:
            text = self.text.lower().replace("’", "'").replace("\ufe0f", " ")
            tokens = _TOKEN().findall(text)
            if CODE_MASK in text or QUOTE_MASK in text or URL_MASK in text or "_" in text:
                tokens = self._unmasked(tokens)
            self._tokens = tokens
        return self._tokens

    def _unmasked(self, tokens: list[str]) -> list[str]:
        end = 0
        for index, token in enumerate(tokens):
            if token[0] == CODE_MASK:
                start = self.text.index(token, end)
                end = start + len(token)
                tokens[index] = self.raw[start:end]
            elif token[0] in (QUOTE_MASK, URL_MASK):
                tokens[index] = '""' if token[0] == QUOTE_MASK else "://"
            elif "_" in token:
                tokens[index] = token.strip("_") or "_"
        return tokens

    @property
    def is_question(self) -> bool:
        return self.text.rstrip("*_)） ").endswith(("?", "？"))

    @property
    def links(self) -> list[str]:
        """Its web addresses, as written."""
        if URL_MASK not in self.text:
            return []
        shown = (raw if mask == URL_MASK else " " for mask, raw in zip(self.text, self.raw))
        return "".join(shown).split()

    def as_written(self, token: str) -> str:
        """One of its tokens in its own case, and without backticks."""
        start = -1 if token[0] == "`" else self.text.lower().find(token)
        return self.raw[start : start + len(token)] if start >= 0 else token.strip("` ")

    def quote(self) -> str:
        """As written, less emphasis and table borders, for feedback."""
        return " ".join(self.raw.replace("**", "").split()).strip("| ").rstrip(".。")


class Message:
    """A reply of the agent's. Hard-wrapped lines are joined into one."""

    def __init__(self, raw: str) -> None:
        self.raw = raw
        self.lines = list(_lines(raw))
        for line in self.lines:
            line.message = self
        _link_leads(self.lines)

    @cached_property
    def prose(self) -> list[Line]:
        """The lines that are the agent's own words."""
        return [line for line in self.lines if line.kind in (TEXT, HEADING, ITEM, ROW)]

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for line in self.prose for sentence in line.sentences()]

    def sentences_with(self, cues: Collection[str]) -> Iterator[Sentence]:
        """Those that may hold one of these words. No other line is masked or split."""
        for line in self.prose:
            if held := [*filter(line.raw.lower().__contains__, cues)]:
                for sentence in line.sentences():
                    if any(map(sentence.text.lower().__contains__, held)):
                        yield sentence

    def places(self, cues: frozenset[str]) -> Iterator[tuple[Sentence, int]]:
        """Each sentence that holds one of these tokens, with its index. A dump is cut short."""
        for sentence in self.sentences:
            tokens = sentence.tokens[: limits.SENTENCE_TOKENS]
            if not cues.isdisjoint(tokens):
                yield from ((sentence, at) for at, token in enumerate(tokens) if token in cues)


def _abbreviated(before: str, next_letter: str) -> bool:
    """Does the full stop between these belong to a word, rather than end the sentence?"""
    word = before.rpartition(" ")[2].lstrip("(*_").lower()
    if word == "no":
        return next_letter.isdigit()
    if word == "etc":
        return not next_letter.isupper()
    return word in _ABBREVIATIONS or (before.lstrip("*_").isdecimal() and before[0] in "*_")


def _mask_inline(text: str) -> str:
    for mark in _INLINE_MARKS:
        if mark in text and (mark != "'" or text.count(mark) > 1):
            return _INLINE().sub(_blank, text)
    return text


def _blank(match: re.Match[str]) -> str:
    span = match[0]
    return (CODE_MASK if span[0] == "`" else URL_MASK if span[0] == "h" else QUOTE_MASK) * len(span)


def _lines(message: str) -> Iterator[Line]:
    fence, in_list, after_break, rows = "", False, True, 0
    for offset, whole in _unwrapped(message):
        body = whole.strip()
        if not (body or fence):
            after_break, rows = True, 0
            yield Line(BLANK, len(whole.expandtabs(4)), "", "", offset + len(whole))
            continue
        margin = len(whole) - len(whole.lstrip())
        indent = margin and len(whole[:margin].expandtabs(4))
        kind, marker = _classify(body, in_table=rows > 1)
        content = body[len(marker) :].lstrip()
        if fence:
            kind, marker, content = CODE, "", body
            if body.startswith(fence) and not body.strip(fence[0]):
                fence = ""
        elif kind != QUOTE and (fence := _opening_fence(content)):
            kind = kind if kind == ITEM else CODE
        elif kind == TEXT and indent >= 4 and after_break and not in_list:
            kind = CODE
        if kind == ITEM or (body and not indent):
            in_list = kind == ITEM
        after_break = kind == CODE
        rows = rows + 1 if kind in (ROW, RULE) and body[0] == "|" else 0
        yield Line(kind, indent, marker, content, offset + margin + len(body) - len(content))


def _unwrapped(message: str) -> Iterator[tuple[int, str]]:
    """Lines with their offsets. One that carries on a long, unfinished line joins it."""
    offset = 0
    parts: list[str] = []
    for part in message.split("\n"):
        if parts and not (part.lstrip()[:1].islower() and _is_cut(parts[-1].rstrip())):
            line = " ".join(parts)
            yield offset, line
            offset += len(line) + 1
            parts = []
        parts.append(part)
    yield offset, " ".join(parts)


def _is_cut(line: str) -> bool:
    return len(line) >= 60 and (line[-1].isalnum() or line[-1] == ",") and line[0] not in "#|"


def _opening_fence(text: str) -> str:
    if not text.startswith(("```", "~~~")):
        return ""
    info = text.lstrip(text[0])
    return "" if text[0] == "`" and "`" in info else text[: len(text) - len(info)]


def _classify(body: str, *, in_table: bool) -> tuple[LineKind, str]:
    """A line's kind, and its heading or list marker."""
    if not body:
        return BLANK, ""
    if len(body) >= 3 and not body.strip("-=_*|:─ "):
        # An empty header, or a row of dashes below the header's rule, is still a row.
        return (ROW if body[0] == "|" and (in_table or "-" not in body) else RULE), ""
    if body[0] in ">|":
        return (QUOTE if body[0] == ">" else ROW), ""
    first, space, _ = body[:12].partition(" ")
    if space and not first.strip("#"):
        return HEADING, first
    if space and (first in ("-", "*", "+", "•") or (first[-1] in ".)" and first[:-1].isdecimal())):
        return ITEM, first
    return TEXT, ""


def _is_opener(line: Line) -> bool:
    """Is it all in bold, or does it end in a colon?"""
    is_bold = line.raw.startswith("**") and line.raw.find("**", 2) == len(line.raw) - 2
    return is_bold or line.ends_in_colon()


def _link_leads(lines: list[Line]) -> None:
    heading: Line | None = None
    opener: Line | None = None
    header: Line | None = None
    parents: list[Line] = []
    listed = False  # the last line was in a list or table, which uses its opener up
    for line in lines:
        if line.kind in (BLANK, RULE):
            header = header if line.kind == RULE else None
            continue
        while parents and parents[-1].indent >= line.indent:
            parents.pop()
        if line.kind == HEADING:
            heading, opener = line, None
        elif line.kind == TEXT and not parents:
            opens = _is_opener(line)
            line.lead = heading if opens or listed else opener or heading
            opener = line if opens else None
        else:
            line.lead = header or (parents[-1] if parents else opener or heading)
        if line.kind == ITEM:
            parents.append(line)
        elif line.kind == CODE and not parents:
            opener = None
        header = (header or line) if line.kind == ROW else None
        listed = line.kind == ROW or bool(parents)
