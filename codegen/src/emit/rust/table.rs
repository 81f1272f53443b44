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

    /// The module. `accessors` read `self.facts()`, whose type has `fields`; `items` must implement `FromStr`.
    pub fn print(&self, about: &str, parts: fn(&Self) -> Parts) -> String {
        let ((declaration, implementation), table) =
            rayon::join(|| (self.declaration(about), self.implementation(parts(self))), || self.table());
        print::items(quote!(#![allow(deprecated)] use core::fmt; use core::str::FromStr;))
            + &declaration
            + &implementation
            + &table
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
        let (name, about) = (ident(self.name), doc(about));
        let variants = self.rows.iter().map(|row| {
            let (attributes, variant) = (row.attributes(), ident(row.variant()));
            quote!(#attributes #variant)
        });
        print::items(quote! {
            #about
            #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
            #[non_exhaustive]
            pub enum #name { #(#variants),* }
        })
    }

    fn implementation(&self, Parts { accessors, fields, items }: Parts) -> String {
        let name = ident(self.name);
        let variants = self.rows.iter().map(|row| ident(row.variant()));
        print::items(quote! {
            impl #name {
                /// Every value, in the order of their text.
                pub const ALL: &'static [Self] = &[#(Self::#variants),*];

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

    fn table(&self) -> String {
        let length = number(self.rows.len());
        let rows = self.rows.iter().map(|row| {
            let (text, facts) = (row.text(), row.facts());
            quote!(Facts { text: #text, #facts })
        });
        print::items(quote!(static TABLE: [Facts; #length] = [#(#rows),*];))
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
