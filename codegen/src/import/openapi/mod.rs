//! Reads the codes of an OpenAPI document from the enums, constants and examples of its error responses.

mod documents;
mod layout;
mod responses;
mod specimen;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use documents::{Documents, Shelf};
use layout::{Pointers, best_identifier, codes_at};
use responses::{ErrorResponse, Finder};
use specimen::{Specimen, Stated};

use super::record::{BLANK_TYPE, FoundCode, FoundError, FoundErrors, is_absolute_uri, is_error_status, prose};
use crate::diagnostic::{Diagnostic, Failure};
use crate::yaml::Data;

/// One place where the document gives a code.
struct Mention<'a, 'r> {
    code: Stated<'a>,
    specimen: &'r Specimen<'a>,
    response: &'r ErrorResponse<'a>,
    /// Whether responses with different statuses use this very text, which then says little about any of them.
    is_shared: bool,
}

pub(super) fn is_openapi(root: &Data) -> bool {
    let has_version = ["openapi", "swagger"].iter().any(|key| root.text_of(key).is_some());
    // A file of shared components need not name a version.
    has_version || root.get("components").is_some_and(|it| it.get("responses").or(it.get("schemas")).is_some())
}

pub(super) fn read(root: &Data) -> Result<FoundErrors, Failure> {
    let shelf = Shelf::new();
    let documents = Documents::new(root, &shelf);
    let mut finder = Finder::new(&documents);
    let has_operations = !root.pairs_of("paths").is_empty();
    let findings = from_responses(&finder.responses(root), |_| true).or_else(|| {
        // No operation sends these as an error, so a medical `Problem` with a `status` must not pass for one.
        let mut findings = from_responses(&finder.schemas(root), |it| !has_operations || it.is_unmistakable())?;
        findings.notes.push("no error response gives a code, so these are from schemas named as errors".to_owned());
        Some(findings)
    });
    let mut faults = documents.into_faults();
    let Some(mut findings) = findings else {
        let fault = Diagnostic::error("no error response in this document gives a code").at(root.place.clone(), "");
        faults.push(fault.help("give the member that holds the code an `enum` or a `const`, or add examples"));
        return Err(Failure::Invalid(faults));
    };
    findings.unread = faults;
    Ok(findings)
}

fn from_responses(responses: &[ErrorResponse<'_>], is_credible: impl Fn(&Pointers) -> bool) -> Option<FoundErrors> {
    let mut specimens: Vec<_> = responses.iter().flat_map(ErrorResponse::specimens).collect();
    let mut seen = BTreeSet::new();
    specimens.retain(|specimen| seen.insert(std::ptr::from_ref(*specimen)));
    let mut pointers = Pointers::find(&specimens).filter(is_credible)?;
    let by_code = mentions_by_code(responses, pointers.identifier());

    let errors: Vec<_> = by_code.iter().map(|mentions| error(mentions, &pointers)).collect();
    let refused = without_a_code(&specimens, pointers.identifier(), &errors);
    let mut findings = FoundErrors { errors, refused, ..FoundErrors::default() };
    if pointers.code.is_none() {
        findings.name_by_whole_type_where_ends_meet();
        findings.notes.push("the bodies have no code, so each entry is named by the end of its `type`".to_owned());
    }
    // The registry has one title and one type for a code, so `audit` would refuse the document's own examples.
    for (member, pointer) in [("title", &mut pointers.title), ("type", &mut pointers.type_uri)] {
        if let Some(mentions) = by_code.iter().find(|mentions| texts(mentions, pointer.as_deref()).len() > 1) {
            let code = mentions[0].code.value.scalar().unwrap_or_default();
            findings.notes.push(format!("left `{member}` out of `body`, since `{code}` has more than one"));
            *pointer = None;
        }
    }

    if let Some(error) = findings.errors.iter().find(|it| it.type_uri.is_none()).filter(|_| pointers.type_uri.is_some())
    {
        findings.notes.push(format!("left `type` out of `body`, since that of `{}` is not given", error.code.text));
        pointers.type_uri = None;
    }

    let mut media_types = BTreeMap::<_, usize>::new();
    for mention in by_code.iter().flatten() {
        *media_types.entry(mention.response.media_type.split(';').next().unwrap_or_default().trim()).or_default() += 1;
    }
    let (media_type, _) = media_types.iter().max_by_key(|(_, count)| **count)?;
    if media_types.len() > 1 {
        findings.notes.push(format!("errors have several media types, of which `{media_type}` is the most common"));
    }
    findings.body = Some(pointers.into_layout((*media_type).to_owned()));
    Some(findings)
}

/// In the order in which the document first gives each code.
fn mentions_by_code<'a, 'r>(responses: &'r [ErrorResponse<'a>], identifier: &str) -> Vec<Vec<Mention<'a, 'r>>> {
    let mut mentions = Vec::new();
    let mut distinct = BTreeSet::new();
    let mut statuses = HashMap::<*const Data, BTreeSet<Option<u16>>>::new();
    for response in responses {
        let is_new = distinct.insert((response.from_schema.as_ptr(), response.status, &response.required_headers));
        let from_schema = response.from_schema.iter().filter(|_| is_new);
        for specimen in from_schema.chain(&response.examples) {
            for code in codes_at(specimen, identifier) {
                statuses.entry(code.value).or_default().insert(response.status);
                mentions.push(Mention { code, specimen, response, is_shared: false });
            }
        }
    }
    let mut indices = HashMap::new();
    let mut by_code: Vec<Vec<_>> = Vec::new();
    for mut mention in mentions {
        mention.is_shared = statuses[&std::ptr::from_ref(mention.code.value)].len() > 1;
        let code = mention.code.value.scalar();
        let index = *indices
            .entry((code, mention.response.status.filter(|_| code == Some(BLANK_TYPE))))
            .or_insert(by_code.len());
        by_code.resize_with(by_code.len().max(index + 1), Vec::new);
        by_code[index].push(mention);
    }
    by_code
}

fn error(mentions: &[Mention<'_, '_>], pointers: &Pointers) -> FoundError {
    let first = mentions[0].code.value;
    let written = first.scalar().unwrap_or_default();
    let typed = FoundCode::typed(first).filter(|_| pointers.code.is_some());
    let statuses = statuses(mentions, pointers);
    let mut error = FoundError::new(typed.unwrap_or_else(|| FoundCode::from_type(written, &statuses)), &first.place);
    let member = |pointer: &Option<String>| texts(mentions, pointer.as_deref()).into_iter().next();
    let about = |read: &dyn Fn(&Mention<'_, '_>) -> Option<String>| mentions.iter().find_map(read);
    let own = |text: Option<&str>| text.map(|text| text.trim().to_owned());

    error.statuses = statuses;
    error.type_uri = if pointers.code.is_some() { member(&pointers.type_uri) } else { Some(written.to_owned()) };
    error.title = member(&pointers.title);
    // Where the API sends a title, one that was written for the document's readers would not be it.
    if pointers.title.is_none() {
        error.title = about(&|it| own(it.code.title)).or_else(|| about(&|it| own(it.specimen.summary)));
        error.wants_title = true;
    }
    error.detail_hint = member(&pointers.detail);
    error.guidance = about(&|it| own(it.code.description))
        .or_else(|| about(&|it| own(it.specimen.description.filter(|_| !it.code.is_one_of_many))))
        .or_else(|| about(&|it| own(it.response.description.filter(|_| is_only_code(it, pointers)))));
    error.name = about(&|it| own(it.code.name));
    // `audit` would hold the API to a title that is made up, and does not hold it to a hint.
    if pointers.title.is_some() && error.title.is_none() && error.detail_hint.is_none() {
        error.detail_hint = Some(error.made_up_text());
    }

    let specific: Vec<_> = mentions.iter().filter(|mention| !is_vague(mention)).collect();
    let is_always_sent = |name: &&&str| specific.iter().all(|it| it.response.required_headers.contains(name));
    let headers = specific.first().into_iter().flat_map(|it| &it.response.required_headers).filter(is_always_sent);
    error.headers = headers.map(|name| (*name).to_owned()).collect();
    error
}

/// A list of every code under every status does not say which goes with which.
fn is_vague(mention: &Mention<'_, '_>) -> bool {
    mention.is_shared && (mention.code.is_one_of_many || mention.code.is_illustration)
}

fn statuses(mentions: &[Mention<'_, '_>], pointers: &Pointers) -> Vec<u16> {
    let in_body = |mention: &Mention<'_, '_>| {
        let stated = mention.specimen.only(pointers.status.as_deref())?;
        let is_of_this_code = !stated.is_illustration || !mention.code.is_one_of_many;
        stated.value.scalar()?.parse().ok().filter(|status| is_of_this_code && is_error_status(status))
    };
    let specific =
        |mention| if is_vague(mention) { in_body(mention) } else { mention.response.status.or(in_body(mention)) };
    let mut found: BTreeSet<_> = mentions.iter().filter_map(specific).collect();
    if found.is_empty() {
        // Any of the statuses that the list is under. With `default` among them, that is any at all.
        let possible = |mention: &Mention<'_, '_>| mention.response.status.filter(|_| !mention.code.is_illustration);
        found = mentions.iter().map(possible).collect::<Option<_>>().unwrap_or_default();
    }
    found.into_iter().collect()
}

/// The distinct texts at `pointer` in the bodies that have this code and no other.
fn texts(mentions: &[Mention<'_, '_>], pointer: Option<&str>) -> Vec<String> {
    let stated = mentions.iter().filter_map(|mention| {
        let stated = mention.specimen.only(pointer)?;
        // A schema's example of a message need not go with every code that the schema allows.
        let is_of_this_code = !stated.is_illustration || mention.code.is_illustration;
        is_of_this_code.then_some(stated)
    });
    let (illustrations, definite): (Vec<_>, Vec<_>) = stated.partition(|stated| stated.is_illustration);
    let best = if definite.is_empty() { illustrations } else { definite };
    let mut seen = BTreeSet::new();
    best.iter().filter_map(|stated| prose(stated.value, " ")).filter(|text| seen.insert(text.clone())).collect()
}

fn is_only_code(mention: &Mention<'_, '_>, pointers: &Pointers) -> bool {
    let mut codes = mention.response.specimens().flat_map(|specimen| codes_at(specimen, pointers.identifier()));
    !is_vague(mention) && codes.all(|other| other.value.scalar() == mention.code.value.scalar())
}

/// A catalogue has one `body`, so an error that is known only by another member cannot be in it.
fn without_a_code(specimens: &[&Specimen<'_>], identifier: &str, errors: &[FoundError]) -> Vec<Diagnostic> {
    let types: BTreeSet<_> = errors.iter().filter_map(|error| error.type_uri.as_deref()).collect();
    let mut faults = BTreeMap::new();
    for specimen in specimens.iter().filter(|specimen| codes_at(specimen, identifier).next().is_none()) {
        let Some(pointer) = best_identifier(&[specimen]) else { continue };
        for stated in codes_at(specimen, &pointer) {
            let code = stated.value.scalar().unwrap_or_default();
            // Beside a code that is left open, another member may be just a category.
            let is_own_type = is_absolute_uri(code) && !stated.is_illustration;
            if types.contains(code) || specimen.members.contains_key(identifier) && !is_own_type {
                continue;
            }
            let message = format!("`{code}` is at `{pointer}`, and the other bodies have their code at `{identifier}`");
            let help = "send it there too, or keep the errors of this shape in a catalogue of their own";
            faults
                .entry(code)
                .or_insert_with(|| Diagnostic::error(message).at(stated.value.place.clone(), "").help(help));
        }
    }
    faults.into_values().collect()
}
