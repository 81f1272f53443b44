use std::path::{Path, PathBuf};

use manual::Session;
use serde_json::Value;

use crate::project::{Project, assert_has};
use crate::support::{WIRE, between, browser_script, repository, succeed};

fn pages(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let found = paths.flat_map(|path| if path.is_dir() { pages(&path) } else { vec![path] });
    found.filter(|path| path.ends_with("index.html")).collect()
}

/// Every link stays inside the site and leads to a file, and to an element if it names one.
fn assert_links_resolve(site: &Path) {
    for page in pages(site) {
        let html = std::fs::read_to_string(&page).unwrap();
        let addresses = [" href=\"", " src=\""].into_iter().flat_map(|attribute| html.split(attribute).skip(1));
        for address in addresses.map(|rest| rest.split('"').next().unwrap()).filter(|url| !url.starts_with("https:")) {
            let (path, anchor) = address.split_once('#').unwrap_or((address, ""));
            let mut target = page.parent().unwrap().join(path);
            if target.is_dir() {
                target.push("index.html");
            }
            let is_inside = target.canonicalize().is_ok_and(|found| found.starts_with(site.canonicalize().unwrap()));
            assert!(is_inside, "{address} on {page:?}");
            let has_anchor = || std::fs::read_to_string(&target).unwrap().contains(&format!("id=\"{anchor}\""));
            assert!(anchor.is_empty() || has_anchor(), "{address} on {page:?}");
        }
    }
}

#[test]
fn every_type_url_has_its_page_and_every_link_resolves() {
    for catalogue in [Project::acme(), Project::copy_of(&repository(""))] {
        let mut session = Session::of("docs/catalogue/site.md");
        session.take("hephgen serve");
        catalogue.follow(session);
        let json: Value = serde_json::from_str(&catalogue.read("public/catalogue.json")).unwrap();
        assert!(json["errors"].as_array().unwrap().len() >= 5 && json["currencies"].as_array().unwrap().len() == 178);
        for entry in json["errors"].as_array().unwrap() {
            let url = entry["type_url"].as_str().unwrap();
            assert!(catalogue.read(&format!("public/{}/index.html", url.splitn(4, '/').last().unwrap())).contains(url));
        }
        assert_links_resolve(&catalogue.path("public"));
    }
}

#[test]
fn the_json_catalogue_has_the_event_types() {
    let acme = Project::acme();
    acme.write("spec/events.yaml", manual::block("docs/catalogue/event-registry.md", "yaml"));
    acme.run("site", 0);
    let json: Value = serde_json::from_str(&acme.read("site/catalogue.json")).unwrap();
    let event = &json["events"][0];
    assert_eq!((&event["name"], &event["snapshot"]), (&"unit.minibar_restocked".into(), &Value::Null));
    let quantity = event["data"].as_array().unwrap().iter().find(|member| member["path"] == "items[].quantity");
    assert_eq!(quantity.unwrap()["type"], "count");
}

#[test]
fn awkward_prose_becomes_no_markup_of_its_own() {
    let awkward = Project::awkward();
    awkward.run("site", 0);
    let pages = pages(&awkward.path("site"));
    assert!(pages.len() > 5);
    let ours = "!doctype html head meta title script link body header footer main nav div section article figure \
        figcaption label input button kbd a b i em strong small span code pre p br hr blockquote ul ol li dl dt dd \
        h1 h2 h3 h4 h5 h6 table thead tbody tr th td";
    for page in pages {
        let html = std::fs::read_to_string(&page).unwrap();
        for tag in html.split('<').skip(1).filter_map(|rest| rest.trim_start_matches('/').split([' ', '>']).next()) {
            assert!(ours.split(' ').any(|known| known == tag), "<{tag}> in {page:?}");
        }
        assert!(html.matches("<script").count() <= 3, "{page:?}");
    }
}

#[test]
fn pages_follow_the_type_base_less_the_base_path() {
    let layouts = [
        ("https://acme.example", "site", ""),
        ("https://acme.example:8443/docs/api%20errors/", "site", "docs/api errors/"),
        ("https://acme.github.io/spec/errors/", "site --base-path /spec", "errors/"),
        ("https://acme.example/errors/", "site --base-path /errors/", ""),
        ("https://acme.example/errors/", "site --base-path=", "errors/"),
        ("https://acme.example/statuses/", "site", "statuses/"),
    ];
    for (type_base, command, folder) in layouts {
        let acme = Project::acme();
        acme.edit("spec/hephgen.yaml", "https://acme.example/errors/", type_base);
        acme.run(command, 0);
        assert!(acme.read(&format!("site/{folder}ACME-PAY-402/index.html")).contains("Insufficient funds"));
        assert!(acme.read(&format!("site/{folder}index.html")).contains("ACME-PAY-402"));
    }
}

#[test]
fn a_base_path_that_the_type_urls_lack_is_a_warning() {
    let acme = Project::acme();
    assert!(acme.run("site --base-path /err", 0).contains("will not lead to this site"));
    assert!(acme.path("site/errors/ACME-PAY-402/index.html").exists());
}

#[test]
fn a_type_base_cannot_lead_out_of_the_folder() {
    let acme = Project::acme();
    acme.edit("spec/hephgen.yaml", "/errors/", "/%2e%2e/out/");
    acme.run("site", 1);
    assert!(!acme.path("out").exists());
}

#[test]
fn a_page_shows_members_retirement_and_markdown() {
    let acme = Project::acme();
    acme.run("site", 0);
    let page = acme.read("site/errors/ACME-PAY-402/index.html");
    let balance = between(&page, "<dt><code>balance</code>", "</dd>");
    assert!(["integer", "required", "in minor units"].iter().all(|fact| balance.contains(fact)), "{balance}");
    assert!(
        page.contains("<strong>available</strong>") && page.contains("is <a href=\"../../errors/ACME-CARD-402/\">")
    );
    let retired = acme.read("site/errors/ACME-PAY-410/index.html");
    assert!(between(&retired, "Retired in 1.0.0", "</p>").contains("../ACME-PAY-402/"));
    assert!(acme.read("site/currencies/index.html").contains("<td>3</td><td><code>12.345</code>"));
}

#[test]
fn markup_and_script_links_stay_text() {
    let acme = Project::acme();
    acme.run("site", 0);
    for page in pages(&acme.path("site")) {
        let html = std::fs::read_to_string(&page).unwrap().to_lowercase();
        for live in ["<img", "<script>alert", "<b onmouseover", "href=\"java", "href=\"data", "<tenant>", "<card>"] {
            assert!(!html.contains(live), "{live} in {page:?}");
        }
    }
    assert!(acme.read("site/errors/ACME-TEXT-503/index.html").contains("a script link (javascript:alert(5))"));
}

#[test]
fn a_rebuild_removes_only_its_own_pages_and_a_fault_changes_nothing() {
    let acme = Project::acme();
    acme.run("site", 0);
    acme.write("site/CNAME", "acme.example");
    acme.edit("spec/errors.yaml", "ACME-AUTH-401", "ACME-AUTH-440");
    acme.run("site", 0);
    assert!(!acme.path("site/errors/ACME-AUTH-401").exists() && acme.path("site/CNAME").exists());
    acme.edit("spec/errors.yaml", "status: 401", "status: 200");
    acme.run("site", 1);
    assert!(acme.path("site/errors/ACME-AUTH-440/index.html").exists());
}

#[test]
fn building_into_the_generated_folder_loses_nothing() {
    let acme = Project::acme();
    acme.run("generate --only go", 0);
    acme.run("site --out generated", 0);
    assert!(acme.path("generated/go/errors.go").exists());
}

#[test]
fn a_page_does_not_grow_with_its_area() {
    let acme = Project::acme();
    let entry =
        |n| format!("- {{code: ACME-BIG-{n}, status: 400, title: T, area: BIG, detail_hint: H, guidance: G}}\n");
    acme.write("spec/errors.yaml", (100..400).map(entry).collect::<String>());
    acme.run("site", 0);
    let page = acme.read("site/errors/ACME-BIG-250/index.html");
    assert!(page.matches("href=\"../ACME-BIG-").count() <= 20 && page.contains("../ACME-BIG-251/"));
}

#[test]
fn a_catalogue_without_codes_has_a_site() {
    let acme = Project::acme();
    std::fs::remove_file(acme.path("spec/errors.yaml")).unwrap();
    acme.edit("spec/hephgen.yaml", "include: [heph]", "");
    acme.run("site", 0);
    assert_links_resolve(&acme.path("site"));
}

#[test]
#[ignore = "needs Chromium and .ci/setup/client-tools"]
fn the_site_works_in_chromium() {
    let acme = Project::acme();
    acme.run("site", 0);
    succeed(browser_script("site.mjs").env("SITE", acme.path("site")));
}

fn wire_site(name: &str) -> Project {
    let catalogue = Project::wire(name);
    catalogue.run("site", 0);
    catalogue
}

#[test]
fn codes_of_any_shape_have_pages_whose_links_resolve() {
    for name in WIRE {
        let catalogue = wire_site(name);
        assert_links_resolve(&catalogue.path("site"));
        assert!(!catalogue.has("escape") && catalogue.read("site/assets/site.css").contains(".panel"));
    }
    let numbers = wire_site("numbers");
    assert_has(&numbers.read("site/docs/errors/21211/index.html"), &["Not fixed", r#"<b>"code"</b>: <i>21211</i>"#]);
    assert_has(&numbers.read("site/docs/errors/0/index.html"), &["400 Bad Request, 409 Conflict"]);
    assert_has(&numbers.read("site/docs/errors/-32600/index.html"), &["<h1>Invalid request"]);
    assert_has(&numbers.read("site/index.html"), &["All codes", "application/json", "<code>error.code</code>"]);
    let json: Value = serde_json::from_str(&numbers.read("site/catalogue.json")).unwrap();
    assert_eq!([&json["errors"][3]["code"], &json["errors"][2]["replaced_by"]], [21211, 0]);
    assert_has(&wire_site("urns").read("site/errors/badRequest/index.html"), &["urn:problem-type:example:badRequest"]);
}

#[test]
fn a_type_url_leads_to_its_code_wherever_a_file_can_be() {
    let awkward = wire_site("awkward");
    for (folder, title) in
        [("a/b", "A slash"), ("problems/its-own", "With a type of its own"), ("assets", "A folder of")]
    {
        assert_has(&awkward.read(&format!("site/{folder}/index.html")), &[&format!("<h1>{title}")]);
    }
    assert_has(&awkward.read("site/statuses/index.html"), &["Error codes by status"]);
    serde_json::from_str::<Value>(&awkward.read("site/catalogue.json")).unwrap();
}

#[test]
fn an_alias_leads_to_its_code() {
    let typed = wire_site("typed");
    assert_has(&typed.read("site/errors/TYPED-PAY-400/index.html"), &["content=\"0; url=../TYPED-PAY-402/\""]);
    typed.run("generate --only docs", 0);
    assert_has(&typed.read("generated/docs/errors/TYPED-PAY-400.md"), &["(<TYPED-PAY-402.md>)"]);
}

#[test]
fn pages_show_nested_members_headers_and_links_to_their_own_headings() {
    let typed = wire_site("typed");
    let page = typed.read("site/errors/TYPED-PAY-402/index.html");
    assert_has(&page, &["<code>lines[].price</code> money", "<code>lost_card</code>", "<b>Retry-After</b>: 30"]);
    assert_has(&page, &["href=\"#how-to-fix\"", "<h3 id=\"how-to-fix\">", "href=\"#guidance.members\""]);
    assert_has(between(&page, "<code>limit.rate</code>", "</dt>"), &["required in its parent"]);
    typed.run("generate --only docs", 0);
    let page = typed.read("generated/docs/errors/TYPED-PAY-402.md");
    assert_has(&page, &["[the fix](#how-to-fix)", "| `limit.rate` | `number` | with its parent |", "`Retry-After`"]);
}
