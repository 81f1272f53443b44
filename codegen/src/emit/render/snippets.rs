//! How each generated language sends and recognises a code, for the code's pages.

use std::sync::Arc;

use minijinja::{Value, context};

use super::{Engine, Templates};
use crate::diagnostic::Failure;
use crate::emit::view::{SnippetView, Subject};
use crate::model::{Snippet, Target};

/// The targets that are turned on and have a snippet, in the order of the settings.
pub(crate) struct Snippets<'a>(Vec<(&'a Target, &'a Snippet, Engine)>);

impl<'a> Snippets<'a> {
    pub fn new(templates: &'a Templates, subject: &Arc<Subject>) -> Result<Self, Failure> {
        let with_snippet = templates.targets.iter().filter_map(|target| Some((target, target.snippet.as_ref()?)));
        let with_engine =
            with_snippet.map(|(target, snippet)| Ok((target, snippet, Engine::for_target(target, subject)?)));
        with_engine.collect::<Result<_, _>>().map(Self)
    }

    /// Those of the code at `index` of all the errors. A template that writes nothing for it has no snippet.
    pub fn of(&self, index: usize) -> Result<Vec<SnippetView>, Failure> {
        let mut snippets = Vec::new();
        for (target, snippet, engine) in &self.0 {
            let text = engine.render(&snippet.template, context! { error => engine.scope.error(index) })?;
            if !text.trim().is_empty() {
                snippets.push(SnippetView {
                    target: Value::from(&target.name),
                    label: Value::from(&snippet.label),
                    text: Value::from(text.trim_end()),
                    comment: snippet.comment.clone(),
                    language: Arc::clone(&target.language),
                });
            }
        }
        Ok(snippets)
    }
}
