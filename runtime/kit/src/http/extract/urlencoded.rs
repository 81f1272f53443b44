//! `application/x-www-form-urlencoded`, the syntax of a query and of a form (URL Standard, 5.1).

use std::borrow::Cow;

use percent_encoding::percent_decode;

use crate::Problem;
use crate::closed::{ClosedOwned, Parameters, ValidationError};

/// The standard puts U+FFFD for bytes that are not UTF-8. That would change a value unseen, so they are refused.
pub(super) fn read<T: ClosedOwned>(encoded: &[u8]) -> Result<T, Problem> {
    let mut parameters = Parameters::with_capacity(encoded.len());
    for pair in encoded.split(|&byte| byte == b'&').filter(|pair| !pair.is_empty()) {
        let mut halves = pair.splitn(2, |&byte| byte == b'=');
        let name = decode(halves.next().unwrap_or_default());
        let value = decode(halves.next().unwrap_or_default());
        match (str::from_utf8(&name), str::from_utf8(&value)) {
            (Ok(name), Ok(value)) => parameters.push(name, value),
            _ => return Err(ValidationError::not_utf8(&String::from_utf8_lossy(&name), T::code()).into()),
        }
    }
    Ok(parameters.read()?)
}

fn decode(encoded: &[u8]) -> Cow<'_, [u8]> {
    if !encoded.contains(&b'+') {
        return percent_decode(encoded).into();
    }
    let spaced = Vec::from_iter(encoded.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }));
    Cow::Owned(percent_decode(&spaced).collect())
}
