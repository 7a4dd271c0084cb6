//! Every table of the server: making them, and bringing them into memory and out again.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use houserules::{Error, RulesCache, Table};
use tokio::sync::OnceCell;
use tokio::task::spawn_blocking;

use super::address::Address;
use super::denial::Denial;
use super::limits;
use super::links::{Door, TableId, Token};
use super::named_files::NamedFiles;
use super::room::{Room, RoomHandle};
use super::store::{Store, TableSettings};
use super::workers::Workers;

/// What every table uses.
pub struct Services {
    pub address: Address,
    pub store: Store,
    pub workers: Workers,
    pub files: NamedFiles,
    pub compiled: RulesCache,
    /// Tells the host's terminal of a fault that players may not see.
    pub complain: fn(&Error),
}

pub struct Hall {
    pub services: Arc<Services>,
    /// The tables that are in memory, or on their way there.
    rooms: Mutex<HashMap<TableId, Arc<OnceCell<RoomHandle>>>>,
    tally: Mutex<Tally>,
}

struct Tally {
    tables: usize,
    last_id: TableId,
}

impl Hall {
    pub fn new(services: Services) -> Result<Hall, Error> {
        let (tables, last_id) = services.store.table_count()?;
        Ok(Hall {
            services: Arc::new(services),
            rooms: Mutex::default(),
            tally: Mutex::new(Tally { tables, last_id }),
        })
    }

    /// Stores a new table, and sets its bots going.
    pub async fn open(
        self: &Arc<Hall>,
        table: Table,
        settings: TableSettings,
    ) -> Result<TableId, Denial> {
        // Once begun, this ends even if whoever asked has gone, and so the tally stays right.
        let hall = self.clone();
        let opening = spawn_blocking(move || {
            let id = hall.next_id()?;
            let created = Room::create(id, hall.services.clone(), table, settings);
            let room = created.inspect_err(|_| hall.tally().tables -= 1);
            let room = RoomHandle::new(room.map_err(Denial::Failed)?);
            hall.rooms()
                .entry(id)
                .or_insert_with(|| Arc::new(room.into()));
            Ok(id)
        });
        let opened: Result<TableId, Denial> = opening.await.map_err(|_| Denial::Busy)?;
        let id = opened?;
        self.room(id).await?.enter(|_| ()).await?;
        Ok(id)
    }

    fn next_id(&self) -> Result<TableId, Error> {
        let mut tally = self.tally();
        if tally.tables >= limits::TABLES {
            let message = format!("this server is at its limit of {} tables", limits::TABLES);
            return Err(Error::of_input(message).with_hint("delete one that is done with"));
        }
        tally.tables += 1;
        tally.last_id.0 += 1;
        Ok(tally.last_id)
    }

    pub async fn delete(self: &Arc<Hall>, id: TableId) -> Result<(), Denial> {
        match self.room(id).await {
            Ok(room) => room.ask(Room::delete).await?.map_err(Denial::Failed)?,
            // A table that cannot be loaded can still be deleted.
            Err(Denial::Failed(_)) => self.query(move |store| store.delete_table(id)).await?,
            Err(denial) => return Err(denial),
        }
        if self.rooms().remove(&id).is_some() {
            let mut tally = self.tally();
            tally.tables = tally.tables.saturating_sub(1);
        }
        Ok(())
    }

    /// The table that a link was made for. The table itself says whether the link still holds.
    pub async fn room_of(&self, door: Door, token: &Token) -> Result<RoomHandle, Denial> {
        let token = token.clone();
        let id = self
            .query(move |store| store.table_of_link(door, &token))
            .await?;
        self.room(id.ok_or(Denial::UnknownLink)?).await
    }

    /// A table, which is loaded if it is not in memory.
    pub async fn room(&self, id: TableId) -> Result<RoomHandle, Denial> {
        let slot = self.rooms().entry(id).or_default().clone();
        let services = self.services.clone();
        let load = async || {
            let loading = self
                .services
                .workers
                .compile(move || Room::load(id, services));
            let room = loading.await?.map_err(Denial::Failed)?;
            room.map(RoomHandle::new).ok_or(Denial::UnknownLink)
        };
        slot.get_or_try_init(load).await.cloned()
    }

    pub fn rooms_in_memory(&self) -> Vec<RoomHandle> {
        let rooms = self.rooms();
        rooms
            .values()
            .filter_map(|slot| slot.get())
            .cloned()
            .collect()
    }

    /// Drops from memory each table that nobody has had open for a while.
    pub fn sweep(&self) {
        let mut idle = Vec::new();
        self.rooms().retain(|_, slot| {
            let is_being_fetched = Arc::strong_count(slot) > 1;
            let is_wanted = is_being_fetched || slot.get().is_some_and(RoomHandle::is_in_use);
            if !is_wanted {
                // Freeing it can wait until others can find their tables again.
                idle.push(slot.clone());
            }
            is_wanted
        });
    }

    /// Uses the database, off the network's threads.
    pub async fn query<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Store) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Denial> {
        let services = self.services.clone();
        let answer = spawn_blocking(move || query(&services.store)).await;
        answer.map_err(|_| Denial::Busy)?.map_err(Denial::Failed)
    }

    fn rooms(&self) -> MutexGuard<'_, HashMap<TableId, Arc<OnceCell<RoomHandle>>>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
