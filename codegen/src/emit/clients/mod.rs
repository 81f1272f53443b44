//! The targets for services outside Rust: OpenAPI, TypeScript, Python and Go.

mod text;
pub(crate) mod view;

use minijinja::{Environment, Value, context};
use rayon::prelude::*;

use super::{File, Templates};
use crate::diagnostic::Failure;
use crate::model::Catalogue;

pub(super) fn openapi(catalogue: &Catalogue, templates: &Templates) -> Result<Vec<File>, Failure> {
    let files = [("components.yaml", Needs::Anything)];
    render(catalogue, templates, "openapi", "openapi", &files)
}

pub(super) fn typescript(catalogue: &Catalogue, templates: &Templates) -> Result<Vec<File>, Failure> {
    let files = [
        ("index.ts", Needs::Anything),
        ("errors.ts", Needs::Codes),
        ("currencies.ts", Needs::Currencies),
        ("attributes.ts", Needs::Attributes),
    ];
    render(catalogue, templates, "typescript", "typescript", &files)
}

pub(super) fn python(catalogue: &Catalogue, templates: &Templates) -> Result<Vec<File>, Failure> {
    let files = [
        ("__init__.py", Needs::Anything),
        ("py.typed", Needs::Anything),
        ("errors.py", Needs::Codes),
        ("problem.py", Needs::Codes),
        ("currencies.py", Needs::Currencies),
        ("attributes.py", Needs::Attributes),
    ];
    let folder = format!("python/{}_catalogue", catalogue.settings.prefix.to_lowercase());
    render(catalogue, templates, "python", &folder, &files)
}

pub(super) fn go(catalogue: &Catalogue, templates: &Templates) -> Result<Vec<File>, Failure> {
    let files = [
        ("doc.go", Needs::Anything),
        ("errors.go", Needs::Codes),
        ("problem.go", Needs::Codes),
        ("currencies.go", Needs::Currencies),
        ("attributes.go", Needs::Attributes),
    ];
    render(catalogue, templates, "go", "go", &files)
}

pub(super) fn add_filters(environment: &mut Environment<'_>) {
    environment.add_filter("literal", text::literal);
    environment.add_filter("docstring", text::docstring);
    environment.add_filter("comment", text::one_line);
    environment.add_filter("jsdoc", text::jsdoc);
    environment.add_filter("example", view::example);
}

/// What a catalogue must have for a file to be written.
#[derive(Clone, Copy)]
enum Needs {
    Anything,
    Codes,
    Currencies,
    Attributes,
}

impl Needs {
    fn is_met_by(self, catalogue: &Catalogue) -> bool {
        match self {
            Self::Anything => {
                [Self::Codes, Self::Currencies, Self::Attributes].iter().any(|it| it.is_met_by(catalogue))
            }
            Self::Codes => catalogue.all_errors().next().is_some(),
            Self::Currencies => catalogue.accepted_currencies().next().is_some(),
            Self::Attributes => !catalogue.attributes.is_empty(),
        }
    }
}

/// Renders each of `files` from the templates of `target` into `folder`.
fn render(
    catalogue: &Catalogue,
    templates: &Templates,
    target: &str,
    folder: &str,
    files: &[(&str, Needs)],
) -> Result<Vec<File>, Failure> {
    let context = context! {
        codes => Value::from(view::codes(catalogue)),
        currencies => view::currencies(catalogue),
        attributes => view::attributes(catalogue),
    };
    let file = |name| {
        let text = templates.render(&format!("{target}/{name}.jinja"), context.clone())?;
        Ok(File::new(format!("{folder}/{name}"), text))
    };
    let needed = files.par_iter().filter(|(_, needs)| needs.is_met_by(catalogue));
    needed.map(|(name, _)| file(name)).collect::<Vec<_>>().into_iter().collect()
}
