//! The files that tie the enums, which depend on nothing, to serde and to the runtime.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::enums;
use super::print::{self, ident};
use crate::model::{Catalogue, Member, Runtime};

pub(super) fn serde(catalogue: &Catalogue) -> String {
    let names: Vec<_> = enums(catalogue).map(ident).collect();
    let through_kit = catalogue.settings.kit.map(|kit| ident(kit.crate_path())).into_iter();
    print::items(quote! {
        //! Each enum is its text in serde's data model.
        use core::fmt::{self, Display};
        use core::marker::PhantomData;
        use core::str::FromStr;
        #(use #through_kit::__private::serde;)*
        use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

        #(
            impl Serialize for crate::#names {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    serializer.serialize_str(self.as_str())
                }
            }

            impl<'de> Deserialize<'de> for crate::#names {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    deserializer.deserialize_str(Parser(PhantomData))
                }
            }
        )*

        struct Parser<T>(PhantomData<T>);

        impl<T: FromStr<Err: Display>> de::Visitor<'_> for Parser<T> {
            type Value = T;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
                text.parse().map_err(E::custom)
            }
        }
    })
}

pub(super) fn runtime(catalogue: &Catalogue) -> String {
    let runtime = ident(catalogue.settings.kit.unwrap_or(Runtime::Kit).crate_path());
    let names: Vec<_> = enums(catalogue).map(ident).collect();
    let titles = enums(catalogue);
    let codes = catalogue.all_errors().next().map(|_| {
        let members = members(catalogue, &runtime);
        let with_members = members.as_ref().map(|_| quote!(.with_members(members(code))));
        quote! {
            impl #runtime::Code for crate::ErrorCode {
                #[inline]
                fn entry(self) -> &'static #runtime::Entry {
                    &ENTRIES[self as usize]
                }
            }

            #[allow(long_running_const_eval)]
            static ENTRIES: [#runtime::Entry; crate::ErrorCode::ALL.len()] = {
                let codes = crate::ErrorCode::ALL;
                let mut entries = [entry(codes[0]); crate::ErrorCode::ALL.len()];
                let mut index = 1;
                while index < codes.len() {
                    entries[index] = entry(codes[index]);
                    index += 1;
                }
                entries
            };

            const fn entry(code: crate::ErrorCode) -> #runtime::Entry {
                #runtime::Entry::new(code.as_str(), code.status(), code.title(), code.type_url(), code.detail_hint())
                    #with_members
            }

            #members
        }
    });
    let attributes = catalogue.attributes.first().map(|_| {
        quote! {
            impl #runtime::AttributeKey for crate::Attribute {
                const ALL: &'static [Self] = crate::Attribute::ALL;

                fn name(self) -> &'static str {
                    self.as_str()
                }

                fn is_pii(self) -> bool {
                    crate::Attribute::is_pii(self)
                }
            }
        }
    });
    print::items(quote! {
        //! What the runtime needs from a catalogue.
        use #runtime::closed;
        #codes
        #attributes
        #(
            impl #runtime::CallerSafe for crate::#names {}

            impl closed::ClosedValue<'_> for crate::#names {
                fn read(reader: &mut closed::Reader<'_>) -> Result<Self, closed::Refused> {
                    reader.parse_text(|text| text.parse().map_err(|error| format!("is {error}")))
                }

                fn schema(definitions: &mut closed::Definitions) -> closed::Value {
                    definitions.define::<Self>(#titles, |_| closed::json!({"type": "string", "enum": Self::ALL}))
                }
            }
        )*
    })
}

/// What the runtime holds a problem that is made by hand against, if any code declares a member.
fn members(catalogue: &Catalogue, runtime: &Ident) -> Option<TokenStream> {
    let arms = catalogue.all_errors().filter(|entry| !entry.members.is_empty()).map(|entry| {
        let variant = ident(&entry.variant);
        let members = entry.members.iter().map(|Member { name, value_type, required, .. }| {
            let type_name = value_type.name();
            quote!(Member { name: #name, type_name: #type_name, is_required: #required })
        });
        quote!(crate::ErrorCode::#variant => &[#(#members),*],)
    });
    let arms = Vec::from_iter(arms);
    (!arms.is_empty()).then(|| {
        quote! {
            #[allow(deprecated, unreachable_patterns)]
            const fn members(code: crate::ErrorCode) -> &'static [#runtime::__private::rules::Member] {
                use #runtime::__private::rules::Member;
                match code {
                    #(#arms)*
                    _ => &[],
                }
            }
        }
    })
}

/// What the derives name. Only the catalogue that the kit is built on has it.
pub(super) fn private_module(catalogue: &Catalogue) -> TokenStream {
    let validation = catalogue.entry_for(crate::model::Role::Validation).map(|entry| {
        let variant = ident(&entry.variant);
        quote! {
            pub use crate::ErrorCode;
            pub const VALIDATION_FAILED: ErrorCode = ErrorCode::#variant;
        }
    });
    quote! {
        #[doc(hidden)]
        pub mod __private {
            pub use hephkit_core::__private::*;
            #validation
        }
    }
}
