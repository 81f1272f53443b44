//! Every enum whose values are texts: codes, currencies, attributes, event types and sets of values.
//!
//! A registry can have hundreds of small ones, so what they share is a macro in the generated crate.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Attribute, Item, ItemEnum, parse_quote};

use super::print::{self, code_span};
use super::{names, syntax};
use crate::emit::markdown;
use crate::model::{Catalogue, Choice, ChoiceValue};

/// One value of an enum.
pub(super) struct EnumValue<'a> {
    /// What it parses from and displays as.
    pub text: &'a str,
    pub variant: Ident,
    /// Its doc comments and other attributes.
    pub attributes: Vec<Attribute>,
}

impl<'a> EnumValue<'a> {
    pub fn of(value: &'a ChoiceValue) -> Self {
        let mut attributes = syntax::doc(&described(code_span(&value.value), &value.description));
        attributes.extend(value.deprecated.as_deref().map(deprecation));
        Self { text: &value.value, variant: names::variant(&value.variant), attributes }
    }
}

/// A heading and a registry's Markdown, on one line if that is a plain sentence.
pub(super) fn described(heading: String, description: &str) -> String {
    let description = markdown::normalise(description);
    if description.is_empty() {
        return heading;
    }
    let is_one_sentence = !description.contains('\n') && description.starts_with(char::is_alphabetic);
    [heading, description].join(if is_one_sentence { ": " } else { "\n\n" })
}

/// `#[deprecated]`, whose note rustdoc reads as Markdown. It has no `since`, which would be compared with the crate's
/// version and not the catalogue's.
pub(super) fn deprecation(note: &str) -> Attribute {
    syntax::attribute("deprecated", &markdown::cell(note))
}

/// The enum itself, under `attributes`.
pub(super) fn declaration<'a>(
    name: &Ident,
    attributes: TokenStream,
    values: impl Iterator<Item = EnumValue<'a>>,
) -> Item {
    let mut item: ItemEnum = parse_quote!(#attributes pub enum #name {});
    item.variants = values.map(|value| syntax::unit_variant(value.attributes, value.variant)).collect();
    Item::Enum(item)
}

/// Prints an enum that is short enough for a `match`, with `ALL`, `as_str`, `Display` and `FromStr`.
///
/// `refusal` is `Type = value`, the error of parsing.
pub(super) fn short(name: &Ident, attributes: TokenStream, values: Vec<EnumValue<'_>>, refusal: TokenStream) -> String {
    let variants = values.iter().map(|value| &value.variant);
    let texts = values.iter().map(|value| value.text);
    let implementation = print::items(quote!(string_enum!(#name, #refusal, [#(#variants = #texts),*]);));
    print::item(declaration(name, attributes, values.into_iter())) + &implementation
}

/// Prints the enum of a member's or an attribute's `values`, for a module that is just below the crate's root.
pub(super) fn of_choice(choice: &Choice, description: &str) -> String {
    let name = names::type_name(&choice.name);
    let description = print::doc(description);
    let attributes = quote! {
        #description
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
    };
    let values = choice.values.iter().map(EnumValue::of).collect();
    let mut text = short(&name, attributes, values, quote!(super::UnknownValue = super::UnknownValue));
    if choice.is_number {
        let variants = choice.values.iter().map(|value| names::variant(&value.variant));
        let numbers = choice.values.iter().map(|value| print::number(value.value.parse::<i64>().unwrap_or_default()));
        text += &print::items(quote! {
            impl #name {
                /// The value as the number that it is.
                #[must_use]
                pub const fn number(self) -> i64 {
                    match self { #(Self::#variants => #numbers,)* }
                }
            }
        });
    }
    text
}

/// The module with the macro. Its paths are absolute, since a registry may name a type `Result`.
pub(super) fn emit(_: &Catalogue) -> String {
    print::items(quote! {
        //! What the enums share.
        #![allow(unused_macros)]

        macro_rules! string_enum {
            ($name:ident) => {
                impl ::core::fmt::Display for $name {
                    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        f.pad(self.as_str())
                    }
                }

                impl ::core::convert::AsRef<str> for $name {
                    fn as_ref(&self) -> &str {
                        self.as_str()
                    }
                }
            };
            ($name:ident, $error:ty = $refusal:expr, [$($variant:ident = $text:literal),*]) => {
                string_enum!($name);

                impl $name {
                    /// Every value, in the registry's order.
                    pub const ALL: &'static [Self] = &[$(Self::$variant),*];

                    /// The text that stands for this value on the wire.
                    #[must_use]
                    pub const fn as_str(self) -> &'static str {
                        match self { $(Self::$variant => $text,)* }
                    }
                }

                impl ::core::str::FromStr for $name {
                    type Err = $error;

                    fn from_str(text: &str) -> ::core::result::Result<Self, $error> {
                        match text {
                            $($text => ::core::result::Result::Ok(Self::$variant),)*
                            _ => ::core::result::Result::Err($refusal),
                        }
                    }
                }
            };
        }
    }) + &print::items(parse_error("UnknownValue", "not one of the registered values"))
}

/// The unit struct `name`, an error that displays as `message`.
pub(super) fn parse_error(name: &str, message: &str) -> TokenStream {
    let name = names::ident(name);
    let about = print::doc(&format!("The text is {message}."));
    quote! {
        #about
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct #name;

        impl core::fmt::Display for #name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str(#message)
            }
        }

        impl core::error::Error for #name {}
    }
}
