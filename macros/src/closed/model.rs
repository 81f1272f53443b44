//! The shapes that a closed type can have. Whatever has none of them is refused here.

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Data, DataEnum, DeriveInput, Error, Fields, Ident, LitStr, Type};

use super::attr::{self, TypeAttrs, VariantAttrs};
use super::case::Case;
use super::field::Field;
use crate::support::Errors;

/// The reader keeps one bit for each.
const MAX_MEMBERS: usize = 128;

pub enum TypeShape<'a> {
    /// A struct with named fields, or with none.
    Object(Vec<Field<'a>>),
    /// A struct around one value, whose wire form it shares.
    Newtype(Box<Field<'a>>),
    /// An enum written as a string.
    Choice(Vec<Variant<'a>>),
    /// An enum written as an object, one member of which names the variant.
    Tagged(&'a LitStr, Vec<Variant<'a>>),
}

pub struct Variant<'a> {
    pub ident: &'a Ident,
    pub name: WireName,
    pub content: Content<'a>,
    pub docs: Option<String>,
}

pub enum Content<'a> {
    Fields(Vec<Field<'a>>),
    /// The members of this struct.
    Struct(&'a Type),
}

/// The name of a member or variant in JSON, and the token that it came from.
pub struct WireName {
    pub text: String,
    pub span: Span,
}

impl WireName {
    pub fn new(ident: &Ident, rename: Option<&LitStr>, otherwise: String) -> Self {
        rename.map_or(Self { text: otherwise, span: ident.span() }, Self::written)
    }

    fn written(literal: &LitStr) -> Self {
        Self { text: literal.value(), span: literal.span() }
    }

    fn refuse(&self, errors: &mut Errors, message: &str) {
        errors.push(Error::new(self.span, message));
    }
}

impl ToTokens for WireName {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.text.to_tokens(tokens);
    }
}

impl<'a> TypeShape<'a> {
    /// The shape is meaningful only if no error was reported.
    pub fn of(input: &'a DeriveInput, attrs: &'a TypeAttrs, errors: &mut Errors) -> Self {
        let case = attrs.rename_all.as_ref().map(|(_, case)| *case);
        if let Some((name, _)) = &attrs.rename_all_fields
            && attrs.tag.is_none()
        {
            errors.at(name, "`rename_all_fields` is for an enum with a `tag`; here, write `rename_all`");
        }
        let fields = match &input.data {
            Data::Struct(data) => &data.fields,
            Data::Enum(data) => return Self::of_enum(data, &input.ident, attrs, errors),
            Data::Union(data) => {
                errors.at(data.union_token, "a union has no JSON form; write an enum with `#[closed(tag = \"kind\")]`");
                return Self::Object(Vec::new());
            }
        };
        if let Some(tag) = &attrs.tag {
            errors.at(tag, "a tag tells the variants of an enum apart; on a struct, remove it");
        }
        match fields {
            Fields::Unnamed(tuple) if tuple.unnamed.len() == 1 => {
                if let Some((name, _)) = &attrs.rename_all {
                    errors.at(name, "a newtype has no names to change; remove `rename_all`");
                }
                Self::Newtype(Box::new(Field::new(0, &tuple.unnamed[0], None, errors)))
            }
            _ => Self::Object(members(fields, case, None, errors)),
        }
    }

    fn of_enum(data: &'a DataEnum, ident: &Ident, attrs: &'a TypeAttrs, errors: &mut Errors) -> Self {
        if data.variants.is_empty() {
            errors.at(ident, "no document can match an enum without variants; add one");
        }
        let variants: Vec<_> = data.variants.iter().map(|variant| Variant::new(variant, attrs, errors)).collect();
        refuse_repeats(variants.iter().map(|variant| &variant.name), errors);
        if let Some(tag) = &attrs.tag {
            refuse_escapes(&WireName::written(tag), errors);
            return Self::Tagged(tag, variants);
        }
        if let Some(variant) = data.variants.iter().find(|variant| !variant.fields.is_empty()) {
            errors.at(
                &variant.fields,
                "a variant with data needs a member to name it; add `#[closed(tag = \"kind\")]` to the enum",
            );
        }
        Self::Choice(variants)
    }
}

impl<'a> Variant<'a> {
    fn new(variant: &'a syn::Variant, of_enum: &TypeAttrs, errors: &mut Errors) -> Self {
        let attrs = VariantAttrs::read(&variant.attrs, errors);
        let plain = variant.ident.unraw().to_string();
        let renamed = of_enum.rename_all.as_ref().map_or(plain.clone(), |(_, case)| case.variant(&plain));
        let content = match &variant.fields {
            Fields::Unnamed(tuple) if tuple.unnamed.len() == 1 => {
                let field = &tuple.unnamed[0];
                let options =
                    field.attrs.iter().filter(|attr| attr.path().is_ident("closed") || attr.path().is_ident("serde"));
                let rename_all = attrs.rename_all.iter().map(|(name, _)| name.to_token_stream());
                for option in options.map(ToTokens::to_token_stream).chain(rename_all) {
                    errors.at(
                        option,
                        "this variant's members are those of the struct that it holds; put the option there",
                    );
                }
                Content::Struct(&field.ty)
            }
            fields => {
                let case = attrs.rename_all.as_ref().or(of_enum.rename_all_fields.as_ref()).map(|(_, case)| *case);
                Content::Fields(members(fields, case, of_enum.tag.as_ref(), errors))
            }
        };
        let name = WireName::new(&variant.ident, attrs.rename.as_ref(), renamed);
        Self { ident: &variant.ident, name, content, docs: attr::docs(&variant.attrs) }
    }
}

fn members<'a>(fields: &'a Fields, case: Option<Case>, tag: Option<&LitStr>, errors: &mut Errors) -> Vec<Field<'a>> {
    if matches!(fields, Fields::Unnamed(_)) && !fields.is_empty() {
        errors.at(fields, "the members of an object have names; write `{ name: Type, ... }`");
        return Vec::new();
    }
    let members: Vec<_> =
        fields.iter().enumerate().map(|(index, field)| Field::new(index, field, case, errors)).collect();
    refuse_repeats(members.iter().map(|member| &member.name), errors);
    for Field { name, .. } in &members {
        refuse_escapes(name, errors);
        if tag.is_some_and(|tag| tag.value() == name.text) {
            name.refuse(errors, "the tag has this name too; rename one of them");
        }
    }
    if let Some(Field { name, .. }) = members.get(MAX_MEMBERS) {
        name.refuse(errors, &format!("an object can have {MAX_MEMBERS} members; move the rest into a nested struct"));
    }
    members
}

fn refuse_repeats<'n>(names: impl Iterator<Item = &'n WireName>, errors: &mut Errors) {
    let mut seen = HashSet::new();
    for name in names.filter(|name| !seen.insert(&name.text)) {
        name.refuse(errors, &format!("`{}` is already taken in JSON; give this another with `rename`", name.text));
    }
}

fn refuse_escapes(name: &WireName, errors: &mut Errors) {
    if name.text.contains(|letter| matches!(letter, '"' | '\\' | '\0'..' ')) {
        name.refuse(errors, "a member's name cannot hold a quote, a backslash or a control character; remove it");
    }
}
