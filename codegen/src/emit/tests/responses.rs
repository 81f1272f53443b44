//! Tests that build each code's real response and compare it with literals. They need the runtime.

use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::example::{Example, MEDIA_TYPE, TRACE_ID};
use crate::emit::rust::print::{self, ident, number};
use crate::emit::vectors::OWN_DETAIL;
use crate::model::{Catalogue, ErrorEntry};

pub(super) fn emit(catalogue: &Catalogue) -> Option<String> {
    let runtime = ident(catalogue.settings.kit?.crate_path());
    let entries = Vec::from_iter(catalogue.all_errors());
    entries.first()?;
    let generated = ident(&catalogue.settings.crate_path());
    let header = print::items(quote! {
        //! Each code's response, as the runtime builds it, against literals (heph-spec section 1).
        #![allow(deprecated)]
        use #generated::ErrorCode;
        use #runtime::__private::http::Response;
        use #runtime::__private::serde_json::{self, Value, json};
        use #runtime::Problem;
    });
    let tests = print::many_items(&entries, |entry| test(entry));
    Some(header + &tests + &print::items(assertions()))
}

fn test(entry: &ErrorEntry) -> TokenStream {
    let ErrorEntry { code, title, type_url, detail_hint, guidance, .. } = entry;
    let (name, variant) = (ident(&code.to_lowercase().replace('-', "_")), ident(&entry.variant));
    let status = number(entry.status.unwrap_or_default());
    let members = Vec::from_iter(Example::of(entry).members()).into_iter().map(|(name, sample)| {
        let sample = sample.to_string();
        quote!((#name, #sample))
    });
    // Its first line is enough to find it, unless the public text happens to hold that line too.
    let public = [detail_hint.as_str(), title, type_url, MEDIA_TYPE, OWN_DETAIL];
    let is_private = |text: &&str| text.len() > 8 && !public.iter().any(|public| public.contains(text));
    let guidance = print::optional(guidance.lines().map(str::trim).find(is_private));
    quote! {
        #[test]
        fn #name() {
            Expected {
                code: #code,
                status: #status,
                type_url: #type_url,
                title: #title,
                detail: #detail_hint,
                members: &[#(#members),*],
                guidance: #guidance,
            }
            .assert_sent_for(ErrorCode::#variant);
        }
    }
}

fn assertions() -> TokenStream {
    quote! {
        const TRACE_ID: &str = #TRACE_ID;
        const OWN_DETAIL: &str = #OWN_DETAIL;

        struct Expected {
            code: &'static str,
            status: u16,
            type_url: &'static str,
            title: &'static str,
            detail: &'static str,
            /// Each declared member, with a value of its type as JSON.
            members: &'static [(&'static str, &'static str)],
            /// A line of the guidance, which must not be sent.
            guidance: Option<&'static str>,
        }

        impl Expected {
            fn assert_sent_for(&self, code: ErrorCode) {
                assert_eq!(self.code.parse(), Ok(code));
                for trace_id in [None, Some(TRACE_ID)] {
                    for detail in [None, Some(OWN_DETAIL)] {
                        self.assert_response(code, trace_id, detail);
                    }
                }
            }

            fn assert_response(&self, code: ErrorCode, trace_id: Option<&str>, detail: Option<&'static str>) {
                let mut problem = Problem::new(code);
                let mut body = json!({});
                body["type"] = json!(self.type_url);
                body["title"] = json!(self.title);
                body["status"] = json!(self.status);
                body["detail"] = json!(detail.unwrap_or(self.detail));
                body["code"] = json!(self.code);
                if let Some(detail) = detail {
                    problem = problem.with_detail(detail);
                }
                if let Some(trace_id) = trace_id {
                    problem = problem.with_trace_id(trace_id.parse().unwrap());
                    body["trace_id"] = json!(trace_id);
                }
                for (name, value) in self.members {
                    body[name] = serde_json::from_str(value).unwrap();
                    problem = problem.with_extension(*name, &body[name]);
                }

                let response = Response::<Vec<u8>>::from(problem);
                assert_eq!(response.status().as_u16(), self.status);
                let media_types = Vec::from_iter(response.headers().get_all("content-type"));
                assert_eq!(media_types, [#MEDIA_TYPE]);
                let text = std::str::from_utf8(response.body()).unwrap();
                assert_eq!(serde_json::from_str::<Value>(text).unwrap(), body);
                if let Some(guidance) = self.guidance {
                    let sent = format!("{:?} {text}", response.headers());
                    let escaped = json!(guidance).to_string();
                    assert!(!sent.contains(escaped.trim_matches('"')), "sent guidance: {sent}");
                }
            }
        }
    }
}
