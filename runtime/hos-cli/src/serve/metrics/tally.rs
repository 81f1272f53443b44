//! Counts what the intake does, for each producer and tenant.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hephkit::telemetry::opentelemetry::metrics::Histogram;
use hephkit_hos::Store;
use hephkit_hos::consumer::Disposition;
use hephkit_hos::data::{Id, Uri};
use hephkit_hos::intake::{Answer, Deferral, Observer, Verdict};
use hephkit_hos::store::StoreError;
use tokio::sync::watch;

use crate::config::Directory;

/// The upper bounds of the buckets of commit times.
pub const COMMIT_SECONDS: [f64; 12] = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 5.0];
const LAST_EVENTS_SETTING: &str = "server last events";

pub struct Tally {
    directory: watch::Receiver<Arc<Directory>>,
    /// Only configured producers and their own tenants get an entry, so no sender can make this grow.
    counts: Mutex<HashMap<Uri, BTreeMap<Option<Id>, Counts>>>,
    commits: Mutex<Commits>,
    exported_commits: Histogram<f64>,
}

#[derive(Clone, Default)]
pub struct Counts {
    deliveries: BTreeMap<Disposition, u64>,
    pub refusals: BTreeMap<&'static str, u64>,
    pub deferrals: BTreeMap<&'static str, u64>,
    /// When a new event was last stored, in Unix seconds. A duplicate is no sign of life: a stale replay gives them too.
    pub last_event: Option<i64>,
}

#[derive(Clone, Default)]
pub struct Commits {
    /// How many took at most each of [`COMMIT_SECONDS`].
    pub within: [u64; COMMIT_SECONDS.len()],
    pub count: u64,
    pub seconds: f64,
}

impl Counts {
    /// Zeros are among them, so that a first undeclared event shows as a rise.
    pub fn deliveries(&self) -> impl Iterator<Item = (String, u64)> {
        use Disposition::{Applied, Duplicate, NonAuthoritative, Superseded, UndeclaredCapability};
        let all = [Applied, NonAuthoritative, Superseded, UndeclaredCapability, Duplicate].into_iter();
        all.map(|disposition| (disposition.to_string(), self.deliveries.get(&disposition).copied().unwrap_or(0)))
    }

    pub fn last_event_age(&self) -> Option<u64> {
        self.last_event.map(|time| (now() - time).max(0).unsigned_abs())
    }
}

impl Tally {
    pub fn new(directory: watch::Receiver<Arc<Directory>>, exported_commits: Histogram<f64>) -> Self {
        Self { directory, counts: Mutex::default(), commits: Mutex::default(), exported_commits }
    }

    pub fn directory(&self) -> Arc<Directory> {
        Arc::clone(&self.directory.borrow())
    }

    pub fn counts(&self, producer: &Uri, tenant: Option<&Id>) -> Counts {
        locked(&self.counts).get(producer).and_then(|all| all.get(&tenant.cloned())).cloned().unwrap_or_default()
    }

    pub fn commits(&self) -> Commits {
        locked(&self.commits).clone()
    }

    /// Counts a request that was refused before any event was read from it.
    pub fn refuse_request(&self, producer: &Uri, rule: &'static str) {
        self.count(producer, [(None, ())], |counts, ()| *counts.refusals.entry(rule).or_default() += 1);
    }

    /// An item counts for the tenant that it names if that is one of the producer's, or else for the producer's only one.
    fn count<'a, T>(
        &self,
        producer: &Uri,
        items: impl IntoIterator<Item = (Option<&'a Id>, T)>,
        add: impl Fn(&mut Counts, T),
    ) {
        let directory = self.directory();
        let Some(listed) = directory.producers.iter().find(|listed| listed.source == *producer) else { return };
        let only = listed.tenants.first().filter(|_| listed.tenants.len() == 1);
        let mut counts = locked(&self.counts);
        let by_tenant = counts.entry(producer.clone()).or_default();
        for (named, item) in items {
            let tenant = named.filter(|tenant| listed.tenants.contains(*tenant)).or(only);
            add(by_tenant.entry(tenant.cloned()).or_default(), item);
        }
    }

    /// Exchanges the times of the last events with the store, so that they outlast a restart and hold for all servers.
    /// If two servers write at once, the one that lost writes again next time.
    pub async fn share_last_events(&self, store: &Store) -> Result<(), StoreError> {
        let stored: BTreeMap<Uri, BTreeMap<Id, i64>> = store.setting(LAST_EVENTS_SETTING).await?.unwrap_or_default();
        let mut merged = stored.clone();
        for (producer, by_tenant) in locked(&self.counts).iter() {
            for (tenant, time) in by_tenant.iter().filter_map(|(tenant, counts)| tenant.clone().zip(counts.last_event))
            {
                let latest = merged.entry(producer.clone()).or_default().entry(tenant).or_insert(time);
                *latest = time.max(*latest);
            }
        }
        for (producer, by_tenant) in &merged {
            let mut counts = locked(&self.counts);
            for (tenant, &time) in by_tenant {
                let counts = counts.entry(producer.clone()).or_default().entry(Some(tenant.clone())).or_default();
                counts.last_event = counts.last_event.max(Some(time));
            }
        }
        if merged == stored { Ok(()) } else { store.set_setting(LAST_EVENTS_SETTING, &merged).await }
    }
}

impl Observer for Tally {
    fn answered(&self, producer: &Uri, answers: &[Answer]) {
        let now = now();
        let verdicts = answers.iter().map(|answer| (answer.tenant.as_ref(), &answer.verdict));
        self.count(producer, verdicts, |counts, verdict| match verdict {
            Verdict::Stored(receipt) => {
                *counts.deliveries.entry(receipt.disposition).or_default() += 1;
                if receipt.disposition != Disposition::Duplicate {
                    counts.last_event = Some(now);
                }
            }
            Verdict::Refused(refusal) => *counts.refusals.entry(refusal.rule()).or_default() += 1,
            Verdict::Deferred(deferral) => {
                let cause = match deferral {
                    Deferral::NoManifest => "no-manifest",
                    Deferral::Locked => "locked",
                    _ => "failed",
                };
                *counts.deferrals.entry(cause).or_default() += 1;
            }
        });
    }

    fn committed(&self, time: Duration) {
        let seconds = time.as_secs_f64();
        self.exported_commits.record(seconds, &[]);
        let mut commits = locked(&self.commits);
        commits.count += 1;
        commits.seconds += seconds;
        for (count, bound) in commits.within.iter_mut().zip(COMMIT_SECONDS) {
            *count += u64::from(seconds <= bound);
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}
