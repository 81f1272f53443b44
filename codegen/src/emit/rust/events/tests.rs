//! One conformance test for each event type and mode, which holds the real parser against literals.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::quote;

use super::{name, raw};
use crate::emit::events::example;
use crate::model::Runtime;
use crate::model::events::{Events, Form};
use crate::model::{Member, ValueType};

pub(super) fn file(events: &Events, crate_path: &str, runtime: Runtime) -> TokenStream {
    let krate = name(crate_path);
    let runtime = if runtime == Runtime::Core { krate.clone() } else { name("hephkit") };
    let tests = events.forms().map(test);
    quote! {
        //! Each event type accepts its examples, writes them back, and refuses what the registry does not allow.

        #![cfg(feature = "events")]

        use #runtime::__private::closed::{Reader, Value, json};
        use #runtime::__private::{Code, VALIDATION_FAILED};
        use #krate::events::{Data, EventType};

        #(#tests)*

        struct Case {
            event_type: &'static str,
            is_snapshot: bool,
            full: &'static str,
        }

        impl Case {
            /// The data, or else the pointer and rule of each fault.
            fn read(&self, json: &Value) -> Result<Data, Vec<(String, Option<&'static str>)>> {
                let event_type: EventType = self.event_type.parse().unwrap();
                let text = json.to_string();
                let mut reader = Reader::new(text.as_bytes());
                let data = Data::read(event_type, self.is_snapshot, &mut reader);
                reader.finish(data, VALIDATION_FAILED.entry()).map_err(|error| {
                    error.faults().iter().map(|fault| (fault.pointer().to_owned(), fault.label())).collect()
                })
            }

            #[track_caller]
            fn accepts(&self, text: &str) {
                let json: Value = text.parse().unwrap();
                let data = self.read(&json).unwrap();
                assert_eq!((data.event_type().as_str(), data.is_snapshot()), (self.event_type, self.is_snapshot));
                assert_eq!(json!(data), json);
            }

            /// Sets `member` of the full example to `value`, or removes it, and expects that to be the one fault.
            #[track_caller]
            fn refuses(&self, member: &str, value: Option<&str>, rule: Option<&'static str>) {
                let mut json: Value = self.full.parse().unwrap();
                match value {
                    Some(value) => json[member] = value.parse().unwrap(),
                    None => drop(json.as_object_mut().unwrap().remove(member)),
                }
                assert_eq!(self.read(&json), Err(vec![(format!("/{member}"), rule)]));
            }
        }
    }
}

fn test(form: Form<'_>) -> TokenStream {
    let function = name(&format!("{}_conforms", form.data.name.to_snake_case()));
    let event_type = &form.event.name;
    let is_snapshot = form.is_snapshot;
    let [full, least] = [example::full, example::least].map(|example| raw(&example(form.data).compact()));
    let missing = form.data.members.iter().filter(|member| member.required).map(|member| &member.name);
    let wrong = form.data.members.iter().map(|member| {
        let name = &member.name;
        let value = raw(wrong_value(member));
        let rule = member.value_type.rule().or(member.rule.as_deref());
        let rule = rule.map_or(quote!(None), |rule| quote!(Some(#rule)));
        quote!(case.refuses(#name, Some(#value), #rule);)
    });
    quote! {
        #[test]
        fn #function() {
            let case = Case { event_type: #event_type, is_snapshot: #is_snapshot, full: #full };
            case.accepts(case.full);
            case.accepts(#least);
            case.refuses("Undeclared", Some("1"), None);
            #(case.refuses(#missing, None, None);)*
            #(#wrong)*
        }
    }
}

/// A value that no type of this shape allows, and that is as close to one as may be.
fn wrong_value(member: &Member) -> &'static str {
    match member.value_type {
        ValueType::Scalar(_) => r#""""#,
        ValueType::Choice(_) => r#""Unlisted""#,
        ValueType::Object(_) | ValueType::Listing(_) => "[]",
        ValueType::List(_) => "{}",
    }
}
