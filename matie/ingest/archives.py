"""Unpacking ZIP containers, DOCX and XLSX among them, within the limits."""

import io
import zlib
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from matie.ingest import limits
from matie.ingest.reader import ReadError


def open_zip(data: bytes, unpacked_limit: int = limits.UNPACKED_BYTES) -> ZipFile:
    # Counting directory entries first spares listing millions of them.
    limits.check(data.count(b"PK\x01\x02"), limits.ZIP_MEMBERS, "members")
    try:
        archive = ZipFile(io.BytesIO(data))
    except BadZipFile:
        raise ReadError("The file is truncated, or is not the type that its name says.") from None
    size = sum(member.file_size for member in archive.infolist())
    limits.check(size, unpacked_limit, "bytes when unpacked")
    return archive


def read_member(archive: ZipFile, member: ZipInfo, limit: int) -> bytes:
    if member.flag_bits & 1:
        raise ReadError("The file is encrypted. Unpack it with its password first.")
    # zipfile bounds its output for these two methods only.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ReadError("The file is packed with a method other than Deflate. Unpack it first.")
    limits.check(member.file_size, limit, "bytes when unpacked")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except (BadZipFile, EOFError, zlib.error) as error:
        raise ReadError(f"The packed data is damaged: {error}") from None
