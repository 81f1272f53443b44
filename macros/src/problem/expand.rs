//! Emits `From<T> for Problem` and `IntoResponse`.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Ident};

use super::detail::Detail;
use super::model::{Case, Coded, Field, Input};
use super::{checks, generics};

pub fn conversion(input: &Input) -> TokenStream {
    let mut emitter = Emitter { input, error: Ident::new("__error", Span::mixed_site()), bounds: Vec::new() };
    let arms: Vec<_> = input.cases.iter().map(|case| emitter.arm(case)).collect();
    let checks =
        input.cases.iter().filter_map(|case| Some(checks::constants(input, case.coded.as_ref()?, &case.fields)));
    let Emitter { error, bounds, .. } = emitter;
    let impls = impls(input, &bounds, &quote!(#error), &quote!(match #error { #(#arms)* }));
    quote!(#impls #(#checks)*)
}

/// The mistakes, and impls that stand in for the real ones so that no use of the type adds a message.
pub fn fallback(input: &Input, mistakes: &Error) -> TokenStream {
    let mut tokens = mistakes.to_compile_error();
    tokens.extend(impls(input, &[], &quote!(_), &quote!(::core::unreachable!())));
    tokens
}

fn impls(input: &Input, bounds: &[TokenStream], parameter: &TokenStream, body: &TokenStream) -> TokenStream {
    let Input { ident, private, .. } = input;
    let (impl_generics, type_generics, where_clause) = input.generics.split_for_impl();
    let declared = where_clause.iter().flat_map(|clause| &clause.predicates);
    let ty = quote!(#ident #type_generics);
    let where_clause = quote!(where #(#declared,)* #(#bounds,)*);
    let into_response =
        input.into_response.then(|| quote!(#private::impl_into_response! { [#impl_generics] [#ty] [#where_clause] }));
    quote! {
        #[automatically_derived]
        impl #impl_generics ::core::convert::From<#ty> for #private::Problem #where_clause {
            fn from(#parameter: #ty) -> Self {
                #body
            }
        }
        #into_response
    }
}

struct Emitter<'a> {
    input: &'a Input<'a>,
    error: Ident,
    /// What the fields that depend on a type parameter have to implement.
    bounds: Vec<TokenStream>,
}

impl Emitter<'_> {
    fn arm(&mut self, case: &Case) -> TokenStream {
        let Case { path, fields, coded } = case;
        let Some(coded) = coded else { return self.transparent(case) };
        let members = fields.iter().map(|field| &field.member);
        let bindings = fields.iter().map(|field| &field.binding);
        let private = &self.input.private;
        let problem = self.problem(coded, fields);
        let cause = self.cause(case);
        quote!(#path { #(#members: ref #bindings),* } => #private::with_cause(#problem, #cause),)
    }

    fn transparent(&mut self, Case { path, fields, .. }: &Case) -> TokenStream {
        let field @ Field { member, binding, ty, .. } = &fields[0];
        let private = self.input.private.at(ty.span());
        self.require(field, quote!(#private::Transparent));
        let problem = quote_spanned!(ty.span()=> #private::transparent::<#ty>(#binding));
        quote!(#path { #member: #binding } => #problem,)
    }

    fn problem(&mut self, coded: &Coded, fields: &[Field]) -> TokenStream {
        let private = &self.input.private;
        let code = &coded.code;
        let mut problem = quote!(#private::Problem::new(#code));
        if let Some(detail) = &coded.detail {
            let detail = self.detail(detail, fields);
            problem.extend(quote!(.with_detail(#detail)));
        }
        problem.extend(coded.headers.iter().map(|(name, value)| quote!(.with_header(#name, #value))));

        for field @ Field { binding, ty, .. } in fields {
            let private = private.at(ty.span());
            if let Some(name) = &field.header {
                self.require(field, quote!(#private::HeaderField));
                problem = quote_spanned!(ty.span()=> #private::with_header::<#ty>(#problem, #name, #binding));
            }
            if field.instance {
                self.require(field, quote!(::core::fmt::Display));
                problem = quote_spanned!(ty.span()=> #private::with_instance::<#ty>(#problem, #binding));
            }
            if let Some(name) = &field.extension {
                let (bound, with) = match field.as_string {
                    true => (quote!(::core::fmt::Display), quote_spanned!(ty.span()=> with_string_member)),
                    false => (quote!(#private::Serialize), quote_spanned!(ty.span()=> with_member)),
                };
                self.require(field, bound);
                problem = quote_spanned!(ty.span()=> #private::#with::<#ty>(#problem, #name, #binding));
            }
        }
        problem
    }

    fn detail(&mut self, Detail { format, placeholders }: &Detail, fields: &[Field]) -> TokenStream {
        let private = &self.input.private;
        let arguments = placeholders.iter().map(|placeholder| {
            let field @ Field { binding, ty, .. } = &fields[placeholder.field];
            let fmt_trait = format_ident!("{}", placeholder.fmt_trait);
            self.require(field, quote!(::core::fmt::#fmt_trait));
            let mut shown = quote!(#binding);
            if !field.safe {
                self.require(field, quote!(#private::CallerSafe));
                let private = private.at(ty.span());
                shown = quote_spanned!(ty.span()=> #private::caller_safe::<#ty>(#binding));
            }
            if placeholder.fmt_trait == "Display" {
                shown.extend(quote!(.as_hephkit_display()));
            }
            shown
        });
        quote!({
            use #private::AsDisplay as _;
            #private::detail(::core::format_args!(#format #(, #arguments)*))
        })
    }

    /// The field marked `cause`; else the whole value, if it is an error; else its first field that is one.
    fn cause(&mut self, Case { path, fields, .. }: &Case) -> TokenStream {
        let Input { private, generics, .. } = self.input;
        let error = self.error.clone();
        let other_variants = (self.input.cases.len() > 1).then(|| quote!(_ => ::core::option::Option::None,));

        if let Some(field @ Field { member, binding, ty, .. }) = fields.iter().find(|field| field.cause) {
            let private = private.at(ty.span());
            self.require(field, quote!(::core::convert::Into<#private::BoxError>));
            let cause = quote_spanned!(ty.span()=> #private::marked_cause::<#ty>(#binding));
            return quote!(match #error { #path { #member: #binding, .. } => #cause, #other_variants });
        }

        let probe = |value: &Ident, is_static: bool| match is_static {
            true => quote!((&&&&&#private::cause::Probe::of(&#value)).try_cause(#value)),
            false => quote!((&&#private::cause::Probe::of(&#value)).try_cause(#value)),
        };
        let whole = probe(&error, generics.params.is_empty());
        let each = fields.iter().map(|field| probe(&field.binding, generics::is_static(field.ty, generics)));
        let members = fields.iter().map(|field| &field.member);
        let bindings = fields.iter().map(|field| &field.binding);
        quote!({
            use #private::cause::tiers::*;
            match #whole {
                ::core::result::Result::Ok(__cause) => ::core::option::Option::Some(__cause),
                ::core::result::Result::Err(#path { #(#members: #bindings),* }) => {
                    ::core::option::Option::None #(.or(#each.ok()))*
                }
                #other_variants
            }
        })
    }

    fn require(&mut self, Field { ty, .. }: &Field, bound: TokenStream) {
        if generics::is_generic(ty, self.input.generics) {
            self.bounds.push(quote!(#ty: #bound));
        }
    }
}
