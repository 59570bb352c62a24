"""The SQLite file: opening it, and reading and writing one paper."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matie.config import ConfigError
from matie.schema import Document, InputReport, Records
from matie.store.corrections import Correction
from matie.store.rows import DERIVED, Rows, derive
from matie.store.statements import KINDS, renamed

NAME = "matie.db"
VERSION = 1
APPLICATION_ID = int.from_bytes(b"mati")

REPORT_COLUMNS = "name, sha256, doi, title, status, reason"
_REPORT_FIELDS = tuple(InputReport.model_fields)


@dataclass(frozen=True)
class StoredPaper:
    """A file's extraction under the name that it has now, and the corrections made to it."""

    id: int
    report: InputReport
    document: Document
    found: Records
    corrections: list[Correction]


class Store:
    """An open `matie.db`. Changes belong inside `transaction`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.execute = connection.execute

    @classmethod
    @contextmanager
    def open(cls, folder: Path, *, write: bool = False, create: bool = False) -> Iterator["Store"]:
        """A writer must hold the folder's lock. A reader sees one state throughout."""
        path = folder / NAME
        if not create and not path.is_file():
            raise ConfigError(f"No {NAME} in {folder}. Make one with `matie extract --out`.")
        try:
            with closing(sqlite3.connect(path, isolation_level=None, timeout=10)) as connection:
                store = cls(connection)
                if not write:
                    store.execute("BEGIN")
                store._check(path, create)
                if not create and not store.meta("finished"):
                    raise ConfigError(f"The run in {folder} has not finished. Run it again first.")
                if write:
                    store._start_writing()
                yield store
                if write:
                    store._stop_writing()
        except sqlite3.DatabaseError as error:
            raise OSError(_explained(error, path)) from error

    def _check(self, path: Path, create: bool) -> None:
        if create and not self.value("SELECT count(*) FROM sqlite_master"):
            schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
            self.connection.executescript(
                f"BEGIN; {schema} PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {VERSION}; COMMIT;"
            )
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise ConfigError(f"matie did not write {path}. Choose another folder.")
        if (version := self.value("PRAGMA user_version")) != VERSION:
            raise ConfigError(
                f"{path} has schema {version}, and this matie reads {VERSION}. Upgrade matie."
            )

    def _start_writing(self) -> None:
        """With a write-ahead log, a commit per paper is cheap and readers do not block it."""
        self.execute("PRAGMA journal_mode = WAL")
        self.execute("PRAGMA synchronous = NORMAL")
        self.meta("revision")  # Once it has read, this connection keeps the log in use.

    def _stop_writing(self) -> None:
        """Leaves one plain file, unless someone else has it open."""
        self.execute("PRAGMA busy_timeout = 0")
        with suppress(sqlite3.OperationalError):
            self.execute("PRAGMA journal_mode = DELETE")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("BEGIN IMMEDIATE")
        with self.connection:
            yield

    def value(self, query: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(query, parameters).fetchone()
        return row[0] if row else None

    def meta(self, key: str) -> Any:
        return self.value("SELECT value FROM meta WHERE key = ?", key)

    def set_meta(self, key: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    def touch(self) -> None:
        """Marks every export as out of date."""
        self.set_meta("revision", os.urandom(8).hex())

    def reports(self, status: str | None = None) -> Iterator[InputReport]:
        query = f"SELECT {REPORT_COLUMNS} FROM documents WHERE status = coalesce(?, status)"
        for row in self.execute(f"{query} ORDER BY position", [status]):
            yield InputReport(**dict(zip(_REPORT_FIELDS, row, strict=True)))

    def in_order(self, columns: str, table: str, where: str = "1") -> sqlite3.Cursor:
        """Rows of `table`, called `t`, by input and then as they were stored."""
        return self.execute(
            f"SELECT {columns} FROM documents CROSS JOIN {table} AS t"
            f" ON t.document_id = documents.id WHERE {where} ORDER BY position, t.rowid"
        )

    def counts(self) -> dict[str, int]:
        """How many there are of each status of input, each kind of record, and more."""
        counts = dict.fromkeys(("ok", "failed", "skipped", *KINDS), 0)
        counts.update(self.execute("SELECT status, count(*) FROM documents GROUP BY status"))
        counts.update(self.execute("SELECT kind, count(*) FROM records GROUP BY kind"))
        queries = {
            "duplicates": "documents WHERE duplicate_of IS NOT NULL",
            "samples": "samples",
            "conflicts": "facts WHERE conflict",
            "corrections": "corrections",
            "dormant": "corrections WHERE id NOT IN (SELECT correction_id FROM verdicts)",
        }
        return counts | {k: self.value(f"SELECT count(*) FROM {q}") for k, q in queries.items()}

    def paper(self, name: str) -> StoredPaper | None:
        """None unless the file was read, whether or not it is a duplicate."""
        row = self.execute(
            "SELECT documents.id, report, document, records FROM documents"
            " JOIN extractions ON extractions.id = extraction_id WHERE name = ?",
            [name],
        ).fetchone()
        if not row or not row[2]:
            return None
        report = InputReport.model_validate_json(row[1])
        document = Document.model_validate_json(zlib.decompress(row[2]))
        found = Records.model_validate_json(zlib.decompress(row[3]))
        if report.document != name:
            report = report.model_copy(update={"document": name})
            document, found = document.model_copy(update={"path": name}), renamed(found, name)
        return StoredPaper(row[0], report, document, found, self.corrections(report))

    def corrections(self, report: InputReport) -> list[Correction]:
        """Those made to a file of this name or of this content."""
        query = "SELECT json FROM corrections WHERE document = ? OR sha256 = ? ORDER BY id"
        rows = self.execute(query, (report.document, report.sha256))
        return [Correction.model_validate_json(text) for (text,) in rows]

    def put_correction(self, correction: Correction) -> None:
        self.execute(
            "INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?)",
            (correction.id, correction.document, correction.sha256, correction.model_dump_json()),
        )

    def put_rows(self, document_id: int, rows: Rows | None) -> None:
        """Replaces all that follows from one paper."""
        for table in DERIVED:
            self.execute(f"DELETE FROM {table} WHERE document_id = ?", [document_id])
            if rows and (new := rows[table]):
                marks = ", ?" * len(new[0])
                self.connection.executemany(
                    f"INSERT INTO {table} VALUES ({document_id}{marks})", new
                )

    def derive_again(self, name: str) -> None:
        if paper := self.paper(name):
            self.put_rows(paper.id, derive(paper.document, paper.found, paper.corrections))


def _explained(error: sqlite3.DatabaseError, path: Path) -> str:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return (
            f"Cannot write {path}: {error}. Is the disk full? "
            "The work done so far is kept, and the same command goes on from there."
        )
    if code == sqlite3.SQLITE_NOTADB:
        return f"matie did not write {path}, or it is damaged. Choose another folder."
    if code == sqlite3.SQLITE_BUSY:
        return f"Another program is using {path}. Close it and try again."
    return f"{path}: {error}."
