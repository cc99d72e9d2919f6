//! Accepts connections, and bounds how many there are and how long each may last.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};

use super::senders::{Senders, sender_at};
use crate::error::{Doing, Result};
use crate::interrupt;

const MOST_CONNECTIONS: usize = 2000;
/// The most from one sender who is no proxy. A whole class may be behind one address.
const MOST_OF_ONE_SENDER: usize = 200;
const LARGEST_HEAD: usize = 32 * 1024;
const TIME_FOR_HEAD: Duration = Duration::from_secs(10);
/// A request's whole time, with its wait in the queue.
const LONGEST_CONNECTION: Duration = Duration::from_secs(3600);
/// For this long after the answer, the rest of a refused upload is thrown away.
const LINGER: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(100);

/// The start of the addresses that lead to `listener`.
pub fn address(listener: &TcpListener) -> Result<String> {
    let own = listener.local_addr().doing("listen")?;
    Ok(match sysinfo::System::host_name().ok().filter(|_| own.ip().is_unspecified()) {
        Some(host) => format!("http://{host}:{}", own.port()),
        None => format!("http://{own}"),
    })
}

/// Answers with `router` until Ctrl-C. Each request has its peer's [`SocketAddr`] as an extension.
pub async fn accept(listener: TcpListener, router: Router, senders: &Senders) {
    // Each connection holds a clone of its sender's mark.
    let mut marks: HashMap<IpAddr, Arc<()>> = HashMap::new();
    while interrupt::check().is_ok() {
        marks.retain(|_, mark| Arc::strong_count(mark) > 1);
        let open: usize = marks.values().map(|mark| Arc::strong_count(mark) - 1).sum();
        if open >= MOST_CONNECTIONS {
            sleep(PAUSE).await;
            continue;
        }
        match timeout(PAUSE, listener.accept()).await {
            Ok(Ok((stream, peer))) => {
                let mark = marks.entry(sender_at(peer.ip())).or_default();
                if Arc::strong_count(mark) <= MOST_OF_ONE_SENDER || senders.is_proxy(peer.ip()) {
                    tokio::spawn(answer(stream, peer, router.clone(), mark.clone()));
                }
            }
            // The process may have run out of files for a moment.
            Ok(Err(_)) => sleep(PAUSE).await,
            Err(_) => {}
        }
    }
}

/// Answers one request. Whatever goes wrong here is the peer's business alone.
async fn answer(mut stream: TcpStream, peer: SocketAddr, router: Router, _mark: Arc<()>) {
    let _ = stream.set_nodelay(true);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(TIME_FOR_HEAD);
    http.keep_alive(false).max_buf_size(LARGEST_HEAD);
    let service = TowerToHyperService::new(router.layer(Extension(peer)));
    let _ = timeout(LONGEST_CONNECTION, http.serve_connection(TokioIo::new(&mut stream), service))
        .await;
    // Closing with unread bytes would reset the connection, and the peer could lose the answer.
    let _ = stream.shutdown().await;
    let _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}
