//! Amounts from the columns `amount` and `currency` of a row, for sqlx's `query_as` and `#[sqlx(flatten)]`.

use super::{Money, MoneyError, RecordedAmount, StoredAmount};
use crate::__private::sqlx::{ColumnIndex, Decode, Error, FromRow, Row, Type};

macro_rules! from_row {
    ($($amount:ty: $convert:expr;)*) => {$(
        /// Reads the minor units from the column `amount`, and the code from `currency`.
        impl<'r, R: Row> FromRow<'r, R> for $amount
        where
            &'static str: ColumnIndex<R>,
            i64: Type<R::Database> + Decode<'r, R::Database>,
            &'r str: Type<R::Database> + Decode<'r, R::Database>,
        {
            fn from_row(row: &'r R) -> Result<Self, Error> {
                let stored = StoredAmount::new(row.try_get("amount")?, row.try_get("currency")?);
                stored.and_then($convert).map_err(in_currency_column)
            }
        }
    )*};
}

from_row! {
    Money: StoredAmount::to_money;
    StoredAmount: Ok;
    RecordedAmount: |stored| Ok(stored.into());
}

fn in_currency_column(error: MoneyError) -> Error {
    Error::ColumnDecode { index: "currency".to_owned(), source: error.into() }
}
