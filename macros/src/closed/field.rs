//! One field: how it may be absent or null, and how its value is read.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{GenericArgument, Ident, PathArguments, PathSegment, Type};

use super::attr::{self, FieldAttrs};
use super::case::Case;
use super::model::WireName;
use crate::support::Errors;

pub struct Field<'a> {
    pub member: syn::Member,
    /// The local variable that holds it in emitted code.
    pub local: Ident,
    pub name: WireName,
    /// The field's type without the `Option`s that stand for absence and null.
    pub ty: &'a Type,
    pub presence: Presence,
    pub null: Null,
    pub form: Form,
    pub attrs: FieldAttrs,
    pub docs: Option<String>,
}

pub enum Presence {
    Required,
    /// Absent is `None`.
    Optional,
    /// Absent is what this function returns.
    Default(TokenStream),
}

#[derive(PartialEq)]
pub enum Null {
    Refused,
    /// Null is the same `None` as absence.
    AsAbsent,
    /// Null is a `None` of its own, and is written back.
    Kept,
}

#[derive(PartialEq)]
pub enum Form {
    Closed,
    FromStr,
    /// Read as the type `wire`, and converted by the serde module `with`.
    With,
    Map,
    Extensions,
}

impl<'a> Field<'a> {
    pub fn new(index: usize, field: &'a syn::Field, case: Option<Case>, errors: &mut Errors) -> Self {
        let attrs = FieldAttrs::read(&field.attrs, errors);
        let name = match &field.ident {
            Some(ident) => {
                let plain = ident.unraw().to_string();
                WireName::new(ident, attrs.rename.as_ref(), case.map_or(plain.clone(), |case| case.field(&plain)))
            }
            None => WireName { text: String::new(), span: field.ty.span() },
        };
        let (ty, mut presence, null) = match field.ident {
            Some(_) => member_type(&field.ty, &attrs, errors),
            None => wrapped_type(&field.ty, &attrs, errors),
        };
        let form = Form::of(ty, &name, &attrs, errors);
        if form == Form::Extensions && matches!(presence, Presence::Required) && null == Null::Refused {
            presence = Presence::Default(quote!(::core::default::Default::default));
        }
        Self {
            member: field.ident.clone().map_or(index.into(), syn::Member::Named),
            local: format_ident!("__{index}"),
            docs: attr::docs(&field.attrs),
            name,
            ty,
            presence,
            null,
            form,
            attrs,
        }
    }

    /// The type that is read from JSON, and that the constraints apply to.
    pub fn wire_type(&self) -> &Type {
        self.attrs.wire.as_ref().unwrap_or(self.ty)
    }

    /// The path of an item of `ClosedValue` for the wire type, or for the values of a map.
    pub fn function(&self, name: &str) -> TokenStream {
        let ty = self.wire_type();
        let name = Ident::new(name, Span::call_site());
        match self.form {
            Form::Extensions => quote!(__closed::Extensions::#name),
            Form::Map => quote!(<<#ty as __closed::Map>::Value as __closed::ClosedValue<'__de>>::#name),
            Form::Closed | Form::FromStr | Form::With => quote!(<#ty as __closed::ClosedValue<'__de>>::#name),
        }
    }
}

/// A span that resolves names as the derive does, but that errors show at the user's `tokens`.
pub fn located(tokens: impl ToTokens) -> Span {
    Span::call_site().located_at(tokens.span())
}

fn member_type<'a>(ty: &'a Type, attrs: &FieldAttrs, errors: &mut Errors) -> (&'a Type, Presence, Null) {
    if let (Some(key), None) = (&attrs.required, &attrs.nullable) {
        errors.at(key, "a field is required unless it is an `Option`; remove this, or write `nullable, required`");
    }
    let Some(inner) = option_of(ty) else {
        if let Some(key) = &attrs.nullable {
            errors.at(key, "a nullable field needs a place for null; make its type an `Option`");
        }
        let presence = match &attrs.default {
            Some((_, Some(function))) => Presence::Default(function.to_token_stream()),
            Some((key, None)) => {
                Presence::Default(quote_spanned!(located(key)=> <#ty as ::core::default::Default>::default))
            }
            None => Presence::Required,
        };
        return (ty, presence, Null::Refused);
    };
    if let Some((key, _)) = &attrs.default {
        errors.at(key, "an absent `Option` is already `None`; remove `default`, or the `Option`");
    }
    match (option_of(inner), attrs.nullable.is_some(), attrs.required.is_some()) {
        (None, false, _) => (inner, Presence::Optional, Null::Refused),
        (None, true, false) => (inner, Presence::Optional, Null::AsAbsent),
        (None, true, true) => (inner, Presence::Required, Null::Kept),
        (Some(innermost), true, false) => (innermost, Presence::Optional, Null::Kept),
        (Some(innermost), ..) => {
            errors.at(ty, "two `Option`s tell absent from null; mark the field just `#[closed(nullable)]`, or use one");
            (innermost, Presence::Optional, Null::Kept)
        }
    }
}

/// The field of a newtype is a value but no member, so it has no name and cannot be absent.
fn wrapped_type<'a>(ty: &'a Type, attrs: &FieldAttrs, errors: &mut Errors) -> (&'a Type, Presence, Null) {
    let default = attrs.default.as_ref().map(|(key, _)| key);
    let keys = [attrs.rename.to_token_stream(), default.to_token_stream(), attrs.required.to_token_stream()];
    for key in keys.into_iter().filter(|key| !key.is_empty()) {
        errors.at(key, "a newtype is a value and not a member; put this on the field that holds the newtype");
    }
    match (option_of(ty), &attrs.nullable) {
        (Some(inner), Some(_)) => return (inner, Presence::Required, Null::Kept),
        (Some(_), None) => errors.at(ty, "a newtype cannot be absent; for null, mark this `#[closed(nullable)]`"),
        (None, Some(key)) => errors.at(key, "a nullable field needs a place for null; make its type an `Option`"),
        (None, None) => {}
    }
    (ty, Presence::Required, Null::Refused)
}

impl Form {
    fn of(ty: &Type, name: &WireName, attrs: &FieldAttrs, errors: &mut Errors) -> Self {
        if let Type::Reference(_) = ungroup(ty) {
            errors.at(
                ty,
                "text with an escape in it cannot be borrowed; write `Cow<'_, str>`, which borrows when it can",
            );
        }
        match (&attrs.with, &attrs.wire) {
            (Some(module), None) => {
                errors.at(module, "say which closed type this module reads and writes, as in `wire = String`");
            }
            (None, Some(wire)) => errors.at(wire, "`wire` is the form that a `with` module reads; add `with = path`"),
            _ => {}
        }
        let options = [
            (attrs.from_str.as_ref(), Self::FromStr),
            (attrs.with.as_ref(), Self::With),
            (attrs.map.as_ref().map(|bounds| &bounds.key), Self::Map),
        ];
        let mut chosen = options.into_iter().filter_map(|(key, form)| Some((key?, form)));
        if let Some((_, form)) = chosen.next() {
            for (key, _) in chosen {
                errors.at(key, "`from_str`, `with` and `map` each say how the field is read; keep one");
            }
            if let (Self::Map, Some(length)) = (&form, &attrs.length) {
                errors.at(length, "a map's bounds go inside `map(...)`, as `entries`, `key_length` or `value_length`");
            }
            return form;
        }
        if last_segment(ty).is_none_or(|segment| segment.ident != "Extensions") {
            return Self::Closed;
        }
        if name.text != "extensions" {
            errors.at(ty, "open data has one place in a closed object; name this member `extensions`");
        }
        Self::Extensions
    }
}

fn option_of(ty: &Type) -> Option<&Type> {
    let segment = last_segment(ty).filter(|segment| segment.ident == "Option")?;
    let PathArguments::AngleBracketed(arguments) = &segment.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(inner) => Some(inner),
        _ => None,
    }
}

fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match ungroup(ty) {
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    }
}

/// A `macro_rules!` fragment arrives in an invisible group.
fn ungroup(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungroup(&group.elem),
        Type::Paren(paren) => ungroup(&paren.elem),
        other => other,
    }
}
