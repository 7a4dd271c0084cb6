//! One set of rules with all that has been made of it. Every match of those rules shares it.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::facts::{card_views, shown_stores};
use super::sentences::{OptionValues, fill_in_sentences};
use super::{Names, Recipe, on_deep_stack};
use crate::compile::{Compiled, Mode, Purpose, Settings, compile};
use crate::game::{CardView, Cause, CauseOrigin, Error, MovementLine, OptionView};
use crate::link::RuleSet;
use crate::model::{Components, Item, KindId, Problem, Seat, Site, Span, Word, on_one_line};
use crate::types::{Procedure, Rules, StoreId};

pub struct Build {
    pub recipe: Recipe,
    pub set: Arc<RuleSet>,
    pub rules: Rules,
    /// The program that people play.
    pub compiled: Arc<Compiled>,
    pub warnings: Vec<Problem>,
    settings: Settings,
    option_values: OptionValues,
    /// The programs for other purposes, each compiled when it is first needed.
    programs: Mutex<Vec<(Mode, Arc<Compiled>)>>,
    names: OnceLock<Names>,
    card_views: OnceLock<Arc<[CardView]>>,
    shown_stores: OnceLock<HashSet<StoreId>>,
    /// A long log names the same few hooks again and again, so it shares their descriptions.
    causes: Mutex<HashMap<Site, Arc<Cause>>>,
    /// What `runs_openly` has found so far.
    open_hooks: Mutex<HashMap<Site, bool>>,
    /// What `as_known_to` has built so far.
    known: Mutex<HashMap<Option<Seat>, Arc<Build>>>,
}

impl Build {
    pub(super) fn new(
        recipe: Recipe,
        set: Arc<RuleSet>,
        mut rules: Rules,
        settings: Settings,
        mut compiled: Compiled,
        warnings: Vec<Problem>,
    ) -> Build {
        let option_values = OptionValues::of(&rules, &compiled);
        fill_in_sentences(&option_values, &set, &mut rules, &mut compiled);
        Build {
            recipe,
            set,
            rules,
            compiled: Arc::new(compiled),
            warnings,
            settings,
            option_values,
            programs: Mutex::default(),
            names: OnceLock::new(),
            card_views: OnceLock::new(),
            shown_stores: OnceLock::new(),
            causes: Mutex::default(),
            open_hooks: Mutex::default(),
            known: Mutex::default(),
        }
    }

    /// The sentence of the declaration at `span`, with the values of the options that it names.
    pub fn filled_in(&self, sentence: &str, span: Span) -> String {
        self.option_values.fill(sentence, span, &self.set)
    }

    pub fn option_views(&self) -> Vec<OptionView> {
        let mut views = Vec::new();
        for (option, &value) in self.rules.options.iter().zip(&self.compiled.options) {
            let sort = option.default.ty.sort();
            views.push(OptionView {
                name: option.name.clone(),
                sentence: option.sentence.clone(),
                value: self.components().name(sort, value),
                values: self.names().all(sort).to_vec(),
            });
        }
        views
    }

    /// The same rules, compiled for some mode. That is done once for each mode.
    pub fn program(&self, mode: &Mode) -> Result<Arc<Compiled>, Error> {
        if mode.purpose == Purpose::Tracing && !mode.attempts && !mode.unoptimised {
            return Ok(self.compiled.clone());
        }
        let programs = || self.programs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, compiled)) = programs().iter().find(|(known, _)| known == mode) {
            return Ok(compiled.clone());
        }

        // The lock is not held meanwhile, so that two modes can be compiled at once.
        let compiled = on_deep_stack(|| {
            compile(&self.rules, &self.settings, mode).map_err(|problem| self.error(problem))
        })?;
        let compiled = Arc::new(compiled);
        programs().push((mode.clone(), compiled.clone()));
        Ok(compiled)
    }

    pub fn components(&self) -> &Components {
        &self.compiled.program.components
    }

    pub fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::new(self.components()))
    }

    /// What is printed on each card. Every view of these rules shares it.
    pub fn card_views(&self) -> Arc<[CardView]> {
        let views = || card_views(self.components()).into();
        self.card_views.get_or_init(views).clone()
    }

    /// The game's title, or else the name that it was loaded by.
    pub fn title(&self) -> &str {
        if self.set.title.is_empty() {
            &self.recipe.setup.game
        } else {
            &self.set.title
        }
    }

    /// Every action and aside.
    pub fn actions(&self) -> impl Iterator<Item = &Procedure> {
        let procedures = self.rules.procedures.iter();
        procedures.filter(|procedure| procedure.action.is_some())
    }

    /// Whether anything can be hidden from a seat.
    pub fn has_secrets(&self) -> bool {
        let mut stores = self.rules.stores.iter();
        let mut questions = self.compiled.program.questions.iter();
        stores.any(|store| store.seen_by.is_some())
            || questions.any(|question| question.form.secret)
            || self.rules.is_veiled()
    }

    /// Whether a piece can be hidden on the board, or be in a zone that some seat does not see into.
    pub fn can_hide_pieces(&self) -> bool {
        let mut stores = self.rules.stores.iter();
        stores.any(|store| store.holds == Some(Item::Piece) && store.seen_by.is_some())
            || self.rules.hides_board()
    }

    pub fn punishes_attempts(&self) -> bool {
        let refused = &self.rules.procedures[self.rules.core.refused.index()];
        let has_hooks = !refused.afters.is_empty() || !refused.insteads.is_empty();
        has_hooks || refused.bodies.iter().any(|hook| !hook.body.is_empty())
    }

    /// Whether what is legal can depend on what `hide` keeps from the player who moves.
    pub fn is_blind(&self) -> bool {
        !self.rules.hides.is_empty()
    }

    /// The rules without the additions that a seat does not know of, or else that not everyone does.
    pub fn as_known_to(self: &Arc<Build>, seat: Option<Seat>) -> Result<Arc<Build>, Error> {
        if !self.set.hides_additions || self.recipe.is_all_known {
            return Ok(self.clone());
        }
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(build) = known().get(&seat) {
            return Ok(build.clone());
        }
        let build = self.recipe.as_known_to(seat).build()?;
        known().insert(seat, build.clone());
        Ok(build)
    }

    /// The declaration that a zone comes from.
    pub fn store_of_zone(&self, zone: Word) -> StoreId {
        let first_zones = &self.compiled.first_zones;
        StoreId::new(first_zones.partition_point(|&first| first <= zone) - 1)
    }

    /// Whether a zone is declared with `seen by`, and so can be hidden.
    pub fn is_secret_zone(&self, zone: Word) -> bool {
        let store = &self.rules.stores[self.store_of_zone(zone).index()];
        store.seen_by.is_some()
    }

    /// Whether some `show` speaks for a variable.
    pub fn is_shown(&self, store: StoreId) -> bool {
        let shown = self.shown_stores.get_or_init(|| shown_stores(&self.rules));
        shown.contains(&store)
    }

    /// Whether anyone could work out when the hook at a site runs.
    pub fn runs_openly(&self, site: Site) -> bool {
        let mut known = self
            .open_hooks
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        *known
            .entry(site)
            .or_insert_with(|| self.rules.runs_openly(site))
    }

    /// Describes the rule that a line stands in, if it stands in one.
    pub fn cause(&self, site: Site) -> Option<Arc<Cause>> {
        let rule = &self.components().rules[site.rule?.index()];
        let origin = if rule.added {
            CauseOrigin::Added
        } else if Some(site.span.file) == self.set.file && !self.set.is_whole {
            CauseOrigin::HouseRule
        } else {
            CauseOrigin::Game
        };
        let mut causes = self.causes.lock().unwrap_or_else(PoisonError::into_inner);
        let cause = causes.entry(site).or_insert_with(|| {
            Arc::new(Cause {
                rule: rule.name.clone(),
                sentence: rule.sentence.clone(),
                place: self.set.sources.place(site.span),
                origin,
            })
        });
        Some(cause.clone())
    }

    /// The lines that say how a kind moves: its own, and then those that rules add.
    pub fn movement_lines(&self, kind: KindId) -> Vec<MovementLine> {
        let sources = &self.set.sources;
        let mut lines = Vec::new();
        for movement in self.compiled.movements_of(&self.rules, kind) {
            let source = sources.text(movement.site.span);
            lines.push(MovementLine {
                source: on_one_line(source),
                place: sources.place(movement.site.span),
                rule: self.cause(movement.site),
            });
        }
        lines
    }

    /// An error that may point into this build's files.
    pub fn error(&self, problem: Problem) -> Error {
        Error::new(vec![problem], &self.set.sources)
    }
}
