//! The JSON body of a problem (heph-spec 1.2).

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::Problem;
use crate::json::is_special;

/// Room for the member names, the punctuation, the status and a trace id.
const FRAME_BYTES: usize = 112;

impl Problem {
    /// The body of the response: what serde_json makes of this problem, sooner.
    pub fn to_json(&self) -> Vec<u8> {
        let entry = self.entry;
        let texts = [entry.type_url(), entry.title(), self.detail(), entry.code()];
        let is_usual = entry.number().is_none() && self.instance().is_none() && self.extensions().is_empty();
        if !is_usual || !texts.into_iter().all(is_plain) {
            return serde_json::to_vec(self).expect("a problem holds only text and JSON values");
        }

        let [type_url, title, detail, code] = texts.map(str::as_bytes);
        let status = [100, 10, 1].map(|unit| b'0' + (entry.status() / unit % 10) as u8);
        let mut body = Vec::with_capacity(FRAME_BYTES + type_url.len() + title.len() + detail.len() + code.len());
        body.extend_from_slice(br#"{"type":""#);
        body.extend_from_slice(type_url);
        body.extend_from_slice(br#"","title":""#);
        body.extend_from_slice(title);
        body.extend_from_slice(br#"","status":"#);
        body.extend_from_slice(&status);
        body.extend_from_slice(br#","detail":""#);
        body.extend_from_slice(detail);
        body.extend_from_slice(br#"","code":""#);
        body.extend_from_slice(code);
        if let Some(trace_id) = self.trace_id() {
            body.extend_from_slice(br#"","trace_id":""#);
            body.extend_from_slice(&trace_id.to_hex());
        }
        body.extend_from_slice(br#""}"#);
        body
    }
}

/// Whether JSON takes the text as it is. Blocks of a fixed size, the last overlapping, compile to vector instructions.
#[inline]
fn is_plain(text: &str) -> bool {
    fn in_blocks<const N: usize>(text: &[u8]) -> Option<bool> {
        let is_plain = |block: &[u8; N]| block.iter().fold(0, |found, &byte| found | u8::from(is_special(byte))) == 0;
        Some(is_plain(text.last_chunk()?) && text.as_chunks().0.iter().all(is_plain))
    }

    let text = text.as_bytes();
    in_blocks::<16>(text).or_else(|| in_blocks::<8>(text)).unwrap_or_else(|| !text.iter().copied().any(is_special))
}

impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let trace_id = self.trace_id();
        let optional = usize::from(trace_id.is_some()) + usize::from(self.instance().is_some());
        let mut body = serializer.serialize_map(Some(5 + optional + self.extensions().len()))?;
        body.serialize_entry("type", self.entry.type_url())?;
        body.serialize_entry("title", self.entry.title())?;
        body.serialize_entry("status", &self.entry.status())?;
        body.serialize_entry("detail", self.detail())?;
        if let Some(instance) = self.instance() {
            body.serialize_entry("instance", instance)?;
        }
        match self.entry.number() {
            Some(number) => body.serialize_entry("code", &number)?,
            None => body.serialize_entry("code", self.code())?,
        }
        if let Some(trace_id) = trace_id {
            body.serialize_entry("trace_id", &trace_id)?;
        }
        for (name, value) in self.extensions() {
            body.serialize_entry(name, value)?;
        }
        body.end()
    }
}
