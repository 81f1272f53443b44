//! Inputs of each shape, the same on every run. Members are out of order, as they are in real bodies.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use hephkit_bench::{run, workspace_root};

const MEGABYTE: usize = 1_000_000;

/// Well-spread bits for the `index`th item (the finaliser of SplitMix64).
pub fn scatter(index: usize) -> u64 {
    let mix = |bits: u64, shift: u32, factor: u64| (bits ^ (bits >> shift)).wrapping_mul(factor);
    let bits = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mix(mix(mix(bits, 30, 0xBF58_476D_1CE4_E5B9), 27, 0x94D0_49BB_1331_11EB), 31, 1)
}

pub fn charge() -> String {
    concat!(
        r#"{"price":{"currency":"USD","amount":"1999"},"customer":"cus_9s6XKzkNRiz8i3","description":"Order 1042","#,
        r#""capture":true,"shipping":{"name":"Front desk","address":{"line1":"1 Harbour Road","city":"Mombasa","#,
        r#""postal_code":"80100","country":"KE"}},"quantity":3,"tax_rate":0.16,"tags":["web","new"]}"#,
    )
    .to_owned()
}

fn line(index: usize) -> String {
    let bits = scatter(index);
    let sku = bits as u32;
    let quantity = bits % 9 + 1;
    let cents = bits % 99_999;
    let grams = (bits >> 32) % 5000;
    format!(
        r#"{{"sku":"SKU-{sku:08X}","quantity":{quantity},"price":{{"currency":"EUR","amount":"{cents}"}},"name":"Item {index} of the order","weight":{},"gift":{},"note":null}}"#,
        grams as f64 / 1000.0,
        bits.is_multiple_of(7),
    )
}

pub fn order(lines: usize) -> String {
    let lines = (0..lines).map(line).collect::<Vec<_>>().join(",");
    format!(r#"{{"lines":[{lines}],"id":"ord_2KWPBgLlAfx","created_at":"2026-03-01T12:00:00Z","charge":{}}}"#, charge())
}

/// `json` with the line breaks and indentation of a pretty-printer, and its members in the same order.
pub fn indented(json: &str) -> String {
    let mut text = Vec::new();
    let mut reader = serde_json::Deserializer::from_str(json);
    serde_transcode::transcode(&mut reader, &mut serde_json::Serializer::pretty(&mut text)).expect("JSON");
    String::from_utf8(text).expect("UTF-8")
}

fn megabyte_of(item: impl Fn(u64) -> String) -> String {
    let mut text = String::from("[");
    for index in 0.. {
        text += &item(scatter(index));
        if text.len() >= MEGABYTE {
            break;
        }
        text.push(',');
    }
    text + "]"
}

/// Strings of up to a dozen times `sentence`, which is already escaped.
pub fn strings(sentence: &str) -> String {
    megabyte_of(|bits| format!("\"{}{bits:x}\"", sentence.repeat(bits as usize % 12 + 1)))
}

pub fn full_floats() -> String {
    megabyte_of(|bits| (bits as f64 / u64::MAX as f64 * 360.0 - 180.0).to_string())
}

/// Seventeen digits whether they are needed or not, as C's `%.17g` prints them.
pub fn padded_floats() -> String {
    megabyte_of(|bits| format!("{:.15}", bits as f64 / u64::MAX as f64 * 180.0 - 90.0))
}

pub fn exponents() -> String {
    megabyte_of(|bits| format!("{:e}", f64::from_bits(bits % f64::MAX.to_bits())))
}

pub fn short_decimals() -> String {
    megabyte_of(|bits| format!("{}.{:02}", bits % 10_000, (bits >> 32) % 100))
}

pub fn integers() -> String {
    megabyte_of(|bits| (bits >> (12 + bits % 48)).to_string())
}

/// One object whose names are `prefix` and sixteen hex digits.
pub fn wide(members: usize, prefix: &str) -> String {
    let mut text = String::from("{");
    for index in 0..members {
        write!(text, r#""{prefix}{:016x}":{index},"#, scatter(index)).expect("a String takes any text");
    }
    text.pop();
    text + "}"
}

/// `inner` under `depth` objects, each of which has to be reordered.
pub fn under_unsorted_objects(depth: usize, inner: &str) -> String {
    format!("{}{inner}{}", r#"{"z":"#.repeat(depth), r#","a":0}"#.repeat(depth))
}

/// Many small towers of unsorted objects.
pub fn towers() -> String {
    megabyte_of(|bits| under_unsorted_objects(bits as usize % 120 + 1, "1"))
}

/// A real document, which no one wrote with this benchmark in mind.
pub fn cargo_metadata() -> String {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(workspace_root()).args(["metadata", "--format-version=1", "--filter-platform=host-tuple"]);
    String::from_utf8(run(&mut cargo)).expect("UTF-8")
}

pub fn from_repository(path: &str) -> String {
    fs::read_to_string(workspace_root().join(path)).expect("a generated file")
}

/// Real text, with its quotes and line breaks wherever they fall.
pub fn manual() -> String {
    let parts = workspace_root().join("docs").read_dir().expect("docs").flatten();
    let pages = parts.filter_map(|part| part.path().read_dir().ok()).flatten();
    let mut pages = Vec::from_iter(pages.map(|page| page.expect("a page").path()));
    pages.sort();
    let text = String::from_iter(pages.iter().filter_map(|page| fs::read_to_string(page).ok()));
    serde_json::Value::from_iter(text.split("\n\n")).to_string()
}
