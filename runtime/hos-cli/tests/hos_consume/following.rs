//! Situations as they are raised: in a stream, by webhook and in a terminal.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, HeaderName};
use hephkit::webhook::Verifier;
use serde_json::Value;

use crate::server::{Server, exchange, new_secret};
use crate::support::{Folder, postgres};
use crate::two_hotels::*;

struct Stream(BufReader<TcpStream>);

impl Stream {
    /// Gives the id that the stream starts from, too.
    fn open(server: &Server, token: &str, place: &str, last_id: Option<u64>) -> (Self, u64) {
        let header = last_id.map(|id| format!("last-event-id: {id}\r\n")).unwrap_or_default();
        let mut socket = TcpStream::connect(&server.address).unwrap();
        socket.set_read_timeout(Some(Duration::from_mins(1))).unwrap();
        socket.write_all(get_request(token, &format!("{place}/situations/stream"), &header).as_bytes()).unwrap();
        let mut stream = Self(BufReader::new(socket));
        assert!(stream.block().contains(&"content-type: text/event-stream".into()));
        let start = stream.block()[0][4..].parse().unwrap();
        (stream, start)
    }

    /// The lines up to an empty one, or to the end.
    fn block(&mut self) -> Vec<String> {
        self.0.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect()
    }

    /// The next event's id and stay, or `None` at the end of the stream.
    fn next(&mut self) -> Option<(u64, String)> {
        // A heartbeat keeps the socket's own timeout from ending a wait that will never succeed.
        let block = (0..4).map(|_| self.block()).find(|block| *block != [":"]).expect("an event within a minute");
        let situation: Value = block.get(1)?.strip_prefix("data: ").unwrap().parse().unwrap();
        Some((block[0][4..].parse().unwrap(), situation["data"]["stay_id"].as_str().unwrap().into()))
    }
}

/// Raises one situation at the quay.
fn put_at_risk(server: &Server, folder: &Folder, stay: &str) {
    server.deliver(folder, &[&due_in(stay, stay)[..], &[repair(stay)]].concat());
}

fn put_at_risk_at_the_hill(server: &Server, folder: &Folder) {
    let checked_in = event("desk", "stay.checked_in", serde_json::json!({ "stay_id": "resident", "unit_id": "1" }));
    let events = [&[expected("resident", "2026-03-01T14:00:00Z"), checked_in], &due_in("theirs", "1")[..]].concat();
    server.deliver(folder, &Vec::from_iter(events.iter().map(|event| at_the_hill(event))));
}

fn check_none_is_skipped(store: &str) {
    let folder = two_hotels();
    let start = || Server::start(&folder, &format!("serve.yaml --store '{store}'"));
    let first = start();
    let second = start();
    put_at_risk(&first, &folder, "before");
    let (mut stream, from) = Stream::open(&first, HARBOUR, QUAY, None);
    assert_eq!(from, 1);

    put_at_risk_at_the_hill(&second, &folder);
    put_at_risk(&second, &folder, "elsewhere");
    assert_eq!(stream.next(), Some((3, "elsewhere".into())));
    drop(first);
    put_at_risk(&second, &folder, "meanwhile");

    let first = start();
    let (mut stream, _) = Stream::open(&first, HARBOUR, QUAY, Some(3));
    assert_eq!(stream.next(), Some((4, "meanwhile".into())));
    std::thread::scope(|scope| {
        for (server, name) in [(&first, "x"), (&second, "y")] {
            let folder = &folder;
            scope.spawn(move || (0..15).for_each(|number| put_at_risk(server, folder, &format!("{name}{number}"))));
        }
    });
    assert!((5..35).eq((0..30).map(|_| stream.next().unwrap().0)));
    assert_eq!(Stream::open(&second, UPLAND, HILL, Some(0)).0.next(), Some((2, "theirs".into())));
}

#[test]
fn a_stream_skips_nothing_across_servers_and_a_restart_on_sqlite() {
    check_none_is_skipped("sqlite:hos.db");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_stream_skips_nothing_across_servers_and_a_restart_on_postgres() {
    check_none_is_skipped(&postgres("streams"));
}

#[test]
fn a_reader_that_has_stalled_holds_up_no_one_and_misses_nothing() {
    const STAYS: u64 = 200;
    /// Enough situations to fill the sockets' buffers.
    const ROUNDS: u64 = 40;
    let folder = two_hotels();
    let server = Server::start(&folder, "serve.yaml");
    server.deliver(&folder, &Vec::from_iter((0..STAYS).flat_map(|stay| due_in(&format!("s{stay}"), "1"))));
    let [mut stalled, mut prompt] = [(); 2].map(|()| Stream::open(&server, HARBOUR, QUAY, None).0);
    for round in 0..ROUNDS {
        server.deliver(&folder, &[if round % 2 == 0 { repair("1") } else { repair_called_off("1") }]);
        assert!((round * STAYS + 1..=(round + 1) * STAYS).eq((0..STAYS).map(|_| prompt.next().unwrap().0)));
    }
    assert!((1..=ROUNDS * STAYS).eq((0..ROUNDS * STAYS).map(|_| stalled.next().unwrap().0)));
}

#[test]
fn a_stream_ends_when_its_token_is_withdrawn_or_the_server_stops() {
    let folder = two_hotels();
    let mut server = Server::start(&folder, "serve.yaml");
    let [mut withdrawn, mut kept] = [HARBOUR, BOTH].map(|token| Stream::open(&server, token, QUAY, None).0);
    folder.write("harbour.token", "another-token-of-harbour");
    server.reload(&folder, "reloaded");
    put_at_risk(&server, &folder, "a");
    assert_eq!([withdrawn.next(), kept.next()], [None, Some((1, "a".into()))]);

    folder.ok(&format!("kill {}", server.child.id()));
    assert_eq!(kept.next(), None);
    assert!(server.child.wait().unwrap().success() && !folder.read("serve.log").contains("still open"));
}

#[test]
fn a_cursor_of_another_store_is_refused() {
    let folder = two_hotels();
    let server = Server::start(&folder, "serve.yaml");
    for id in ["1", "first"] {
        let request = get_request(HARBOUR, &format!("{QUAY}/situations/stream"), &format!("last-event-id: {id}\r\n"));
        assert_eq!(exchange(&server.address, &request).unwrap().body["code"], "HEPH-HTTP-410");
    }
}

#[test]
fn a_terminal_follows_from_its_cursor() {
    let folder = two_hotels();
    let server = Server::start(&folder, "serve.yaml");
    ["seen", "missed"].into_iter().for_each(|stay| put_at_risk(&server, &folder, stay));
    let mut command = folder.shell("exec timeout 60 hos situations --follow --json --after 1 --tenant harbour");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut next = || lines.next().unwrap().unwrap().parse::<Value>().unwrap()["situation"]["data"]["stay_id"].clone();
    assert_eq!(next(), "missed");
    put_at_risk_at_the_hill(&server, &folder);
    put_at_risk(&server, &folder, "new");
    assert_eq!(next(), "new");

    // It ends once its reader has gone, as with `| head`.
    drop(lines);
    put_at_risk(&server, &folder, "unread");
    assert!(child.wait().unwrap().success());
}

/// Answers the next webhook with `status`, and gives its stay and its type.
fn receive(listener: &TcpListener, verifier: &Verifier, status: u16) -> String {
    let start = Instant::now();
    let socket = loop {
        match listener.accept() {
            Ok((socket, _)) => break socket,
            Err(_) => assert!(start.elapsed() < Duration::from_secs(90), "no webhook came"),
        }
        std::thread::sleep(Duration::from_millis(20));
    };
    socket.set_nonblocking(false).unwrap();
    let mut socket = BufReader::new(socket);
    let lines = socket.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).skip(1);
    let header =
        |line: String| line.split_once(": ").map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
    let headers: HeaderMap = lines.filter_map::<(HeaderName, _), _>(header).collect();
    let mut body = vec![0; headers["content-length"].to_str().unwrap().parse().unwrap()];
    socket.read_exact(&mut body).unwrap();
    verifier.verify(&headers, &body).unwrap();
    write!(socket.get_mut(), "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: 0\r\n\r\n").unwrap();
    let situation: Value = serde_json::from_slice(&body).unwrap();
    format!("{} {}", situation["data"]["stay_id"].as_str().unwrap(), &situation["type"].as_str().unwrap()[23..])
}

#[test]
fn a_subscriber_gets_its_tenants_situations_signed_in_order_and_after_any_outage() {
    let folder = two_hotels();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    new_secret(&folder, "pager");
    let verifier = Verifier::new(folder.read("pager.secret").trim().parse().unwrap());
    let url = format!("http://{}/hook", listener.local_addr().unwrap());
    let subscribers =
        format!("subscribers: {{ pager: {{ url: '{url}', secret: {{ file: pager.secret }}, tenants: [harbour] }} }}");
    folder.write("serve.yaml", [WITHOUT_READERS, &subscribers].concat());
    assert!(folder.run("hos serve serve.yaml --store memory: --listen 127.0.0.1:0").stderr.contains("--journal"));

    let server = Server::start(&folder, "serve.yaml");
    put_at_risk_at_the_hill(&server, &folder);
    put_at_risk(&server, &folder, "a");
    server.deliver(&folder, &[repair_called_off("a")]);
    let received = [500, 200, 200].map(|status| receive(&listener, &verifier, status));
    assert_eq!(received, ["a at_risk", "a at_risk", "a resolved"]);
    crate::support::eventually(|| {
        folder.ok("hos journal status --journal sqlite:hos.db").stdout.contains("pager: waiting 0").then_some(())
    });

    drop(server);
    folder.write("late.jsonl", repair("a"));
    folder.ok("hos ingest late.jsonl --config serve.yaml");
    let _server = Server::start(&folder, "serve.yaml");
    assert_eq!(receive(&listener, &verifier, 200), "a at_risk");
}

#[test]
fn subscribers_and_a_producer_never_share_a_journal() {
    let folder = two_hotels();
    new_secret(&folder, "pager");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/hook", listener.local_addr().unwrap());
    let pager = format!("{{ url: '{url}', secret: {{ file: pager.secret }}, tenants: [harbour] }}");
    folder.write("serve.yaml", format!("{WITHOUT_READERS}subscribers: {{ pager: {pager} }}"));
    folder.write("one.jsonl", assigned("a", "1"));
    let send = |journal| folder.run(&format!("hos send one.jsonl -m producers/desk.json --journal sqlite:{journal}"));

    assert_eq!(send("desk.db").code, 0);
    let run = folder.run("timeout 60 hos serve serve.yaml --store sqlite:desk.db --listen 127.0.0.1:0");
    assert!(run.code == 2 && run.stderr.contains("cannot share a producer's journal"), "{run:?}");

    let _server = Server::start(&folder, "serve.yaml");
    let run = send("hos.db");
    assert!(run.code == 2 && run.stderr.contains("a server's subscribers"), "{run:?}");
}
