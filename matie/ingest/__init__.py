"""Files to documents, with one registered reader for each format."""

from matie.ingest.inputs import RawInput, count_files, list_inputs, read, read_input, read_inputs
from matie.ingest.reader import DocumentReader, ReadError

__all__ = [
    "DocumentReader",
    "RawInput",
    "ReadError",
    "count_files",
    "list_inputs",
    "read",
    "read_input",
    "read_inputs",
]
