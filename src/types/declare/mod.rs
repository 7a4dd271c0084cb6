//! The first stage, which gives every declaration its name and a draft. It checks no code.
//!
//! - `symbols` enters each name, and finds the names that clash.
//! - `replace` puts a newer declaration in the place of an older one.
//! - `players`, `letters` and `board` set out the seats, the kinds of piece and the board.

mod board;
mod letters;
mod players;
mod replace;
mod symbols;

use super::checker::{
    Checked, Checker, Class, Context, Declared, DefDraft, Draft, ExtensionDraft, Lazy, Meaning,
    PackDraft, PendingParameter, ProcedureDraft, Within,
};
use super::{Def, DefId, OptionId, Parameter, ProcedureId, Role, StoreId, Term};
use crate::link::Member;
use crate::model::{ActionId, EnumId, Enumeration, KindId, Problem, Site, Spellings, Word, limits};
use crate::syntax::{DeclarationKind, DefDecl, EnumValue, Name, ProcedureDecl};

impl<'a> Checker<'a> {
    /// Runs this stage, for that many seats or else for the game's usual number.
    pub fn declare_all(&mut self, seats: Option<usize>) {
        self.order_files();
        self.add_rule_symbols();
        let seated = self.seat_players(seats);
        self.report(seated);

        for member in &self.set.members {
            self.frame = Context::new(member.scope, Within::Value);
            let declared = if member.declaration.replaces {
                self.declare_replacement(member)
            } else {
                self.declare_new(member)
            };
            self.report(declared);
        }

        if !self.has_failed() {
            let laid = self.add_piece_kinds().and_then(|()| self.lay_board());
            self.report(laid);
        }
    }

    fn order_files(&mut self) {
        for member in &self.set.members {
            let place = self.file_order.len();
            self.file_order.entry(member.scope.file).or_insert(place);
        }
    }

    fn declare_new(&mut self, member: &'a Member) -> Checked<()> {
        match &member.declaration.kind {
            DeclarationKind::Def(syntax) => {
                let id = self.add_def(Declared { syntax, member }, None);
                self.add_symbol(&syntax.name, Meaning::Def(id), member)
            }
            DeclarationKind::Var(syntax) | DeclarationKind::Zone(_, syntax) => {
                let id = StoreId::new(self.stores.len());
                self.stores.push(Draft::new(syntax, member));
                self.add_symbol(&syntax.name, Meaning::Store(id), member)
            }
            DeclarationKind::Option(syntax) => {
                let id = OptionId::new(self.options.len());
                self.options.push(Draft::new(syntax, member));
                self.add_symbol(&syntax.name, Meaning::Option(id), member)
            }
            DeclarationKind::Cards {
                name,
                copies,
                faces,
            } => {
                let index = self.pack_drafts.len();
                self.pack_drafts.push(PackDraft {
                    copies,
                    faces,
                    member,
                });
                self.add_symbol(name, Meaning::Pack(index), member)
            }
            DeclarationKind::Piece(syntax) => {
                let id = KindId::new(self.kinds.len());
                self.kinds.push(Declared { syntax, member });
                self.add_symbol(&syntax.name, Meaning::Kind(id), member)
            }
            DeclarationKind::Procedure(syntax) => {
                let id = self.add_procedure(Declared { syntax, member });
                self.add_symbol(&syntax.name, Meaning::Procedure(id), member)
            }
            DeclarationKind::Enum {
                name,
                values,
                extends,
            } => {
                let id = if *extends {
                    self.enum_to_extend(name)?
                } else {
                    self.add_enum(name, member)?
                };
                self.add_enum_values(id, values, member)
            }
            DeclarationKind::Extend {
                action,
                parameters,
                written,
            } => {
                let extension = ExtensionDraft {
                    parameters,
                    written: written.as_ref(),
                    scope: member.scope,
                };
                self.extend_action(action, extension)
            }
            // Rules and players have their names already, and the rest declare none.
            _ => Ok(()),
        }
    }

    /// Adds a new def, or a new version of the def `older`.
    fn add_def(&mut self, declared: Declared<'a, DefDecl>, older: Option<DefId>) -> DefId {
        let id = DefId::new(self.defs.len());
        let mut draft = DefDraft {
            declared: Some(declared),
            older,
            oldest: id,
            version: 1,
            parameters: Lazy::Waiting,
            checked: Lazy::Waiting,
        };
        if let Some(older) = older {
            let older = &self.defs[older.index()];
            draft.oldest = older.oldest;
            draft.version = older.version + 1;
        }
        self.defs.push(draft);
        id
    }

    /// Adds a def that the checker has made, and that needs no checking. It gets no symbol.
    pub fn add_synthetic_def(
        &mut self,
        name: &str,
        parameters: Vec<Parameter>,
        body: Term,
        site: Site,
    ) -> DefId {
        let pending = parameters.iter().map(PendingParameter::from).collect();
        let def = Def {
            name: name.into(),
            parameters,
            body,
            site,
            replaces: None,
        };
        let id = DefId::new(self.defs.len());
        self.defs.push(DefDraft {
            declared: None,
            older: None,
            oldest: id,
            version: 1,
            parameters: Lazy::Done(pending),
            checked: Lazy::Done(def),
        });
        id
    }

    fn add_procedure(&mut self, declared: Declared<'a, ProcedureDecl>) -> ProcedureId {
        let mut action = None;
        if declared.syntax.role != Role::Procedure {
            let actions = &mut self.components.actions;
            action = Some(ActionId::new(actions.len()));
            actions.push(declared.syntax.name.text.clone());
        }

        let id = ProcedureId::new(self.procedures.len());
        self.procedures.push(ProcedureDraft {
            versions: vec![declared],
            extensions: Vec::new(),
            action,
            parameters: Lazy::Waiting,
            checked: None,
        });
        id
    }

    fn extend_action(&mut self, name: &Name, extension: ExtensionDraft<'a>) -> Checked<()> {
        let (id, symbol) = self.procedure_named(name)?;
        self.refuse_if_fixed(&symbol, name, "extend")?;

        let draft = &mut self.procedures[id.index()];
        if draft.action.is_none() {
            let message = format!(
                "`{}` is not an action, so no player picks its parameters",
                name.text
            );
            return Err(Problem::at(name.span, message).into());
        }
        draft.extensions.push(extension);
        Ok(())
    }

    fn add_enum(&mut self, name: &'a Name, member: &Member) -> Checked<EnumId> {
        let id = EnumId::new(self.components.enums.len());
        self.components.enums.push(Enumeration {
            name: name.text.clone(),
            values: Vec::new(),
        });
        self.add_symbol(name, Meaning::Enum(id), member)?;
        Ok(id)
    }

    fn enum_to_extend(&self, name: &Name) -> Checked<EnumId> {
        let Some(id) = self.enum_named(&name.text) else {
            let problem = self.unknown_name(name, "enumeration", |class| class == Class::Enum);
            return Err(problem.into());
        };
        Ok(id)
    }

    fn add_enum_values(
        &mut self,
        id: EnumId,
        values: &'a [EnumValue],
        member: &Member,
    ) -> Checked<()> {
        for value in values {
            let enumeration = &mut self.components.enums[id.index()];
            let index = enumeration.values.len();
            if index == limits::MEMBERS {
                let message = format!(
                    "`{}` is over the limit of {} values",
                    enumeration.name,
                    limits::MEMBERS
                );
                return Err(Problem::at(value.name.span, message).into());
            }
            enumeration.values.push(Spellings {
                name: value.name.text.clone(),
                short: value.short.clone(),
            });
            self.add_symbol(&value.name, Meaning::EnumValue(id, index as Word), member)?;
        }
        Ok(())
    }
}
