//! Draws the table for each viewer. All that is drawn comes from `Table`, for that viewer.

use houserules::view::{LogEntry, SeatView};
use houserules::{Error, LogMark, Seat, Viewer};
use maud::Markup;
use serde_json::json;
use tokio::sync::mpsc::Sender;

use super::audience::Drawing;
use super::frames::{Heard, Notice};
use super::{PageId, Room};
use crate::scene::{Chains, Scene, Sweep, motions};
use crate::web::denial::Denial;
use crate::web::links::Token;
use crate::web::pages::{self, Lobby, Region, Review, RuleDesk, Stage, Tableau, replies};
use crate::web::store::Remark;

/// How much of the story a page is given when it opens.
const RECALLED_ENTRIES: usize = 60;

/// What a drawing holds besides the table as it stands.
#[derive(Clone, Copy)]
enum Extra {
    Nothing,
    /// What has happened since then.
    News(LogMark),
    /// The latest story and talk, in place of what the page has.
    History,
}

impl Room {
    /// The page that a link opens.
    pub fn first_page(&mut self, token: &Token) -> Result<Markup, Denial> {
        let viewer = self.viewer_of(token)?;
        let drawing = self.draw(viewer, Extra::History).map_err(Denial::Failed)?;
        let root = self.services.address.root();
        let opening = json!({ "version": drawing.version, "regions": {}, "moves": drawing.moves });
        Ok(pages::table_page(
            root,
            &self.known.outline.title,
            viewer,
            &drawing.regions,
            &opening.to_string(),
        ))
    }

    pub fn open_page(&mut self, token: Token, outbox: Sender<String>) -> Result<PageId, Denial> {
        let viewer = self.viewer_of(&token)?;
        if let Some(seat) = viewer.seat() {
            self.note_taken(seat);
        }
        let id = self.audience.add(token, viewer, outbox)?;
        if let Some(seat) = viewer.seat() {
            self.seats[seat.index()].has_had_page = true;
        }
        match self.draw(viewer, Extra::History) {
            Ok(drawing) => self.audience.page(id)?.show(&drawing),
            Err(error) => {
                self.close_page(id);
                return Err(Denial::Failed(error));
            }
        }
        if viewer.seat().is_some() {
            self.redraw();
        }
        Ok(id)
    }

    pub fn close_page(&mut self, id: PageId) {
        let seat = self
            .audience
            .page(id)
            .ok()
            .and_then(|page| page.viewer.seat());
        self.audience.retain(|page| page.id != id);
        if seat.is_some() && self.check_is_sound().is_ok() {
            self.redraw();
        }
    }

    /// Shows a change that has left the game as it was.
    pub(super) fn redraw(&mut self) {
        self.show_everyone(Extra::Nothing);
    }

    pub(super) fn tell_news(&mut self, mark: LogMark) {
        self.show_everyone(Extra::News(mark));
    }

    /// Closes the pages whose links no longer hold, and starts the others afresh.
    pub(super) fn redraw_everything(&mut self) {
        let mut audience = std::mem::take(&mut self.audience);
        audience.retain(|page| self.viewer_of(&page.token).is_ok());
        for page in audience.pages() {
            page.is_reviewing = false;
            page.forget();
        }
        self.audience = audience;
        self.show_everyone(Extra::History);
    }

    fn show_everyone(&mut self, extra: Extra) {
        if self.is_ahead_of_store {
            return;
        }
        let is_over = self.table.game().is_over();
        for viewer in self.audience.viewers() {
            let drawing = self.draw(viewer, extra);
            for page in self.audience.pages().filter(|page| page.viewer == viewer) {
                page.is_reviewing &= is_over;
                match &drawing {
                    Ok(_) if page.is_reviewing => {}
                    Ok(drawing) => page.show(drawing),
                    Err(error) => page.send(&Notice {
                        notice: replies::error(error).into_string(),
                    }),
                }
            }
        }
    }

    pub(super) fn tell_remark(&mut self, remark: &Remark, hears: impl Fn(Viewer) -> bool) {
        for page in self.audience.pages().filter(|page| hears(page.viewer)) {
            let heard = pages::remark(remark, page.viewer.seat()).into_string();
            page.send(&Heard { heard });
        }
    }

    pub(super) fn notify(&mut self, seat: Seat, words: &str) {
        let notice = replies::notice(words).into_string();
        let notice = Notice { notice };
        for page in self
            .audience
            .pages()
            .filter(|page| page.viewer == Viewer::Seat(seat))
        {
            page.send(&notice);
        }
    }

    /// The end of a match shows what the rules have to say to every seat.
    fn view_for(&mut self, viewer: Viewer) -> Result<SeatView, Error> {
        if self.table.game().is_over() && self.table.keeps_secrets() {
            return self.table.view(Viewer::All);
        }
        self.table.view(viewer)
    }

    pub(super) fn with_scene<T>(
        &mut self,
        viewer: Viewer,
        draw: impl FnOnce(&Scene) -> T,
    ) -> Result<T, Error> {
        let view = self.view_for(viewer)?;
        Ok(draw(&Scene::new(
            self.known.outline_for(viewer),
            &view,
            viewer.seat(),
            &self.narrator(),
        )))
    }

    fn draw(&mut self, viewer: Viewer, extra: Extra) -> Result<Drawing, Error> {
        let view = self.view_for(viewer)?;
        let desk = self.rule_desk(viewer);
        let scene = Scene::new(
            self.known.outline_for(viewer),
            &view,
            viewer.seat(),
            &self.narrator(),
        );
        let mut stage = Stage::Playing;
        if view.winners.is_some() {
            stage = Stage::Over {
                ending: scene.storyteller.ending(&self.table.recent(viewer, 1)?),
                steps: self.table.game().input_count(),
            };
        }
        let sweep = self.sweep(viewer, &view)?;
        let mut drawing = self.drawing(&scene, Chains::new(&scene), &sweep, stage, desk);

        match extra {
            Extra::Nothing => {}
            Extra::News(mark) => {
                let news = self.table.game().log_since(mark, self.eyes(viewer));
                drawing.news = pages::story(&scene, &news).into_string();
                drawing.headlines = pages::headlines(&scene, &news).into_string();
                drawing.motions = motions(&scene, &news, &sweep);
            }
            Extra::History => {
                let story = pages::story(&scene, &self.table.recent(viewer, RECALLED_ENTRIES)?);
                let remarks = self.services.store.talk(self.id, viewer.seat())?;
                let talk = pages::talk(&remarks, viewer.seat());
                drawing
                    .regions
                    .push((Region::Story.id(), story.into_string()));
                drawing
                    .regions
                    .push((Region::Talk.id(), talk.into_string()));
            }
        }
        Ok(drawing)
    }

    pub(super) fn sweep(&self, viewer: Viewer, view: &SeatView) -> Result<Sweep, Error> {
        if !Sweep::may_show_in(view) {
            return Ok(Sweep::default());
        }
        let latest = self.table.recent(viewer, Sweep::ENTRIES)?;
        Ok(Sweep::after(&latest, view, self.known.outline_for(viewer)))
    }

    /// At a table that plays face up, everyone sees everything.
    pub(super) fn eyes(&self, viewer: Viewer) -> Viewer {
        if self.record.settings.is_face_up {
            Viewer::All
        } else {
            viewer
        }
    }

    fn drawing(
        &self,
        scene: &Scene,
        chains: Chains,
        sweep: &Sweep,
        stage: Stage,
        desk: RuleDesk,
    ) -> Drawing {
        let tableau = Tableau {
            scene,
            chains: &chains,
            sweep,
            stage,
            presences: self.presences(),
            proposal: self.proposal.as_ref().map(|open| open.for_drawing()),
            desk,
            alert: self.alert.as_ref(),
        };
        let regions = tableau.regions().into_iter();
        Drawing {
            version: self.version(scene.me.map_or(Viewer::Watcher, Viewer::Seat)),
            regions: regions
                .map(|(region, markup)| (region.id(), markup.into_string()))
                .collect(),
            moves: chains.moves,
            news: String::new(),
            headlines: String::new(),
            motions: Vec::new(),
        }
    }

    /// Shows one page a finished game as it stood after so many inputs, with nothing hidden.
    pub(super) fn review(&mut self, id: PageId, step: Option<usize>) -> Result<(), Denial> {
        let viewer = self.audience.page(id)?.viewer;
        let drawing = match step {
            Some(step) => self.draw_step(viewer, step)?,
            None => self.draw(viewer, Extra::Nothing)?,
        };
        let page = self.audience.page(id)?;
        page.is_reviewing = step.is_some();
        page.show(&drawing);
        Ok(())
    }

    fn draw_step(&mut self, viewer: Viewer, step: usize) -> Result<Drawing, Error> {
        let game = self.table.game();
        if !game.is_over() {
            return Err(Error::of_input(
                "a game can be stepped through once it is over",
            ));
        }
        let steps = game.input_count();
        let step = step.min(steps);
        let log = self.table.log(Viewer::All)?;
        let entry: &[LogEntry] = log.get(step..=step).unwrap_or_default();

        let view = game.after_inputs(step)?.seat_view(Viewer::All)?;
        let scene = Scene::new(
            self.known.outline_for(viewer),
            &view,
            viewer.seat(),
            &self.narrator(),
        );
        let told = entry
            .iter()
            .flat_map(|entry| scene.storyteller.tell(entry))
            .collect();
        let stage = Stage::Reviewing(Review { step, steps, told });
        let earliest = step.saturating_sub(Sweep::ENTRIES);
        let latest = log.get(earliest..=step).unwrap_or_default();
        let sweep = Sweep::after(latest, &view, scene.outline);
        let mut drawing = self.drawing(
            &scene,
            Chains::default(),
            &sweep,
            stage,
            RuleDesk::default(),
        );
        drawing.motions = motions(&scene, entry, &sweep);
        Ok(drawing)
    }

    pub(super) fn story_sheet(&mut self, viewer: Viewer) -> Result<Markup, Error> {
        let log = self.table.log(viewer)?;
        self.with_scene(viewer, |scene| pages::whole_story(scene, &log))
    }

    pub(super) fn rulebook(&mut self, viewer: Viewer) -> Result<Markup, Error> {
        let rulebook = self.known.take_rulebook(&self.table, viewer)?;
        let drawn = self.with_scene(viewer, |scene| pages::rulebook_sheet(&rulebook, scene));
        self.known.put_rulebook_back(viewer, rulebook);
        drawn
    }

    /// Draws a page that is about the table, from what anyone may know of it.
    pub fn with_lobby<T>(&mut self, draw: impl FnOnce(&Lobby) -> T) -> Result<T, Error> {
        let view = self.table.view(Viewer::Watcher)?;
        Ok(draw(&Lobby {
            scene: Scene::new(&self.known.outline, &view, None, &self.narrator()),
            summary: &self.table.game().summary(),
            presences: self.presences(),
            links: &self.record.links,
            address: &self.services.address,
        }))
    }
}
