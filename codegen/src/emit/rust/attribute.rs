//! `Attribute`.

use proc_macro2::TokenStream;
use quote::quote;

use super::print::doc;
use super::table::{Parts, Row, Table};
use crate::emit::markdown;
use crate::model::{Attribute, Catalogue};

pub(super) fn emit(catalogue: &Catalogue) -> String {
    let table = Table::new("Attribute", catalogue.attributes.iter());
    let facts = [
        ("type_name", quote!(&'static str), "`string`, `integer`, `number` or `boolean`, with `[]` for a list."),
        ("is_pii", quote!(bool), "Whether values are personal data, to be kept out of logs and metric labels."),
        ("description", quote!(&'static str), "What the attribute records."),
    ];
    let parsing = table.parse_by_search("UnknownAttribute", "not a registered attribute");
    table.print("A registered telemetry attribute.", Parts::new(&facts, parsing))
}

impl Row for &Attribute {
    fn text(&self) -> &str {
        &self.name
    }

    fn variant(&self) -> &str {
        &self.variant
    }

    fn attributes(&self) -> TokenStream {
        let pii = if self.pii { ", personal data" } else { "" };
        let heading = format!("`{}` (`{}`{pii})", self.name, self.value_type);
        let description = markdown::normalise(&self.description);
        let is_one_sentence = !description.contains('\n') && description.starts_with(char::is_alphabetic);
        doc(&[heading, description].join(if is_one_sentence { ": " } else { "\n\n" }))
    }

    fn facts(&self) -> TokenStream {
        let Attribute { pii, description, .. } = self;
        let type_name = self.value_type.name();
        quote!(type_name: #type_name, is_pii: #pii, description: #description)
    }
}
