"""CSV and TSV."""

import csv
import io
import re

from matie.ingest.reader import DocumentReader, decode
from matie.ingest.tables import Assembler, RawTable, Span
from matie.schema import Document


@DocumentReader.register("csv")
@DocumentReader.register("tsv")
class DelimitedReader(DocumentReader):
    def read(self, data: bytes) -> Document:
        text = decode(data)
        delimiter = max("\t;,", key=lambda d: sum(d in line for line in text.splitlines()))
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        titles = []
        while len(rows) > 1 and sum(map(bool, rows[0])) < 2:
            titles += rows.pop(0)
        if delimiter == ";":
            rows = [[re.sub(r"(?<=\d),(?=\d)", ".", cell) for cell in row] for row in rows]
        document = Assembler()
        document.add_raw(RawTable([list(map(Span, row)) for row in rows], caption=" ".join(titles)))
        return document.build()
