//! `ErrorCode`.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Expr, parse_quote};

use super::print::code_span;
use super::table::{self, Column, Row, Table};
use super::{member_table, names, syntax};
use crate::emit::markdown;
use crate::model::{Catalogue, ErrorEntry, Member};

struct Code<'a> {
    entry: &'a ErrorEntry,
    /// The variant of the code that replaces it.
    replacement: Option<&'a str>,
    /// Whether every code of the catalogue has exactly one status.
    have_one_status: bool,
}

pub(super) fn emit(catalogue: &Catalogue) -> String {
    let variants: HashMap<_, _> = catalogue.all_errors().map(|entry| (&entry.code, entry.variant.as_str())).collect();
    let have_one_status = catalogue.all_errors().all(|entry| entry.statuses.len() == 1);
    let rows = catalogue.all_errors().map(|entry| Code {
        entry,
        replacement: entry.replaced_by.as_ref().and_then(|code| variants.get(code).copied()),
        have_one_status,
    });
    let table = Table::new("ErrorCode", rows);

    let (status_column, status_accessor) = statuses(have_one_status);
    let text = quote!(&'static str);
    let columns = [
        status_column,
        Column::optional("number", quote!(i64), "The code, if it is a JSON number on the wire."),
        Column::text("title", "The `title` member."),
        Column::text("area", "The group that the code is in, which by default is its middle segment. It may be empty."),
        Column::text("type_url", "The `type` member."),
        Column::text("detail_hint", "The `detail` member of a problem that has no more specific text."),
        Column::optional("detail_template", text.clone(), "The `detail` with a `{place}` for each member in it."),
        Column::flag("is_retryable", "Whether the same request may succeed later."),
        Column::optional("retired", text.clone(), "The version that retired the code, if one has."),
        Column::optional("replaced_by", quote!(ErrorCode), "The code to use in place of this retired one."),
        Column::list("aliases", text.clone(), "The earlier codes that still parse to this one."),
        Column::list("headers", text, "The names of the response headers that the code promises."),
        Column::list("members", quote!(Member), "The extension members that the code declares."),
    ];

    let aliases = aliases(catalogue);
    let find_alias = aliases.as_ref().map(|_| quote!(find_alias));
    let or_of_alias = aliases.as_ref().map(
        |_| quote!(.or_else(|| ALIASES.iter().find(|(_, of_alias, _)| *of_alias == type_url).map(|(.., code)| *code))),
    );
    let parsing = table.parse_by_search("UnknownErrorCode", "not a registered error code", find_alias);
    let items = quote! {
        impl ErrorCode {
            #status_accessor

            /// The code whose `type` member this is. If several share it, the first.
            #[must_use]
            pub fn from_type_url(type_url: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|code| code.type_url() == type_url) #or_of_alias
            }
        }

        #parsing
        #aliases
    };
    let about = "A registered error code.\n\nA variant's guidance is only in its documentation, so it cannot be sent.";
    table.print(
        about,
        &columns,
        quote!(
            use super::member::*;
        ),
        items,
    )
}

/// The table holds either `status` or `statuses`, and the other is worked out from it.
fn statuses(have_one_status: bool) -> (Column, TokenStream) {
    if have_one_status {
        let accessor = quote! {
            /// Each HTTP status that the code is sent with.
            #[must_use]
            pub const fn statuses(self) -> &'static [u16] {
                core::slice::from_ref(&self.facts().status)
            }
        };
        return (Column::number("status", quote!(u16), "The HTTP status."), accessor);
    }
    let accessor = quote! {
        /// The first of its HTTP statuses, if it has any.
        #[must_use]
        pub const fn status(self) -> Option<u16> {
            self.statuses().first().copied()
        }
    };
    (Column::list("statuses", quote!(u16), "Each HTTP status that the code is sent with. There may be none."), accessor)
}

fn aliases(catalogue: &Catalogue) -> Option<TokenStream> {
    let of_entries = catalogue.all_errors().flat_map(|entry| entry.aliases.iter().map(move |alias| (alias, entry)));
    let mut aliases = Vec::from_iter(of_entries);
    aliases.first()?;
    aliases.sort_by_key(|(alias, _)| &alias.code);
    let codes = aliases.iter().map(|(alias, _)| &alias.code);
    let type_urls = aliases.iter().map(|(alias, _)| &alias.type_url);
    let variants = aliases.iter().map(|(_, entry)| names::variant(&entry.variant));
    Some(quote! {
        fn find_alias(text: &str) -> Option<ErrorCode> {
            ALIASES.binary_search_by_key(&text, |(alias, ..)| alias).ok().map(|index| ALIASES[index].2)
        }

        /// Each earlier code, in order, with its `type` and the code that it is now.
        static ALIASES: &[(&str, &str, ErrorCode)] = &[#((#codes, #type_urls, ErrorCode::#variants)),*];
    })
}

impl Row for Code<'_> {
    fn text(&self) -> &str {
        &self.entry.code
    }

    fn variant(&self) -> &str {
        &self.entry.variant
    }

    fn attributes(&self) -> Vec<Attribute> {
        let mut attributes = syntax::doc(&documentation(self.entry));
        if let Some(version) = self.entry.retired {
            let advice = self.replacement.map(|variant| format!("; use `ErrorCode::{variant}`")).unwrap_or_default();
            attributes.push(syntax::attribute("deprecated", &format!("retired in {version}{advice}")));
        }
        attributes
    }

    fn facts(&self) -> impl IntoIterator<Item = (&'static str, Option<Expr>)> {
        let entry = self.entry;
        let statuses = || syntax::slice(entry.statuses.iter().copied().map(syntax::number));
        let status = match self.have_one_status {
            true => ("status", entry.status.map(syntax::number)),
            false => ("statuses", entry.status.map(|_| statuses())),
        };
        let number = entry.code.parse::<i64>().ok().filter(|_| entry.is_number);
        let retired = entry.retired.map(|version| version.to_string());
        let members = entry.members.first().map(|_| {
            let members = member_table::members(&entry.members);
            parse_quote!(#members)
        });
        [
            status,
            ("number", number.map(|number| syntax::some(syntax::number(number)))),
            ("title", Some(syntax::text(&entry.title))),
            ("area", (!entry.area.is_empty()).then(|| syntax::text(&entry.area))),
            ("type_url", Some(syntax::text(&entry.type_url))),
            ("detail_hint", Some(syntax::text(&entry.detail_hint))),
            ("detail_template", table::optional_text(entry.detail_template.as_ref().map(|template| &*template.text))),
            ("is_retryable", table::flag(entry.retryable)),
            ("retired", table::optional_text(retired.as_deref())),
            ("replaced_by", table::optional_variant("ErrorCode", self.replacement)),
            ("aliases", syntax::texts(entry.aliases.iter().map(|alias| alias.code.as_str()))),
            ("headers", syntax::texts(entry.headers.iter().map(String::as_str))),
            ("members", members),
        ]
    }
}

fn documentation(entry: &ErrorEntry) -> String {
    let mut about = code_span(&entry.code);
    // rustdoc would take a URN for the path of an item.
    if entry.type_url.starts_with("https://") || entry.type_url.starts_with("http://") {
        about = format!("[{about}](<{}>)", entry.type_url);
    }
    if !entry.statuses.is_empty() {
        about += ", status ";
        about += &Vec::from_iter(entry.statuses.iter().map(u16::to_string)).join(" or ");
    }
    about += ": ";
    about += &markdown::escape(&entry.title);
    if !entry.guidance.is_empty() {
        about += "\n\n";
        about += &markdown::normalise(&entry.guidance);
    }
    if !entry.members.is_empty() {
        about += "\n\n| Member | Type | Required | Description |\n|---|---|---|---|\n";
    }
    for Member { name, value_type, required, description, .. } in &entry.members {
        let required = if *required { "yes" } else { "no" };
        about += &format!("| `{name}` | `{value_type}` | {required} | {} |\n", markdown::cell(description));
    }
    about
}
