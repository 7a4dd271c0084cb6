//! The web table: a client of the library's `Table`, with a link for each seat.
//!
//! | Files | Job |
//! |---|---|
//! | `routes`, `address`, `links`, `denial` | Requests: whose they are, and whether they get in |
//! | `hall`, `games`, `named_files` | The server's tables, and what new ones can be made of |
//! | `room` | One table in memory |
//! | `store` | The database |
//! | `workers` | Long work, off the network's threads |
//! | `pages`, `assets` | What browsers are given, with the pictures of `crate::scene` |

mod address;
mod assets;
mod denial;
mod games;
mod hall;
mod limits;
mod links;
mod named_files;
mod pages;
mod room;
mod routes;
mod store;
mod workers;

use std::collections::HashMap;
use std::io;
use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::serve::ListenerExt;
use houserules::{Error, RuleFile, RulesCache, Table};
use tokio::runtime::{self, Runtime};

use address::Address;
pub use address::PublicUrl;
use denial::Denial;
use games::Games;
use hall::{Hall, Services};
use links::{Door, Token};
use named_files::{FileRequest, NamedFiles};
pub use pages::qr_text;
use room::Room;
use routes::Site;
use store::Store;
pub use store::TableSettings;
use workers::{STACK_BYTES, Workers};

/// How often tables are looked over for those that are idle.
const SWEEP_INTERVAL: Duration = Duration::from_secs(15);

/// How many tables can be at work at once. They mostly wait for the disk, and so there are more
/// than cores. With hundreds, an overloaded server spends its time and memory on the threads.
const ROOM_THREADS: usize = 32;

pub struct ServerOptions<'o> {
    pub port: u16,
    pub is_on_lan: bool,
    pub url: Option<&'o PublicUrl>,
    /// The folder of the database.
    pub data: &'o Path,
    /// The name of the author's own game, for the gallery.
    pub own_game: Option<String>,
    /// Tells the host of a fault that players may not see.
    pub complain: fn(&Error),
}

/// A server that is listening. It answers once it is run.
pub struct Server {
    runtime: Runtime,
    listener: TcpListener,
    site: Arc<Site>,
}

/// The links of a table that has been opened.
pub struct OpenedTable {
    /// The host's page for it.
    pub hosting: String,
    pub invitation: String,
    pub watch: String,
    /// The name and the link of each seat that a person plays.
    pub seats: Vec<(String, String)>,
}

/// Gives a server the command line's rule files, from any thread.
pub struct FileFeed {
    runtime: runtime::Handle,
    site: Arc<Site>,
}

impl Server {
    pub fn listen(options: ServerOptions) -> Result<Server, Error> {
        let (listener, address) = Address::listen(options.port, options.is_on_lan, options.url)?;
        let mut builder = runtime::Builder::new_multi_thread();
        builder.max_blocking_threads(ROOM_THREADS);
        let runtime = builder.enable_all().thread_stack_size(STACK_BYTES).build();
        let runtime = runtime.map_err(cannot_serve)?;
        runtime
            .block_on(async { suit_process_to_serving() })
            .map_err(cannot_serve)?;

        let store = Store::open(options.data)?;
        let host_token = host_token(&store)?;
        let files = NamedFiles::default();
        let hall = Hall::new(Services {
            address,
            store,
            workers: Workers::new(),
            files: files.clone(),
            compiled: RulesCache::default(),
            complain: options.complain,
        })?;
        let site = Arc::new(Site {
            hall: Arc::new(hall),
            games: Games::new(files, options.own_game),
            host_token,
        });
        Ok(Server {
            runtime,
            listener,
            site,
        })
    }

    pub fn host_link(&self) -> String {
        self.site.address().link(Door::Host, &self.site.host_token)
    }

    /// Whether its links would work on another machine.
    pub fn reaches_others(&self) -> bool {
        self.site.address().reaches_others()
    }

    pub fn file_feed(&self) -> FileFeed {
        FileFeed {
            runtime: self.runtime.handle().clone(),
            site: self.site.clone(),
        }
    }

    /// Opens a table like that one. It goes through a save, which leaves behind whatever way to
    /// the disk the table had.
    pub fn open(&self, table: &Table, settings: TableSettings) -> Result<OpenedTable, Error> {
        let hall = &self.site.hall;
        let copy = Table::load_with(&table.save()?, hall.services.files.clone())?;
        let opening = async {
            let id = hall.open(copy, settings).await?;
            let links = hall
                .room(id)
                .await?
                .ask(|room| room.links().clone())
                .await?;
            Ok((id, links))
        };
        let (id, links) = self.runtime.block_on(opening).map_err(Denial::into_error)?;

        let address = self.site.address();
        let mut seats = Vec::new();
        for seat in table.people() {
            let name = table.game().narrator().seat(seat).into();
            seats.push((
                name,
                address.link(Door::Seat, &links.seats[seat.index()].token),
            ));
        }
        Ok(OpenedTable {
            hosting: format!("{}/tables/{id}", self.host_link()),
            invitation: address.link(Door::Join, &links.invitation),
            watch: address.link(Door::Watch, &links.watch),
            seats,
        })
    }

    /// Answers requests until the process is asked to stop.
    pub fn run(self) -> Result<(), Error> {
        let served = self
            .runtime
            .block_on(serve(self.listener, self.site.clone()));
        // A bot that is thinking has nothing to lose.
        self.runtime.shutdown_background();
        served.map_err(cannot_serve)?;
        self.site.hall.services.store.settle()
    }
}

impl FileFeed {
    /// Replaces the files. Each open table that plays by any of them reads them again.
    pub fn replace(&self, files: HashMap<FileRequest, RuleFile>) {
        self.site.hall.services.files.replace(files);
        self.site.games.forget();
        for room in self.site.hall.rooms_in_memory() {
            self.runtime
                .spawn(async move { room.ask(Room::reload_files).await });
        }
    }
}

async fn serve(listener: TcpListener, site: Arc<Site>) -> io::Result<()> {
    // An update is small, and must not wait for the next.
    let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| {
        stream.set_nodelay(true).ok();
    });
    let hall = site.hall.clone();
    let sweep = async {
        loop {
            tokio::time::sleep(SWEEP_INTERVAL).await;
            hall.sweep();
        }
    };
    tokio::select! {
        served = axum::serve(listener, routes::router(site)) => served,
        asked = asked_to_stop() => asked,
        never = sweep => never,
    }
}

/// The host's link is made once, and lasts as long as the database.
fn host_token(store: &Store) -> Result<Token, Error> {
    if let Some(token) = store.host_token()? {
        return Ok(token);
    }
    let token = Token::fresh()?;
    store.set_host_token(token.clone())?;
    Ok(token)
}

/// Each open page takes a file descriptor, and a quota on the size of files must fail a write and
/// not end the process.
#[cfg(unix)]
fn suit_process_to_serving() -> io::Result<()> {
    use rustix::process::{Resource, Signal, getrlimit, setrlimit};
    use tokio::signal::unix::{SignalKind, signal};

    // A game touches little of the memory that it reserves, and huge pages would back it all.
    #[cfg(target_os = "linux")]
    rustix::thread::disable_transparent_huge_pages(true).ok();

    let mut descriptors = getrlimit(Resource::Nofile);
    descriptors.current = descriptors.maximum;
    setrlimit(Resource::Nofile, descriptors).ok();
    signal(SignalKind::from_raw(Signal::XFSZ.as_raw())).map(drop)
}

#[cfg(not(unix))]
fn suit_process_to_serving() -> io::Result<()> {
    Ok(())
}

#[cfg(unix)]
async fn asked_to_stop() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminated = signal(SignalKind::terminate())?;
    tokio::select! {
        interrupted = tokio::signal::ctrl_c() => interrupted,
        _ = terminated.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn asked_to_stop() -> io::Result<()> {
    tokio::signal::ctrl_c().await
}

fn cannot_serve(error: io::Error) -> Error {
    Error::of_input(format!("cannot serve: {error}"))
}
