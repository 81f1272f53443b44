//! Syntax trees for what a registry has thousands of. Building one is several times quicker than parsing its tokens.

use proc_macro2::{Ident, Span};
use syn::{
    Attribute, Expr, ExprArray, ExprLit, ExprPath, Lit, LitBool, LitStr, Meta, MetaNameValue, Path, PathSegment,
};

use super::names::ident;
use super::print;

/// Doc comments that hold `markdown`, which must come from us or have been through `emit::markdown`.
pub(in crate::emit) fn doc(markdown: &str) -> Vec<Attribute> {
    let mut attributes = Vec::with_capacity(markdown.lines().count());
    attributes.extend(markdown.lines().map(|line| attribute("doc", &format!(" {line}"))));
    attributes
}

/// `#[name = "value"]`.
pub(in crate::emit) fn attribute(name: &str, value: &str) -> Attribute {
    let meta = MetaNameValue { path: ident(name).into(), eq_token: Default::default(), value: text(value) };
    Attribute {
        pound_token: Default::default(),
        style: syn::AttrStyle::Outer,
        bracket_token: Default::default(),
        meta: Meta::NameValue(meta),
    }
}

/// A variant with no fields.
pub(in crate::emit) fn unit_variant(attrs: Vec<Attribute>, ident: Ident) -> syn::Variant {
    syn::Variant { attrs, ident, fields: syn::Fields::Unit, discriminant: None }
}

pub(in crate::emit) fn text(text: &str) -> Expr {
    literal(Lit::Str(LitStr::new(text, Span::call_site())))
}

pub(in crate::emit) fn boolean(value: bool) -> Expr {
    literal(Lit::Bool(LitBool::new(value, Span::call_site())))
}

pub(in crate::emit) fn number(value: impl Into<i64>) -> Expr {
    literal(Lit::new(print::number(value)))
}

fn literal(lit: Lit) -> Expr {
    Expr::Lit(ExprLit { attrs: Vec::new(), lit })
}

/// `first::second`.
pub(in crate::emit) fn path<const N: usize>(names: [Ident; N]) -> Expr {
    let path = Path { leading_colon: None, segments: names.into_iter().map(PathSegment::from).collect() };
    Expr::Path(ExprPath { attrs: Vec::new(), qself: None, path })
}

/// `Some(value)`.
pub(in crate::emit) fn some(value: Expr) -> Expr {
    let func = Box::new(path([ident("Some")]));
    Expr::Call(syn::ExprCall {
        attrs: Vec::new(),
        func,
        paren_token: Default::default(),
        args: [value].into_iter().collect(),
    })
}

/// `[items]`.
pub(in crate::emit) fn array(items: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::Array(ExprArray { attrs: Vec::new(), bracket_token: Default::default(), elems: items.into_iter().collect() })
}

/// `&[items]`.
pub(in crate::emit) fn slice(items: impl IntoIterator<Item = Expr>) -> Expr {
    let expr = Box::new(array(items));
    Expr::Reference(syn::ExprReference { attrs: Vec::new(), and_token: Default::default(), mutability: None, expr })
}

/// `&["texts"]`, unless there are none.
pub(in crate::emit) fn texts<'a>(texts: impl ExactSizeIterator<Item = &'a str>) -> Option<Expr> {
    (texts.len() > 0).then(|| slice(texts.map(text)))
}

/// `receiver.method(argument)`.
pub(in crate::emit) fn method_call(receiver: Expr, method: &str, argument: Expr) -> Expr {
    Expr::MethodCall(syn::ExprMethodCall {
        attrs: Vec::new(),
        receiver: Box::new(receiver),
        dot_token: Default::default(),
        method: ident(method),
        turbofish: None,
        paren_token: Default::default(),
        args: [argument].into_iter().collect(),
    })
}

/// `Name { fields, ..rest }`.
pub(in crate::emit) fn structure(name: &str, fields: Vec<(&str, Expr)>, rest: Option<Expr>) -> Expr {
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
