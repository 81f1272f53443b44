//! One transaction: some deliveries, in order, from the seen ids to the commit.

use std::time::Duration;

use super::admission::{Admission, admit};
use super::{Change, Consumer, Delivery, Disposition, Error, Projection, Receipt, Step, rules};
use crate::state::Property;
use crate::store::{Bookkeeping, Writes};

pub(super) async fn deliver(
    consumer: &Consumer,
    deliveries: &[Delivery],
    bookkeeping: Bookkeeping<'_>,
    lock_wait: Duration,
) -> Result<Vec<Receipt>, Error> {
    let Consumer { store, projections, .. } = consumer;
    let (mut transaction, indices) = store.try_begin(deliveries, lock_wait).await?;
    let logged = transaction.logged(deliveries).await?;
    // Read under the lock, so that whoever replaces them has only this transaction to wait for.
    let admissions = admit(deliveries, &logged, &consumer.manifests());
    drop(logged);

    let process_all = |properties: &mut [Property]| -> Result<Vec<Receipt>, Error> {
        let mut changes = Vec::new();
        let mut receipts = Vec::with_capacity(deliveries.len());
        for ((delivery, admission), &index) in deliveries.iter().zip(&admissions).zip(&indices) {
            receipts.push(process(&mut properties[index], delivery, admission, projections, &mut changes)?);
        }
        Ok(receipts)
    };
    let receipts = transaction.settle(process_all).await??;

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
    Ok(receipts)
}

fn process(
    property: &mut Property,
    delivery: &Delivery,
    admission: &Admission,
    projections: &[Box<dyn Projection>],
    changes: &mut Vec<Change>,
) -> Result<Receipt, Error> {
    let mut situations = Vec::new();
    let standings = match *admission {
        Admission::New(standings) | Admission::Declared { standings, .. } => standings,
        Admission::Duplicate { clash } => {
            return Ok(Receipt { disposition: Disposition::Duplicate, clash, situations });
        }
    };
    changes.clear();
    let disposition = rules::apply(property, delivery, standings, changes);
    if disposition != Disposition::UndeclaredCapability {
        for projection in projections {
            let mut step = Step {
                projection: projection.name(),
                event: delivery.event(),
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
    }
    Ok(Receipt { disposition, clash: false, situations })
}
