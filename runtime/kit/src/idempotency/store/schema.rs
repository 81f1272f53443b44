//! The tables. A released migration never changes.

use crate::database::Migration::{self, Required};
use crate::database::Schema;

pub(super) const SCHEMA: Schema =
    Schema { name: "idempotency", main_table: "hephkit_idempotency", sqlite: SQLITE, postgres: POSTGRES };

const SQLITE: &[Migration] = &[
    Required(
        "
    CREATE TABLE hephkit_idempotency (
        scope TEXT NOT NULL,
        key TEXT NOT NULL,
        token BLOB NOT NULL,
        fingerprint BLOB NOT NULL,
        lease_until INTEGER,
        expires_at INTEGER NOT NULL,
        status INTEGER,
        headers BLOB,
        body BLOB,
        PRIMARY KEY (scope, key)
    ) STRICT;
    CREATE INDEX hephkit_idempotency_expiry ON hephkit_idempotency (expires_at)",
    ),
    // Work that is not a request gets scopes of its own. A record that could be either is kept as both.
    Required(
        "INSERT OR IGNORE INTO hephkit_idempotency
    SELECT char(31) || scope, key, token, fingerprint, lease_until, expires_at, status, headers, body
    FROM hephkit_idempotency WHERE status = 200 AND length(headers) = 0",
    ),
];

const POSTGRES: &[Migration] = &[
    Required(
        r#"
    CREATE TABLE hephkit_idempotency (
        scope text COLLATE "C" NOT NULL,
        key text COLLATE "C" NOT NULL,
        token bytea NOT NULL,
        fingerprint bytea NOT NULL,
        lease_until timestamptz,
        expires_at timestamptz NOT NULL,
        status integer,
        headers bytea,
        body bytea,
        PRIMARY KEY (scope, key)
    );
    CREATE INDEX hephkit_idempotency_expiry ON hephkit_idempotency (expires_at)"#,
    ),
    // Work that is not a request gets scopes of its own. A record that could be either is kept as both.
    Required(
        "INSERT INTO hephkit_idempotency
    SELECT chr(31) || scope, key, token, fingerprint, lease_until, expires_at, status, headers, body
    FROM hephkit_idempotency WHERE status = 200 AND length(headers) = 0 ON CONFLICT DO NOTHING",
    ),
    // A renewal that changed the record would fail a handler's transaction under `REPEATABLE READ` or stricter.
    Required(
        r#"
    CREATE TABLE hephkit_idempotency_renewals (
        token bytea PRIMARY KEY,
        scope text COLLATE "C" NOT NULL,
        key text COLLATE "C" NOT NULL,
        lease_until timestamptz NOT NULL
    )"#,
    ),
];
