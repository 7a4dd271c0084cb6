//! Gathers a game's sentences, notes and pictures into chapters.

use std::collections::BTreeMap;

use super::chapters::chapters_of_rules;
use super::dormant::is_dormant;
use super::movement::piece_entries;
use super::users::Users;
use super::values::mentions;
use crate::game::data::{Chapter, ChapterKind, Rulebook, RulebookEntry, StartPicture};
use crate::game::notation::pattern;
use crate::game::words::{capitalised, heading, spaced};
use crate::game::{Error, Game, Viewer};
use crate::link::Member;
use crate::model::{RuleId, counted, counted_among, listed};
use crate::syntax::{DeclarationKind, PlayersDecl};
use crate::types::Role;

/// A start that is left to chance is told from a fixed one by trying these seeds too.
const OTHER_SEEDS: [u64; 2] = [1, 2];

/// The chapters so far.
#[derive(Default)]
struct Draft(BTreeMap<ChapterKind, Chapter>);

impl Draft {
    fn chapter(&mut self, kind: ChapterKind) -> &mut Chapter {
        self.0.entry(kind).or_insert_with(|| Chapter::new(kind))
    }

    fn add(&mut self, kind: ChapterKind, entry: RulebookEntry) {
        self.chapter(kind).entries.push(entry);
    }
}

pub fn rulebook(game: &Game) -> Result<Rulebook, Error> {
    let mut draft = Draft::default();
    let set_up = draft.chapter(ChapterKind::SetUp);
    set_up.paragraphs = equipment(game);
    set_up.start = start_picture(game);
    draft.chapter(ChapterKind::Pieces).pieces = piece_entries(game.build());
    draft.chapter(ChapterKind::Notes).paragraphs = game.notes();

    add_actions(&mut draft, game);
    add_rules(&mut draft, game);
    for option in game.options() {
        let title = format!("{}: {}", heading(&option.name), spaced(&option.value));
        let setting = format!("{}={}", option.name, option.value);
        let entry = RulebookEntry::new(title, setting, option.sentence);
        draft.add(ChapterKind::Options, entry);
    }

    let mut chapters = Vec::from_iter(draft.0.into_values());
    chapters.retain(|chapter| !chapter.is_empty());
    Ok(Rulebook {
        title: game.title().into(),
        summary: game.summary(),
        changes_from: None,
        seats: game.seats().into_iter().map(String::from).collect(),
        chapters,
    })
}

fn equipment(game: &Game) -> Vec<String> {
    let build = game.build();
    let players = counted_among(game.player_counts(), "player");
    let mut paragraphs = Vec::new();
    match build.set.players() {
        Some(PlayersDecl::Named(seats)) if seats.len() > 1 => {
            let seats = spaced(&listed(game.seats(), "and"));
            paragraphs.push(format!("It is for {players}: {seats}, in that order."));
        }
        _ => paragraphs.push(format!("It is for {players}.")),
    }
    let card_count = build.components().cards.len();
    if card_count > 0 {
        paragraphs.push(format!("The deck has {}.", counted(card_count, "card")));
    }
    paragraphs
}

/// There is none if the game has no board, or if a rule that was added in play lets no match start.
fn start_picture(game: &Game) -> Option<StartPicture> {
    game.driver.components().board.cells().next()?;
    let view_with = |seed| {
        let mut start = Game::begin(game.build().clone(), seed).ok()?;
        start.seat_view(Viewer::Watcher).ok()
    };
    let view = view_with(game.seed())?;
    let mut others = OTHER_SEEDS.into_iter().filter_map(view_with);
    let caption = if others.any(|other| other.board != view.board) {
        "One way that the board can start"
    } else {
        "The board at the start"
    };
    Some(StartPicture { caption, view })
}

fn add_actions(draft: &mut Draft, game: &Game) {
    for action in game.known_actions() {
        let kind = match action.role {
            Role::Aside => ChapterKind::AnyTime,
            Role::Action | Role::Procedure => ChapterKind::Turn,
        };
        let sentence = action.sentence.clone();
        let entry = RulebookEntry::new(heading(&action.name), pattern(action), sentence);
        draft.add(kind, entry);
    }
}

fn add_rules(draft: &mut Draft, game: &Game) {
    let build = game.build();
    let users = Users::new(build);
    let chapters = chapters_of_rules(build, &users);

    let mut amendments: BTreeMap<RuleId, Vec<String>> = BTreeMap::new();
    for (member, sentence) in told_defs(game, &users) {
        let rules = users.rules_describing(member);
        match (member.scope.rule, &rules[..]) {
            (Some(rule), _) => amendments.entry(rule).or_default().push(sentence),
            (None, &[only]) if member.declaration.replaces && game.tells_of(only) => {
                amendments.entry(only).or_default().push(sentence);
            }
            (None, _) => {
                let name = member.declaration.kind.name().map_or("", |name| &name.text);
                let mut readers = users.all_rules_using(member);
                readers.extend(rules_that_say(game, name));
                readers.retain(|&rule| game.tells_of(rule));
                let kind = readers.iter().map(|rule| chapters[rule.index()]).min();
                let entry = RulebookEntry::new(heading(name), name.into(), sentence);
                draft.add(kind.unwrap_or(ChapterKind::Turn), entry);
            }
        }
    }

    let ids = (0..chapters.len()).map(RuleId::new);
    for (id, rule) in ids.filter(|&id| game.tells_of(id)).zip(game.rules()) {
        if is_dormant(build, id) {
            continue;
        }
        let mut entry = RulebookEntry::new(
            heading_of_rule(game, &rule.name),
            rule.name.clone(),
            rule.sentence.clone(),
        );
        entry.amendments = amendments.remove(&id).unwrap_or_default();
        let mut kind = chapters[id.index()];
        if rule.round.is_some() {
            kind = ChapterKind::AddedInPlay;
            entry.added = Some(rule);
        }
        draft.add(kind, entry);
    }
}

/// The rules whose sentences use a def's name as a word, and so need it explained.
fn rules_that_say(game: &Game, name: &str) -> Vec<RuleId> {
    let rules = game.driver.components().rules.iter().enumerate();
    let saying = rules.filter(|(_, rule)| mentions(&rule.sentence, &spaced(name)));
    saying.map(|(index, _)| RuleId::new(index)).collect()
}

/// The name of a piece or a card keeps its capital, as in "Card Queen".
fn heading_of_rule(game: &Game, name: &str) -> String {
    let components = game.driver.components();
    let kinds = components.kinds.iter().filter(|kind| kind.in_play);
    let faces = components.enums.iter().flat_map(|it| &it.values);
    let names = kinds.map(|kind| &kind.name).chain(faces.map(|it| &it.name));
    let proper = Vec::from_iter(names.filter(|name| name.chars().count() > 1));

    let mut words = Vec::new();
    for word in heading(name).split(' ') {
        let capital = capitalised(word);
        words.push(if proper.contains(&&capital) {
            capital
        } else {
            word.into()
        });
    }
    words.join(" ")
}

/// Each def, and each replaced `to`, that has a sentence and is still in force, with that sentence.
fn told_defs<'g>(game: &'g Game, users: &Users) -> Vec<(&'g Member, String)> {
    let build = game.build();
    let mut told = Vec::new();
    for member in &build.set.members {
        let declaration = &member.declaration;
        let sentence = match &declaration.kind {
            DeclarationKind::Def(def) => &def.sentence,
            DeclarationKind::Procedure(to)
                if to.role == Role::Procedure && declaration.replaces =>
            {
                &to.sentence
            }
            _ => continue,
        };
        if !sentence.is_empty() && !users.is_superseded(member) {
            told.push((member, build.filled_in(sentence, declaration.span)));
        }
    }
    told
}
