//! What the enums share: variants in the order of their text, each an index into one static table.
//!
//! A `match` for each accessor would cost rustc minutes at ten thousand variants, and so would `derive(Debug)`.

use proc_macro2::TokenStream;
use quote::quote;

use super::print::{self, doc, ident, number};

/// One variant.
pub(super) trait Row: Sync {
    /// What it parses from and displays as.
    fn text(&self) -> &str;
    fn variant(&self) -> &str;
    /// Its doc comments and other attributes.
    fn attributes(&self) -> TokenStream;
    /// Its fields in the table, after `text`.
    fn facts(&self) -> TokenStream;
}

pub(super) struct Table<R> {
    name: &'static str,
    rows: Vec<R>,
}

impl<R: Row> Table<R> {
    pub fn new(name: &'static str, rows: impl Iterator<Item = R>) -> Self {
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by(|a, b| a.text().cmp(b.text()));
        Self { name, rows }
    }

    /// The whole module, with `about` as the enum's documentation.
    pub fn print(&self, about: &str, parts: Parts) -> String {
        let imports = print::items(quote!(#![allow(deprecated)] use core::fmt; use core::str::FromStr;));
        [imports, self.declaration(about), self.implementation(parts), self.all(), self.table()].concat()
    }

    pub fn rows(&self) -> &[R] {
        &self.rows
    }

    /// `FromStr` by binary search, with the unit struct `error` that displays as `message`.
    pub fn parse_by_search(&self, error: &str, message: &str) -> TokenStream {
        let (name, error_doc, error) = (ident(self.name), doc(&format!("The text is {message}.")), ident(error));
        quote! {
            /// Accepts exactly what [`as_str`](Self::as_str) gives, with no other letter case and no space around it.
            impl FromStr for #name {
                type Err = #error;

                fn from_str(text: &str) -> Result<Self, #error> {
                    let index = TABLE.binary_search_by(|facts| facts.text.cmp(text)).map_err(|_| #error)?;
                    Ok(Self::ALL[index])
                }
            }

            #error_doc
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub struct #error;

            impl fmt::Display for #error {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    f.write_str(#message)
                }
            }

            impl core::error::Error for #error {}
        }
    }

    fn declaration(&self, about: &str) -> String {
        let variant = |row: &R| {
            let (attributes, variant) = (row.attributes(), ident(row.variant()));
            quote!(#attributes #variant)
        };
        print::long_item(&self.rows, variant, |variants| {
            let (name, about) = (ident(self.name), doc(about));
            quote! {
                #about
                #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
                #[non_exhaustive]
                pub enum #name { #variants }
            }
        })
    }

    fn implementation(&self, Parts { accessors, fields, items }: Parts) -> String {
        let name = ident(self.name);
        print::items(quote! {
            impl #name {
                /// The text that stands for this value on the wire.
                #[must_use]
                pub const fn as_str(self) -> &'static str {
                    self.facts().text
                }

                #accessors

                const fn facts(self) -> &'static Facts {
                    &TABLE[self as usize]
                }
            }

            impl fmt::Display for #name {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    f.pad(self.as_str())
                }
            }

            impl fmt::Debug for #name {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    f.pad(self.as_str())
                }
            }

            impl AsRef<str> for #name {
                fn as_ref(&self) -> &str {
                    self.as_str()
                }
            }

            #items

            struct Facts { text: &'static str, #fields }
        })
    }

    fn all(&self) -> String {
        let value = |row: &R| {
            let variant = ident(row.variant());
            quote!(Self::#variant)
        };
        print::long_item(&self.rows, value, |values| {
            let name = ident(self.name);
            quote! {
                impl #name {
                    /// Every value, in the order of their text.
                    pub const ALL: &'static [Self] = &[#values];
                }
            }
        })
    }

    fn table(&self) -> String {
        let facts = |row: &R| {
            let (text, facts) = (row.text(), row.facts());
            quote!(Facts { text: #text, #facts })
        };
        print::long_item(&self.rows, facts, |rows| {
            let length = number(self.rows.len());
            quote!(static TABLE: [Facts; #length] = [#rows];)
        })
    }
}

/// What is particular to one enum.
pub(super) struct Parts {
    accessors: TokenStream,
    fields: TokenStream,
    items: TokenStream,
}

impl Parts {
    /// Each fact is a field of the table, its type, and the doc of the const accessor with the field's name.
    /// `items` are the module's other items.
    pub fn new(facts: &[(&str, TokenStream, &str)], items: TokenStream) -> Self {
        let (mut accessors, mut fields) = (TokenStream::new(), TokenStream::new());
        for (name, value_type, about) in facts {
            let (name, about) = (ident(name), doc(about));
            fields.extend(quote!(#name: #value_type,));
            accessors.extend(quote! {
                #about
                #[must_use]
                pub const fn #name(self) -> #value_type {
                    self.facts().#name
                }
            });
        }
        Self { accessors, fields, items }
    }
}
