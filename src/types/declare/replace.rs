//! `replace`, which puts a newer declaration in the place of an older one.
//!
//! Every use of the name then means the newer one, even in older files. A def or a procedure keeps
//! its older versions, since `previous` can pass on to them.

use std::mem;

use crate::link::Member;
use crate::model::{Problem, Site, Sort, Type, limits};
use crate::syntax::{DeclarationKind, Expression, ExpressionKind, Name};
use crate::types::checker::{
    CORE, Checked, Checker, Class, Declared, Draft, Meaning, PackDraft, Symbol,
};
use crate::types::definitions::calls_previous;
use crate::types::{DefId, Parameter, ParameterSource, Term, TermKind};

impl<'a> Checker<'a> {
    /// Applies one declaration that starts with `replace`.
    pub(super) fn declare_replacement(&mut self, member: &'a Member) -> Checked<()> {
        let declaration = &member.declaration;
        // The players and the board have no name, and `sole_declaration` replaces them.
        let Some(name) = declaration.kind.name() else {
            return Ok(());
        };
        let old = self.symbol_to_replace(name, &declaration.kind)?;
        self.refuse_if_fixed(&old, name, "replace")?;
        if !builds_on_older_version(&declaration.kind)
            && let Some(replaced) = self.newest_member(old.meaning)
        {
            self.set.check_conflict(&name.text, member, replaced)?;
        }

        let meaning = self.replace_draft(name, &old, member)?;
        let namesakes = self.symbols.entry(&name.text).or_default();
        namesakes.redefine(&old, meaning, declaration.fixed);
        Ok(())
    }

    /// The one declaration of the players or of the board that stands, after any `replace`. `word`
    /// is the keyword of the declarations whose syntax `select` gives.
    pub(super) fn sole_declaration<S>(
        &self,
        word: &str,
        select: fn(&DeclarationKind) -> Option<&S>,
    ) -> Checked<Option<Declared<'a, S>>> {
        let mut standing: Option<Declared<S>> = None;
        for member in &self.set.members {
            let Some(syntax) = select(&member.declaration.kind) else {
                continue;
            };
            if let Some(old) = standing {
                refuse_unless_replaces(word, member, old.member)?;
                self.set.check_conflict(word, member, old.member)?;
            }
            standing = Some(Declared { syntax, member });
        }
        Ok(standing)
    }

    fn symbol_to_replace(&mut self, name: &'a Name, new: &DeclarationKind) -> Checked<Symbol> {
        let class = match new {
            DeclarationKind::Piece(_) => Class::Kind,
            DeclarationKind::Procedure(_) => Class::Procedure,
            _ => Class::Value,
        };
        let mut old = self.lookup_class(name, class)?;
        if old.is_none() && matches!(new, DeclarationKind::Def(_)) {
            old = self.declare_face_def(name);
        }
        old.ok_or_else(|| self.nothing_to_replace(name, class).into())
    }

    /// Makes `rank(card)` a def, so that a rule can replace it and say what a card counts as. Gives
    /// nothing unless the name is that of one enumeration.
    fn declare_face_def(&mut self, name: &'a Name) -> Option<Symbol> {
        let Ok(Some(enumeration)) = self.lookup_class(name, Class::Enum) else {
            return None;
        };
        let Meaning::Enum(id) = enumeration.meaning else {
            return None;
        };

        let site = Site {
            span: enumeration.span,
            rule: None,
        };
        let card_type = Type::One(Sort::Card);
        let parameter = Parameter {
            name: "card".into(),
            local: self.new_local(Some(card_type)),
            ty: card_type,
            source: ParameterSource::ByCaller(None),
            site,
        };
        let card = Term::new(TermKind::Local(parameter.local), card_type);
        let face = Term::new(TermKind::Face(id, card), Type::One(Sort::Enum(id)));
        let def = self.add_synthetic_def(&name.text, vec![parameter], face, site);

        let symbol = Symbol {
            meaning: Meaning::Def(def),
            ..enumeration
        };
        self.symbols.entry(&name.text).or_default().push(symbol);
        Some(symbol)
    }

    /// The declaration that gives something its present meaning, if it is one that can be replaced.
    fn newest_member(&self, meaning: Meaning) -> Option<&'a Member> {
        match meaning {
            Meaning::Def(id) => self.defs[id.index()].declared.map(|def| def.member),
            Meaning::Procedure(id) => Some(self.procedures[id.index()].newest_version().member),
            Meaning::Store(id) => Some(self.stores[id.index()].member),
            Meaning::Option(id) => Some(self.options[id.index()].member),
            Meaning::Kind(id) => Some(self.kinds[id.index()].member),
            Meaning::Pack(index) => Some(self.pack_drafts[index].member),
            Meaning::Enum(_) | Meaning::EnumValue(..) | Meaning::Player(_) | Meaning::Rule(_) => {
                None
            }
        }
    }

    /// Puts `member` in the place of `old`, and gives what the name now means. Only a def's meaning
    /// changes, because each of its versions has an id of its own.
    fn replace_draft(&mut self, name: &Name, old: &Symbol, member: &'a Member) -> Checked<Meaning> {
        let is_core = old.scope.file == CORE.file;
        match (&member.declaration.kind, old.meaning) {
            (DeclarationKind::Def(syntax), Meaning::Def(older)) => {
                self.refuse_too_many_versions(name, older)?;
                let id = self.add_def(Declared { syntax, member }, Some(older));
                return Ok(Meaning::Def(id));
            }
            (
                DeclarationKind::Var(syntax) | DeclarationKind::Zone(_, syntax),
                Meaning::Store(id),
            ) if !is_core => {
                self.stores[id.index()] = Draft::new(syntax, member);
            }
            (DeclarationKind::Option(syntax), Meaning::Option(id)) => {
                self.options[id.index()] = Draft::new(syntax, member);
            }
            (DeclarationKind::Cards { copies, faces, .. }, Meaning::Pack(index)) => {
                self.pack_drafts[index] = PackDraft {
                    copies,
                    faces,
                    member,
                };
            }
            (DeclarationKind::Piece(syntax), Meaning::Kind(id)) => {
                let older = mem::replace(&mut self.kinds[id.index()], Declared { syntax, member });
                self.replaced_kinds.entry(id).or_default().push(older);
            }
            (DeclarationKind::Procedure(syntax), Meaning::Procedure(id))
                if self.procedures[id.index()].role() == syntax.role =>
            {
                let versions = &mut self.procedures[id.index()].versions;
                versions.push(Declared { syntax, member });
            }
            _ => return Err(cannot_replace(name, old).into()),
        }
        Ok(old.meaning)
    }

    fn refuse_too_many_versions(&self, name: &Name, older: DefId) -> Checked<()> {
        if self.defs[older.index()].version == limits::VERSIONS {
            let message = format!(
                "this is over the limit of {} versions of one definition",
                limits::VERSIONS
            );
            return Err(Problem::at(name.span, message).into());
        }
        Ok(())
    }
}

/// Fails unless a second declaration of the players or the board may take the place of the first.
fn refuse_unless_replaces(word: &str, new: &Member, old: &Member) -> Checked<()> {
    let span = new.declaration.span;
    if !new.declaration.replaces {
        let problem = Problem::at(span, format!("this game already has its `{word}`"))
            .also(old.declaration.span, "declared here")
            .hint(format!("write `replace {word}` to change it"));
        return Err(problem.into());
    }
    if old.declaration.fixed && new.scope.added {
        let message = format!("`{word}` is fixed: an added rule may not replace it");
        let problem = Problem::at(span, message).also(old.declaration.span, "fixed here");
        return Err(problem.into());
    }
    Ok(())
}

/// Whether a replacement leaves something of the older version in force. Two variants that both
/// replace one thing conflict only if the second leaves nothing of the first.
fn builds_on_older_version(replacement: &DeclarationKind) -> bool {
    match replacement {
        DeclarationKind::Def(def) => def.guard.is_some() || mentions_previous(&def.body),
        DeclarationKind::Procedure(procedure) => calls_previous(&procedure.body),
        _ => false,
    }
}

fn mentions_previous(expression: &Expression) -> bool {
    let is_previous = match &*expression.kind {
        ExpressionKind::Name(text) => text == "previous",
        ExpressionKind::Call(name, _) => name.text == "previous",
        _ => false,
    };
    if is_previous {
        return true;
    }
    let children = expression.kind.children();
    children.into_iter().any(mentions_previous)
}

fn cannot_replace(name: &Name, old: &Symbol) -> Problem {
    let message = format!("`{}` cannot be replaced by this", name.text);
    let hint = "a replacement starts with the same word as what it replaces; \
                to set one of the engine's variables, use `after start_round`";
    Problem::at(name.span, message)
        .also(old.span, "declared here")
        .hint(hint)
}
