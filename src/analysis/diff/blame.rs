//! Which of the declarations that differ make the difference. Each is undone in turn, to see whether the game changes.

use serde::Serialize;

use super::contrast::Ending;
use crate::game::Game;
use crate::link::{Member, RuleSet};
use crate::model::{Replay, RuleId, RuleInfo, Source, Span};
use crate::syntax::{self, DeclarationKind};

const MOST_TRIED: usize = 60;

#[derive(Serialize)]
pub struct Culprit {
    /// 0 for the first rules, and 1 for the second.
    pub side: usize,
    pub name: String,
    pub sentence: String,
    pub file: String,
    pub line: usize,
}

/// A rule, or a declaration that stands outside any.
struct Unit {
    name: String,
    text: String,
    span: Span,
    rule: Option<RuleId>,
    members: Vec<usize>,
}

fn units(set: &RuleSet) -> Vec<Unit> {
    let words = |member: &Member| {
        let lines = set
            .sources
            .text(member.declaration.whole)
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        String::from_iter(
            lines
                .flat_map(str::split_whitespace)
                .map(|word| format!("{word} ")),
        )
    };
    let rule = |(at, rule): (usize, &RuleInfo)| Unit {
        name: rule.name.clone(),
        text: String::new(),
        span: rule.span,
        rule: Some(RuleId::new(at)),
        members: Vec::new(),
    };
    let mut units = Vec::from_iter(set.rules.iter().enumerate().map(rule));
    for (at, member) in set.members.iter().enumerate() {
        if let Some(rule) = member.scope.rule {
            units[rule.index()].text += &words(member);
            units[rule.index()].members.push(at);
            continue;
        }
        let (text, declaration) = (words(member), &member.declaration);
        let word = text.split([' ', '{']).next().unwrap_or_default();
        let name = declaration
            .kind
            .name()
            .map_or(word.into(), |name| format!("{word} {}", name.text));
        units.push(Unit {
            name,
            text,
            span: declaration.span,
            rule: None,
            members: vec![at],
        });
    }
    units
}

pub fn blame(games: &[Game; 2], replay: &Replay) -> Vec<Culprit> {
    let sets = games.each_ref().map(|game| &*game.build.set);
    let units = sets.map(units);
    let is_changed = |side: usize, unit: &Unit| {
        units[1 - side]
            .iter()
            .all(|other| (&other.name, &other.text) != (&unit.name, &unit.text))
    };
    let mut suspects = Vec::from_iter(
        [0, 1]
            .into_iter()
            .flat_map(|side| units[side].iter().map(move |unit| (side, unit)))
            .filter(|&(side, unit)| is_changed(side, unit)),
    );
    if suspects.is_empty() {
        // The same rules in another order.
        suspects.extend(
            units[0]
                .iter()
                .zip(&units[1])
                .filter(|(one, other)| one.name != other.name)
                .map(|(_, unit)| (1, unit)),
        );
    }
    suspects.truncate(MOST_TRIED);
    let endings = games
        .each_ref()
        .map(|game| Ending::of(game.dealt(replay.seed), &replay.moves).1);
    let matters = |&&(side, unit): &&(usize, &Unit)| {
        let twin = units[1 - side].iter().find(|other| {
            other.name == unit.name
                && other.rule.is_some() == unit.rule.is_some()
                && is_changed(1 - side, other)
        });
        let mut trials =
            undone(sets[side], unit, twin.map(|twin| (sets[1 - side], twin))).into_iter();
        let trial = trials.find_map(|set| games[side].dealt_under(set, replay.seed).ok());
        trial.map(|game| {
            !Ending::of(Ok(game), &replay.moves)
                .1
                .plays_like(&endings[side])
        })
    };
    let verdicts = Vec::from_iter(suspects.iter().map(|suspect| (suspect, matters(&suspect))));
    // What cannot be undone alone is named only if nothing else is to blame.
    let wanted = [Some(true), None, Some(false)]
        .into_iter()
        .find(|wanted| verdicts.iter().any(|(_, verdict)| verdict == wanted));
    let culprit = |&(side, unit): &(usize, &Unit)| {
        let source = sets[side].sources.get(unit.span.file);
        let sentence = unit
            .rule
            .map(|rule| sets[side].rules[rule.index()].sentence.clone())
            .unwrap_or_default();
        Culprit {
            side,
            name: unit.name.clone(),
            sentence,
            file: source.name.clone(),
            line: source.position(unit.span.start).0,
        }
    };
    verdicts
        .into_iter()
        .filter(|&(_, verdict)| Some(verdict) == wanted)
        .map(|(suspect, _)| culprit(suspect))
        .collect()
}

/// Ways to take a change back, best first: a declaration becomes its twin or goes, and a rule stops acting.
fn undone(set: &RuleSet, unit: &Unit, twin: Option<(&RuleSet, &Unit)>) -> Vec<RuleSet> {
    let without = |goes: fn(&Member) -> bool| {
        let kept = set
            .members
            .iter()
            .enumerate()
            .filter(|&(at, member)| !(unit.members.contains(&at) && goes(member)));
        let mut undone = set.clone();
        undone.members = kept.map(|(_, member)| member.clone()).collect();
        undone
    };
    let swapped = twin
        .filter(|_| unit.rule.is_none())
        .and_then(|(other, twin)| {
            let mut set = set.clone();
            let file = set.sources.add(Source::new(
                "(twin)",
                other
                    .sources
                    .text(other.members[twin.members[0]].declaration.whole),
            ));
            let form = syntax::parse(file, &set.sources.get(file).text, &mut Vec::new())
                .pop()?
                .kind;
            set.members[unit.members[0]].declaration.kind = form;
            Some(set)
        });
    let acts = |member: &Member| {
        member.declaration.replaces
            || matches!(
                member.declaration.kind,
                DeclarationKind::Hook(_)
                    | DeclarationKind::When { .. }
                    | DeclarationKind::Movement(..)
                    | DeclarationKind::Show { .. }
            )
    };
    swapped
        .into_iter()
        .chain([without(|_| true)])
        .chain(unit.rule.map(|_| without(acts)))
        .collect()
}
