//! The course of play: rounds, turns, and what follows each move. These are the program's entry points.

use super::functions::{FunctionId, FunctionKey};
use super::offers::Wanted;
use super::{Env, Lowerer};
use crate::compile::ir::{Node, NodeKind, empty_set, load, nothing, set, truth, var, word};
use crate::compile::{FenFields, Note, Purpose, Settings};
use crate::model::{ActionId, BitSet, Bits, NONE, Sort, TemplateId, Type, Word};
use crate::types::{CheckedProbe, ProcedureId, Role, Rules, Show, StoreId};
use crate::vm::{Heap, Phase, Routine};

#[derive(Clone, Copy, Debug)]
pub enum EntryPoint {
    Start,
    NextRound,
    EndRound,
    Offer,
    Stuck,
    DeadEnd,
    Check(ActionId),
    Play(ActionId),
    Explain(ActionId),
    Refused,
    Asides,
    Advised,
    Standing,
    Attempts,
    Survey,
    Sight,
    Show,
    Inspect,
    Initialise(StoreId),
    CountPosition,
    Probe,
}

/// What the course of play must allow for once a turn has ended. A game that needs neither pays for neither.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    /// Whether a `when` reads `just_moved`, as `next_player` does.
    pub whens_look_back: bool,
    /// Whether `continue_turn` can be called by a `when`, or as the turn ends.
    continues_late: bool,
}

impl Timing {
    fn of(rules: &Rules) -> Timing {
        let core = rules.core;
        let whens = rules.uses_of_whens();
        let ending = rules.uses_of_procedure(core.end_turn);
        Timing {
            whens_look_back: whens.reads(core.just_moved),
            continues_late: whens.writes(core.turn_continues) || ending.writes(core.turn_continues),
        }
    }
}

impl Lowerer<'_> {
    pub fn roots(&mut self, settings: &Settings) -> Vec<(EntryPoint, FunctionId)> {
        let (core, rules) = (self.rules.core, self.rules);
        self.timing = Timing::of(rules);
        if let Some(fen) = settings
            .position
            .as_ref()
            .and_then(|position| position.fen.as_ref())
        {
            self.from_fen = self.read_fen(fen);
        }
        let mut roots: Vec<(EntryPoint, String, Node)> = Vec::new();
        let [mut offers, mut asides, mut advised, mut attempts] = [const { Vec::new() }; 4];
        let purpose = self.mode.purpose;
        let (turn, me) = (self.turn(), load(self.plan.slots.me));
        for (id, procedure) in rules.procedures.iter().enumerate() {
            let (id, Some(action), name) =
                (ProcedureId::new(id), procedure.action, &procedure.name)
            else {
                continue;
            };
            let arguments = self.arguments(procedure.picked().count());
            if procedure.role == Role::Action {
                let (offer, check) = self.offer(id, action, &turn, Wanted::Candidates);
                offers.push(offer);
                if check.word() != Some(1) {
                    roots.push((
                        EntryPoint::Check(action),
                        format!("check a {name}"),
                        self.builder.store(self.plan.slots.result, &check),
                    ));
                }
                roots.push((
                    EntryPoint::Play(action),
                    format!("play a {name}"),
                    self.play(id, arguments),
                ));
            } else if purpose >= Purpose::Searching {
                asides.push(self.offer(id, action, &me, Wanted::Legal).0);
                advised.extend(
                    (!procedure.advice.is_empty())
                        .then(|| self.offer(id, action, &me, Wanted::Advised).0),
                );
                roots.push((
                    EntryPoint::Play(action),
                    format!("play a {name}"),
                    self.interlude(|it| it.call_procedure(id, arguments)),
                ));
            }
            if self.mode.attempts {
                attempts.push(self.offer(id, action, &me, Wanted::Attempts).0);
            }
            if purpose >= Purpose::Coverage {
                roots.push((
                    EntryPoint::Explain(action),
                    format!("explain a {name}"),
                    self.explain(id),
                ));
            }
        }
        roots.insert(
            0,
            (
                EntryPoint::Offer,
                "offer moves".into(),
                self.builder.sequence(offers),
            ),
        );
        let start = [
            self.start_match(),
            self.call(FunctionKey::BeginRound, Vec::new()),
        ];
        roots.extend([
            (
                EntryPoint::Start,
                "start the match".into(),
                self.builder.sequence(start),
            ),
            (
                EntryPoint::Stuck,
                "no move".into(),
                self.interlude(|it| it.call_procedure(core.stuck, Vec::new())),
            ),
            (
                EntryPoint::DeadEnd,
                "no move and no result".into(),
                self.nobody_wins(),
            ),
            (
                EntryPoint::EndRound,
                "end the round".into(),
                self.end_round(),
            ),
            (
                EntryPoint::NextRound,
                "start the next round".into(),
                self.next_round(),
            ),
        ]);
        if purpose >= Purpose::Searching {
            let standing = self.call_def(core.standing, self.arguments(1), &Env::outside(self));
            roots.push((
                EntryPoint::Refused,
                "a refused move".into(),
                self.interlude(|it| it.call_procedure(core.refused, it.arguments(2))),
            ));
            roots.extend((!asides.is_empty()).then(|| {
                (
                    EntryPoint::Asides,
                    "offer asides".into(),
                    self.builder.sequence(asides),
                )
            }));
            roots.extend((!advised.is_empty()).then(|| {
                (
                    EntryPoint::Advised,
                    "offer advised asides".into(),
                    self.builder.sequence(advised),
                )
            }));
            roots.push((EntryPoint::Sight, "who sees what".into(), self.sight()));
            let result = self.builder.store(self.plan.slots.result, &standing);
            roots.extend(
                (!standing.is_constant())
                    .then(|| (EntryPoint::Standing, "a player's standing".into(), result)),
            );
        }
        if purpose >= Purpose::Coverage {
            roots.push((
                EntryPoint::Survey,
                "look at each line of movement".into(),
                self.survey(),
            ));
            let inspection = self.inspection();
            if !inspection.is_nothing() {
                roots.push((
                    EntryPoint::Inspect,
                    "look for faults that play does not meet".into(),
                    inspection,
                ));
            }
        }
        roots.extend(self.mode.attempts.then(|| {
            (
                EntryPoint::Attempts,
                "offer attempts".into(),
                self.builder.sequence(attempts),
            )
        }));
        if purpose == Purpose::Tracing {
            roots.extend(
                rules
                    .shows
                    .iter()
                    .map(|show| (EntryPoint::Show, "show".into(), self.show(show))),
            );
            if !rules.repeats.is_empty() {
                roots.push((
                    EntryPoint::CountPosition,
                    "count the position".into(),
                    self.record_first(),
                ));
            }
            for id in rules.store_ids() {
                let start = self.first_start(id);
                if !start.is_nothing() {
                    roots.push((
                        EntryPoint::Initialise(id),
                        format!("start {}", rules.stores[id.index()].name),
                        start,
                    ));
                }
            }
            roots.extend(
                rules
                    .probes
                    .iter()
                    .map(|probe| (EntryPoint::Probe, "probe".into(), self.probe(probe))),
            );
        }
        self.define_waiting();
        (0..rules.stores.len()).for_each(|id| drop(self.constant_start(StoreId::new(id))));
        roots
            .into_iter()
            .map(|(root, name, body)| (root, self.entry_point(name, body)))
            .collect()
    }

    fn turn(&mut self) -> Node {
        self.read(self.rules.core.turn, &[])
    }

    fn me_on_turn(&mut self) -> Node {
        let turn = self.turn();
        self.builder.store(self.plan.slots.me, &turn)
    }

    fn turn_is_playing(&mut self) -> Node {
        let (playing, turn) = (self.read(self.rules.core.playing, &[]), self.turn());
        self.builder.contains(&playing, &turn)
    }

    fn set_phase(&self, phase: Phase) -> Node {
        self.builder
            .store(self.plan.slots.phase, &word(phase as Word))
    }

    fn nobody_wins(&mut self) -> Node {
        let steps = [
            self.note(Note::DeadEnd, &[]),
            self.write(self.rules.core.winners, &[], &empty_set()),
            self.note(Note::Won, &[&empty_set()]),
            Node::new(NodeKind::Halt, Vec::new()),
        ];
        self.builder.sequence(steps)
    }

    /// The fields' templates are the last ones.
    fn read_fen(&mut self, fen: &FenFields) -> Node {
        let core = self.rules.core;
        let first = self.plan.components.templates.len() - fen.fields.len();
        let fields: Vec<_> = (first..)
            .take(fen.fields.len())
            .map(|id| word(Heap::plain_text(TemplateId::new(id))))
            .collect();
        let arguments = vec![
            self.list(&fields),
            set(Bits::of(fen.marked.iter().copied())),
        ];
        let steps = [
            self.write(core.turn, &[], &word(fen.turn.word())),
            self.me_on_turn(),
            self.call_procedure(core.read_fen, arguments),
        ];
        self.builder.sequence(steps)
    }

    pub fn begin_round(&mut self) -> Node {
        let core = self.rules.core;
        let (round, turn, playing) = (
            self.read(core.round, &[]),
            self.turn(),
            self.read(core.playing, &[]),
        );
        let steps = [
            self.builder.routine(Routine::Reset, []),
            self.note(Note::RoundStarted, &[&round]),
            self.start_round(),
            self.me_on_turn(),
            self.call_procedure(core.start_round, Vec::new()),
            self.from_fen.clone(),
            // The position is judged as if the player before had just moved.
            self.builder.store(
                self.plan.slots.me,
                &self
                    .builder
                    .op(NodeKind::Next, [&turn, &playing, &word(-1)]),
            ),
            self.record(),
            self.call(FunctionKey::Judge, Vec::new()),
            self.call(FunctionKey::OpenTurn, Vec::new()),
        ];
        self.builder.sequence(steps)
    }

    /// If starting a turn passes it on, the next one starts.
    pub fn open_turn(&mut self) -> Node {
        let (core, me) = (self.rules.core, load(self.plan.slots.me));
        let (turn, playing, is_playing) = (
            self.turn(),
            self.read(core.playing, &[]),
            self.turn_is_playing(),
        );
        let unless_playing = |it: &Self, steps: Vec<Node>| {
            it.builder
                .when(&it.builder.not(&is_playing), &it.builder.sequence(steps))
        };
        let (next, nobody) = (
            self.builder.op(NodeKind::Next, [&turn, &playing, &word(1)]),
            self.nobody_wins(),
        );
        let skip = vec![
            self.write(core.turn, &[], &next),
            unless_playing(self, vec![nobody]),
        ];
        let leave = vec![
            self.me_on_turn(),
            self.call_procedure(core.end_turn, Vec::new()),
            unless_playing(self, skip),
        ];
        let hooks = [
            self.start_turn(),
            self.call_procedure(core.start_turn, Vec::new()),
        ];
        let hooks = self.builder.sequence(hooks);
        let may_pass = hooks.effects.writes & (turn.effects.reads | playing.effects.reads) != 0;
        let start = [unless_playing(self, leave), self.me_on_turn(), hooks];
        let (b, start) = (&self.builder, self.builder.sequence(start));
        if !may_pass {
            return start;
        }
        let has_passed = b.not(&b.and(&b.equal(&turn, &me), &is_playing));
        b.op(
            NodeKind::While,
            [&b.sequence([start, has_passed]), &nothing()],
        )
    }

    fn play(&mut self, id: ProcedureId, arguments: Vec<Node>) -> Node {
        let core = self.rules.core;
        let continues = self.read(core.turn_continues, &[]);
        let is_playing = self.turn_is_playing();
        let open_turn = self.call(FunctionKey::OpenTurn, Vec::new());
        let go_on = self.me_on_turn();
        let steps = [
            self.write(core.turn_continues, &[], &truth(false)),
            self.call_procedure(id, arguments),
            self.after_move(),
            self.builder.if_else(
                &self.builder.and(&continues, &is_playing),
                &go_on,
                &open_turn,
            ),
        ];
        self.builder.sequence(steps)
    }

    /// Ends the turn, unless it continues, and looks at each `when`.
    fn after_move(&mut self) -> Node {
        let core = self.rules.core;
        let continues = self.read(core.turn_continues, &[]);
        let turn = self.turn();
        // The player whose turn ends, if it does.
        let finisher = self.builder.if_else(&continues, &word(NONE), &turn);
        self.pinned(&finisher, Type::PLAYER, |it, finisher| {
            let end_turn = it.call_procedure(core.end_turn, Vec::new());
            let mut steps = vec![
                it.builder.when(&it.builder.not(&continues), &end_turn),
                it.record(),
            ];
            let judge = it.call(FunctionKey::Judge, Vec::new());
            if it.timing.whens_look_back {
                steps.extend([
                    it.write(core.just_moved, &[], finisher),
                    judge,
                    it.write(core.just_moved, &[], &word(NONE)),
                ]);
            } else {
                steps.push(judge);
            }
            if it.timing.continues_late {
                let resume = it.call_procedure(core.resume_turn, vec![finisher.clone()]);
                steps.push(
                    it.builder.when(
                        &it.builder
                            .and(&continues, &it.builder.not(&it.builder.is_none(finisher))),
                        &resume,
                    ),
                );
            }
            it.builder.sequence(steps)
        })
    }

    /// Something that happens between moves. While a question waits, the move that asked it is not judged.
    fn interlude(&mut self, happening: impl FnOnce(&mut Self) -> Node) -> Node {
        let (turn, happening, is_playing) = (self.turn(), happening(self), self.turn_is_playing());
        let (judge, open_turn, go_on) = (
            self.call(FunctionKey::Judge, Vec::new()),
            self.call(FunctionKey::OpenTurn, Vec::new()),
            self.me_on_turn(),
        );
        let b = &self.builder;
        let in_play = b.and(
            &b.not(&b.routine(Routine::Asking, [])),
            &b.equal(&load(self.plan.slots.phase), &word(Phase::Playing as Word)),
        );
        b.let_in(&turn, Type::PLAYER, |before| {
            let hand_on = b.if_else(
                &b.and(&b.equal(&turn, before), &is_playing),
                &go_on,
                &open_turn,
            );
            b.sequence([happening, b.when(&in_play, &b.sequence([judge, hand_on]))])
        })
    }

    fn end_round(&mut self) -> Node {
        let (core, env) = (self.rules.core, Env::outside(self));
        let (is_over, winners) = (
            self.call_def(core.match_over, Vec::new(), &env),
            self.call_def(core.match_winners, Vec::new(), &env),
        );
        let over = [
            self.write(core.winners, &[], &winners),
            self.set_phase(Phase::Over),
        ];
        let (amender, next_round) = (self.read(core.amender, &[]), self.next_round());
        let go_on = self.builder.if_else(
            &self.builder.is_none(&amender),
            &next_round,
            &self.set_phase(Phase::Amending),
        );
        let (seat, won) = (
            self.builder.fresh(Type::PLAYER),
            self.read(core.winners, &[]),
        );
        let traits = self.call_def(core.traits, vec![var(seat)], &env);
        let has_traits = self.mode.purpose == Purpose::Coverage && !traits.is_constant();
        let traits = if has_traits {
            self.note(Note::Traits, &[&var(seat), &traits])
        } else {
            nothing()
        };
        // A `when` that ends the round does not come back to clear it.
        let forget = if self.timing.whens_look_back {
            self.write(core.just_moved, &[], &word(NONE))
        } else {
            nothing()
        };
        let steps = [
            forget,
            self.builder.store(self.plan.slots.victors, &won),
            self.builder.op(
                NodeKind::For(seat),
                [&self.builder.every(Sort::Player), &traits],
            ),
            self.note(Note::RoundEnded, &[]),
            self.call_procedure(core.end_round, Vec::new()),
            self.builder
                .if_else(&is_over, &self.builder.sequence(over), &go_on),
        ];
        self.builder.sequence(steps)
    }

    fn next_round(&mut self) -> Node {
        let round = self.read(self.rules.core.round, &[]);
        let next = self.builder.op(NodeKind::Add, [&round, &word(1)]);
        let steps = [
            self.set_phase(Phase::Playing),
            self.write(self.rules.core.round, &[], &next),
            self.call(FunctionKey::BeginRound, Vec::new()),
        ];
        self.builder.sequence(steps)
    }

    /// Notes who sees each secret.
    fn sight(&mut self) -> Node {
        let (rules, mut steps) = (self.rules, Vec::new());
        for id in (0..rules.stores.len())
            .map(StoreId::new)
            .filter(|id| rules.stores[id.index()].seen_by.is_some())
        {
            steps.push(self.for_keys(id, None, |it, keys| {
                let audience = it.audience(id, keys);
                it.note(
                    Note::Audience(id),
                    &keys.iter().chain([&audience]).collect::<Vec<_>>(),
                )
            }));
        }
        self.builder.sequence(steps)
    }

    /// Notes each line that a `show` gives `me`, for the watcher that the host names.
    fn show(&mut self, show: &Show) -> Node {
        let env = Env::outside(self).in_rule(show.site.rule);
        let mut steps = vec![self.builder.store(self.plan.watcher, &self.arguments(1)[0])];
        if let Some(each) = &show.each {
            // Even the number of lines would tell something of a secret that they are drawn from.
            let sources = Vec::from_iter(each.terms().map(|term| self.term(term, &env)));
            let in_force = self.in_force(show.site);
            steps.push(
                self.builder.when(
                    &in_force,
                    &self
                        .builder
                        .sequence(sources.into_iter().chain([nothing()])),
                ),
            );
            steps.push(self.note(Note::LinesListed, &[]));
        }
        let lines = self.lines_of(show, |it, text| it.note(Note::Shown, &[text]));
        steps.push(self.credited(show.site, lines));
        self.located(show.site, &self.builder.sequence(steps))
    }

    /// Gives `each_line` the text of each line, which is absent where its condition fails.
    fn lines_of(&mut self, show: &Show, each_line: impl FnOnce(&mut Self, &Node) -> Node) -> Node {
        let env = Env::outside(self).in_rule(show.site.rule);
        let each = show.each.as_ref().map(|each| self.each(each, &env));
        let inner = each.as_ref().map_or(&env, |(.., inner)| inner);
        let holds = self.condition(&show.guard, inner);
        let text = self.term(&show.text, inner);
        let line = each_line(self, &self.builder.if_else(&holds, &text, &word(NONE)));
        let lines = each.map_or(line.clone(), |(member, source, _)| {
            self.builder.op(NodeKind::For(member), [&source, &line])
        });
        let in_force = self.in_force(show.site);
        self.builder.when(&in_force, &lines)
    }

    /// Works out, only for its faults, all that play does not: what is shown to `me`, their standing, and who sees what.
    fn inspection(&mut self) -> Node {
        let rules = self.rules;
        let mut parts = vec![self.call_def(
            rules.core.standing,
            vec![load(self.plan.slots.me)],
            &Env::outside(self),
        )];
        for show in &rules.shows {
            let lines = self.lines_of(show, |it, text| {
                it.builder.sequence([text.clone(), nothing()])
            });
            parts.push(self.located(show.site, &lines));
        }
        for id in rules
            .store_ids()
            .filter(|id| rules.stores[id.index()].seen_by.is_some())
        {
            parts.push(self.for_keys(id, None, |it, keys| {
                let audience = it.audience_body(id, keys);
                it.builder.sequence([audience, nothing()])
            }));
        }
        parts.retain(|part| part.effects.may_fault);
        self.builder.sequence(parts.into_iter().chain([nothing()]))
    }

    fn probe(&mut self, probe: &CheckedProbe) -> Node {
        let env = Env::outside(self);
        match probe {
            CheckedProbe::Steps(steps) => {
                let recount = self.record_instead();
                let recount = self.builder.when(
                    &self.builder.not(&self.builder.routine(Routine::Asking, [])),
                    &recount,
                );
                let steps = [self.steps(steps, &env), self.me_on_turn(), recount];
                self.builder.sequence(steps)
            }
            CheckedProbe::Value(site, value, subject) => {
                let mut notes = Vec::new();
                for term in [value]
                    .into_iter()
                    .chain(subject.iter().map(|(_, term)| term))
                {
                    let value = self.term(term, &env);
                    notes.push(self.note(Note::Value, &[&value]));
                }
                self.located(*site, &self.builder.sequence(notes))
            }
        }
    }
}
