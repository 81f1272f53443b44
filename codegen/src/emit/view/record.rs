//! Maps whose fields are declared once, for templates and for the reference, and worked out only when read.

use std::fmt::{self, Debug};
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr};

pub(crate) struct Field<T> {
    pub name: &'static str,
    pub about: &'static str,
    pub get: fn(&T) -> Value,
}

/// Something of the catalogue as templates see it.
pub(crate) trait View: Send + Sync + Sized + 'static {
    const FIELDS: &'static [Field<Self>];

    /// The model's own serialisation. A key that the model gains is there without being listed in the view.
    fn stored(&self) -> Value {
        Value::UNDEFINED
    }

    fn into_value(self) -> Value {
        Value::from_object(Record(self))
    }
}

/// Each field's doc comment is its line in the reference.
macro_rules! fields {
    ($view:ident => $($(#[doc = $about:literal])+ $name:tt: $get:expr,)*) => {
        &[$($crate::emit::view::record::Field {
            name: stringify!($name),
            about: concat!($($about),+),
            get: |$view| minijinja::Value::from($get),
        }),*]
    };
}
pub(super) use fields;

pub(super) struct Record<T>(pub T);

impl<T: View> Object for Record<T> {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        match T::FIELDS.iter().find(|field| field.name == key) {
            Some(field) => Some((field.get)(&self.0)),
            None => self.0.stored().get_attr(key).ok().filter(|value| !value.is_undefined()),
        }
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(T::FIELDS.iter().map(|field| Value::from(field.name)).collect())
    }

    fn is_true(self: &Arc<Self>) -> bool {
        true
    }
}

impl<T> Debug for Record<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("record")
    }
}

/// A list whose items are made as they are read, so that a large catalogue is not held a second time.
pub(super) fn lazy_list(length: usize, item: impl Fn(usize) -> Value + Send + Sync + 'static) -> Value {
    Value::from_object(LazyList { length, item: Box::new(item) })
}

struct LazyList {
    length: usize,
    item: Box<dyn Fn(usize) -> Value + Send + Sync>,
}

impl Object for LazyList {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        key.as_usize().filter(|index| *index < self.length).map(&self.item)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.length)
    }
}

impl Debug for LazyList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("list")
    }
}
