//! Pairs to declarations.

use super::pairs::{GrammarPair, PairChildren, SyntaxResult, TreeBuilder};
use super::{
    Annotation, Container, Declaration, DeclarationKind, DefDecl, EnumValue, HookDecl, HookKind,
    Lifetime, MovementDecl, Name, OptionDecl, ParameterDecl, PieceDecl, PlayersDecl, ProcedureDecl,
    Role, Rule, RuleDecl, StoreDecl, TestDecl, TestStep, Verb,
};
use crate::model::{Orientation, Problem, Span};

impl TreeBuilder {
    pub fn declaration(self, pair: GrammarPair) -> SyntaxResult<Declaration> {
        let span = self.first_line(&pair);
        let mut parts = self.parts(pair);
        let form = parts.last()?;
        Ok(Declaration {
            whole: self.span(&form),
            replaces: parts.has(Rule::k_replace),
            fixed: parts.has(Rule::k_fixed),
            kind: self.form(form)?,
            span,
        })
    }

    fn form(self, pair: GrammarPair) -> SyntaxResult<DeclarationKind> {
        let rule = pair.as_rule();
        let parts = &mut self.parts(pair);
        Ok(match rule {
            Rule::game => DeclarationKind::Game {
                title: self.quoted(parts.need(Rule::quoted)?).text,
                summary: self.sentence(parts),
            },
            Rule::note => DeclarationKind::Note(self.sentence(parts)),
            Rule::using => DeclarationKind::Use(self.path(parts)?),
            Rule::part => DeclarationKind::PartOf(self.path(parts)?),
            Rule::needs => DeclarationKind::Needs(self.names(parts)),
            Rule::repeal => DeclarationKind::Repeal(self.names(parts)),
            Rule::players => DeclarationKind::Players(self.players(parts)?),
            Rule::board => {
                DeclarationKind::Board(parts.all(Rule::row).map(|row| self.row(row)).collect())
            }
            Rule::piece => DeclarationKind::Piece(PieceDecl {
                name: self.name(parts)?,
                letter: self.quoted(parts.need(Rule::quoted)?),
                other_letters: parts.all(Rule::quoted).map(|it| self.quoted(it)).collect(),
                movements: parts
                    .all(Rule::movement)
                    .map(|it| self.movement(it))
                    .collect::<SyntaxResult<_>>()?,
            }),
            Rule::movement_rule => DeclarationKind::Movement(
                self.name(parts)?,
                self.movement(parts.need(Rule::movement)?)?,
            ),
            Rule::enumeration | Rule::extension if parts.has(Rule::values) => {
                DeclarationKind::Enum {
                    name: self.name(parts)?,
                    values: self.values(parts.need(Rule::values)?)?,
                    extends: rule == Rule::extension,
                }
            }
            Rule::extension => DeclarationKind::Extend {
                action: self.name(parts)?,
                parameters: self.parameters(parts)?,
                written: self.written(parts)?,
            },
            Rule::cards => DeclarationKind::Cards {
                name: self.name(parts)?,
                copies: self.next_expression(parts)?,
                faces: parts
                    .all(Rule::expression)
                    .map(|it| self.expression(it))
                    .collect::<SyntaxResult<_>>()?,
            },
            Rule::zone => {
                let storage = self.storage(parts)?;
                DeclarationKind::Zone(self.name(parts)?, storage)
            }
            Rule::variable => DeclarationKind::Var(self.storage(parts)?),
            Rule::option => DeclarationKind::Option(OptionDecl {
                name: self.name(parts)?,
                annotation: self.annotation(parts)?,
                default: self.wrapped(parts, Rule::start)?,
                allowed: self.maybe_expression(parts)?,
                sentence: self.sentence(parts),
            }),
            Rule::def => DeclarationKind::Def(DefDecl {
                name: self.name(parts)?,
                parameters: self.parameters(parts)?,
                annotation: self.annotation(parts)?,
                body: self.next_expression(parts)?,
                guard: self.wrapped(parts, Rule::guard)?,
            }),
            Rule::procedure => DeclarationKind::Procedure(self.procedure(parts)?),
            Rule::named_rule => DeclarationKind::Rule(RuleDecl {
                name: self.name(parts)?,
                sentence: self.sentence(parts),
                members: parts
                    .all(Rule::declaration)
                    .map(|it| self.declaration(it))
                    .collect::<SyntaxResult<_>>()?,
            }),
            Rule::forbid => self.hook(HookKind::Forbid, parts)?,
            Rule::waive => self.hook(HookKind::Waive(self.name(parts)?), parts)?,
            Rule::advise => self.hook(HookKind::Advise, parts)?,
            Rule::instead => self.hook(HookKind::Instead, parts)?,
            Rule::after => self.hook(HookKind::After, parts)?,
            Rule::when => DeclarationKind::When {
                condition: self.next_expression(parts)?,
                each: self.maybe_each(parts)?,
                body: self.block(parts)?,
            },
            Rule::show => DeclarationKind::Show {
                text: self.next_expression(parts)?,
                each: self.maybe_each(parts)?,
                guard: self.wrapped(parts, Rule::guard)?,
            },
            _ => DeclarationKind::Test(self.test(parts)?),
        })
    }

    fn path(self, parts: &mut PairChildren) -> SyntaxResult<Name> {
        match parts.take(Rule::quoted) {
            Some(quoted) => Ok(self.quoted(quoted)),
            None => Ok(self.word(parts.need(Rule::path)?)),
        }
    }

    fn players(self, parts: &mut PairChildren) -> SyntaxResult<PlayersDecl> {
        let Some(count) = parts.take(Rule::seat_count) else {
            return Ok(PlayersDecl::Named(
                parts
                    .all(Rule::seat)
                    .map(|it| self.seat(it))
                    .collect::<SyntaxResult<_>>()?,
            ));
        };
        let count = &mut self.parts(count);
        let fewest = self.number(count.need(Rule::number)?)?;
        let mut next = || {
            count
                .take(Rule::number)
                .map_or(Ok(fewest), |it| self.number(it))
        };
        Ok(PlayersDecl::Numbered {
            fewest,
            most: next()?,
            usually: next()?,
        })
    }

    fn seat(self, pair: GrammarPair) -> SyntaxResult<(Name, Orientation)> {
        let mut parts = self.parts(pair);
        let name = self.name(&mut parts)?;
        let mut view = Orientation::AS_DRAWN;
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

    fn row(self, pair: GrammarPair) -> Vec<(char, Span)> {
        let square = |pair: GrammarPair| Some((pair.as_str().chars().next()?, self.span(&pair)));
        pair.into_inner().filter_map(square).collect()
    }

    fn movement(self, pair: GrammarPair) -> SyntaxResult<MovementDecl> {
        let span = self.span(&pair);
        let parts = &mut self.parts(pair);
        Ok(MovementDecl {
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

    fn values(self, pair: GrammarPair) -> SyntaxResult<Vec<EnumValue>> {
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

    fn storage(self, parts: &mut PairChildren) -> SyntaxResult<StoreDecl> {
        let lasts = parts.take(Rule::lasts).map(|it| self.parts(it));
        Ok(StoreDecl {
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

    fn procedure(self, parts: &mut PairChildren) -> SyntaxResult<ProcedureDecl> {
        Ok(ProcedureDecl {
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

    fn written(self, parts: &mut PairChildren) -> SyntaxResult<Option<Name>> {
        let quoted = |written| Ok(self.quoted(self.parts(written).need(Rule::quoted)?));
        parts.take(Rule::written).map(quoted).transpose()
    }

    fn parameters(self, parts: &mut PairChildren) -> SyntaxResult<Vec<ParameterDecl>> {
        let Some(list) = parts.take(Rule::parameters) else {
            return Ok(Vec::new());
        };
        let parameter = |pair| {
            let parts = &mut self.parts(pair);
            Ok(ParameterDecl {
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

    pub fn annotation(self, parts: &mut PairChildren) -> SyntaxResult<Option<Annotation>> {
        let Some(pair) = parts.take(Rule::annotation) else {
            return Ok(None);
        };
        let mut parts = self.parts(pair);
        let container = |pair: GrammarPair| match pair.as_rule() {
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

    fn hook(self, kind: HookKind, parts: &mut PairChildren) -> SyntaxResult<DeclarationKind> {
        Ok(DeclarationKind::Hook(HookDecl {
            kind,
            targets: self.names(parts),
            guard: self.wrapped(parts, Rule::guard)?,
            body: self.block(parts)?,
        }))
    }

    fn test(self, parts: &mut PairChildren) -> SyntaxResult<TestDecl> {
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
        Ok(TestDecl { title, steps })
    }
}
