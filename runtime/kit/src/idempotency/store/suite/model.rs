//! A store and the decision together, against heph-spec section 2 written down as plainly as it can be.
//!
//! No clock is needed: every lease and retention is either an hour or over at once.

use std::collections::HashMap;

use bytes::Bytes;

use super::{EXPIRED, LIVE, claim};
use crate::idempotency::decision::{Admission, admit};
use crate::idempotency::store::{Claim, Outcome, Store, Token};
use crate::idempotency::{Error, Fingerprint, Key};

pub(super) async fn compare(store: &dyn Store, seed: u64, steps: usize) {
    store.purge(1000).await.unwrap();
    let mut dice = Dice(seed);
    let mut model = Model::default();
    // Every attempt that was told to run, so superseded and finished ones go on acting too.
    let mut attempts: Vec<Claim> = Vec::new();

    for number in 0..steps {
        let step = dice.step(&format!("model {seed}"), number, &attempts);
        let expected = model.apply(&step);
        let actual = apply(store, &step).await;
        assert_eq!(actual, expected, "the store (left) departs from the model at step {number}, seed {seed}: {step:?}");
        if let (Step::Request(claim), Answer::Run) = (step, actual) {
            attempts.push(claim);
        }
    }
}

#[derive(Debug)]
enum Step {
    Request(Claim),
    Renew(Claim),
    Complete(Claim, Outcome),
    Release(Claim),
    Purge,
}

#[derive(Debug, PartialEq)]
enum Answer {
    Run,
    Replay(Outcome),
    InFlight,
    Mismatch,
    Done(bool),
    Purged(u64),
}

async fn apply(store: &dyn Store, step: &Step) -> Answer {
    match step {
        Step::Request(claim) => match admit(store, claim, |_| false).await {
            Ok(Admission::Run(())) => Answer::Run,
            Ok(Admission::Replay(outcome)) => Answer::Replay(outcome),
            Err(Error::InFlight) => Answer::InFlight,
            Err(Error::Mismatch) => Answer::Mismatch,
            Err(error) => panic!("{step:?}: {error:?}"),
        },
        Step::Renew(claim) => Answer::Done(store.renew(claim).await.unwrap()),
        Step::Complete(claim, outcome) => Answer::Done(store.complete(claim, outcome).await.unwrap()),
        Step::Release(claim) => Answer::Done(store.release(claim).await.unwrap()),
        Step::Purge => Answer::Purged(store.purge(1000).await.unwrap()),
    }
}

#[derive(Default)]
struct Model(HashMap<(String, Key), Remembered>);

struct Remembered {
    fingerprint: Fingerprint,
    holder: Option<Token>,
    leased: bool,
    retained: bool,
    response: Option<Outcome>,
}

impl Model {
    fn apply(&mut self, step: &Step) -> Answer {
        match step {
            Step::Request(claim) => self.request(claim),
            Step::Renew(claim) => Answer::Done(self.held(claim).map(|it| it.leased = claim.lease == LIVE).is_some()),
            Step::Complete(claim, outcome) => {
                let complete = |it: &mut Remembered| {
                    (it.holder, it.leased, it.response) = (None, false, Some(outcome.clone()));
                };
                Answer::Done(self.held(claim).map(complete).is_some())
            }
            Step::Release(claim) => Answer::Done(self.held(claim).is_some() && self.0.remove(&id(claim)).is_some()),
            Step::Purge => Answer::Purged(self.0.extract_if(|_, it| !it.retained && !it.leased).count() as u64),
        }
    }

    fn request(&mut self, claim: &Claim) -> Answer {
        let holder = Some(claim.token);
        let leased = claim.lease == LIVE;
        // 2.3, 2.7: an unknown or expired key is new.
        let Some(known) = self.0.get_mut(&id(claim)).filter(|it| it.retained || it.leased) else {
            let fingerprint = claim.fingerprint;
            let retained = claim.retention == LIVE;
            self.0.insert(id(claim), Remembered { fingerprint, holder, leased, retained, response: None });
            return Answer::Run;
        };
        if known.fingerprint != claim.fingerprint {
            Answer::Mismatch // 2.6
        } else if let Some(response) = &known.response {
            Answer::Replay(response.clone()) // 2.4
        } else if known.leased {
            Answer::InFlight // 2.5
        } else {
            (known.holder, known.leased) = (holder, leased); // 2.8
            Answer::Run
        }
    }

    fn held(&mut self, claim: &Claim) -> Option<&mut Remembered> {
        self.0.get_mut(&id(claim)).filter(|it| it.holder == Some(claim.token))
    }
}

fn id(claim: &Claim) -> (String, Key) {
    (claim.scope.clone(), claim.key.clone())
}

/// Knuth's linear congruential generator, so that a seed means the same steps everywhere.
struct Dice(u64);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % sides
    }

    fn step(&mut self, scope: &str, number: usize, attempts: &[Claim]) -> Step {
        let lease = [LIVE, EXPIRED][self.roll(2)];
        let retention = [LIVE, EXPIRED][self.roll(2)];
        let recent = attempts.iter().rev().nth(self.roll(4)).cloned();
        match (self.roll(12), recent) {
            (0 | 1, Some(attempt)) => Step::Renew(Claim { lease, ..attempt }),
            (2 | 3, Some(attempt)) => {
                let body = Some(number.to_string().into());
                Step::Complete(attempt, Outcome { status: 201, headers: Bytes::new(), body })
            }
            (4, Some(attempt)) => Step::Release(attempt),
            (5, _) => Step::Purge,
            _ => {
                // The keys in play move on, since a completed record would only ever be replayed.
                let scope = format!("{scope} {}", self.roll(2));
                let key = (number / 25 + self.roll(2)).to_string();
                let fingerprint = Fingerprint::from_digest([u8::from(self.roll(4) == 0); 32]);
                Step::Request(Claim { fingerprint, lease, retention, ..claim(&scope, &key) })
            }
        }
    }
}
