//! Syntax trees for what a registry has thousands of. Building one is several times quicker than parsing its tokens.

use proc_macro2::{Ident, Span};
use syn::{
    Attribute, Expr, ExprArray, ExprLit, ExprPath, Lit, LitBool, LitStr, Meta, MetaNameValue, Path, PathSegment,
};

use super::names::ident;
use super::print;

/// Doc comments that hold `markdown`, which must come from us or have been through `emit::markdown`.
pub(super) fn doc(markdown: &str) -> Vec<Attribute> {
    let mut attributes = Vec::with_capacity(markdown.lines().count());
    attributes.extend(markdown.lines().map(|line| attribute("doc", &format!(" {line}"))));
    attributes
}

/// `#[name = "value"]`.
pub(super) fn attribute(name: &str, value: &str) -> Attribute {
    let meta = MetaNameValue { path: ident(name).into(), eq_token: Default::default(), value: text(value) };
    Attribute {
        pound_token: Default::default(),
        style: syn::AttrStyle::Outer,
        bracket_token: Default::default(),
        meta: Meta::NameValue(meta),
    }
}

/// A variant with no fields.
pub(super) fn unit_variant(attrs: Vec<Attribute>, ident: Ident) -> syn::Variant {
    syn::Variant { attrs, ident, fields: syn::Fields::Unit, discriminant: None }
}

pub(super) fn text(text: &str) -> Expr {
    literal(Lit::Str(LitStr::new(text, Span::call_site())))
}

pub(super) fn boolean(value: bool) -> Expr {
    literal(Lit::Bool(LitBool::new(value, Span::call_site())))
}

pub(super) fn number(value: impl Into<i64>) -> Expr {
    literal(Lit::new(print::number(value)))
}

fn literal(lit: Lit) -> Expr {
    Expr::Lit(ExprLit { attrs: Vec::new(), lit })
}

/// `first::second`.
pub(super) fn path<const N: usize>(names: [Ident; N]) -> Expr {
    let path = Path { leading_colon: None, segments: names.into_iter().map(PathSegment::from).collect() };
    Expr::Path(ExprPath { attrs: Vec::new(), qself: None, path })
}

/// `Some(value)`.
pub(super) fn some(value: Expr) -> Expr {
    let func = Box::new(path([ident("Some")]));
    Expr::Call(syn::ExprCall {
        attrs: Vec::new(),
        func,
        paren_token: Default::default(),
        args: [value].into_iter().collect(),
    })
}

/// `[items]`.
pub(super) fn array(items: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::Array(ExprArray { attrs: Vec::new(), bracket_token: Default::default(), elems: items.into_iter().collect() })
}

/// `&[items]`.
pub(super) fn slice(items: impl IntoIterator<Item = Expr>) -> Expr {
    let expr = Box::new(array(items));
    Expr::Reference(syn::ExprReference { attrs: Vec::new(), and_token: Default::default(), mutability: None, expr })
}

/// `Name { fields, ..rest }`.
pub(super) fn structure(name: &str, fields: Vec<(&str, Expr)>, rest: Option<Expr>) -> Expr {
    let field = |(name, expr)| syn::FieldValue {
        attrs: Vec::new(),
        member: ident(name).into(),
        colon_token: Some(Default::default()),
        expr,
    };
    Expr::Struct(syn::ExprStruct {
        attrs: Vec::new(),
        qself: None,
        path: ident(name).into(),
        brace_token: Default::default(),
        fields: fields.into_iter().map(field).collect(),
        dot2_token: rest.is_some().then(Default::default),
        rest: rest.map(Box::new),
    })
}
