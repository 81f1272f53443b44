//! `hos serve` reading from NATS JetStream.

use async_nats::HeaderMap;
use async_nats::jetstream::Context;
use async_nats::jetstream::consumer::{Info, pull};
use futures_util::TryStreamExt;
use tokio::runtime::Runtime;

use crate::broker::{Broker, TOKEN};
use crate::polled::break_store;
use crate::server::{Server, hours_ahead, occupied, refused, stored_ids};
use crate::support::{Folder, eventually};

/// A broker, and the configuration in the manual that reads from it.
struct Queue {
    folder: Folder,
    broker: Broker,
    context: Context,
    runtime: Runtime,
}

impl Queue {
    fn new() -> Self {
        let folder = Folder::new();
        let broker = Broker::start();
        let blocks = manual::blocks("docs/hos/intake.md");
        let config = &blocks.iter().find(|block| block.text.contains("nats://")).unwrap().text;
        folder.write("serve.yaml", config.replace("nats://127.0.0.1:4222", &broker.url()));
        folder.write("nats.token", TOKEN);
        let runtime = Runtime::new().unwrap();
        Self { folder, context: runtime.block_on(broker.with_stream()), broker, runtime }
    }

    fn publish(&self, subject: &'static str, headers: HeaderMap, body: &str) {
        let publish =
            async || self.context.publish_with_headers(subject, headers.clone(), body.to_owned().into()).await?.await;
        eventually(|| self.runtime.block_on(publish()).ok());
    }

    fn await_consumer(&self, condition: impl Fn(&Info) -> bool) {
        let all = async || self.context.get_stream("HOS").await.ok()?.consumers().try_collect::<Vec<_>>().await.ok();
        eventually(|| self.runtime.block_on(all()).filter(|all| matches!(&all[..], [only] if condition(only))));
    }

    fn await_all_acknowledged(&self) {
        self.await_consumer(|info| info.num_pending == 0 && info.num_ack_pending == 0);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn two_servers_share_a_subject_and_bad_messages_block_nothing() {
    let mut queue = Queue::new();
    queue.publish("hos.desk", HeaderMap::new(), &occupied("before"));
    let _servers = [(); 2].map(|()| Server::start(&queue.folder, "serve.yaml"));
    let mut binary = HeaderMap::new();
    binary.insert("ce-specversion", "1.0");
    queue.publish("hos.desk", binary, r#"{"unit_id": "u1"}"#);
    queue.publish("hos.floors", HeaderMap::new(), &occupied("elsewhere"));
    let forged = occupied("forged").replace("example:desk", "example:floors");
    let large = occupied("large") + &" ".repeat(1_000_000);
    for body in ["", &forged, &hours_ahead(&occupied("early"), 25), &occupied("before"), &large] {
        queue.publish("hos.desk", HeaderMap::new(), body);
    }
    queue.await_all_acknowledged();
    queue.broker.kill_and_restart();
    queue.publish("hos.desk", HeaderMap::new(), &occupied("after"));
    queue.await_all_acknowledged();

    let mut ids = stored_ids(&queue.folder);
    ids.sort();
    assert_eq!(ids, ["after", "before", "large"]);
    let reasons = refused(&queue.folder, "reason");
    assert!(reasons.len() == 4 && reasons.iter().any(|reason| reason.contains("binary mode")), "{reasons:?}");
    assert!(!queue.folder.read("serve.log").contains(TOKEN));
}

#[test]
#[ignore = "needs nats-server"]
fn two_stores_with_one_configuration_each_get_every_event() {
    let queue = Queue::new();
    let staging = Folder::new();
    for file in ["serve.yaml", "nats.token"] {
        staging.write(file, queue.folder.read(file));
    }
    queue.publish("hos.desk", HeaderMap::new(), &occupied("a"));
    for folder in [&queue.folder, &staging] {
        let _server = Server::start(folder, "serve.yaml");
        eventually(|| (stored_ids(folder) == ["a"]).then_some(()));
    }
}

#[test]
#[ignore = "needs nats-server"]
fn nothing_is_acknowledged_while_the_store_fails() {
    let queue @ Queue { folder, runtime, .. } = &Queue::new();
    let _server = Server::start(folder, "serve.yaml");
    runtime.block_on(break_store(folder, true));
    queue.publish("hos.desk", HeaderMap::new(), &occupied("a"));
    queue.await_consumer(|info| info.delivered.consumer_sequence > 1 && info.num_ack_pending == 1);
    runtime.block_on(break_store(folder, false));
    queue.await_all_acknowledged();
    assert_eq!(stored_ids(folder), ["a"]);
}

#[test]
#[ignore = "needs nats-server"]
fn a_consumer_that_would_let_in_other_subjects_is_not_used() {
    let queue @ Queue { folder, runtime, context, .. } = &Queue::new();
    let unfiltered = pull::Config { durable_name: Some("hos-desk".into()), ..Default::default() };
    runtime.block_on(context.create_consumer_on_stream(unfiltered, "HOS")).unwrap();
    folder.write("serve.yaml", folder.read("serve.yaml").replace("subject:", "consumer: hos-desk\n      subject:"));
    queue.publish("hos.floors", HeaderMap::new(), &occupied("forged"));
    let _server = Server::start(folder, "serve.yaml");
    eventually(|| folder.read("serve.log").contains("does not filter on exactly that subject").then_some(()));
    assert!(stored_ids(folder).is_empty());
}
