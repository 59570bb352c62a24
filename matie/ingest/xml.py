"""Full-text XML, by its vocabulary."""

from matie.ingest.jats import read_jats
from matie.ingest.reader import DocumentReader, ReadError
from matie.ingest.trees import name_of, parse_xml
from matie.schema import Document


@DocumentReader.register("xml")
@DocumentReader.register("nxml")
class XmlReader(DocumentReader):
    """One JATS article, bare or wrapped in an API's response."""

    def read(self, data: bytes) -> Document:
        root = parse_xml(data)
        articles = list(root.iter("{*}article"))
        if len(articles) > 1:
            raise ReadError(f"The file holds {len(articles)} articles. Save each in its own file.")
        if not articles:
            raise ReadError(
                f"The XML is no JATS or Elsevier article: its root is <{name_of(root)}>."
            )
        return read_jats(articles[0])
