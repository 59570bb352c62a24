"""Files to documents, with one registered reader for each format."""

from matie.ingest.inputs import read, read_inputs
from matie.ingest.reader import DocumentReader, ReadError

__all__ = ["DocumentReader", "ReadError", "read", "read_inputs"]
