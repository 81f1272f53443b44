use serde_json::{Map, Value as Json};

use super::ValueType;
use super::formats::{ANNOTATIONS, BOOLEAN, PROSE, is_run};
use super::keys::{Format, KeyShape, keyed, optional, required};
use super::type_keys::{LIST, VALUES};

keyed! {
    /// A telemetry attribute (heph-spec 6.1).
    pub struct Attribute {
        keys {
            /// The name on spans and in logs, such as `tenant.id`.
            name: String = required("name", NAME);
            /// The type of its values. With `template[...]` around it, the name is a prefix of many attributes.
            #[serde(flatten)]
            value_type: ValueType = optional("type", Format::<ValueType>::left_to_loader(KeyShape::TypeName));
            /// What it records, in Markdown.
            description: String = required("description", PROSE), recorded;
            /// Whether values are personal data, kept out of logs and metric labels.
            pii: bool = required("pii", BOOLEAN), recorded;
            /// Values that it might have.
            examples: Vec<Json> = optional("examples", EXAMPLES);
            /// Why it should no longer be used.
            deprecated: Option<String> = optional("deprecated", PROSE), recorded;
            /// The attribute to use in place of this deprecated one.
            replaced_by: Option<String> = optional("replaced_by", NAME), recorded;
            /// Whether it is copied from OpenTelemetry's conventions, which alone may use the `otel` namespace.
            standard: bool = optional("standard", BOOLEAN);
            /// The team's own notes. Templates see them, and no built-in target publishes them.
            #[serde(skip)]
            annotations: Map<String, Json> = optional("annotations", ANNOTATIONS);
        }
        derived {
            /// Whether the name is a prefix, to which a `.` and a key are added.
            is_template: bool;
            /// `TenantId`. Unique in the catalogue.
            variant: String;
            /// `TENANT_ID`. Unique in the catalogue.
            constant: String;
        }
    }
}

impl Attribute {
    /// [`Self::KEYS`], and those that can give the type in place of `type`.
    pub(crate) const ALL_KEYS: &[super::keys::Key] = &{
        let mut keys = [VALUES; Self::KEYS.len() + 3];
        let (own, others) = keys.split_at_mut(Self::KEYS.len());
        own.copy_from_slice(Self::KEYS);
        others.copy_from_slice(&[VALUES, LIST, super::type_keys::MEMBERS]);
        keys
    };

    /// Its type as the registry spells it, such as `integer[]` or `template[string]`.
    pub fn type_name(&self) -> String {
        if self.is_template { format!("template[{}]", self.value_type) } else { self.value_type.name() }
    }
}

const NAME: Format<String> = Format {
    shape: KeyShape::Pattern("^[a-z][a-z0-9]*([._][a-z0-9]+)*$"),
    read: |value| {
        let help = "follow OpenTelemetry: lowercase words joined by `.` or `_`, as in `order.line_count`, \
                    and at most 255 characters";
        value.matching(is_name, "an attribute name", help).map(str::to_owned)
    },
};

const EXAMPLES: Format<Vec<Json>> =
    Format { shape: KeyShape::Anything, read: |value| Some(value.one_or_each(|item| Some(item.json()))) };

fn is_name(text: &str) -> bool {
    let is_word = |word| is_run(word, 1..=255, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    text.starts_with(|c: char| c.is_ascii_lowercase()) && text.len() <= 255 && text.split(['.', '_']).all(is_word)
}
