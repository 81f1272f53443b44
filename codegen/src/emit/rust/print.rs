//! From tokens to the text of a Rust file.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use rayon::prelude::*;
use syn::Item;

use crate::emit::{File, notice};
use crate::model::Settings;

const ROWS_AT_ONCE: usize = 64;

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

/// Prints the item that `frame` makes around a list of `rows`, however long.
///
/// A syntax tree is about twenty times the size of its text, so the rows go through a few at a time, on every core.
pub(super) fn long_item<R: Sync>(
    rows: &[R],
    row: impl Fn(&R) -> TokenStream + Sync,
    frame: impl Fn(TokenStream) -> TokenStream + Sync,
) -> String {
    // A last row too long to share a line keeps the frame's layout the same for any rows, and marks where they end.
    let last = "Z".repeat(100);
    let framed = |rows: &[R]| {
        let (rows, last) = (rows.iter().map(&row), ident(&last));
        items(frame(quote!(#(#rows,)* #last,)))
    };
    let empty = framed(&[]);
    let (before, after) = empty.rsplit_once(&format!("{last},\n")).expect("the last row ends its line");
    let head = before.trim_end_matches(' ');
    let body: String = rows
        .par_chunks(ROWS_AT_ONCE)
        .map(|rows| {
            let text = framed(rows);
            text[head.len()..text.len() - (empty.len() - head.len())].to_owned()
        })
        .collect();
    [head, &body, after].concat()
}

/// Prints the items that `item` makes of each of `rows`, as [`long_item`] does.
pub(crate) fn many_items<R: Sync>(rows: &[R], item: impl Fn(&R) -> TokenStream + Sync) -> String {
    rows.par_chunks(ROWS_AT_ONCE).map(|rows| items(rows.iter().map(&item).collect())).collect()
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
