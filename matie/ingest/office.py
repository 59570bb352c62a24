"""The parts of a DOCX or XLSX file."""

import posixpath

from matie.ingest import limits
from matie.ingest.archives import open_zip, read_member
from matie.ingest.reader import ReadError
from matie.ingest.trees import Element, parse_xml


class Package:
    """An Office Open XML container, whose parts name each other by relationships."""

    def __init__(self, data: bytes, root_name: str, kind: str) -> None:
        self._archive = open_zip(data)
        self._members = {member.filename: member for member in self._archive.infolist()}
        size = sum(m.file_size for name, m in self._members.items() if name.endswith(".xml"))
        limits.check(size, limits.TEXT_BYTES, "bytes of XML when unpacked")
        self.main = self.related("").get("officeDocument", "")
        if root_name not in self.main:
            raise ReadError(f"The file is a ZIP archive but not {kind}.")

    def data(self, name: str) -> bytes:
        if name not in self._members:
            raise ReadError(f"The file is damaged: its part {name} is missing.")
        return read_member(self._archive, self._members[name], limits.TEXT_BYTES)

    def part(self, name: str | None) -> Element:
        """The root of a part, or an empty element for a part that the file does not have."""
        return parse_xml(self.data(name) if name else b"<none/>")

    def related(self, name: str) -> dict[str, str]:
        """The parts that the part `name` refers to, by id and by type."""
        folder, file = posixpath.split(name)
        index = posixpath.join(folder, "_rels", f"{file}.rels")
        return {
            key: posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            for link in self.part(index if index in self._members else None)
            for key in (link.get("Id"), link.get("Type", "").rpartition("/")[2])
        }


def attribute(element: Element | None, name: str) -> str | None:
    """An attribute in any namespace, of an element that may be missing."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), None)
