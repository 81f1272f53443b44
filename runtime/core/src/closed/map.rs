//! The derive's `map`: an object whose names the sender chooses, within bounds. Not part of the public API.
//!
//! No map is a `ClosedValue`, so that each one is asked for on its own field.
#![allow(missing_docs)]

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::BuildHasher;
use std::ops::RangeBounds;

use serde::{Serialize, Serializer};

use super::constraint::{describe, has_characters};
use super::object::{NOT_AN_OBJECT, REPEATED};
use super::{ClosedValue, FaultKind, Reader, Refused, Written};

#[diagnostic::on_unimplemented(
    message = "`map` needs a `BTreeMap` or a `HashMap` with `String` keys, and `{Self}` is neither"
)]
pub trait Map: Default {
    type Value;

    fn contains(&self, key: &str) -> bool;

    fn put(&mut self, key: String, value: Self::Value);

    fn entries(&self) -> impl Iterator<Item = (&String, &Self::Value)>;
}

macro_rules! maps {
    ($([$($parameters:tt)*] $map:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parameters)*> Map for $map {
            type Value = T;

            fn contains(&self, key: &str) -> bool {
                self.contains_key(key)
            }

            fn put(&mut self, key: String, value: T) {
                self.insert(key, value);
            }

            fn entries(&self) -> impl Iterator<Item = (&String, &T)> {
                self.iter()
            }
        }
    )*};
}

maps!([T] BTreeMap<String, T>, [T, H: BuildHasher + Default] HashMap<String, T, H>);

impl Reader<'_> {
    #[doc(hidden)]
    pub fn map<M: Map>(
        &mut self,
        entries: impl RangeBounds<usize>,
        key_length: impl RangeBounds<usize>,
        read: impl Fn(&mut Self) -> Result<M::Value, Refused>,
    ) -> Result<M, Refused> {
        if self.byte() != Some(b'{') {
            return Err(self.refuse(NOT_AN_OBJECT));
        }
        let start = self.at;
        let room = (std::ops::Bound::Unbounded, entries.end_bound());
        let mut map = M::default();
        let mut refused_keys = HashSet::new();
        let mut count = 0;
        let mut result = Ok(());
        self.each_member(|reader, key| {
            count += 1;
            if !room.contains(&count) {
                return reader.skip();
            }
            let value = if map.contains(&key) || refused_keys.contains(&key) {
                Err(reader.refuse_as(FaultKind::Repeated, &REPEATED))
            } else if has_characters(&key, &key_length) {
                read(reader)
            } else {
                let allowed = describe(&key_length, usize::to_string);
                Err(reader.refuse(format_args!("must have a name with a length of {allowed}")))
            };
            match value {
                Ok(value) => map.put(key.into_owned(), value),
                Err(refused) => {
                    refused_keys.insert(key);
                    result = Err(refused);
                }
            }
        });
        if !entries.contains(&count) {
            let allowed = describe(&entries, usize::to_string);
            return Err(self.fault(start, None, FaultKind::Invalid, format_args!("must have {allowed} members")));
        }
        result.map(|()| map)
    }
}

/// Serialises a map's values in their closed form.
#[derive(Debug)]
pub struct WrittenMap<'v, M>(pub &'v M);

impl<'a, M: Map<Value: ClosedValue<'a>>> Serialize for WrittenMap<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.entries().map(|(key, value)| (key, Written(value))))
    }
}
