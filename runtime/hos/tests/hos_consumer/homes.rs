//! Runs one test on each of the three stores.

use hephkit_hos::Store;

/// A store that can be opened again, as another process would.
pub enum Home {
    Memory(Store),
    Database { url: String, _folder: Option<tempfile::TempDir> },
}

impl Home {
    pub fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self::Database { url: format!("sqlite:{}", folder.path().join("hos.db").display()), _folder: Some(folder) }
    }

    pub async fn postgres(name: &str) -> Self {
        Self::Database { url: crate::scratch::postgres(&format!("hos_{name:.50}")).await, _folder: None }
    }

    pub async fn open(&self) -> Store {
        match self {
            Self::Memory(store) => store.clone(),
            Self::Database { url, .. } => Store::open(url).await.unwrap(),
        }
    }
}

macro_rules! on_every_store {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            use super::*;

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn memory() {
                super::$test(Home::Memory(Store::memory())).await;
            }

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn sqlite() {
                super::$test(Home::sqlite()).await;
            }

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            #[ignore = "needs PostgreSQL"]
            async fn postgres() {
                super::$test(Home::postgres(stringify!($test)).await).await;
            }
        }
    )+};
}
