//! `ErrorCode`.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::print::{doc, ident, number, optional};
use super::table::{Parts, Row, Table};
use crate::emit::markdown;
use crate::model::{Catalogue, ErrorEntry, Member};

struct Code<'a> {
    entry: &'a ErrorEntry,
    /// The variant of the code that replaces it.
    replacement: Option<&'a str>,
}

pub(super) fn emit(catalogue: &Catalogue) -> String {
    let variants: HashMap<_, _> = catalogue.all_errors().map(|entry| (&entry.code, entry.variant.as_str())).collect();
    let rows = catalogue.all_errors().map(|entry| Code {
        entry,
        replacement: entry.replaced_by.as_ref().and_then(|code| variants.get(code).copied()),
    });
    let about = "A registered error code.\n\nA variant's guidance is only in its documentation, so it cannot be sent.";
    let table = Table::new("ErrorCode", rows);
    let text = quote!(&'static str);
    let facts = [
        ("status", quote!(u16), "The HTTP status, which is also the `status` member."),
        ("title", text.clone(), "The `title` member."),
        ("area", text.clone(), "The middle segment of the code."),
        ("type_url", text.clone(), "The `type` member, which is the address of the code's page."),
        ("detail_hint", text, "The `detail` member of a problem that has no more specific text."),
        ("is_retryable", quote!(bool), "Whether the same request may succeed later."),
        ("retired", quote!(Option<&'static str>), "The version that retired the code, if one has."),
        ("replaced_by", quote!(Option<ErrorCode>), "The code to use in place of this retired one."),
        ("members", quote!(&'static [Member]), "The extension members that the code declares."),
    ];
    let parsing = table.parse_by_search("UnknownErrorCode", "not a registered error code");
    table.print(about, Parts::new(&facts, TokenStream::from_iter([parsing, member_type()])))
}

fn member_type() -> TokenStream {
    quote! {
        /// An extension member that an error code declares.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Member {
            name: &'static str,
            type_name: &'static str,
            is_required: bool,
            description: &'static str,
        }

        impl Member {
            /// Its name in the problem's body.
            #[must_use]
            pub const fn name(&self) -> &'static str {
                self.name
            }

            /// `string`, `integer`, `number` or `boolean`, with `[]` for a list.
            #[must_use]
            pub const fn type_name(&self) -> &'static str {
                self.type_name
            }

            /// Whether every problem with the code has it.
            #[must_use]
            pub const fn is_required(&self) -> bool {
                self.is_required
            }

            /// What it holds.
            #[must_use]
            pub const fn description(&self) -> &'static str {
                self.description
            }
        }
    }
}

impl Row for Code<'_> {
    fn text(&self) -> &str {
        &self.entry.code
    }

    fn variant(&self) -> &str {
        &self.entry.variant
    }

    fn attributes(&self) -> TokenStream {
        let ErrorEntry { code, status, title, type_url, guidance, members, retired, .. } = self.entry;
        let (title, guidance) = (markdown::escape(title), markdown::normalise(guidance));
        let status = status.unwrap_or_default();
        let mut about = format!("[`{code}`](<{type_url}>), status {status}: {title}\n\n{guidance}\n");
        if !members.is_empty() {
            about += "\n| Member | Type | Required | Description |\n|---|---|---|---|\n";
        }
        for Member { name, value_type, required, description, .. } in members {
            let required = if *required { "yes" } else { "no" };
            about += &format!("| `{name}` | `{value_type}` | {required} | {} |\n", markdown::cell(description));
        }
        // `since` would be compared with the crate's version, which is not the catalogue's.
        let deprecation = retired.map(|version| {
            let advice = self.replacement.map(|variant| format!("; use `ErrorCode::{variant}`")).unwrap_or_default();
            let note = format!("retired in {version}{advice}");
            quote!(#[deprecated = #note])
        });
        doc(&about).into_iter().chain(deprecation.into_iter().flatten()).collect()
    }

    fn facts(&self) -> TokenStream {
        let ErrorEntry { title, area, type_url, detail_hint, retryable, .. } = self.entry;
        let status = number(self.entry.status.unwrap_or_default());
        let retired = optional(self.entry.retired.map(|version| version.to_string()).as_deref());
        let replaced_by = self.replacement.map(ident).map_or_else(|| quote!(None), |new| quote!(Some(ErrorCode::#new)));
        let members = self.entry.members.iter().map(|Member { name, value_type, required, description, .. }| {
            let type_name = value_type.name();
            quote!(Member { name: #name, type_name: #type_name, is_required: #required, description: #description })
        });
        quote! {
            status: #status,
            title: #title,
            area: #area,
            type_url: #type_url,
            detail_hint: #detail_hint,
            is_retryable: #retryable,
            retired: #retired,
            replaced_by: #replaced_by,
            members: &[#(#members),*]
        }
    }
}
