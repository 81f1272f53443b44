//! Which types may be shown in a problem's `detail` (heph-spec 1.7).

use std::num::NonZero;

/// A type whose text can hold no stack trace, SQL, path, secret or personal data.
///
/// `#[derive(Problem)]` interpolates only such fields into `detail`. Numbers, money, generated codes and, with
/// their crate's feature, UUIDs and times qualify. Strings, paths and errors do not.
///
/// A type of your own opts in with an empty impl:
///
/// ```
/// struct InvoiceNumber(u64);
///
/// impl hephkit_core::CallerSafe for InvoiceNumber {}
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not known to be safe to show to a caller",
    label = "`detail` would send this field",
    note = "if it can hold no secret, path or personal data, mark the field `#[problem(safe)]`, or implement `CallerSafe` for its type"
)]
pub trait CallerSafe {}

macro_rules! caller_safe {
    ($($type:ty)*) => { $(#[diagnostic::do_not_recommend] impl CallerSafe for $type {})* };
}

macro_rules! caller_safe_integers {
    ($($type:ty)*) => { caller_safe!($($type NonZero<$type>)*); };
}

caller_safe_integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
caller_safe!(f32 f64 bool std::time::Duration http::StatusCode super::TraceId);

#[diagnostic::do_not_recommend]
impl<T: CallerSafe + ?Sized> CallerSafe for &T {}

#[diagnostic::do_not_recommend]
impl<T: CallerSafe + ?Sized> CallerSafe for Box<T> {}
