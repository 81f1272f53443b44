//! The keys of `#[problem(...)]`.

use syn::meta::ParseNestedMeta;
use syn::{Attribute, Error, Ident, LitBool, LitStr, Path, Result, Token, parenthesized};

use crate::support::{Errors, Private, set_once};

const NAME: &str = "problem";

/// Keys for the type as a whole.
#[derive(Default)]
pub struct TypeAttrs {
    pub private: Private,
    pub into_response: Option<LitBool>,
    pub utoipa: Option<Path>,
}

/// Keys for a variant, or for a struct.
#[derive(Default)]
pub struct CaseAttrs {
    pub code: Option<Path>,
    pub detail: Option<LitStr>,
    pub transparent: Option<Path>,
    pub headers: Vec<(LitStr, LitStr)>,
    /// Whether a mistake stopped the reading, so that later keys are missing.
    pub is_malformed: bool,
}

/// Keys for a field. A flag keeps its token, for messages to point at.
#[derive(Default)]
pub struct FieldAttrs {
    pub safe: Option<Path>,
    pub cause: Option<Path>,
    pub instance: Option<Path>,
    pub extension: Option<(Path, Option<LitStr>)>,
    pub as_string: Option<Path>,
    pub header: Option<LitStr>,
}

impl TypeAttrs {
    /// Reads the attributes of the type. Those of a struct also describe its one `case`.
    pub fn read(attrs: &[Attribute], mut case: Option<&mut CaseAttrs>, errors: &mut Errors) -> Self {
        let mut this = Self::default();
        errors.read_keys(attrs, NAME, |key| match (name_of(&key).as_str(), &mut case) {
            ("crate", _) => this.private.read(&key),
            ("into_response", _) => set_once(&mut this.into_response, &key, key.value()?.parse()?),
            ("utoipa", _) => set_once(&mut this.utoipa, &key, key.path.clone()),
            (_, Some(case)) => case.read_key(&key),
            (_, None) => Err(key.error(
                "an enum takes only `crate`, `into_response` and `utoipa`; put `code` and the rest on its variants",
            )),
        });
        this
    }
}

impl CaseAttrs {
    pub fn read(attrs: &[Attribute], errors: &mut Errors) -> Self {
        let mut this = Self::default();
        errors.read_keys(attrs, NAME, |key| this.read_key(&key));
        this
    }

    fn read_key(&mut self, key: &ParseNestedMeta) -> Result<()> {
        self.store(key).inspect_err(|_| self.is_malformed = true)
    }

    fn store(&mut self, key: &ParseNestedMeta) -> Result<()> {
        match name_of(key).as_str() {
            "code" => {
                let expected = "a code is a variant of a generated catalogue; write `code = ErrorCode::Nf404`";
                let code = key.value().and_then(|value| value.parse());
                set_once(&mut self.code, key, code.map_err(|error| Error::new(error.span(), expected))?)
            }
            "detail" => set_once(&mut self.detail, key, key.value()?.parse()?),
            "transparent" => set_once(&mut self.transparent, key, key.path.clone()),
            "header" => {
                let expected = "write a fixed header as `header(\"Retry-After\", \"30\")`, \
                                or put `#[problem(header = \"Retry-After\")]` on the field that holds its value";
                let (name, value) = fixed_header(key).map_err(|_| Error::new_spanned(&key.path, expected))?;
                if value.value().contains(|c: char| c.is_ascii_control() && c != '\t') {
                    return Err(Error::new_spanned(
                        value,
                        "a header's value cannot hold a control character; remove it",
                    ));
                }
                self.headers.push((header_name(name)?, value));
                Ok(())
            }
            name @ ("status" | "title" | "type") => {
                Err(key
                    .error(format!("`{name}` comes from the code's registry entry; remove it, or use another `code`")))
            }
            _ => Err(key.error("unknown key; write `code`, `detail`, `header` or `transparent`")),
        }
    }
}

impl FieldAttrs {
    pub fn read(attrs: &[Attribute], errors: &mut Errors) -> Self {
        let mut this = Self::default();
        errors.read_keys(attrs, NAME, |key| match name_of(&key).as_str() {
            "safe" => set_once(&mut this.safe, &key, key.path.clone()),
            "cause" => set_once(&mut this.cause, &key, key.path.clone()),
            "instance" => set_once(&mut this.instance, &key, key.path.clone()),
            "as_string" => set_once(&mut this.as_string, &key, key.path.clone()),
            "header" => set_once(&mut this.header, &key, header_name(key.value()?.parse()?)?),
            "extension" => {
                let name = if key.input.peek(Token![=]) { Some(key.value()?.parse()?) } else { None };
                set_once(&mut this.extension, &key, (key.path.clone(), name))
            }
            _ => Err(key.error(
                "unknown key; on a field write `safe`, `extension`, `as_string`, `header`, `instance` or `cause`",
            )),
        });
        this
    }
}

/// The first `#[problem(...)]` among `attrs`.
pub fn find(attrs: &[Attribute]) -> Option<&Attribute> {
    attrs.iter().find(|attr| attr.path().is_ident(NAME))
}

fn name_of(key: &ParseNestedMeta) -> String {
    key.path.get_ident().map(Ident::to_string).unwrap_or_default()
}

fn fixed_header(key: &ParseNestedMeta) -> Result<(LitStr, LitStr)> {
    let pair;
    parenthesized!(pair in key.input);
    let name = pair.parse()?;
    let _ = pair.parse::<Token![,]>()?;
    let value = pair.parse()?;
    Ok((name, value))
}

/// Checks that `name` is a token (RFC 9110, 5.1) and puts it in lowercase.
fn header_name(name: LitStr) -> Result<LitStr> {
    let text = name.value();
    if text.is_empty() || !text.chars().all(|c| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c)) {
        return Err(Error::new_spanned(name, "this is not a header name; write one such as \"Retry-After\""));
    }
    Ok(LitStr::new(&text.to_ascii_lowercase(), name.span()))
}
