//! Logs, spans and metrics: one trace id throughout, and no personal data.

mod capture;
mod causes;
mod collector;
mod exports;
mod logs;
mod metrics;
mod names;
mod process;
mod redaction;
mod requests;
mod stdout;

use hephkit::AttributeKey;

const TRACE_ID: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
const TRACEPARENT: &str = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";

/// The personal value that must turn up nowhere.
const ADA: &str = "ada@example.com";

/// A team's own registry.
#[derive(Clone, Copy)]
enum Hotel {
    GuestEmail,
    RoomNumber,
}

const HOTEL: &[Hotel] = Hotel::ALL;

impl AttributeKey for Hotel {
    const ALL: &[Self] = &[Self::GuestEmail, Self::RoomNumber];

    fn name(self) -> &'static str {
        ["guest.email", "room.number"][self as usize]
    }

    fn is_pii(self) -> bool {
        matches!(self, Self::GuestEmail)
    }
}
