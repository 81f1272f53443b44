//! The journal's tables. A released migration never changes.
//!
//! `seq` is the order of appending, and `ordinal` that of publication. Times are microseconds since the epoch. The
//! queue has a row for each event that a destination has yet to acknowledge.

use hephkit::database::Migration::Required;
use hephkit::database::Schema;

pub const SCHEMA: Schema = Schema {
    name: "hos_journal",
    main_table: "hos_journal",
    sqlite: &[Required(SQLITE_TABLES)],
    postgres: &[Required(POSTGRES_TABLES)],
};

const SQLITE_TABLES: &str = "
    CREATE TABLE hos_journal (
        seq INTEGER PRIMARY KEY,
        ordinal INTEGER,
        published_at INTEGER,
        digest BLOB NOT NULL UNIQUE,
        tenant TEXT NOT NULL,
        subjects TEXT NOT NULL,
        body BLOB NOT NULL
    ) STRICT;
    CREATE INDEX hos_journal_unpublished ON hos_journal (seq) WHERE ordinal IS NULL;
    CREATE UNIQUE INDEX hos_journal_published ON hos_journal (ordinal) WHERE ordinal IS NOT NULL;
    CREATE TABLE hos_journal_head (id INTEGER PRIMARY KEY, ordinal INTEGER NOT NULL, clock_history TEXT) STRICT;
    INSERT INTO hos_journal_head VALUES (1, 0, NULL);
    CREATE TABLE hos_journal_destinations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        holder INTEGER NOT NULL DEFAULT 0,
        held_until INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    CREATE TABLE hos_journal_queue (
        destination INTEGER NOT NULL,
        ordinal INTEGER NOT NULL,
        attempts INTEGER NOT NULL DEFAULT 0,
        due INTEGER NOT NULL DEFAULT 0,
        set_aside INTEGER NOT NULL DEFAULT 0,
        failure TEXT,
        PRIMARY KEY (destination, ordinal)
    ) STRICT, WITHOUT ROWID;
";

const POSTGRES_TABLES: &str = "
    CREATE TABLE hos_journal (
        seq BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        ordinal BIGINT,
        published_at BIGINT,
        digest BYTEA NOT NULL UNIQUE,
        tenant TEXT NOT NULL,
        subjects TEXT NOT NULL,
        body BYTEA NOT NULL
    );
    CREATE INDEX hos_journal_unpublished ON hos_journal (seq) WHERE ordinal IS NULL;
    CREATE UNIQUE INDEX hos_journal_published ON hos_journal (ordinal) WHERE ordinal IS NOT NULL;
    CREATE TABLE hos_journal_head (id BIGINT PRIMARY KEY, ordinal BIGINT NOT NULL, clock_history TEXT);
    INSERT INTO hos_journal_head VALUES (1, 0, NULL);
    CREATE TABLE hos_journal_destinations (
        id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        holder BIGINT NOT NULL DEFAULT 0,
        held_until BIGINT NOT NULL DEFAULT 0
    );
    CREATE TABLE hos_journal_queue (
        destination BIGINT NOT NULL,
        ordinal BIGINT NOT NULL,
        attempts BIGINT NOT NULL DEFAULT 0,
        due BIGINT NOT NULL DEFAULT 0,
        set_aside BIGINT NOT NULL DEFAULT 0,
        failure TEXT,
        PRIMARY KEY (destination, ordinal)
    );
";
