//! `Currency` and `WithdrawnCurrency`.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::print::{doc, ident, number};
use super::table::{Parts, Row, Table};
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
    let rows = catalogue.accepted_currencies().map(|(currency, exponent)| {
        let (code, variant, numeric, name) = (&currency.code, &currency.variant, &currency.numeric, &currency.name);
        Currency { code, variant, numeric, name, exponent }
    });
    let table = Table::new("Currency", rows);
    let edition = catalogue.pin.as_ref().map(|pin| format!(" of {}", pin.published)).unwrap_or_default();
    let about = format!("A currency that ISO 4217 List One{edition} gives a minor unit.");
    table.print(&about, parts(parsing(catalogue, &table)))
}

pub(super) fn emit_withdrawn(catalogue: &Catalogue) -> String {
    let rows = catalogue.withdrawn_currencies.iter().map(|currency| {
        let (code, variant, numeric, name) = (&currency.code, &currency.variant, &currency.numeric, &currency.name);
        Currency { code, variant, numeric, name, exponent: currency.exponent }
    });
    let about = "A currency that ISO 4217 List One no longer accepts, with its last exponent.\n\n\
                 It is for reading stored amounts, and is never valid on the wire.";
    let table = Table::new("WithdrawnCurrency", rows);
    table.print(about, parts(table.parse_by_search("UnknownWithdrawnCurrency", "not a withdrawn currency")))
}

fn parts(items: TokenStream) -> Parts {
    let facts = [
        ("exponent", quote!(u8), "The number of decimal digits in the minor unit: 2 where 100 make one."),
        ("numeric", quote!(&'static str), "The numeric code, as three digits. It may once have been another's."),
        ("name", quote!(&'static str), "The name in List One."),
    ];
    Parts::new(&facts, items)
}

/// Every amount on the wire is parsed with this, and on three bytes a `match` beats a search.
fn parsing(catalogue: &Catalogue, table: &Table<Currency<'_>>) -> TokenStream {
    let pattern = |code: &str| Literal::byte_string(code.as_bytes());
    let codes = table.rows().iter().map(|row| pattern(row.code));
    let variants = table.rows().iter().map(|row| ident(row.variant));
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

    fn attributes(&self) -> TokenStream {
        doc(&format!("`{}`: {}, exponent {}", self.code, markdown::escape(self.name), self.exponent))
    }

    fn facts(&self) -> TokenStream {
        let (Self { numeric, name, .. }, exponent) = (self, number(self.exponent));
        quote!(exponent: #exponent, numeric: #numeric, name: #name)
    }
}
