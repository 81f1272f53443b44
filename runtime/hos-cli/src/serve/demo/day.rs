//! Generates one day of a hotel with 120 rooms. Times are minutes since its midnight.

use std::ops::Range;

use fastrand::Rng;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use serde_json::{Value, json};

const HOUR: i64 = 60;
const DAY: i64 = 24 * HOUR;
const CHECK_OUT: i64 = 11 * HOUR;
const CHECK_IN: i64 = 15 * HOUR;

pub struct Day {
    noon: ZonedDateTime,
    /// The minute up to which the day has already happened.
    pub now: i64,
}

/// An event, without its envelope.
pub struct Step {
    pub minute: i64,
    pub producer: &'static str,
    pub event_type: &'static str,
    pub data: Value,
}

impl Step {
    pub fn subjects(&self) -> String {
        let subject = |kind| Some(format!("{kind}:{}", self.data[format!("{kind}_id")].as_str()?));
        Vec::from_iter(["reservation", "stay", "unit", "task", "message"].into_iter().filter_map(subject)).join(" ")
    }
}

pub fn minute_of(time: &ZonedDateTime) -> i64 {
    i64::from(time.hour()) * HOUR + i64::from(time.minute())
}

impl Day {
    pub fn around(now: ZonedDateTime) -> Self {
        let noon = now.with().time(jiff::civil::time(12, 0, 0, 0)).build().expect("every day has a noon");
        Self { noon, now: minute_of(&now) }
    }

    pub fn zone(&self) -> &str {
        self.noon.time_zone().iana_name().unwrap_or("UTC")
    }

    /// Counted from noon, so that the hours of the working day are right when the clocks have changed overnight.
    pub fn time(&self, minute: i64) -> Timestamp {
        self.noon.timestamp() + SignedDuration::from_mins(minute - 12 * HOUR)
    }

    /// In order of time.
    pub fn steps(&self) -> Vec<Step> {
        let mut script =
            Script { day: self, random: Rng::with_seed(120), steps: Vec::new(), stays: 4800, latest_due: CHECK_IN };
        let mut rooms = Vec::from_iter((1..=4).flat_map(|floor| (1..=30).map(move |door| format!("{floor}{door:02}"))));
        script.random.shuffle(&mut rooms);
        for (index, room) in rooms.iter().enumerate() {
            // Some troubles have begun before anyone looks, and the others begin while they watch.
            let trouble = self.now + [-95, -40, -12, 6, 20, 45, 70, 100][index % 8];
            script.latest_due = if index < 8 { CHECK_IN + HOUR } else { 21 * HOUR };
            match index {
                0 | 5 => script.late_check_out(room, trouble),
                1 | 6 => script.repair(room, trouble),
                2 | 3 | 4 | 7 | 9 => script.early_guest(room, trouble),
                8 | 10 | 11 => script.disagreement(room, trouble),
                12..=14 => script.assigned_late(room),
                15 | 16 => script.cancellation(room),
                17..=46 => script.turnover(room),
                47..=54 => script.vacant_then_arrival(room),
                55..=66 => script.status(5 * HOUR, "floors", room, "housekeeping", "inspected"),
                _ => drop(script.resident(room, DAY + CHECK_OUT)),
            }
        }
        script.steps.sort_by_key(|step| step.minute);
        script.steps
    }
}

struct Script<'a> {
    day: &'a Day,
    random: Rng,
    steps: Vec<Step>,
    stays: u32,
    /// The latest that a guest is due.
    latest_due: i64,
}

/// The stories, one for each room.
impl Script<'_> {
    fn turnover(&mut self, room: &str) {
        let vacated = self.departure(room, 7 * HOUR..CHECK_OUT + 30);
        let delay = self.random.i64(20..5 * HOUR);
        let ready = self.cleaning(room, vacated + delay);
        let stay = self.booking(Some(room));
        self.arrival(&stay, room, ready);
    }

    fn vacant_then_arrival(&mut self, room: &str) {
        self.status(5 * HOUR, "floors", room, "housekeeping", "inspected");
        let stay = self.booking(Some(room));
        let minute = self.random.i64(10 * HOUR..16 * HOUR);
        self.check_in(minute, &stay, room);
    }

    fn late_check_out(&mut self, room: &str, asked: i64) {
        let resident = self.resident(room, CHECK_OUT);
        self.plan(asked, &resident, -DAY + CHECK_IN..17 * HOUR);
        let stay = self.booking(Some(room));
        self.check_out(asked + 150, &resident, room);
        let ready = self.cleaning(room, asked + 175);
        self.arrival(&stay, room, ready);
    }

    fn repair(&mut self, room: &str, reported: i64) {
        self.status(5 * HOUR, "floors", room, "housekeeping", "clean");
        let stay = self.booking(Some(room));
        let work = format!("W-{room}");
        let window = json!({
            "maintenance_id": work, "unit_id": room, "reason": "repair", "statuses": { "maintenance": "out_of_service" },
            "starts_at": self.text(reported), "ends_at": self.text(19 * HOUR),
        });
        self.push(reported, "works", "unit.maintenance_scheduled", window);
        let cancelled = json!({ "maintenance_id": work, "unit_id": room });
        self.push(reported + 110, "works", "unit.maintenance_cancelled", cancelled);
        self.arrival(&stay, room, reported + 110);
    }

    fn early_guest(&mut self, room: &str, wrote: i64) {
        self.departure(room, 9 * HOUR..CHECK_OUT);
        let stay = self.booking(Some(room));
        let arrives = ((self.day.now + 45) / 15 * 15).min(CHECK_IN - 15);
        let signal = json!({ "kind": "early_arrival", "expected_arrival_at": self.text(arrives) });
        let message = json!({
            "message_id": format!("M-{room}"), "channel": "sms", "stay_id": stay, "sensitivity": "confidential",
            "signals": [signal],
        });
        self.push(wrote, "inbox", "guest.message.received", message);
        let ready = self.cleaning(room, wrote + 55);
        self.check_in(ready + 20, &stay, room);
    }

    /// Reception marks the room clean before housekeeping has been there.
    fn disagreement(&mut self, room: &str, typed: i64) {
        self.departure(room, 7 * HOUR..9 * HOUR);
        self.status(typed, "desk", room, "housekeeping", "clean");
        let ready = self.cleaning(room, typed + 3 * HOUR);
        let stay = self.booking(Some(room));
        self.arrival(&stay, room, ready);
    }

    fn assigned_late(&mut self, room: &str) {
        self.status(5 * HOUR, "floors", room, "housekeeping", "inspected");
        let stay = self.booking(None);
        let minute = self.day.now + self.random.i64(10..2 * HOUR);
        self.assign(minute, &stay, room);
        self.arrival(&stay, room, minute);
    }

    fn cancellation(&mut self, room: &str) {
        self.status(5 * HOUR, "floors", room, "housekeeping", "inspected");
        let stay = self.booking(Some(room));
        let minute = self.random.i64(8 * HOUR..16 * HOUR);
        let data = json!({ "reservation_id": reservation_of(&stay), "reason": "guest_request" });
        self.push(minute, "desk", "reservation.cancelled", data);
    }
}

/// What the stories are made of.
impl Script<'_> {
    /// A guest who came yesterday, and is due out at `leaves`.
    fn resident(&mut self, room: &str, leaves: i64) -> String {
        let stay = self.new_stay();
        self.plan(-2 * DAY, &stay, -DAY + CHECK_IN..leaves);
        self.assign(-DAY + 7 * HOUR, &stay, room);
        self.status(-DAY + 13 * HOUR, "floors", room, "housekeeping", "inspected");
        let minute = -DAY + CHECK_IN + self.random.i64(0..6 * HOUR);
        self.check_in(minute, &stay, room);
        stay
    }

    /// Gives the minute at which the guest leaves.
    fn departure(&mut self, room: &str, between: Range<i64>) -> i64 {
        let stay = self.resident(room, CHECK_OUT);
        let minute = self.random.i64(between);
        self.check_out(minute, &stay, room);
        minute
    }

    /// A guest who is due today.
    fn booking(&mut self, room: Option<&str>) -> String {
        let stay = self.new_stay();
        let booked = -self.random.i64(2 * DAY..20 * DAY);
        let leaves = self.random.i64(1..=4) * DAY + CHECK_OUT;
        let due = CHECK_IN + self.random.i64(0..=self.latest_due - CHECK_IN) / 30 * 30;
        let date =
            |minute| self.day.time(minute).to_zoned_datetime(self.day.noon.time_zone().clone()).date().to_string();
        let reservation = json!({
            "reservation_id": reservation_of(&stay), "status": "confirmed",
            "planned_arrival_date": date(due), "planned_departure_date": date(leaves),
        });
        self.push(booked, "desk", "reservation.created", reservation);
        self.plan(booked, &stay, due..leaves);
        if let Some(room) = room {
            let minute = self.random.i64(6 * HOUR..7 * HOUR);
            self.assign(minute, &stay, room);
        }
        stay
    }

    /// Gives the minute at which the room is ready.
    fn cleaning(&mut self, room: &str, done: i64) -> i64 {
        let task = json!({ "task_id": format!("T-{room}"), "unit_id": room, "task_type": "cleaning" });
        self.push(done, "floors", "housekeeping.task.completed", task);
        self.status(done, "floors", room, "housekeeping", "clean");
        done
    }

    fn arrival(&mut self, stay: &str, room: &str, ready: i64) {
        let minute = ready.max(self.day.now) + self.random.i64(10..5 * HOUR);
        self.check_in(minute, stay, room);
    }

    fn new_stay(&mut self) -> String {
        self.stays += 1;
        format!("S-{}", self.stays)
    }

    fn plan(&mut self, minute: i64, stay: &str, period: Range<i64>) {
        let data = json!({
            "stay_id": stay, "reservation_id": reservation_of(stay),
            "planned_arrival_at": self.text(period.start), "planned_departure_at": self.text(period.end),
        });
        self.push(minute, "desk", "stay.expected", data);
    }

    fn assign(&mut self, minute: i64, stay: &str, room: &str) {
        let data = json!({ "stay_id": stay, "unit_id": room, "previous_unit_id": null });
        self.push(minute, "desk", "stay.unit_assigned", data);
    }

    fn check_in(&mut self, minute: i64, stay: &str, room: &str) {
        self.push(minute, "desk", "stay.checked_in", json!({ "stay_id": stay, "unit_id": room }));
        self.status(minute, "desk", room, "occupancy", "occupied");
    }

    fn check_out(&mut self, minute: i64, stay: &str, room: &str) {
        self.push(minute, "desk", "stay.checked_out", json!({ "stay_id": stay, "unit_id": room }));
        self.status(minute, "floors", room, "housekeeping", "dirty");
        self.status(minute, "desk", room, "occupancy", "vacant");
        let task =
            json!({ "task_id": format!("T-{room}"), "unit_id": room, "task_type": "cleaning", "priority": "normal" });
        self.push(minute + 2, "floors", "housekeeping.task.created", task);
    }

    fn status(&mut self, minute: i64, producer: &'static str, room: &str, dimension: &str, value: &str) {
        let authority = if dimension == "housekeeping" { "urn:example:floors" } else { "urn:example:desk" };
        let data = json!({ "unit_id": room, "dimension": dimension, "current": value, "authority_source": authority });
        self.push(minute, producer, "unit.status_changed", data);
    }

    fn push(&mut self, minute: i64, producer: &'static str, event_type: &'static str, data: Value) {
        self.steps.push(Step { minute, producer, event_type, data });
    }

    fn text(&self, minute: i64) -> String {
        self.day.time(minute).to_string()
    }
}

fn reservation_of(stay: &str) -> String {
    stay.replace('S', "R")
}
