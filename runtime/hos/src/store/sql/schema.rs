//! The tables. A released migration never changes; neither does the meaning of the JSON in `hos_entities.record`.

use hephkit::database::Migration::{ForWriters, Required};
use hephkit::database::Schema;

pub const SCHEMA: Schema = Schema {
    name: "hos",
    main_table: "hos_events",
    sqlite: &[Required(SQLITE_TABLES), ForWriters(SQLITE_INTAKE), ForWriters(ENTITY_INDEXES)],
    postgres: &[
        Required(POSTGRES_TABLES),
        ForWriters(PUBLISHABLE_CURSOR),
        ForWriters(POSTGRES_INTAKE),
        ForWriters(ENTITY_INDEXES),
    ],
};

const SQLITE_TABLES: &str = "
    CREATE TABLE hos_events (
        seq INTEGER PRIMARY KEY AUTOINCREMENT,
        event BLOB NOT NULL UNIQUE,
        place TEXT NOT NULL,
        occurred INTEGER NOT NULL,
        kept_since INTEGER NOT NULL,
        undeclared INTEGER NOT NULL,
        body BLOB NOT NULL
    ) STRICT;
    CREATE INDEX hos_events_kept_since ON hos_events (kept_since);
    CREATE INDEX hos_events_undeclared ON hos_events (seq) WHERE undeclared <> 0;
    CREATE TABLE hos_properties (place TEXT PRIMARY KEY, stamp INTEGER NOT NULL, previous INTEGER NOT NULL) STRICT;
    CREATE TABLE hos_entities (name TEXT NOT NULL UNIQUE, record TEXT NOT NULL) STRICT;
    CREATE TABLE hos_situations (
        ordinal INTEGER PRIMARY KEY,
        place TEXT NOT NULL,
        raised_at INTEGER NOT NULL,
        body TEXT NOT NULL
    ) STRICT;
    CREATE INDEX hos_situations_raised_at ON hos_situations (raised_at);
    CREATE TABLE hos_cursor (ordinal INTEGER NOT NULL) STRICT;
    INSERT INTO hos_cursor VALUES (0);
    CREATE TABLE hos_settings (name TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;
";

const POSTGRES_TABLES: &str = r#"
    CREATE TABLE hos_events (
        seq BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        event BYTEA NOT NULL UNIQUE,
        place TEXT NOT NULL,
        occurred BIGINT NOT NULL,
        kept_since BIGINT NOT NULL,
        undeclared BIGINT NOT NULL,
        body BYTEA NOT NULL
    );
    CREATE INDEX hos_events_kept_since ON hos_events (kept_since, seq);
    CREATE INDEX hos_events_undeclared ON hos_events (seq) WHERE undeclared <> 0;
    CREATE TABLE hos_properties (place TEXT PRIMARY KEY, stamp BIGINT NOT NULL, previous BIGINT NOT NULL);
    CREATE TABLE hos_entities (name TEXT COLLATE "C" PRIMARY KEY, record TEXT NOT NULL);
    CREATE TABLE hos_situations (
        ordinal BIGINT PRIMARY KEY,
        place TEXT NOT NULL,
        raised_at BIGINT NOT NULL,
        body TEXT NOT NULL
    );
    CREATE INDEX hos_situations_raised_at ON hos_situations (raised_at);
    CREATE TABLE hos_cursor (ordinal BIGINT NOT NULL);
    INSERT INTO hos_cursor VALUES (0);
    CREATE TABLE hos_settings (name TEXT PRIMARY KEY, body TEXT NOT NULL);
"#;

/// PostgreSQL refuses to update a published table whose rows it cannot identify. Here the one row is its own key: a new
/// column for that would stop every subscriber until it had the column too.
const PUBLISHABLE_CURSOR: &str = "ALTER TABLE hos_cursor REPLICA IDENTITY FULL";

/// `capability` is 0 in the rows of earlier releases, whose servers may go on writing during a deploy.
const SQLITE_INTAKE: &str = "
    ALTER TABLE hos_events ADD COLUMN capability INTEGER NOT NULL DEFAULT 0;
    DROP INDEX hos_events_undeclared;
    CREATE INDEX hos_events_waiting ON hos_events ((capability + undeclared), seq) WHERE undeclared <> 0;
    CREATE TABLE hos_refused (
        seq INTEGER PRIMARY KEY AUTOINCREMENT,
        digest BLOB NOT NULL UNIQUE,
        producer TEXT NOT NULL,
        origin TEXT NOT NULL,
        reason TEXT NOT NULL,
        kept_since INTEGER NOT NULL,
        body BLOB NOT NULL
    ) STRICT;
    CREATE INDEX hos_refused_kept_since ON hos_refused (kept_since);
";

const POSTGRES_INTAKE: &str = "
    ALTER TABLE hos_events ADD COLUMN capability BIGINT NOT NULL DEFAULT 0;
    DROP INDEX hos_events_undeclared;
    CREATE INDEX hos_events_waiting ON hos_events ((capability + undeclared), seq) WHERE undeclared <> 0;
    CREATE TABLE hos_refused (
        seq BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        digest BYTEA NOT NULL UNIQUE,
        producer TEXT NOT NULL,
        origin TEXT NOT NULL,
        reason TEXT NOT NULL,
        kept_since BIGINT NOT NULL,
        body BYTEA NOT NULL
    );
    CREATE INDEX hos_refused_kept_since ON hos_refused (kept_since);
";

/// `filing.rs` explains these.
const ENTITY_INDEXES: &str = r#"
    CREATE INDEX hos_entities_by_day ON hos_entities (substr(record, 12, 10), name)
        WHERE substr(record, 3, 5) = 'filed' AND substr(record, 12, 1) <> '"';
    CREATE INDEX hos_entities_in_conflict ON hos_entities (name) WHERE substr(record, 11, 1) = '!';
    CREATE INDEX hos_entities_unfiled ON hos_entities (name) WHERE substr(record, 3, 5) <> 'filed';
"#;
