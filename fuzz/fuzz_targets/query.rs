//! The `Query` extractor beside form_urlencoded, and the closed forms of other crates' types.

#![no_main]

use axum::extract::FromRequestParts;
use futures_util::FutureExt;
use hephkit::Closed;
use hephkit::closed::ClosedOwned;
use hephkit::http::Query;
use hephkit_fuzz::Document;

#[derive(Debug, PartialEq, Closed)]
struct Search {
    #[closed(default)]
    text: Vec<String>,
    count: Option<u64>,
    flag: Option<bool>,
    weight: Option<f64>,
    #[closed(pattern = "^[A-Z][0-9]{1,3}$")]
    room: Option<String>,
    id: Option<uuid::Uuid>,
    link: Option<url::Url>,
    price: Option<rust_decimal::Decimal>,
    at: Option<chrono::DateTime<chrono::Utc>>,
    day: Option<chrono::NaiveDate>,
}

#[derive(Closed)]
struct At<T> {
    at: T,
}

libfuzzer_sys::fuzz_target!(|query: &str| {
    let Ok(request) = http::Request::get(format!("/?{query}")).body(()) else { return };
    let (mut parts, ()) = request.into_parts();
    let query = parts.uri.query().unwrap_or_default().to_owned();
    let values = |wanted| {
        let pairs = form_urlencoded::parse(query.as_bytes());
        Vec::from_iter(pairs.filter(|(name, _)| name == wanted).map(|(_, value)| value.into_owned()))
    };

    match Query::<Search>::from_request_parts(&mut parts, &()).now_or_never().unwrap() {
        Ok(Query(search)) => {
            assert_eq!(search.text, values("text"));
            assert_eq!(Search::from_json(&serde_json::to_vec(&search).unwrap()), Ok(search));
        }
        Err(problem) => assert!(Document::read(&problem.to_json()).is_some()),
    }
    // Only chrono has leap seconds.
    values("at").iter().filter(|text| !text.contains(":60")).for_each(|text| time_libraries_agree(text));
});

/// Their ranges differ, so only those that accept the text are compared.
fn time_libraries_agree(text: &str) {
    fn read<T>(text: &str) -> Option<T>
    where
        At<T>: ClosedOwned,
    {
        At::<T>::from_json(serde_json::json!({ "at": text }).to_string().as_bytes()).ok().map(|it| it.at)
    }
    let nanoseconds = [
        read(text).map(jiff::Timestamp::as_nanosecond),
        read(text).map(time::OffsetDateTime::unix_timestamp_nanos),
        read::<chrono::DateTime<chrono::Utc>>(text)
            .map(|at| i128::from(at.timestamp()) * 1_000_000_000 + i128::from(at.timestamp_subsec_nanos())),
    ];
    let accepted = Vec::from_iter(nanoseconds.into_iter().flatten());
    assert!(accepted.windows(2).all(|pair| pair[0] == pair[1]), "{text}: {nanoseconds:?}");
}
