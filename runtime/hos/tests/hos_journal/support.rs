//! A journal on either database, and events for it.

use hephkit::database::{Database, StoreUrl};
use hephkit_hos::consumer::Delivery;
use hephkit_hos::journal::{Cursor, Entry, Journal, Tenants};
use serde_json::{Value, json};

pub struct Home {
    pub url: String,
    pub journal: Journal,
    _folder: tempfile::TempDir,
}

impl Home {
    pub async fn new(postgres_schema: Option<&str>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let url = match postgres_schema {
            Some(name) => crate::scratch::postgres(&format!("journal_{name:.45}")).await,
            None => format!("sqlite:{}", folder.path().join("pms.db").display()),
        };
        Self { journal: Journal::open(&url).await.unwrap(), url, _folder: folder }
    }

    /// The application's own connections.
    pub async fn application(&self) -> Database {
        match self.url.parse().unwrap() {
            StoreUrl::Sqlite(_) => sqlx::SqlitePool::connect(&self.url).await.unwrap().into(),
            _ => sqlx::PgPool::connect(&self.url).await.unwrap().into(),
        }
    }

    /// Appends an event for each id, about the stay that the id's first letter names.
    pub async fn append(&self, ids: &[&str]) {
        self.journal.append_all(&Vec::from_iter(ids.iter().map(|id| entry(&event(id))))).await.unwrap();
    }

    /// The ids of the rest of the replay.
    pub async fn read_on(&self, cursor: &mut Cursor) -> Vec<String> {
        let mut ids = Vec::new();
        loop {
            let page = self.journal.replay(*cursor, &Tenants::All).await.unwrap();
            *cursor = page.next;
            if page.lines.is_empty() {
                return ids;
            }
            ids.extend(ids_of(&page.lines));
        }
    }
}

pub fn ids_of(lines: &[u8]) -> Vec<String> {
    let events = serde_json::Deserializer::from_slice(lines).into_iter::<Value>();
    events.map(|event| event.unwrap()["id"].as_str().unwrap().to_owned()).collect()
}

/// It is of the tenant `hill` if the id begins with an h, and otherwise of `harbour`.
pub fn event(id: &str) -> Value {
    let stay = &id[..1];
    json!({
        "specversion": "1.0", "datacontenttype": "application/json", "hosschemaversion": "0.1",
        "source": "urn:test:desk", "id": id, "type": "stay.checked_in",
        "time": "2026-03-05T10:00:00Z", "hosrecordedat": "2026-03-05T10:00:00Z",
        "hostenant": if stay == "h" { "hill" } else { "harbour" },
        "hosproperty": "quay", "hospropertytimezone": "Europe/Oslo",
        "hossubjects": format!("stay:{stay}"), "data": { "stay_id": stay, "unit_id": "u1" },
    })
}

pub fn entry(event: &Value) -> Entry {
    (&Delivery::from_json(event.to_string().as_bytes()).unwrap()).into()
}

pub fn only(tenant: &str) -> Tenants {
    Tenants::Only([tenant.parse().unwrap()].into())
}

/// Serves `router` on a free port of this machine, and gives its origin.
pub async fn serve(router: axum::Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, router).await });
    origin
}

macro_rules! on_both_databases {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[tokio::test]
            async fn sqlite() {
                super::$test(super::Home::new(None).await).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL"]
            async fn postgres() {
                super::$test(super::Home::new(Some(stringify!($test))).await).await;
            }
        }
    )+};
}
