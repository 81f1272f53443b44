//! Reads the attributes of OpenTelemetry's semantic conventions, in `groups` or in the format `definition/2`.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use super::draft::Draft;
use super::identifiers::Identifiers;
use crate::model::Identifier;
use crate::yaml::Data;

/// The keys of a definition that the registry has a key for.
const READ: [&str; 8] = ["id", "key", "type", "brief", "note", "examples", "deprecated", "annotations"];

pub(super) struct Definition<'a> {
    pub name: String,
    pub is_personal: bool,
    data: &'a Data,
}

pub(super) fn is_semconv(root: &Data) -> bool {
    let is_group = |group: &Data| group.get("id").is_some() && group.get("brief").or(group.get("attributes")).is_some();
    root.text_of("file_format").is_some_and(|format| format.starts_with("definition/"))
        || root.items_of("groups").iter().any(is_group)
}

/// The attributes that `files` define. A `ref` only uses one.
pub(super) fn definitions(files: &[Data]) -> Vec<Definition<'_>> {
    let mut definitions = Vec::new();
    for holder in files.iter().flat_map(|file| std::iter::once(file).chain(file.items_of("groups"))) {
        for data in holder.items_of("attributes").iter().filter(|data| data.get("ref").is_none()) {
            let id = data.text_of("key").or(data.text_of("id")).unwrap_or_default();
            // Older editions of the conventions give a group's attributes a common start.
            let name = holder.text_of("prefix").map_or_else(|| id.to_owned(), |prefix| format!("{prefix}.{id}"));
            let is_personal = is_called_personal(&description(data)) || identifies_a_person(&name);
            definitions.push(Definition { name, is_personal, data });
        }
    }
    // An attribute holds the same values under its earlier name.
    let personal: HashSet<_> = definitions.iter().filter(|it| it.is_personal).map(|it| it.name.clone()).collect();
    for definition in &mut definitions {
        definition.is_personal |= renamed_to(definition.data).is_some_and(|name| personal.contains(name));
    }
    definitions
}

impl Definition<'_> {
    pub fn draft(&self) -> Draft {
        let data = self.data;
        let mut draft = Draft::new(&data.place);
        draft.set("name", self.name.as_str());
        match data.get("type") {
            Some(choice) if choice.is_map() => draft.set("values", values(choice.items_of("members"))),
            _ => draft.set("type", data.text_of("type")),
        }
        draft.set("description", Some(description(data)).filter(|text| !text.is_empty()).unwrap_or(self.name.clone()));
        draft.set("pii", self.is_personal);
        draft.set("standard", self.name.starts_with("otel.").then_some(true));
        draft.set("examples", examples(data));
        draft.set("deprecated", deprecation(data));
        draft.set("replaced_by", renamed_to(data));
        let others = data.pairs().iter().filter(|pair| !READ.contains(&pair.key.as_str()));
        let annotations =
            others.chain(data.pairs_of("annotations")).map(|pair| (pair.key.clone(), pair.value.to_json()));
        draft.set("annotations", annotations.collect::<Map<_, _>>());
        draft
    }
}

fn description(data: &Data) -> String {
    ["brief", "note"].into_iter().filter_map(|key| data.text_of(key)).collect::<Vec<_>>().join("\n\n")
}

fn is_called_personal(description: &str) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\b(?:case[- \n]sensitive|sensitive|pii|personal|personally)\b")
            .expect("the pattern is valid")
    });
    WORDS.find_iter(description).any(|found| !found.as_str().to_ascii_lowercase().starts_with("case"))
}

/// The conventions call none of these personal, not even `user.email`.
fn identifies_a_person(name: &str) -> bool {
    let is_contact = |word: &str| matches!(word, "email" | "phone");
    matches!(name, "user.id" | "user.name") || name.ends_with("full_name") || name.split(['.', '_']).any(is_contact)
}

/// Where a live member and a deprecated one have one value or one identifier, the live one keeps it.
fn values(members: &[Data]) -> Vec<Value> {
    let mut by_precedence: Vec<_> = members.iter().enumerate().collect();
    by_precedence.sort_by_key(|(_, member)| deprecation(member).is_some());
    let mut texts = HashSet::new();
    by_precedence.retain(|(_, member)| texts.insert(member.text_of("value")));

    let mut identifiers = Identifiers::default();
    let values = by_precedence.into_iter().map(|(position, member)| (position, value(member, &mut identifiers)));
    values.collect::<BTreeMap<_, _>>().into_values().collect()
}

fn value(member: &Data, identifiers: &mut Identifiers) -> Value {
    let default = Identifier::from_text(member.text_of("value").unwrap_or_default(), "V");
    let deprecated = deprecation(member);
    let suffix = if deprecated.is_some() { "Deprecated" } else { "" };
    let pairs = [
        ("value", member.get("value").map(Data::to_json)),
        ("name", identifiers.name(member.text_of("id"), default, suffix).map(Value::from)),
        ("description", Some(description(member)).filter(|text| !text.is_empty()).map(Value::from)),
        ("deprecated", deprecated.map(Value::from)),
    ];
    pairs.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

/// The source lets one example stand without a list around it.
fn examples(data: &Data) -> Option<Value> {
    let examples = data.get("examples")?;
    let is_list_type = data.text_of("type").is_some_and(|name| name.contains("[]"));
    let is_one = !examples.is_list() || is_list_type && !examples.items().iter().all(Data::is_list);
    Some(if is_one { Value::Array(vec![examples.to_json()]) } else { examples.to_json() })
}

fn deprecation(data: &Data) -> Option<String> {
    let Some(deprecated) = data.get("deprecated") else {
        return (data.text_of("stability") == Some("deprecated")).then(|| "Deprecated.".to_owned());
    };
    let note = data.text_of("deprecated").or(deprecated.text_of("note")).map(str::to_owned);
    let renamed = || renamed_to(data).map(|name| format!("Renamed to `{name}`."));
    Some(note.or_else(renamed).unwrap_or_else(|| "Deprecated.".to_owned()))
}

fn renamed_to(data: &Data) -> Option<&str> {
    data.get("deprecated")?.text_of("renamed_to")
}
