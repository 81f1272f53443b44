//! Flattens the examples and the schemas of error bodies into one form: what may stand at each JSON Pointer.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};

use super::documents::Documents;
use crate::diagnostic::Diagnostic;
use crate::import::headings::plain;
use crate::yaml::{Data, Pair};

/// How many objects and lists may be around a code, as in `/error/errors/0/reason`.
const MAX_WRAPPING: usize = 3;
const MAX_SCHEMA_DEPTH: usize = 64;
/// `allOf` multiplies the forms of its parts, so a small document can describe very many.
const MAX_STEPS: usize = 2_000_000;

/// One example of a body, or one of the forms that its schema allows.
#[derive(Clone, Default)]
pub(super) struct Specimen<'a> {
    pub members: BTreeMap<String, Vec<Stated<'a>>>,
    pub summary: Option<&'a str>,
    pub description: Option<&'a str>,
}

/// A value that a member is said to have.
#[derive(Clone, Copy)]
pub(super) struct Stated<'a> {
    pub value: &'a Data,
    /// Whether it is one of several in an `enum` or a `oneOf`.
    pub is_one_of_many: bool,
    /// Whether it only illustrates a schema.
    pub is_illustration: bool,
    pub name: Option<&'a str>,
    pub title: Option<&'a str>,
    pub description: Option<&'a str>,
}

/// Schemas that all hold of one value, with no `$ref`, `allOf`, `oneOf` or `anyOf` left to follow.
type Form<'a> = Vec<&'a Data>;

pub(super) struct Flattener<'a, 'd> {
    pub documents: &'d Documents<'a>,
    pub steps: Cell<usize>,
}

impl<'a> Specimen<'a> {
    pub fn of_example(body: &'a Data) -> Self {
        let mut specimen = Self::default();
        specimen.add_example(body, "", false);
        specimen
    }

    fn add_example(&mut self, value: &'a Data, pointer: &str, is_illustration: bool) {
        if value.scalar().is_some() {
            self.members.insert(pointer.to_owned(), vec![Stated { is_illustration, ..Stated::new(value) }]);
        } else if pointer.matches('/').count() <= MAX_WRAPPING {
            for pair in value.pairs() {
                self.add_example(&pair.value, &child(pointer, &pair.key), is_illustration);
            }
            if let Some(first) = value.items().first() {
                self.add_example(first, &child(pointer, "0"), is_illustration);
            }
        }
    }

    /// The value at `pointer`, if there is just one and it is no stand-in.
    pub fn only(&self, pointer: Option<&str>) -> Option<Stated<'a>> {
        match self.members.get(pointer?)?[..] {
            [only] if !is_placeholder(only.value) => Some(only),
            _ => None,
        }
    }
}

impl<'a> Stated<'a> {
    fn new(value: &'a Data) -> Self {
        Self { value, is_one_of_many: false, is_illustration: false, name: None, title: None, description: None }
    }
}

impl<'a> Flattener<'a, '_> {
    /// Each form of `schema`, and each example that it has of a whole body.
    pub fn specimens(&self, schema: &'a Data) -> Vec<Specimen<'a>> {
        self.object(&[schema], "")
    }

    fn object(&self, schemas: &[&'a Data], pointer: &str) -> Vec<Specimen<'a>> {
        let forms = self.forms_of_all(schemas, &mut Vec::new());
        let mut specimens = Vec::new();
        for form in &forms {
            let mut properties = BTreeMap::<&str, Vec<&Data>>::new();
            for pair in form.iter().flat_map(|schema| schema.pairs_of("properties")) {
                properties.entry(&pair.key).or_default().push(&pair.value);
            }
            let items: Vec<_> = form.iter().filter_map(|schema| schema.get("items")).collect();
            if !items.is_empty() {
                properties.insert("0", items);
            }

            let mut own = Specimen::default();
            // The part that a branch has to itself describes its error. A shared part describes them all.
            let is_own =
                |schema: &&&Data| forms.len() > 1 && forms.iter().filter(|it| has(it, schema)).nth(1).is_none();
            own.description = form.iter().filter(is_own).find_map(|schema| schema.text_of("description"));
            let mut inner = Vec::new();
            for (name, schemas) in &properties {
                let pointer = child(pointer, name);
                if pointer.matches('/').count() <= MAX_WRAPPING && (properties.len() == 1 || may_wrap_error(name)) {
                    inner.extend(self.object(schemas, &pointer).into_iter().filter(|it| !it.members.is_empty()));
                }
                own.members.insert(pointer, self.values(schemas));
            }
            for discriminator in form.iter().filter_map(|schema| schema.get("discriminator")) {
                let name = discriminator.text_of("propertyName").unwrap_or_default();
                let values = own.members.entry(child(pointer, name)).or_default();
                if values.iter().all(|stated| stated.is_illustration) {
                    *values = self.mapped(discriminator, form);
                }
            }
            for example in form.iter().flat_map(|schema| illustrations(schema)).filter(|it| it.scalar().is_none()) {
                let mut specimen = Specimen::default();
                specimen.add_example(example, pointer, true);
                specimens.push(specimen);
            }
            if inner.is_empty() {
                specimens.push(own.clone());
            }
            for mut specimen in inner.into_iter().take_while(|_| self.step(schemas[0], own.members.len())) {
                specimen.members.extend(own.members.clone());
                specimen.description = specimen.description.or(own.description);
                specimens.push(specimen);
            }
        }
        specimens
    }

    /// What a member's schemas allow it to be or, if they leave that open, what they give as examples.
    fn values(&self, schemas: &[&'a Data]) -> Vec<Stated<'a>> {
        let forms = self.forms_of_all(schemas, &mut Vec::new());
        let mut values = Vec::new();
        for form in &forms {
            let mut sets: Vec<_> = form.iter().map(|schema| allowed(schema)).filter(|set| !set.is_empty()).collect();
            sets.sort_by_key(Vec::len);
            let Some((narrowest, wider)) = sets.split_first() else {
                // The schema that comes last is the one that refines the others.
                let examples = form.iter().rev().map(|schema| illustrations(schema)).find(|found| !found.is_empty());
                let scalars = examples.into_iter().flatten().filter(|value| value.scalar().is_some());
                values.extend(scalars.map(|value| Stated { is_illustration: true, ..Stated::new(value) }));
                continue;
            };
            let by_text = |set: &Vec<Stated<'a>>| {
                HashMap::from_iter(set.iter().rev().map(|stated| (stated.value.scalar(), *stated)))
            };
            let wider: Vec<HashMap<_, _>> = wider.iter().map(by_text).collect();
            for mut stated in narrowest.iter().copied().take_while(|_| self.step(schemas[0], 1)) {
                let others: Option<Vec<_>> = wider.iter().map(|set| set.get(&stated.value.scalar())).collect();
                let Some(others) = others else { continue };
                stated.description = stated.description.or(others.iter().find_map(|other| other.description));
                stated.is_one_of_many = narrowest.len() > 1 || forms.len() > 1;
                if forms.len() > 1 && narrowest.len() == 1 {
                    stated.title = form.iter().rev().find_map(|schema| schema.text_of("title"));
                    stated.description = form.last().and_then(|it| it.text_of("description")).or(stated.description);
                }
                values.push(stated);
            }
        }
        values
    }

    /// The values of a discriminator that select `form` or, if it is only the parent, any subtype.
    fn mapped(&self, discriminator: &'a Data, form: &Form<'a>) -> Vec<Stated<'a>> {
        let mapping = discriminator.pairs_of("mapping");
        // A target may also be a schema's bare name.
        let target =
            |pair: &'a Pair| pair.value.scalar()?.contains(['#', '.']).then(|| self.documents.follow(&pair.value))?;
        let own: Vec<_> = mapping.iter().filter(|pair| target(pair).is_some_and(|it| has(form, it))).collect();
        let pairs = if own.is_empty() { mapping.iter().collect() } else { own };
        let stated = |pair: &&'a Pair| Stated { is_one_of_many: pairs.len() > 1, ..Stated::new(&pair.key_data) };
        pairs.iter().map(stated).collect()
    }

    fn forms_of_all(&self, schemas: &[&'a Data], ancestors: &mut Form<'a>) -> Vec<Form<'a>> {
        schemas.iter().fold(vec![Form::new()], |so_far, schema| self.product(&so_far, &self.forms(schema, ancestors)))
    }

    fn forms(&self, schema: &'a Data, ancestors: &mut Form<'a>) -> Vec<Form<'a>> {
        // A subtype names its parent in `allOf`, and the parent may name its subtypes in turn.
        if has(ancestors, schema) || !self.step(schema, 1) {
            return vec![Form::new()];
        }
        if ancestors.len() == MAX_SCHEMA_DEPTH {
            let fault = Diagnostic::error(format!("schemas nest more than {MAX_SCHEMA_DEPTH} deep"));
            self.documents.report(fault.at(schema.place.clone(), "").help("any codes below here are not imported"));
            return vec![Form::new()];
        }
        ancestors.push(schema);
        let target = schema.get("$ref").and_then(|reference| self.documents.follow(reference));
        let parts: Vec<_> = target.into_iter().chain(schema.items_of("allOf")).collect();
        let mut forms = self.product(&self.forms_of_all(&parts, ancestors), &[vec![schema]]);
        for keyword in ["oneOf", "anyOf"] {
            let branches: Vec<_> = schema.items_of(keyword).iter().map(|it| (it, self.documents.resolve(it))).collect();
            // Reached through one of its own subtypes, a parent has no other.
            if !branches.is_empty() && !branches.iter().any(|(_, target)| target.is_some_and(|it| has(ancestors, it))) {
                let branches: Vec<_> = branches.iter().flat_map(|(branch, _)| self.forms(branch, ancestors)).collect();
                forms = self.product(&forms, &branches);
            }
        }
        ancestors.pop();
        forms
    }

    fn product(&self, left: &[Form<'a>], right: &[Form<'a>]) -> Vec<Form<'a>> {
        let pairs = left.iter().flat_map(|left| right.iter().map(move |right| [&left[..], right].concat()));
        pairs.take_while(|form| form.first().is_none_or(|schema| self.step(schema, form.len()))).collect()
    }

    /// Whether there is room for `count` more steps of work.
    fn step(&self, schema: &Data, count: usize) -> bool {
        let before = self.steps.replace(self.steps.get() + count);
        if before <= MAX_STEPS && self.steps.get() > MAX_STEPS {
            let fault = Diagnostic::error("the error schemas combine in too many ways to read them all");
            let help = "the codes that were not reached are not imported; nest fewer `oneOf`s in an `allOf`";
            self.documents.report(fault.at(schema.place.clone(), "").help(help));
        }
        self.steps.get() <= MAX_STEPS
    }
}

/// The values that one schema allows, with what the common extensions say of each.
fn allowed(schema: &Data) -> Vec<Stated<'_>> {
    if let Some(constant) = schema.get("const") {
        return vec![Stated::new(constant)];
    }
    let values = schema.get("enum").or(schema.get("x-extensible-enum")).map_or(&[][..], Data::items);
    let names = schema.get("x-enum-varnames").or(schema.get("x-enumNames"));
    let descriptions = schema.get("x-enum-descriptions").or(schema.get("x-enumDescriptions"));
    let stated = values.iter().enumerate().filter_map(|(index, item)| {
        let value = item.get("value").unwrap_or(item);
        let text = value.scalar()?;
        let name = names.and_then(|names| extension_for(names, index, text));
        let description = descriptions.and_then(|all| extension_for(all, index, text)).or(item.text_of("description"));
        Some(Stated { name, description, ..Stated::new(value) })
    });
    stated.collect()
}

/// Tools write such an extension as a list in the order of the values, or as a map from each.
fn extension_for<'a>(extension: &'a Data, index: usize, value: &str) -> Option<&'a str> {
    extension.items().get(index).or_else(|| extension.get(value))?.scalar().filter(|text| !text.trim().is_empty())
}

fn illustrations(schema: &Data) -> Vec<&Data> {
    schema.get("example").into_iter().chain(schema.items_of("examples")).chain(schema.get("default")).collect()
}

/// What a tool or a template writes where a real value would go.
pub(super) fn is_placeholder(value: &Data) -> bool {
    value.scalar().is_none_or(|text| ["", "string"].contains(&text.trim()) || text.starts_with(['<', '{']))
}

fn may_wrap_error(name: &str) -> bool {
    const WRAPPERS: [&str; 11] =
        ["0", "fault", "problem", "detail", "details", "data", "meta", "result", "response", "body", "status"];
    let name = plain(name);
    name.contains("err") || name.contains("exception") || WRAPPERS.contains(&name.as_str())
}

fn has(form: &[&Data], schema: &Data) -> bool {
    form.iter().any(|part| std::ptr::eq(*part, schema))
}

/// RFC 6901, section 3.
fn child(pointer: &str, name: &str) -> String {
    format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1"))
}
