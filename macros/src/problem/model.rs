//! What a type says about its problems, checked for everything that can be told from its tokens.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Fields, Generics, Ident, LitStr, Member, Path, Type};

use super::attr::{self, CaseAttrs, FieldAttrs, TypeAttrs};
use super::detail::Detail;
use crate::support::{Errors, Private};

pub struct Input<'a> {
    pub ident: &'a Ident,
    pub generics: &'a Generics,
    pub private: Private,
    pub into_response: bool,
    /// The key `utoipa`, if it was given.
    pub utoipa: Option<Path>,
    pub cases: Vec<Case<'a>>,
}

/// A variant, or the whole of a struct.
pub struct Case<'a> {
    /// What a pattern for this case starts with.
    pub path: TokenStream,
    pub fields: Vec<Field<'a>>,
    /// `None` if the case is `transparent`.
    pub coded: Option<Coded>,
}

pub struct Coded {
    pub code: Path,
    pub detail: Option<Detail>,
    pub headers: Vec<(LitStr, LitStr)>,
}

pub struct Field<'a> {
    pub member: Member,
    /// The variable that patterns bind it to.
    pub binding: Ident,
    pub ty: &'a Type,
    pub safe: bool,
    pub cause: bool,
    pub instance: bool,
    /// Its name as an extension member.
    pub extension: Option<LitStr>,
    pub as_string: bool,
    pub header: Option<LitStr>,
}

impl<'a> Input<'a> {
    pub fn read(input: &'a DeriveInput, errors: &mut Errors) -> Self {
        let ident = &input.ident;
        let mut own = CaseAttrs::default();
        let attrs = TypeAttrs::read(&input.attrs, matches!(input.data, Data::Struct(_)).then_some(&mut own), errors);
        let cases = match &input.data {
            Data::Struct(data) => vec![Case::read(quote!(#ident), ident, own, &data.fields, errors)],
            Data::Enum(data) => (data.variants.iter())
                .map(|variant| {
                    let name = &variant.ident;
                    let own = CaseAttrs::read(&variant.attrs, errors);
                    Case::read(quote!(#ident::#name), name, own, &variant.fields, errors)
                })
                .collect(),
            Data::Union(data) => {
                errors.at(data.union_token, "a union cannot derive `Problem`; write an enum");
                Vec::new()
            }
        };
        let into_response = attrs.into_response.is_none_or(|wanted| wanted.value);
        Self { ident, generics: &input.generics, private: attrs.private, into_response, utoipa: attrs.utoipa, cases }
    }
}

impl<'a> Case<'a> {
    fn read(path: TokenStream, name: &Ident, attrs: CaseAttrs, declared: &'a Fields, errors: &mut Errors) -> Self {
        let fields = Field::read_all(declared, errors);
        if let Some(transparent) = &attrs.transparent {
            check_transparent(transparent, &attrs, declared, errors);
            return Self { path, fields, coded: None };
        }
        let detail = attrs.detail.and_then(|text| errors.keep(Detail::parse(&text, &fields)));
        // An attribute that failed to parse may have held the code, and has had its message.
        if attrs.code.is_none() && !attrs.is_malformed {
            let fix = "write `#[problem(code = ErrorCode::Gen500)]`, or `#[problem(transparent)]` to use its field's";
            errors.at(name, format!("`{name}` has no error code; {fix}"));
        }
        Self { path, fields, coded: attrs.code.map(|code| Coded { code, detail, headers: attrs.headers }) }
    }
}

fn check_transparent(transparent: &Path, attrs: &CaseAttrs, fields: &Fields, errors: &mut Errors) {
    if fields.len() != 1 {
        errors.at(transparent, "`transparent` needs exactly one field; keep the one to delegate to, or write a `code`");
    }
    let spans = (attrs.code.iter().map(Spanned::span))
        .chain(attrs.detail.iter().map(LitStr::span))
        .chain(attrs.headers.iter().map(|(name, _)| name.span()))
        .chain(fields.iter().filter_map(|field| attr::find(&field.attrs)).map(|attr| attr.path().span()));
    for span in spans {
        errors.push(syn::Error::new(span, "`transparent` sends the field's problem as it is; remove one of the two"));
    }
}

impl<'a> Field<'a> {
    fn read_all(declared: &'a Fields, errors: &mut Errors) -> Vec<Self> {
        let mut fields: Vec<Self> = Vec::new();
        for (field, member) in declared.iter().zip(declared.members()) {
            let attrs = FieldAttrs::read(&field.attrs, errors);
            if let Some(cause) = attrs.cause.as_ref().filter(|_| fields.iter().any(|earlier| earlier.cause)) {
                errors.at(cause, "a problem has one cause; keep `cause` on one field");
            }
            if let Some(instance) = attrs.instance.as_ref().filter(|_| fields.iter().any(|earlier| earlier.instance)) {
                errors.at(instance, "a problem has one instance; keep `instance` on one field");
            }
            if let Some(as_string) = attrs.as_string.as_ref().filter(|_| attrs.extension.is_none()) {
                errors.at(as_string, "`as_string` applies to an extension member; write `extension, as_string`");
            }
            let extension = attrs.extension.and_then(|(key, name)| extension_name(&key, name, field, errors));
            if let Some(name) = &extension
                && fields.iter().flat_map(|earlier| &earlier.extension).any(|earlier| earlier.value() == name.value())
            {
                errors.at(name, format!("two members are named `{}`; rename one: `extension = \"...\"`", name.value()));
            }
            fields.push(Self {
                binding: format_ident!(
                    "__field{}",
                    fields.len(),
                    span = Span::mixed_site().located_at(field.ty.span())
                ),
                member,
                ty: &field.ty,
                safe: attrs.safe.is_some(),
                cause: attrs.cause.is_some(),
                instance: attrs.instance.is_some(),
                extension,
                as_string: attrs.as_string.is_some(),
                header: attrs.header,
            });
        }
        fields
    }

    /// What `detail` calls this field.
    pub fn name(&self) -> String {
        match &self.member {
            Member::Named(ident) => ident.unraw().to_string(),
            Member::Unnamed(index) => index.index.to_string(),
        }
    }
}

fn extension_name(key: &Path, given: Option<LitStr>, field: &syn::Field, errors: &mut Errors) -> Option<LitStr> {
    let name =
        given.or_else(|| field.ident.as_ref().map(|ident| LitStr::new(&ident.unraw().to_string(), ident.span())));
    if name.as_ref().is_none_or(|name| name.value().is_empty()) {
        errors.at(key, "this member needs a name; write `extension = \"name\"`");
    }
    name
}
