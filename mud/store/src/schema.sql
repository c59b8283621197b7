-- Format version 1, described in docs/mud-format.md.
-- Long columns come last, so that reading the others never follows overflow pages.

CREATE TABLE state (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    cursor INTEGER NOT NULL,
    checkpoint_time INTEGER,
    revision INTEGER NOT NULL,
    stamped_from INTEGER,
    asset_count INTEGER NOT NULL,
    row_count INTEGER NOT NULL
) STRICT;
INSERT INTO state VALUES (1, 0, NULL, 0, NULL, 0, 0);

-- Names are unique only between transactions, so the index cannot enforce it.
CREATE TABLE assets (
    key INTEGER PRIMARY KEY,
    parent INTEGER,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    kind TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    blobs BLOB NOT NULL,
    uses BLOB NOT NULL,
    data BLOB NOT NULL
) STRICT;
CREATE INDEX assets_by_name ON assets (parent, folded_name);
CREATE INDEX assets_by_kind ON assets (kind);
CREATE INDEX assets_without_blobs ON assets (kind) WHERE blobs = x'';

CREATE TABLE asset_rows (
    asset INTEGER NOT NULL,
    key INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    uses BLOB NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (asset, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE dependencies (
    asset INTEGER NOT NULL,
    used INTEGER NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (asset, used)
) STRICT, WITHOUT ROWID;
CREATE INDEX dependencies_by_used ON dependencies (used);

CREATE TABLE blobs (
    hash BLOB PRIMARY KEY,
    length INTEGER NOT NULL,
    stored_length INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE blob_chunks (
    hash BLOB NOT NULL,
    position INTEGER NOT NULL,
    length INTEGER NOT NULL,
    stored BLOB NOT NULL,
    PRIMARY KEY (hash, position)
) STRICT;

CREATE TABLE blob_owners (
    role INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    hash BLOB NOT NULL,
    PRIMARY KEY (role, owner, hash)
) STRICT, WITHOUT ROWID;
CREATE INDEX blob_owners_by_hash ON blob_owners (hash);

CREATE TABLE steps (
    id INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    origin INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    chunk_count INTEGER NOT NULL,
    label TEXT NOT NULL,
    note BLOB NOT NULL
) STRICT;

CREATE TABLE step_chunks (
    step INTEGER NOT NULL,
    position INTEGER NOT NULL,
    checksum BLOB NOT NULL,
    length INTEGER NOT NULL,
    stored BLOB NOT NULL,
    PRIMARY KEY (step, position)
) STRICT;

CREATE TABLE checkpoint_assets (
    key INTEGER PRIMARY KEY,
    checksum INTEGER NOT NULL,
    value BLOB NOT NULL
) STRICT;

CREATE TABLE checkpoint_rows (
    asset INTEGER NOT NULL,
    key INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    value BLOB NOT NULL,
    PRIMARY KEY (asset, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE stamps (
    asset INTEGER NOT NULL,
    key INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    start BLOB NOT NULL,
    PRIMARY KEY (asset, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX stamps_by_revision ON stamps (revision);

CREATE TABLE locals (
    name TEXT NOT NULL PRIMARY KEY,
    checksum INTEGER NOT NULL,
    value BLOB NOT NULL
) STRICT;
