//! The error registry (heph-spec 1.3 and 1.8), one entry at a time. `cross_check` holds them against each other.

use heck::ToUpperCamelCase;

use super::entry_files::{ERROR_FILE, entry_lists};
use super::types::{EventTypes, TypeReader};
use crate::diagnostic::{Diagnostic, Place};
use crate::model::error::any_code;
use crate::model::{Body, CodeScheme, ErrorEntry, HephCode, Identifier, Member, Scalar, Settings, ValueType};
use crate::yaml::{Fields, Value};

/// Reads the registry of the catalogue that `settings` describe, naming codes for the one with `home_prefix`.
///
/// An entry with a fault is kept as long as it has a code, so that entries which name it add no fault of their own.
pub(super) fn read<'a>(
    roots: &[Value<'a>],
    settings: &Settings,
    home_prefix: &str,
    event_types: EventTypes<'a>,
) -> Vec<ErrorEntry> {
    let foreign_prefix = Some(settings.prefix.as_str()).filter(|prefix| *prefix != home_prefix);
    let types = TypeReader::for_errors(foreign_prefix, event_types);
    let mut reader = EntryReader { settings, foreign_prefix, types };
    let lists = entry_lists(roots, ERROR_FILE, &mut reader.types);
    let mut entries = Vec::new();
    for list in lists {
        let mut read = list.each(|item| reader.entry(&item.fields("an error", ErrorEntry::KEYS)?));
        if entries.is_empty() { entries = read } else { entries.append(&mut read) }
    }
    entries
}

struct EntryReader<'s, 'a> {
    settings: &'s Settings,
    /// The catalogue's prefix, if it is being included in one with another.
    foreign_prefix: Option<&'s str>,
    types: TypeReader<'a>,
}

impl<'a> EntryReader<'_, 'a> {
    fn entry(&mut self, fields: &Fields<'a>) -> Option<ErrorEntry> {
        // A pattern with a fault of its own must not make a fault of every entry.
        let is_heph = !self.settings.origin.has_key("code_pattern");
        let mut entry = ErrorEntry::from_keys(fields, is_heph);
        self.check_statuses(&entry, fields, is_heph);
        complete_texts(&mut entry, fields, is_heph);
        if let Some(replacement) = fields.optional("replaced_by").filter(|_| fields.optional("retired").is_none()) {
            let help = format!("add `retired: {}`, or remove `replaced_by`", self.settings.version);
            entry.replaced_by = replacement.refuse("only a retired code has a replacement", help);
        }
        entry.area = area(fields, is_heph).unwrap_or_default();
        entry.status = entry.statuses.first().copied();
        entry.catalogue.clone_from(&self.settings.prefix);

        let written_code = fields.optional("code")?;
        entry.code = self.code(written_code, is_heph)?.to_owned();
        entry.is_number = written_code.as_integer().is_some();
        self.complete_types(&mut entry);
        Identifier { variant: entry.variant, constant: entry.constant } = self.identifier(&entry, written_code)?;

        let members = fields.optional("members").map_or(Some(vec![]), |list| self.types.members(list, &entry.variant));
        if let Some(members) = members {
            entry.members = members;
            let clashes = entry.members.iter().filter_map(|member| clash_with_body(member, &self.settings.body));
            clashes.chain(template_faults(&entry)).for_each(|fault| written_code.report(fault));
        }
        Some(entry)
    }

    fn code(&self, value: Value<'a>, is_heph: bool) -> Option<&'a str> {
        let Settings { prefix, code_pattern, origin, .. } = self.settings;
        if is_heph {
            let help = format!(
                "write the prefix, 2 to 6 capital letters and 3 ASCII digits, as in `{prefix}-PAY-402`; to keep codes \
                 of another form, set `code_pattern` in the settings"
            );
            let code = value.matching(|text| HephCode::parse(text).is_some(), "a code", &help)?;
            // Whether a HEPH code replaces the one of its name is settled once the built-in catalogue is at hand.
            let is_standard = HephCode::parse(code)?.prefix == HephCode::STANDARD_PREFIX;
            if !is_standard && !prefix.is_empty() && !CodeScheme::of(self.settings).accepts(code) {
                value
                    .report(wrong_prefix(code, self.settings).at(value.place(), "").at(origin.key("prefix"), SET_HERE));
            }
            return Some(code);
        }
        let code = any_code(value)?;
        if code_pattern.as_ref().is_some_and(|pattern| !pattern.matches(code)) {
            let fault = Diagnostic::error(format!("`{code}` does not match `code_pattern`"))
                .at(value.place(), "")
                .at(origin.key("code_pattern"), "the whole code must match this");
            value.report(fault.help("correct the code, or widen the pattern"));
        }
        Some(code)
    }

    fn identifier(&self, entry: &ErrorEntry, code: Value<'_>) -> Option<Identifier> {
        let identifier = match &entry.name {
            Some(name) => Identifier::from_name(name),
            None => CodeScheme::of(self.settings).identifier(&entry.code),
        };
        let Some(identifier) = identifier else {
            let message = format!("`{}` has no ASCII letter or digit to make an identifier of", entry.code);
            return code.refuse(message, "add a `name`, as in `name: InsufficientFunds`");
        };
        Some(self.foreign_prefix.into_iter().fold(identifier, Identifier::after))
    }

    /// Gives the entry and its aliases their `type` URIs.
    fn complete_types(&self, entry: &mut ErrorEntry) {
        let scheme = CodeScheme::of(self.settings);
        let usual = scheme.type_url(&entry.code);
        // Writing out what it would be anyway is no change to a release.
        entry.own_type.take_if(|own| *own == usual);
        entry.type_url = entry.own_type.clone().unwrap_or(usual);
        for alias in &mut entry.aliases {
            alias.type_url = scheme.type_url(&alias.code);
        }
    }

    fn check_statuses(&self, entry: &ErrorEntry, fields: &Fields<'_>, is_heph: bool) {
        let status = fields.optional("status");
        if let Some(list) = status.filter(|status| is_heph && status.is_list()) {
            let help = "give each status a code of its own, or set `code_pattern` in the settings";
            list.refuse::<()>("`status` must be a whole number (heph-spec 1.5)", help);
        } else if !is_heph && self.settings.kit.is_some() && entry.statuses.len() != 1 {
            // A single status that was refused has its fault already.
            let Some(at) = status.or(fields.optional("code")).filter(|_| status.is_none_or(Value::is_list)) else {
                return;
            };
            at.report(needs_one_status(at.place(), self.settings));
        }
    }
}

pub(super) fn needs_one_status(place: Place, settings: &Settings) -> Diagnostic {
    Diagnostic::error("with `kit`, each code needs exactly one status, which the kit then sends")
        .at(place, "")
        .at(settings.origin.key("kit"), "")
        .help("give it one `status`, or remove `kit`; every target works without it")
}

pub(super) const SET_HERE: &str = "the prefix is set here";

/// The fault, still without its places, of a code in heph-spec's grammar that has another catalogue's prefix.
pub(super) fn wrong_prefix(code: &str, settings: &Settings) -> Diagnostic {
    let rest = HephCode::parse(code).map_or("", |parts| &code[parts.prefix.len()..]);
    Diagnostic::error(format!("`{code}` does not start with the catalogue's prefix"))
        .help(format!("write `{}{rest}`", settings.prefix))
}

/// Lets the title and the hint stand in for each other, and keeps the guidance off the wire.
fn complete_texts(entry: &mut ErrorEntry, fields: &Fields<'_>, is_heph: bool) {
    entry.has_title = fields.optional("title").is_some();
    entry.has_detail_hint = fields.optional("detail_hint").is_some();
    if let Some(guidance) = fields.optional("guidance")
        && !entry.guidance.is_empty()
        && entry.guidance == entry.detail_hint
    {
        let fault = Diagnostic::error("`guidance` is the same as `detail_hint`, so it would go on the wire")
            .at(guidance.place(), "")
            .at(entry.origin.key("detail_hint"), "this is sent to callers");
        guidance.report(fault.help("write the hint for the caller, and the guidance for the implementer"));
    }
    match (entry.has_title, entry.has_detail_hint) {
        (true, true) => {}
        (true, false) => entry.detail_hint.clone_from(&entry.title),
        (false, true) => {
            let first_line = entry.detail_hint.split(['\n', '\u{2028}', '\u{2029}']).next().unwrap_or_default();
            entry.title = first_line.trim().to_owned();
        }
        (false, false) => {
            if let Some(code) = fields.optional("code").filter(|_| !is_heph && !fields.has_unknown_key()) {
                code.refuse::<()>("this entry has neither `title` nor `detail_hint`", "add one of them");
            }
        }
    }
}

fn area(fields: &Fields<'_>, is_heph: bool) -> Option<String> {
    let code = fields.optional("code");
    let middle = code.and_then(Value::as_text).and_then(HephCode::parse).map(|parts| parts.area);
    let Some(value) = fields.optional("area") else { return middle.map(str::to_owned) };
    if !is_heph {
        return value.as_integer().map_or_else(|| value.line(), |number| Some(number.to_string()));
    }
    let Some((code, middle)) = code.zip(middle) else {
        return value.matching(HephCode::is_area, "an area", "use 2 to 6 capital letters").map(str::to_owned);
    };
    let area = value.scalar()?;
    if area != middle {
        let fault = Diagnostic::error(format!("the area `{}` is not the middle of its code", area.escape_debug()))
            .at(value.place(), "")
            .at(code.place(), format!("the middle segment is `{middle}`"));
        value.report(fault.help(format!("write `area: {middle}`, or change the code")));
    }
    Some(area.to_owned())
}

/// A member cannot be called as a standard one is, in generated code or on the wire.
fn clash_with_body(member: &Member, body: &Body) -> Option<Diagnostic> {
    let in_code = Body::STANDARD_MEMBERS.into_iter().find(|standard| standard.to_upper_camel_case() == member.variant);
    let on_the_wire = body.pointers().find_map(|(standard, pointer)| {
        let beside_members = pointer.segments.strip_prefix(body.members_parent())?.first()?;
        (*beside_members == member.name).then_some(standard)
    });
    let standard = in_code.or(on_the_wire)?;
    let fault = Diagnostic::error(format!("`{}` clashes with the standard member `{standard}`", member.name));
    Some(fault.at(member.origin.key("name"), "").help("choose another name"))
}

/// Each place of `detail_template` needs a value that is always there, and that every language writes alike.
fn template_faults(entry: &ErrorEntry) -> impl Iterator<Item = Diagnostic> {
    let names = entry.detail_template.iter().flat_map(|template| template.members());
    names.filter_map(|name| {
        let fault = |problem: &str| {
            let message = format!("`detail_template` names `{}`, which {problem}", name.escape_debug());
            Diagnostic::error(message).at(entry.origin.key("detail_template"), "")
        };
        let Some(member) = entry.members.iter().find(|member| member.name == name) else {
            let declared = entry.members.iter().map(|member| member.name.as_str());
            let otherwise = "declare it under `members`, or write `{{` and `}}` for plain braces";
            return Some(fault("is not a member").suggest(name, declared, otherwise));
        };
        let is_plain = match member.value_type {
            ValueType::Scalar(scalar) => !matches!(scalar, Scalar::Number | Scalar::Money),
            ValueType::Choice(_) => true,
            _ => false,
        };
        if !is_plain {
            let fault = fault(&format!("is of type `{}`, and languages write that differently", member.value_type));
            Some(fault.at(member.origin.key("type"), "").help("add a `string` member that holds it as people read it"))
        } else if !member.required {
            Some(fault("may be absent").at(member.origin.entry(), "").help("give the member `required: true`"))
        } else {
            None
        }
    })
}
