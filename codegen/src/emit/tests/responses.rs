//! Tests that build each code's real response and compare it with literals. They need the runtime.

use proc_macro2::TokenStream;
use quote::quote;
use rayon::prelude::*;
use syn::{Expr, Item, ItemFn, Stmt, parse_quote};

use super::test_name;
use crate::emit::example::{Example, MEDIA_TYPE, TRACE_ID};
use crate::emit::rust::names::{self, ident};
use crate::emit::rust::runtime_link::RuntimeLink;
use crate::emit::rust::{print, received, syntax};
use crate::emit::vectors::OWN_DETAIL;
use crate::model::{Catalogue, ErrorEntry};

pub(super) fn emit(catalogue: &Catalogue) -> Option<String> {
    let RuntimeLink { runtime, feature } = RuntimeLink::of(catalogue)?;
    let entries = Vec::from_iter(catalogue.all_errors());
    entries.first()?;
    let generated = ident(&catalogue.settings.crate_path());
    let feature = feature.into_iter();
    let header = print::items(quote! {
        //! Each code's response, as the runtime builds it, against literals (heph-spec section 1).
        #(#![cfg(#feature)])*
        #![allow(deprecated, non_snake_case, clippy::needless_update)]
        use #generated::{ErrorCode, ReceivedProblem};
        use #runtime::__private::http::Response;
        use #runtime::__private::serde_json::{self, Value, json};
        use #runtime::problem::PeerProblem;
        use #runtime::{Entry, Problem};
    });
    let tests: String = entries.par_iter().map(|entry| print::item(test(catalogue, entry))).collect();
    Some(header + &tests + &print::items(assertions()))
}

fn test(catalogue: &Catalogue, entry: &ErrorEntry) -> Item {
    let name = test_name(catalogue, entry);
    let code = syntax::path([ident("ErrorCode"), names::variant(&entry.variant)]);
    let expected = expected(entry);
    if entry.members.is_empty() {
        let mut test: ItemFn = parse_quote!(#[test] fn #name() {});
        let assertion = syntax::method_call(expected, "assert_sent_for", code);
        test.block.stmts.push(Stmt::Expr(assertion, Some(Default::default())));
        return Item::Fn(test);
    }
    let received = received::variant(entry);
    let detail = entry.detail_template.as_ref().map(|_| quote!(assert_eq!(members.detail(), expected.detail);));
    parse_quote! {
        #[test]
        fn #name() {
            let expected = #expected;
            expected.assert_sent_for(#code);
            let ReceivedProblem::#received(members) = expected.received() else { panic!("a client cannot read it") };
            #detail
            assert_eq!(json!(Problem::from(members)), expected.body());
        }
    }
}

fn expected(entry: &ErrorEntry) -> Expr {
    let ErrorEntry { code, title, type_url, guidance, .. } = entry;
    let example = Example::of(entry);
    let detail = example.sent_detail().into_owned();
    let samples = Vec::from_iter(example.members().map(|(name, sample)| (name, sample.to_string())));

    // Its first line is enough to find it, unless the public text happens to hold that line too.
    let mut public = vec![detail.as_str(), code, title, type_url, MEDIA_TYPE, OWN_DETAIL];
    public.extend(samples.iter().flat_map(|(name, sample)| [name, sample.as_str()]));
    let is_private = |text: &&str| text.len() > 8 && !public.iter().any(|public| public.contains(text));
    let guidance = guidance.lines().map(str::trim).find(is_private);

    let members = samples.iter().map(|(name, sample)| parse_quote!((#name, #sample)));
    let fields = [
        ("code", Some(syntax::text(code))),
        ("is_number", entry.is_number.then(|| syntax::boolean(true))),
        ("status", Some(syntax::number(entry.status.unwrap_or_default()))),
        ("type_url", Some(syntax::text(type_url))),
        ("title", Some(syntax::text(title))),
        ("detail", Some(syntax::text(&detail))),
        ("members", samples.first().map(|_| syntax::slice(members))),
        ("guidance", guidance.map(syntax::text)),
        ("aliases", syntax::texts(entry.aliases.iter().map(|alias| alias.code.as_str()))),
        ("replaces", syntax::texts(entry.replaces.iter().map(String::as_str))),
    ];
    let written = fields.into_iter().filter_map(|(name, value)| Some((name, value?)));
    syntax::structure("Expected", written.collect(), Some(syntax::path([ident("BLANK")])))
}

fn assertions() -> TokenStream {
    quote! {
        const TRACE_ID: &str = #TRACE_ID;
        const OWN_DETAIL: &str = #OWN_DETAIL;

        const BLANK: Expected = Expected {
            code: "",
            is_number: false,
            status: 0,
            type_url: "",
            title: "",
            detail: "",
            members: &[],
            guidance: "",
            aliases: &[],
            replaces: &[],
        };

        struct Expected {
            code: &'static str,
            is_number: bool,
            status: u16,
            type_url: &'static str,
            title: &'static str,
            detail: &'static str,
            /// Each declared member, with a value of its type as JSON.
            members: &'static [(&'static str, &'static str)],
            /// A line of the guidance, which must not be sent. It is empty if none is private.
            guidance: &'static str,
            aliases: &'static [&'static str],
            replaces: &'static [&'static str],
        }

        impl Expected {
            fn body(&self) -> Value {
                let mut body = json!({});
                body["type"] = json!(self.type_url);
                body["title"] = json!(self.title);
                body["status"] = json!(self.status);
                body["detail"] = json!(self.detail);
                body["code"] = if self.is_number { self.code.parse().unwrap() } else { json!(self.code) };
                for (name, value) in self.members {
                    body[name] = serde_json::from_str(value).unwrap();
                }
                body
            }

            fn received(&self) -> ReceivedProblem {
                ReceivedProblem::from(&PeerProblem::from_json(self.body().to_string().as_bytes()).unwrap())
            }

            fn assert_sent_for(&self, code: ErrorCode) {
                for text in [self.code].iter().chain(self.aliases) {
                    assert_eq!(text.parse(), Ok(code));
                }
                for replaced in self.replaces {
                    let replaced = Box::leak(Box::new(Entry::new(replaced, self.status, "", "", "")));
                    assert_eq!(ErrorCode::code_map().replacement(replaced).type_url(), self.type_url);
                }
                assert_eq!(json!(code), self.body()["code"]);
                assert_ne!(self.received(), ReceivedProblem::Unknown);
                for trace_id in [None, Some(TRACE_ID)] {
                    for detail in [None, Some(OWN_DETAIL)] {
                        self.assert_response(code, trace_id, detail);
                    }
                }
            }

            fn assert_response(&self, code: ErrorCode, trace_id: Option<&str>, detail: Option<&'static str>) {
                let mut problem = Problem::new(code);
                let mut body = self.body();
                if let Some(detail) = detail {
                    problem = problem.with_detail(detail);
                    body["detail"] = json!(detail);
                }
                if let Some(trace_id) = trace_id {
                    problem = problem.with_trace_id(trace_id.parse().unwrap());
                    body["trace_id"] = json!(trace_id);
                }
                for (name, _) in self.members {
                    problem = problem.with_extension(*name, &body[name]);
                }

                let response = Response::<Vec<u8>>::from(problem);
                assert_eq!(response.status().as_u16(), self.status);
                let media_types = Vec::from_iter(response.headers().get_all("content-type"));
                assert_eq!(media_types, [#MEDIA_TYPE]);
                let text = std::str::from_utf8(response.body()).unwrap();
                assert_eq!(serde_json::from_str::<Value>(text).unwrap(), body);
                if !self.guidance.is_empty() {
                    let sent = format!("{:?} {text}", response.headers());
                    let escaped = json!(self.guidance).to_string();
                    assert!(!sent.contains(escaped.trim_matches('"')), "sent guidance: {sent}");
                }
            }
        }
    }
}
