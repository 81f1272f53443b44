//! Numbers a transaction's situations as it commits.
//!
//! The counter's row stays locked until the commit, so no reader can pass a cursor that is yet to appear.

use hephkit::database::{Queryable, Transaction, values};

use crate::state::Place;

/// Every tenant needs the counter, so it is taken and freed in one message: a server that freezes cannot hold it.
/// Such a script takes no values, so it reads them from settings that last as long as the transaction.
#[cfg(feature = "postgres")]
const NUMBER_AND_COMMIT: &str = "
    WITH raised AS (
        SELECT * FROM json_array_elements(current_setting('hos.situations')::json) WITH ORDINALITY AS r (pair, n)
    ), counter AS (
        UPDATE hos_cursor SET ordinal = ordinal + (SELECT count(*) FROM raised)
        RETURNING ordinal - (SELECT count(*) FROM raised) AS previous
    )
    INSERT INTO hos_situations
    SELECT previous + n, pair ->> 0, current_setting('hos.raised_at')::bigint, pair ->> 1 FROM counter, raised;
    COMMIT";

pub(super) async fn commit_with(transaction: Transaction, raised: &[(Place, &str)], now: i64) -> sqlx::Result<()> {
    match transaction {
        _ if raised.is_empty() => transaction.commit().await,
        #[cfg(feature = "postgres")]
        Transaction::Postgres(mut checkout) => {
            let pairs = Vec::from_iter(raised.iter().map(|(place, json)| (place.to_string(), json)));
            let pairs = serde_json::to_string(&pairs).expect("it is all text");
            let sql = "SELECT set_config('hos.situations', ?, true) IS NULL, set_config('hos.raised_at', ?, true)";
            checkout.change(sql, values![pairs, now.to_string()]).await?;
            checkout.end_with(NUMBER_AND_COMMIT).await
        }
        #[cfg(feature = "sqlite")]
        mut transaction @ Transaction::Sqlite(_) => {
            let sql = "UPDATE hos_cursor SET ordinal = ordinal + ? RETURNING ordinal";
            let count = raised.len() as i64;
            let (last,): (i64,) =
                transaction.query(sql, values![count]).await?.pop().ok_or(sqlx::Error::RowNotFound)?;
            let row = |(cursor, (place, json)): (i64, &(Place, &str))| values![cursor, place.to_string(), now, *json];
            let rows: Vec<_> = (last - count + 1..).zip(raised).map(row).collect();
            transaction.change_rows("INSERT INTO hos_situations VALUES {}", rows.into_iter()).await?;
            transaction.commit().await
        }
    }
}
