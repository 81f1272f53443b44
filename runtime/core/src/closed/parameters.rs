//! Reads closed types from named pieces of text: a query, a form, or the parameters of a path.
//!
//! The pieces are written as one JSON object of strings and given to the one reader, so every rule and fault is the
//! same as in a body. The reader then allows two things more: a number or a boolean within a string, and a name that
//! is repeated to make a list.

use std::borrow::Cow;
use std::mem;

use super::{ClosedOwned, ClosedValue, Definitions, Reader, Refused, ValidationError, Value, read_document};
use crate::{Entry, json};

/// Named pieces of text, from which a closed type can be read.
///
/// ```
/// use hephkit::Closed;
/// use hephkit::closed::Parameters;
///
/// #[derive(Closed)]
/// struct Search {
///     limit: u8,
///     tag: Vec<String>,
/// }
///
/// let search: Search = Parameters::from_iter([("tag", "sea"), ("limit", "10"), ("tag", "view")]).read()?;
/// assert_eq!((search.limit, search.tag.len()), (10, 2));
/// # Ok::<(), hephkit::closed::ValidationError>(())
/// ```
pub struct Parameters {
    /// A JSON object that lacks its closing brace.
    json: String,
    count: usize,
}

impl Parameters {
    /// No parameters yet, with room for about this many bytes of names and values.
    pub fn with_capacity(bytes: usize) -> Self {
        const ROOM_FOR_QUOTES: usize = 64;
        let mut json = String::with_capacity(bytes + ROOM_FOR_QUOTES);
        json.push('{');
        Self { json, count: 0 }
    }

    /// Adds a parameter, already decoded.
    pub fn push(&mut self, name: &str, value: &str) {
        if self.count > 0 {
            self.json.push(',');
        }
        self.count += 1;
        self.push_string(name);
        self.json.push(':');
        self.push_string(value);
    }

    #[inline]
    fn push_string(&mut self, text: &str) {
        if json::plain_end(text.as_bytes(), 0) < text.len() {
            return self.json.push_str(&Value::from(text).to_string());
        }
        self.json.push('"');
        self.json.push_str(text);
        self.json.push('"');
    }

    /// Reads them as the members of a `T`. The pointer of each fault starts with the parameter's name.
    pub fn read<T: ClosedOwned>(mut self) -> Result<T, ValidationError> {
        read_document(self.reader())
    }

    /// Reads the parameters of a path. `None` if a `T` cannot hold this many.
    #[doc(hidden)]
    pub fn read_path<T: PathParameters>(mut self, code: &'static Entry) -> Option<Result<T, ValidationError>> {
        T::COUNT.is_none_or(|count| count == self.count).then(|| {
            // A handler need not take the parameters of the routers around it.
            let mut reader = self.reader().ignoring_unknown_members();
            let value = T::read_path(&mut reader);
            reader.finish(value, code)
        })
    }

    fn reader(&mut self) -> Reader<'_> {
        self.json.push('}');
        Reader::over(Cow::Borrowed(&self.json)).over_parameters()
    }
}

impl<N: AsRef<str>, V: AsRef<str>> FromIterator<(N, V)> for Parameters {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let mut parameters = Self::with_capacity(64);
        pairs.into_iter().for_each(|(name, value)| parameters.push(name.as_ref(), value.as_ref()));
        parameters
    }
}

/// Shows no text, since a parameter may hold anything.
impl std::fmt::Debug for Parameters {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Parameters").field("count", &self.count).finish_non_exhaustive()
    }
}

impl Reader<'_> {
    /// The document is one object of strings.
    pub(super) fn over_parameters(mut self) -> Self {
        self.gathered_parameters = Some(Vec::new());
        self
    }

    #[inline]
    pub(super) fn is_at_parameter(&self) -> bool {
        self.gathered_parameters.is_some() && self.byte() == Some(b'"')
    }

    /// Whether a list has already read every parameter of this name.
    pub(super) fn has_gathered(&self, name: &str) -> bool {
        self.gathered_parameters.iter().flatten().any(|gathered| gathered == name)
    }

    /// Where a list finds no array: has `read` consume the next parameter and each later one of its name. Anything but
    /// a parameter is refused.
    #[inline(never)]
    pub(super) fn gather_parameter(
        &mut self,
        read: &mut dyn FnMut(&mut Self) -> Result<(), Refused>,
    ) -> Result<(), Refused> {
        let name = self.is_at_parameter().then(|| self.parameter_name()).flatten();
        let Some(name) = name.filter(|name| !self.has_gathered(name)) else {
            return Err(self.refuse("must be an array"));
        };
        self.gathered_parameters.get_or_insert_default().push(name.clone());
        let mut result = read(self);
        let first_end = self.at;
        let depth = self.depth;
        while self.next_entry(false, b'}') {
            if self.name()? == name {
                result = read(self).and(result);
            } else {
                self.skip();
            }
        }
        self.at = first_end;
        self.depth = depth;
        result
    }

    /// The name of the parameter whose value is next.
    fn parameter_name(&mut self) -> Option<String> {
        let value = mem::take(&mut self.at);
        let depth = mem::take(&mut self.depth);
        let mut found = None;
        self.each_member(|reader, name| {
            if reader.at == value {
                found = Some(name.into_owned());
            }
            reader.skip();
        });
        self.at = value;
        self.depth = depth;
        found
    }
}

/// What the parameters of a path can be read into: a closed struct by name, or one closed value or a tuple of up to six
/// in the order of the path.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot hold the parameters of a path",
    note = "write a closed value such as `u64`, a tuple of them, or a struct with `#[derive(Closed)]`"
)]
pub trait PathParameters: Sized {
    /// How many it takes in order, or `None` if it takes them by name.
    #[doc(hidden)]
    const COUNT: Option<usize>;

    #[doc(hidden)]
    fn read_path(reader: &mut Reader<'_>) -> Result<Self, Refused>;

    /// The schema of each that it takes in order, or of the one struct.
    #[doc(hidden)]
    fn path_schemas(definitions: &mut Definitions) -> Vec<Value>;
}

impl<T: for<'a> ClosedValue<'a>> PathParameters for T {
    const COUNT: Option<usize> = if T::IS_OBJECT { None } else { Some(1) };

    fn read_path(reader: &mut Reader<'_>) -> Result<Self, Refused> {
        if T::IS_OBJECT { T::read(reader) } else { <(T,)>::read_path(reader).map(|(value,)| value) }
    }

    fn path_schemas(definitions: &mut Definitions) -> Vec<Value> {
        vec![T::schema(definitions)]
    }
}

macro_rules! tuples {
    ($($count:literal: $($item:ident $index:tt),*;)*) => {$(
        impl<$($item: for<'a> ClosedValue<'a>),*> PathParameters for ($($item,)*) {
            const COUNT: Option<usize> = Some($count);

            fn read_path(reader: &mut Reader<'_>) -> Result<Self, Refused> {
                let mut values = ($(Err::<$item, _>(Refused),)*);
                let mut indices = 0..;
                reader.each_member(|reader, _| match indices.next() {
                    $(Some($index) => values.$index = $item::read(reader),)*
                    _ => reader.skip(),
                });
                Ok(($(values.$index?,)*))
            }

            fn path_schemas(definitions: &mut Definitions) -> Vec<Value> {
                vec![$($item::schema(definitions)),*]
            }
        }
    )*};
}

tuples! {
    1: A 0;
    2: A 0, B 1;
    3: A 0, B 1, C 2;
    4: A 0, B 1, C 2, D 3;
    5: A 0, B 1, C 2, D 3, E 4;
    6: A 0, B 1, C 2, D 3, E 4, F 5;
}
