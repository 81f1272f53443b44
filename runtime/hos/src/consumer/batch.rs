//! One transaction: some deliveries, in order, from the seen ids to the commit.

use std::time::Duration;

use super::admission::{Admission, admit};
use super::time_zones::{LoggedZones, OtherZones, TimeZoneFindings};
use super::{Change, Consumer, Delivery, Disposition, Error, Projection, Receipt, Step, rules};
use crate::state::Property;
use crate::store::{Bookkeeping, Writes};
use crate::{Event, TimeZone};

/// How a transaction ended, if nothing failed.
pub(crate) enum Outcome {
    Committed(Vec<Receipt>),
    /// Nothing was committed, because of the deliveries at these indices. Each comes with its property's zone.
    InOtherZones(Vec<(usize, TimeZone)>),
}

pub(super) async fn deliver(
    consumer: &Consumer,
    deliveries: &[Delivery],
    bookkeeping: Bookkeeping<'_>,
    lock_wait: Duration,
    other_zones: OtherZones,
) -> Result<Outcome, Error> {
    let Consumer { store, projections, .. } = consumer;
    let (mut transaction, indices) = store.try_begin(deliveries.iter().map(Delivery::place), lock_wait).await?;
    let logged = transaction.logged(deliveries).await?;
    // Read under the lock, so that whoever replaces them has only this transaction to wait for.
    let admissions = admit(deliveries, &logged, &consumer.manifests());
    drop(logged);

    let mut zones = LoggedZones::default();
    let receipts = loop {
        let process_all = |properties: &mut [Property]| -> Result<_, Error> {
            let mut changes = Vec::new();
            let mut findings = TimeZoneFindings::default();
            let mut receipts = Vec::with_capacity(deliveries.len());
            for (index, (delivery, admission)) in deliveries.iter().zip(&admissions).enumerate() {
                let property = &mut properties[indices[index]];
                if matches!(admission, Admission::New(_)) {
                    zones.check(property, delivery, index, &mut findings);
                }
                receipts.push(process(property, delivery, admission, projections, &mut changes)?);
            }
            Ok((receipts, findings))
        };
        let (receipts, findings) = transaction.settle(process_all).await??;
        if !zones.confirm(&findings, &mut transaction, store).await? {
            transaction.undo_edits();
        } else if other_zones == OtherZones::Refuse && !findings.mismatches.is_empty() {
            return Ok(Outcome::InOtherZones(findings.mismatches));
        } else {
            break receipts;
        }
    };

    let mut writes = Writes { bookkeeping, ..Writes::default() };
    for ((delivery, admission), receipt) in deliveries.iter().zip(&admissions).zip(&receipts) {
        match admission {
            Admission::New(standings) => writes.events.push((delivery, standings.denied)),
            Admission::Declared { seq, standings } => writes.declared.push((*seq, standings.denied)),
            Admission::Duplicate { .. } => {}
        }
        writes.situations.extend(receipt.situations.iter().map(|json| (delivery.place(), json.as_str())));
    }
    transaction.commit(writes).await?;
    Ok(Outcome::Committed(receipts))
}

fn process(
    property: &mut Property,
    delivery: &Delivery,
    admission: &Admission,
    projections: &[Box<dyn Projection>],
    changes: &mut Vec<Change>,
) -> Result<Receipt, Error> {
    let standings = match *admission {
        Admission::New(standings) | Admission::Declared { standings, .. } => standings,
        Admission::Duplicate { clash } => {
            return Ok(Receipt { disposition: Disposition::Duplicate, clash, situations: Vec::new() });
        }
    };
    changes.clear();
    let disposition = rules::apply(property, delivery, standings, changes);
    let situations = match disposition {
        Disposition::UndeclaredCapability => Vec::new(),
        _ => project(projections, property, delivery.event(), disposition, changes)?,
    };
    Ok(Receipt { disposition, clash: false, situations })
}

/// Lets each projection react, and gives the situations that they raise.
pub(super) fn project(
    projections: &[Box<dyn Projection>],
    property: &mut Property,
    event: &Event,
    disposition: Disposition,
    changes: &[Change],
) -> Result<Vec<String>, Error> {
    let mut situations = Vec::new();
    for projection in projections {
        let mut step = Step {
            projection: projection.name(),
            event,
            disposition,
            changes,
            property,
            notes: Vec::new(),
            situations: &mut situations,
        };
        projection.react(&mut step).map_err(|cause| Error::Projection { name: projection.name().into(), cause })?;
        for (kind, id, note) in step.notes {
            property.edit(kind, &id, note);
        }
    }
    Ok(situations)
}
