//! The snippets on the site's pages, in every language that has them and for every shape of code.

use crate::project::Project;
use crate::publishing::support::{browser_script, repository, succeed};

fn targets_with_a_snippet() -> Vec<String> {
    let folders = repository("templates").read_dir().unwrap().map(Result::unwrap);
    let has_snippet = |manifest: String| manifest.lines().any(|line| line.starts_with("snippet:"));
    let targets = folders.filter(|it| std::fs::read_to_string(it.path().join("target.yaml")).is_ok_and(has_snippet));
    targets.map(|folder| folder.file_name().into_string().unwrap()).collect()
}

#[test]
#[ignore = "needs rustc, Chromium and each language's tools from .ci/setup"]
fn every_snippet_compiles_with_only_the_imports_that_it_shows() {
    let targets = targets_with_a_snippet();
    for name in ["typed", "numbers"] {
        let catalogue = Project::wire(name);
        let mut settings: serde_yaml::Value = serde_yaml::from_str(&catalogue.read("spec/hephgen.yaml")).unwrap();
        settings["targets"] = targets.clone().into();
        for target in &targets {
            settings["packages"][target] = "acme".into();
        }
        catalogue.write("spec/hephgen.yaml", serde_yaml::to_string(&settings).unwrap());
        catalogue.run("generate", 0);
        catalogue.run("site", 0);
        succeed(browser_script("snippets.mjs").current_dir(catalogue.path("")).args(&targets));
    }
}
