//! A way to PostgreSQL that can go silent.

use std::sync::Arc;

use sqlx::postgres::PgConnectOptions;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

/// Gives a URL that leads to `url` through a relay, and what the relay tells each time that it silences a connection.
pub async fn before(url: &str) -> (String, Arc<Notify>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let silenced = Arc::<Notify>::default();
    let relayed = format!("{url}&sslmode=disable&host=127.0.0.1&port={}", listener.local_addr().unwrap().port());
    let options = url.parse::<PgConnectOptions>().unwrap();
    let tell = silenced.clone();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let server = TcpStream::connect((options.get_host(), options.get_port())).await.unwrap();
            tokio::spawn(relay(client, server, tell.clone()));
        }
    });
    (relayed, silenced)
}

/// Passes a connection on until the client says `swallowed`, then tells `silenced` and never answers again.
async fn relay(mut client: TcpStream, mut server: TcpStream, silenced: Arc<Notify>) -> std::io::Result<u64> {
    let mut up = [0; 8192];
    let mut down = [0; 8192];
    loop {
        tokio::select! {
            Ok(length @ 1..) = client.read(&mut up) => {
                if String::from_utf8_lossy(&up[..length]).contains("swallowed") {
                    break;
                }
                server.write_all(&up[..length]).await?;
            }
            Ok(length @ 1..) = server.read(&mut down) => client.write_all(&down[..length]).await?,
            else => return Ok(0),
        }
    }
    drop(server);
    silenced.notify_one();
    tokio::io::copy(&mut client, &mut tokio::io::sink()).await
}
