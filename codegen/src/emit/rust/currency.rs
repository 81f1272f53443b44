//! `Currency` and `WithdrawnCurrency`.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::{Attribute, Expr};

use super::table::{Column, Row, Table};
use super::{names, syntax};
use crate::emit::markdown;
use crate::model::Catalogue;

struct Currency<'a> {
    code: &'a str,
    variant: &'a str,
    numeric: &'a str,
    name: &'a str,
    exponent: u8,
}

pub(super) fn emit(catalogue: &Catalogue) -> String {
    let rows = catalogue.accepted_currencies().map(|(currency, exponent)| Currency {
        code: &currency.code,
        variant: &currency.variant,
        numeric: &currency.numeric,
        name: &currency.name,
        exponent,
    });
    let table = Table::new("Currency", rows);
    let edition = catalogue.pin.as_ref().map(|pin| format!(" of {}", pin.published)).unwrap_or_default();
    let about = format!("A currency that ISO 4217 List One{edition} gives a minor unit.");
    table.print(&about, &columns(), TokenStream::new(), parsing(catalogue, &table))
}

pub(super) fn emit_withdrawn(catalogue: &Catalogue) -> String {
    let rows = catalogue.withdrawn_currencies.iter().map(|currency| Currency {
        code: &currency.code,
        variant: &currency.variant,
        numeric: &currency.numeric,
        name: &currency.name,
        exponent: currency.exponent,
    });
    let about = "A currency that ISO 4217 List One no longer accepts, with its last exponent.\n\n\
                 It is for reading stored amounts, and is never valid on the wire.";
    let table = Table::new("WithdrawnCurrency", rows);
    let parsing = table.parse_by_search("UnknownWithdrawnCurrency", "not a withdrawn currency", None);
    table.print(about, &columns(), TokenStream::new(), parsing)
}

fn columns() -> [Column; 3] {
    [
        Column::number("exponent", quote!(u8), "The number of decimal digits in the minor unit: 2 where 100 make one."),
        Column::text("numeric", "The numeric code, as three digits. It may once have been another's."),
        Column::text("name", "The name in List One."),
    ]
}

/// Every amount on the wire is parsed with this, and on three bytes a `match` beats a search.
fn parsing(catalogue: &Catalogue, table: &Table<Currency<'_>>) -> TokenStream {
    let pattern = |code: &str| Literal::byte_string(code.as_bytes());
    let codes = table.rows().iter().map(|row| pattern(row.code));
    let variants = table.rows().iter().map(|row| names::variant(row.variant));
    let rejected: Vec<_> = catalogue.rejected_currencies().map(|currency| pattern(&currency.code)).collect();
    let rejected = (!rejected.is_empty()).then(|| quote!(#(#rejected)|* => Err(ParseCurrencyError::NoMinorUnit),));
    quote! {
        /// Why text is not an accepted currency.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum ParseCurrencyError {
            /// List One has the code, but gives it no minor unit, as for gold.
            NoMinorUnit,
            /// List One does not have the code: it was never assigned, or has been withdrawn.
            Unknown,
        }

        impl fmt::Display for ParseCurrencyError {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    Self::NoMinorUnit => "an ISO 4217 code that has no minor unit",
                    Self::Unknown => "not a current ISO 4217 currency code",
                })
            }
        }

        impl core::error::Error for ParseCurrencyError {}

        /// Accepts exactly three capital letters.
        impl FromStr for Currency {
            type Err = ParseCurrencyError;

            fn from_str(text: &str) -> Result<Self, ParseCurrencyError> {
                match text.as_bytes() {
                    #(#codes => Ok(Self::#variants),)*
                    #rejected
                    _ => Err(ParseCurrencyError::Unknown),
                }
            }
        }
    }
}

impl Row for Currency<'_> {
    fn text(&self) -> &str {
        self.code
    }

    fn variant(&self) -> &str {
        self.variant
    }

    fn attributes(&self) -> Vec<Attribute> {
        syntax::doc(&format!("`{}`: {}, exponent {}", self.code, markdown::escape(self.name), self.exponent))
    }

    fn facts(&self) -> impl IntoIterator<Item = (&'static str, Option<Expr>)> {
        [
            ("exponent", Some(syntax::number(self.exponent))),
            ("numeric", Some(syntax::text(self.numeric))),
            ("name", Some(syntax::text(self.name))),
        ]
    }
}
