//! What a `Content-Type` says about a body.

/// Whether the media type is JSON as heph-spec 2.2 defines it: in any letter case, with any parameters.
#[inline]
pub(crate) fn is_json(content_type: &[u8]) -> bool {
    content_type == b"application/json" || has_json_essence(content_type)
}

/// Whether the media type is that of an HTML form, in any letter case, with any parameters.
#[cfg(feature = "axum")]
pub(crate) fn is_form(content_type: &[u8]) -> bool {
    essence(content_type).eq_ignore_ascii_case(b"application/x-www-form-urlencoded")
}

fn essence(content_type: &[u8]) -> &[u8] {
    content_type.split(|&byte| byte == b';').next().unwrap_or_default().trim_ascii()
}

fn has_json_essence(content_type: &[u8]) -> bool {
    let essence = essence(content_type);
    essence.eq_ignore_ascii_case(b"application/json")
        || essence.contains(&b'/') && essence.last_chunk::<5>().is_some_and(|end| end.eq_ignore_ascii_case(b"+json"))
}
