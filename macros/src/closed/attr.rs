//! Reads `#[closed(...)]` on a type, a variant and a field.

use quote::ToTokens;
use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::{
    Attribute, Error, Expr, ExprLit, ExprPath, ExprRange, Lit, LitStr, Meta, Path, Result, Token, Type, parse_quote,
    token,
};

use super::case::Case;
use super::pattern::Pattern;
use crate::support::{Errors, Private, set_once};

#[derive(Default)]
pub struct TypeAttrs {
    pub private: Private,
    pub rename_all: Option<(LitStr, Case)>,
    pub rename_all_fields: Option<(LitStr, Case)>,
    pub tag: Option<LitStr>,
    pub code: Option<Expr>,
    pub label: Option<LitStr>,
    pub check: Option<ExprPath>,
    pub schema: Option<ExprPath>,
    pub schema_name: Option<LitStr>,
    pub schemars: Option<Path>,
    pub utoipa: Option<Path>,
}

impl TypeAttrs {
    pub fn read(attrs: &[Attribute], errors: &mut Errors) -> Self {
        let mut this = Self::default();
        read_keys(attrs, errors, |name, key| match name {
            "crate" => this.private.read(key),
            "rename_all" => set_once(&mut this.rename_all, key, case(key)?),
            "rename_all_fields" => set_once(&mut this.rename_all_fields, key, case(key)?),
            "tag" => set_once(&mut this.tag, key, value(key, r#""kind""#)?),
            "code" => set_once(&mut this.code, key, value(key, "ErrorCode::Money422")?),
            "label" => set_once(&mut this.label, key, value(key, r#""my-rule""#)?),
            "check" => set_once(&mut this.check, key, value(key, "Self::check")?),
            "schema" => set_once(&mut this.schema, key, value(key, "amend_schema")?),
            "schemars" => flag(&mut this.schemars, key),
            "utoipa" => flag(&mut this.utoipa, key),
            "schema_name" => set_once(&mut this.schema_name, key, schema_name(key)?),
            _ => Err(unknown(
                key,
                "a type",
                "`rename_all`, `rename_all_fields`, `tag`, `check`, `schema`, `schema_name`, `schemars`, `utoipa`, \
                 `code`, `label` or `crate`",
            )),
        });
        this
    }
}

#[derive(Default)]
pub struct VariantAttrs {
    pub rename: Option<LitStr>,
    pub rename_all: Option<(LitStr, Case)>,
}

impl VariantAttrs {
    pub fn read(attrs: &[Attribute], errors: &mut Errors) -> Self {
        let mut this = Self::default();
        read_keys(attrs, errors, |name, key| match name {
            "rename" => set_once(&mut this.rename, key, value(key, r#""name""#)?),
            "rename_all" => set_once(&mut this.rename_all, key, case(key)?),
            _ => Err(unknown(key, "a variant", "`rename` or `rename_all`")),
        });
        this
    }
}

/// A key without a value is kept as its own path, for an error to underline.
#[derive(Default)]
pub struct FieldAttrs {
    pub rename: Option<LitStr>,
    pub default: Option<(Path, Option<ExprPath>)>,
    pub nullable: Option<Path>,
    pub required: Option<Path>,
    pub from_str: Option<Path>,
    pub with: Option<Path>,
    pub wire: Option<Type>,
    pub map: Option<MapBounds>,
    pub length: Option<ExprRange>,
    pub range: Option<ExprRange>,
    pub pattern: Option<Pattern>,
    pub unique: Option<Path>,
    pub check: Option<ExprPath>,
    pub schema: Option<ExprPath>,
    pub label: Option<LitStr>,
}

impl FieldAttrs {
    pub fn read(attrs: &[Attribute], errors: &mut Errors) -> Self {
        let mut this = Self::default();
        read_keys(attrs, errors, |name, key| match name {
            "rename" => set_once(&mut this.rename, key, value(key, r#""name""#)?),
            "default" => {
                let function = key.input.peek(Token![=]).then(|| value(key, "make_default")).transpose()?;
                set_once(&mut this.default, key, (key.path.clone(), function))
            }
            "nullable" => flag(&mut this.nullable, key),
            "required" => flag(&mut this.required, key),
            "from_str" => flag(&mut this.from_str, key),
            "with" => set_once(&mut this.with, key, path(key, "chrono::serde::ts_seconds")?),
            "wire" => set_once(&mut this.wire, key, value(key, "String")?),
            "map" => set_once(&mut this.map, key, MapBounds::read(key)?),
            "length" => set_once(&mut this.length, key, range(key)?),
            "range" => set_once(&mut this.range, key, range(key)?),
            "pattern" => set_once(&mut this.pattern, key, Pattern::new(value(key, r#""^[A-Z]{2}$""#)?)?),
            "unique" => flag(&mut this.unique, key),
            "check" => set_once(&mut this.check, key, value(key, "check_field")?),
            "schema" => set_once(&mut this.schema, key, value(key, "amend_schema")?),
            "label" => set_once(&mut this.label, key, value(key, r#""my-rule""#)?),
            "flatten" => Err(Error::new_spanned(
                &key.path,
                "a closed object cannot be flattened; remove `flatten` to nest it, or list its fields here",
            )),
            _ => Err(unknown(
                key,
                "a field",
                "`rename`, `default`, `nullable`, `required`, `from_str`, `with`, `wire`, `map`, `length`, `range`, \
                 `pattern`, `unique`, `check`, `schema` or `label`",
            )),
        });
        this
    }
}

/// The bounds in `map(...)`. Those on the keys and on their number always have an end.
pub struct MapBounds {
    pub key: Path,
    pub entries: ExprRange,
    pub key_length: ExprRange,
    pub value_length: Option<ExprRange>,
}

impl MapBounds {
    fn read(key: &ParseNestedMeta) -> Result<Self> {
        let mut entries = None;
        let mut key_length = None;
        let mut value_length = None;
        if key.input.peek(token::Paren) {
            key.parse_nested_meta(|bound| match bound.path.to_token_stream().to_string().as_str() {
                "entries" => set_once(&mut entries, &bound, range_with_end(&bound)?),
                "key_length" => set_once(&mut key_length, &bound, range_with_end(&bound)?),
                "value_length" => set_once(&mut value_length, &bound, range(&bound)?),
                _ => Err(unknown(&bound, "a map", "`entries`, `key_length` or `value_length`")),
            })?;
        }
        let unbounded = || Error::new_spanned(&key.path, "a map needs a bound; write `map(entries = ..=50)`");
        Ok(Self {
            key: key.path.clone(),
            entries: entries.ok_or_else(unbounded)?,
            key_length: key_length.unwrap_or_else(|| parse_quote!(..=256)),
            value_length,
        })
    }
}

/// The text of the doc comments, which describes the item in its schema.
pub fn docs(attrs: &[Attribute]) -> Option<String> {
    let mut text = String::new();
    for attr in attrs.iter().filter(|attr| attr.path().is_ident("doc")) {
        if let Meta::NameValue(doc) = &attr.meta
            && let Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) = &doc.value
        {
            let line = line.value();
            text.extend([line.strip_prefix(' ').unwrap_or(&line), "\n"]);
        }
    }
    // Later paragraphs tend to be about Rust.
    text.trim().split("\n\n").next().filter(|first| !first.is_empty()).map(|first| first.replace('\n', " "))
}

fn read_keys(attrs: &[Attribute], errors: &mut Errors, mut read: impl FnMut(&str, &ParseNestedMeta) -> Result<()>) {
    for attr in attrs.iter().filter(|attr| attr.path().is_ident("serde")) {
        errors.at(
            attr.path(),
            "`Closed` implements serde's traits itself and does not read this; write `#[closed(...)]`",
        );
    }
    errors.read_keys(attrs, "closed", |key| read(&key.path.to_token_stream().to_string(), &key));
}

fn value<T: Parse>(key: &ParseNestedMeta, example: &str) -> Result<T> {
    let advice = || format!("write it like `{} = {example}`", key.path.to_token_stream());
    let input = key.value().map_err(|_| Error::new_spanned(&key.path, format!("this needs a value; {}", advice())))?;
    input.parse().map_err(|error| Error::new(error.span(), format!("{error}; {}", advice())))
}

fn flag(slot: &mut Option<Path>, key: &ParseNestedMeta) -> Result<()> {
    if !key.input.is_empty() && !key.input.peek(Token![,]) {
        let name = key.path.to_token_stream();
        return Err(Error::new_spanned(&key.path, format!("this takes no value; write `{name}` alone")));
    }
    set_once(slot, key, key.path.clone())
}

fn case(key: &ParseNestedMeta) -> Result<(LitStr, Case)> {
    let name = value(key, r#""camelCase""#)?;
    Case::named(&name).map(|case| (name, case))
}

fn range(key: &ParseNestedMeta) -> Result<ExprRange> {
    let mut expr = value(key, "1..=64")?;
    // A `macro_rules!` fragment arrives in an invisible group.
    while let Expr::Group(group) = expr {
        expr = *group.expr;
    }
    match expr {
        Expr::Range(range) if range.start.is_some() || range.end.is_some() => Ok(range),
        other => Err(Error::new_spanned(other, "expected a range; write it like `1..=64`, `1..` or `..=64`")),
    }
}

fn range_with_end(key: &ParseNestedMeta) -> Result<ExprRange> {
    let range = range(key)?;
    if range.end.is_none() {
        return Err(Error::new_spanned(range, "this range needs an end; write it like `..=50`"));
    }
    Ok(range)
}

/// A path, which may be quoted as serde's is.
fn path(key: &ParseNestedMeta, example: &str) -> Result<Path> {
    if key.input.peek2(LitStr) { value::<LitStr>(key, example)?.parse() } else { value(key, example) }
}

/// OpenAPI 3.1, 4.8.7.1 allows only these characters in the name of a component.
fn schema_name(key: &ParseNestedMeta) -> Result<LitStr> {
    let name: LitStr = value(key, r#""BookingV2""#)?;
    let text = name.value();
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte)) {
        return Err(Error::new_spanned(name, "a schema's name is made of ASCII letters, digits, `.`, `_` and `-`"));
    }
    Ok(name)
}

fn unknown(key: &ParseNestedMeta, place: &str, known: &str) -> Error {
    let name = key.path.to_token_stream();
    Error::new_spanned(&key.path, format!("`{name}` is not an option on {place}; write {known}"))
}
