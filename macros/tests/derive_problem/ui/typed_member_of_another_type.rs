use acme::ErrorCode;
use acme::member_types::{Hold409Alternatives, Hold409Floor};
use hephkit::{Money, Problem};

#[derive(Problem)]
enum Failure {
    #[problem(code = ErrorCode::Hold409, header("Retry-After", "60"))]
    NoDate(#[problem(extension = "room")] i64, #[problem(extension = "until")] Money),
    #[problem(code = ErrorCode::Hold409, header("Retry-After", "60"))]
    OtherValues {
        #[problem(extension)]
        room: i64,
        #[problem(extension)]
        until: String,
        #[problem(extension)]
        reason: Hold409Floor,
    },
    #[problem(code = ErrorCode::Hold409, header("Retry-After", "60"))]
    NoMoney {
        #[problem(extension)]
        room: i64,
        #[problem(extension)]
        until: String,
        #[problem(extension)]
        fee: f64,
    },
    #[problem(code = ErrorCode::Hold409, header("Retry-After", "60"))]
    NoList {
        #[problem(extension)]
        room: i64,
        #[problem(extension)]
        until: String,
        #[problem(extension)]
        alternatives: Hold409Alternatives,
    },
    #[problem(code = hephkit::ErrorCode::Val422)]
    NoObjects(#[problem(extension = "errors")] Vec<String>),
}

fn main() {}
