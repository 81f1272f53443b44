//! A PostgreSQL database that other replicas may be using too.

mod checkout;
mod parameters;
mod pooler;
mod search_path;
mod server;
mod tls;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, PgPool, Row};
use tracing::dispatcher::{Dispatch, with_default};

pub use self::checkout::Checkout;
pub(super) use self::pooler::check_pooler;
pub(super) use self::search_path::version;
pub use self::server::Server;
pub(super) use self::server::Wait;
use super::{OpenError, PostgresUrl, within};
use parameters::Parameters;

/// Checks that the database can be reached as the URL and the `PG*` variables ask, and makes a pool for it.
pub async fn connect(url: &PostgresUrl, max_connections: u32) -> Result<PgPool, OpenError> {
    let failed = |cause: sqlx::Error| OpenError::Connect { store: url.to_string(), cause: cause.into() };
    let parameters = Parameters::read(url)?;
    // sqlx would log a malformed line of `.pgpass`, which most likely ends in a password.
    let options = with_default(&Dispatch::none(), || parameters.url_for_sqlx().parse()).map_err(failed)?;
    // PgBouncer refuses this setting, and PostgreSQL has printed floats exactly without it since version 12.
    let options = tls::configure(options, &parameters)?.extra_float_digits(None);

    // A pool would retry a refused connection until its timeout, and then report only the timeout.
    let timeout = parameters.connect_timeout();
    within(timeout, visit(&options)).await.map_err(tls::explained).map_err(failed)?;
    let pool =
        PgPoolOptions::new().max_connections(max_connections).acquire_timeout(timeout).connect_lazy_with(options);

    if let Some((wanted, test)) = parameters.session_test() {
        let answer = within(timeout, pool.fetch_one(test)).await.map_err(failed)?;
        if !answer.try_get::<bool, _>(0).map_err(failed)? {
            return Err(wanted.refused("the server is not of that kind"));
        }
    }
    Ok(pool)
}

/// Opens a connection beside any pool, and closes it again.
async fn visit(options: &PgConnectOptions) -> sqlx::Result<()> {
    options.connect().await?.close().await
}
