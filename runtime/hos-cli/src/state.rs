//! `hos state` and `hos conflicts`.

use hephkit_hos::Store;
use hephkit_hos::arrival::{Arrival, ArrivalReadiness};
use hephkit_hos::data::Id;
use hephkit_hos::state::{Conflict, Entity, Fact, Kind, Place, Property};
use serde::Serialize;

use crate::listing::Listing;
use crate::outcome::{Failure, Outcome, Verdict};
use crate::store::{Filter, Location};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    filter: Filter,
    /// Only this sort of entity
    #[arg(long, value_parser = kind_parser())]
    kind: Option<Kind>,
    /// Only the entity with this id
    #[arg(long)]
    id: Option<Id>,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

const KINDS: [Kind; 4] = [Kind::Reservation, Kind::Stay, Kind::Unit, Kind::Window];

fn kind_parser() -> impl clap::builder::TypedValueParser<Value = Kind> {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    let named = |name: String| KINDS.into_iter().find(|kind| kind.as_str() == name).ok_or("unknown kind");
    PossibleValuesParser::new(KINDS.map(Kind::as_str)).try_map(named)
}

/// Names an entity.
#[derive(Clone, Serialize)]
struct Subject {
    #[serde(flatten)]
    place: Place,
    kind: Kind,
    id: Id,
}

impl Subject {
    fn cells(&self) -> [String; 3] {
        [self.place.to_string(), self.kind.to_string(), self.id.to_string()]
    }
}

#[derive(Serialize)]
struct State {
    #[serde(flatten)]
    subject: Subject,
    facts: Vec<Fact>,
    observations: Vec<Fact>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arrival: Option<Arrival>,
}

pub fn state(args: Args) -> Outcome {
    args.location.read_and(async |store| {
        let arrivals = ArrivalReadiness::load(store).await?;
        let describe = |property: &Property, subject: Subject, entity: &Entity| {
            let [facts, observations] =
                [entity.facts(), entity.observations()].map(|facts| facts.into_iter().cloned().collect());
            let arrival = (subject.kind == Kind::Stay).then(|| arrivals.arrival(property, &subject.id)).flatten();
            Some(State { subject, facts, observations, arrival })
                .filter(|it| it.facts.len() + it.observations.len() > 0)
        };
        let listing = Listing::new(["property", "kind", "id", "aspect", "value", "source", "time"], args.json);
        args.list(store, listing, describe, State::rows).await
    })
}

impl State {
    fn rows(&self) -> Vec<[String; 7]> {
        let row = |aspect: String, value: String, fact: Option<&Fact>| {
            let [place, kind, id] = self.subject.cells();
            let [source, time] =
                fact.map(|fact| [fact.event().source.to_string(), fact.event().time.to_string()]).unwrap_or_default();
            [place, kind, id, aspect, value, source, time]
        };
        let facts = self.facts.iter().map(|fact| row(fact.aspect().to_string(), fact.value().to_string(), Some(fact)));
        let observed = self
            .observations
            .iter()
            .map(|fact| row(format!("{} (observed)", fact.aspect()), fact.value().to_string(), Some(fact)));
        let arrival = self.arrival.iter().map(|Arrival { stay_status, readiness, situation, .. }| {
            row("arrival".into(), format!("{stay_status}, {readiness}, situation {situation}"), None)
        });
        facts.chain(observed).chain(arrival).collect()
    }
}

#[derive(Serialize)]
struct Disagreement {
    #[serde(flatten)]
    subject: Subject,
    authority: Fact,
    observed: Fact,
}

pub fn conflicts(args: Args) -> Outcome {
    let describe = |_: &Property, subject: Subject, entity: &Entity| -> Vec<_> {
        let own = |Conflict { authority, observed }| Disagreement {
            subject: subject.clone(),
            authority: authority.clone(),
            observed: observed.clone(),
        };
        entity.conflicts().map(own).collect()
    };
    let rows = |Disagreement { subject, authority, observed }: &Disagreement| {
        let [place, kind, id] = subject.cells();
        let [value, other] = [authority, observed].map(|fact| fact.value().to_string());
        let [source, observer] = [authority, observed].map(|fact| fact.event().source.to_string());
        vec![[
            place,
            kind,
            id,
            observed.aspect().to_string(),
            value,
            source,
            other,
            observer,
            observed.event().time.to_string(),
        ]]
    };
    let headings = ["property", "kind", "id", "aspect", "value", "authority", "observed", "by", "at"];
    args.location.read_and(async |store| args.list(store, Listing::new(headings, args.json), describe, rows).await)
}

impl Args {
    /// Lists what `describe` makes of each selected entity, one property at a time.
    async fn list<const N: usize, T: Serialize, I: IntoIterator<Item = T>>(
        &self,
        store: &Store,
        mut listing: Listing<N>,
        describe: impl Fn(&Property, Subject, &Entity) -> I,
        rows: impl Fn(&T) -> Vec<[String; N]>,
    ) -> Result<Verdict, Failure> {
        let select = |property: &Property| {
            let mut items = Vec::new();
            for kind in KINDS.into_iter().filter(|&kind| self.kind.is_none_or(|wanted| wanted == kind)) {
                let entities =
                    self.id.as_ref().map_or_else(|| property.all(kind), |id| vec![(id, property.get(kind, id))]);
                for (id, entity) in entities {
                    items.extend(describe(
                        property,
                        Subject { place: property.place().clone(), kind, id: id.clone() },
                        entity,
                    ));
                }
            }
            items
        };
        for place in store.places(&self.filter.scope()).await? {
            if listing.is_closed() {
                break;
            }
            for item in store.read(&place, select).await? {
                listing.push(&item, || rows(&item))?;
            }
        }
        listing.finish()?;
        Ok(Verdict::Passed)
    }
}
