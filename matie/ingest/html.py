"""Publishers' web pages."""

import re

from lxml import etree

from matie.ingest.entities import PUBLISHER_ENTITIES
from matie.ingest.markup import Walker, roles
from matie.ingest.reader import DocumentReader, decode
from matie.ingest.tables import RawTable
from matie.ingest.trees import Element, children
from matie.schema import Document


@DocumentReader.register("html")
@DocumentReader.register("htm")
@DocumentReader.register("xhtml")
class HtmlReader(DocumentReader):
    def read(self, data: bytes) -> Document:
        text = re.sub(r"&(\w+);", lambda m: PUBLISHER_ENTITIES.get(m[1], m[0]), decode(data))
        parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
        walker = _Html()
        walker.add(etree.fromstring(text.encode(), parser))
        return walker.document.build()


class _Html(Walker):
    ROLES = roles(
        skip="head script style nav",
        block="p div li br",
        heading="h1 h2 h3 h4",
        table="table",
        sup="sup",
        sub="sub",
        math="math",
    )

    def add_table(self, element: Element) -> None:
        table = RawTable(caption=self.joined(children(element, "caption")))
        self.read_rows(element, table)
        self.document.add_raw(table)
