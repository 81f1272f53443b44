use std::cell::Cell;

use url::{SyntaxViolation, Url};

use crate::closed::constraint::text_values;
use crate::closed::{ClosedValue, Definitions, Reader, Refused, Value, json};

impl ClosedValue<'_> for Url {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
        reader.formatted("must be an absolute URL, such as `https://example.com/page`", parse_without_repairs)
    }

    fn schema(_: &mut Definitions) -> Value {
        json!({"type": "string", "format": "uri"})
    }
}

text_values!(Url);

/// The crate mends mistakes as a browser does, and so could name another host than the sender's own parser saw.
fn parse_without_repairs(text: &str) -> Option<Url> {
    use SyntaxViolation::{Backslash, C0SpaceIgnored, ExpectedDoubleSlash, TabOrNewlineIgnored};

    let is_repaired = Cell::new(false);
    let note = |violation| {
        if matches!(violation, Backslash | C0SpaceIgnored | ExpectedDoubleSlash | TabOrNewlineIgnored) {
            is_repaired.set(true);
        }
    };
    Url::options().syntax_violation_callback(Some(&note)).parse(text).ok().filter(|_| !is_repaired.get())
}
