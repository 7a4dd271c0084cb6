//! The first pass: gives every declaration its name, and applies `replace`.

mod board;

use super::checker::{
    CORE, Checked, Checker, Class, Context, DefDraft, Draft, Lazy, Meaning, PendingParameter,
    ProcedureDraft, Symbol, Within,
};
use super::definitions;
use super::{Def, DefId, OptionId, ParameterSource, ProcedureId, Role, StoreId, Term, TermKind};
use crate::link::{Member, Scope};
use crate::model::{
    ActionId, EnumId, Enumeration, KindId, Problem, RuleId, Site, Sort, Spellings, Type, Word,
    limits,
};
use crate::syntax::{self, DeclarationKind, ExpressionKind, Name};

impl<'a> Checker<'a> {
    pub fn declare_all(&mut self, seats: Option<usize>) {
        let set = self.set;
        for member in &set.members {
            let age = self.ages.len();
            self.ages.entry(member.scope.file).or_insert(age);
        }
        for (id, rule) in set.rules.iter().enumerate() {
            let origin = set.origin(rule.span.file, &rule.name);
            let symbol = Symbol {
                meaning: Meaning::Rule(RuleId::new(id)),
                scope: CORE,
                span: rule.span,
                fixed: false,
                origin,
            };
            // Newest first, so that a rule shadows std's of the same name.
            self.symbols
                .entry(&rule.name)
                .or_default()
                .insert(0, symbol);
        }
        let seated = self.seat_players(seats);
        self.report(seated);
        for member in &set.members {
            self.frame = Context::new(member.scope, Within::Value);
            let declared = if member.declaration.replaces {
                self.replace(member)
            } else {
                self.declare(member)
            };
            self.report(declared);
        }
        if !self.has_failed() {
            let laid = self.lay_board();
            self.report(laid);
        }
    }

    fn declare(&mut self, member: &'a Member) -> Checked<()> {
        match &member.declaration.kind {
            DeclarationKind::Def(def) => {
                let id = self.add_def(def, member, None);
                self.name(&def.name, Meaning::Def(id), member)
            }
            DeclarationKind::Var(syntax) | DeclarationKind::Zone(_, syntax) => {
                self.stores.push(Draft {
                    syntax,
                    member,
                    checked: Lazy::Waiting,
                });
                self.name(
                    &syntax.name,
                    Meaning::Store(StoreId::new(self.stores.len() - 1)),
                    member,
                )
            }
            DeclarationKind::Option(syntax) => {
                self.options.push(Draft {
                    syntax,
                    member,
                    checked: Lazy::Waiting,
                });
                self.name(
                    &syntax.name,
                    Meaning::Option(OptionId::new(self.options.len() - 1)),
                    member,
                )
            }
            DeclarationKind::Cards { name, .. } => {
                self.pack_members.push(member);
                self.name(name, Meaning::Pack(self.pack_members.len() - 1), member)
            }
            DeclarationKind::Piece(piece) => {
                self.kinds.push((piece, member));
                self.name(
                    &piece.name,
                    Meaning::Kind(KindId::new(self.kinds.len() - 1)),
                    member,
                )
            }
            DeclarationKind::Procedure(procedure) => self.add_procedure(procedure, member),
            DeclarationKind::Enum {
                name,
                values,
                extends,
            } => self.add_values(name, values, *extends, member),
            DeclarationKind::Extend { action, .. } => {
                let (id, symbol) = self.procedure_named(action)?;
                self.refuse_if_fixed(&symbol, action, "extend")?;
                let draft = &mut self.procedures[id.index()];
                if draft.action.is_none() {
                    return Err(Problem::at(
                        action.span,
                        format!(
                            "`{}` is not an action, so no player picks its parameters",
                            action.text
                        ),
                    )
                    .into());
                }
                draft.extensions.push(member);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn add_def(
        &mut self,
        def: &'a syntax::DefDecl,
        member: &'a Member,
        older: Option<DefId>,
    ) -> DefId {
        let version = older.map_or(1, |older| self.defs[older.index()].version + 1);
        let oldest = older.map(|older| self.oldest(older));
        self.defs.push(DefDraft {
            syntax: Some((def, member)),
            older,
            oldest,
            version,
            parameters: Lazy::Waiting,
            checked: Lazy::Waiting,
        });
        DefId::new(self.defs.len() - 1)
    }

    fn add_procedure(
        &mut self,
        procedure: &'a syntax::ProcedureDecl,
        member: &'a Member,
    ) -> Checked<()> {
        let action = (procedure.role != Role::Procedure).then(|| {
            self.components.actions.push(procedure.name.text.clone());
            ActionId::new(self.components.actions.len() - 1)
        });
        self.procedures.push(ProcedureDraft {
            versions: vec![(procedure, member)],
            extensions: Vec::new(),
            action,
            parameters: Lazy::Waiting,
            checked: None,
        });
        self.name(
            &procedure.name,
            Meaning::Procedure(ProcedureId::new(self.procedures.len() - 1)),
            member,
        )
    }

    fn add_values(
        &mut self,
        name: &'a Name,
        values: &'a [syntax::EnumValue],
        extends: bool,
        member: &Member,
    ) -> Checked<()> {
        let id = if extends {
            let known = self.enum_named(&name.text);
            known.ok_or_else(|| self.unknown(name, "enumeration", |class| class == Class::Enum))?
        } else {
            let id = EnumId::new(self.components.enums.len());
            self.components.enums.push(Enumeration {
                name: name.text.clone(),
                values: Vec::new(),
            });
            self.name(name, Meaning::Enum(id), member)?;
            id
        };
        for value in values {
            let known = &mut self.components.enums[id.index()].values;
            if known.len() == limits::MEMBERS {
                let message = format!(
                    "`{}` is over the limit of {} values",
                    name.text,
                    limits::MEMBERS
                );
                return Err(Problem::at(value.name.span, message).into());
            }
            let meaning = Meaning::EnumValue(id, known.len() as Word);
            known.push(Spellings {
                name: value.name.text.clone(),
                short: value.short.clone(),
            });
            self.name(&value.name, meaning, member)?;
        }
        Ok(())
    }

    pub fn name(&mut self, name: &'a Name, meaning: Meaning, member: &Member) -> Checked<()> {
        // What players can name belongs to the whole game, wherever it is declared.
        let private = match &member.declaration.kind {
            DeclarationKind::Def(_) | DeclarationKind::Var(_) => true,
            DeclarationKind::Procedure(procedure) => procedure.role == Role::Procedure,
            // So that an option can give a variable of the same name its first value.
            DeclarationKind::Option(_) => self
                .symbols
                .get(&*name.text)
                .is_some_and(|all| all.iter().any(|it| matches!(it.meaning, Meaning::Store(_)))),
            _ => false,
        };
        let scope = Scope {
            rule: member.scope.rule.filter(|_| private),
            ..member.scope
        };
        let origin = self.set.origin(member.scope.file, &name.text);
        let symbols = self.symbols.entry(&name.text).or_default();
        let namesakes = symbols
            .iter()
            .filter(|old| old.meaning.class() == meaning.class() && old.scope.rule == scope.rule);
        for old in namesakes.filter(|old| !old.origin.is_apart_from(origin)) {
            let replace =
                "write `replace` before it to take the older one's place, or choose another name";
            if old.scope.std == scope.std || matches!(meaning, Meaning::EnumValue(..)) {
                let replaceable = old.scope.file != scope.file
                    && !matches!(
                        old.meaning,
                        Meaning::Player(_) | Meaning::Enum(_) | Meaning::EnumValue(..)
                    );
                return Err(
                    Problem::at(name.span, format!("`{}` is declared twice", name.text))
                        .also(old.span, "first declared here")
                        .hint(if replaceable {
                            replace
                        } else {
                            "choose another name"
                        })
                        .into(),
                );
            }
            if old.scope.std {
                let message = format!(
                    "this `{}` hides std's, which std's own rules go on using",
                    name.text
                );
                self.problems
                    .push(Problem::at(name.span, message).hint(replace).warning());
            }
        }
        symbols.push(Symbol {
            meaning,
            scope,
            span: name.span,
            fixed: member.declaration.fixed,
            origin,
        });
        Ok(())
    }

    fn replace(&mut self, member: &'a Member) -> Checked<()> {
        let form = &member.declaration.kind;
        let Some(name) = form.name() else {
            return Ok(());
        };
        let class = match form {
            DeclarationKind::Piece(_) => Class::Kind,
            DeclarationKind::Procedure(_) => Class::Procedure,
            _ => Class::Value,
        };
        let old = match (self.lookup_class(name, class)?, form) {
            (None, DeclarationKind::Def(_)) => self.declare_face(name),
            (old, _) => old,
        };
        let old = old.ok_or_else(|| {
            let problem = self.unknown(name, "older", |known| known == class);
            let hint = problem
                .hint
                .clone()
                .filter(|hint| hint.starts_with("did") || hint.starts_with("keep"));
            problem
                .hint("leave out `replace` to declare something new")
                .maybe_hint(hint)
        })?;
        self.refuse_if_fixed(&old, name, "replace")?;
        if let Some(replaced) = self.wiped_out(old.meaning, form) {
            self.set.check_conflict(&name.text, member, replaced)?;
        }
        let mut meaning = old.meaning;
        match (form, old.meaning) {
            (DeclarationKind::Def(_), Meaning::Def(older))
                if self.defs[older.index()].version == limits::VERSIONS =>
            {
                return Err(Problem::at(
                    name.span,
                    format!(
                        "this is over the limit of {} versions of one definition",
                        limits::VERSIONS
                    ),
                )
                .into());
            }
            (DeclarationKind::Def(def), Meaning::Def(older)) => {
                meaning = Meaning::Def(self.add_def(def, member, Some(older)))
            }
            (
                DeclarationKind::Var(syntax) | DeclarationKind::Zone(_, syntax),
                Meaning::Store(id),
            ) if old.scope.file != CORE.file => {
                self.stores[id.index()] = Draft {
                    syntax,
                    member,
                    checked: Lazy::Waiting,
                };
            }
            (DeclarationKind::Option(syntax), Meaning::Option(id)) => {
                self.options[id.index()] = Draft {
                    syntax,
                    member,
                    checked: Lazy::Waiting,
                }
            }
            (DeclarationKind::Cards { .. }, Meaning::Pack(id)) => self.pack_members[id] = member,
            (DeclarationKind::Piece(piece), Meaning::Kind(id)) => {
                let older = std::mem::replace(&mut self.kinds[id.index()], (piece, member));
                self.replaced_kinds.entry(id).or_default().push(older);
            }
            (DeclarationKind::Procedure(new), Meaning::Procedure(id))
                if self.procedures[id.index()].versions[0].0.role == new.role =>
            {
                self.procedures[id.index()].versions.push((new, member));
            }
            _ => {
                return Err(Problem::at(name.span, format!("`{}` cannot be replaced by this", name.text))
                    .also(old.span, "declared here")
                    .hint("a replacement starts with the same word as what it replaces; to set one of the engine's variables, use `after start_round`")
                    .into());
            }
        }
        let symbols = self.symbols.entry(&name.text).or_default();
        for symbol in symbols
            .iter_mut()
            .filter(|symbol| symbol.meaning == old.meaning)
        {
            symbol.meaning = meaning;
            symbol.fixed |= member.declaration.fixed;
        }
        Ok(())
    }

    /// The declaration of which a replacement would leave nothing.
    fn wiped_out(&self, old: Meaning, new: &DeclarationKind) -> Option<&'a Member> {
        fn passes_on(expression: &syntax::Expression) -> bool {
            matches!(&*expression.kind, ExpressionKind::Name(text) | ExpressionKind::Call(Name { text, .. }, _) if text == "previous")
                || expression.kind.children().into_iter().any(passes_on)
        }
        match (old, new) {
            (_, DeclarationKind::Def(def)) if def.guard.is_some() || passes_on(&def.body) => None,
            (_, DeclarationKind::Procedure(procedure))
                if definitions::passes_on(&procedure.body) =>
            {
                None
            }
            (Meaning::Def(id), _) => self.defs[id.index()].syntax.map(|(_, member)| member),
            (Meaning::Procedure(id), _) => self.procedures[id.index()]
                .versions
                .last()
                .map(|&(_, member)| member),
            (Meaning::Store(id), _) => Some(self.stores[id.index()].member),
            (Meaning::Option(id), _) => Some(self.options[id.index()].member),
            (Meaning::Kind(id), _) => Some(self.kinds[id.index()].1),
            (Meaning::Pack(id), _) => Some(self.pack_members[id]),
            _ => None,
        }
    }

    /// Makes `rank(card)` a `def`, so that a rule can say what a card counts as.
    fn declare_face(&mut self, name: &'a Name) -> Option<Symbol> {
        let enumeration = self.lookup_class(name, Class::Enum).ok()??;
        let Meaning::Enum(id) = enumeration.meaning else {
            return None;
        };
        let site = Site {
            span: enumeration.span,
            rule: None,
        };
        let card = self.new_local(Some(Type::One(Sort::Card)));
        let slot = PendingParameter {
            name: "card".into(),
            local: card,
            source: ParameterSource::ByCaller(None),
            site,
        };
        let body = Term::new(
            TermKind::Face(id, self.local(card).ok()?),
            Type::One(Sort::Enum(id)),
        );
        let def = self.add_made_def(&name.text, vec![slot], body, site);
        let symbol = Symbol {
            meaning: Meaning::Def(def),
            ..enumeration
        };
        self.symbols.entry(&name.text).or_default().push(symbol);
        Some(symbol)
    }

    pub fn add_made_def(
        &mut self,
        name: &str,
        slots: Vec<PendingParameter>,
        body: Term,
        site: Site,
    ) -> DefId {
        let parameters = self.parameters_of(&slots).unwrap_or_default();
        let checked = Lazy::Done(Def {
            name: name.into(),
            parameters,
            body,
            site,
            replaces: None,
        });
        self.defs.push(DefDraft {
            syntax: None,
            older: None,
            oldest: None,
            version: 1,
            parameters: Lazy::Done(slots),
            checked,
        });
        DefId::new(self.defs.len() - 1)
    }
}
