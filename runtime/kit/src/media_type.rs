//! What a `Content-Type` says about a body.

/// Whether the media type is JSON as heph-spec 2.2 defines it: in any letter case, with any parameters.
#[inline]
pub(crate) fn is_json(content_type: &[u8]) -> bool {
    content_type == b"application/json" || has_json_essence(content_type)
}

fn has_json_essence(content_type: &[u8]) -> bool {
    let essence = content_type.split(|&byte| byte == b';').next().unwrap_or_default().trim_ascii();
    essence.eq_ignore_ascii_case(b"application/json")
        || essence.contains(&b'/') && essence.last_chunk::<5>().is_some_and(|end| end.eq_ignore_ascii_case(b"+json"))
}
