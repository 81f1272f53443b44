//! Seeded catalogues made of keywords, prelude names, the generator's own names and names that meet once cased.
//!
//! Each piece that the loader accepts beside the earlier ones is kept, and every target must compile the result.

use proptest::prelude::{Strategy, any};
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::project::Project;

const WORDS: &str = "\
    as async await box break const continue crate do dyn else enum extern false fn for gen if impl in let loop macro \
    match mod move mut override priv pub ref return self static struct super trait true try type typeof union unsafe \
    use where while yield \
    and class def del except from global import is lambda not or pass raise with dict int list str bool float \
    case catch constructor default delete export function interface new null prototype this undefined var void \
    chan defer error func go init main map nil package range select string \
    option some none result ok err vec clone copy debug into iterator send sized drop format core alloc std serde \
    all blank code codes data date detail entry error_code facts member members member_type money name number object \
    problem promise record received_problem runtime status table timestamp unknown unknown_value uuid value values \
    array attribute attributes code_key currency entries error_entry exception id i_d key key_error mapping mro omit \
    path problem_of readonly reg_exp shape to_string value_error with_detail with_members \
    a_b ab a_b_c a_bc x_1 x1 x_1_2 x_12 e1 e_1";

/// What no identifier is made of, and what could end a literal or a comment.
const TEXTS: [&str; 12] =
    ["1", "01", "-1", "1-2", "12", "c++", "c#", "a/../b", "/* {x} ${y} %s", "it's [0] |", "é\u{202e}😀", "//! a_b"];

const SCALARS: [&str; 10] =
    ["string", "integer", "number", "boolean", "date", "timestamp", "uri", "uuid", "money", "string[]"];

/// The settings of every such catalogue. Add `kit`, `targets` and the like.
const SETTINGS: &str = "prefix: ODD\ntype_base: https://odd.example/errors/\nversion: 1.0.0\ncode_pattern: '.+'\n";

/// `count` projects, the same ones on every run, each with `settings` added to its own.
pub fn projects(count: usize, settings: &str) -> Vec<Project> {
    let mut names = Names { runner: TestRunner::deterministic(), words: WORDS.split(' ').collect() };
    (0..count).map(|_| names.project(settings)).collect()
}

/// An event registry of the same kind, the same on every run.
pub fn event_registry(project: &Project) -> String {
    let mut names = Names { runner: TestRunner::deterministic(), words: WORDS.split(' ').collect() };
    let words = names.words.clone();
    let registry = |types: &[(String, Value)], events: &[(String, Value)]| json!({"types": Value::from_iter(types.to_vec()), "events": Value::from_iter(events.to_vec())});
    let first = [("first.seen".to_owned(), json!({"description": "It.", "data": {"it": names.event_member()}}))];

    let shared = |word: &&str| match names.below(2) {
        0 => ((*word).to_owned(), json!({"description": "It.", "values": [names.word(), "first"]})),
        _ => ((*word).to_owned(), json!({"description": "It.", "members": {*word: names.event_member()}})),
    };
    let types = words.iter().map(shared).collect();
    let types = keep_accepted(types, |types| accepts(project, "events", &registry(types, &first)));

    let event = |pair: &[&str]| {
        let data = json!({pair[0]: names.event_member(), format!("{}?", pair[1]): names.event_member()});
        (pair.join("."), json!({"description": "It.", "data": data}))
    };
    let events = words.chunks_exact(2).map(event).collect();
    let events = keep_accepted(events, |events| accepts(project, "events", &registry(&types, events)));
    assert!(types.len() > words.len() / 2 && events.len() > words.len() / 4, "the loader accepts too little");
    yaml(&registry(&types, &events))
}

struct Names {
    runner: TestRunner,
    words: Vec<&'static str>,
}

impl Names {
    fn project(&mut self, settings: &str) -> Project {
        let project = Project::empty().with("spec/hephgen.yaml", format!("{SETTINGS}{settings}"));
        let words = self.words.clone();

        let mut types = serde_json::Map::new();
        for word in &words {
            let shared = self.composite(0);
            if accepts(&project, "errors", &json!({"types": {*word: shared}, "errors": []})) {
                types.insert((*word).to_owned(), shared);
            }
        }
        let types = keep_accepted(types.into_iter().collect(), |types| {
            accepts(&project, "errors", &json!({"types": Value::from_iter(types.to_vec()), "errors": []}))
        });
        let user_of = |(name, _): &(String, Value)| {
            let member = json!({"name": "it", "type": name, "description": "It."});
            json!({"code": format!("uses {name}"), "status": 400, "title": "Uses one", "members": [member]})
        };
        let mut errors = Vec::from_iter(types.iter().map(user_of));
        errors.extend(words.iter().chain(&TEXTS).map(|word| self.error(word)));
        let types = Value::from_iter(types);
        let registry = |errors: &[Value]| json!({"types": types, "errors": errors});
        let errors = keep_accepted(errors, |errors| accepts(&project, "errors", &registry(errors)));

        let attributes = words.iter().map(|word| self.attribute(word)).collect();
        let attributes = keep_accepted(attributes, |attributes| accepts(&project, "attributes", &json!(attributes)));

        // A loader that refused nearly everything would pass without this.
        assert!(errors.len() > words.len() && attributes.len() > words.len() / 2, "the loader accepts too little");
        project
            .with("spec/errors.yaml", yaml(&registry(&errors)))
            .with("spec/attributes.yaml", yaml(&json!(attributes)))
    }

    fn below(&mut self, limit: usize) -> usize {
        any::<Index>().new_tree(&mut self.runner).unwrap().current().index(limit)
    }

    fn word(&mut self) -> &'static str {
        let index = self.below(self.words.len());
        self.words[index]
    }

    /// `word` in one of the cases that people write.
    fn cased(&mut self, word: &str) -> String {
        let capital = |part: &str| part.get(..1).unwrap_or_default().to_uppercase() + part.get(1..).unwrap_or_default();
        match self.below(4) {
            0 => word.to_uppercase(),
            1 if word.is_ascii() => word.split('_').map(capital).collect(),
            _ => word.to_owned(),
        }
    }

    fn any_name(&mut self) -> String {
        let word = self.word();
        self.cased(word)
    }

    fn error(&mut self, word: &str) -> Value {
        let mut error = json!({"code": self.cased(word), "status": 400, "title": TEXTS[self.below(TEXTS.len())]});
        match self.below(8) {
            0 => error["name"] = self.any_name().into(),
            1 => error["aliases"] = json!([format!("was {word}")]),
            2 => error["code"] = self.below(1000).into(),
            _ => {}
        }
        if self.below(3) > 0 {
            let members = self.members(1);
            let is_place = |member: &&Value| member["required"] == true && member["type"] == "string";
            if let Some(place) = members.iter().find(is_place) {
                error["detail_template"] = format!("\"{{{{ */ \\ %s ${{{}}}", place["name"].as_str().unwrap()).into();
            }
            error["members"] = members.into();
        }
        error
    }

    fn members(&mut self, depth: usize) -> Vec<Value> {
        let member = |_| {
            let mut member = match self.below(4) {
                0 if depth > 0 => self.composite(depth - 1),
                1 => json!({"type": "string"}),
                _ => json!({"type": SCALARS[self.below(SCALARS.len())]}),
            };
            member["name"] = self.any_name().into();
            member["required"] = (self.below(2) == 0).into();
            member["description"] = "It.".into();
            member
        };
        (0..3).map(member).collect()
    }

    fn composite(&mut self, depth: usize) -> Value {
        match self.below(2) {
            0 => json!({"description": "It.", "members": self.members(depth)}),
            _ => json!({"description": "It.", "values": self.values()}),
        }
    }

    fn event_member(&mut self) -> Value {
        match self.below(3) {
            0 => json!({"description": "It.", "values": [self.word(), "first"]}),
            _ => json!({"description": "It.", "type": SCALARS[1 + self.below(SCALARS.len() - 2)]}),
        }
    }

    fn values(&mut self) -> Value {
        json!([self.any_name(), self.any_name(), self.any_name(), TEXTS[self.below(TEXTS.len())]])
    }

    fn attribute(&mut self, word: &str) -> Value {
        let name = if self.below(4) == 0 { word.replace('_', ".") } else { word.to_owned() };
        let mut attribute = json!({"name": name, "description": "It.", "pii": false, "examples": TEXTS});
        match self.below(3) {
            0 => attribute["type"] = "template[string]".into(),
            _ => attribute["values"] = self.values(),
        }
        if self.below(4) == 0 {
            attribute["deprecated"] = TEXTS[self.below(TEXTS.len())].into();
        }
        attribute
    }
}

fn yaml(registry: &Value) -> String {
    serde_yaml::to_string(registry).unwrap()
}

fn accepts(project: &Project, registry: &str, content: &Value) -> bool {
    let project = hephkit_codegen::Project::new(project.path(""));
    project.with_file(format!("spec/{registry}.yaml"), yaml(content)).load().is_ok()
}

/// Those of `candidates` that are accepted beside the ones kept before them. Runs of them are tried at once.
fn keep_accepted<T: Clone>(candidates: Vec<T>, accepts: impl Fn(&[T]) -> bool) -> Vec<T> {
    let mut kept = Vec::new();
    let mut runs = vec![&candidates[..]];
    while let Some(run) = runs.pop() {
        if accepts(&[&kept, run].concat()) {
            kept.extend_from_slice(run);
        } else if run.len() > 1 {
            let (first, second) = run.split_at(run.len() / 2);
            runs.extend([second, first]);
        }
    }
    kept
}
