"""Brings the database in line with a run's inputs, one commit per paper."""

from functools import partial
from pathlib import PurePosixPath

from matie.schema import Document, InputReport
from matie.store.database import REPORT_COLUMNS, Store
from matie.store.duplicates import Copy, paper_key, settle
from matie.store.rows import Entry, Rows

#: Indexes on hashes are slow to keep up, so a first run builds them at its end.
_LATE_INDEXES = (
    ("samples", "id"),
    ("facts", "id"),
    ("facts", "sample_id"),
    ("records", "id"),
    ("records", "fact_id"),
    ("sources", "record_id"),
)
#: Extractions by other models, and those of files that have changed since.
_DELETE_OUTDATED = """
    DELETE FROM extractions WHERE fingerprint != ? OR (
        NOT EXISTS (SELECT 1 FROM documents WHERE extraction_id = extractions.id)
        AND json_extract(report, '$.document') IN (SELECT name FROM documents)
    )
"""


class Update:
    """`fingerprint` stands for the config, the models and the code that make the extractions.

    Nothing is removed before `finish`, so a run that stops early has only added work.
    """

    def __init__(self, store: Store, fingerprint: str) -> None:
        self._store, self._fingerprint = store, fingerprint
        store.execute("CREATE TEMP TABLE listed (name TEXT PRIMARY KEY, position INTEGER)")
        self._listed = 0

    def enlist(self, name: str) -> None:
        """Gives an input the next place in the exports."""
        self._store.execute("INSERT INTO listed VALUES (?, ?)", (name, self._listed))
        self._listed += 1

    def reuse(self, name: str, sha256: str) -> bool:
        """Whether these bytes were extracted before, under any name. If so, this input is done."""
        store = self._store
        row = store.execute(
            "SELECT id, id = (SELECT extraction_id FROM documents WHERE name = ?) FROM extractions"
            " WHERE sha256 = ? AND extension = ? AND fingerprint = ?",
            (name, *self._key(name, sha256)),
        ).fetchone()
        if row and not row[1]:
            with store.transaction():
                text = store.value("SELECT report FROM extractions WHERE id = ?", row[0])
                report = InputReport.model_validate_json(text)
                self._put(report.model_copy(update={"document": name}), row[0], None)
        return row is not None

    def put(self, entry: Entry) -> None:
        store, report = self._store, entry.report
        if not (entry.lasting and report.sha256):
            query = f"SELECT {REPORT_COLUMNS}, extraction_id FROM documents WHERE name = ?"
            if store.execute(query, [report.document]).fetchone() != (*_columns(report), None):
                with store.transaction():
                    self._put(report, None, None)
            return
        key = self._key(report.document, report.sha256)
        with store.transaction():
            store.execute(
                "INSERT OR IGNORE INTO extractions VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                (*key, report.model_dump_json(), entry.records, entry.document),
            )
            query = "SELECT id FROM extractions WHERE (sha256, extension, fingerprint) = (?, ?, ?)"
            self._put(report, store.value(query, *key), entry.rows)

    def finish(self) -> int:
        """Orders the papers and counts each once. Returns how many are no longer inputs.

        Their extractions are kept for as long as the fingerprint is the same.
        """
        store = self._store
        with store.transaction():
            gone = store.execute(
                "SELECT id, name FROM documents WHERE name NOT IN (SELECT name FROM listed)"
            ).fetchall()
            for document_id, name in gone:
                self._unsettle(name)
                store.put_rows(document_id, None)
                store.execute("DELETE FROM documents WHERE id = ?", [document_id])
            place = "(SELECT position FROM listed WHERE listed.name = documents.name)"
            moved = store.execute(
                f"UPDATE documents SET position = {place} WHERE position IS NOT {place}"
            ).rowcount
            if gone or moved or not store.meta("finished"):
                self._settle_duplicates()
                store.execute(_DELETE_OUTDATED, [self._fingerprint])
                for table, column in _LATE_INDEXES:
                    store.execute(
                        f"CREATE INDEX IF NOT EXISTS {table}_{column} ON {table}({column})"
                    )
                store.set_meta("finished", 1)
                store.touch()
        return len(gone)

    def _key(self, name: str, sha256: str) -> tuple[str, str, str]:
        return sha256, PurePosixPath(name).suffix.lower(), self._fingerprint

    def _put(self, report: InputReport, extraction_id: int | None, rows: Rows | None) -> None:
        store, name = self._store, report.document
        self._unsettle(name)
        document_id = store.execute(
            f"INSERT OR REPLACE INTO documents (id, {REPORT_COLUMNS}, extraction_id, paper)"
            " VALUES ((SELECT id FROM documents WHERE name = ?), ?, ?, ?, ?, ?, ?, ?, ?)",
            (name, *_columns(report), extraction_id, paper_key(report)),
        ).lastrowid
        assert document_id is not None
        if report.status == "ok" and (rows is None or store.corrections(report)):
            store.derive_again(name)
        else:
            store.put_rows(document_id, rows)
        store.set_meta("finished", 0)

    def _document(self, name: str) -> Document:
        paper = self._store.paper(name)
        assert paper
        return paper.document

    def _unsettle(self, name: str) -> None:
        self._store.execute(
            "UPDATE documents SET compared = 0"
            " WHERE paper = (SELECT paper FROM documents WHERE name = ?)",
            [name],
        )

    def _settle_duplicates(self) -> None:
        store = self._store
        groups = store.execute(
            "SELECT paper FROM documents WHERE paper IS NOT NULL GROUP BY paper"
            " HAVING NOT min(compared) AND (count(*) > 1 OR count(duplicate_of))"
        ).fetchall()
        for group in groups:
            before = dict(
                store.execute("SELECT name, duplicate_of FROM documents WHERE paper = ?", group)
            )
            copies = [
                Copy(paper.report, partial(self._document, name), bool(paper.corrections))
                for name in before
                if (paper := store.paper(name))
            ]
            for report, original in settle(copies):
                name = report.document
                store.execute(
                    "UPDATE documents SET status = ?, reason = ?, duplicate_of = ? WHERE name = ?",
                    (report.status, report.reason, original, name),
                )
                if original:
                    store.put_rows(
                        store.value("SELECT id FROM documents WHERE name = ?", name), None
                    )
                elif before[name]:
                    store.derive_again(name)
        store.execute("UPDATE documents SET compared = 1 WHERE NOT compared")


def _columns(report: InputReport) -> tuple[str | None, ...]:
    return report.document, report.sha256, report.doi, report.title, report.status, report.reason
