//! The forms of text that a registry can ask for, other than days and moments.

/// Whether `text` is a UUID with its hyphens (RFC 9562, 4).
pub fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

/// Whether `text` is the `amount` of money (heph-spec 3.2).
pub fn is_minor_units(text: &str) -> bool {
    text.parse::<i64>().is_ok_and(|units| itoa::Buffer::new().format(units) == text)
}

/// Whether `text` has only what a URI reference may have (RFC 3986, 2). The order of its parts is not examined.
pub fn is_uri_reference(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~:/?#[]@!$&'()*+,;=%".contains(&byte);
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    text.bytes().all(is_allowed) && text.split('%').skip(1).all(is_escape)
}

/// Whether `text` is a [URI reference](is_uri_reference) that starts with a scheme (RFC 3986, 3.1).
pub fn is_uri(text: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|first: char| first.is_ascii_alphabetic())
            && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
    };
    text.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme)) && is_uri_reference(text)
}
