//! An address in front of a [`Cluster`] that can be moved, as a DNS name or a virtual IP is, and can lose its packets.

use std::io::{Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use crate::cluster::Cluster;

pub struct Address {
    folder: TempDir,
    route: Arc<(Mutex<Route>, Condvar)>,
}

#[derive(Default)]
struct Route {
    target: PathBuf,
    connections: usize,
    /// The connections with lower numbers pass nothing on, and stay open.
    held_below: usize,
    /// Every connection is held once this text is about to be passed on.
    hold_at: Option<&'static str>,
}

impl Address {
    pub fn of(cluster: &Cluster) -> Self {
        let address = Self { folder: tempfile::tempdir().unwrap(), route: Arc::default() };
        address.move_to(cluster);
        let listener = UnixListener::bind(address.folder.path().join(".s.PGSQL.5432")).unwrap();
        let shared = address.route.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let mut route = shared.0.lock().unwrap();
                let Ok(server) = UnixStream::connect(&route.target) else { continue };
                let number = route.connections;
                route.connections += 1;
                for (from, to) in [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)] {
                    let shared = shared.clone();
                    thread::spawn(move || pass_on(from, to, number, &shared));
                }
            }
        });
        address
    }

    pub fn url(&self) -> String {
        format!("postgres:///postgres?user=postgres&port=5432&host={}", self.folder.path().display())
    }

    /// Connections that are open stay where they are.
    pub fn move_to(&self, cluster: &Cluster) {
        self.change(|route| route.target = cluster.socket());
    }

    pub fn silence_open_connections(&self) {
        self.change(|route| route.held_below = route.connections);
    }

    /// From the moment that a client sends `text`, the server sees what it would if that client had frozen just before.
    pub fn freeze_at(&self, text: &'static str) {
        self.change(|route| route.hold_at = Some(text));
    }

    pub fn wait_until_frozen(&self) {
        let (route, changed) = &*self.route;
        let wait = changed.wait_timeout_while(route.lock().unwrap(), Duration::from_secs(30), |it| it.held_below == 0);
        assert!(!wait.unwrap().1.timed_out());
    }

    pub fn thaw(&self) {
        self.change(|route| route.held_below = 0);
    }

    fn change(&self, change: impl FnOnce(&mut Route)) {
        change(&mut self.route.0.lock().unwrap());
        self.route.1.notify_all();
    }
}

fn pass_on(mut from: UnixStream, mut to: UnixStream, number: usize, (route, changed): &(Mutex<Route>, Condvar)) {
    let mut buffer = [0; 8192];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        let mut route = route.lock().unwrap();
        if route.hold_at.take_if(|text| String::from_utf8_lossy(&buffer[..length]).contains(*text)).is_some() {
            route.held_below = usize::MAX;
            changed.notify_all();
        }
        drop(changed.wait_while(route, |route| number < route.held_below));
        if to.write_all(&buffer[..length]).is_err() {
            break;
        }
    }
    let _ = to.shutdown(Shutdown::Both);
}
