"""Elsevier's full-text XML: an `xocs:doc`, bare or inside the API's response."""

from matie.ingest.entities import glyph_text
from matie.ingest.markup import Role, Walker, roles
from matie.ingest.reader import ReadError
from matie.ingest.tables import RawTable
from matie.ingest.trees import Element, children, descendants, name_of
from matie.schema import Document

_ARTICLES = ("article", "converted-article", "simple-article", "chapter", "book-review")
_TARGETS: dict[str, Role] = {
    "bib-reference": "citation",
    "table-footnote": "note",
    "footnote": "note",
}


def read_elsevier(root: Element) -> Document:
    article = root if name_of(root) in _ARTICLES else next(descendants(root, *_ARTICLES), root)
    walker = _Elsevier(article)
    for head in children(article, "head", "simple-head"):
        walker.document.add_marked("title", walker.joined(children(head, "title")))
        for abstract in children(head, "abstract"):
            walker.add(abstract, "abstract")
    bodies = list(children(article, "body", "sections"))
    if not bodies:
        _add_raw_text(root, walker, titled=article is not root)
    for body in bodies:
        walker.add(body)
    walker.document.leave_section()
    for floats in children(article, "floats"):
        walker.add(floats)
    return walker.document.build(doi=next((doi.text for doi in descendants(root, "doi")), None))


def _add_raw_text(root: Element, walker: Walker, *, titled: bool) -> None:
    """Old articles have one unstructured text in place of a body."""
    texts = list(descendants(root, "rawtext"))
    if not titled:
        core = [part for data in children(root, "coredata") for part in data]
        if not texts and not any(name_of(part) == "description" for part in core):
            raise ReadError("The Elsevier response holds no text of the article.")
        for part in core:
            if name_of(part) in ("title", "description"):
                walker.add(part, "title" if name_of(part) == "title" else "abstract")
    for text in texts:
        walker.add(text)


class _Elsevier(Walker):
    ROLES = roles(
        skip="label alt-text link float-anchor inline-figure acknowledgment bibliography",
        block="para simple-para note-para section list list-item def-description textbox",
        float="figure table footnote e-component",
        heading="section-title",
        caption="caption",
        sup="sup",
        sub="inf",
        math="math",
        symbol="hsp glyph",
        line="br vsp formula",
    )

    def __init__(self, article: Element) -> None:
        super().__init__()
        self._targets = {e.get("id"): _TARGETS[name_of(e)] for e in descendants(article, *_TARGETS)}

    def role(self, element: Element) -> Role | None:
        name = name_of(element)
        if name not in ("cross-ref", "cross-refs"):
            return self.ROLES.get(name)
        target = element.get("refid", "").partition(" ")[0]
        return self._targets.get(target, "citation" if target.lower().startswith("bib") else None)

    def symbol(self, element: Element) -> str:
        if name_of(element) == "glyph":
            return glyph_text(element.get("name", ""))
        hair_after_sign = (
            element.get("sp") in ("0.1", "0.10") and (element.tail or "")[:1].isdigit()
        )
        return "" if hair_after_sign else " "

    def add_table(self, element: Element) -> None:
        table = RawTable(
            label=self.joined(children(element, "label")),
            caption=self.joined(children(element, "caption")),
        )
        for group in children(element, "tgroup"):
            self.read_rows(group, table)
        for note in children(element, "legend", "source", "table-footnote"):
            table.notes += self.notes(note)
        self.document.add_raw(table)
