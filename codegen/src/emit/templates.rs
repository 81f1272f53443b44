//! The templates of every output that is not Rust: the built-in ones, and a project's overrides.

use std::collections::BTreeMap;
use std::path::Path;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value};

use super::{markdown, notice};
use crate::Project;
use crate::diagnostic::{Diagnostic, Failure, Source};
use crate::model::Settings;
use crate::write::files_under;

macro_rules! embed {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("../../../templates/", $name)))),*] };
}

/// Each file under templates/, by its path there.
#[rustfmt::skip]
const BUILT_IN: &[(&str, &str)] = embed![
    "docs/attributes.md.jinja",
    "docs/currencies.md.jinja",
    "docs/error.md.jinja",
    "docs/index.md.jinja",
    "events/index.md.jinja",
    "events/type.md.jinja",
    "go/attributes.go.jinja",
    "go/currencies.go.jinja",
    "go/doc.go.jinja",
    "go/errors.go.jinja",
    "go/problem.go.jinja",
    "openapi/components.yaml.jinja",
    "python/__init__.py.jinja",
    "python/attributes.py.jinja",
    "python/currencies.py.jinja",
    "python/errors.py.jinja",
    "python/problem.py.jinja",
    "python/py.typed.jinja",
    "site/assets/icon.svg",
    "site/assets/search.js",
    "site/assets/site.css",
    "site/assets/site.js",
    "site/attributes.html.jinja",
    "site/base.html.jinja",
    "site/code.html.jinja",
    "site/currencies.html.jinja",
    "site/event.html.jinja",
    "site/events.html.jinja",
    "site/index.html.jinja",
    "site/snippets.html.jinja",
    "typescript/attributes.ts.jinja",
    "typescript/currencies.ts.jinja",
    "typescript/errors.ts.jinja",
    "typescript/index.ts.jinja",
    "typescript/problem.ts.jinja",
];

/// An override folder may hold files of its own here, for its templates to include.
const PARTIALS: &str = "partials/";

/// The template environment.
///
/// Templates see `settings` and `notice` (the header sentence) beside their own context. An undefined name is an
/// error, block tags take their line with them, and values are escaped in `.html`, `.svg` and `.xml` templates only.
pub struct Templates {
    environment: Environment<'static>,
    overrides: BTreeMap<String, Source>,
}

impl Templates {
    /// The built-in templates, with the project's overrides in their place. Each is compiled when first used.
    pub fn load(project: &Project, settings: &Settings) -> Result<Self, Failure> {
        let overrides = settings.templates.as_ref().map(|folder| overrides(&project.root().join(folder)));
        let overrides = overrides.transpose()?.unwrap_or_default();

        let mut environment = Environment::new();
        let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
        environment.set_syntax(syntax.expect("the delimiters are the default ones"));
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_reload(false);
        environment.set_auto_escape_callback(|name| match name.trim_end_matches(".jinja").rsplit('.').next() {
            Some("html" | "svg" | "xml") => AutoEscape::Html,
            _ => AutoEscape::None,
        });
        let own = overrides.clone();
        environment.set_loader(move |name| Ok(text(&own, name).map(str::to_owned)));
        environment.add_global("settings", Value::from(Serde(settings)));
        environment.add_global("notice", notice(settings));
        environment.add_filter("markdown_text", |text: &str| markdown::escape(text));
        environment.add_filter("markdown", |text: &str| markdown::normalise(text));
        environment.add_filter("markdown_cell", |text: &str| markdown::cell(text));
        super::clients::add_filters(&mut environment);
        Ok(Self { environment, overrides })
    }

    /// Renders the template at `name` under templates/. Make `context` with `minijinja::context!`.
    pub fn render(&self, name: &str, context: impl Into<Value>) -> Result<String, Failure> {
        let rendered = self.environment.get_template(name).and_then(|template| template.render(context));
        rendered.map_err(|error| self.fault(name, &error).into())
    }

    fn fault(&self, name: &str, mut error: &minijinja::Error) -> Diagnostic {
        // A fault in an included template is wrapped in one that points at the `include`.
        while let Some(inner) = std::error::Error::source(error).and_then(|source| source.downcast_ref()) {
            error = inner;
        }
        let name = error.name().unwrap_or(name);
        let built_in = || Source::new(format!("<built-in>/{name}"), text(&self.overrides, name).unwrap_or_default());
        let source = self.overrides.get(name).cloned().unwrap_or_else(built_in);
        Diagnostic::error(format!("cannot render {name}: {}", error.kind()))
            .at(source.place(error.range().unwrap_or_default()), error.detail().unwrap_or_default())
            .help("fix the template, or remove the override to use the built-in one")
    }
}

fn text<'a>(overrides: &'a BTreeMap<String, Source>, name: &str) -> Option<&'a str> {
    let built_in = || BUILT_IN.iter().find(|(known, _)| *known == name).map(|(_, text)| *text);
    overrides.get(name).map(Source::text).or_else(built_in)
}

/// A file that overrides nothing is a fault, or a slip in its name would silently leave the built-in one in use.
fn overrides(folder: &Path) -> Result<BTreeMap<String, Source>, Failure> {
    let names = files_under(folder).map_err(|error| Failure::io("read", folder, error))?;
    let is_editor_file = |name: &String| name.ends_with('~') || name.split('/').any(|part| part.starts_with('.'));
    let known = || BUILT_IN.iter().map(|(name, _)| *name);
    let (mut overrides, mut faults) = (BTreeMap::new(), Vec::new());
    for name in names.into_iter().filter(|name| !is_editor_file(name)) {
        let path = folder.join(&name);
        if name.starts_with(PARTIALS) || known().any(|known| known == name) {
            overrides.insert(name, Source::read(&path)?);
        } else {
            let stem = known().find(|known| known.strip_suffix(".jinja") == Some(&name)).unwrap_or(&name);
            let help = format!("move it to {PARTIALS}, or name it one of {}", crate::diagnostic::listed(known()));
            let fault = Diagnostic::error(format!("`{name}` overrides no built-in template")).in_file(&path);
            faults.push(fault.suggest(stem, known(), help));
        }
    }
    Failure::unless_empty(faults).map(|()| overrides)
}
