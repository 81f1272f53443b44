//! Whether a request runs, is replayed or is refused (heph-spec 2.4 to 2.8), for every store.

use super::Error;
use super::store::{Claim, Insertion, Outcome, Record, State, Store, Token};

/// A round is only repeated when another attempt changed the record meanwhile, or after an eviction.
const ROUNDS: usize = 16;

/// What a claim that is not refused gets.
#[derive(Debug)]
pub(super) enum Admission<Holder = ()> {
    Run(Holder),
    Replay(Outcome),
}

/// `is_alive` knows the attempts of this process, whose leases hold even if their renewals have not reached the store.
pub(super) async fn admit(
    store: &dyn Store,
    claim: &Claim,
    is_alive: impl Fn(Token) -> bool,
) -> Result<Admission, Error> {
    for _ in 0..ROUNDS {
        let record = match store.insert(claim).await.map_err(Error::store)? {
            Insertion::Created => return Ok(Admission::Run(())),
            Insertion::Exists(record) if record.state == State::Abandoned && is_alive(record.token) => {
                Record { state: State::Leased, ..record }
            }
            Insertion::Exists(record) => record,
            Insertion::Raced => continue,
        };
        match record {
            // 2.7. A live lease outlasts retention, or its operation would run twice at once.
            Record { past_retention: true, state: State::Abandoned | State::Completed(_), .. } => {
                store.evict(claim).await.map_err(Error::store)?;
            }
            // 2.6
            Record { fingerprint, .. } if fingerprint != claim.fingerprint => return Err(Error::Mismatch),
            // 2.4
            Record { state: State::Completed(outcome), .. } => return Ok(Admission::Replay(outcome)),
            // 2.5
            Record { state: State::Leased, .. } => return Err(Error::InFlight),
            // 2.8
            Record { state: State::Abandoned, token, .. } => {
                if store.take_over(claim, token).await.map_err(Error::store)? {
                    return Ok(Admission::Run(()));
                }
            }
        }
    }
    Err(Error::InFlight)
}
