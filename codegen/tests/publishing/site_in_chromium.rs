//! The site as a reader meets it. The scripts that drive the browser say what is checked.

use std::path::PathBuf;

use serde_json::json;

use crate::project::{Project, outcome};
use crate::publishing::support::{browser_script, fixture, repository, succeed};

fn with_site(catalogue: Project) -> Project {
    catalogue.run("site", 0);
    catalogue
}

/// Each catalogue comes with the name of its table in queries/.
fn assert_queries_find_their_entries(catalogues: &[(&str, Project)]) {
    let tables = catalogues.iter().map(|(name, it)| [it.path("site"), fixture(&format!("queries/{name}.txt"))]);
    succeed(browser_script("queries.mjs").env("TABLES", json!(Vec::from_iter(tables)).to_string()));
}

#[test]
#[ignore = "needs Chromium and .ci/setup/client-tools"]
fn the_site_can_be_read_and_searched() {
    let acme = with_site(Project::acme());
    succeed(browser_script("site.mjs").env("SITE", acme.path("site")));
}

#[test]
#[ignore = "needs Chromium and .ci/setup/client-tools"]
fn broken_links_lead_to_their_codes() {
    let typed = Project::wire("typed");
    typed.write("spec/events.yaml", manual::block("docs/catalogue/event-registry.md", "yaml"));
    typed.run("site", 0);
    typed.run("site --out based --base-path /errors", 0);
    succeed(browser_script("arriving.mjs").env("SITE", typed.path("site")).env("BASED", typed.path("based")));
}

#[test]
#[ignore = "needs Chromium and .ci/setup/client-tools"]
fn every_kind_of_page_fits_a_phone_and_is_accessible() {
    const LONG_MEMBER: &str = "remaining_authorised_balance_after_holds_in_minor_units1";
    let acme = Project::acme();
    acme.write("spec/events.yaml", std::fs::read(repository("spec/events.yaml")).unwrap());
    acme.edit("spec/hephgen.yaml", "Acme Payments", "Acme International Payments Europe");
    acme.run("release 1.2.0", 0);
    acme.edit("spec/errors.yaml", "the amount.", &format!("the amount. See `{LONG_MEMBER}`."));
    let member = format!("  members:\n    - {{name: {LONG_MEMBER}, type: integer, required: true, description: D}}\n");
    acme.edit("spec/errors.yaml", "  members:\n", &member);
    acme.run("release 2.0.0", 0);
    acme.run("site", 0);
    succeed(browser_script("looks.mjs").env("SITE", acme.path("site")));
}

#[test]
#[ignore = "needs Chromium and .ci/setup/client-tools"]
fn each_query_finds_its_entry_first() {
    let ours = ("hephkit", with_site(Project::copy_of(&repository(""))));
    let [numbers, awkward] = ["numbers", "awkward"].map(|name| (name, with_site(Project::wire(name))));
    assert_queries_find_their_entries(&[ours, numbers, awkward]);
}

#[test]
#[ignore = "needs HEPHKIT_REFERENCE, Chromium and .ci/setup/client-tools"]
fn reference_catalogues_answer_their_queries() {
    let folder = PathBuf::from(std::env::var_os("HEPHKIT_REFERENCE").unwrap()).join("catalogues");
    let import = |source: &'static str| {
        let team = Project::empty();
        // The exit code says whether the source has flawed rows, as one does.
        outcome(
            team.command("init --prefix TEAM --type-base https://team.example/errors/ --from").arg(folder.join(source)),
        );
        (source.split_once('.').unwrap().0, with_site(team))
    };
    assert_queries_find_their_entries(
        &["smartbear.csv", "belgif.csv", "CAMARA_common.yaml", "twilio.json"].map(import),
    );
}
