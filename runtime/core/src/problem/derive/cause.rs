//! Finds out, without a bound, whether a value is an error.
//!
//! Method lookup takes the first impl that applies as it peels references off `&&&&&Probe<T>`. It ignores lifetimes,
//! so for a type that may not be `'static` the derive starts at `&&Probe<T>`. From there lookup, which may also add one
//! reference, reaches the tiers that keep only text and neither of those that would box the value.

use std::marker::PhantomData;

/// Stands for the type of a value.
pub struct Probe<T>(PhantomData<T>);

impl<T> Probe<T> {
    /// The probe for the type of this value.
    pub fn of(_: &T) -> Self {
        Self(PhantomData)
    }
}

/// The traits whose `try_cause` compete, best first. It gives the value back if that is no error.
pub mod tiers {
    use std::error::Error;
    use std::ops::Deref;

    use super::super::BoxError;
    use super::Probe;
    use crate::problem::response::Chain;

    macro_rules! tier {
        ($(#[$doc:meta])* $name:ident for $probe:ty where [$($bound:tt)*] |$value:ident| $cause:expr) => {
            $(#[$doc])*
            pub trait $name<T> {
                /// The value as a cause.
                fn try_cause(&self, value: T) -> Result<BoxError, T>;
            }

            impl<T: $($bound)*> $name<T> for $probe {
                fn try_cause(&self, $value: T) -> Result<BoxError, T> {
                    $cause
                }
            }
        };
    }

    tier! {
        /// An error that can be kept as it is.
        OwnedErrorTier for &&&&Probe<T> where [Error + Send + Sync + 'static] |error| Ok(Box::new(error))
    }
    tier! {
        /// `Box<dyn Error + Send + Sync>` or `anyhow::Error`. `Into` alone would admit every string.
        BoxedErrorTier for &&&Probe<T> where [AsRef<dyn Error + Send + Sync> + Into<BoxError>] |error| Ok(error.into())
    }
    tier! {
        /// Any other box of an error, such as `Box<dyn Error>`.
        LocalBoxTier for &&Probe<T> where [Deref<Target: Error>] |error| Ok(Chain(&&*error).to_string().into())
    }
    tier! {
        /// An error that borrows or cannot leave its thread, so that only its text can be kept.
        LocalErrorTier for &Probe<T> where [Error] |error| Ok(Chain(&error).to_string().into())
    }
    tier! {
        /// Anything else.
        NoErrorTier for Probe<T> where [Sized] |value| Err(value)
    }
}
