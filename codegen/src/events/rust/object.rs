//! Closed structs, with the rules between their members.

use proc_macro2::TokenStream;
use quote::quote;

use super::{doc, field, name, raw, rust_type, variant};
use crate::events::model::{Choice, Form, Member, Object, Primitive, Shape};
use crate::events::schema;

/// `form` is given for an event's data, which also takes `extensions`.
pub(super) fn object(object: &Object, form: Option<Form<'_>>) -> TokenStream {
    let name = name(&object.rust_name);
    let description = doc(&match form {
        Some(form) => format!("The data of `{}`.\n\n{}", form.event.name, object.description),
        None => object.description.clone(),
    });
    let label = object.rule.iter();
    let fields = object.members.iter().map(member_field);
    let extensions = form.map(|_| {
        quote! {
            /// Vendor detail, under reverse-domain names.
            pub extensions: Extensions,
        }
    });
    let (hooks, rules) = schema::rules(object)
        .map(|schemas| (quote!(, check = #name::check, schema = #name::add_rules), rules(object, &schemas.to_string())))
        .unzip();
    quote! {
        #description
        #[derive(Clone, Debug, PartialEq, Closed)]
        #[closed(crate = "runtime" #(, label = #label)* #hooks)]
        pub struct #name {
            #(#fields)*
            #extensions
        }

        #rules
    }
}

fn member_field(member: &Member) -> TokenStream {
    let (value, field) = (&member.value, field(&member.name));
    let mut options = Vec::new();
    if value.nullable {
        options.push(quote!(nullable, required));
    }
    match value.shape {
        Shape::Primitive(Primitive::Ratio) => options.push(quote!(range = 0.0..=1.0)),
        Shape::Listing(_) => options.push(quote!(length = 1.., unique)),
        _ => {}
    }
    if let Some(rule) = value.rule.as_deref().filter(|&rule| value.shape.rule() != Some(rule)) {
        options.push(quote!(label = #rule));
    }
    let options = (!options.is_empty()).then(|| quote!(#[closed(#(#options),*)]));
    let (description, rust_type) = (doc(&value.description), rust_type(&value.shape));
    let rust_type = if member.may_lack_value() { quote!(Option<#rust_type>) } else { rust_type };
    quote!(#description #options pub #field: #rust_type,)
}

fn rules(object: &Object, schemas: &str) -> TokenStream {
    let (name, schemas) = (name(&object.rust_name), raw(schemas));
    let at_least_one = (!object.at_least_one.is_empty()).then(|| {
        let (names, fields) = (&object.at_least_one, object.at_least_one.iter().map(|name| field(name)));
        quote!(rules::at_least_one(check, &[#((#names, self.#fields.is_some())),*]);)
    });
    let of_members = object.members.iter().map(|member| match (&member.value.shape, &member.by) {
        (Shape::Listing(choice), _) => listing(member, choice),
        (Shape::Choice(choice), Some(selector)) => selection(object, member, choice, selector),
        _ => TokenStream::new(),
    });
    quote! {
        impl #name {
            fn check(&self, check: &mut closed::Check<'_>) {
                use runtime::__private::events::rules;
                #at_least_one
                #(#of_members)*
            }

            fn add_rules(schema: &mut closed::Value) {
                runtime::__private::events::rules::add_to_schema(schema, #schemas);
            }
        }
    }
}

fn listing(member: &Member, choice: &Choice) -> TokenStream {
    let (list, list_field, choice_name) = (&member.name, field(&member.name), name(&choice.rust_name));
    let calls = choice.values.iter().map(|listed| {
        let (variant, field) = (variant(listed), field(listed));
        quote!(rules::listed(check, #list, #listed, self.#list_field.contains(&#choice_name::#variant), self.#field.is_some());)
    });
    calls.collect()
}

fn selection(object: &Object, member: &Member, choice: &Choice, selector: &str) -> TokenStream {
    let selector_type = object.member(selector).map(|selector| rust_type(&selector.value.shape));
    let (member_name, union, selector_field, field) =
        (&member.name, name(&choice.rust_name), field(selector), field(&member.name));
    let arms = choice.cases.iter().map(|(case, allowed)| {
        let (case, allowed) = (variant(case), &allowed.values);
        quote!(#selector_type::#case => &[#(#allowed),*],)
    });
    let value = if member.may_lack_value() {
        quote!(self.#field.map(#union::as_str))
    } else {
        quote!(Some(self.#field.as_str()))
    };
    let call = quote!(rules::in_case(check, #member_name, #value, case));
    let call = match &member.value.rule {
        Some(rule) => quote!(check.labelled(#rule, |check| #call)),
        None => call,
    };
    quote! {
        let case = rules::Case {
            selector: #selector,
            selected: self.#selector_field.as_str(),
            allowed: match self.#selector_field { #(#arms)* },
        };
        #call;
    }
}
