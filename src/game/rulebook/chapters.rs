//! Which chapter of the rulebook each rule belongs in. No rule says, so it is told from its code.

use std::collections::HashSet;

use super::users::{Used, Users};
use crate::game::Build;
use crate::game::data::ChapterKind;
use crate::model::{RuleId, Site, Type, plural};
use crate::types::{DefId, ProcedureId, Role, Rules, Step, StepKind, Target};

/// Where a rule's code leaves its chapter in doubt, these words in its sentence settle it.
const WORDS_OF_ENDINGS: [&str; 7] = ["win", "wins", "tie", "drawn", "ends", "end", "counted"];
const WORDS_OF_WINNING: [&str; 2] = ["win", "wins"];
const WORDS_OF_SET_UP: [&str; 5] = ["deal", "dealt", "shuffled", "start", "starts"];

/// What one rule's code does, as far as its chapter depends on that.
#[derive(Clone, Default)]
struct Profile {
    /// The procedures and actions that it declares, hooks, bans or waives a ban on.
    attached: Vec<ProcedureId>,
    /// The defs that it declares or replaces.
    defs: Vec<DefId>,
    /// What it assigns to.
    assigned: Vec<Used>,
    gives_a_win: bool,
    /// Whether it can end a round, even through some procedure.
    can_end_round: bool,
    /// Whether it has a `win` of its own, even one that is a draw.
    ends_round: bool,
    has_ban: bool,
    has_when: bool,
    has_movement: bool,
    /// Whether it does more than keep count in variables.
    acts: bool,
}

/// The chapter of each rule, by its index.
pub fn chapters_of_rules(build: &Build, users: &Users) -> Vec<ChapterKind> {
    let profiles = profiles(&build.rules, users);
    let set_up = set_up_procedures(&build.rules);

    let mut chapters = Vec::new();
    for (index, profile) in profiles.iter().enumerate() {
        chapters.push(own_chapter(build, RuleId::new(index), profile, &set_up));
    }
    let own_chapters = chapters.clone();
    for (index, profile) in profiles.iter().enumerate() {
        let rule = RuleId::new(index);
        if matches!(
            chapters[index],
            ChapterKind::Turn | ChapterKind::Pieces | ChapterKind::AnyTime
        ) && let Some(served) = served_chapter(build, users, rule, profile, &own_chapters)
        {
            chapters[index] = served;
        }
    }

    // Where every win is given by a procedure that stands outside any rule, the sentences must tell.
    if !chapters.contains(&ChapterKind::Aim) {
        for (chapter, rule) in chapters.iter_mut().zip(&build.components().rules) {
            if *chapter == ChapterKind::Endings && has_any(&rule.sentence, &WORDS_OF_WINNING) {
                *chapter = ChapterKind::Aim;
            }
        }
    }
    chapters
}

fn has_any(sentence: &str, wanted: &[&str]) -> bool {
    let mut words = sentence.split(|it: char| !it.is_alphanumeric());
    words.any(|word| wanted.contains(&word))
}

fn profiles(rules: &Rules, users: &Users) -> Vec<Profile> {
    let mut profiles = vec![Profile::default(); rules.components.rules.len()];
    let mut note = |site: Site, change: &dyn Fn(&mut Profile)| {
        if let Some(rule) = site.rule {
            change(&mut profiles[rule.index()]);
        }
    };

    for (index, procedure) in rules.procedures.iter().enumerate() {
        let id = ProcedureId::new(index);
        for hook in procedure.hooks_run_by_call() {
            note(hook.site, &|it| it.attached.push(id));
        }
        for ban in &procedure.bans {
            let waivers = ban.waivers.iter().map(|&(site, _)| site);
            for site in waivers.chain([ban.site]) {
                note(site, &|it| it.attached.push(id));
                note(site, &|it| it.has_ban |= procedure.role != Role::Aside);
            }
        }
    }
    for when in &rules.whens {
        note(when.site, &|it| it.has_when = true);
    }
    for movement in &rules.movements {
        note(movement.site, &|it| it.has_movement = true);
    }
    for (index, def) in rules.defs.iter().enumerate() {
        note(def.site, &|it| it.defs.push(DefId::new(index)));
    }
    for fragment in rules.fragments() {
        match fragment.step {
            Some(step) if rules.gives_a_win(step) => {
                note(fragment.site, &|it| it.gives_a_win = true)
            }
            Some(&StepKind::Set(Target::Var(id, _), _)) => {
                note(fragment.site, &|it| it.assigned.push(Used::Store(id)));
            }
            Some(StepKind::Set(..) | StepKind::Call(..) | StepKind::Effect(..)) => {
                note(fragment.site, &|it| it.acts = true);
            }
            _ => {}
        }
    }

    let enders = users.rules_by_distance(Used::Procedure(rules.core.win));
    for (distance, rules) in enders.into_iter().enumerate() {
        for rule in rules {
            profiles[rule.index()].can_end_round = true;
            profiles[rule.index()].ends_round |= distance == 0;
        }
    }
    profiles
}

/// The procedures that run only as a round starts.
fn set_up_procedures(rules: &Rules) -> HashSet<ProcedureId> {
    let called_by = |steps: Vec<&Step>| {
        let calls = steps.into_iter().filter_map(|step| match step.kind {
            StepKind::Call(id, _) => Some(id),
            _ => None,
        });
        HashSet::<ProcedureId>::from_iter(calls)
    };
    let core = &rules.core;
    let mut set_up = called_by(rules.uses_of_procedure(core.start_round).steps);
    set_up.insert(core.start_round);

    let in_play = [core.start_turn, core.end_turn, core.end_round, core.stuck];
    for id in rules.actions.iter().copied().chain(in_play) {
        set_up.remove(&id);
        set_up = &set_up - &called_by(rules.uses_of_procedure(id).steps);
    }
    &set_up - &called_by(rules.uses_of_whens().steps)
}

fn own_chapter(
    build: &Build,
    id: RuleId,
    profile: &Profile,
    set_up: &HashSet<ProcedureId>,
) -> ChapterKind {
    let rules = &build.rules;
    let core = &rules.core;
    let rule = &build.components().rules[id.index()];
    let says = |words: &[&str]| has_any(&rule.sentence, words);
    let replaces = |def: DefId| {
        let mut versions = rules.versions(def);
        versions.any(|version| version.site.rule == Some(id))
    };
    let is_aside = |id: &ProcedureId| rules.procedures[id.index()].role == Role::Aside;
    let is_attached_to = |id| profile.attached.contains(&id);
    let has_only = |is_wanted: &dyn Fn(&ProcedureId) -> bool| {
        !profile.attached.is_empty() && profile.attached.iter().all(is_wanted)
    };
    let changes_winners = {
        let win = &rules.procedures[core.win.index()];
        let mut hooks = win.insteads.iter();
        hooks.any(|hook| hook.site.rule == Some(id))
    };
    let mut kinds = build.components().kinds.iter().filter(|kind| kind.in_play);
    let names_a_kind = kinds.any(|kind| says(&[&kind.name, &plural(&kind.name)]));
    let mut spellings = rules.spellings.iter();
    let is_about_records =
        spellings.any(|it| it.site.rule == Some(id)) || is_attached_to(core.read_fen);
    let plays_no_part = profile.attached.iter().all(|&it| it == core.read_fen)
        && !profile.has_when
        && !profile.has_movement;

    let wins_in_play = profile.gives_a_win && !has_only(&is_aside);
    let is_aim = wins_in_play || changes_winners || replaces(core.match_winners);

    let runs_only_in_set_up = has_only(&|id| set_up.contains(id)) && !profile.has_when;
    let may_set_up = is_attached_to(core.start_round) || plays_no_part && !rule.bare;
    let is_set_up = runs_only_in_set_up || may_set_up && says(&WORDS_OF_SET_UP);

    let surely_ends = profile.ends_round && !profile.has_ban
        || is_attached_to(core.end_round)
        || replaces(core.match_over);
    let may_end = profile.can_end_round || rule.bare;
    let is_ending = surely_ends || may_end && says(&WORDS_OF_ENDINGS);

    let is_about_asides = profile.attached.iter().any(is_aside) && !is_attached_to(core.refused);

    // A house rule that takes the place of one of the game's is needed where that one was.
    if rule.added && !rule.stands_in {
        ChapterKind::HouseRules
    } else if is_about_records && plays_no_part {
        ChapterKind::Notes
    } else if is_aim {
        ChapterKind::Aim
    } else if is_set_up {
        ChapterKind::SetUp
    } else if is_ending {
        ChapterKind::Endings
    } else if profile.has_movement || names_a_kind {
        ChapterKind::Pieces
    } else if is_about_asides {
        ChapterKind::AnyTime
    } else {
        ChapterKind::Turn
    }
}

/// A rule belongs with the aim if it says when another's condition for winning is met, and with the
/// endings or the set-up if it only keeps a count, or has a def, that nothing else looks at.
fn served_chapter(
    build: &Build,
    users: &Users,
    rule: RuleId,
    profile: &Profile,
    chapters: &[ChapterKind],
) -> Option<ChapterKind> {
    let readers_of = |used: Used| {
        let rules = users.rules_by_distance(used).into_iter().flatten();
        let others = rules.filter(|&other| other != rule);
        let kinds = others.map(|other| chapters[other.index()]);
        Vec::from_iter(kinds.filter(|&kind| kind != ChapterKind::Notes))
    };
    for &id in &profile.defs {
        let def = build.rules.def(id);
        let is_a_condition = def.replaces.is_some() && def.body.ty == Type::TRUTH;
        if is_a_condition && readers_of(users.def(id)).contains(&ChapterKind::Aim) {
            return Some(ChapterKind::Aim);
        }
    }

    if profile.acts || profile.has_ban || profile.has_movement {
        return None;
    }
    let defs = profile.defs.iter().map(|&id| users.def(id));
    let all = defs.chain(profile.assigned.iter().copied());
    let readers = Vec::from_iter(all.flat_map(readers_of));
    if readers.is_empty() {
        None
    } else if readers.iter().all(|&kind| kind == ChapterKind::Aim) {
        Some(ChapterKind::Aim)
    } else if readers
        .iter()
        .all(|kind| matches!(kind, ChapterKind::Aim | ChapterKind::Endings))
    {
        Some(ChapterKind::Endings)
    } else if readers.iter().all(|&kind| kind == ChapterKind::SetUp) {
        Some(ChapterKind::SetUp)
    } else {
        None
    }
}
