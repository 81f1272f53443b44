use super::StoredAmount;
use crate::Closed;

/// An amount as it was recorded, in a currency that may since have been withdrawn. It is for showing, not for paying.
///
/// Money on the wire must have a current currency (heph-spec 3.3). This has other members, so that no reader can take
/// it for money, and an old row can still be listed.
///
/// ```
/// use hephkit::money::{RecordedAmount, StoredAmount};
///
/// let leva = RecordedAmount::from(StoredAmount::new(1999, "BGN")?);
/// assert_eq!(serde_json::to_string(&leva)?, r#"{"decimal":"19.99","code":"BGN","withdrawn":true}"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Closed)]
#[closed(crate = "crate")]
#[non_exhaustive]
pub struct RecordedAmount {
    /// The amount in major units, with as many decimal places as the currency has, or last had.
    #[closed(pattern = r"^-?(0|[1-9][0-9]{0,18})(\.[0-9]{1,9})?$")]
    pub decimal: String,
    /// The currency's ISO 4217 code.
    #[closed(pattern = "^[A-Z]{3}$")]
    pub code: String,
    /// Whether ISO 4217 has withdrawn the currency.
    pub withdrawn: bool,
}

crate::__private::impl_schemas!(RecordedAmount);

impl From<StoredAmount> for RecordedAmount {
    fn from(stored: StoredAmount) -> Self {
        Self { decimal: stored.to_decimal(), code: stored.code().to_owned(), withdrawn: stored.to_money().is_err() }
    }
}
