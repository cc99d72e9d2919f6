//! Who sent a request, as far as an address tells, and how often they do.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::http::HeaderMap;

use super::denial::Denial;

const MINUTE: Duration = Duration::from_secs(60);

/// The senders of one server. Their addresses are only counted, and forgotten each minute.
pub struct Senders {
    /// The reverse proxies on other machines.
    proxies: Vec<IpAddr>,
    /// The most checks that one sender may make in a minute.
    rate: usize,
    /// When the current minute began, and each sender's checks in it.
    minute: Mutex<(Instant, HashMap<IpAddr, usize>)>,
}

/// The sender at `address`. One machine may have a whole IPv6 network to choose from.
pub fn sender_at(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

impl Senders {
    /// With nobody counted yet.
    pub fn new(proxies: Vec<IpAddr>, rate: usize) -> Self {
        Self { proxies, rate, minute: Mutex::new((Instant::now(), HashMap::new())) }
    }

    /// Whether `peer` passes on the requests of others.
    pub fn is_proxy(&self, peer: IpAddr) -> bool {
        peer.to_canonical().is_loopback() || self.proxies.contains(&peer.to_canonical())
    }

    /// The sender of a request that came from `peer`. A proxy adds its own peer to the end of
    /// `X-Forwarded-For`, and what stands before that may be made up.
    pub fn identify(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let forwarded = || {
            let list = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
            let last = list.rsplit(',').next()?.trim();
            last.parse().ok().or(last.parse().ok().map(|with_port: SocketAddr| with_port.ip()))
        };
        sender_at(forwarded().filter(|_| self.is_proxy(peer)).unwrap_or(peer))
    }

    /// Counts one more check by `sender`, unless they have made too many.
    pub fn count(&self, sender: IpAddr, now: Instant) -> Result<(), Denial> {
        let (began, counts) = &mut *self.minute.lock().unwrap_or_else(PoisonError::into_inner);
        if now - *began >= MINUTE {
            (*began, *counts) = (now, HashMap::new());
        }
        let count = counts.entry(sender).or_default();
        if *count >= self.rate {
            let seconds = (MINUTE - (now - *began)).as_secs() + 1;
            return Err(Denial::TooOften { most: self.rate, seconds });
        }
        *count += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_proxy_is_believed_and_only_about_its_own_peer() {
        let senders = Senders::new(vec![[192, 0, 2, 1].into()], 1);
        let identify = |peer: &str, list: &str| {
            let headers =
                HeaderMap::from_iter([("x-forwarded-for".parse().unwrap(), list.parse().unwrap())]);
            senders.identify(peer.parse().unwrap(), &headers).to_string()
        };
        assert_eq!(identify("192.0.2.9", "192.0.2.5"), "192.0.2.9");
        assert_eq!(identify("192.0.2.1", "192.0.2.4, 192.0.2.5:80"), "192.0.2.5");
        assert_eq!(identify("::ffff:127.0.0.1", "2001:db8:0:1::7"), "2001:db8:0:1::");
    }

    #[test]
    fn a_sender_may_go_on_in_the_next_minute() {
        let (senders, sender) = (Senders::new(Vec::new(), 1), [192, 0, 2, 1].into());
        let now = Instant::now();
        let allowed = [now, now, now + MINUTE].map(|time| senders.count(sender, time).is_ok());
        assert_eq!(allowed, [true, false, true]);
    }
}
