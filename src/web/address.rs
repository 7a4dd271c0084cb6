//! Where the server listens, how its links start, and which requests are meant for it.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, TcpListener};

use axum::http::Uri;
use axum::http::uri::Authority;
use houserules::Error;

use super::links::{Door, Token};

/// Who can reach the server, and by what name.
pub struct Address {
    is_on_lan: bool,
    /// The scheme, the host and the port that links start with.
    origin: String,
    /// The host in the public address, if one was given.
    public_host: Option<String>,
    /// The path that a proxy serves the pages under. It is empty, or starts with a slash.
    root: String,
}

/// An address that a proxy serves the pages at.
#[derive(Clone)]
pub struct PublicUrl {
    scheme: String,
    authority: Authority,
    root: String,
}

impl PublicUrl {
    pub fn parse(text: &str) -> Result<PublicUrl, String> {
        let advice = "write it whole, as in https://games.example.org";
        let uri: Uri = text.trim().parse().map_err(|_| advice)?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) =
            (uri.scheme_str(), uri.authority())
        else {
            return Err(advice.into());
        };
        let root = uri.path().trim_end_matches('/');
        let is_plain = |it: char| it.is_ascii_alphanumeric() || "/-_.~".contains(it);
        let has_extras = uri.query().is_some() || authority.as_str().contains('@');
        if has_extras || !root.chars().all(is_plain) || root.contains("//") {
            return Err("it can have only a host, a port and a plain path".into());
        }
        Ok(PublicUrl {
            scheme: scheme.into(),
            authority: authority.clone(),
            root: root.into(),
        })
    }

    /// The address as a browser gives it, which is without the scheme's usual port.
    fn origin(&self) -> String {
        let host = self.authority.host().to_lowercase();
        match (self.scheme.as_str(), self.authority.port_u16()) {
            (scheme, None) | (scheme @ "http", Some(80)) | (scheme @ "https", Some(443)) => {
                format!("{scheme}://{host}")
            }
            (scheme, Some(port)) => format!("{scheme}://{host}:{port}"),
        }
    }
}

impl Address {
    /// Starts to listen, on loopback unless the local network is wanted.
    pub fn listen(
        port: u16,
        is_on_lan: bool,
        url: Option<&PublicUrl>,
    ) -> Result<(TcpListener, Address), Error> {
        let mut interface = Ipv4Addr::LOCALHOST;
        if is_on_lan {
            interface = Ipv4Addr::UNSPECIFIED;
        }
        let listening = TcpListener::bind((interface, port)).and_then(|listener| {
            listener.set_nonblocking(true)?;
            Ok((listener.local_addr()?.port(), listener))
        });
        let (port, listener) = listening.map_err(|error| cannot_listen(port, &error))?;

        let origin = match url {
            Some(url) => url.origin(),
            None if is_on_lan => format!("http://{}:{port}", lan_address()?),
            None => format!("http://{interface}:{port}"),
        };
        let address = Address {
            is_on_lan,
            origin,
            public_host: url.map(|url| url.authority.host().to_lowercase()),
            root: url.map(|url| url.root.clone()).unwrap_or_default(),
        };
        Ok((listener, address))
    }

    /// Whether a link would work on another machine.
    pub fn reaches_others(&self) -> bool {
        self.is_on_lan || self.public_host.is_some()
    }

    pub fn is_encrypted(&self) -> bool {
        self.origin.starts_with("https:")
    }

    pub fn root(&self) -> &str {
        &self.root
    }

    /// A link as one page has it for another, which works by whatever name the server was reached.
    pub fn path(&self, door: Door, token: &Token) -> String {
        format!("{}/{}/{}", self.root, door.name(), token.0)
    }

    /// A link to hand to someone.
    pub fn link(&self, door: Door, token: &Token) -> String {
        format!("{}{}", self.origin, self.path(door, token))
    }

    /// Whether a `Host` header names this server. Any other name may be an attacker's, which has
    /// been pointed at this machine. A bare address cannot be.
    pub fn is_own_host(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else {
            return false;
        };
        let name = authority.host().to_lowercase();
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) if address.is_loopback() || self.is_on_lan => true,
            _ => name == "localhost" || self.public_host == Some(name),
        }
    }

    /// Whether an `Origin` header is that of this server's own pages.
    pub fn is_own_origin(&self, origin: &str, host: &str) -> bool {
        let origin = origin.to_lowercase();
        origin == self.origin || origin.strip_prefix("http://") == Some(&host.to_lowercase())
    }
}

/// The address that others on the local network are likeliest to reach. Home routers give out
/// 192.168 addresses, and those of 172 are mostly containers'.
fn lan_address() -> Result<Ipv4Addr, Error> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let mut candidates = Vec::new();
    for interface in interfaces {
        if let IpAddr::V4(address) = interface.ip()
            && !address.is_loopback()
            && !address.is_link_local()
        {
            let rank = match address.octets() {
                [192, 168, ..] => 0,
                [10, ..] => 1,
                _ => 2,
            };
            let is_unlikely = !interface.is_oper_up() || interface.is_p2p();
            candidates.push((is_unlikely, rank, address));
        }
    }
    let Some((_, _, address)) = candidates.into_iter().min() else {
        let error = Error::of_input("this machine is on no local network");
        return Err(error.with_hint("join one, or leave `--lan` out"));
    };
    Ok(address)
}

fn cannot_listen(port: u16, error: &std::io::Error) -> Error {
    if error.kind() == ErrorKind::AddrInUse {
        let hint = "stop whatever uses it, or give another with `--port`; `--port 0` picks one";
        return Error::of_input(format!("port {port} is in use")).with_hint(hint);
    }
    let error = Error::of_input(format!("cannot listen on port {port}: {error}"));
    error.with_hint("give another with `--port`, from 1024 up; `--port 0` picks one")
}
