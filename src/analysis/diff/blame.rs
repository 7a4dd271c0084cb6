//! Finds which of the declarations that differ make the difference. Each is undone in turn, to see
//! whether the game changes.

use serde::Serialize;

use super::aftermath::Aftermath;
use crate::analysis::explorer::TestStart;
use crate::analysis::trials::{dealt, dealt_under};
use crate::game::{Build, Error, Game};
use crate::link::{Member, RuleSet};
use crate::model::{Cancel, Replay, RuleId, Source, Span};
use crate::syntax::{self, DeclarationKind};

/// Each suspect costs a compilation, and two unrelated games differ in nearly everything.
const MOST_SUSPECTS: usize = 60;

/// A rule or declaration that makes two rule sets differ.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Culprit {
    /// Which rules have it: 0 for the first, and 1 for the second.
    pub side: usize,
    /// A rule's name, or the start of a declaration, as in `piece King`.
    pub name: String,
    /// A rule's sentence. It is empty for a declaration that stands outside any rule.
    pub sentence: String,
    /// The path of its file.
    pub file: String,
    /// The line on which it starts, counted from 1.
    pub line: usize,
}

/// What is blamed as a whole: a rule, or a declaration that stands outside any.
struct BlameUnit {
    name: String,
    /// Its source, without its layout or its lines of comment.
    text: String,
    span: Span,
    whole: Span,
    scope: BlameScope,
}

/// Which of a rule set's members a unit is made of.
#[derive(Clone, Copy)]
enum BlameScope {
    Rule(RuleId),
    /// The member with that index.
    Declaration(usize),
}

impl BlameUnit {
    /// Whether none of the other side's units has both its name and its text.
    fn is_missing_from(&self, others: &[BlameUnit]) -> bool {
        let is_same = |other: &BlameUnit| other.name == self.name && other.text == self.text;
        !others.iter().any(is_same)
    }
}

/// A unit in which the two sides differ.
#[derive(Clone, Copy)]
struct BlameSuspect<'u> {
    side: usize,
    unit: &'u BlameUnit,
}

/// What came of undoing a suspect. Stronger evidence sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum BlameEvidence {
    ChangesTheGame,
    CannotBeUndone,
    ChangesNothing,
}

/// The rules and declarations that make the two games differ at the end of a replay.
///
/// Only the suspects with the strongest evidence are named. So what cannot be undone alone is
/// named only if nothing else is to blame.
pub fn blame(
    games: &[Game; 2],
    replay: &Replay,
    test: Option<&TestStart>,
    cancel: &Cancel,
) -> Result<Vec<Culprit>, Error> {
    let sides = games
        .each_ref()
        .map(|game| BlameSide::new(game, replay, test));
    let mut suspects = find_suspects(&sides);
    suspects.truncate(MOST_SUSPECTS);

    let mut findings = Vec::new();
    for &BlameSuspect { side, unit } in &suspects {
        Error::unless_cancelled(cancel)?;
        findings.push(sides[side].try_undoing(unit, &sides[1 - side], replay));
    }

    let strongest = findings.iter().min();
    let mut culprits = Vec::new();
    for (&suspect, evidence) in suspects.iter().zip(&findings) {
        if Some(evidence) == strongest {
            culprits.push(culprit(suspect, sides[suspect.side].game.build()));
        }
    }
    Ok(culprits)
}

/// Where each side has a rule or a declaration that the other lacks, or has in another form.
pub fn changed_spans(games: &[Game; 2]) -> [Vec<Span>; 2] {
    let units = games.each_ref().map(|game| units_of(&game.build().set));
    [0, 1].map(|side| {
        let changed = units[side]
            .iter()
            .filter(|unit| unit.is_missing_from(&units[1 - side]));
        changed.map(|unit| unit.whole).collect()
    })
}

/// One of the two rule sets.
struct BlameSide<'g> {
    game: &'g Game,
    /// The test whose position the game stands at, if there is one.
    test: Option<&'g TestStart>,
    units: Vec<BlameUnit>,
    /// Where the replay leads with nothing undone.
    aftermath: Aftermath,
}

impl<'g> BlameSide<'g> {
    fn new(game: &'g Game, replay: &Replay, test: Option<&'g TestStart>) -> BlameSide<'g> {
        BlameSide {
            game,
            test,
            units: units_of(&game.build().set),
            aftermath: Aftermath::of(dealt(game, replay.seed), &replay.moves),
        }
    }

    fn set(&self) -> &RuleSet {
        &self.game.build().set
    }

    /// Plays the replay with one of this side's units undone, in the first way that gives a game.
    fn try_undoing(&self, unit: &BlameUnit, other: &BlameSide, replay: &Replay) -> BlameEvidence {
        for set in self.ways_to_undo(unit, other) {
            let trial = match self.test {
                Some(test) => test.begin_again(self.game, set),
                None => dealt_under(self.game, set, replay.seed),
            };
            let Ok(trial) = trial else {
                continue;
            };
            if Aftermath::of(Ok(trial), &replay.moves).is_like(&self.aftermath) {
                return BlameEvidence::ChangesNothing;
            }
            return BlameEvidence::ChangesTheGame;
        }
        BlameEvidence::CannotBeUndone
    }

    /// Rule sets in which a unit is undone, best first. A declaration becomes the other side's
    /// version, or else goes. A rule goes, or else stops acting but keeps what others may name.
    fn ways_to_undo(&self, unit: &BlameUnit, other: &BlameSide) -> Vec<RuleSet> {
        let mut ways = Vec::new();
        match unit.scope {
            BlameScope::Declaration(index) => {
                if let Some(text) = self.other_version(unit, other)
                    && let Some(rewritten) = with_member_rewritten(self.set(), index, text)
                {
                    ways.push(rewritten);
                }
                let mut without = self.set().clone();
                without.members.remove(index);
                ways.push(without);
            }
            BlameScope::Rule(rule) => {
                let is_in_rule = |member: &Member| member.scope.rule == Some(rule);
                let mut without = self.set().clone();
                without.members.retain(|member| !is_in_rule(member));
                ways.push(without);

                let mut inert = self.set().clone();
                inert
                    .members
                    .retain(|member| !is_in_rule(member) || !acts_by_itself(member));
                ways.push(inert);
            }
        }
        ways
    }

    /// The source of the other side's declaration of the same name, if this side lacks that text.
    fn other_version<'o>(&self, unit: &BlameUnit, other: &'o BlameSide) -> Option<&'o str> {
        for candidate in &other.units {
            if let BlameScope::Declaration(index) = candidate.scope
                && candidate.name == unit.name
                && candidate.is_missing_from(&self.units)
            {
                let span = other.set().members[index].declaration.whole;
                return Some(other.set().sources.text(span));
            }
        }
        None
    }
}

/// The units that only one side has, or has in that form.
fn find_suspects<'s>(sides: &'s [BlameSide; 2]) -> Vec<BlameSuspect<'s>> {
    let mut suspects = Vec::new();
    for side in 0..2 {
        for unit in &sides[side].units {
            if unit.is_missing_from(&sides[1 - side].units) {
                suspects.push(BlameSuspect { side, unit });
            }
        }
    }
    if !suspects.is_empty() {
        return suspects;
    }

    // The sides have the same rules, so those that stand in another order are suspected.
    for (first, unit) in sides[0].units.iter().zip(&sides[1].units) {
        if first.name != unit.name {
            suspects.push(BlameSuspect { side: 1, unit });
        }
    }
    suspects
}

/// Every rule, and then every declaration that stands outside any.
fn units_of(set: &RuleSet) -> Vec<BlameUnit> {
    let mut units = Vec::new();
    for (index, rule) in set.rules.iter().enumerate() {
        units.push(BlameUnit {
            name: rule.name.clone(),
            text: String::new(),
            span: rule.span,
            whole: rule.whole,
            scope: BlameScope::Rule(RuleId::new(index)),
        });
    }

    for (index, member) in set.members.iter().enumerate() {
        let text = normalised(set.sources.text(member.declaration.whole));
        match member.scope.rule {
            Some(rule) => units[rule.index()].text += &text,
            None => units.push(BlameUnit {
                name: declaration_name(member, &text),
                text,
                span: member.declaration.span,
                whole: member.declaration.whole,
                scope: BlameScope::Declaration(index),
            }),
        }
    }
    units
}

/// Source text with no lines of comment, and with one space after each word.
fn normalised(source: &str) -> String {
    let mut text = String::new();
    for line in source.lines() {
        if line.trim_start().starts_with("//") {
            continue;
        }
        for word in line.split_whitespace() {
            text += word;
            text.push(' ');
        }
    }
    text
}

/// A declaration's first word, and then its name if it has one, as in `piece King` or `board`.
fn declaration_name(member: &Member, text: &str) -> String {
    let keyword = match text.split_once([' ', '{']) {
        Some((keyword, _)) => keyword,
        None => text,
    };
    match member.declaration.kind.name() {
        Some(name) => format!("{keyword} {}", name.text),
        None => keyword.into(),
    }
}

/// A rule set in which one member says something else, if that text can be parsed.
fn with_member_rewritten(set: &RuleSet, index: usize, text: &str) -> Option<RuleSet> {
    let mut set = set.clone();
    let file = set.sources.add(Source::new("(counterpart)", text));
    // The text has been parsed once already, as a part of the other side.
    let mut problems = Vec::new();
    let mut declarations = syntax::parse(file, &set.sources.get(file).text, &mut problems);
    set.members[index].declaration.kind = declarations.pop()?.kind;
    Some(set)
}

/// Whether a declaration changes the game even if nothing else names it.
fn acts_by_itself(member: &Member) -> bool {
    let acts = matches!(
        member.declaration.kind,
        DeclarationKind::Hook(_)
            | DeclarationKind::When { .. }
            | DeclarationKind::Movement(..)
            | DeclarationKind::Show(_)
            | DeclarationKind::Hide(_)
    );
    acts || member.declaration.replaces
}

fn culprit(BlameSuspect { side, unit }: BlameSuspect, build: &Build) -> Culprit {
    let sentence = match unit.scope {
        BlameScope::Rule(rule) => build.components().rules[rule.index()].sentence.clone(),
        BlameScope::Declaration(_) => String::new(),
    };
    let source = build.set.sources.get(unit.span.file);
    let (line, _) = source.position(unit.span.start);
    Culprit {
        side,
        name: unit.name.clone(),
        sentence,
        file: source.name.clone(),
        line,
    }
}
