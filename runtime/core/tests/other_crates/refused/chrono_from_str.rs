use hephkit::Closed;

type Moment = chrono::DateTime<chrono::Utc>;

#[derive(Closed)]
struct Stay {
    #[closed(from_str)]
    booked: Moment,
    #[closed(from_str)]
    arrival: Option<chrono::NaiveDateTime>,
    #[closed(from_str)]
    day: chrono::NaiveDate,
}

fn main() {}
