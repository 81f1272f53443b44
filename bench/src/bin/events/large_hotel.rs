//! A hotel with 1,000 rooms, its past, and a server for it.

use hephkit::webhook::Signer;
use serde_json::{Value, json};

use crate::hotels::SOURCES;
use crate::serve::{configure, producer_of, request};
use crate::workplace::Workplace;

pub const ROOMS: i64 = 1000;
pub const PATH: &str = "/v1/tenants/brand_0/properties/hotel_000";
pub const TODAY: &str = "2026-03-01";
/// Two fifths of the rooms get a new guest each day.
pub const ARRIVALS: i64 = ROOMS * 2 / 5;

const TOKEN: &str = "the-token-of-the-benchmark";
/// The start of [`TODAY`], in hours since the epoch.
const MIDNIGHT: i64 = 1_772_323_200 / 3600;

pub struct LargeHotel {
    pub workplace: Workplace,
    signers: [Signer; 4],
    /// How many events have been made. Each is a millisecond later than the last one of its hour.
    count: i64,
}

fn time(hour: i64, milliseconds: i64) -> String {
    jiff::Timestamp::from_millisecond((MIDNIGHT + hour) * 3_600_000 + milliseconds).expect("a time").to_string()
}

impl LargeHotel {
    pub fn new() -> Self {
        let workplace = Workplace::with_streams(&[]);
        let signers = configure(&workplace, |_| None);
        let config = std::fs::read(workplace.path("serve.yaml")).expect("the configuration");
        let mut config: Value = serde_json::from_slice(&config).expect("JSON");
        config["readers"] = json!({ "desk": { "token": { "file": "desk.token" }, "tenants": ["brand_0"] } });
        workplace.write("serve.yaml", config.to_string());
        workplace.write("desk.token", TOKEN);
        Self { workplace, signers, count: 0 }
    }

    /// `producer` is an index into [`SOURCES`], and `hour` counts from the start of today.
    fn event(&mut self, producer: usize, hour: i64, kind: &str, data: Value) -> String {
        self.count += 1;
        let time = time(hour, self.count);
        format!(
            r#"{{"specversion":"1.0","datacontenttype":"application/json","hosschemaversion":"0.1","id":"e{}","source":"{}","type":"{kind}","time":"{time}","hosrecordedat":"{time}","hostenant":"brand_0","hosproperty":"hotel_000","hospropertytimezone":"Europe/Lisbon","hossubjects":"property:hotel_000","data":{data}}}"#,
            self.count, SOURCES[producer]
        ) + "\n"
    }

    fn plan(&mut self, stay: &str, first_day: i64, last_day: i64) -> String {
        let data = json!({
            "stay_id": stay, "reservation_id": format!("r{stay}"),
            "planned_arrival_at": time(first_day * 24 + 15, 0), "planned_departure_at": time(last_day * 24 + 11, 0),
        });
        self.event(0, first_day * 24 - 48, "stay.expected", data)
    }

    pub fn housekeeping(&mut self, room: i64, status: &str) -> String {
        let data = json!({
            "unit_id": room.to_string(), "dimension": "housekeeping", "current": status, "authority_source": SOURCES[1],
        });
        self.event(1, 9, "unit.status_changed", data)
    }

    /// Work on one afternoon. If it is today, it puts the room's next guest at risk.
    pub fn repair(&mut self, room: i64, day: i64) -> String {
        let data = json!({
            "maintenance_id": format!("m{room}_{day}"), "unit_id": room.to_string(),
            "starts_at": time(day * 24 + 12, 0), "ends_at": time(day * 24 + 18, 0),
            "statuses": { "maintenance": "out_of_service" },
        });
        self.event(2, day * 24 + 9, "unit.maintenance_scheduled", data)
    }

    pub fn repair_called_off(&mut self, room: i64) -> String {
        let data = json!({ "maintenance_id": format!("m{room}_0"), "unit_id": room.to_string() });
        self.event(2, 9, "unit.maintenance_cancelled", data)
    }

    /// The stays of the days before today, and a repair of each room a year.
    pub fn history(&mut self, days: i64) -> String {
        let mut lines = String::new();
        for day in -days - 3..-3 {
            for number in 0..ARRIVALS {
                let stay =
                    format!("s{:08x}", (day * ARRIVALS + number).cast_unsigned().wrapping_mul(2_654_435_761) as u32);
                let room = (day * ARRIVALS + number).rem_euclid(ROOMS).to_string();
                lines += &self.plan(&stay, day, day + 2);
                lines += &self.event(0, day * 24 + 58, "stay.checked_out", json!({ "stay_id": stay, "unit_id": room }));
            }
            for room in (day.rem_euclid(365)..ROOMS).step_by(365) {
                lines += &self.repair(room, day);
            }
        }
        lines
    }

    /// The hotel at its busiest, in mid-morning. Of the rooms that get a new guest, a third are still occupied, a third
    /// are dirty and a third are clean.
    pub fn this_morning(&mut self) -> Vec<String> {
        let mut events = Vec::new();
        for room in 0..ROOMS {
            let resident = json!({ "stay_id": format!("resident{room}"), "unit_id": room.to_string() });
            events.push(self.plan(&format!("resident{room}"), -2, i64::from(room >= ARRIVALS)));
            events.push(self.event(0, -30, "stay.checked_in", resident.clone()));
            events.push(self.housekeeping(room, if room % 3 == 0 { "clean" } else { "dirty" }));
            if room < ARRIVALS {
                let stay = format!("guest{room}");
                events.push(self.plan(&stay, 0, 2));
                let assignment = json!({ "stay_id": stay, "unit_id": room.to_string(), "previous_unit_id": null });
                events.push(self.event(0, 7, "stay.unit_assigned", assignment));
                events.extend((room % 3 != 2).then(|| self.event(0, 8, "stay.checked_out", resident)));
            }
        }
        events
    }

    pub fn post(&self, event: &str) -> Vec<u8> {
        let producer = producer_of(event.as_bytes());
        request(producer, &self.signers[producer], "application/json", event.as_bytes())
    }
}

pub fn get(path: &str) -> Vec<u8> {
    format!("GET {PATH}/{path} HTTP/1.1\r\nhost: hos\r\nauthorization: Bearer {TOKEN}\r\n\r\n").into()
}
