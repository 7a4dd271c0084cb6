//! Pairs to declarations.

use super::parts::{Pair, Parts, Read, Reader};
use super::{
    Annotation, Container, Declaration, Def, EnumValue, Form, GameOption, Hook, HookKind, Lifetime,
    Movement, Name, Parameter, Piece, Players, Procedure, Role, Rule, RuleBody, Storage, Test,
    TestStep, Verb,
};
use crate::model::{Problem, Span, View};

impl Reader {
    pub fn declaration(self, pair: Pair) -> Read<Declaration> {
        let span = self.first_line(&pair);
        let mut parts = self.parts(pair);
        let form = parts.last()?;
        Ok(Declaration {
            whole: self.span(&form),
            replaces: parts.has(Rule::k_replace),
            fixed: parts.has(Rule::k_fixed),
            form: self.form(form)?,
            span,
        })
    }

    fn form(self, pair: Pair) -> Read<Form> {
        let rule = pair.as_rule();
        let parts = &mut self.parts(pair);
        Ok(match rule {
            Rule::game => Form::Game {
                title: self.quoted(parts.need(Rule::quoted)?).text,
                summary: self.sentence(parts),
            },
            Rule::note => Form::Note(self.sentence(parts)),
            Rule::using => Form::Use(self.path(parts)?),
            Rule::part => Form::PartOf(self.path(parts)?),
            Rule::needs => Form::Needs(self.names(parts)),
            Rule::repeal => Form::Repeal(self.names(parts)),
            Rule::players => Form::Players(self.players(parts)?),
            Rule::board => Form::Board(parts.all(Rule::row).map(|row| self.row(row)).collect()),
            Rule::piece => Form::Piece(Piece {
                name: self.name(parts)?,
                letter: self.quoted(parts.need(Rule::quoted)?),
                other_letters: parts.all(Rule::quoted).map(|it| self.quoted(it)).collect(),
                movements: parts
                    .all(Rule::movement)
                    .map(|it| self.movement(it))
                    .collect::<Read<_>>()?,
            }),
            Rule::movement_rule => Form::Movement(
                self.name(parts)?,
                self.movement(parts.need(Rule::movement)?)?,
            ),
            Rule::enumeration | Rule::extension if parts.has(Rule::values) => Form::Enum {
                name: self.name(parts)?,
                values: self.values(parts.need(Rule::values)?)?,
                extends: rule == Rule::extension,
            },
            Rule::extension => Form::Extend {
                action: self.name(parts)?,
                parameters: self.parameters(parts)?,
                written: self.written(parts)?,
            },
            Rule::cards => Form::Cards {
                name: self.name(parts)?,
                copies: self.next_expression(parts)?,
                faces: parts
                    .all(Rule::expression)
                    .map(|it| self.expression(it))
                    .collect::<Read<_>>()?,
            },
            Rule::zone => {
                let storage = self.storage(parts)?;
                Form::Zone(self.name(parts)?, storage)
            }
            Rule::variable => Form::Var(self.storage(parts)?),
            Rule::option => Form::Option(GameOption {
                name: self.name(parts)?,
                annotation: self.annotation(parts)?,
                default: self.wrapped(parts, Rule::start)?,
                allowed: self.maybe_expression(parts)?,
                sentence: self.sentence(parts),
            }),
            Rule::def => Form::Def(Def {
                name: self.name(parts)?,
                parameters: self.parameters(parts)?,
                annotation: self.annotation(parts)?,
                body: self.next_expression(parts)?,
                guard: self.wrapped(parts, Rule::guard)?,
            }),
            Rule::procedure => Form::Procedure(self.procedure(parts)?),
            Rule::named_rule => Form::Rule(RuleBody {
                name: self.name(parts)?,
                sentence: self.sentence(parts),
                members: parts
                    .all(Rule::declaration)
                    .map(|it| self.declaration(it))
                    .collect::<Read<_>>()?,
            }),
            Rule::forbid => self.hook(HookKind::Forbid, parts)?,
            Rule::waive => self.hook(HookKind::Waive(self.name(parts)?), parts)?,
            Rule::advise => self.hook(HookKind::Advise, parts)?,
            Rule::instead => self.hook(HookKind::Instead, parts)?,
            Rule::after => self.hook(HookKind::After, parts)?,
            Rule::when => Form::When {
                condition: self.next_expression(parts)?,
                each: self.maybe_each(parts)?,
                body: self.block(parts)?,
            },
            Rule::show => Form::Show {
                text: self.next_expression(parts)?,
                each: self.maybe_each(parts)?,
                guard: self.wrapped(parts, Rule::guard)?,
            },
            _ => Form::Test(self.test(parts)?),
        })
    }

    fn path(self, parts: &mut Parts) -> Read<Name> {
        match parts.take(Rule::quoted) {
            Some(quoted) => Ok(self.quoted(quoted)),
            None => Ok(self.word(parts.need(Rule::path)?)),
        }
    }

    fn players(self, parts: &mut Parts) -> Read<Players> {
        let Some(count) = parts.take(Rule::seat_count) else {
            return Ok(Players::Named(
                parts
                    .all(Rule::seat)
                    .map(|it| self.seat(it))
                    .collect::<Read<_>>()?,
            ));
        };
        let count = &mut self.parts(count);
        let fewest = self.number(count.need(Rule::number)?)?;
        let mut next = || {
            count
                .take(Rule::number)
                .map_or(Ok(fewest), |it| self.number(it))
        };
        Ok(Players::Numbered {
            fewest,
            most: next()?,
            usually: next()?,
        })
    }

    fn seat(self, pair: Pair) -> Read<(Name, View)> {
        let mut parts = self.parts(pair);
        let name = self.name(&mut parts)?;
        let mut view = View::AS_DRAWN;
        for part in parts.rest() {
            let span = self.span(&part);
            view = match part.as_rule() {
                Rule::k_mirrored => view.mirrored(),
                Rule::k_flipped => view.turned().turned().mirrored(),
                Rule::number => match self.number(part)? {
                    90 => view.turned(),
                    180 => view.turned().turned(),
                    270 => view.turned().turned().turned(),
                    _ => {
                        return Err(Problem::at(
                            span,
                            "a seat is turned by 90, 180 or 270 degrees",
                        ));
                    }
                },
                _ => view,
            };
        }
        Ok((name, view))
    }

    fn row(self, pair: Pair) -> Vec<(char, Span)> {
        let square = |pair: Pair| Some((pair.as_str().chars().next()?, self.span(&pair)));
        pair.into_inner().filter_map(square).collect()
    }

    fn movement(self, pair: Pair) -> Read<Movement> {
        let span = self.span(&pair);
        let parts = &mut self.parts(pair);
        Ok(Movement {
            verb: match (parts.has(Rule::k_moves), parts.has(Rule::k_takes)) {
                (true, _) => Verb::Moves,
                (_, true) => Verb::Takes,
                _ => Verb::Goes,
            },
            cells: self.next_expression(parts)?,
            guard: self.wrapped(parts, Rule::guard)?,
            span,
        })
    }

    fn values(self, pair: Pair) -> Read<Vec<EnumValue>> {
        let value = |pair| {
            let mut parts = self.parts(pair);
            Ok(EnumValue {
                name: self.word(parts.need(Rule::word)?),
                short: parts
                    .all(Rule::quoted)
                    .map(|it| self.quoted(it).text)
                    .collect(),
            })
        };
        self.parts(pair).all(Rule::value).map(value).collect()
    }

    fn storage(self, parts: &mut Parts) -> Read<Storage> {
        let lasts = parts.take(Rule::lasts).map(|it| self.parts(it));
        Ok(Storage {
            name: self.name(parts)?,
            keys: self.parameters(parts)?,
            annotation: self.annotation(parts)?,
            start: self.wrapped(parts, Rule::start)?,
            seen_by: self.wrapped(parts, Rule::seen)?,
            lasts: match lasts {
                Some(lasts) if lasts.has(Rule::k_turn) => Lifetime::Turn,
                Some(lasts) if lasts.has(Rule::k_match) => Lifetime::Match,
                _ => Lifetime::Round,
            },
        })
    }

    fn procedure(self, parts: &mut Parts) -> Read<Procedure> {
        Ok(Procedure {
            role: match (parts.has(Rule::k_action), parts.has(Rule::k_aside)) {
                (true, _) => Role::Action,
                (_, true) => Role::Aside,
                _ => Role::Procedure,
            },
            name: self.name(parts)?,
            parameters: self.parameters(parts)?,
            written: self.written(parts)?,
            sentence: self.sentence(parts),
            body: self.block(parts)?,
        })
    }

    fn written(self, parts: &mut Parts) -> Read<Option<Name>> {
        let quoted = |written| Ok(self.quoted(self.parts(written).need(Rule::quoted)?));
        parts.take(Rule::written).map(quoted).transpose()
    }

    fn parameters(self, parts: &mut Parts) -> Read<Vec<Parameter>> {
        let Some(list) = parts.take(Rule::parameters) else {
            return Ok(Vec::new());
        };
        let parameter = |pair| {
            let parts = &mut self.parts(pair);
            Ok(Parameter {
                name: self.name(parts)?,
                annotation: self.annotation(parts)?,
                value: self.wrapped(parts, Rule::start)?,
                range: self.maybe_expression(parts)?,
                guard: self.wrapped(parts, Rule::guard)?,
            })
        };
        self.parts(list)
            .all(Rule::parameter)
            .map(parameter)
            .collect()
    }

    pub fn annotation(self, parts: &mut Parts) -> Read<Option<Annotation>> {
        let Some(pair) = parts.take(Rule::annotation) else {
            return Ok(None);
        };
        let mut parts = self.parts(pair);
        let container = |pair: Pair| match pair.as_rule() {
            Rule::k_set => Some(Container::Set),
            Rule::k_list => Some(Container::List),
            Rule::k_zone => Some(Container::Zone),
            _ => None,
        };
        Ok(Some(Annotation {
            name: self.name(&mut parts)?,
            optional: parts.has(Rule::p_question),
            containers: parts.rest().into_iter().filter_map(container).collect(),
        }))
    }

    fn hook(self, kind: HookKind, parts: &mut Parts) -> Read<Form> {
        Ok(Form::Hook(Hook {
            kind,
            targets: self.names(parts),
            guard: self.wrapped(parts, Rule::guard)?,
            body: self.block(parts)?,
        }))
    }

    fn test(self, parts: &mut Parts) -> Read<Test> {
        let title = self.quoted(parts.need(Rule::quoted)?).text;
        let mut steps = Vec::new();
        while let Ok(pair) = parts.last() {
            steps.push(match pair.as_rule() {
                Rule::expect => TestStep::Expect(self.next_expression(&mut self.parts(pair))?),
                Rule::given => {
                    TestStep::Given(self.statement(self.parts(pair).need(Rule::statement)?)?)
                }
                Rule::test_line => TestStep::Line(self.word(pair)),
                _ => continue,
            });
        }
        steps.reverse();
        Ok(Test { title, steps })
    }
}
