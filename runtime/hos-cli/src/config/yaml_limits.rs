//! Refuses YAML that would take far more time or memory than its length suggests.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::input::MAX_FILE_MIB;

/// The parser's time is quadratic in open brackets, and it applies its limit on depth only after it has seen them all.
const MAX_OPEN_BRACKETS: usize = 256;
/// An alias counts as all that it stands for. The parser limits only their number.
const MAX_VALUES: usize = 2_000_000;

/// Fails if the file stands for too much, or is not YAML.
pub fn check(yaml: &[u8]) -> Result<(), serde_yaml::Error> {
    let mut open = 0_usize;
    for (index, line) in yaml.split(|&byte| byte == b'\n').enumerate() {
        for byte in line {
            match byte {
                b'[' | b'{' if open == MAX_OPEN_BRACKETS => {
                    let message = format!("brackets nest more than {MAX_OPEN_BRACKETS} deep at line {}", index + 1);
                    return Err(Error::custom(message));
                }
                b'[' | b'{' => open += 1,
                b']' | b'}' => open = open.saturating_sub(1),
                _ => {}
            }
        }
    }
    Size::default().deserialize(serde_yaml::Deserializer::from_slice(yaml))
}

#[derive(Default)]
struct Size {
    values: usize,
    text_bytes: u64,
}

impl<'de> DeserializeSeed<'de> for &mut Size {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.values += 1;
        if self.values > MAX_VALUES || self.text_bytes > MAX_FILE_MIB << 20 {
            return Err(D::Error::custom(format_args!(
                "with any aliases written out, the file holds more than {MAX_VALUES} keys and values or \
                 {MAX_FILE_MIB} MiB of text"
            )));
        }
        deserializer.deserialize_any(self)
    }
}

macro_rules! pass_over {
    ($($visit:ident($($value:ty)?)),+) => {$(
        fn $visit<E>(self $(, _: $value)?) -> Result<(), E> {
            Ok(())
        }
    )+};
}

impl<'de> Visitor<'de> for &mut Size {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value without a `!` tag")
    }

    pass_over!(visit_unit(), visit_none(), visit_bool(bool), visit_f64(f64));
    pass_over!(visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128));

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.text_bytes += text.len() as u64;
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<(), A::Error> {
        while pairs.next_key_seed(&mut *self)?.is_some() {
            pairs.next_value_seed(&mut *self)?;
        }
        Ok(())
    }
}
