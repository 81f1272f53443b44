use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use manual::Session;
use serde_json::Value;

use crate::project::{Project, assert_has};
use crate::publishing::support::{WIRE, between, repository};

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
        h1 h2 h3 h4 h5 h6 table wbr thead tbody tr th td";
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
    assert!(between(&retired, "Retired in 1.0.0", "</p>").contains("/errors/ACME-PAY-402/"));
    assert!(
        acme.read("site/currencies/index.html")
            .contains("<code>\"12345\"</code> <small>reads as</small> <code>12.345</code>")
    );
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
    assert!(page.matches("href=\"../../errors/ACME-BIG-").count() <= 20 && page.contains("/ACME-BIG-251/"));
}

#[test]
fn a_catalogue_without_codes_has_a_site() {
    let acme = Project::acme();
    std::fs::remove_file(acme.path("spec/errors.yaml")).unwrap();
    acme.edit("spec/hephgen.yaml", "include: [heph]", "");
    acme.run("site", 0);
    assert_links_resolve(&acme.path("site"));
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
    assert_has(
        &typed.read("site/errors/TYPED-PAY-400/index.html"),
        &["content=\"0; url=../../errors/TYPED-PAY-402/\""],
    );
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

#[test]
fn every_code_says_whether_to_retry() {
    let acme = Project::acme();
    acme.run("site", 0);
    acme.run("generate --only docs", 0);
    for (code, answer) in [("ACME-TEXT-503", "Yes"), ("ACME-PAY-402", "No")] {
        assert_has(&acme.read(&format!("site/errors/{code}/index.html")), &[&format!("<dt>Retry</dt><dd>{answer}")]);
        assert_has(&acme.read(&format!("generated/docs/errors/{code}.md")), &[&format!("| Retryable | {answer}")]);
    }
    assert_has(&wire_site("numbers").read("site/docs/errors/21211/index.html"), &["<dt>Retry</dt><dd>Not stated"]);
}

#[test]
fn an_event_page_tells_optional_objects_apart_and_shows_a_real_change() {
    let ours = Project::copy_of(&repository(""));
    ours.append("spec/events.yaml", EVENT_WITH_OPTIONAL_OBJECT);
    ours.run("site", 0);
    ours.run("generate --only docs", 0);
    let page = ours.read("site/events/unit.probed/index.html");
    assert_has(between(&page, "<code>maybe.inner</code>", "</dt>"), &[">required in its parent<"]);
    assert_has(between(&page, "<code>always.inner</code>", "</dt>"), &[">required<"]);
    assert_has(&ours.read("generated/docs/events/unit.probed.md"), &["| `maybe.inner` | count | with its parent |"]);
    let page = ours.read("generated/docs/events/unit.status_changed.md");
    assert_has(&page, &[r#""previous": "vacant""#, r#""current": "occupied""#]);
}

const EVENT_WITH_OPTIONAL_OBJECT: &str = "
  unit.probed:
    description: D
    data:
      unit_id: unit_id
      maybe?: { description: D, members: { inner: { type: count, description: D } } }
      always: { description: D, members: { inner: { type: count, description: D } } }
";

/// The text of each element called `name`.
fn xml_texts(xml: &str, name: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let elements = document.descendants().filter(|node| node.tag_name().name() == name);
    let texts = elements.map(|node| node.descendants().filter(|it| it.is_text()).filter_map(|it| it.text()).collect());
    texts.collect()
}

#[test]
fn releases_show_in_the_changelog_the_feed_and_on_each_code() {
    let acme = Project::acme();
    let add = |code: &str| {
        let entry =
            format!("- {{code: {code}, status: 400, title: <b> & co, area: NEW, detail_hint: H, guidance: G}}\n");
        acme.append("spec/errors.yaml", &entry);
    };
    acme.run("release 1.2.0 --at 2020-01-31T09:00:00Z", 0);
    add("ACME-NEW-001");
    acme.edit("spec/errors.yaml", "required: false", "required: true");
    let before = SystemTime::now() - Duration::from_secs(1);
    acme.run("release 2.0.0", 0);
    add("ACME-NEW-002");
    acme.run("site", 0);
    assert_links_resolve(&acme.path("site"));

    for (code, since) in [("PAY-402", ">1.2.0</a>"), ("NEW-001", ">2.0.0</a>"), ("NEW-002", "Not released yet")] {
        let page = acme.read(&format!("site/errors/ACME-{code}/index.html"));
        assert!(between(&page, "<dt>Since</dt>", "</dd>").ends_with(since), "{code}");
    }
    let page = acme.read("site/changelog/index.html");
    let latest = between(&page, "<h2 id=\"2.0.0\">", "<h2 id=\"1.2.0\">");
    assert_has(latest, &["Breaking", "href=\"../errors/ACME-NEW-001/\"", "&lt;b&gt; &amp; co"]);

    let feed = acme.read("site/changelog/feed.xml");
    assert_eq!(xml_texts(&feed, "title")[1..], ["Acme Payments 2.0.0", "Acme Payments 1.2.0"]);
    assert_has(&xml_texts(&feed, "content")[0], &["The code ACME-NEW-001 was added: <b> & co."]);
    assert_has(&feed, &["href=\"https://acme.example/errors/ACME-NEW-001/\""]);
    let times = xml_texts(&feed, "updated");
    assert_eq!([&times[0], &times[2]], [&times[1], "2020-01-31T09:00:00Z"]);
    assert!((before..SystemTime::now()).contains(&humantime::parse_rfc3339(&times[1]).unwrap()), "{times:?}");
    assert_has(&page, &[">2020-01-31</time>"]);
}

#[test]
fn a_lock_without_history_says_that_a_code_may_be_older() {
    let old = Project::copy_of(&repository("codegen/tests/adoption/released-by-0.1.0"));
    old.run("site", 0);
    let code = between(&old.read("spec/errors.yaml"), "code: ", "\n").to_owned();
    assert_has(&old.read(&format!("site/errors/{code}/index.html")), &["</a> or earlier</dd>"]);
    assert_eq!(xml_texts(&old.read("site/changelog/feed.xml"), "entry"), [""; 0]);
}

#[test]
fn every_page_has_a_description_and_a_canonical_address_that_the_sitemap_lists() {
    let places = [
        ("typed", "site", "https://typed.example/"),
        ("typed", "site --base-path /errors", "https://typed.example/errors/"),
        ("awkward", "site", "https://awkward.example/"),
        ("urns", "site --url https://docs.example/a&b", "https://docs.example/a&b/"),
    ];
    for (name, command, root) in places {
        let catalogue = Project::wire(name);
        catalogue.write("spec/events.yaml", manual::block("docs/catalogue/event-registry.md", "yaml"));
        catalogue.run(command, 0);
        let mut canonical = BTreeSet::new();
        for page in pages(&catalogue.path("site")) {
            let html = std::fs::read_to_string(&page).unwrap();
            assert_ne!(between(&html, "name=\"description\" content=\"", "\""), "", "{page:?}");
            let address = between(&html, "rel=\"canonical\" href=\"", "\"").replace("&amp;", "&");
            assert!(catalogue.has(&format!("site/{}index.html", address.strip_prefix(root).unwrap())), "{address}");
            canonical.insert(address);
        }
        assert_eq!(BTreeSet::from_iter(xml_texts(&catalogue.read("site/sitemap.xml"), "loc")), canonical);
    }
    assert!(!wire_site("urns").has("site/sitemap.xml"));
    assert_has(&Project::wire("urns").run("site --url docs.example", 2), &["https://"]);
}
