//! Undoes a content coding that the recorder has left in place.

use std::io::{self, Read};

use super::recording::{Head, Unread, leading_json};

/// The most of one body that is read, once decompressed.
pub(super) const MAX_BODY_MIB: u64 = 16;
/// The most that all the bodies of a recording may decompress to.
const MAX_TOTAL_BYTES: u64 = 1 << 30;

/// Turns the bodies of one recording into text.
pub(super) struct Decompressor {
    bytes_left: u64,
}

impl Decompressor {
    pub fn new() -> Self {
        Self { bytes_left: MAX_TOTAL_BYTES }
    }

    /// Most recorders decompress a body and keep its `Content-Encoding`, and some do the reverse, so the bytes decide.
    pub fn text(&mut self, head: &Head, bytes: &[u8]) -> Result<String, Unread> {
        if leading_json(bytes).is_some() {
            return Ok(String::from_utf8_lossy(bytes).into_owned());
        }
        let mut codings = head.codings();
        if let Some(evident) = evident_coding(bytes).filter(|_| codings.len() <= 1) {
            codings = vec![evident.to_owned()];
        }
        let decoded = codings.iter().rev().try_fold(bytes.to_vec(), |bytes, coding| self.undo(coding, &bytes));
        let advice = "record it decompressed, as `curl --compressed` does";
        match decoded {
            Ok(decoded) if is_text(&decoded) => Ok(String::from_utf8_lossy(&decoded).into_owned()),
            _ if is_text(bytes) => Ok(String::from_utf8_lossy(bytes).into_owned()),
            Ok(_) => Err(Unread::new("it is not text", advice)),
            Err(error) => Err(Unread::new(format!("it cannot be decompressed: {error}"), advice)),
        }
    }

    fn undo(&mut self, coding: &str, bytes: &[u8]) -> io::Result<Vec<u8>> {
        let limit = self.bytes_left.min(MAX_BODY_MIB << 20);
        let mut decoded = Vec::new();
        let outcome = decoder(coding, bytes)?.take(limit + 1).read_to_end(&mut decoded);
        self.bytes_left = self.bytes_left.saturating_sub(decoded.len() as u64);
        if outcome? as u64 > limit {
            let limits = format!("it grows past {MAX_BODY_MIB} MiB, or the recording's bodies past 1 GiB");
            return Err(io::Error::other(limits));
        }
        Ok(decoded)
    }
}

/// The coding that the first bytes announce. Brotli and deflate have no such mark.
pub(super) fn evident_coding(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x1f, 0x8b, ..] => Some("gzip"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Some("zstd"),
        _ => None,
    }
}

/// Each decoder stops at the end of its stream, so what curl printed after the body does no harm.
pub(super) fn decoder<'a>(coding: &str, bytes: &'a [u8]) -> io::Result<Box<dyn Read + 'a>> {
    // RFC 9110 (8.4.1.2) asks for a zlib header (RFC 1950, 2.2), and notes that some servers leave it out.
    let has_zlib_header =
        matches!(*bytes, [method, flags, ..] if method & 0x0f == 8 && u16::from_be_bytes([method, flags]) % 31 == 0);
    Ok(match coding {
        "gzip" | "x-gzip" => Box::new(flate2::read::GzDecoder::new(bytes)),
        "deflate" if has_zlib_header => Box::new(flate2::read::ZlibDecoder::new(bytes)),
        "deflate" => Box::new(flate2::read::DeflateDecoder::new(bytes)),
        "br" => Box::new(brotli_decompressor::Decompressor::new(bytes, 4096)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(bytes).map_err(io::Error::other)?),
        _ => return Err(io::Error::other("its coding is none of gzip, deflate, br and zstd")),
    })
}

fn is_text(bytes: &[u8]) -> bool {
    let is_binary = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    leading_json(bytes).is_some() || str::from_utf8(bytes).is_ok() && !bytes.iter().any(is_binary)
}
