//! serde's traits for the enums.

use proc_macro2::TokenStream;
use quote::quote;

use super::runtime_link::RuntimeLink;
use super::{WireEnum, print, wire_enums};
use crate::model::Catalogue;

pub(super) fn emit(catalogue: &Catalogue) -> String {
    let runtime = RuntimeLink::of(catalogue).filter(|link| link.feature.is_none() || !catalogue.settings.serde);
    let runtime = runtime.map(|link| link.runtime).into_iter();
    let enums = wire_enums(catalogue);
    let has_numbers = enums.iter().any(|wire_enum| wire_enum.has_numbers);
    let alloc = has_numbers.then(|| {
        quote!(
            extern crate alloc;
        )
    });
    let numbers = has_numbers.then(|| {
        quote! {
            fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
                self.visit_str(&alloc::format!("{number}"))
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
                self.visit_str(&alloc::format!("{number}"))
            }

            fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
                self.visit_str(&alloc::format!("{number}"))
            }
        }
    });
    let expected = if has_numbers { "a string or a number" } else { "a string" };
    let head = print::items(quote! {
        //! Each enum is its text in serde's data model, or its number where it is one on the wire.
        #alloc
        use core::fmt::{self, Display};
        use core::marker::PhantomData;
        use core::str::FromStr;
        #(use #runtime::__private::serde;)*
        use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

        struct Parser<T>(PhantomData<T>);

        impl<T: FromStr<Err: Display>> de::Visitor<'_> for Parser<T> {
            type Value = T;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(#expected)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
                text.parse().map_err(E::custom)
            }

            #numbers
        }
    });
    head + &print::many_items(&enums, implementations)
}

fn implementations(wire_enum: &WireEnum) -> TokenStream {
    let path = wire_enum.path();
    let mut write = quote!(serializer.serialize_str(self.as_str()));
    let mut read = quote!(deserialize_str);
    if wire_enum.has_numbers {
        write = quote! {
            match self.number() {
                Some(number) => serializer.serialize_i64(number),
                None => #write,
            }
        };
        read = quote!(deserialize_any);
    }
    quote! {
        impl Serialize for #path {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                #write
            }
        }

        impl<'de> Deserialize<'de> for #path {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.#read(Parser(PhantomData))
            }
        }
    }
}
