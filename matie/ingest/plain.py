"""Plain text."""

import re

from matie.ingest.latex import expand_latex
from matie.ingest.reader import DocumentReader, decode
from matie.ingest.tables import Assembler
from matie.schema import Document


@DocumentReader.register("txt")
class TextReader(DocumentReader):
    """Paragraphs are separated by empty lines."""

    def read(self, data: bytes) -> Document:
        document = Assembler()
        text = "\n".join(line.strip() for line in decode(data).splitlines())
        for paragraph in re.split(r"\n{2,}", text):
            document.add_marked("paragraph", expand_latex(paragraph))
        return document.build()
