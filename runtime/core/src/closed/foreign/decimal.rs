use rust_decimal::Decimal;
use serde::Serializer;

use crate::closed::constraint::ranged_text;
use crate::closed::{ClosedValue, Definitions, Reader, Refused, Value, json};

/// A string, since most senders would round a JSON number on the way. It keeps its scale, and is never rounded here.
impl ClosedValue<'_> for Decimal {
    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
        reader.formatted("must be a string with a decimal number of up to 28 digits, such as `19.99`", |text| {
            let unsigned = text.strip_prefix('-').unwrap_or(text);
            let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
            let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
            let is_plain = is_digits(whole) && is_digits(fraction) && (whole == "0" || !whole.starts_with('0'));
            is_plain.then(|| Self::from_str_exact(text).ok())?
        })
    }

    fn schema(_: &mut Definitions) -> Value {
        json!({"type": "string", "format": "decimal", "pattern": r"^-?(0|[1-9][0-9]{0,28})(\.[0-9]{1,28})?$"})
    }

    fn write_value<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.array_string().as_ref())
    }
}

ranged_text!(Decimal);

#[diagnostic::do_not_recommend]
impl crate::CallerSafe for Decimal {}
