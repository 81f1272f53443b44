use url::Url;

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
    let url = Url::parse(text).ok()?;
    let has_control = text.bytes().fold(false, |found, byte| found | (byte < b' '));
    if has_control || text.starts_with(' ') || text.ends_with(' ') {
        return None;
    }
    // Slashes are mended only after the schemes that browsers know, such as `https`, and only up to the query.
    let has_sound_slashes = || {
        let Some(rest) = text[url.scheme().len()..].strip_prefix("://") else { return false };
        let first_mark = memchr::memchr3(b'\\', b'?', b'#', rest.as_bytes()).map(|at| rest.as_bytes()[at]);
        first_mark != Some(b'\\') && (url.scheme() == "file" || !rest.starts_with('/'))
    };
    (!url.is_special() || has_sound_slashes()).then_some(url)
}
