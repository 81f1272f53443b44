//! Writes an assessment up as one of the two reference situations.

use super::assessment::Assessment;
use super::{Readiness, Risk, StayStatus};
use crate::consumer::ProjectionError;
use crate::data::{Dimension, Timestamp, Uri};
use crate::situation::{
    AtRisk, ConflictRef, EventRef, FactRef, MaintenanceRef, OccupantRef, Resolution, Resolved, SituationData, TaskRef,
    TaskStatus,
};
use crate::state::{Aspect, Citation, Entity, Fact, Kind, Value};
use crate::{Cause, Envelope, Event, Situation};

const SOURCE: &str = "urn:hos:projection:arrival-readiness";

/// The stay's `number`th situation: a resolution of `risk`, or without one a new risk.
pub(super) fn describe(
    now: &Assessment<'_>,
    risk: Option<&Risk>,
    number: u64,
    trigger: &Event,
) -> Result<Situation, ProjectionError> {
    let place = now.property.place();
    let trigger = trigger.envelope();
    let evidence = evidence(now, risk);
    let mut subjects = format!("stay:{} reservation:{}", now.stay_id, now.plan.reservation_id);
    if let Some(unit) = now.unit_id {
        subjects.extend([" unit:", unit.as_str()]);
    }
    let envelope = Envelope {
        // One source serves every tenant, so the id has to tell their stays apart.
        id: format!("{place}/{}.{}.{number}", now.stay_id, if risk.is_some() { "resolved" } else { "at_risk" })
            .parse()?,
        source: SOURCE.parse()?,
        time: evidence.last().map_or(&trigger.time, |event| &event.time).clone(),
        recorded_at: trigger.recorded_at.clone(),
        time_basis: None,
        tenant: place.tenant.clone(),
        property: place.property.clone(),
        timezone: now.plan.timezone,
        business_date: now.plan.business_date.clone(),
        subjects: subjects.parse()?,
        data_mode: None,
        sensitivity: None,
        cause: Some(Cause { source: trigger.source.clone(), id: trigger.id.clone() }),
        actor: None,
        data_schema: None,
        extra: Vec::new(),
    };

    let evidence =
        evidence.iter().map(|event| EventRef { source: event.source.clone(), id: event.id.to_string() }).collect();
    let housekeeping = unit_fact(now, Aspect::Housekeeping).map(|fact| {
        let (source, event_id, time) = cite(fact);
        FactRef { value: fact.value().to_string(), source, event_id, time }
    });
    let data = match risk {
        None => SituationData::AtRisk(Box::new(at_risk(now, housekeeping, evidence))),
        Some(risk) => SituationData::Resolved(Box::new(Resolved {
            stay_id: now.stay_id.clone(),
            reservation_id: now.plan.reservation_id.clone(),
            unit_id: now.unit_id.cloned(),
            reason: reason(now, risk),
            planned_arrival_at: now.plan.arrival.clone(),
            expected_arrival_at: now.signalled.cloned(),
            housekeeping,
            evidence,
        })),
    };
    Ok(Situation { envelope, data })
}

fn at_risk(now: &Assessment<'_>, housekeeping: Option<FactRef>, evidence: Vec<EventRef>) -> AtRisk {
    let conflicts = conflicts(now).map(|fact| {
        let (source, event_id, time) = cite(fact);
        ConflictRef { dimension: Dimension::Housekeeping, value: fact.value().to_string(), source, event_id, time }
    });
    let latest_task = unit_fact(now, Aspect::Task).and_then(|fact| {
        let Value::Task(task) = fact.value() else { return None };
        let (source, event_id, time) = cite(fact);
        let status = if task.completed { TaskStatus::Completed } else { TaskStatus::Open };
        Some(TaskRef { task_id: task.task_id.clone(), task_type: task.task_type, status, source, event_id, time })
    });
    let maintenance = now.window.map(|(id, window, fact)| {
        let (source, event_id, time) = cite(fact);
        let starts_at = window.starts_at.clone();
        let ends_at = window.ends_at.clone();
        let statuses = window.statuses.clone();
        MaintenanceRef { maintenance_id: id.clone(), starts_at, ends_at, statuses, source, event_id, time }
    });
    let occupied_by = now.occupant.and_then(|(id, stay)| {
        let (source, event_id, time) = cite(stay.fact(Aspect::Presence)?);
        let planned_departure_at = stay.plan().map(|plan| plan.departure.clone());
        Some(OccupantRef { stay_id: id.clone(), planned_departure_at, source, event_id, time })
    });
    AtRisk {
        stay_id: now.stay_id.clone(),
        reservation_id: now.plan.reservation_id.clone(),
        unit_id: now.unit_id.cloned(),
        planned_arrival_at: now.plan.arrival.clone(),
        expected_arrival_at: now.signalled.unwrap_or(&now.plan.arrival).clone(),
        housekeeping,
        conflicts: conflicts.collect(),
        latest_task,
        maintenance,
        occupied_by,
        evidence,
    }
}

fn reason(now: &Assessment<'_>, before: &Risk) -> Resolution {
    match now.status {
        StayStatus::Cancelled => Resolution::ReservationInactive,
        StayStatus::InHouse | StayStatus::Departed => Resolution::StayStarted,
        _ if now.unit_id.is_some() && now.unit_id != before.unit.as_ref() => Resolution::UnitReassigned,
        _ if now.readiness == Readiness::Ready => Resolution::UnitReady,
        _ if before.window => Resolution::UnitAvailable,
        _ if before.overlap && now.occupant.is_none() => Resolution::UnitVacated,
        _ if before.overlap => Resolution::DepartureBeforeArrival,
        _ => Resolution::ArrivalNotEarly,
    }
}

/// The events that the assessment rests on, earliest first.
fn evidence<'a>(now: &Assessment<'a>, before: Option<&Risk>) -> Vec<&'a Citation> {
    let reservation = now.property.get(Kind::Reservation, &now.plan.reservation_id);
    let mut facts = vec![reservation.fact(Aspect::Status), now.window.map(|(.., fact)| fact)];
    facts.extend([Aspect::Plan, Aspect::Assignment, Aspect::Signal].map(|aspect| now.stay.fact(aspect)));
    facts.extend([Aspect::Housekeeping, Aspect::Task].map(|aspect| unit_fact(now, aspect)));
    facts.extend(conflicts(now).map(Some));
    if let Some((_, occupant)) = now.occupant {
        facts.extend([Aspect::Assignment, Aspect::Presence, Aspect::Plan].map(|aspect| occupant.fact(aspect)));
    } else if let Some(Risk { occupant: Some(former), unit, .. }) = before
        && unit.as_ref() == now.unit_id
    {
        let former = now.property.get(Kind::Stay, former);
        let has_moved = matches!(former.value(Aspect::Presence), Some(Value::CheckedIn(_)));
        facts.push(former.fact(if has_moved { Aspect::Assignment } else { Aspect::Presence }));
    }
    let mut events: Vec<_> = facts.into_iter().flatten().map(Fact::event).collect();
    events.sort_by_key(|event| event.rank());
    events.dedup();
    events
}

fn unit_fact<'a>(now: &Assessment<'a>, aspect: Aspect) -> Option<&'a Fact> {
    now.unit?.fact(aspect)
}

fn conflicts<'a>(now: &Assessment<'a>) -> impl Iterator<Item = &'a Fact> + use<'a> {
    let observed = now.unit.into_iter().flat_map(Entity::conflicts).map(|conflict| conflict.observed);
    observed.filter(|fact| fact.aspect() == Aspect::Housekeeping)
}

fn cite(fact: &Fact) -> (Uri, String, Timestamp) {
    let Citation { source, id, time } = fact.event();
    (source.clone(), id.to_string(), time.clone())
}
