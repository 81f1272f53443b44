//! Lists, sets and arrays of a fixed length. Each is an array in JSON.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, Hash};

use serde::{Serialize, Serializer};

use super::check::REPEATED_ITEM;
use super::{Closed, ClosedValue, Definitions, FaultKind, Reader, Refused, Value, Written, json};
use crate::Entry;

impl Reader<'_> {
    /// Reads an array, each item with `read`. A refused item does not keep the rest from being examined.
    #[inline]
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T, Refused>) -> Result<Vec<T>, Refused> {
        let mut items = Vec::new();
        self.items(|reader| read(reader).map(|item| items.push(item)))?;
        Ok(items)
    }

    #[inline]
    fn items(&mut self, mut read: impl FnMut(&mut Self) -> Result<(), Refused>) -> Result<(), Refused> {
        if self.byte() != Some(b'[') {
            return self.gather_parameter(&mut read);
        }
        let mut result = Ok(());
        self.each_item(|reader| result = read(reader).and(result));
        result
    }
}

/// A repeat is refused and not dropped, since the sender would not learn that an item was lost.
fn read_set<'a, T: ClosedValue<'a>, Set: Default>(
    reader: &mut Reader<'a>,
    insert: fn(&mut Set, T) -> bool,
) -> Result<Set, Refused> {
    let mut set = Set::default();
    reader.items(|reader| {
        let start = reader.offset();
        if insert(&mut set, T::read(reader)?) {
            return Ok(());
        }
        Err(reader.fault(start, None, FaultKind::Invalid, REPEATED_ITEM))
    })?;
    Ok(set)
}

impl<'a, T: ClosedValue<'a>> ClosedValue<'a> for Vec<T> {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Refused> {
        reader.list(T::read)
    }

    fn schema(definitions: &mut Definitions) -> Value {
        json!({"type": "array", "items": T::schema(definitions)})
    }

    fn write_value<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Written))
    }
}

impl<'a, T: Closed<'a>> Closed<'a> for Vec<T> {
    fn code() -> &'static Entry {
        T::code()
    }
}

impl<'a, T: ClosedValue<'a> + Ord> ClosedValue<'a> for BTreeSet<T> {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Refused> {
        read_set(reader, Self::insert)
    }

    fn schema(definitions: &mut Definitions) -> Value {
        json!({"type": "array", "items": T::schema(definitions), "uniqueItems": true})
    }

    fn write_value<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Written))
    }
}

impl<'a, T: ClosedValue<'a> + Hash + Eq, H: BuildHasher + Default> ClosedValue<'a> for HashSet<T, H> {
    fn read(reader: &mut Reader<'a>) -> Result<Self, Refused> {
        read_set(reader, Self::insert)
    }

    fn schema(definitions: &mut Definitions) -> Value {
        json!({"type": "array", "items": T::schema(definitions), "uniqueItems": true})
    }

    fn write_value<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Written))
    }
}

/// serde serialises arrays of up to 32 items.
impl<'a, T: ClosedValue<'a>, const N: usize> ClosedValue<'a> for [T; N]
where
    Self: Serialize,
{
    fn read(reader: &mut Reader<'a>) -> Result<Self, Refused> {
        let start = reader.offset();
        let mut slots = [const { None }; N];
        let mut count = 0;
        let read = reader.items(|reader| {
            count += 1;
            let item = T::read(reader)?;
            if let Some(slot) = slots.get_mut(count - 1) {
                *slot = Some(item);
            }
            Ok(())
        });
        // With no item and a refusal, it was no array at all.
        if count != N && (count > 0 || read.is_ok()) {
            return Err(reader.fault(
                start,
                None,
                FaultKind::Invalid,
                format_args!("must have a length of exactly {N}"),
            ));
        }
        read.map(|()| slots.map(|slot| slot.expect("N items were read")))
    }

    fn schema(definitions: &mut Definitions) -> Value {
        json!({"type": "array", "items": T::schema(definitions), "minItems": N, "maxItems": N})
    }

    fn write_value<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(Written))
    }
}
