//! The axum extractors of closed types. Each rejection is a problem that names what was wrong.

mod body;
mod form;
mod json;
mod path;
mod query;
mod urlencoded;

use std::ops::{Deref, DerefMut};

pub use self::form::Form;
pub use self::json::Json;
pub use self::path::Path;
pub use self::query::Query;

macro_rules! derefs {
    ($($extractor:ident),*) => {$(
        impl<T> Deref for $extractor<T> {
            type Target = T;

            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T> DerefMut for $extractor<T> {
            fn deref_mut(&mut self) -> &mut T {
                &mut self.0
            }
        }
    )*};
}

derefs!(Form, Json, Path, Query);
