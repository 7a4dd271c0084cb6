//! Builds declarations from pairs.

use super::expressions::new_expression;
use super::pairs::{GrammarPair, PairChildren, SyntaxResult, TreeBuilder, unreadable};
use super::{
    Declaration, DeclarationKind, DefDecl, EnumValue, ExpressionKind, HideDecl, HookDecl, HookKind,
    Lifetime, MovementDecl, Name, OptionDecl, PieceDecl, PlayersDecl, ProcedureDecl, RewordDecl,
    Role, Rule, RuleDecl, ShowDecl, StoreDecl, Verb,
};
use crate::model::{NumberLook, Orientation, Problem, RegionLook, ZoneLook};

impl TreeBuilder<'_> {
    /// Builds a declaration of any kind, with the `replace` and `fixed` before it.
    pub fn declaration(self, pair: GrammarPair) -> SyntaxResult<Declaration> {
        let mut span = self.first_line_span(&pair);
        let mut children = self.children(pair);
        let after_modifiers = children.require_last()?;
        // A ban says nothing without its condition, which may start on the next line.
        if matches!(after_modifiers.as_rule(), Rule::forbid | Rule::waive) {
            span = span.to(self.span(&after_modifiers));
        }
        Ok(Declaration {
            whole: self.span(&after_modifiers),
            replaces: children.has(Rule::k_replace),
            fixed: children.has(Rule::k_fixed),
            kind: self.declaration_kind(after_modifiers)?,
            span,
        })
    }

    fn declaration_kind(self, pair: GrammarPair) -> SyntaxResult<DeclarationKind> {
        let rule = pair.as_rule();
        let span = self.span(&pair);
        let children = &mut self.children(pair);
        let kind = match rule {
            Rule::game => DeclarationKind::Game {
                title: self.next_quoted(children)?.text,
                summary: self.sentence(children)?,
            },
            Rule::note => DeclarationKind::Note(self.sentence(children)?),
            Rule::using => DeclarationKind::Use(self.path(children)?),
            Rule::part => DeclarationKind::PartOf(self.path(children)?),
            Rule::needs => DeclarationKind::Needs(self.names(children)),
            Rule::repeal => DeclarationKind::Repeal(self.names(children)),
            Rule::reword => DeclarationKind::Reword(self.rewording(children)?),
            Rule::players => DeclarationKind::Players(self.players(children)?),
            Rule::board => DeclarationKind::Board(self.board(children)?),
            Rule::piece => DeclarationKind::Piece(self.piece(children)?),
            Rule::movement_rule => {
                let piece = self.name(children)?;
                let movement = self.movement(children.require(Rule::movement)?)?;
                DeclarationKind::Movement(piece, movement)
            }
            Rule::enumeration | Rule::extension if children.has(Rule::values) => {
                DeclarationKind::Enum {
                    name: self.name(children)?,
                    values: self.enum_values(children)?,
                    extends: rule == Rule::extension,
                }
            }
            Rule::extension => DeclarationKind::Extend {
                action: self.name(children)?,
                parameters: self.parameters(children)?,
                written: self.notation(children)?,
            },
            Rule::cards => {
                let name = self.name(children)?;
                let copies = if children.has(Rule::k_of) {
                    self.next_expression(children)?
                } else {
                    new_expression(ExpressionKind::Number(1), name.span)?
                };
                DeclarationKind::Cards {
                    name,
                    copies,
                    faces: self.remaining_expressions(children)?,
                }
            }
            Rule::zone => {
                // The zone's own name comes first, so it must be taken first.
                let zone = self.store(children)?;
                let holds = self.name(children)?;
                DeclarationKind::Zone(holds, zone)
            }
            Rule::variable => DeclarationKind::Var(self.store(children)?),
            Rule::option => DeclarationKind::Option(self.option(children)?),
            Rule::def => DeclarationKind::Def(self.definition(children)?),
            Rule::region => DeclarationKind::Def(self.region(children)?),
            Rule::procedure => DeclarationKind::Procedure(self.procedure(children)?),
            Rule::named_rule => DeclarationKind::Rule(self.named_rule(children)?),
            Rule::forbid => self.hook(HookKind::Forbid, children)?,
            Rule::waive => {
                let waived_rule = self.name(children)?;
                self.hook(HookKind::Waive(waived_rule), children)?
            }
            Rule::advise => self.hook(HookKind::Advise, children)?,
            Rule::spell => {
                let texts = self.remaining_expressions(children)?;
                self.hook(HookKind::Spell(texts), children)?
            }
            Rule::instead => self.hook(HookKind::Instead, children)?,
            Rule::after => self.hook(HookKind::After, children)?,
            Rule::when => DeclarationKind::When {
                condition: self.next_expression(children)?,
                each: self.optional_for_clause(children)?,
                body: self.block(children)?,
            },
            Rule::show => DeclarationKind::Show(self.show(children)?),
            Rule::hide => DeclarationKind::Hide(self.hide(children)?),
            Rule::menu => DeclarationKind::Menu(self.menu(children)?),
            Rule::test => DeclarationKind::Test(self.test(children)?),
            _ => return Err(unreadable(span)),
        };
        Ok(kind)
    }

    /// Takes the path of a rule file, which may be in quotes.
    fn path(self, children: &mut PairChildren) -> SyntaxResult<Name> {
        match children.take(Rule::quoted) {
            Some(quoted) => self.quoted(quoted),
            None => Ok(self.verbatim(children.require(Rule::path)?)),
        }
    }

    fn rewording(self, children: &mut PairChildren) -> SyntaxResult<RewordDecl> {
        let mut old_words = None;
        if let Some(clause) = children.take(Rule::old_words) {
            let mut quoted = self.children(clause.clone());
            old_words = Some(Name {
                text: self.sentence(&mut quoted)?,
                span: self.span(&clause),
            });
        }
        Ok(RewordDecl {
            name: children.take(Rule::name).map(|name| self.verbatim(name)),
            old_words,
            new_words: self.sentence(children)?,
        })
    }

    fn players(self, children: &mut PairChildren) -> SyntaxResult<PlayersDecl> {
        if let Some(count) = children.take(Rule::seat_count) {
            return self.seat_count(count);
        }
        let seats = children.build_all(Rule::seat, &|pair| self.seat(pair))?;
        Ok(PlayersDecl::Named(seats))
    }

    /// Reads `3 to 8, usually 4` or `2, 4 or 6`. The usual number is the first, unless it is given.
    fn seat_count(self, pair: GrammarPair) -> SyntaxResult<PlayersDecl> {
        let mut children = self.children(pair);
        let fewest = self.number(children.require(Rule::number)?)?;
        let most = children.build_all(Rule::number, &|pair| self.number(pair))?;
        let mut counts = vec![(fewest, most.first().copied().unwrap_or(fewest))];
        for count in self.numbers_in(&mut children, Rule::more_counts)? {
            counts.push((count, count));
        }
        let usually = self.numbers_in(&mut children, Rule::usually)?;
        Ok(PlayersDecl::Numbered {
            counts,
            usually: usually.first().copied().unwrap_or(fewest),
            is_around_board: children.has(Rule::seating),
        })
    }

    /// The numbers in a clause, which may be left out.
    fn numbers_in(self, children: &mut PairChildren, clause: Rule) -> SyntaxResult<Vec<i32>> {
        let Some(clause) = children.take(clause) else {
            return Ok(Vec::new());
        };
        self.children(clause)
            .build_all(Rule::number, &|pair| self.number(pair))
    }

    /// Reads a seat's name, and applies each `mirrored`, `flipped` and `turned` after it in order.
    fn seat(self, pair: GrammarPair) -> SyntaxResult<(Name, Orientation)> {
        let mut children = self.children(pair);
        let name = self.name(&mut children)?;
        let mut orientation = Orientation::AS_DRAWN;
        for word in children.take_remaining() {
            orientation = match word.as_rule() {
                Rule::k_mirrored => orientation.mirrored(),
                Rule::k_flipped => orientation.opposite().mirrored(),
                Rule::k_turned => continue,
                Rule::number => self.turned_by(orientation, word)?,
                _ => return Err(unreadable(self.span(&word))),
            };
        }
        Ok((name, orientation))
    }

    fn turned_by(self, from: Orientation, degrees: GrammarPair) -> SyntaxResult<Orientation> {
        let span = self.span(&degrees);
        match self.number(degrees)? {
            degrees @ (60 | 90 | 120 | 180 | 240 | 270 | 300) => Ok(from.turned(degrees)),
            _ => Err(
                Problem::at(span, "a seat is turned by 90, 180 or 270 degrees")
                    .hint("on hexagons, it is turned by 60, 120, 180, 240 or 300"),
            ),
        }
    }

    fn show(self, children: &mut PairChildren) -> SyntaxResult<ShowDecl> {
        Ok(ShowDecl {
            text: self.next_expression(children)?,
            place: self.clause(children, Rule::shown_on)?,
            look: self.look(children, "what is shown", NumberLook::WORDS)?,
            each: self.optional_for_clause(children)?,
            guard: self.guard(children)?,
        })
    }

    fn hide(self, children: &mut PairChildren) -> SyntaxResult<HideDecl> {
        let features = children
            .take(Rule::features)
            .map(|pair| self.children(pair));
        let names = |feature| features.as_ref().is_some_and(|words| words.has(feature));
        Ok(HideDecl {
            only_kind: names(Rule::k_kind),
            only_owner: names(Rule::k_owner),
            things: self.next_expression(children)?,
            guard: self.guard(children)?,
        })
    }

    fn piece(self, children: &mut PairChildren) -> SyntaxResult<PieceDecl> {
        Ok(PieceDecl {
            name: self.name(children)?,
            letter: self.next_quoted(children)?,
            other_letters: children.build_all(Rule::quoted, &|pair| self.quoted(pair))?,
            is_neutral: children.has(Rule::k_neutral),
            look: self.kind_look(children)?,
            movements: children.build_all(Rule::movement, &|pair| self.movement(pair))?,
            sentence: String::new(),
            errors: Vec::new(),
        })
    }

    /// Builds one way for a piece to move.
    pub fn movement(self, pair: GrammarPair) -> SyntaxResult<MovementDecl> {
        let span = self.span(&pair);
        let children = &mut self.children(pair);
        let verb = if children.has(Rule::k_moves) {
            Verb::Moves
        } else if children.has(Rule::k_takes) {
            Verb::Takes
        } else {
            Verb::Goes
        };
        Ok(MovementDecl {
            verb,
            cells: self.next_expression(children)?,
            guard: self.guard(children)?,
            span,
        })
    }

    fn enum_values(self, children: &mut PairChildren) -> SyntaxResult<Vec<EnumValue>> {
        let mut values = self.children(children.require(Rule::values)?);
        values.build_all(Rule::value, &|pair| self.enum_value(pair))
    }

    fn enum_value(self, pair: GrammarPair) -> SyntaxResult<EnumValue> {
        let children = &mut self.children(pair);
        Ok(EnumValue {
            name: self.verbatim(children.require(Rule::word)?),
            short: self.quoted_texts(children)?,
        })
    }

    /// Takes what a variable and a zone have in common.
    fn store(self, children: &mut PairChildren) -> SyntaxResult<StoreDecl> {
        Ok(StoreDecl {
            name: self.name(children)?,
            keys: self.parameters(children)?,
            annotation: self.annotation(children)?,
            start: self.clause(children, Rule::start)?,
            seen_by: self.clause(children, Rule::seen)?,
            lasts: self.lifetime(children),
            look: self.look(children, "a zone", ZoneLook::WORDS)?,
        })
    }

    /// Takes a `lasts` clause. What has none lasts a round.
    fn lifetime(self, children: &mut PairChildren) -> Lifetime {
        let Some(clause) = children.take(Rule::lasts) else {
            return Lifetime::Round;
        };
        let words = self.children(clause);
        if words.has(Rule::k_turn) {
            Lifetime::Turn
        } else if words.has(Rule::k_match) {
            Lifetime::Match
        } else {
            Lifetime::Round
        }
    }

    fn option(self, children: &mut PairChildren) -> SyntaxResult<OptionDecl> {
        Ok(OptionDecl {
            name: self.name(children)?,
            annotation: self.annotation(children)?,
            default: self.clause(children, Rule::start)?,
            allowed: self.optional_expression(children)?,
            sentence: self.sentence(children)?,
        })
    }

    fn definition(self, children: &mut PairChildren) -> SyntaxResult<DefDecl> {
        Ok(DefDecl {
            name: self.name(children)?,
            parameters: self.parameters(children)?,
            annotation: self.annotation(children)?,
            body: self.next_expression(children)?,
            guard: self.guard(children)?,
            region: None,
            sentence: self.sentence(children)?,
        })
    }

    /// A region is a def whose cells are drawn.
    fn region(self, children: &mut PairChildren) -> SyntaxResult<DefDecl> {
        let def = self.definition(children)?;
        let look = self.look(children, "a region", RegionLook::WORDS)?;
        Ok(DefDecl {
            region: Some(look.unwrap_or(RegionLook::Shaded)),
            ..def
        })
    }

    fn procedure(self, children: &mut PairChildren) -> SyntaxResult<ProcedureDecl> {
        let role = if children.has(Rule::k_action) {
            Role::Action
        } else if children.has(Rule::k_aside) {
            Role::Aside
        } else {
            Role::Procedure
        };
        Ok(ProcedureDecl {
            role,
            name: self.name(children)?,
            parameters: self.parameters(children)?,
            written: self.notation(children)?,
            seen_by: self.clause(children, Rule::seen)?,
            sentence: self.sentence(children)?,
            body: self.block(children)?,
        })
    }

    /// Takes the text after `written`, if there is one.
    fn notation(self, children: &mut PairChildren) -> SyntaxResult<Option<Name>> {
        let Some(clause) = children.take(Rule::written) else {
            return Ok(None);
        };
        let notation = self.next_quoted(&mut self.children(clause))?;
        Ok(Some(notation))
    }

    fn named_rule(self, children: &mut PairChildren) -> SyntaxResult<RuleDecl> {
        Ok(RuleDecl {
            name: self.name(children)?,
            sentence: self.sentence(children)?,
            has_body: children.has(Rule::p_open_brace),
            members: children.build_all(Rule::declaration, &|pair| self.declaration(pair))?,
        })
    }

    fn hook(self, kind: HookKind, children: &mut PairChildren) -> SyntaxResult<DeclarationKind> {
        Ok(DeclarationKind::Hook(HookDecl {
            kind,
            targets: self.names(children),
            guard: self.guard(children)?,
            body: self.block(children)?,
        }))
    }
}
