//! The statements behind undeclared groups and refused messages.

use hephkit::database::{Queryable, Transaction, values};

use super::Sql;
use crate::store::refused::REFUSED_PAGE;
use crate::store::{Group, Refused, StoreError};

impl Sql {
    pub async fn undeclared_groups(&self) -> Result<Vec<Group>, StoreError> {
        // `DISTINCT` would read the whole index. This hops from each value to the next.
        let sql = "WITH RECURSIVE found (id) AS (
                       SELECT CAST(0 AS BIGINT)
                       UNION ALL
                       SELECT (SELECT capability + undeclared FROM hos_events
                               WHERE undeclared <> 0 AND capability + undeclared > found.id
                               ORDER BY capability + undeclared LIMIT 1)
                       FROM found WHERE id IS NOT NULL
                   )
                   SELECT id FROM found WHERE id > 0";
        Ok(self.0.read(sql, []).await?.into_iter().map(|(id,)| Group(id)).collect())
    }

    pub async fn undeclared_seqs(&self, group: Group, limit: i64) -> Result<Vec<i64>, StoreError> {
        let sql = "SELECT seq FROM hos_events WHERE undeclared <> 0 AND capability + undeclared = ?
                   ORDER BY capability + undeclared, seq LIMIT ?";
        Ok(self.0.read(sql, values![group.0, limit]).await?.into_iter().map(|(seq,)| seq).collect())
    }

    pub async fn classify(&self, capabilities: Vec<(i64, i64)>) -> Result<(), StoreError> {
        let sql = "UPDATE hos_events SET capability = new.column2 FROM (VALUES {}) AS new WHERE seq = new.column1";
        let rows = capabilities.into_iter().map(|(seq, capability)| values![seq, capability]);
        let mut transaction = self.0.begin_write().await?;
        transaction.change_rows(sql, rows).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn refused(&self, after: u64) -> Result<Vec<Refused>, StoreError> {
        let sql = format!(
            "SELECT seq, kept_since, producer, origin, reason, body FROM hos_refused
             WHERE seq > ? ORDER BY seq LIMIT {REFUSED_PAGE}"
        );
        let after = i64::try_from(after).unwrap_or(i64::MAX);
        let rows = self.0.read::<(i64, i64, String, String, String, Vec<u8>)>(&sql, values![after]).await?;
        let refused = rows.into_iter().map(|(seq, received_at, producer, origin, reason, body)| Refused {
            number: seq.unsigned_abs(),
            received_at,
            producer,
            origin,
            reason,
            body,
        });
        Ok(refused.collect())
    }
}

pub(super) async fn set_aside(transaction: &mut Transaction, refused: &[&Refused], now: i64) -> sqlx::Result<()> {
    let sql = "INSERT INTO hos_refused (digest, producer, origin, reason, kept_since, body) VALUES {}
               ON CONFLICT (digest) DO NOTHING";
    let rows = (0..refused.len()).map(|index| {
        let Refused { producer, origin, reason, body, .. } = refused[index];
        // A reason may quote a member's name, and PostgreSQL's text cannot hold a NUL.
        let reason = reason.replace('\0', "\\0");
        values![refused[index].digest(), producer.as_str(), origin.as_str(), reason, now, body.clone()]
    });
    transaction.change_rows(sql, rows).await
}
