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
    let (value, field) = (member, field(&member.name));
    let mut options = Vec::new();
    if value.nullable {
        options.push(quote!(nullable, required));
    }
    match value.value_type {
        ValueType::Scalar(Scalar::Ratio) => options.push(quote!(range = 0.0..=1.0)),
        ValueType::Listing(_) => options.push(quote!(length = 1.., unique)),
        _ => {}
    }
    if let Some(rule) = value.rule.as_deref().filter(|&rule| value.value_type.rule() != Some(rule)) {
        options.push(quote!(label = #rule));
    }
    let options = (!options.is_empty()).then(|| quote!(#[closed(#(#options),*)]));
    let (description, rust_type) = (doc(&value.description), rust_type(&value.value_type));
    let rust_type = if member.may_lack_value() { quote!(Option<#rust_type>) } else { rust_type };
    quote!(#description #options pub #field: #rust_type,)
}

fn rules(object: &Object, schemas: &str) -> TokenStream {
    let (name, schemas, check) = (name(&object.name), raw(schemas), checks(object, Subject::Struct));
    quote! {
        impl #name {
            fn check(&self, check: &mut closed::Check<'_>) {
                use runtime::__private::events::rules;
                #check
            }

            fn add_rules(schema: &mut closed::Value) {
                runtime::__private::events::rules::add_to_schema(schema, #schemas);
            }
        }
    }
}

/// What the rules between members look at.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    /// `self`, all of whose members are valid.
    Struct,
    /// `data`, the JSON from which no struct could be made.
    Json,
}

impl Subject {
    fn has(self, member: &str) -> TokenStream {
        let field = field(member);
        match self {
            Self::Struct => quote!(self.#field.is_some()),
            Self::Json => quote!(data.get(#member).is_some()),
        }
    }
}

/// The statements that report to `check` each rule between members that is broken.
pub(super) fn checks(object: &Object, subject: Subject) -> TokenStream {
    let at_least_one = (!object.at_least_one.is_empty()).then(|| {
        let (names, present) = (&object.at_least_one, object.at_least_one.iter().map(|name| subject.has(name)));
        quote!(rules::at_least_one(check, &[#((#names, #present)),*]);)
    });
    let of_members = object.members.iter().map(|member| match (&member.value_type, &member.by) {
        (ValueType::Listing(choice), _) => listing(member, choice, subject),
        (ValueType::Choice(choice), Some(selector)) => selection(object, member, choice, selector, subject),
        _ => TokenStream::new(),
    });
    quote!(#at_least_one #(#of_members)*)
}

fn listing(member: &Member, choice: &Choice, subject: Subject) -> TokenStream {
    let (list, list_field, choice_name) = (&member.name, field(&member.name), name(&choice.name));
    let calls = choice.texts().into_iter().map(|listed| {
        let (variant, is_present) = (variant(listed), subject.has(listed));
        let is_listed = match subject {
            Subject::Struct => quote!(self.#list_field.contains(&#choice_name::#variant)),
            Subject::Json => quote!(list.iter().any(|item| item == #listed)),
        };
        quote!(rules::listed(check, #list, #listed, #is_listed, #is_present);)
    });
    match subject {
        Subject::Struct => calls.collect(),
        Subject::Json => quote!(if let Some(list) = data[#list].as_array() { #(#calls)* }),
    }
}

fn selection(object: &Object, member: &Member, choice: &Choice, selector: &str, subject: Subject) -> TokenStream {
    let selector_type = object.member(selector).map(|selector| rust_type(&selector.value_type));
    let (member_name, union, selector_field, field) =
        (&member.name, name(&choice.name), field(selector), field(&member.name));
    let arms = choice.cases.iter().map(|(case, allowed)| {
        let (case, allowed) = (variant(case), &allowed.texts());
        quote!(#selector_type::#case => &[#(#allowed),*],)
    });
    let (selected, value) = match subject {
        Subject::Struct if member.may_lack_value() => {
            (quote!(self.#selector_field), quote!(self.#field.map(#union::as_str)))
        }
        Subject::Struct => (quote!(self.#selector_field), quote!(Some(self.#field.as_str()))),
        Subject::Json => (quote!(selected), quote!(data[#member_name].as_str())),
    };
    let call = quote!(rules::in_case(check, #member_name, #value, case));
    let call = match &member.rule {
        Some(rule) => quote!(check.labelled(#rule, |check| #call)),
        None => call,
    };
    let statements = quote! {
        let case = rules::Case {
            selector: #selector,
            selected: #selected.as_str(),
            allowed: match #selected { #(#arms)* },
        };
        #call;
    };
    match subject {
        Subject::Struct => statements,
        Subject::Json => quote! {
            if let Some(Ok(selected)) = data[#selector].as_str().map(str::parse::<#selector_type>) { #statements }
        },
    }
}
