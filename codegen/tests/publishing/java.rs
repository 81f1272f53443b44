//! The `java` target, with Debian's Jackson, JUnit and Tomcat.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::project::{Project, assert_has, expect};
use crate::publishing::adapters;
use crate::publishing::clients::{catalogues, snippet, with_events};
use crate::publishing::support::{fixture, succeed};

/// What .ci/setup/java installs.
const JARS: &str = "jackson-annotations jackson-core jackson-databind jakarta-annotation-api tomcat10-embed-core \
    junit-jupiter-api junit-jupiter-engine junit-platform-console junit-platform-reporting opentest4j";

/// A short run is over before the optimising compiler would pay.
const QUICK_START: &str = "-XX:TieredStopAtLevel=1";

fn class_path(classes: &Path) -> String {
    let jars = JARS.split_whitespace().map(|name| format!(":/usr/share/java/{name}.jar"));
    classes.display().to_string() + &String::from_iter(jars)
}

/// In the C locale, where a compiler before Java 18 reads only ASCII.
fn javac(classes: &Path, sources: impl IntoIterator<Item = PathBuf>) -> Command {
    let mut javac = Command::new("javac");
    javac.env("LC_ALL", "C").arg(format!("-J{QUICK_START}")).args(["--release", "17", "-Xlint:all", "-Werror"]);
    javac.arg("-d").arg(classes).args(sources);
    javac
}

/// `-path` is about Debian's jars, whose manifests name others that need not be installed.
fn with_libraries<'a>(javac: &'a mut Command, classes: &Path) -> &'a mut Command {
    javac.args(["-Xlint:-path", "-cp", &class_path(classes)])
}

fn java(classes: &Path, folder: PathBuf) -> Command {
    let mut java = Command::new("java");
    java.current_dir(folder).args([QUICK_START, "-cp", &class_path(classes)]);
    java
}

fn junit(classes: &Path, project: &Project, tests: &[&str]) {
    let mut java = java(classes, project.path("generated/java"));
    java.args(["org.junit.platform.console.ConsoleLauncher", "--fail-if-no-tests", "--details=summary"]);
    succeed(java.args(tests.iter().flat_map(|class| ["--select-class", class])));
}

/// Turns the target on, generates it as `package`, and lists its source files.
fn sources(project: &Project, package: &str) -> Vec<PathBuf> {
    let mut settings: serde_yaml::Value = serde_yaml::from_str(&project.read("spec/hephgen.yaml")).unwrap();
    settings["targets"] = vec!["java", "docs", "vectors", "events"].into();
    settings["packages"]["java"] = package.into();
    project.write("spec/hephgen.yaml", serde_yaml::to_string(&settings).unwrap());
    project.run(if package == "typed" { "generate --only java,docs" } else { "generate --only java" }, 0);
    files_in(&project.path("generated/java/src"))
}

fn files_in(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_in(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// One compiler run serves all the catalogues, since starting it is most of its cost.
#[test]
#[ignore = "needs .ci/setup/java"]
fn java_compiles_without_a_warning_and_passes_the_vectors() {
    let scratch = Project::empty();
    let classes = scratch.path("classes");
    let catalogues = catalogues();
    let [_, (odd_events, _)] = with_events();
    let mut all = Vec::from_iter(catalogues.iter().flat_map(|(catalogue, prefix)| sources(catalogue, prefix)));
    all.extend(sources(&odd_events, "com.example.int"));
    all.extend(["scripts/TypedTest.java", "scripts/EventsTest.java", "servers/Routes.java"].map(fixture));

    let (typed, _) = catalogues.iter().find(|(_, prefix)| prefix == "typed").unwrap();
    let snippet = snippet(typed, "typed", "java").unwrap();
    let (imports, lines) = snippet.split_once("\n\n").unwrap();
    scratch
        .write("src/Snippet.java", format!("{imports}\nclass Snippet {{ void show(Map<?, ?> body) {{\n{lines}\n}} }}"));
    let page = manual::blocks("docs/catalogue/java.md").into_iter().filter(|block| block.language == "java");
    for (index, block) in page.enumerate() {
        let text = block.text.replace("com.acme.errors.events", "heph.events").replace("com.acme.errors", "acme");
        scratch.write(&format!("src/Manual{index}.java"), text);
    }
    all.extend(files_in(&scratch.path("src")));
    succeed(with_libraries(&mut javac(&classes, all), &classes));

    for (catalogue, prefix) in &catalogues {
        let conformance = format!("{prefix}.ConformanceTest");
        match prefix.as_str() {
            "typed" => junit(&classes, catalogue, &[&conformance, "TypedTest"]),
            "heph" => junit(&classes, catalogue, &[&conformance, "EventsTest"]),
            _ => junit(&classes, catalogue, &[&conformance]),
        }
    }
    for (class, printed) in [("Client", "30 2\n"), ("FrontDesk", "unit_7\n")] {
        assert_eq!(succeed(java(&classes, scratch.path("")).arg(class)), printed);
    }
}

/// All but the filter and the test compile with the JDK alone.
pub fn check((catalogue, prefix): &(Project, String)) {
    let classes = catalogue.path("classes");
    let needs_library = |path: &PathBuf| path.iter().any(|name| name == "servlet" || name == "test");
    let (optional, plain): (Vec<_>, _) = sources(catalogue, prefix).into_iter().partition(needs_library);
    succeed(&mut javac(&classes, plain));
    succeed(with_libraries(&mut javac(&classes, optional), &classes));
    junit(&classes, catalogue, &[&format!("{prefix}.ConformanceTest")]);
}

#[test]
#[ignore = "needs .ci/setup/java"]
fn more_codes_than_an_enum_holds_become_a_class() {
    let settings = "{ prefix: BIG, type_base: 'urn:big:', version: 1.0.0, code_pattern: '.+' }";
    let errors = String::from_iter((0..4200).map(|code| format!("- {{ code: c{code}, title: T }}\n")));
    let program = "class Use { public static void main(String[] a) { System.out.print(big.ErrorCode.C4199.code()); } }";
    let big = Project::empty().with("spec/hephgen.yaml", settings).with("spec/errors.yaml", errors);
    big.write("Use.java", program);
    sources(&big, "big");
    let classes = big.path("classes");
    succeed(javac(&classes, [big.path("Use.java")]).arg("-sourcepath").arg(big.path("generated/java/src/main/java")));
    assert_eq!(succeed(java(&classes, big.path("")).arg("Use")), "c4199");
}

#[test]
#[ignore = "needs .ci/setup/java"]
fn the_servlet_filter_sends_only_registered_problems() {
    adapters::check("java: com.example.shop", |shop| {
        let classes = shop.path("classes");
        let mut all = files_in(&shop.path("generated/java/src"));
        all.extend(["servers/Shop.java", "servers/Routes.java"].map(fixture));
        succeed(with_libraries(&mut javac(&classes, all), &classes));

        let call = r#"com.example.shop.Problems.insufficientFunds("30", "60")"#;
        shop.write("Mistyped.java", format!("class Mistyped {{ Object it = {call}; }}"));
        let refusal = expect(with_libraries(&mut javac(&classes, [shop.path("Mistyped.java")]), &classes), 1);
        assert_has(&refusal, &["String cannot be converted to long"]);

        let mut server = java(&classes, shop.path(""));
        server.arg("Shop");
        server
    });
}
