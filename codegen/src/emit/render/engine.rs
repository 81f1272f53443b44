//! The template engine, set up for one target and one catalogue.

use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, ErrorKind, Template, UndefinedBehavior, Value, context};

use super::budget::{Budget, MAX_DEPTH};
use super::filters;
use crate::diagnostic::{Diagnostic, Failure, Place};
use crate::emit::view::{self, Scope, Subject};
use crate::model::{Each, Inline, Language, Target, TemplateFiles};

/// An undefined name is an error, block tags take their line with them, and values are escaped in `.html`, `.svg` and
/// `.xml` templates only.
pub(crate) struct Engine {
    environment: Environment<'static>,
    templates: TemplateFiles,
    budget: Budget,
    pub scope: Arc<Scope>,
}

impl Engine {
    pub fn new(templates: &TemplateFiles, language: &Arc<Language>, subject: &Arc<Subject>) -> Self {
        let mut environment = Environment::new();
        let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
        environment.set_syntax(syntax.expect("the delimiters are the default ones"));
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_reload(false);
        // Without this, a fault in a release build would have its line and no column.
        environment.set_debug(true);
        environment.set_auto_escape_callback(|name| match name.trim_end_matches(".jinja").rsplit('.').next() {
            Some("html" | "svg" | "xml") => AutoEscape::Html,
            _ => AutoEscape::None,
        });
        let reachable = templates.clone();
        environment.set_loader(move |name| Ok(reachable.get(name).map(|source| source.text().to_owned())));

        let budget = Budget::new(subject.size);
        environment.set_fuel(Some(budget.steps_for_one_file));
        environment.set_recursion_limit(MAX_DEPTH);

        filters::add(&mut environment, language);
        let scope = Scope::new(subject, language);
        for (name, value) in view::globals(&scope) {
            environment.add_global(name, value);
        }
        Self { environment, templates: templates.clone(), budget, scope }
    }

    /// With the variables that the target's manifest adds.
    pub(super) fn for_target(target: &Target, subject: &Arc<Subject>) -> Result<Self, Failure> {
        let mut engine = Self::new(&target.templates, &target.language, subject);
        let settings = &subject.catalogue.settings;
        let named = settings.packages.get(&target.name);
        let package = match (named, &target.package) {
            (Some(name), _) => name.clone(),
            (None, Some(default)) => engine.inline_template(default)?(context! {})?,
            (None, None) => settings.prefix.to_lowercase(),
        };
        engine.environment.add_global("target", view::target(&target.name, package, named.is_some()));
        for (name, expression) in &target.variables {
            let value = engine.expression(expression)?(context! {})?;
            engine.environment.add_global(name.clone(), value);
        }
        Ok(engine)
    }

    /// Renders the template at `name`. Make `context` with `minijinja::context!`.
    pub fn render(&self, name: &str, context: impl Into<Value>) -> Result<String, Failure> {
        let template = self.environment.get_template(name).map_err(|error| self.fault(name, &error))?;
        let start = || self.templates.get(name).map(|source| source.place(0..0));
        self.run(&template, context.into(), start, |error| self.fault(name, error))
    }

    /// Compiles a template that is written in the manifest.
    pub(super) fn inline_template<'a>(
        &'a self,
        inline: &'a Inline,
    ) -> Result<impl Fn(Value) -> Result<String, Failure> + Sync + 'a, Failure> {
        let fault = move |error: &minijinja::Error| self.inline_fault(inline, error);
        let environment: &Environment<'a> = &self.environment;
        let template = environment.template_from_str(&inline.text).map_err(|error| fault(&error))?;
        Ok(move |context| self.run(&template, context, || Some(inline.place.clone()), fault))
    }

    /// Compiles an expression that is written in the manifest.
    pub(super) fn expression<'a>(
        &'a self,
        inline: &'a Inline,
    ) -> Result<impl Fn(Value) -> Result<Value, Failure> + Sync + 'a, Failure> {
        let fault = move |error| Failure::from(self.inline_fault(inline, &error));
        let expression = self.environment.compile_expression_owned(inline.text.clone()).map_err(fault)?;
        Ok(move |context| match expression.eval(context).map_err(fault)? {
            value if value.is_undefined() => Err(fault(ErrorKind::UndefinedError.into())),
            value => Ok(value),
        })
    }

    /// The items of a list that every template sees.
    pub(super) fn items(&self, each: Each) -> Vec<Value> {
        let list = view::globals(&self.scope).find(|(name, _)| *name == each.list);
        list.and_then(|(_, list)| list.try_iter().ok()).into_iter().flatten().collect()
    }

    /// Whether a limit has been passed, after which there is no point in rendering more.
    pub(super) fn is_stopped(&self) -> bool {
        self.budget.steps.is_spent() || self.budget.bytes.is_spent()
    }

    fn run(
        &self,
        template: &Template<'_, '_>,
        context: Value,
        start: impl Fn() -> Option<Place>,
        fault: impl Fn(&minijinja::Error) -> Diagnostic,
    ) -> Result<String, Failure> {
        let rendered = template.render_captured(context).map_err(|error| fault(&error))?;
        let (steps, _) = rendered.state().fuel_levels().unwrap_or_default();
        let mut text = rendered.into_output();
        let excess = if !self.budget.steps.spend(steps) {
            too_many_steps("this target", self.budget.steps.limit)
        } else if !self.budget.bytes.spend(text.len() as u64) {
            let mebibytes = self.budget.bytes.limit >> 20;
            Diagnostic::error(format!("this target was stopped after writing more than {mebibytes} MiB"))
                .help("look for a loop or a repetition that is larger than it should be")
        } else {
            text.shrink_to_fit();
            return Ok(text);
        };
        Err(start().into_iter().fold(excess, |fault, place| fault.at(place, "")).into())
    }

    fn fault(&self, name: &str, mut error: &minijinja::Error) -> Diagnostic {
        // A fault in an included template is wrapped in one that points at the `include`.
        while let Some(inner) = std::error::Error::source(error).and_then(|source| source.downcast_ref()) {
            error = inner;
        }
        let name = error.name().unwrap_or(name);
        let fault = self.describe(name, error);
        match self.templates.get(name) {
            Some(source) => {
                fault.at(source.place(error.range().unwrap_or_default()), error.detail().unwrap_or_default())
            }
            None => fault,
        }
    }

    fn inline_fault(&self, inline: &Inline, error: &minijinja::Error) -> Diagnostic {
        let what = format!("`{}`", inline.text.escape_debug());
        self.describe(&what, error).at(inline.place.clone(), error.detail().unwrap_or_default())
    }

    fn describe(&self, what: &str, error: &minijinja::Error) -> Diagnostic {
        let help = match error.kind() {
            ErrorKind::OutOfFuel => return too_many_steps(what, self.budget.steps_for_one_file),
            ErrorKind::TemplateNotFound => "a template can include only the files of its target's folder",
            _ if error.detail() == Some("recursion limit exceeded") => {
                let fault = Diagnostic::error(format!("{what} was stopped: its recursion goes too deep"));
                return fault.help("look for a macro or an include that calls itself without end");
            }
            _ => {
                "docs/reference/template-reference.md lists the variables and filters; an override can also be removed"
            }
        };
        Diagnostic::error(format!("cannot render {what}: {}", error.kind())).help(help)
    }
}

fn too_many_steps(what: &str, limit: u64) -> Diagnostic {
    Diagnostic::error(format!("{what} was stopped after more than {} million steps", limit / 1_000_000))
        .help("look for loops within loops, or for text that keeps growing")
}
