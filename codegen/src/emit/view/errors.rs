//! Error codes.

use std::sync::Arc;

use minijinja::value::Serde;
use minijinja::{ErrorKind, Value};

use super::record::{Field, Record, View, fields, stored};
use super::{Scope, types};
use crate::emit::example::Example;
use crate::emit::json::Json;
use crate::emit::{markdown, spelling};
use crate::model::formats::is_web_address;
use crate::model::{Alias, ErrorEntry};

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

    fn summary(&self) -> String {
        let ErrorEntry { statuses, title, .. } = self.entry();
        let statuses = Vec::from_iter(statuses.iter().map(u16::to_string)).join(" or ");
        if statuses.is_empty() { title.clone() } else { format!("{statuses}: {title}") }
    }

    fn retirement(&self) -> Option<String> {
        let version = self.entry().retired?;
        Some(match &self.entry().replaced_by {
            Some(replacement) => format!("Retired in {version}; use {replacement}."),
            None => format!("Retired in {version}."),
        })
    }

    fn replacement(&self) -> Option<usize> {
        self.scope.subject.related.replacement(self.entry())
    }

    fn identifier(&self) -> String {
        let language = &self.scope.language;
        spelling::unreserved(language, spelling::in_case(language, &self.entry().variant, &self.entry().constant))
    }
}

impl View for ErrorView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// The code as it is on the wire: text, or a number.
        code: code(&view.entry().code, view.entry().is_number),
        /// The first of its `statuses`, or none.
        status: view.entry().status,
        title: &view.entry().title,
        variant: &view.entry().variant,
        constant: &view.entry().constant,
        /// Each extension [member](#member).
        members: types::members(&view.scope, &view.entry().members, |_| true),
        retired: view.entry().retired.map(|version| version.to_string()),
        /// A sentence that says when it was retired and what to use, or none.
        retirement: view.retirement(),
        /// Its statuses and title, as in `402: Card declined`.
        summary: view.summary(),
        type_url: &view.entry().type_url,
        page: &view.entry().page,
        /// Those of its `members` that are always there.
        required_members: types::members(&view.scope, &view.entry().members, |member| member.required),
        /// Whether it has more than one status.
        has_several_statuses: view.entry().statuses.len() > 1,
        detail_hint: &view.entry().detail_hint,
        /// None, or its `text` and `parts`. A part has a `text` or a `member`, and the other is none.
        detail_template: view.entry().detail_template.as_ref().map(|template| Value::from(Serde(template))),
        area: &view.entry().area,
        retryable: view.entry().retryable,
        headers: view.entry().headers.iter().collect::<Value>(),
        replaces: view.entry().replaces.iter().collect::<Value>(),
        /// Each of its [aliases](#alias).
        aliases: (0..view.entry().aliases.len()).map(|at| alias(&view.scope, (view.index, at))).collect::<Value>(),
        replaced_by: view.replacement().map(|at| view.scope.subject.entry(at)).map(|it| code(&it.code, it.is_number)),
        is_number: view.entry().is_number,
        statuses: view.entry().statuses.iter().copied().collect::<Value>(),
        guidance: &view.entry().guidance,
        has_title: view.entry().has_title,
        has_detail_hint: view.entry().has_detail_hint,
        catalogue: &view.entry().catalogue,
        annotations: super::data(&view.entry().annotations.clone().into()),
        /// Its name in the manifest's `case`, and no keyword.
        identifier: view.identifier(),
        /// Its members at every depth, each after the one that holds it.
        all_members: types::flattened(&view.scope, &view.entry().members),
        /// Whether it comes from an included catalogue.
        is_included: view.is_included(),
        /// Whether `type_url` is a web address.
        has_web_page: is_web_address(&view.entry().type_url),
        /// The [link](#link) to its page.
        link: link(&view.scope, view.index),
        /// The [link](#link) to `replaced_by`, or none.
        replacement: view.replacement().map(|index| link(&view.scope, index)),
        /// A [link](#link) to each of a few codes that a reader of its page may want.
        related: view.scope.subject.related.to(view.entry(), view.index).map(|to| link(&view.scope, to)).collect::<Value>(),
        /// A whole response with every member, as `curl -i` would show it.
        example_response: Example::of(view.entry()).response(&view.scope.catalogue().settings.body),
    };

    fn other(&self, key: &str) -> Option<Value> {
        stored(self.entry(), key)
    }
}

fn code(text: &str, is_number: bool) -> Value {
    is_number.then(|| text.parse::<i64>().ok()).flatten().map_or_else(|| text.into(), Value::from)
}

pub(super) struct LinkView(ErrorView);

impl View for LinkView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// The code, as text.
        code: &view.0.entry().code,
        /// Its page, from a folder of Markdown pages; for an included code, its `type` URL.
        href: if view.0.is_included() { view.0.entry().type_url.clone() } else { view.0.entry().page.clone() + ".md" },
        /// Its title as Markdown.
        title: markdown::escape(&view.0.entry().title),
        /// Whether it is retired.
        is_retired: view.0.entry().retired.is_some(),
        /// Its statuses.
        statuses: view.0.entry().statuses.iter().copied().collect::<Value>(),
        /// The first of them, or none.
        status: view.0.entry().status,
    };
}

pub(super) fn link(scope: &Arc<Scope>, index: usize) -> Value {
    LinkView(ErrorView { scope: Arc::clone(scope), index }).into_value()
}

pub(super) struct AliasView {
    error: ErrorView,
    index: usize,
}

impl AliasView {
    fn alias(&self) -> &Alias {
        &self.error.entry().aliases[self.index]
    }
}

impl View for AliasView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// The earlier code: text, or a number.
        code: code(&view.alias().code, view.alias().is_number),
        /// The name of the page that leads from it to the error's own.
        page: &view.alias().page,
        /// The `type` URI that it had.
        type_url: &view.alias().type_url,
        /// The [link](#link) to the error that it stands for.
        link: link(&view.error.scope, view.error.index),
        /// Whether that error comes from an included catalogue.
        is_included: view.error.is_included(),
    };
}

pub(super) fn alias(scope: &Arc<Scope>, (error, index): (usize, usize)) -> Value {
    AliasView { error: ErrorView { scope: Arc::clone(scope), index: error }, index }.into_value()
}

/// The filter `example_body`.
pub(in crate::emit) fn example_body(error: &Value, status: Option<u16>) -> Result<Value, minijinja::Error> {
    let view = error_view(error)?;
    let example = Example { status: status.or(view.entry().status), ..Example::of(view.entry()) };
    Ok(spelling::json_literal(&example.body(&view.scope.catalogue().settings.body)).into())
}

/// The filter `example`.
pub(in crate::emit) fn example_members(error: &Value) -> Result<Value, minijinja::Error> {
    let view = error_view(error)?;
    let Json::Object(members) = Example::of(view.entry()).body(&view.scope.catalogue().settings.body) else {
        return Err(minijinja::Error::new(ErrorKind::InvalidOperation, "this body is a list; use `example_body`"));
    };
    Ok(members
        .iter()
        .map(|(name, value)| Value::from([Value::from(*name), spelling::json_literal(value).into()]))
        .collect())
}

fn error_view(error: &Value) -> Result<&ErrorView, minijinja::Error> {
    let record = error.downcast_object_ref::<Record<ErrorView>>();
    record
        .map(|record| &record.0)
        .ok_or_else(|| minijinja::Error::new(ErrorKind::InvalidOperation, "this is not an error"))
}
