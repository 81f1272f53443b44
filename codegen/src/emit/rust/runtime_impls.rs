//! The runtime's traits for the generated types, which themselves depend on nothing.

use proc_macro2::TokenStream;
use quote::quote;

use super::runtime_link::RuntimeLink;
use super::{WireEnum, member_table, members, names, print, wire_enums};
use crate::model::{Catalogue, ErrorEntry, TemplatePart, ValueType};

pub(super) fn emit(catalogue: &Catalogue) -> String {
    let runtime = RuntimeLink::of(catalogue).map(|link| link.runtime);
    let codes = catalogue.all_errors().next().map(|_| codes(catalogue));
    let code_map = code_map(catalogue);
    let attributes = catalogue.attributes.first().map(|_| attributes());
    let money = members::has_own_money(catalogue).then(money);
    let head = print::items(quote! {
        //! What the runtime needs from a catalogue.
        #![allow(deprecated)]
        use #runtime as runtime;
        #codes
        #code_map
        #attributes
        #money
    });
    [
        head,
        print::many_items(&wire_enums(catalogue), wire_enum),
        print::many_items(&catalogue.member_types, member_type),
        print::many_items(&Vec::from_iter(members::entries(catalogue)), |entry| into_problem(entry)),
    ]
    .concat()
}

fn codes(catalogue: &Catalogue) -> TokenStream {
    let templates = templates(catalogue);
    let with_template = templates.as_ref().map(|_| quote!(.with_detail_template(detail_template(code))));
    quote! {
        use super::ErrorCode;

        impl runtime::Code for ErrorCode {
            #[inline]
            fn entry(self) -> &'static runtime::Entry {
                &ENTRIES[self as usize]
            }
        }

        #[allow(long_running_const_eval)]
        static ENTRIES: [runtime::Entry; ErrorCode::ALL.len()] = {
            let mut entries = [entry(ErrorCode::ALL[0]); ErrorCode::ALL.len()];
            let mut index = 1;
            while index < entries.len() {
                entries[index] = entry(ErrorCode::ALL[index]);
                index += 1;
            }
            entries
        };

        const fn entry(code: ErrorCode) -> runtime::Entry {
            runtime::Entry::new(code.as_str(), code.status(), code.title(), code.type_url(), code.detail_hint())
                .with_number(code.number())
                .with_headers(code.headers())
                .with_members(code.members())
                #with_template
        }

        #templates
    }
}

fn templates(catalogue: &Catalogue) -> Option<TokenStream> {
    let arms = Vec::from_iter(catalogue.all_errors().filter_map(|entry| {
        let parts = entry.detail_template.as_ref()?.parts.iter().map(|part| match part {
            TemplatePart::Text(text) => quote!(TemplatePart::Text(#text)),
            TemplatePart::Member(name) => quote!(TemplatePart::Member(#name)),
        });
        let variant = names::variant(&entry.variant);
        Some(quote!(ErrorCode::#variant => &[#(#parts),*],))
    }));
    arms.first()?;
    Some(quote! {
        use runtime::__private::TemplatePart;

        #[allow(unreachable_patterns)]
        const fn detail_template(code: ErrorCode) -> &'static [TemplatePart] {
            match code {
                #(#arms)*
                _ => &[],
            }
        }
    })
}

/// It is there even if nothing is replaced, so that a service need not change when the registry does.
fn code_map(catalogue: &Catalogue) -> Option<TokenStream> {
    catalogue.all_errors().next()?;
    let pairs = catalogue.all_errors().flat_map(|entry| {
        let variant = names::variant(&entry.variant);
        entry.replaces.iter().map(move |replaced| quote!((#replaced, Self::#variant)))
    });
    Some(quote! {
        impl ErrorCode {
            /// The registry's `replaces`, for `ProblemLayer::with_codes`.
            #[must_use]
            pub fn code_map() -> runtime::problem::CodeMap {
                runtime::problem::CodeMap::of_registry::<Self>(&[#(#pairs),*])
            }
        }
    })
}

fn attributes() -> TokenStream {
    quote! {
        impl runtime::AttributeKey for super::Attribute {
            const ALL: &'static [Self] = super::Attribute::ALL;

            fn name(self) -> &'static str {
                self.as_str()
            }

            fn is_pii(self) -> bool {
                super::Attribute::is_pii(self)
            }

            fn is_template(self) -> bool {
                super::Attribute::is_template(self)
            }
        }
    }
}

fn money() -> TokenStream {
    let shape = shape(quote!(super::member_types::Money), quote!(runtime::MemberType::Money));
    quote! {
        /// From hephkit's `Money`.
        impl<M: runtime::__private::Amount> From<M> for super::member_types::Money {
            fn from(money: M) -> Self {
                let (amount, currency) = money.to_wire();
                Self { amount, currency }
            }
        }

        #shape
    }
}

fn wire_enum(wire_enum: &WireEnum) -> TokenStream {
    let path = wire_enum.path();
    let name = &wire_enum.name;
    let numbers = wire_enum.has_numbers.then(|| quote!(, numbers));
    quote!(runtime::__private::impl_generated_enum!(#path, #name #numbers);)
}

fn member_type(value_type: &ValueType) -> TokenStream {
    let name = value_type.type_name().unwrap_or_default();
    let rust_type = names::type_name(name);
    let constant = member_table::constant_name(name);
    shape(quote!(super::member_types::#rust_type), quote!(super::member::#constant))
}

/// Tells `#[derive(Problem)]` which members a field of `rust_type` can fill.
fn shape(rust_type: TokenStream, member_type: TokenStream) -> TokenStream {
    quote! {
        impl runtime::__private::rules::Shaped for #rust_type {
            const SHAPE: runtime::__private::rules::Shape = runtime::__private::rules::Shape::of(#member_type);
        }
    }
}

fn into_problem(entry: &ErrorEntry) -> TokenStream {
    let name = names::type_name(&entry.variant);
    let variant = names::variant(&entry.variant);
    let wire_names = entry.members.iter().map(|member| &member.name);
    let fields = entry.members.iter().map(members::field);
    quote! {
        impl From<super::members::#name> for runtime::Problem {
            fn from(members: super::members::#name) -> Self {
                Self::new(ErrorCode::#variant) #(.with_extension(#wire_names, members.#fields))*
            }
        }

        runtime::__private::impl_into_response!([] [super::members::#name] []);
    }
}
