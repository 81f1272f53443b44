//! Error codes.

use std::sync::Arc;

use minijinja::value::Serde;
use minijinja::{ErrorKind, Value};

use super::record::{Field, Record, View, fields};
use super::{Scope, types};
use crate::emit::example::{Example, TRACE_ID, sample};
use crate::emit::markdown;
use crate::emit::spelling::string_literal;
use crate::model::ErrorEntry;

#[derive(Clone)]
pub(super) struct ErrorView {
    pub scope: Arc<Scope>,
    pub index: usize,
}

impl ErrorView {
    fn entry(&self) -> &ErrorEntry {
        self.scope.subject.entry(self.index)
    }

    fn is_included(&self) -> bool {
        self.index >= self.scope.catalogue().errors.len()
    }

    fn link_to(&self, index: usize) -> Value {
        LinkView(Self { scope: Arc::clone(&self.scope), index }).into_value()
    }

    fn retirement(&self) -> Option<String> {
        let version = self.entry().retired?;
        Some(match &self.entry().replaced_by {
            Some(replacement) => format!("Retired in {version}; use {replacement}."),
            None => format!("Retired in {version}."),
        })
    }
}

impl View for ErrorView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// The code as it is on the wire.
        code: &view.entry().code,
        /// The HTTP status.
        status: view.entry().status,
        /// One line of plain text.
        title: &view.entry().title,
        /// An identifier such as `Pay402`, unique in the catalogue.
        variant: &view.entry().variant,
        /// An identifier such as `PAY_402`, unique in the catalogue.
        constant: &view.entry().constant,
        /// Each extension [member](#member).
        members: types::members(&view.scope, &view.entry().members),
        /// The version that retired it, or none.
        retired: view.entry().retired.map(|version| version.to_string()),
        /// A sentence that says when it was retired and what to use, or none.
        retirement: view.retirement(),
        /// The code to use in place of a retired one, or none.
        replaced_by: view.entry().replaced_by.as_deref(),
        /// Its `type` URI.
        type_url: &view.entry().type_url,
        /// The default `detail`, in plain text.
        detail_hint: &view.entry().detail_hint,
        /// Its area.
        area: &view.entry().area,
        /// Whether the same request may succeed later.
        retryable: view.entry().retryable,
        /// Markdown for the implementer. It must never go on the wire (heph-spec 1.8).
        guidance: &view.entry().guidance,
        /// Whether it comes from an included catalogue.
        is_included: view.is_included(),
        /// The [link](#link) to its page.
        link: view.link_to(view.index),
        /// The [link](#link) to `replaced_by`, or none.
        replacement: view.scope.subject.related.replacement(view.entry()).map(|index| view.link_to(index)),
        /// A [link](#link) to each of a few codes that a reader of its page may want.
        related: view.scope.subject.related.to(view.entry(), view.index).map(|to| view.link_to(to)).collect::<Value>(),
        /// A whole response with every member, as `curl -i` would show it.
        example_response: Example::of(view.entry()).response(),
    };

    fn stored(&self) -> Value {
        Value::from(Serde(self.entry()))
    }
}

pub(super) struct LinkView(ErrorView);

impl View for LinkView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// The code.
        code: &view.0.entry().code,
        /// Its page, from a folder of Markdown pages; for an included code, its `type` URL.
        href: if view.0.is_included() { view.0.entry().type_url.clone() } else { format!("{}.md", view.0.entry().code) },
        /// Its title as Markdown.
        title: markdown::escape(&view.0.entry().title),
        /// Whether it is retired.
        is_retired: view.0.entry().retired.is_some(),
        /// Its status.
        status: view.0.entry().status,
    };
}

pub(super) struct AreaView {
    scope: Arc<Scope>,
    index: usize,
}

impl AreaView {
    fn list(&self, item: fn(ErrorView) -> Value) -> Value {
        let area = self.index;
        self.scope.list(self.scope.subject.related.areas[area].errors.len(), move |scope, at| {
            item(ErrorView { scope: Arc::clone(scope), index: scope.subject.related.areas[area].errors[at] })
        })
    }
}

impl View for AreaView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// Its name.
        name: &view.scope.subject.related.areas[view.index].name,
        /// A [link](#link) to each of its errors, sorted by code.
        errors: view.list(|error| LinkView(error).into_value()),
    };
}

pub(super) fn area(scope: &Arc<Scope>, index: usize) -> Value {
    AreaView { scope: Arc::clone(scope), index }.into_value()
}

/// The filter `example`.
pub(in crate::emit) fn example_members(error: &Value) -> Result<Value, minijinja::Error> {
    let not_an_error = || minijinja::Error::new(ErrorKind::InvalidOperation, "`example` takes an error");
    let entry = error.downcast_object_ref::<Record<ErrorView>>().ok_or_else(not_an_error)?.0.entry();
    let standard = [
        ("type", string_literal(&entry.type_url)),
        ("title", string_literal(&entry.title)),
        ("status", entry.status.unwrap_or_default().to_string()),
        ("detail", string_literal(&entry.detail_hint)),
        ("code", string_literal(&entry.code)),
        ("trace_id", string_literal(TRACE_ID)),
    ];
    let members = entry.members.iter().map(|member| (member.name.as_str(), sample(&member.value_type).to_string()));
    Ok(standard.into_iter().chain(members).map(|(name, json)| Value::from([Value::from(name), json.into()])).collect())
}
