//! Moves entities between a ledger and `hos_entities`, where each is named `tenant/property/kind/id`.

use std::mem;
use std::sync::PoisonError;

use hephkit::database::Value::Text;
use hephkit::database::{Queryable, Transaction};

use super::filing::filed_record;
use crate::data::Id;
use crate::state::{Entity, Kind, Ledger, Place};
use crate::store::StoreError;

/// Loads what the open properties were asked for and did not have.
///
/// Until now each such entity has read as empty. If any is in fact stored, what was done meanwhile is void: all edits
/// are taken back and the result is true. Otherwise, as when a batch only adds new entities, the work stands.
pub async fn load_missed(transaction: &mut Transaction, ledger: &mut Ledger) -> Result<bool, StoreError> {
    let mut missed = Vec::new();
    let mut whole = Vec::new();
    for &index in &ledger.open {
        let Some(record) = &mut ledger.properties[index].missed else { continue };
        let record = record.get_mut().unwrap_or_else(PoisonError::into_inner);
        missed.extend(mem::take(&mut record.entities).into_iter().map(|(kind, id)| (index, kind, id)));
        whole.extend(mem::take(&mut record.everything).then_some(index));
    }
    missed.sort_unstable();
    missed.dedup();

    let names: Vec<_> =
        missed.iter().map(|(index, kind, id)| [Text(name(ledger.properties[*index].place(), *kind, id))]).collect();
    // Many are joined into one row, since the driver takes longer to hand over a row than the database to find it.
    // No name has a space, and no JSON has the character U+001E, the record separator.
    let sql = "SELECT string_agg(name || ' ' || record, '\x1e') FROM hos_entities WHERE name IN ({})";
    let joined: Vec<(Option<String>,)> = transaction.query_rows(sql, names.into_iter()).await?;
    let mut rows: Vec<(String, String)> = Vec::new();
    for &index in &whole {
        // `0` is the character after `/`.
        let bounds = ["/", "0"].map(|end| Text(format!("{}{end}", ledger.properties[index].place())));
        rows.extend(
            transaction.query("SELECT name, record FROM hos_entities WHERE name > ? AND name < ?", bounds).await?,
        );
    }

    let parts = joined.iter().flat_map(|(text,)| text).flat_map(|text| text.split('\x1e'));
    let found = parts.map(|part| part.split_once(' ').unwrap_or((part, "")));
    let mut found = found.chain(rows.iter().map(|(name, record)| (name.as_str(), record.as_str()))).peekable();

    let is_stale = found.peek().is_some();
    if is_stale {
        ledger.undo_edits();
    }
    for (name, record) in found {
        let (place, kind, id) = parse_name(name).ok_or_else(|| StoreError::record(name, "not an entity's name"))?;
        let entity = Entity(serde_json::from_str(record).map_err(|cause| StoreError::record(name, cause))?);
        if let Some(property) = ledger.get_mut(&place) {
            *property.slot(kind, id) = entity;
        }
    }
    for (index, kind, id) in missed {
        ledger.properties[index].slot(kind, id);
    }
    for index in whole {
        ledger.properties[index].missed = None;
    }
    Ok(is_stale)
}

/// Writes the entities that the open properties have edited.
pub async fn save_edited(transaction: &mut Transaction, ledger: &Ledger) -> Result<(), StoreError> {
    let mut edited = Vec::new();
    for property in ledger.open.iter().map(|&index| &ledger.properties[index]) {
        edited.extend(property.edited().into_iter().map(|(kind, id)| (property, kind, id)));
    }
    let rows = (0..edited.len()).map(|index| {
        let (property, kind, id) = edited[index];
        [Text(name(property.place(), kind, id)), Text(filed_record(property.get(kind, id)))]
    });
    let sql = "INSERT INTO hos_entities VALUES {} ON CONFLICT (name) DO UPDATE SET record = excluded.record";
    Ok(transaction.change_rows(sql, rows).await?)
}

fn name(place: &Place, kind: Kind, id: &Id) -> String {
    [place.tenant.as_str(), place.property.as_str(), kind.as_str(), id.as_str()].join("/")
}

fn parse_name(name: &str) -> Option<(Place, Kind, Id)> {
    let mut parts = name.splitn(4, '/');
    let place = Place { tenant: parts.next()?.parse().ok()?, property: parts.next()?.parse().ok()? };
    let kind = parts.next()?;
    Some((place, Kind::ALL.into_iter().find(|known| known.as_str() == kind)?, parts.next()?.parse().ok()?))
}
