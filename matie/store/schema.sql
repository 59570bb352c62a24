-- docs/database.md describes these tables. Raise VERSION in database.py with any change.

CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    position INTEGER,
    sha256 TEXT,
    doi TEXT,
    title TEXT,
    status TEXT NOT NULL,
    reason TEXT,
    duplicate_of TEXT,
    extraction_id INTEGER REFERENCES extractions,
    paper TEXT,
    compared INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX documents_position ON documents (position);
CREATE INDEX documents_paper ON documents (paper);
CREATE INDEX documents_extraction ON documents (extraction_id);

CREATE TABLE samples (
    document_id INTEGER NOT NULL REFERENCES documents,
    id TEXT NOT NULL,
    name TEXT,
    composition_id TEXT,
    json TEXT NOT NULL
);
CREATE INDEX samples_document ON samples (document_id);

CREATE TABLE facts (
    document_id INTEGER NOT NULL REFERENCES documents,
    id TEXT NOT NULL,
    sample_id TEXT,
    property TEXT NOT NULL,
    value REAL,
    min REAL,
    max REAL,
    uncertainty REAL,
    unit TEXT,
    conditions TEXT NOT NULL,
    confidence REAL NOT NULL,
    conflict INTEGER NOT NULL,
    json TEXT NOT NULL
);
CREATE INDEX facts_document ON facts (document_id);

CREATE TABLE records (
    document_id INTEGER NOT NULL REFERENCES documents,
    id TEXT NOT NULL,
    kind TEXT NOT NULL,
    sample_id TEXT,
    fact_id TEXT,
    confidence REAL NOT NULL,
    extractor TEXT NOT NULL,
    review TEXT,
    json TEXT NOT NULL
);
CREATE INDEX records_document ON records (document_id, kind);

CREATE TABLE sources (
    document_id INTEGER NOT NULL REFERENCES documents,
    record_id TEXT NOT NULL,
    table_index INTEGER,
    cells TEXT,
    block INTEGER,
    start INTEGER,
    "end" INTEGER,
    page INTEGER,
    quote TEXT NOT NULL
);
CREATE INDEX sources_document ON sources (document_id);

CREATE TABLE corrections (
    id TEXT PRIMARY KEY,
    document TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    json TEXT NOT NULL
);
CREATE INDEX corrections_document ON corrections (document);
CREATE INDEX corrections_sha256 ON corrections (sha256);

CREATE TABLE verdicts (
    document_id INTEGER NOT NULL REFERENCES documents,
    correction_id TEXT NOT NULL REFERENCES corrections,
    record_id TEXT,
    kind TEXT NOT NULL,
    model_was_right INTEGER
);
CREATE INDEX verdicts_document ON verdicts (document_id);

CREATE VIEW compositions AS
SELECT document_id, id, sample_id, confidence, review,
    json_extract(json, '$.sample') AS sample,
    json_extract(json, '$.basis') AS basis,
    json_extract(json, '$.determination') AS determination,
    json_extract(json, '$.complete') AS complete
FROM records WHERE kind = 'compositions';

CREATE VIEW constituents AS
SELECT document_id, records.id AS composition_id, part.key AS constituent, part.value AS percent
FROM records, json_each(records.json, '$.constituents') AS part WHERE kind = 'compositions';

CREATE VIEW properties AS
SELECT document_id, id, sample_id, fact_id, confidence, review,
    json_extract(json, '$.property') AS property,
    json_extract(json, '$.value') AS value,
    json_extract(json, '$.min') AS min,
    json_extract(json, '$.max') AS max,
    json_extract(json, '$.uncertainty') AS uncertainty,
    json_extract(json, '$.unit') AS unit,
    json_extract(json, '$.printed') AS printed,
    json_extract(json, '$.material') AS material,
    json_extract(json, '$.composition_id') AS composition_id,
    json_extract(json, '$.conditions') AS conditions
FROM records WHERE kind = 'properties';

-- The rest is matie's own bookkeeping.

CREATE TABLE meta (key TEXT PRIMARY KEY, value NOT NULL);

CREATE TABLE extractions (
    id INTEGER PRIMARY KEY,
    sha256 TEXT NOT NULL,
    extension TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    report TEXT NOT NULL,
    records BLOB,
    document BLOB,
    UNIQUE (sha256, extension, fingerprint)
);

CREATE TABLE pages (
    document_id INTEGER PRIMARY KEY REFERENCES documents,
    listing TEXT NOT NULL,
    detail BLOB NOT NULL
);
