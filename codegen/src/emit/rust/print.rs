//! From tokens and syntax trees to the text of a Rust file.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use rayon::prelude::*;
use syn::Item;

use super::syntax;
use crate::emit::{File, markdown, notice};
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
    let mut text = prettyplease::unparse(&syn::File { attrs, ..empty_file() });
    let mut previous = None;
    for item in items {
        let is_one_line =
            matches!(&item, Item::ExternCrate(_) | Item::Use(_) | Item::Mod(syn::ItemMod { content: None, .. }));
        let kind = is_one_line.then(|| std::mem::discriminant(&item));
        if kind.is_none() || kind != previous {
            text.push('\n');
        }
        previous = kind;
        text += &unparse(item);
    }
    text
}

/// Prints an item after a blank line.
pub(in crate::emit) fn item(item: Item) -> String {
    format!("\n{}", unparse(item))
}

fn unparse(item: Item) -> String {
    prettyplease::unparse(&syn::File { items: vec![item], ..empty_file() })
}

fn empty_file() -> syn::File {
    syn::File { shebang: None, frontmatter: None, attrs: Vec::new(), items: Vec::new() }
}

/// Prints, after a blank line, the one item that `item` makes around a list of `rows`, which it indents by `depth`.
///
/// A syntax tree is about twenty times the size of its text, and whole trees nearly double the memory that ten thousand
/// codes take. So the item is printed around a few rows at a time, on every core, and the lines of the rows are joined.
pub(super) fn long_item<R: Sync>(rows: &[R], depth: usize, item: impl Fn(&[R]) -> Item + Sync) -> String {
    // The parts are of one size, so that none is short enough to be printed on one line.
    let count = rows.len().div_ceil(ROWS_AT_ONCE).max(1);
    let indent = "    ".repeat(depth);
    let part = |index: usize| {
        let text = unparse(item(&rows[index * rows.len() / count..(index + 1) * rows.len() / count]));
        let lines = || text.split_inclusive('\n');
        let is_frame = |line: &&str| !line.starts_with(&indent);
        let head = if index == 0 { 0 } else { lines().take_while(is_frame).map(str::len).sum() };
        let tail = if index + 1 == count { 0 } else { lines().rev().take_while(is_frame).map(str::len).sum() };
        text[head..text.len() - tail].to_owned()
    };
    rayon::iter::once("\n".to_owned()).chain((0..count).into_par_iter().map(part)).collect()
}

/// Prints the items that `item` makes of each of `rows`, a few at a time as [`long_item`] does.
pub(crate) fn many_items<R: Sync>(rows: &[R], item: impl Fn(&R) -> TokenStream + Sync) -> String {
    rows.par_chunks(ROWS_AT_ONCE).map(|rows| items(rows.iter().map(&item).collect())).collect()
}

/// Doc comments that hold `markdown`, which must come from us or have been through `emit::markdown`.
pub(crate) fn doc(markdown: &str) -> TokenStream {
    let attributes = syntax::doc(markdown);
    quote!(#(#attributes)*)
}

/// Doc comments that hold a registry's Markdown.
pub(super) fn prose(markdown: &str) -> TokenStream {
    doc(&markdown::normalise(markdown))
}

/// As [`doc`], for the enclosing module.
pub(crate) fn module_doc(markdown: &str) -> TokenStream {
    let lines = markdown.lines().map(|line| format!(" {line}"));
    quote!(#(#![doc = #lines])*)
}

/// Markdown that shows `text`, which may be any, and as code where it can.
pub(super) fn code_span(text: &str) -> String {
    let is_simple = |byte: u8| byte.is_ascii_graphic() && byte != b'`';
    if !text.is_empty() && text.bytes().all(is_simple) {
        format!("`{text}`")
    } else {
        markdown::escape(&format!("{text:?}"))
    }
}

/// A number without a type suffix.
pub(crate) fn number(value: impl Into<i64>) -> Literal {
    Literal::i64_unsuffixed(value.into())
}
