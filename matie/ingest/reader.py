"""The base of all file readers."""

from matie.config import Registrable
from matie.schema import Document


class ReadError(ValueError):
    """A file cannot be read. The message says why, without the file's name."""


class DocumentReader(Registrable):
    """Reads one format. Register it under each extension that it takes, in lower case, no dot."""

    def read(self, data: bytes) -> Document:
        """The document in a file's bytes, without its path. Raises `ReadError` if there is none."""
        raise NotImplementedError


def decode(data: bytes, encoding: str = "utf-8-sig") -> str:
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise ReadError(
            f"The file is not {error.encoding.upper()} text (byte {error.start}). "
            "Save it again as UTF-8."
        ) from None
    except LookupError:
        raise ReadError(f"The file declares an unknown encoding, {encoding}.") from None
    if "\0" in text:
        raise ReadError("The file holds NUL bytes, so it is not UTF-8 text.")
    return text
