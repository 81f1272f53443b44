//! Rules that the derive has the compiler evaluate in constants. Each gives the reason to refuse, if there is one.

use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};
use std::marker::PhantomData;
use std::num::NonZero;
use std::sync::Arc;

use crate::problem::response::BODY_HEADERS;
use crate::problem::{RESERVED_MEMBERS, TraceId};
use crate::{Member, MemberType};

/// An extension member cannot take the name of a standard one.
pub const fn member_name(name: &str) -> Option<ConstMessage> {
    let reason = "` is a member of every problem; give this one another name: `extension = \"...\"`";
    ConstMessage::when(contains(&RESERVED_MEMBERS, name), &["`", name, reason])
}

/// A header cannot describe the body.
pub const fn header_name(name: &str) -> Option<ConstMessage> {
    ConstMessage::when(
        contains(&BODY_HEADERS, name),
        &["`", name, "` describes the body, which is the problem; remove it"],
    )
}

/// A header that the code promises is among those `sent`.
pub const fn promised_header(name: &str, mut sent: &[&str]) -> Option<ConstMessage> {
    while let [first, rest @ ..] = sent {
        if first.eq_ignore_ascii_case(name) {
            return None;
        }
        sent = rest;
    }
    let fix = "`; add a field marked `#[problem(header = \"";
    ConstMessage::when(true, &["this code promises the header `", name, fix, name, "\")]`"])
}

/// A required member is among the `fields`.
pub const fn member_presence(member: &Member, fields: &[&str]) -> Option<ConstMessage> {
    let fix = "); add a field of that name marked `#[problem(extension)]`";
    ConstMessage::when(
        member.is_required() && !contains(fields, member.name()),
        &["this code requires the member `", member.name(), "` (", member.type_name(), fix],
    )
}

/// The field of this member can hold its type, and is an `Option` only if the member may be absent.
pub const fn member_type(member: &Member, field: &str, shape: Shape) -> Option<ConstMessage> {
    if !equal(member.name(), field) {
        return None;
    }
    if shape.can_fill(member.value_type()) {
        let is_refused = member.is_required() && shape.is_optional;
        return ConstMessage::when(is_refused, &["the member `", field, "` is required; remove the `Option`"]);
    }
    let example = match Shape::of(member.value_type()).item {
        Some(MemberType::Integer) => "i64",
        Some(MemberType::Number) => "f64",
        Some(MemberType::Boolean) => "bool",
        Some(MemberType::Money) => "Money",
        Some(MemberType::Values(_) | MemberType::Object(_)) => "member_types::...",
        _ => "String",
    };
    let (open, close) = match member.value_type() {
        MemberType::List(_) => ("Vec<", ">`"),
        MemberType::String => ("", "`, or add `as_string` to send its `Display`"),
        _ => ("", "`"),
    };
    let fix = "; write a type such as `";
    ConstMessage::when(true, &["the registry types `", field, "` as ", member.type_name(), fix, open, example, close])
}

/// The JSON that a Rust type is written as, in the registry's terms.
#[derive(Clone, Copy)]
pub struct Shape {
    /// What is inside all the lists, or `None` for a type that the runtime does not know.
    item: Option<MemberType>,
    lists: usize,
    is_optional: bool,
}

impl Shape {
    const UNKNOWN: Self = Self { item: None, lists: 0, is_optional: false };

    /// The shape of a type that is always written as `value_type`.
    pub const fn of(value_type: MemberType) -> Self {
        match value_type {
            MemberType::List(item) => Self::of(*item).list(),
            item => Self { item: Some(item), ..Self::UNKNOWN },
        }
    }

    const fn list(self) -> Self {
        // No member's list holds `null`, so a list of options is given a depth that nothing declares.
        let lists = if self.is_optional { usize::MAX } else { self.lists.saturating_add(1) };
        Self { item: self.item, lists, is_optional: false }
    }

    /// Whether a value of this shape may be one of the `declared` type. What only the value can tell, such as whether
    /// a `String` is a date, is checked when the problem is made.
    const fn can_fill(self, declared: MemberType) -> bool {
        use MemberType::{Boolean, Date, Integer, Money, Number, Object, String, Timestamp, Uri, Uuid, Values};

        let declared = Self::of(declared);
        let Some(item) = self.item else {
            // It may be a list or an `Option` too: a type is known only if all that is inside it is.
            return matches!(declared.item, Some(Date | Timestamp | Uri | Uuid | Values(_) | Object(_)));
        };
        let is_alike = match (declared.item, item) {
            (Some(String), String | Values(_))
            | (Some(Integer), Integer)
            | (Some(Number), Integer | Number)
            | (Some(Boolean), Boolean)
            | (Some(Money), Money)
            | (Some(Date | Timestamp | Uri | Uuid | Values(_)), String) => true,
            (Some(Values(allowed)), Values(given)) => contains_all(allowed, given),
            (Some(Object(declared)), Object(given)) => have_same_names(declared, given),
            _ => false,
        };
        is_alike && self.lists == declared.lists
    }
}

const fn contains_all(allowed: &[&str], mut given: &[&str]) -> bool {
    while let [first, rest @ ..] = given {
        if !contains(allowed, first) {
            return false;
        }
        given = rest;
    }
    true
}

const fn have_same_names(mut declared: &[Member], mut given: &[Member]) -> bool {
    while let ([one, declared_rest @ ..], [other, given_rest @ ..]) = (declared, given) {
        if !equal(one.name(), other.name()) {
            return false;
        }
        declared = declared_rest;
        given = given_rest;
    }
    declared.is_empty() && given.is_empty()
}

/// `ShapeOf::<T>::SHAPE` is the shape of any type: an inherent constant hides that of [`UnknownShape`].
pub struct ShapeOf<T>(PhantomData<T>);

impl<T: Shaped> ShapeOf<T> {
    /// The shape of `T`.
    pub const SHAPE: Shape = T::SHAPE;
}

/// The fallback for a type that is not [`Shaped`].
pub trait UnknownShape {
    /// A shape of which nothing is known.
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

shaped!(Shape::of(MemberType::String) => str, String, Cow<'_, str>, char, TraceId);
shaped!(Shape::of(MemberType::Integer) => u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
shaped!(Shape::of(MemberType::Integer) => NonZero<u8>, NonZero<u16>, NonZero<u32>, NonZero<u64>, NonZero<usize>);
shaped!(Shape::of(MemberType::Number) => f32, f64);
shaped!(Shape::of(MemberType::Boolean) => bool);
shaped!(T::SHAPE, [T: Shaped + ?Sized] => &T, Box<T>, Arc<T>);
shaped!(T::SHAPE.list(), [T: Shaped] => [T], Vec<T>, VecDeque<T>, BTreeSet<T>);
shaped!(T::SHAPE.list(), [T: Shaped, const N: usize] => [T; N]);
shaped!(Shape { is_optional: true, ..T::SHAPE }, [T: Shaped] => Option<T>);

/// A message put together in a constant, where `format!` is not available.
pub struct ConstMessage {
    text: [u8; 512],
    len: usize,
}

impl ConstMessage {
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
    let mut a = a.as_bytes();
    let mut b = b.as_bytes();
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}
