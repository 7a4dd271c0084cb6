//! What a typed move means, whether it is legal, and why not.

use super::{Error, Game, Viewer, Voice};
use crate::compile::Note;
use crate::link::{house_rules, short_name};
use crate::model::{
    Cell, KindId, NONE, Problem, Seat, Site, Sort, Type, did_you_mean, listed, printable, tidy,
};
use crate::types::{ParameterSource, Role};
use crate::vm::{Move, Status, TraceItem};

#[derive(Clone, Debug)]
pub enum Verdict {
    Legal(Move),
    Banned(Move, Site),
    /// The argument at that place cannot be picked.
    OutOfRange(Move, usize),
    Unreadable(String),
}

/// Whether a move is legal, with the words that say so or say why not.
pub(crate) struct MoveExplanation {
    pub is_legal: bool,
    pub text: String,
}

impl Game {
    /// Who would make the move, and whether they may.
    pub(super) fn judge(&mut self, text: &str, voice: Voice) -> Result<(Seat, Verdict), Error> {
        let (named, text) = match text
            .split_once(':')
            .filter(|(seat, _)| !seat.trim().contains(' ') && !self.lists(text))
        {
            Some((seat, text)) => (Some(self.seat_named(seat)?), text.trim()),
            None => (None, text),
        };
        let name = |seat| self.components().seat_name(seat).to_string();
        let decider = match (self.decider(), self.engine.status()) {
            (None, _) => return Err(Problem::new("the game is over").into()),
            (Some(seat), Status::Amending) => {
                let short_names = house_rules().into_iter().map(short_name);
                let problem = Problem::new(format!("{} must add a rule first", name(seat)));
                return Err(problem
                    .hint("type a `rule`, or the name of a rule file")
                    .maybe_hint(did_you_mean(text, short_names))
                    .into());
            }
            (Some(seat), _) => seat,
        };
        if let Some(person) = voice
            .person
            .filter(|&person| voice.only_own && named.is_some_and(|named| named != person))
        {
            return Err(Problem::new(format!(
                "you are {}, and cannot act for another seat",
                name(person)
            ))
            .into());
        }
        let mover = named
            .or(voice.person.filter(|_| voice.only_own))
            .unwrap_or(decider);
        let speaker = named.or(voice.person).unwrap_or(decider);
        if let Some(answer) = self.read_answer(text).filter(|_| mover == decider) {
            return Ok((mover, Verdict::Legal(answer)));
        }
        if let Some(&chosen) = self.written_as(text).first().filter(|_| mover == decider) {
            return Ok((mover, self.verdict(mover, chosen, None)?.0));
        }
        let offered = [self.asides(speaker), self.legal.clone()].concat();
        let mut verdicts = Vec::new();
        for (mut chosen, typed) in self.readings(text, &offered) {
            let Some(action) = self.action_of(&chosen) else {
                continue;
            };
            let (is_aside, free) = (
                action.role == Role::Aside,
                action
                    .picked()
                    .position(|it| matches!(it.source, ParameterSource::Typed)),
            );
            if let Some((at, typed)) = free.zip(typed) {
                chosen.arguments[at] = self.engine.heap_mut().typed_text(&printable(&typed));
            }
            if is_aside || self.engine.status() == Status::Moving {
                let seat = if is_aside { speaker } else { mover };
                verdicts.push((seat, self.verdict(seat, chosen, None)?.0));
            }
        }
        let legal: Vec<_> = verdicts
            .iter()
            .filter_map(|(_, verdict)| {
                if let Verdict::Legal(chosen) = verdict {
                    Some(*chosen)
                } else {
                    None
                }
            })
            .collect();
        let meanings = self.spell_all(&legal);
        if meanings.len() > 1 && !meanings.iter().any(|meaning| tidy(meaning) == tidy(text)) {
            return Err(
                Problem::new(format!("`{text}` could be more than one move"))
                    .hint(format!("write {}", listed(meanings, "or")))
                    .into(),
            );
        }
        let nearness = |(_, verdict): &(Seat, Verdict)| match verdict {
            Verdict::Legal(chosen) => 100 + usize::from(tidy(&self.spell(chosen)) == tidy(text)),
            Verdict::Banned(..) => 99,
            Verdict::OutOfRange(_, at) => *at,
            Verdict::Unreadable(_) => 0,
        };
        Ok(verdicts
            .into_iter()
            .rev()
            .max_by_key(nearness)
            .unwrap_or((mover, Verdict::Unreadable(text.into()))))
    }

    /// The verdict, and whether reaching it took something that the watcher may not see.
    fn verdict(
        &mut self,
        seat: Seat,
        chosen: Move,
        watcher: Viewer,
    ) -> Result<(Verdict, bool), Error> {
        let Some(entry) = chosen
            .action
            .map(|action| self.build.compiled.host.explain[action.index()])
        else {
            return Ok((Verdict::Legal(chosen), false));
        };
        let (run, marks) = self.peek(Some(seat), watcher, |engine| {
            engine.enter(entry, &chosen.arguments)
        });
        run.map_err(|fault| self.build.fault(&fault))?;
        for noted in self.notes(marks.clone()) {
            self.reached.extend(if let Note::Passed(site) = noted.note {
                Some(site)
            } else {
                None
            });
        }
        let refusal = marks.iter().find_map(|mark| match mark {
            TraceItem::Note(note) => match self.build.compiled.notes[*note as usize] {
                Note::OutOfRange(at) => Some(Verdict::OutOfRange(chosen, at)),
                Note::Banned(site) => Some(Verdict::Banned(chosen, site)),
                _ => None,
            },
            _ => None,
        });
        Ok((
            refusal.unwrap_or(Verdict::Legal(chosen)),
            marks
                .iter()
                .any(|mark| matches!(mark, TraceItem::SecretRead)),
        ))
    }

    /// The refusal for a viewer who is not the one refused, where the full one could give something
    /// away.
    pub(super) fn discreet(
        &mut self,
        seat: Seat,
        verdict: &Verdict,
        viewer: Viewer,
    ) -> Option<Error> {
        let viewer = viewer.filter(|&viewer| viewer != seat && self.has_secrets())?;
        let is_public = match verdict {
            Verdict::Banned(chosen, _) => self
                .verdict(seat, *chosen, Some(viewer))
                .is_ok_and(|(_, peeked)| !peeked),
            _ => false,
        };
        (!is_public).then(|| {
            Problem::new(format!(
                "that is not a move that {} can make",
                self.components().seat_name(seat)
            ))
            .into()
        })
    }

    pub(super) fn refusal(&self, seat: Seat, verdict: &Verdict) -> Error {
        let components = self.components();
        match verdict {
            Verdict::Banned(chosen, site) => {
                let rule = site.rule.map(|rule| &components.rules[rule.index()]);
                let (name, sentence) = rule.map_or(("", ""), |rule| (&rule.name, &rule.sentence));
                let problem = Problem::new(format!(
                    "the rule `{name}` forbids {}: {sentence}",
                    self.spell(chosen)
                ));
                let place = self.build.set.sources.place(site.span);
                Error::from(problem.hint(format!("that ban is at {place}")))
                    .by_rule(Some(name.into()))
            }
            Verdict::OutOfRange(chosen, at) => self.out_of_range(seat, chosen, *at).into(),
            Verdict::Unreadable(text) if self.engine.status() == Status::Asking => {
                self.unreadable(seat, text).into()
            }
            Verdict::Unreadable(text) => Error::from(self.unreadable(seat, text)).unreadable(),
            Verdict::Legal(chosen) => {
                Problem::new(format!("{} is legal", self.spell(chosen))).into()
            }
        }
    }

    fn unreadable(&self, seat: Seat, text: &str) -> Problem {
        let text: String = text.chars().take(60).collect();
        let moves = if self.decider() == Some(seat) {
            self.moves()
        } else {
            Vec::new()
        };
        if let Some(asked) = self
            .decider()
            .filter(|_| self.engine.status() == Status::Asking)
        {
            let problem = Problem::new(format!(
                "`{text}` does not answer the question that {} has been asked",
                self.components().seat_name(asked)
            ));
            return problem.maybe_hint(
                (!moves.is_empty()).then(|| format!("answer {}", some_of(&moves, "or"))),
            );
        }
        let names = self.actions().map(|action| action.name.as_str());
        let patterns = self
            .actions()
            .map(super::rulebook::pattern)
            .filter(|it| it.split(' ').next() == tidy(&text).split(' ').next());
        let patterns = listed(patterns.map(|it| format!("`{it}`")), "or");
        Problem::new(format!("`{text}` is not a move in this game"))
            .maybe_hint(
                moves
                    .first()
                    .map(|example| format!("a move looks like `{example}`")),
            )
            .maybe_hint(did_you_mean(
                &text,
                moves.iter().map(String::as_str).chain(names),
            ))
            .maybe_hint(
                (!patterns.is_empty())
                    .then(|| format!("it is written {patterns}, and `:moves` lists what is open")),
            )
            .maybe_hint(slip(&text))
            .maybe_hint(
                house_rules()
                    .into_iter()
                    .any(|name| short_name(name) == text)
                    .then(|| format!("`use {text}` adds that rule")),
            )
    }

    fn out_of_range(&self, seat: Seat, chosen: &Move, at: usize) -> Problem {
        let (components, layout) = (self.components(), self.engine.program().layout);
        let Some(action) = self.action_of(chosen) else {
            return Problem::new("that is not an option");
        };
        let parameters: Vec<_> = action.picked().collect();
        let (who, text, value) = (
            components.seat_name(seat),
            self.spell(chosen),
            chosen.arguments[at],
        );
        let own_moves = self.legal.iter().filter(|_| self.decider() == Some(seat));
        let alike: Vec<_> = own_moves
            .filter(|other| {
                other.action == chosen.action && other.arguments[..at] == chosen.arguments[..at]
            })
            .copied()
            .collect();
        let open = |moves: &[Move]| {
            (!moves.is_empty()).then(|| {
                format!(
                    "what is open instead: {}",
                    some_of(&self.spell_all(moves), "or")
                )
            })
        };
        let instead = open(&alike);
        let is_move = parameters.len() >= 2 && parameters[..2].iter().all(|it| it.ty == Type::CELL);
        let piece = if is_move {
            self.engine.word(layout.occupant.at(chosen.arguments[0]))
        } else {
            NONE
        };
        let (kind, owner) = (
            self.engine.word(layout.kind_of.at(piece)),
            self.engine.word(layout.owner_of.at(piece)),
        );
        let cell = |at: usize| components.name(Sort::Cell, chosen.arguments[at]);
        let the_piece = || format!("the {} on {}", components.name(Sort::Kind, kind), cell(0));
        match at {
            0 if is_move && piece == NONE => {
                Problem::new(format!("there is no piece on {}", cell(0)))
            }
            0 if is_move && owner != seat.word() => Problem::new(format!(
                "{} is {}'s, not {who}'s",
                the_piece(),
                components.name(Sort::Player, owner)
            )),
            1 if is_move && piece != NONE => {
                let others = Cell::from_word(chosen.arguments[0])
                    .filter(|_| self.decider() == Some(seat))
                    .map(|from| self.moves_from(from));
                let now = others
                    .and_then(|others| open(&others))
                    .unwrap_or_else(|| "it has no move now".into());
                let how = KindId::from_word(kind)
                    .map(|kind| self.movement_lines(kind))
                    .unwrap_or_default();
                Problem::new(format!("{} cannot go to {}", the_piece(), cell(1)))
                    .hint([now].into_iter().chain(how).collect::<Vec<_>>().join("\n"))
            }
            _ if value == NONE && parameters[at].ty.sort().can_be_absent() => {
                Problem::new(format!("{text} needs a choice as well")).maybe_hint(instead)
            }
            _ => {
                let needs = self.build.set.sources.text(parameters[at].site.span);
                let shorter = Move {
                    arguments: std::array::from_fn(|place| {
                        if place < at {
                            chosen.arguments[place]
                        } else {
                            NONE
                        }
                    }),
                    ..*chosen
                };
                let plain = self
                    .legal
                    .contains(&shorter)
                    .then(|| format!("write just {}", self.spell(&shorter)));
                Problem::new(format!(
                    "{who} cannot {}{text}: that needs `{needs}`",
                    if text.starts_with(&action.name) {
                        ""
                    } else {
                        "play "
                    }
                ))
                .maybe_hint(instead)
                .maybe_hint(plain)
            }
        }
    }

    /// Why a move is or is not legal, without trying it.
    pub(crate) fn why(&mut self, text: &str, voice: Voice) -> Result<MoveExplanation, Error> {
        let (seat, verdict) = self.judge(text, voice)?;
        if self.eyes(voice.viewer).is_some_and(|viewer| viewer != seat) && self.has_secrets() {
            return Err(Problem::new(format!(
                "only {} may ask that",
                self.components().seat_name(seat)
            ))
            .into());
        }
        let refusal = self.refusal(seat, &verdict);
        let Problem { message, hint, .. } = refusal.first();
        let text = match verdict {
            Verdict::Unreadable(_) => return Err(refusal),
            Verdict::Legal(_) => format!("{message}."),
            Verdict::Banned(_, site) => {
                let sources = &self.build.set.sources;
                format!(
                    "{}\n  {}: {}",
                    capital(message),
                    sources.place(site.span),
                    sources.text(site.span)
                )
            }
            Verdict::OutOfRange(..) => hint
                .iter()
                .flat_map(|hint| hint.lines())
                .fold(format!("{}.", capital(message)), |text, line| {
                    format!("{text}\n  {line}")
                }),
        };
        let is_legal = matches!(verdict, Verdict::Legal(_));
        Ok(MoveExplanation { is_legal, text })
    }
}

fn capital(text: &str) -> String {
    text.strip_prefix("the")
        .map_or(text.into(), |rest| format!("The{rest}"))
}

fn some_of(moves: &[String], conjunction: &str) -> String {
    const MOST: usize = 16;
    let more = (moves.len() > MOST).then(|| format!("{} more", moves.len() - MOST));
    listed(moves.iter().take(MOST).chain(&more), conjunction)
}

/// For a line that was meant as a comment, a declaration or a step of a test.
fn slip(line: &str) -> Option<String> {
    const TEST_WORDS: [&str; 10] = [
        "expect", "given", "refuse", "with", "players", "set", "seed", "stack", "fen", "start",
    ];
    let word = line.split_whitespace().next()?;
    let mut keywords = crate::syntax::DECLARATION_WORDS
        .into_iter()
        .chain(TEST_WORDS);
    match keywords.find(|keyword| word != *keyword && word.eq_ignore_ascii_case(keyword)) {
        Some(keyword) => Some(format!("keywords are in small letters: write `{keyword}`")),
        None if line.contains('#') => Some("a comment starts with `//`".into()),
        None => line.contains(['(', '=']).then(|| {
            "in a test, each statement has `given` before it, and each condition `expect`".into()
        }),
    }
}
