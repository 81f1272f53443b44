//! HOS Events: validation, building and signed manifests.

mod document;
mod event;
mod origin;
mod report;
mod signing;
mod stream;

pub use self::event::Event;
pub use self::origin::Origin;
pub use self::report::{Issue, Report, validate};
pub use self::signing::{PrivateKey, key_set, verify_manifest};
pub use self::stream::validate_stream;
