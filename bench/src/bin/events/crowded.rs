//! One unit whose guests never check in, so that all of its stays remain expected.

use hephkit_bench::{Figure, Row, best_of, grouped, time_and_peak_of};
use serde_json::{Value, json};

use crate::hotels::SOURCES;
use crate::workplace::Workplace;

const STAYS: usize = 1000;

pub fn rows() {
    let workplace = Workplace::with_streams(&[]);
    let time = |stays: usize| {
        workplace.write(&format!("{stays}.jsonl"), String::from_iter((0..stays).flat_map(day)));
        time_and_peak_of(workplace.consume("ingest", stays).args(["--store", &workplace.fresh_sqlite("hos.db")]))[0]
    };
    let [fewer, more] = best_of(3, || [time(STAYS), time(2 * STAYS)]);
    Row::new(format!("`hos ingest` of {} stays and as many windows in one unit", grouped(2 * STAYS)), more)
        .against(format!("four times {}", grouped(STAYS)), Figure::Seconds(4.0 * fewer.value()))
        .target(1.0)
        .print();
}

/// The lines of one day: some maintenance, a stay, and a cleaning.
fn day(number: usize) -> Vec<String> {
    let [pms, housekeeping, maintenance, _] = SOURCES;
    let at =
        |hour: usize| jiff::Timestamp::from_second(((24 * number + hour) * 3600) as i64).expect("a time").to_string();
    let stay = format!("stay_{number}");
    let status = |current| json!({ "unit_id": "u", "dimension": "housekeeping", "current": current, "authority_source": housekeeping });
    let window = json!({
        "maintenance_id": format!("window_{number}"), "unit_id": "u", "starts_at": at(1), "ends_at": at(2),
        "statuses": { "maintenance": "out_of_service" },
    });
    let plan = json!({ "stay_id": stay, "reservation_id": stay, "planned_arrival_at": at(15), "planned_departure_at": at(34) });
    let events = [
        (maintenance, "unit.maintenance_scheduled", window),
        (pms, "stay.expected", plan),
        (pms, "stay.unit_assigned", json!({ "stay_id": stay, "unit_id": "u", "previous_unit_id": null })),
        (housekeeping, "unit.status_changed", status("dirty")),
        (housekeeping, "unit.status_changed", status("clean")),
    ];
    let line = |(hour, (source, kind, data)): (usize, (&str, &str, Value))| {
        let event = json!({
            "specversion": "1.0", "datacontenttype": "application/json", "hosschemaversion": "0.1",
            "source": source, "id": format!("{number}-{hour}"), "type": kind, "time": at(hour), "hosrecordedat": at(hour),
            "hostenant": "brand_0", "hosproperty": "hotel_000", "hospropertytimezone": "Europe/Oslo",
            "hossubjects": "unit:u", "data": data,
        });
        format!("{event}\n")
    };
    events.into_iter().enumerate().map(line).collect()
}
