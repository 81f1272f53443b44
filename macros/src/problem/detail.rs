//! The format string of `detail = "..."`.

use syn::{Error, LitStr, Result};

use super::model::Field;

pub struct Detail {
    /// The text with positional placeholders, so that `format!` can capture nothing but what it is handed.
    pub format: LitStr,
    pub placeholders: Vec<Placeholder>,
}

pub struct Placeholder {
    /// An index into the case's fields.
    pub field: usize,
    /// The trait of `core::fmt` that shows it.
    pub fmt_trait: &'static str,
}

impl Detail {
    pub fn parse(literal: &LitStr, fields: &[Field]) -> Result<Self> {
        let refuse = |message: &str| Error::new_spanned(literal, message);
        let text = literal.value();
        if text.trim().is_empty() {
            return Err(refuse("`detail` is blank; remove it to send the registry's hint"));
        }

        let mut format = String::new();
        let mut placeholders = Vec::new();
        let mut rest = text.as_str();
        while let Some(at) = rest.find(['{', '}']) {
            if rest[at..].starts_with("{{") || rest[at..].starts_with("}}") {
                format.push_str(&rest[..at + 2]);
                rest = &rest[at + 2..];
                continue;
            }
            let Some((inside, after)) = rest[at..].strip_prefix('{').and_then(|rest| rest.split_once('}')) else {
                return Err(refuse("`detail` has an unmatched brace; write `{{` or `}}` for the brace itself"));
            };
            let (name, spec) = inside.split_once(':').unwrap_or((inside, ""));
            if spec.contains('$') || spec.contains(".*") {
                return Err(refuse("a width or precision in `detail` is a literal; write it as in `{amount:.2}`"));
            }
            let name = name.trim().trim_start_matches("r#");
            let field = fields.iter().position(|field| field.name() == name);
            let field = field.ok_or_else(|| refuse(&no_such_field(name, fields)))?;
            format.push_str(&format!("{}{{:{spec}}}", &rest[..at]));
            placeholders.push(Placeholder { field, fmt_trait: fmt_trait(spec) });
            rest = after;
        }
        format.push_str(rest);
        Ok(Self { format: LitStr::new(&format, literal.span()), placeholders })
    }
}

fn no_such_field(name: &str, fields: &[Field]) -> String {
    let choices: Vec<String> = fields.iter().map(|field| format!("`{{{}}}`", field.name())).collect();
    let fix = if choices.is_empty() { "add the field".to_owned() } else { format!("write {}", choices.join(" or ")) };
    format!("`{{{name}}}` names no field, and `detail` can show nothing else; {fix}")
}

fn fmt_trait(spec: &str) -> &'static str {
    match spec.chars().next_back() {
        Some('?') => "Debug",
        Some('x') => "LowerHex",
        Some('X') => "UpperHex",
        Some('o') => "Octal",
        Some('b') => "Binary",
        Some('e') => "LowerExp",
        Some('E') => "UpperExp",
        _ => "Display",
    }
}
