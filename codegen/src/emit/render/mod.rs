//! Runs targets' templates. Nothing here knows a language: that is in each target's folder.

mod budget;
mod engine;
mod files;
pub(super) mod filters;
mod snippets;

pub(crate) use engine::Engine;
pub(super) use files::files;
pub(crate) use snippets::Snippets;

use super::view::Subject;
use crate::Project;
use crate::diagnostic::Failure;
use crate::load;
use crate::model::{Catalogue, Each, Settings, Target, TemplateFiles};

/// The targets that a project has turned on, with their templates, and the templates of the site.
pub struct Templates {
    /// The built-in templates by their paths under templates/, with the project's overrides in their place.
    pub(crate) built_in: TemplateFiles,
    pub(crate) targets: Vec<Target>,
}

/// How the source files of one language refer to codes.
pub struct References {
    /// The ends of those files' names, without the dot.
    pub extensions: Vec<String>,
    /// Each spelling, with the index of its code in [`Catalogue::all_errors`].
    pub spellings: Vec<(String, usize)>,
}

impl Templates {
    /// Reads the built-in targets, the project's overrides of their templates, and the project's own targets.
    pub fn load(project: &Project, settings: &Settings) -> Result<Self, Failure> {
        let (built_in, targets) = load::targets::read(project, settings)?;
        Ok(Self { built_in, targets })
    }

    /// The `references` of each target that has any.
    pub fn references(&self, catalogue: &Catalogue) -> Result<Vec<References>, Failure> {
        let subject = Subject::new(catalogue.clone().into());
        let of_target = |target: &Target| {
            let engine = Engine::for_target(target, &subject)?;
            let mut spellings = Vec::new();
            for reference in &target.references {
                let spell = engine.inline_template(reference)?;
                for (index, error) in engine.items(Each::ERRORS).into_iter().enumerate() {
                    spellings.push((spell(minijinja::context! { error })?, index));
                }
            }
            Ok(References { extensions: target.extensions.clone(), spellings })
        };
        self.targets.iter().filter(|target| !target.references.is_empty()).map(of_target).collect()
    }
}
