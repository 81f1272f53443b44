//! Closed structs, with the rules between their members.

use proc_macro2::TokenStream;
use quote::quote;

use super::{doc, field, name, raw, rust_type, variant};
use crate::emit::events::schema;
use crate::model::events::Form;
use crate::model::{Choice, Member, Object, Scalar, ValueType};

/// `form` is given for an event's data, which also takes `extensions`.
pub(super) fn object(object: &Object, form: Option<Form<'_>>) -> TokenStream {
    let name = name(&object.name);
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
    let field = field(&member.name);
    let wire_name = &member.name;
    let mut options = Vec::new();
    if syn::ext::IdentExt::unraw(&field) != wire_name {
        options.push(quote!(rename = #wire_name));
    }
    if member.nullable {
        options.push(quote!(nullable, required));
    }
    match member.value_type {
        ValueType::Scalar(Scalar::Ratio) => options.push(quote!(range = 0.0..=1.0)),
        ValueType::Listing(_) => options.push(quote!(length = 1.., unique)),
        _ => {}
    }
    if let Some(rule) = member.rule.as_deref().filter(|&rule| member.value_type.rule() != Some(rule)) {
        options.push(quote!(label = #rule));
    }
    let options = (!options.is_empty()).then(|| quote!(#[closed(#(#options),*)]));
    let description = doc(&member.description);
    let rust_type = rust_type(&member.value_type);
    let rust_type = if member.may_lack_value() { quote!(Option<#rust_type>) } else { rust_type };
    quote!(#description #options pub #field: #rust_type,)
}

fn rules(object: &Object, schemas: &str) -> TokenStream {
    let name = name(&object.name);
    let schemas = raw(schemas);
    let at_least_one = (!object.at_least_one.is_empty()).then(|| {
        let names = &object.at_least_one;
        let fields = names.iter().map(|name| field(name));
        quote!(rules::at_least_one(check, &[#((#names, self.#fields.is_some())),*]);)
    });
    let of_members = object.members.iter().map(|member| match (&member.value_type, &member.by) {
        (ValueType::Listing(choice), _) => listing(member, choice),
        (ValueType::Choice(choice), Some(selector)) => selection(object, member, choice, selector),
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
    let list = &member.name;
    let list_field = field(list);
    let choice_name = name(&choice.name);
    let call = |listed: &str| {
        let variant = variant(listed);
        let field = field(listed);
        let is_listed = quote!(self.#list_field.contains(&#choice_name::#variant));
        quote!(rules::listed(check, #list, #listed, #is_listed, self.#field.is_some());)
    };
    choice.texts().into_iter().map(call).collect()
}

fn selection(object: &Object, member: &Member, choice: &Choice, selector: &str) -> TokenStream {
    let selector_type = object.member(selector).map(|selector| rust_type(&selector.value_type));
    let selector_field = field(selector);
    let arms = choice.cases.iter().map(|(case, allowed)| {
        let case = variant(case);
        let allowed = allowed.texts();
        quote!(#selector_type::#case => &[#(#allowed),*],)
    });
    let member_name = &member.name;
    let field = field(member_name);
    let union = name(&choice.name);
    let value = match member.may_lack_value() {
        true => quote!(self.#field.map(#union::as_str)),
        false => quote!(Some(self.#field.as_str())),
    };
    let call = quote!(rules::in_case(check, #member_name, #value, case));
    let call = match &member.rule {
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
