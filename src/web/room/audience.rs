//! The pages that are open on a table, and what each is showing.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem;

use governor::DefaultDirectRateLimiter;
use houserules::Viewer;
use serde::Serialize;
use tokio::sync::mpsc::Sender;

use super::frames::{Reply, Update, written};
use super::seats::line_limiter;
use crate::scene::{Motion, TappedMove};
use crate::web::denial::Denial;
use crate::web::limits;
use crate::web::links::{Token, Version};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct PageId(u64);

#[derive(Default)]
pub struct Audience {
    pages: Vec<OpenPage>,
    last_id: PageId,
}

pub struct OpenPage {
    pub id: PageId,
    pub token: Token,
    pub viewer: Viewer,
    /// Whether it is stepping through a finished game, and so follows no change but a new one.
    pub is_reviewing: bool,
    /// It is gone once the page has fallen too far behind. Its socket then closes, and the page
    /// syncs again.
    outbox: Option<Sender<String>>,
    version: Option<Version>,
    /// A hash of each line of each region, as it was last sent.
    showing: HashMap<&'static str, Vec<u64>>,
    /// A hash of the moves that were last sent.
    offered: Option<u64>,
    limiter: DefaultDirectRateLimiter,
}

/// A table as one viewer is to see it.
pub struct Drawing {
    pub version: Version,
    pub regions: Vec<(&'static str, String)>,
    pub moves: Vec<TappedMove>,
    pub news: String,
    pub headlines: String,
    pub motions: Vec<Motion>,
}

impl Audience {
    pub fn add(
        &mut self,
        token: Token,
        viewer: Viewer,
        outbox: Sender<String>,
    ) -> Result<PageId, Denial> {
        let on_link = self.pages.iter().filter(|page| page.token == token);
        if on_link.count() >= limits::PAGES_OF_A_LINK {
            return Err(Denial::TooMany);
        }
        self.last_id.0 += 1;
        self.pages.push(OpenPage {
            id: self.last_id,
            token,
            viewer,
            is_reviewing: false,
            outbox: Some(outbox),
            version: None,
            showing: HashMap::new(),
            offered: None,
            limiter: line_limiter(),
        });
        Ok(self.last_id)
    }

    /// Closes the pages that are not wanted.
    pub fn retain(&mut self, is_wanted: impl FnMut(&OpenPage) -> bool) {
        self.pages.retain(is_wanted);
    }

    pub fn close_all(&mut self) {
        self.pages.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn includes(&self, viewer: Viewer) -> bool {
        self.pages.iter().any(|page| page.viewer == viewer)
    }

    /// Everyone who has a page open, each once.
    pub fn viewers(&self) -> Vec<Viewer> {
        let mut viewers = Vec::new();
        for page in &self.pages {
            if !viewers.contains(&page.viewer) {
                viewers.push(page.viewer);
            }
        }
        viewers
    }

    pub fn pages(&mut self) -> impl Iterator<Item = &mut OpenPage> {
        self.pages.iter_mut()
    }

    pub fn page(&mut self, id: PageId) -> Result<&mut OpenPage, Denial> {
        self.pages()
            .find(|page| page.id == id)
            .ok_or(Denial::UnknownLink)
    }

    /// Counts a request to look at something against its page's limit, and says whose page it is.
    pub fn admit_look(&mut self, id: PageId) -> Result<Viewer, Denial> {
        let page = self.page(id)?;
        page.limiter.check().map_err(|_| Denial::TooMany)?;
        Ok(page.viewer)
    }

    pub fn reply(&mut self, id: PageId, reply: &Reply) {
        if let Ok(page) = self.page(id) {
            page.send(reply);
        }
    }
}

impl OpenPage {
    pub fn send(&mut self, message: &impl Serialize) {
        self.outbox
            .take_if(|outbox| outbox.try_send(written(message)).is_err());
    }

    /// Sends whatever differs from what the page has. If nothing does, it sends nothing: that there
    /// has been a change at all can be a secret.
    pub fn show(&mut self, drawing: &Drawing) {
        let mut update = Update {
            version: drawing.version,
            regions: BTreeMap::new(),
            lines: BTreeMap::new(),
            moves: None,
            news: &drawing.news,
            headlines: &drawing.headlines,
            motions: &drawing.motions,
        };
        for (id, contents) in &drawing.regions {
            self.add_region(&mut update, id, contents);
        }
        let offered = Some(hash_of(&drawing.moves));
        if mem::replace(&mut self.offered, offered) != offered {
            update.moves = Some(&drawing.moves);
        }
        let has_same_version = self.version.replace(drawing.version) == Some(drawing.version);
        if !has_same_version || !update.is_empty() {
            self.send(&update);
        }
    }

    /// Makes the next drawing be sent whole.
    pub fn forget(&mut self) {
        self.showing.clear();
    }

    /// A board has a line for each cell, and a move changes few of them.
    fn add_region<'d>(&mut self, update: &mut Update<'d>, id: &'static str, contents: &'d str) {
        let lines: Vec<&str> = contents.split('\n').collect();
        let hashes: Vec<u64> = lines.iter().map(hash_of).collect();
        let shown = self.showing.entry(id).or_default();
        if lines.len() > 1 && lines.len() == shown.len() {
            let changed = (0..lines.len()).filter(|&index| hashes[index] != shown[index]);
            for index in changed {
                update
                    .lines
                    .entry(id)
                    .or_default()
                    .push((index, lines[index]));
            }
        } else if *shown != hashes {
            update.regions.insert(id, contents);
        }
        *shown = hashes;
    }
}

fn hash_of(contents: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    contents.hash(&mut hasher);
    hasher.finish()
}
