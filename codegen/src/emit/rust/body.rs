//! The module `body`, for an API whose errors are not RFC 9457's.

use quote::quote;

use super::names::ident;
use super::print::{self, doc};
use crate::model::Catalogue;

pub(super) fn emit(catalogue: &Catalogue) -> String {
    let body = &catalogue.settings.body;
    let pointers = [
        ("CODE", "the code", &body.code),
        ("TYPE", "the `type` URI", &body.type_url),
        ("TITLE", "the title", &body.title),
        ("STATUS", "the HTTP status", &body.status),
        ("DETAIL", "the text for the caller", &body.detail),
        ("INSTANCE", "the URI of the occurrence", &body.instance),
        ("TRACE_ID", "the trace id", &body.trace_id),
    ];
    let constants = pointers.into_iter().filter_map(|(name, what, pointer)| {
        let pointer = &pointer.as_ref()?.text;
        let name = ident(name);
        let about = doc(&format!("Where {what} is."));
        Some(quote!(#about pub const #name: &str = #pointer;))
    });
    let media_type = &body.media_type;
    print::items(quote! {
        //! Where this API's error bodies hold each thing, as JSON Pointers (RFC 6901).

        /// The `Content-Type` of an error response.
        pub const MEDIA_TYPE: &str = #media_type;

        #(#constants)*
    })
}
