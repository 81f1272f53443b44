use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, io};

use hephkit::{CallerSafe, Currency, ErrorCode, Money, Problem};
use serde_json::json;

use crate::body;

struct Room(u16);

impl CallerSafe for Room {}

impl fmt::Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "room {}", self.0)
    }
}

#[derive(Problem)]
enum Failure<'a> {
    #[problem(code = ErrorCode::Nf404, detail = "Invoice {number} does not exist.")]
    NoInvoice { number: u64 },
    #[problem(code = ErrorCode::Auth403)]
    Hinted,
    #[problem(code = ErrorCode::Val422, detail = "{1} for {0} is not in {2}; see {3}.")]
    Safe(Room, Money, Currency, ErrorCode),
    #[problem(code = ErrorCode::Val422, detail = "{{{rate:.2}}} {mask:#06x} {wait:?} {rate:>6}")]
    Formatted { rate: f64, mask: u16, wait: Duration },
    #[problem(code = ErrorCode::Val422, detail = "{0} {1:?} {2} {3} {4}")]
    Marked(
        #[problem(safe)] String,
        #[problem(safe)] &'a str,
        #[problem(safe)] PathBuf,
        #[problem(safe)] &'a Path,
        #[problem(safe)] io::Error,
    ),
    #[problem(code = ErrorCode::Val422, detail = "Write {{name}}.")]
    Braces,
    #[problem(transparent)]
    Kit(Problem),
    #[problem(transparent)]
    Nested { inner: Slow },
}

#[derive(Problem)]
#[problem(code = ErrorCode::Rate429, detail = "Slow down.")]
struct Slow;

fn detail(failure: Failure) -> String {
    Problem::from(failure).detail().to_owned()
}

#[test]
fn status_and_title_come_from_the_registry() {
    let expected = json!({
        "type": "https://hephkit.dev/errors/HEPH-NF-404",
        "title": "Resource not found",
        "status": 404,
        "detail": "Invoice 7 does not exist.",
        "code": "HEPH-NF-404",
    });
    assert_eq!(body(Failure::NoInvoice { number: 7 }), expected);
}

#[test]
fn without_a_detail_the_hint_is_sent() {
    assert_eq!(detail(Failure::Hinted), ErrorCode::Auth403.detail_hint());
}

#[test]
fn money_codes_and_types_that_opt_in_need_no_mark() {
    let failure = Failure::Safe(Room(12), Money::new(1999, Currency::Usd), Currency::Eur, ErrorCode::Money409);
    assert_eq!(detail(failure), "USD 19.99 for room 12 is not in EUR; see HEPH-MONEY-409.");
}

#[test]
fn placeholders_format_as_in_the_standard_library() {
    let failure = Failure::Formatted { rate: 0.5, mask: 255, wait: Duration::from_secs(3) };
    assert_eq!(detail(failure), "{0.50} 0x00ff 3s    0.5");
    assert_eq!(detail(Failure::Braces), "Write {name}.");
}

#[test]
fn strings_paths_and_errors_are_shown_once_marked() {
    let failure = Failure::Marked("{a}".into(), "b", "c.txt".into(), Path::new("d.txt"), io::Error::other("e"));
    assert_eq!(detail(failure), "{a} \"b\" c.txt d.txt e");
}

#[test]
fn transparent_sends_the_problem_of_its_field() {
    let inner = Problem::new(ErrorCode::Db503).with_extension("n", 1);
    assert_eq!(body(Failure::Kit(inner.clone())), body(inner));
    assert_eq!(body(Failure::Nested { inner: Slow }), body(Problem::new(ErrorCode::Rate429).with_detail("Slow down.")));
}
