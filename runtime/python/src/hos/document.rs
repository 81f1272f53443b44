//! The JSON of a document, from its text or from a value.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyMemoryView, PyString};

use super::Event;
use crate::arguments::bytes_of;
use crate::failure::Fallible;
use crate::value::to_json;

pub fn is_text(document: &Bound<'_, PyAny>) -> bool {
    document.is_instance_of::<PyBytes>()
        || document.is_instance_of::<PyString>()
        || document.is_instance_of::<PyByteArray>()
        || document.is_instance_of::<PyMemoryView>()
}

/// Text as it is, and anything else written as JSON.
pub fn json_of<'a>(document: &'a Bound<'_, PyAny>) -> Fallible<Cow<'a, [u8]>> {
    if is_text(document) {
        bytes_of(document)
    } else if let Ok(event) = document.cast::<Event>() {
        Ok(event.get().0.to_json().into())
    } else {
        to_json(document).map(Cow::Owned)
    }
}

/// As [`json_of`], for what may be the content of a file that an editor has saved.
pub fn json_of_file<'a>(document: &'a Bound<'_, PyAny>) -> Fallible<Cow<'a, [u8]>> {
    let saved = json_of(document)?;
    if Encoding::for_bom(&saved).is_none() {
        return Ok(saved);
    }
    let mut json = Vec::new();
    decoded(&*saved).read_to_end(&mut json).map_err(PyErr::from)?;
    Ok(json.into())
}

/// UTF-8 without a byte order mark. Bad bytes are left for the parser to refuse, where decoding would replace them.
pub fn decoded(saved: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(saved)
}
