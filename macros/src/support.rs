//! What both derives need.

use std::fmt::Display;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Error, LitStr, Path, Result, Token};

/// Collects mistakes, so that one compilation reports them all.
#[derive(Default)]
pub struct Errors(Option<Error>);

impl Errors {
    /// Reports a mistake that underlines `tokens`.
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.push(Error::new_spanned(tokens, message));
    }

    pub fn push(&mut self, error: Error) {
        match &mut self.0 {
            Some(earlier) => earlier.combine(error),
            None => self.0 = Some(error),
        }
    }

    /// Keeps the error of a step that failed, so that the steps after it still run.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    /// Calls `read` for each key of each `#[name(...)]` attribute.
    pub fn read_keys(&mut self, attrs: &[Attribute], name: &str, mut read: impl FnMut(ParseNestedMeta) -> Result<()>) {
        for attr in attrs.iter().filter(|attr| attr.path().is_ident(name)) {
            self.keep(attr.parse_nested_meta(&mut read));
        }
    }

    pub fn finish(self) -> Result<()> {
        self.0.map_or(Ok(()), Err)
    }
}

/// Stores the value of a key that may be given once.
pub fn set_once<T>(slot: &mut Option<T>, key: &ParseNestedMeta, value: T) -> Result<()> {
    match slot.replace(value) {
        None => Ok(()),
        Some(_) => {
            Err(Error::new_spanned(&key.path, format!("`{}` is given twice; keep one", key.path.to_token_stream())))
        }
    }
}

/// The path of `__private`, the one module that emitted code names: under `::hephkit`, or as `crate = "..."` says.
#[derive(Clone, Default)]
pub struct Private(Option<Path>);

impl Private {
    /// Reads the value of a `crate` key, quoted or not.
    pub fn read(&mut self, key: &ParseNestedMeta) -> Result<()> {
        key.input.parse::<Token![=]>()?;
        let path = if key.input.peek(LitStr) { key.input.parse::<LitStr>()?.parse()? } else { key.input.parse()? };
        set_once(&mut self.0, key, path)
    }

    /// The same path placed at `span`, so that an error in a call through it underlines the user's token.
    pub fn at(&self, span: Span) -> TokenStream {
        let relocate = |mut token: proc_macro2::TokenTree| {
            // `$crate` finds its crate through its span, so it has to keep that.
            token.set_span(if token.to_string() == "$crate" { token.span().located_at(span) } else { span });
            token
        };
        self.to_token_stream().into_iter().map(relocate).collect()
    }
}

impl ToTokens for Private {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match &self.0 {
            Some(path) => quote!(#path::__private),
            None => quote!(::hephkit::__private),
        });
    }
}
