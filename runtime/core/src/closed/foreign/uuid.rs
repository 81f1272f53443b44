use serde::Serializer;
use uuid::Uuid;
use uuid::fmt::Hyphenated;

use crate::closed::constraint::ranged_text;
use crate::closed::{ClosedValue, Definitions, Reader, Refused, Value, json};

/// Only the form of RFC 9562, 4, which is what `format: uuid` promises. The crate would take three more.
impl ClosedValue<'_> for Uuid {
    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
        reader.formatted("must be a UUID, such as `0198c1de-5f3a-7b21-9c4e-2d6f8a0b1c3d`", |text| {
            Self::try_parse(text).ok().filter(|_| text.len() == Hyphenated::LENGTH)
        })
    }

    fn schema(_: &mut Definitions) -> Value {
        json!({"type": "string", "format": "uuid"})
    }

    fn write_value<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.hyphenated().encode_lower(&mut [0; Hyphenated::LENGTH]))
    }
}

ranged_text!(Uuid);

#[diagnostic::do_not_recommend]
impl crate::CallerSafe for Uuid {}
