"""JATS, as PubMed Central and Springer's API serve it."""

from matie.ingest.markup import Role, Walker, roles
from matie.ingest.tables import RawTable
from matie.ingest.trees import Element, children, descendants, name_of
from matie.schema import Document

_LINKS: dict[str | None, Role] = {"bibr": "citation", "table-fn": "note", "fn": "note"}


def read_jats(article: Element) -> Document:
    walker = _Jats()
    doi = None
    for meta in (
        m for front in children(article, "front") for m in children(front, "article-meta")
    ):
        for group in children(meta, "title-group"):
            walker.document.add_marked("title", walker.joined(children(group, "article-title")))
        for abstract in children(meta, "abstract"):
            walker.add(abstract, "abstract")
        ids = (i for i in children(meta, "article-id") if i.get("pub-id-type") == "doi")
        doi = next((walker.text(i) for i in ids), None)
    for part in children(article, "body", "back", "floats-group", "floats-wrap"):
        walker.document.leave_section()
        walker.add(part)
    return walker.document.build(doi=doi or None)


class _Jats(Walker):
    ROLES = roles(
        skip="ref-list label object-id graphic inline-graphic media alt-text long-desc "
        "permissions glossary ack kwd-group sec-meta",
        block="p sec list list-item def-item fig-group fn-group boxed-text disp-quote app notes "
        "table-wrap-group supplementary-material",
        heading="title",
        caption="caption",
        float="table-wrap array table fig fn",
        sup="sup",
        sub="sub",
        math="math",
        latex="tex-math",
        choice="alternatives",
        line="break disp-formula",
    )

    def role(self, element: Element) -> Role | None:
        name = name_of(element)
        return _LINKS.get(element.get("ref-type")) if name == "xref" else self.ROLES.get(name)

    def add_table(self, element: Element) -> None:
        table = RawTable(
            label=self.joined(children(element, "label")),
            caption=self.joined(children(element, "caption")),
        )
        grids = [
            grid
            for grid in element.iter("{*}table", "{*}tgroup", "{*}array")
            if next(children(grid, "thead", "tbody", "tr"), None) is not None
            and not any(name_of(outer) in ("td", "th", "entry") for outer in grid.iterancestors())
        ]
        for grid in grids:
            self.read_rows(grid, table)
        for foot in descendants(element, "table-wrap-foot"):
            for note in (n for p in foot for n in (p if name_of(p) == "fn-group" else [p])):
                table.notes += self.notes(note)
        self.document.add_raw(table)
