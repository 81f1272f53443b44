//! A seeded stream from a group of 200 hotels, as a consumer would get it: with duplicates and late events.

use std::sync::LazyLock;

use fastrand::Rng;
use serde_json::{Value, json};

pub const SMALL: usize = 100_000;
pub const LARGE: usize = 1_000_000;

/// A little over [`LARGE`] lines, in the order of delivery.
pub static STREAM: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| days(HOTELS, 25));

pub const HOTELS: usize = 200;
pub const BRANDS: usize = 5;
const UNITS: usize = 50;
const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
/// 2026-03-01T00:00:00Z.
const START: i64 = 1_772_323_200;

const PMS: &str = "urn:example:pms";
const HOUSEKEEPING: &str = "https://housekeeping.example.com/hos";
const MAINTENANCE: &str = "urn:example:maintenance";
const MESSAGING: &str = "urn:example:messaging";

pub const SOURCES: [&str; 4] = [PMS, HOUSEKEEPING, MAINTENANCE, MESSAGING];

/// The manifests of the four producers, as JSON.
pub fn manifests() -> Vec<String> {
    let owns =
        |types: &str| Vec::from_iter(types.split(' ').map(|kind| json!({ "type": kind, "authoritative": true })));
    let status = |dimensions: &[&str], authoritative: bool| {
        vec![
            json!({ "type": "unit.status_changed", "dimensions": dimensions, "authoritative": authoritative, "snapshot": true }),
        ]
    };
    let manifest = |producer: &str, role: &str, events: &[Vec<Value>]| {
        json!({
            "hosmanifestversion": "0.1", "producer": producer, "name": role, "organization": { "name": "Example" },
            "system_role": role, "property_ids": Vec::from_iter((0..HOTELS).map(|hotel| format!("hotel_{hotel:03}"))),
            "events": events.concat(),
            "delivery": { "mechanisms": ["webhook"], "guarantee": "at-least-once", "ordering": "none" },
            "replay": { "supported": true, "window_days": 30, "format": "jsonl" }, "retention": { "event_days": 90 },
            "limitations": ["Synthetic."],
        })
        .to_string()
    };
    let bookings = owns("reservation.created reservation.updated reservation.cancelled stay.expected");
    let stays = owns("stay.unit_assigned stay.unit_unassigned stay.checked_in stay.check_in_reverted stay.checked_out");
    vec![
        manifest(
            PMS,
            "pms",
            &[bookings, stays, status(&["occupancy", "commercial"], true), status(&["housekeeping"], false)],
        ),
        manifest(
            HOUSEKEEPING,
            "housekeeping",
            &[owns("housekeeping.task.created housekeeping.task.completed"), status(&["housekeeping"], true)],
        ),
        manifest(
            MAINTENANCE,
            "maintenance",
            &[owns("unit.maintenance_scheduled unit.maintenance_cancelled"), status(&["maintenance"], true)],
        ),
        manifest(MESSAGING, "messaging", &[owns("guest.message.received")]),
    ]
}

/// The events of that many hotels over that many days, as lines in the order of delivery. A hotel sends some 220 a day.
pub fn days(hotels: usize, days: i64) -> Vec<Vec<u8>> {
    let mut group = Group { rng: Rng::with_seed(1), hotel: 0, end: days * DAY, sent: 0, lines: Vec::new() };
    for hotel in 0..hotels {
        group.hotel = hotel;
        (0..UNITS).for_each(|unit| group.fill_unit(&format!("unit_{}", 101 + unit), days));
    }
    group.lines.sort_by_key(|(delivered, _)| *delivered);
    group.lines.into_iter().map(|(_, line)| line.into_bytes()).collect()
}

struct Group {
    rng: Rng,
    hotel: usize,
    end: i64,
    sent: u64,
    /// Each line, with the second of its delivery.
    lines: Vec<(i64, String)>,
}

fn time(second: i64) -> String {
    jiff::Timestamp::from_second(START + second).expect("a time in 2026").to_string()
}

impl Group {
    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn id(&mut self, kind: &str) -> String {
        format!("{kind}_{:012x}", self.rng.u64(..1 << 48))
    }

    /// Stays follow one another in the unit, from before the stream begins until after it ends.
    fn fill_unit(&mut self, unit: &str, days: i64) {
        let mut day = self.rng.i64(-4..0);
        while day < days + 7 {
            let nights = self.rng.i64(1..=4);
            self.stay(unit, day * DAY, (day + nights) * DAY);
            day += nights + i64::from(self.chance(40));
        }
    }

    fn stay(&mut self, unit: &str, first_day: i64, last_day: i64) {
        let [reservation, stay, guest] = ["res", "stay", "guest"].map(|kind| self.id(kind));
        let booking = format!("reservation:{reservation} guest:{guest}");
        let placed = format!("stay:{stay} unit:{unit}");
        let in_unit = format!(r#""stay_id":"{stay}","unit_id":"{unit}""#);

        // Every stay's booking is in the stream, also that of a guest who arrives on its first day.
        let booked = self.rng.i64((first_day - 7 * DAY).max(0)..first_day.max(0) + 6 * HOUR);
        let arrival = time(first_day + 14 * HOUR);
        let departure = time(last_day + 10 * HOUR);
        let reference = format!(
            r#"{{"source_system":"{PMS}","id_type":"confirmation_number","source_id":"{}"}}"#,
            self.rng.u32(..)
        );
        let dates = format!(r#""planned_arrival_date":"{arrival:.10}","planned_departure_date":"{departure:.10}""#);
        let data = format!(
            r#""reservation_id":"{reservation}","status":"confirmed",{dates},"guest_id":"{guest}","external_refs":[{reference}]"#
        );
        self.send(PMS, booked, "reservation.created", &booking, &data);
        let times = format!(r#""planned_arrival_at":"{arrival}","planned_departure_at":"{departure}""#);
        let data = format!(r#""stay_id":"{stay}","reservation_id":"{reservation}","guest_id":"{guest}",{times}"#);
        self.send(PMS, booked, "stay.expected", &format!("stay:{stay} {booking}"), &data);
        if self.chance(15) {
            let data = format!(r#""reservation_id":"{reservation}","changed_fields":["status"],"status":"confirmed""#);
            self.send(PMS, booked + HOUR, "reservation.updated", &booking, &data);
        }
        if self.chance(8) {
            let data = format!(r#""reservation_id":"{reservation}","reason":"guest_request""#);
            return self.send(PMS, booked + 2 * HOUR, "reservation.cancelled", &booking, &data);
        }

        let morning = first_day + self.rng.i64(6 * HOUR..8 * HOUR);
        let assigned = format!(r#"{in_unit},"previous_unit_id":null"#);
        self.send(PMS, morning, "stay.unit_assigned", &placed, &assigned);
        if self.chance(4) {
            self.send(PMS, morning + MINUTE, "stay.unit_unassigned", &placed, &in_unit);
            self.send(PMS, morning + HOUR, "stay.unit_assigned", &placed, &assigned);
        }
        if self.chance(30) {
            let (kind, hour) = if self.chance(30) { ("early_arrival", 11) } else { ("late_arrival", 20) };
            let signal = format!(
                r#"{{"kind":"{kind}","expected_arrival_at":"{}","confidence":0.9}}"#,
                time(first_day + hour * HOUR)
            );
            let message = self.id("msg");
            let data = format!(
                r#""message_id":"{message}","channel":"sms","stay_id":"{stay}","sensitivity":"confidential","signals":[{signal}]"#
            );
            self.send(
                MESSAGING,
                morning + HOUR,
                "guest.message.received",
                &format!("message:{message} stay:{stay}"),
                &data,
            );
        }
        if self.chance(2) {
            self.repair(unit, morning);
        }

        let arrived = first_day + self.rng.i64(14 * HOUR..22 * HOUR);
        if self.chance(1) {
            self.send(PMS, arrived - 9 * MINUTE, "stay.checked_in", &placed, &in_unit);
            self.send(PMS, arrived - 5 * MINUTE, "stay.check_in_reverted", &placed, &in_unit);
        }
        self.send(PMS, arrived, "stay.checked_in", &placed, &in_unit);
        self.status(PMS, arrived, unit, "occupancy", "occupied");
        let left = last_day + self.rng.i64(6 * HOUR..10 * HOUR);
        self.send(PMS, left, "stay.checked_out", &placed, &in_unit);
        self.status(PMS, left, unit, "occupancy", "vacant");
        self.clean(unit, left);
    }

    fn clean(&mut self, unit: &str, left: i64) {
        let task = self.id("task");
        let done = left + self.rng.i64(HOUR..3 * HOUR);
        let subjects = format!("task:{task} unit:{unit}");
        let data = format!(r#""task_id":"{task}","unit_id":"{unit}","task_type":"cleaning""#);
        self.status(HOUSEKEEPING, left + MINUTE, unit, "housekeeping", "dirty");
        self.send(
            HOUSEKEEPING,
            left + MINUTE,
            "housekeeping.task.created",
            &subjects,
            &format!(r#"{data},"priority":"normal""#),
        );
        self.send(HOUSEKEEPING, done, "housekeeping.task.completed", &subjects, &data);
        self.status(HOUSEKEEPING, done, unit, "housekeeping", "clean");
        self.status(PMS, done + 5 * MINUTE, unit, "housekeeping", "clean");
        if self.chance(50) {
            self.status(HOUSEKEEPING, done + 30 * MINUTE, unit, "housekeeping", "inspected");
        }
    }

    fn repair(&mut self, unit: &str, found: i64) {
        let subjects = format!("unit:{unit}");
        let window = format!(r#""maintenance_id":"{}","unit_id":"{unit}""#, self.id("mnt"));
        let start = time(found);
        let end = time(found + 9 * HOUR);
        let data = format!(
            r#"{window},"starts_at":"{start}","ends_at":"{end}","statuses":{{"maintenance":"out_of_service"}}"#
        );
        self.send(MAINTENANCE, found, "unit.maintenance_scheduled", &subjects, &data);
        self.status(MAINTENANCE, found, unit, "maintenance", "out_of_service");
        self.status(MAINTENANCE, found + 4 * HOUR, unit, "maintenance", "operational");
        if self.chance(50) {
            self.send(MAINTENANCE, found + 4 * HOUR, "unit.maintenance_cancelled", &subjects, &window);
        }
    }

    fn status(&mut self, source: &str, second: i64, unit: &str, dimension: &str, value: &str) {
        let data = format!(
            r#""unit_id":"{unit}","dimension":"{dimension}","current":"{value}","authority_source":"{source}""#
        );
        self.send(source, second, "unit.status_changed", &format!("unit:{unit}"), &data);
    }

    /// One event in twenty is hours late, and one in twenty comes twice.
    fn send(&mut self, source: &str, second: i64, kind: &str, subjects: &str, data: &str) {
        if !(0..self.end).contains(&second) {
            return;
        }
        self.sent += 1;
        // One producer's ids are random, as UUIDs are. The others' rise with time.
        let id = if source == HOUSEKEEPING {
            format!("{:032x}", self.rng.u128(..))
        } else {
            format!("{second:08}-{}", self.sent)
        };
        let occurred = time(second);
        let tenant = self.hotel % BRANDS;
        let hotel = self.hotel;
        let line = format!(
            concat!(
                r#"{{"specversion":"1.0","id":"{}","source":"{}","type":"{}","time":"{occurred}","#,
                r#""datacontenttype":"application/json","hosschemaversion":"0.1","hosrecordedat":"{}","#,
                r#""hostenant":"brand_{}","hosproperty":"hotel_{:03}","hospropertytimezone":"Europe/Lisbon","#,
                r#""hosbusinessdate":"{occurred:.10}","hossubjects":"{}","data":{{{}}}}}"#,
                "\n"
            ),
            id,
            source,
            kind,
            time(second + 1),
            tenant,
            hotel,
            subjects,
            data,
            occurred = occurred
        );
        let delivered = second + if self.chance(5) { self.rng.i64(0..6 * HOUR) } else { self.rng.i64(0..5) };
        if self.chance(5) {
            self.lines.push((delivered + self.rng.i64(0..HOUR), line.clone()));
        }
        self.lines.push((delivered, line));
    }
}
