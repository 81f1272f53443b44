//! Creating and upgrading a store's tables, while other processes may be doing the same.

use sqlx::{AssertSqlSafe, Executor};

use super::{Access, Database, OpenError, Transaction};

/// A set of tables that is versioned as one, apart from the application's own migrations.
///
/// Versions are kept in the table `hephkit_schema`, one row for each set. In each list of migrations, the one at index
/// `n` leads from version `n` to `n + 1`. A released one never changes.
#[derive(Debug, Clone, Copy)]
pub struct Schema {
    /// The set's name, such as `idempotency`. It goes into SQL as it is.
    pub name: &'static str,
    /// A table that every version has. It shows which of PostgreSQL's schemas holds the set.
    pub main_table: &'static str,
    /// The migrations for SQLite.
    pub sqlite: &'static [Migration],
    /// The migrations for PostgreSQL. Every table needs a primary key, or a publication would stop its updates.
    pub postgres: &'static [Migration],
}

/// A SQL script that leads to the next version.
#[derive(Debug, Clone, Copy)]
pub enum Migration {
    /// The tables cannot be used without it.
    Required(&'static str),
    /// The tables can be read without it, so [`Access::Read`] leaves it to the next writer.
    ForWriters(&'static str),
}

impl Database {
    /// Creates or upgrades the schema's tables in one transaction, as far as `access` allows.
    ///
    /// If they are up to date, this waits for no writer and needs no privilege but `SELECT` on `hephkit_schema`.
    pub async fn set_up(&self, schema: &Schema, access: Access) -> Result<(), OpenError> {
        #[cfg(feature = "postgres")]
        #[allow(irrefutable_let_patterns, reason = "it is the only variant without the feature `sqlite`")]
        if let Self::Postgres(server) = self {
            super::postgres::check_pooler(&server.pool).await?;
        }

        let mut reader = self.begin_read().await.map_err(OpenError::tables)?;
        let script = self.upgrade_script(&mut reader, schema, access).await?;
        reader.commit().await.map_err(OpenError::tables)?;
        if script.is_none() {
            return Ok(());
        }

        // Another process may have done it meanwhile, so look again under the lock.
        let mut writer = self.begin_write().await.map_err(OpenError::tables)?;
        writer.lock_schemas().await.map_err(OpenError::tables)?;
        if let Some(script) = self.upgrade_script(&mut writer, schema, access).await? {
            writer.run_script(script).await.map_err(OpenError::tables)?;
        }
        writer.commit().await.map_err(OpenError::tables)
    }

    /// The script that takes the tables to the latest version and notes that, if there is anything to do.
    async fn upgrade_script(
        &self,
        transaction: &mut Transaction,
        schema: &Schema,
        access: Access,
    ) -> Result<Option<String>, OpenError> {
        let (found, migrations, store) = match self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite(file) => (super::sqlite::version(transaction, schema).await?, schema.sqlite, file.name()),
            #[cfg(feature = "postgres")]
            Self::Postgres(server) => {
                (super::postgres::version(transaction, schema).await?, schema.postgres, server.name())
            }
        };
        if found == 0 && access != Access::Create {
            return Err(OpenError::Missing { store });
        }

        let name = schema.name;
        let known = migrations.len();
        let pending = usize::try_from(found).ok().and_then(|done| migrations.get(done..));
        let pending = pending.ok_or(OpenError::Newer { name, found, known })?;
        if pending.iter().all(|step| access == Access::Read && matches!(step, Migration::ForWriters(_))) {
            return Ok(None);
        }
        let steps: Vec<_> =
            pending.iter().map(|(Migration::Required(sql) | Migration::ForWriters(sql))| *sql).collect();
        Ok(Some(format!(
            "CREATE TABLE IF NOT EXISTS hephkit_schema (name TEXT PRIMARY KEY, version BIGINT NOT NULL);
            {}
            ;
            INSERT INTO hephkit_schema VALUES ('{name}', {known}) ON CONFLICT (name) DO UPDATE SET version = {known}",
            steps.join("\n;")
        )))
    }
}

impl Transaction {
    async fn lock_schemas(&mut self) -> sqlx::Result<()> {
        match self {
            // Its one writer holds the whole file.
            #[cfg(feature = "sqlite")]
            Self::Sqlite(_) => Ok(()),
            // The lock's number is "hephkit" in ASCII. The setting keeps "already exists, skipping" out of the log.
            #[cfg(feature = "postgres")]
            Self::Postgres(_) => {
                let lock = "SELECT pg_advisory_xact_lock(x'686570686b6974'::bigint);
                    SET LOCAL client_min_messages = warning";
                self.run_script(lock.into()).await
            }
        }
    }

    /// There is no deadline, since a migration may have to rewrite a large table.
    async fn run_script(&mut self, script: String) -> sqlx::Result<()> {
        match self {
            #[cfg(feature = "sqlite")]
            Self::Sqlite(transaction) => transaction.execute(AssertSqlSafe(script)).await.map(drop),
            #[cfg(feature = "postgres")]
            Self::Postgres(checkout) => checkout.connection().execute(AssertSqlSafe(script)).await.map(drop),
        }
    }
}
