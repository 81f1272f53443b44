//! The long enums: variants in the order of their text, each an index into one static table of facts.
//!
//! A `match` for each accessor would cost rustc minutes at ten thousand variants, and so would `derive(Debug)`.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::{Attribute, Expr, ImplItem, ImplItemConst, Item, ItemImpl, ItemStatic, parse_quote};

use super::names::{self, ident};
use super::print::{self, doc};
use super::string_enum::{self, EnumValue};
use super::syntax;

/// One variant.
pub(super) trait Row: Sync {
    /// What it parses from and displays as.
    fn text(&self) -> &str;
    fn variant(&self) -> &str;
    /// Its doc comments and other attributes.
    fn attributes(&self) -> Vec<Attribute>;
    /// Its value for each column, by the column's name. `None` stands for the column's blank.
    fn facts(&self) -> impl IntoIterator<Item = (&'static str, Option<Expr>)>;
}

/// A field of the table, and the const accessor of the same name.
pub(super) struct Column {
    name: &'static str,
    rust_type: TokenStream,
    /// What a row has if it says nothing.
    blank: TokenStream,
    about: &'static str,
}

impl Column {
    pub fn text(name: &'static str, about: &'static str) -> Self {
        Self { name, rust_type: quote!(&'static str), blank: quote!(""), about }
    }

    pub fn flag(name: &'static str, about: &'static str) -> Self {
        Self { name, rust_type: quote!(bool), blank: quote!(false), about }
    }

    pub fn number(name: &'static str, rust_type: TokenStream, about: &'static str) -> Self {
        Self { name, rust_type, blank: quote!(0), about }
    }

    pub fn optional(name: &'static str, of: TokenStream, about: &'static str) -> Self {
        Self { name, rust_type: quote!(Option<#of>), blank: quote!(None), about }
    }

    pub fn list(name: &'static str, of: TokenStream, about: &'static str) -> Self {
        Self { name, rust_type: quote!(&'static [#of]), blank: quote!(&[]), about }
    }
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

    pub fn rows(&self) -> &[R] {
        &self.rows
    }

    /// The whole module, with `about` as the enum's documentation, and with what is particular to it.
    pub fn print(&self, about: &str, columns: &[Column], imports: TokenStream, items: TokenStream) -> String {
        let head = print::items(quote! {
            #![allow(deprecated, non_camel_case_types)]
            use core::fmt;
            use core::str::FromStr;
            #imports
        });
        let implementation = print::items(self.implementation(columns, items));
        let name = self.name;
        let length = self.rows.len();
        let width = columns.len();
        let declaration = print::long_item(&self.rows, 1, |rows| declaration(name, about, rows));
        let all = print::long_item(&self.rows, 2, |rows| all(name, rows));
        let table = print::long_item(&self.rows, 1, |rows| table(length, width, rows));
        [head, declaration, implementation, all, table].concat()
    }

    /// `FromStr` by binary search, with the unit struct `error` that displays as `message`. `otherwise` is a function
    /// that knows more texts.
    pub fn parse_by_search(&self, error: &str, message: &str, otherwise: Option<TokenStream>) -> TokenStream {
        let name = ident(self.name);
        let definition = string_enum::parse_error(error, message);
        let error = ident(error);
        let not_found = otherwise.map_or(quote!(Err(#error)), |find| quote!(#find(text).ok_or(#error)));
        quote! {
            /// Accepts only the exact text, with no other letter case and no space around it.
            impl FromStr for #name {
                type Err = #error;

                fn from_str(text: &str) -> Result<Self, #error> {
                    match TABLE.binary_search_by(|facts| facts.text.cmp(text)) {
                        Ok(index) => Ok(Self::ALL[index]),
                        Err(_) => #not_found,
                    }
                }
            }

            #definition
        }
    }

    fn implementation(&self, columns: &[Column], items: TokenStream) -> TokenStream {
        let name = ident(self.name);
        let fields = Vec::from_iter(columns.iter().map(|column| ident(column.name)));
        let types = Vec::from_iter(columns.iter().map(|column| &column.rust_type));
        let docs = columns.iter().map(|column| doc(column.about));
        let blanks = columns.iter().map(|column| &column.blank);
        quote! {
            impl #name {
                /// The text that stands for this value on the wire.
                #[must_use]
                pub const fn as_str(self) -> &'static str {
                    self.facts().text
                }

                #(
                    #docs
                    #[must_use]
                    pub const fn #fields(self) -> #types {
                        self.facts().#fields
                    }
                )*

                const fn facts(self) -> &'static Facts {
                    &TABLE[self as usize]
                }
            }

            string_enum!(#name);

            impl fmt::Debug for #name {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    f.pad(self.as_str())
                }
            }

            #items

            struct Facts { text: &'static str, #(#fields: #types,)* }

            #[allow(dead_code, reason = "every row may be complete")]
            const BLANK: Facts = Facts { text: "", #(#fields: #blanks,)* };
        }
    }
}

fn declaration(name: &str, about: &str, rows: &[impl Row]) -> Item {
    let about = doc(about);
    let attributes = quote! {
        #about
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
    };
    let values = rows.iter().map(|row| EnumValue {
        text: row.text(),
        variant: names::variant(row.variant()),
        attributes: row.attributes(),
    });
    string_enum::declaration(&ident(name), attributes, values)
}

fn all(name: &str, rows: &[impl Row]) -> Item {
    let mut all: ImplItemConst = parse_quote! {
        /// Every value, in the order of their text.
        pub const ALL: &'static [Self] = &[];
    };
    all.expr = syntax::slice(rows.iter().map(|row| syntax::path([ident("Self"), names::variant(row.variant())])));
    let name = ident(name);
    let mut implementation: ItemImpl = parse_quote!(impl #name {});
    implementation.items.push(ImplItem::Const(all));
    Item::Impl(implementation)
}

/// The table, which has `length` rows and `width` columns in all.
fn table<R: Row>(length: usize, width: usize, rows: &[R]) -> Item {
    let facts = |row: &R| {
        let mut fields = vec![("text", syntax::text(row.text()))];
        fields.extend(row.facts().into_iter().filter_map(|(name, value)| Some((name, value?))));
        let has_blanks = fields.len() <= width;
        syntax::structure("Facts", fields, has_blanks.then(|| syntax::path([ident("BLANK")])))
    };
    let length = Literal::usize_unsuffixed(length);
    let mut table: ItemStatic = parse_quote!(static TABLE: [Facts; #length] = [];);
    *table.expr = syntax::array(rows.iter().map(facts));
    Item::Static(table)
}

/// The fact of a flag's column.
pub(super) fn flag(value: bool) -> Option<Expr> {
    value.then(|| syntax::boolean(true))
}

/// The fact of an optional column of text.
pub(super) fn optional_text(text: Option<&str>) -> Option<Expr> {
    text.map(|text| syntax::some(syntax::text(text)))
}

/// The fact of an optional column that holds another variant of the enum `name`.
pub(super) fn optional_variant(name: &str, variant: Option<&str>) -> Option<Expr> {
    variant.map(|variant| syntax::some(syntax::path([ident(name), names::variant(variant)])))
}
