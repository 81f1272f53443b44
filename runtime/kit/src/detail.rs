use std::fmt::Display;

/// An error's message, which by Rust's convention has no capital and no full stop, as the `detail` of a problem.
pub(crate) fn sentence(message: impl Display) -> String {
    let mut text = format!("{message}.");
    if let Some(initial) = text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    text
}
