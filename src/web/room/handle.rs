//! Lets one request at a time into a room, off the network's threads.

use std::sync::Arc;
use std::time::Instant;

use tokio::sync::{Mutex, Semaphore};
use tokio::task::spawn_blocking;

use super::{Room, bots};
use crate::web::denial::Denial;
use crate::web::hall::Services;
use crate::web::limits;

/// Whoever holds one keeps its room in memory.
#[derive(Clone)]
pub struct RoomHandle(Arc<Entrance>);

struct Entrance {
    room: Arc<Mutex<Visited>>,
    /// A place for each request that is waiting.
    queue: Semaphore,
    services: Arc<Services>,
}

struct Visited {
    room: Room,
    last_visit: Instant,
}

impl RoomHandle {
    pub fn new(room: Room) -> RoomHandle {
        RoomHandle(Arc::new(Entrance {
            services: room.services.clone(),
            queue: Semaphore::new(limits::WAITING_REQUESTS),
            room: Arc::new(Mutex::new(Visited {
                room,
                last_visit: Instant::now(),
            })),
        }))
    }

    pub fn services(&self) -> &Services {
        &self.0.services
    }

    /// Does a request's work in the room, when its turn comes. Once begun it is finished, even if
    /// whoever asked has gone.
    pub async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Room) -> T + Send + 'static,
    ) -> Result<T, Denial> {
        let _place = self.0.queue.try_acquire().map_err(|_| Denial::TooMany)?;
        self.enter(|room| {
            room.check_is_sound()?;
            room.bots.note_request();
            Ok(work(room))
        })
        .await?
    }

    /// Does the server's own work in the room, however many requests are waiting.
    pub async fn enter<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Room) -> T + Send + 'static,
    ) -> Result<T, Denial> {
        let mut visited = self.0.room.clone().lock_owned().await;
        let handle = self.clone();
        let visit = spawn_blocking(move || {
            let outcome = work(&mut visited.room);
            visited.last_visit = Instant::now();
            if visited.room.bots.start_if_due() {
                bots::start(handle);
            }
            outcome
        });
        visit.await.map_err(|_| Denial::Busy)
    }

    /// Whether a page, a request or a bot has the room, or has had it lately. One handle is the
    /// hall's own.
    pub fn is_in_use(&self) -> bool {
        let Ok(visited) = self.0.room.try_lock() else {
            return true;
        };
        Arc::strong_count(&self.0) > 1 || visited.last_visit.elapsed() < limits::IDLE_TIME
    }
}

impl Room {
    /// Nobody may be shown, or build on, what the database does not have.
    pub(super) fn check_is_sound(&mut self) -> Result<(), Denial> {
        if self.is_deleted {
            return Err(Denial::UnknownLink);
        }
        if self.is_ahead_of_store {
            self.restore().map_err(Denial::Failed)?;
        }
        Ok(())
    }
}
