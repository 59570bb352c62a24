"""What the parts of a publisher's page are, judged by markup that all publishers use."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from matie.ingest.flow import REFERENCES
from matie.ingest.markup import Role
from matie.ingest.trees import Element

Purpose = Literal["furniture", "hidden", "notes", "abstract", "caption", "label", "sup", "sub"]

#: Words of a `class`, `id` or ARIA `role`, first match first.
_PURPOSES: tuple[tuple[Purpose, str], ...] = (
    ("sup", r"(?:^| )(?:sup|superscript)(?: |$)"),
    ("sub", r"(?:^| )(?:sub|subscript|inf)(?: |$)"),
    ("notes", r"(?:table|tbl|\btw)\S*?(?:foot|note|legend|fn\b)|footnotes?\b|\blegend\b"),
    ("abstract", r"(?:^| )abstract(?: |$)"),
    (
        "furniture",
        r"\b(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|toolbar|banner|contentinfo|footer"
        r"|complementary|search|cookies?|consent|share|social|advert\w*|related|recommended"
        r"|metrics|altmetric|tooltip|dropdown|drop-block|(?:alert)?dialog|toc|license|copyright"
        r"|references|ref-list|bibliography|cited-by|authors?|affiliations?|loa|ack|download"
        r"|tab-content|math-jax-preview)\b",
    ),
    (
        "hidden",
        r"(?:^| )(?:(?:visually-?|u-|is-)?hidden|(?:u-|mfp-)?hide|sr-only)(?: |$)|\bmodal\b",
    ),
    ("abstract", r"\babstract\b"),
    ("label", r"\b(?:label|number)(?: |$)"),
    ("caption", r"captions?\b"),
)
_PATTERNS = [(found, re.compile(pattern)) for found, pattern in _PURPOSES]
#: Longer ids are made from a section's title, whatever its words.
_PLAIN_ID = re.compile(r"[A-Za-z]+(?:[-_][A-Za-z]+)?|author-information.*")
_INVISIBLE = re.compile(r"display:\s*none|visibility:\s*hidden")
_RAISED = re.compile(r"vertical-align:\s*(sup|sub)")
_NOTE_LINK = re.compile(r"fn|foot|note", re.IGNORECASE)
_OTHER_LINK = re.compile(r"#[a-z_\-]*?(?:tab|tbl|fig|eq|sec|sch)", re.IGNORECASE)
_CITATION_LINK = re.compile(r"ref|cit|bib|#(?:b|r|cr)\d", re.IGNORECASE)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_APPENDAGE = re.compile(
    r"further reading|cited by|this article is cited by|citing (?:articles|literature)|comments"
    r"|(?:related|similar|recommended) (?:articles?|content)\b.*|about this article|author info.*"
    r"|rights and permissions|terms & conditions|acknowledge?ments?|metrics",
    re.IGNORECASE,
)
_PROSE_CELL = 600


def purpose(element: Element) -> Purpose | None:
    get = element.get
    found = _named_purpose(get("class"), get("role"))
    if not found and (name := get("id")) and _PLAIN_ID.fullmatch(name):
        found = _named_purpose(name, None)
    if found == "furniture":
        return found
    if style := get("style"):
        if _INVISIBLE.search(style):
            return "hidden"
        if element.tag == "span" and (raised := _RAISED.search(style)):
            return "sup" if raised[1] == "sup" else "sub"
    return "hidden" if get("aria-hidden") == "true" or get("hidden") is not None else found


@lru_cache(maxsize=4096)
def _named_purpose(names: str | None, role: str | None) -> Purpose | None:
    if not names and not role:
        return None
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_+", "-", f"{(names or '')[:500]} {role or ''}").lower()
    return next((found for found, pattern in _PATTERNS if pattern.search(words)), None)


def appendages(root: Element) -> Iterator[Element]:
    """The reference list, other papers' titles and the like, known by their headings."""
    for heading in root.iter(*_HEADINGS):
        title = next((text.strip() for text in heading.itertext() if text.strip()), "")
        if REFERENCES.fullmatch(title) or _APPENDAGE.fullmatch(title):
            ends = _HEADINGS[: _HEADINGS.index(heading.tag) + 1]
            for element in heading.itersiblings():
                if next(element.iter(*ends), None) is not None:
                    break
                yield element


def link_role(link: Element) -> Role | None:
    """Whether a link is a citation, a footnote mark, a button or ordinary text."""
    _, within_page, fragment = link.get("href", "#").partition("#")
    if not within_page and _is_button(link):
        return "skip"
    target = f"#{fragment}"
    hints = f"{target} {link.get('class', '')} {link.get('role', '')} {link.get('ref-type', '')}"
    if _NOTE_LINK.search(hints if link.get("href") else f"{hints} {link.get('id', '')}"):
        return "note"
    if link.getparent().tag == "sup" or (len(link) and next(link.iter("sup"), None) is not None):
        return "citation" if link.get("href") else None
    return "citation" if _CITATION_LINK.search(hints) and not _OTHER_LINK.match(target) else None


def _is_button(link: Element) -> bool:
    """A short link to another page that has a block to itself, such as "Full size image"."""
    parent = link.getparent()
    if parent.tag not in ("div", "p") or len(parent) > 1:
        return False
    alone = not (parent.text or "").strip() and not (link.tail or "").strip()
    in_cell = next(link.iterancestors("td", "th"), None) is not None
    return alone and not in_cell and len("".join(link.itertext())) < 60


def holds_data(table: Element) -> bool:
    """Whether a `<table>` is a table, rather than a way to lay out a page or an equation."""
    if table.get("role") in ("presentation", "none"):
        return False
    if table.find("caption") is not None:
        return True
    if re.search(r"equation|formula|eqn", table.get("class", "")):
        return False
    if (
        table.find("thead") is None
        and next(table.iterdescendants("table", "h1", "h2"), None) is not None
    ):
        return False
    rows = [
        [len("".join(cell.itertext()).strip()) for cell in row.iterchildren("td", "th")]
        for row in table.iter("tr")
    ]
    filled = [count for row in rows if (count := sum(map(bool, row)))]
    if len(filled) < 2 or max(filled) < 2:
        return bool(filled) and table.find("thead") is not None
    if next(table.iter("th"), None) is not None:
        return True
    linked = sum(len("".join(link.itertext())) for link in table.iter("a"))
    body = [size for row in rows if len(row) > 1 for size in row]
    return max(body) < _PROSE_CELL and linked < 0.7 * sum(body)
