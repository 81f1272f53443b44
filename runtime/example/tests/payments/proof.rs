//! One charge for each operation, whatever races, dies or restarts.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use serde_json::Value;

use crate::replica::{Replica, charge, sqlite};
use crate::scratch;

#[tokio::test]
async fn two_replicas_on_one_sqlite_file_make_one_charge_of_200_requests() {
    let (store, _folder) = sqlite();
    race(&store).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn two_replicas_on_one_postgres_make_one_charge_of_200_requests() {
    race(&scratch::postgres("payments_race").await).await;
}

async fn race(store: &str) {
    let replicas = Replica::pair(store);
    let answers = join_all((0..200).map(|number| send(&replicas[number % 2].origin, 0))).await;
    let created: Vec<_> = answers.into_iter().filter_map(|answer| answer.ok()).collect();
    assert_eq!(created.iter().filter(|answer| !answer.replayed).count(), 1);
    assert!(created.iter().all(|answer| answer.content == created[0].content));
    assert_eq!(replicas[1].charges("demo-a").await.len(), 1);
}

#[test]
fn replicas_killed_on_one_sqlite_file_make_each_charge_once() {
    let (store, _folder) = sqlite();
    survive(&store, 600, 40, |_| {});
}

#[test]
#[cfg(unix)]
#[ignore = "needs PostgreSQL's server programs"]
fn replicas_killed_and_postgres_restarted_make_10000_charges_of_10000_operations() {
    let cluster = crate::cluster::Cluster::create();
    let mut restarts = vec![(7500, "immediate"), (5000, "fast"), (2500, "immediate")];
    survive(&cluster.url(), 10_000, 200, |done| {
        if let Some((_, mode)) = restarts.pop_if(|(due, _)| *due <= done) {
            cluster.stop(mode);
            cluster.start();
        }
    });
    assert_eq!(restarts, []);
}

#[tokio::test]
#[cfg(unix)]
#[ignore = "needs PostgreSQL's server programs"]
async fn while_postgres_is_down_the_answer_is_503_and_nothing_is_charged() {
    let cluster = crate::cluster::Cluster::create();
    let replica = Replica::start(&cluster.url());
    cluster.stop("immediate");
    assert_eq!(send(&replica.origin, 0).await.unwrap_err(), "HEPH-DB-503");
    cluster.start();
    assert_eq!(replica.charges("demo-a").await.len(), 0);
    assert!(!send(&replica.origin, 0).await.unwrap().replayed);
}

/// Runs `operations` against two replicas, of which one is killed after every `lifetime` operations on average.
fn survive(store: &str, operations: usize, lifetime: usize, mut meanwhile: impl FnMut(usize) + Send) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let clients = Clients { replicas: Mutex::new(Replica::pair(store).into()), ..Clients::default() };

    let answers: Vec<Value> = std::thread::scope(|scope| {
        let work = stream::iter(0..operations).map(|number| clients.operate(number)).buffer_unordered(32).collect();
        let work = scope.spawn(|| runtime.block_on(work));
        let mut random = fastrand::Rng::with_seed(6);
        let mut next_kill = lifetime;
        while !work.is_finished() {
            std::thread::sleep(Duration::from_micros(random.u64(..5000)));
            let done = clients.done.load(SeqCst);
            meanwhile(done);
            if done >= next_kill {
                drop(clients.replicas.lock().unwrap().remove(random.usize(..2)));
                let successor = Replica::start(store);
                clients.replicas.lock().unwrap().push(successor);
                next_kill = done + random.usize(..2 * lifetime);
            }
        }
        work.join().unwrap()
    });

    let stored = runtime.block_on(Replica::start(store).charges("demo-a"));
    let distinct = |charges: &[Value]| charges.iter().map(Value::to_string).collect::<BTreeSet<_>>();
    assert_eq!((stored.len(), distinct(&stored).len()), (operations, operations));
    assert!(distinct(&stored) == distinct(&answers), "the stored charges are not those that the clients were told of");
    let setbacks = clients.setbacks.into_inner().unwrap();
    assert!(setbacks.contains("no answer"), "no request was cut off, so nothing was proved: {setbacks:?}");
}

#[derive(Default)]
struct Clients {
    replicas: Mutex<Vec<Replica>>,
    requests: AtomicUsize,
    done: AtomicUsize,
    setbacks: Mutex<BTreeSet<String>>,
}

impl Clients {
    /// Makes one charge, asks for it again, and gives it.
    async fn operate(&self, number: usize) -> Value {
        let first = self.persist(number).await;
        let again = self.persist(number).await;
        assert!(again.replayed && again.content == first.content, "{first:?} was replayed as {again:?}");
        self.done.fetch_add(1, SeqCst);
        serde_json::from_slice(&first.content.1).unwrap()
    }

    async fn persist(&self, number: usize) -> Created {
        let start = Instant::now();
        loop {
            let origin = {
                let replicas = self.replicas.lock().unwrap();
                replicas[self.requests.fetch_add(1, SeqCst) % replicas.len()].origin.clone()
            };
            let setback = match send(&origin, number).await {
                Ok(created) => return created,
                Err(setback) => setback,
            };
            assert!(start.elapsed() < Duration::from_mins(5), "operation {number} is wedged: {setback}");
            self.setbacks.lock().unwrap().insert(setback);
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }
}

#[derive(Debug)]
struct Created {
    /// The stored headers, and the body.
    content: (String, Vec<u8>),
    replayed: bool,
}

/// One try of an operation. Only failures that a client should retry are allowed.
async fn send(origin: &str, number: usize) -> Result<Created, String> {
    let request = charge(origin, "demo-a", &format!("operation-{number}"), number);
    let response = request.send().await.map_err(|_| "no answer")?;
    let status = response.status();
    let headers = response.headers().clone();
    let body = response.bytes().await.map_err(|_| "no answer")?.to_vec();
    if status != 201 {
        let problem: Value = serde_json::from_slice(&body).unwrap();
        let code = problem["code"].as_str().unwrap();
        assert!(["HEPH-IDEMP-409", "HEPH-DB-503"].contains(&code), "{problem}");
        return Err(code.to_owned());
    }
    let stored_headers = format!("{:?} {:?}", headers["location"], headers["content-type"]);
    Ok(Created { content: (stored_headers, body), replayed: headers.contains_key("idempotent-replayed") })
}
