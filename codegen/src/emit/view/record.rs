//! Maps whose fields are declared once, for templates and for the reference, and worked out only when read.

use std::fmt::{self, Debug};
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr, Serde};

pub(crate) struct Field<T> {
    pub name: &'static str,
    pub about: &'static str,
    pub get: fn(&T) -> Value,
}

/// Something of the catalogue as templates see it.
pub(crate) trait View: Send + Sync + Sized + 'static {
    const FIELDS: &'static [Field<Self>];
    /// Fields that lead back to a view like this one. A loop over it skips them, or printing it would never end.
    const CIRCULAR: &'static [&'static str] = &[];

    /// A field that the view does not list, such as a key that the model has gained.
    fn other(&self, _key: &str) -> Option<Value> {
        None
    }

    fn into_value(self) -> Value {
        Value::from_object(Record(self))
    }
}

/// One of the fields that `view` lists.
pub(super) fn field<T: View>(view: &T, key: &str) -> Option<Value> {
    T::FIELDS.iter().find(|field| field.name == key).map(|field| (field.get)(view))
}

/// A field of the model's own serialisation. This is slow, so views list the fields that are read often.
pub(super) fn stored(model: &impl serde::Serialize, key: &str) -> Option<Value> {
    Value::from(Serde(model)).get_attr(key).ok().filter(|value| !value.is_undefined())
}

/// Each field's doc comment is its line in the reference. One without has the model's.
macro_rules! fields {
    ($view:ident => $($(#[doc = $about:literal])* $name:ident: $get:expr,)*) => {
        &[$($crate::emit::view::record::Field {
            name: stringify!($name),
            about: concat!($($about),*),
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
        field(&self.0, key).or_else(|| self.0.other(key))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let names = T::FIELDS.iter().map(|field| field.name).filter(|name| !T::CIRCULAR.contains(name));
        Enumerator::Values(names.map(Value::from).collect())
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
