//! Rules that the derive has the compiler evaluate in constants. Each gives the reason to refuse, if there is one.

use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};
use std::marker::PhantomData;
use std::num::NonZero;
use std::sync::Arc;

use crate::problem::response::BODY_HEADERS;
use crate::problem::{RESERVED_MEMBERS, TraceId};

/// An extension member cannot take the name of a standard one.
pub const fn member_name(name: &str) -> Option<Refusal> {
    let reason = "` is a member of every problem; give this one another name: `extension = \"...\"`";
    Refusal::when(contains(&RESERVED_MEMBERS, name), &["`", name, reason])
}

/// A header cannot describe the body.
pub const fn header_name(name: &str) -> Option<Refusal> {
    Refusal::when(contains(&BODY_HEADERS, name), &["`", name, "` describes the body, which is the problem; remove it"])
}

/// A member that the registry declares for a code.
#[derive(Debug, PartialEq, Eq)]
pub struct Member {
    /// Its name in the body.
    pub name: &'static str,
    /// Its type as the registry spells it, such as `integer[]`.
    pub type_name: &'static str,
    /// Whether every problem with the code has it.
    pub is_required: bool,
}

impl Member {
    /// A required member has a field.
    pub const fn is_among(&self, fields: &[&str]) -> Option<Refusal> {
        let Self { name, type_name, .. } = *self;
        let fix = "); add a field of that name marked `#[problem(extension)]`";
        Refusal::when(
            self.is_required && !contains(fields, name),
            &["this code requires the member `", name, "` (", type_name, fix],
        )
    }

    /// The field of this member has its type, and is an `Option` only if the member may be absent.
    pub const fn admits(&self, field: &str, shape: Shape) -> Option<Refusal> {
        if !equal(self.name, field) {
            return None;
        }
        let (scalar, is_list) = match self.type_name.as_bytes() {
            [scalar @ .., b'[', b']'] => (self.type_name.split_at(scalar.len()).0, true),
            _ => (self.type_name, false),
        };
        let is_widened = equal(scalar, "number") && equal(shape.scalar, "integer");
        if is_list != shape.is_list || !(is_widened || equal(scalar, shape.scalar)) {
            let example = match scalar.as_bytes() {
                b"string" => "String",
                b"integer" => "i64",
                b"number" => "f64",
                _ => "bool",
            };
            let (open, close) = if is_list { ("Vec<", ">`") } else { ("", "`") };
            let or = if equal(self.type_name, "string") { ", or add `as_string` to send its `Display`" } else { "" };
            let fix = "; write a type such as `";
            return Refusal::when(
                true,
                &["the registry types `", field, "` as ", self.type_name, fix, open, example, close, or],
            );
        }
        Refusal::when(
            self.is_required && shape.is_optional,
            &["the member `", field, "` is required; remove the `Option`"],
        )
    }
}

/// The JSON that a Rust type is written as, in the registry's terms.
#[derive(Clone, Copy)]
pub struct Shape {
    scalar: &'static str,
    is_list: bool,
    is_optional: bool,
}

impl Shape {
    const UNKNOWN: Self = Self::scalar("");

    const fn scalar(scalar: &'static str) -> Self {
        Self { scalar, is_list: false, is_optional: false }
    }

    const fn list(self) -> Self {
        if self.is_list || self.is_optional { Self::UNKNOWN } else { Self { is_list: true, ..self } }
    }
}

/// `ShapeOf::<T>::SHAPE` is the shape of any type: an inherent constant hides that of [`UnknownShape`].
pub struct ShapeOf<T>(PhantomData<T>);

impl<T: Shaped> ShapeOf<T> {
    /// The shape of `T`.
    pub const SHAPE: Shape = T::SHAPE;
}

/// The fallback for a type that is not [`Shaped`].
pub trait UnknownShape {
    /// A shape that no declared member admits.
    const SHAPE: Shape = Shape::UNKNOWN;
}

impl<T> UnknownShape for ShapeOf<T> {}

/// A type whose JSON is known.
pub trait Shaped {
    /// How it is written.
    const SHAPE: Shape;
}

macro_rules! shaped {
    (@generic $shape:expr, [$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> Shaped for $type {
            const SHAPE: Shape = $shape;
        }
    };
    ($shape:expr => $($type:ty),*) => {$(
        impl Shaped for $type {
            const SHAPE: Shape = $shape;
        }
    )*};
    ($shape:expr, $generics:tt => $($type:ty),*) => { $(shaped!(@generic $shape, $generics $type);)* };
}

shaped!(Shape::scalar("string") => str, String, Cow<'_, str>, char, TraceId);
shaped!(Shape::scalar("integer") => u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
shaped!(Shape::scalar("integer") => NonZero<u8>, NonZero<u16>, NonZero<u32>, NonZero<u64>, NonZero<usize>);
shaped!(Shape::scalar("number") => f32, f64);
shaped!(Shape::scalar("boolean") => bool);
shaped!(T::SHAPE, [T: Shaped + ?Sized] => &T, Box<T>, Arc<T>);
shaped!(T::SHAPE.list(), [T: Shaped] => [T], Vec<T>, VecDeque<T>, BTreeSet<T>);
shaped!(T::SHAPE.list(), [T: Shaped, const N: usize] => [T; N]);
shaped!(Shape { is_optional: true, ..T::SHAPE }, [T: Shaped] => Option<T>);

/// A message put together in a constant, where `format!` is not available.
pub struct Refusal {
    text: [u8; 512],
    len: usize,
}

impl Refusal {
    const fn when(is_refused: bool, mut parts: &[&str]) -> Option<Self> {
        if !is_refused {
            return None;
        }
        let mut this = Self { text: [0; 512], len: 0 };
        while let [part, rest @ ..] = parts {
            if let Some((room, _)) = this.text.split_at_mut(this.len).1.split_at_mut_checked(part.len()) {
                room.copy_from_slice(part.as_bytes());
                this.len += part.len();
            }
            parts = rest;
        }
        Some(this)
    }

    /// The message.
    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.text.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }
}

const fn contains(mut names: &[&str], name: &str) -> bool {
    while let [first, rest @ ..] = names {
        if equal(first, name) {
            return true;
        }
        names = rest;
    }
    false
}

/// `==`, which a constant cannot call.
pub(crate) const fn equal(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}
