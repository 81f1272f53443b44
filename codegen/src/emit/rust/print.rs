//! From tokens to the text of a Rust file.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use syn::Item;

use crate::emit::{File, notice};
use crate::model::Settings;

/// A generated Rust file. rustfmt leaves it alone, so formatting a workspace never causes drift.
pub(crate) fn file(path: impl Into<String>, settings: &Settings, items: &str) -> File {
    File::new(path, format!("// {}\n#![cfg_attr(rustfmt, rustfmt::skip)]\n{items}", notice(settings)))
}

/// Prints inner attributes and items, with a blank line between items.
///
/// # Panics
///
/// If an emitter made tokens that are not Rust. A registry's text only ever becomes literals and validated names.
pub(crate) fn items(tokens: TokenStream) -> String {
    let syn::File { attrs, items, .. } = syn::parse2(tokens).expect("emitters make valid Rust");
    let mut file: syn::File = syn::parse_quote!();
    file.attrs = attrs;
    let mut text = prettyplease::unparse(&file);
    file.attrs.clear();

    let mut previous = None;
    for item in items {
        let is_one_line = matches!(&item, Item::Use(_) | Item::Mod(syn::ItemMod { content: None, .. }));
        let kind = is_one_line.then(|| std::mem::discriminant(&item));
        if kind.is_none() || kind != previous {
            text.push('\n');
        }
        previous = kind;
        file.items = vec![item];
        text += &prettyplease::unparse(&file);
    }
    text
}

/// Doc comments that hold `markdown`, which must come from us or have been through `emit::markdown`.
pub(crate) fn doc(markdown: &str) -> TokenStream {
    let lines = markdown.lines().map(|line| format!(" {line}"));
    quote!(#(#[doc = #lines])*)
}

/// As [`doc`], for the enclosing module.
pub(crate) fn module_doc(markdown: &str) -> TokenStream {
    let lines = markdown.lines().map(|line| format!(" {line}"));
    quote!(#(#![doc = #lines])*)
}

/// A name that validation has shown to be an identifier.
pub(crate) fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// A number without a type suffix.
pub(crate) fn number(value: impl Into<usize>) -> Literal {
    Literal::usize_unsuffixed(value.into())
}

/// `Some(text)` or `None`.
pub(crate) fn optional(text: Option<&str>) -> TokenStream {
    text.map_or_else(|| quote!(None), |text| quote!(Some(#text)))
}
