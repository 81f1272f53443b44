//! Finding a store's tables, which belong in the first schema of the `search_path`.
//!
//! PostgreSQL would take them from any schema on the path, so two deployments could share a store without knowing it.

use crate::database::{OpenError, Queryable, Schema, Transaction, values};

/// The schemas on the path that the role can use, each with whether it has the table `$1`, and `hephkit_schema`.
const SCHEMAS: &str = "
    SELECT quote_ident(nspname),
        EXISTS (SELECT FROM pg_class WHERE relnamespace = pg_namespace.oid AND relname = $1::name),
        EXISTS (SELECT FROM pg_class WHERE relnamespace = pg_namespace.oid AND relname = 'hephkit_schema')
    FROM unnest(current_schemas(false)) WITH ORDINALITY AS path (nspname, position) JOIN pg_namespace USING (nspname)
    ORDER BY position";

/// The path's first name, if PostgreSQL skips it. A missing `$user` is meant to be skipped, so then it is the second.
const SKIPPED: &str = r#"
    SELECT written FROM
        regexp_replace(current_setting('search_path'),
            CASE WHEN current_schema() = current_user THEN '^' ELSE '^\s*"*\$user"*\s*,' END, '') AS path,
        btrim(substring(path FROM '^\s*("[^"]*"|[^,]*)')) AS written,
        LATERAL (SELECT CASE WHEN written LIKE '"%' THEN btrim(written, '"') ELSE lower(written) END) AS first (name)
    WHERE first.name NOT IN ('$user', '') AND first.name::name IS DISTINCT FROM current_schema()"#;

/// The version of the schema's tables, or 0 if there are none.
pub async fn version(transaction: &mut Transaction, schema: &Schema) -> Result<i64, OpenError> {
    if let Some((skipped,)) = transaction.query::<(String,)>(SKIPPED, []).await.map_err(OpenError::tables)?.pop() {
        let cause = format!(
            "the search_path starts with the schema {skipped}, which does not exist or which this role may not use: \
             create it, grant USAGE on it, or take it off the path"
        );
        return Err(OpenError::Tables(cause.into()));
    }

    let path = transaction.query(SCHEMAS, values![schema.main_table]);
    let path: Vec<(String, bool, bool)> = path.await.map_err(OpenError::tables)?;
    match path.iter().position(|&(_, has_tables, _)| has_tables) {
        None => return Ok(0),
        Some(0) => {}
        Some(later) => {
            let first = path[0].0.clone();
            return Err(OpenError::LaterSchema { name: schema.name, first, found_in: path[later].0.clone() });
        }
    }

    // Version 0.1.0 noted the version in a later schema if another set of tables had left a `hephkit_schema` there.
    for (namespace, ..) in path.iter().filter(|&&(.., has_versions)| has_versions) {
        let sql = format!("SELECT version FROM {namespace}.hephkit_schema WHERE name = $1");
        if let Some((version,)) = transaction.query(&sql, values![schema.name]).await.map_err(OpenError::tables)?.pop()
        {
            return Ok(version);
        }
    }
    Ok(0)
}
