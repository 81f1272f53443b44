//! A small payments service that uses all of hephkit. docs/service/payments.md walks through it.

mod auth;
mod charge;
mod error;
mod ledger;
mod routes;

use std::error::Error;
use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use hephkit::idempotency::{AnyStore, Idempotency};
use hephkit::webhook::{Secret, Verifier};
use tokio::net::TcpListener;

use crate::ledger::Ledger;

/// As public as the demo tokens: `demo-webhook-key` in base64.
const DEMO_WEBHOOK_SECRET: &str = "whsec_ZGVtby13ZWJob29rLWtleQ==";
const SHUTDOWN_GRACE: Duration = Duration::from_secs(30);

/// A small payments service built on hephkit.
#[derive(Parser)]
#[command(version, after_help = "PAYMENTS_WEBHOOK_SECRET replaces the demo's webhook secret.")]
struct Args {
    /// The address to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// Where charges and idempotency records are kept: memory:, sqlite:PATH or postgres://...
    #[arg(long, value_name = "URL", default_value = "sqlite:payments.db")]
    store: String,
    /// How long after a replica dies its requests may be taken over
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    lease: Duration,
}

fn seconds(text: &str) -> Result<Duration, Box<dyn Error + Send + Sync>> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

#[tokio::main]
async fn main() -> ExitCode {
    match serve(Args::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

async fn serve(args: Args) -> Result<(), Box<dyn Error>> {
    let _telemetry = hephkit::telemetry::init("payments", hephkit::Attribute::ALL)?;
    let secret = std::env::var_os("PAYMENTS_WEBHOOK_SECRET").unwrap_or_else(|| DEMO_WEBHOOK_SECRET.into());
    let secret: Secret =
        secret.to_string_lossy().parse().map_err(|error| format!("PAYMENTS_WEBHOOK_SECRET: {error}"))?;

    let store = AnyStore::open(&args.store).await?;
    let ledger = Ledger::beside(&store).await?;
    let idempotency = Idempotency::builder(store).lease(args.lease).build()?;
    let app = routes::router(ledger, idempotency.clone(), Verifier::new(secret));

    let listener = TcpListener::bind(args.listen).await.map_err(|error| format!("{}: {error}", args.listen))?;
    let stop = stop_signal()?;
    let overdue = stop_signal()?;
    tracing::info!("listening on http://{}", listener.local_addr()?);
    let run = async {
        axum::serve(listener, app).with_graceful_shutdown(stop).await?;
        // The server does not know of operations whose clients have hung up.
        idempotency.drain().await;
        Ok(())
    };
    tokio::select! {
        result = run => result,
        () = async { overdue.await; tokio::time::sleep(SHUTDOWN_GRACE).await } => Err("stopped with work under way".into()),
    }
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
