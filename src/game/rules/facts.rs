//! What a game's rules offer, for a front end that sets a match up or explains it.

use std::collections::HashSet;

#[cfg(doc)]
use super::Setup;
use crate::game::notation::pattern;
use crate::game::{ActionView, CardFace, CardView, CounterView, Game, KindView, OptionView};
use crate::model::{Components, FileId, PieceKind, Sort, Span, Type};
use crate::types::{Parameter, ParameterSource, Role, Rules, StoreId, TermKind};
use crate::vm::{Op, Routine};

/// What the rules offer.
impl Game {
    /// Whether the rules ever shuffle. If not, [`Setup::stack`] does nothing.
    pub fn can_shuffle(&self) -> bool {
        let mut code = self.build().compiled.program.code.iter();
        code.any(|op| {
            matches!(
                op,
                Op::Routine {
                    routine: Routine::Shuffle,
                    ..
                }
            )
        })
    }

    /// Whether the file at that index of [`Setup::added_files`] was in the game before it was
    /// added. Adding it again only brings back those of its rules that were repealed.
    pub fn is_added_again(&self, index: usize) -> bool {
        !self.build().set.brings_a_file(index)
    }

    /// Each number of players that the rules allow, from the fewest.
    pub fn player_counts(&self) -> &[usize] {
        &self.driver.components().player_counts
    }

    /// The most players that the rules allow.
    pub fn most_players(&self) -> usize {
        self.player_counts().last().copied().unwrap_or(0)
    }

    /// The actions and asides that the rules declare, whether or not they are open.
    pub fn actions(&self) -> Vec<ActionView> {
        let mut views = Vec::new();
        for action in self.known_actions() {
            views.push(ActionView {
                name: action.name.clone(),
                pattern: pattern(action),
                sentence: action.sentence.clone(),
                is_aside: action.role == Role::Aside,
                is_urgent: action.role == Role::Aside && !action.advice.is_empty(),
                takes_text: action.picked().any(is_typed_freely),
            });
        }
        views
    }

    /// The options that the rules declare, with their values in this match.
    pub fn options(&self) -> Vec<OptionView> {
        self.build().option_views()
    }

    /// The line that the rules give about the game. It may be empty.
    pub fn summary(&self) -> String {
        let set = &self.build().set;
        let file = set.file.unwrap_or(FileId::new(0));
        self.build().filled_in(&set.summary, Span::new(file, 0, 0))
    }

    /// The paragraphs that the rules give for their rulebook.
    pub fn notes(&self) -> Vec<String> {
        let build = self.build();
        let notes = build.set.notes.iter().filter(|note| !note.text.is_empty());
        let filled = notes.map(|note| build.filled_in(&note.text, note.span));
        filled.collect()
    }

    /// The kinds of piece that the game can have.
    pub fn kinds(&self) -> Vec<KindView> {
        let kinds = self.driver.components().kinds.iter();
        let in_play = kinds.filter(|kind| kind.in_play);
        in_play.map(KindView::of).collect()
    }

    /// The counters that the game declares outside any rule, such as the seeds in each pit.
    pub fn counters(&self) -> Vec<CounterView> {
        let build = self.build();
        let mut counters = Vec::new();
        for store in &build.rules.stores {
            let is_open_number = store.ty == Type::NUMBER && store.seen_by.is_none();
            if let [(_, sort @ Sort::Enum(_))] = store.keys[..]
                && is_open_number
                && store.holds.is_none()
                && store.site.rule.is_none()
            {
                counters.push(CounterView {
                    variable: store.name.clone(),
                    keys: build.names().all(sort).to_vec(),
                });
            }
        }
        counters
    }

    /// Whether the rules may do something about a forbidden attempt, other than refuse it.
    pub fn punishes_attempts(&self) -> bool {
        self.build().punishes_attempts()
    }
}

impl KindView {
    pub(crate) fn of(kind: &PieceKind) -> KindView {
        KindView {
            name: kind.name.clone(),
            letter: kind.letter,
            look: kind.look.clone(),
        }
    }
}

fn is_typed_freely(parameter: &Parameter) -> bool {
    matches!(parameter.source, ParameterSource::Typed)
}

/// The variables that some `show` speaks for: it reads them, or stands in the same rule.
pub(super) fn shown_stores(rules: &Rules) -> HashSet<StoreId> {
    let mut shown = HashSet::new();
    let mut speaking_rules = HashSet::new();
    for show in &rules.shows {
        speaking_rules.extend(show.site.rule);
        for term in show.terms().flat_map(|term| rules.all_used_by(term)) {
            if let TermKind::Store(id, _) = *term.kind {
                shown.insert(id);
            }
        }
    }
    for id in rules.store_ids() {
        if rules.stores[id.index()]
            .site
            .rule
            .is_some_and(|rule| speaking_rules.contains(&rule))
        {
            shown.insert(id);
        }
    }
    shown
}

/// The copies of a card are given once.
pub(super) fn card_views(components: &Components) -> Vec<CardView> {
    let mut names = HashSet::new();
    let mut views = Vec::new();
    for card in &components.cards {
        if !names.insert(&card.name) {
            continue;
        }
        let mut faces = Vec::new();
        for &(id, value) in &card.faces {
            let face = components.face(id, value);
            let earlier_enums = components.enums[..id.index()].iter();
            let earlier_values: usize = earlier_enums.map(|earlier| earlier.values.len()).sum();
            faces.push(CardFace {
                feature: components.enums[id.index()].name.clone(),
                name: face.name.clone(),
                symbol: face.symbol().into(),
                order: earlier_values + value as usize,
            });
        }
        let name = card.name.clone();
        views.push(CardView { name, faces });
    }
    views
}
