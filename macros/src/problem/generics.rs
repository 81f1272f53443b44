//! Which types depend on the parameters of the type being derived.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Generics, Type};

/// Whether `ty` names a type or const parameter.
pub fn is_generic(ty: &Type, generics: &Generics) -> bool {
    let is_parameter = |ident: &Ident| {
        generics.type_params().any(|parameter| parameter.ident == *ident)
            || generics.const_params().any(|parameter| parameter.ident == *ident)
    };
    names(ty.to_token_stream(), &is_parameter)
}

/// Whether `ty` is sure to be `'static`.
pub fn is_static(ty: &Type, generics: &Generics) -> bool {
    let is_lifetime = |ident: &Ident| generics.lifetimes().any(|parameter| parameter.lifetime.ident == *ident);
    !is_generic(ty, generics) && !names(ty.to_token_stream(), &is_lifetime)
}

/// Makes every lifetime `'static`, so that the type can be named outside the impl.
pub fn with_static_lifetimes(ty: TokenStream) -> TokenStream {
    let mut in_lifetime = false;
    let replace = |token| {
        let after_tick =
            std::mem::replace(&mut in_lifetime, matches!(&token, TokenTree::Punct(p) if p.as_char() == '\''));
        match token {
            TokenTree::Ident(ident) if after_tick => Ident::new("static", ident.span()).into(),
            TokenTree::Group(group) => Group::new(group.delimiter(), with_static_lifetimes(group.stream())).into(),
            token => token,
        }
    };
    ty.into_iter().map(replace).collect()
}

fn names(tokens: TokenStream, is_wanted: &impl Fn(&Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => is_wanted(&ident),
        TokenTree::Group(group) => names(group.stream(), is_wanted),
        _ => false,
    })
}
