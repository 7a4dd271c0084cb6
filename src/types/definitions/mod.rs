//! Defs, variables, zones, options and cards, each checked when it is first needed.

mod annotations;
mod hooks;
mod procedures;

use super::checker::{
    CORE, Checked, Checker, Context, Draft, Fail, Lazy, PendingParameter, Within,
};
use super::expressions::take_one_of_each;
use super::whole_game::Node;
use super::{
    Def, DefId, GameOption, LocalId, OptionId, Pack, Parameter, ParameterSource, Store, StoreId,
    Term,
};
use crate::link::Member;
use crate::model::{EnumId, Item, Problem, Sort, Type, limits};
use crate::syntax::{self, DeclarationKind, Name};
pub use procedures::passes_on;

impl<'a> Checker<'a> {
    pub fn check_definitions(&mut self) {
        for member in self.pack_members.clone() {
            let pack = self.in_frame(Context::new(member.scope, Within::Value), |it| {
                it.pack(member)
            });
            if let Some(pack) = self.report(pack) {
                self.packs.push(pack);
            }
        }
        for id in 0..self.options.len() {
            let checked = self.option(OptionId::new(id));
            self.report(checked);
        }
        for id in 0..self.stores.len() {
            let checked = self.store(StoreId::new(id));
            self.report(checked);
        }
        for id in 0..self.stores.len() {
            let checked = self.audience(StoreId::new(id));
            self.report(checked);
        }
    }

    /// Runs `work` once for what `state` selects, and reports its error once.
    pub fn force<T>(
        &mut self,
        name: &Name,
        frame: Context,
        state: impl for<'c> Fn(&'c mut Self) -> &'c mut Lazy<T>,
        work: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<()> {
        let depth = self.depth;
        match state(self) {
            Lazy::Done(_) => return Ok(()),
            Lazy::Failed => return Err(Fail::Echo),
            Lazy::Started => {
                return Err(Problem::at(name.span, format!("`{}` is defined in terms of itself", name.text))
                    .hint("a `def` may call itself if its type is written, as in `def steps(n: number): number = ...`")
                    .into());
            }
            Lazy::Waiting if depth >= limits::CALL_DEPTH => {
                let message = format!(
                    "`{}` is over the limit of {} definitions that depend on each other",
                    name.text,
                    limits::CALL_DEPTH
                );
                return Err(Problem::at(name.span, message).into());
            }
            waiting => *waiting = Lazy::Started,
        }
        self.depth += 1;
        let result = self.in_frame(frame, work);
        self.depth -= 1;
        *state(self) = self.report(result).map_or(Lazy::Failed, Lazy::Done);
        state(self).done().map(drop).ok_or(Fail::Echo)
    }

    pub fn oldest(&self, id: DefId) -> DefId {
        self.defs[id.index()].oldest.unwrap_or(id)
    }

    /// A replacement has the parameters of what it replaces.
    pub fn def_slots(&mut self, id: DefId) -> Checked<Vec<PendingParameter>> {
        let id = self.oldest(id);
        if let Some((def, member)) = self.defs[id.index()].syntax {
            let frame = Context::new(member.scope, Within::Def(id));
            self.force(
                &def.name,
                frame,
                |it| &mut it.defs[id.index()].parameters,
                |it| it.passed_parameters(&def.parameters),
            )?;
        }
        self.defs[id.index()]
            .parameters
            .done()
            .cloned()
            .ok_or(Fail::Echo)
    }

    /// The fewest and the most arguments that a def takes.
    pub fn def_arity(&self, id: DefId) -> (usize, usize) {
        match self.defs[self.oldest(id).index()].syntax {
            Some((def, _)) => (
                def.parameters
                    .iter()
                    .filter(|it| it.value.is_none())
                    .count(),
                def.parameters.len(),
            ),
            None => (1, 1),
        }
    }

    pub fn def_type(&mut self, id: DefId) -> Checked<Type> {
        let id = self.oldest(id);
        if let Some((def, member)) = self.defs[id.index()].syntax {
            if let Some(ty) = self.in_frame(Context::new(member.scope, Within::Value), |it| {
                it.annotated(&def.annotation)
            })? {
                return Ok(ty);
            }
            self.def(id)?;
        }
        self.defs[id.index()]
            .checked
            .done()
            .map(|def| def.body.ty)
            .ok_or(Fail::Echo)
    }

    pub fn def(&mut self, id: DefId) -> Checked<()> {
        let Some((def, member)) = self.defs[id.index()].syntax else {
            return Ok(());
        };
        let frame = Context::new(member.scope, Within::Def(id));
        self.force(
            &def.name,
            frame,
            |it| &mut it.defs[id.index()].checked,
            |it| it.def_body(id, def, member),
        )
    }

    fn def_body(&mut self, id: DefId, def: &syntax::DefDecl, member: &Member) -> Checked<Def> {
        let mut slots = self.def_slots(id)?;
        let older = self.defs[id.index()].older;
        self.rename(&mut slots, &def.name, &def.parameters)?;
        self.frame = self.frame.clone().with(&slots);
        self.guess_types(&slots, &def.body);
        let parameters = self.parameters_of(&slots)?;
        let body = match older {
            Some(older) => {
                self.graph
                    .call(self.frame.within, Node::Def(older), def.name.span);
                let ty = self.def_type(older)?;
                self.check(&def.body, ty)?
            }
            None => {
                if let Some(guard) = &def.guard {
                    return Err(
                        Problem::at(guard.span, "a new `def` needs a value in every case")
                            .hint("write `if ... { ... } else { ... }`")
                            .into(),
                    );
                }
                let written = self.annotated(&def.annotation)?;
                self.typed(&def.body, written, &def.name.text)?
            }
        };
        let guard = self.guard(&def.guard)?;
        Ok(Def {
            name: def.name.text.clone(),
            parameters,
            body,
            site: self.site(member.declaration.span),
            replaces: older.map(|older| (older, guard)),
        })
    }

    /// Where no call has said what a parameter is, it is the first thing with which the body makes sense.
    fn guess_types(&mut self, slots: &[PendingParameter], body: &syntax::Expression) {
        let unknown: Vec<_> = slots
            .iter()
            .map(|slot| slot.local.index())
            .filter(|&local| self.local_types[local].is_none())
            .collect();
        let guesses = [
            Sort::Number,
            Sort::Piece,
            Sort::Card,
            Sort::Player,
            Sort::Cell,
        ]
        .map(|sort| Some(Type::One(sort)));
        for guess in guesses
            .into_iter()
            .chain([None])
            .filter(|_| !unknown.is_empty())
        {
            unknown
                .iter()
                .for_each(|&local| self.local_types[local] = guess);
            if guess.is_some() && self.infer(body, None).is_ok() {
                return;
            }
        }
    }

    /// Gives an older version's parameters the names that a replacement uses.
    pub fn rename(
        &self,
        slots: &mut [PendingParameter],
        name: &Name,
        parameters: &[syntax::ParameterDecl],
    ) -> Checked<()> {
        let differs = |(slot, new): (&PendingParameter, &syntax::ParameterDecl)| match self
            .annotated(&new.annotation)
        {
            Ok(Some(ty)) => self.local_types[slot.local.index()].is_some_and(|old| old != ty),
            _ => false,
        };
        if slots.len() != parameters.len() || slots.iter().zip(parameters).any(differs) {
            let old: Vec<_> = slots.iter().map(|slot| slot.name.as_str()).collect();
            let head = if old.is_empty() {
                name.text.clone()
            } else {
                format!("{}({})", name.text, old.join(", "))
            };
            let problem = Problem::at(
                name.span,
                format!("every version of `{}` needs the same parameters", name.text),
            );
            return Err(problem.hint(format!("write `{head}`")).into());
        }
        for (slot, new) in slots.iter_mut().zip(parameters) {
            slot.name.clone_from(&new.name.text);
        }
        Ok(())
    }

    pub fn option(&mut self, id: OptionId) -> Checked<Type> {
        let Draft { syntax, member, .. } = self.options[id.index()];
        let work = |it: &mut Self| {
            let default = it.starting_value(&syntax.name, &syntax.annotation, &syntax.default)?;
            let allowed = syntax
                .allowed
                .as_ref()
                .map(|allowed| it.collection(allowed, Some(Type::several(default.ty.sort()))));
            let allowed = allowed.transpose()?;
            let settable = matches!(default.ty, Type::One(sort) if !matches!(sort, Sort::Piece | Sort::Card | Sort::Zone(_) | Sort::Text));
            if !settable
                || allowed
                    .as_ref()
                    .is_some_and(|allowed| allowed.ty.sort() != default.ty.sort())
            {
                let problem = Problem::at(
                    syntax.name.span,
                    "an option is one number, truth, player, cell, kind or value of an enumeration",
                );
                return Err(problem
                    .hint("write it as in `option deals = 6 from 1..99`")
                    .into());
            }
            let site = it.site(member.declaration.span);
            Ok(GameOption {
                name: syntax.name.text.clone(),
                sentence: syntax.sentence.clone(),
                site,
                default,
                allowed,
            })
        };
        self.force(
            &syntax.name,
            Context::new(member.scope, Within::Value),
            |it| &mut it.options[id.index()].checked,
            work,
        )?;
        self.options[id.index()]
            .checked
            .done()
            .map(|option| option.default.ty)
            .ok_or(Fail::Echo)
    }

    fn starting_value(
        &mut self,
        name: &Name,
        annotation: &Option<syntax::Annotation>,
        start: &Option<syntax::Expression>,
    ) -> Checked<Term> {
        let written = self.annotated(annotation)?;
        match (start, written) {
            (Some(start), _) => self.typed(start, written, &name.text),
            (None, Some(Type::One(sort)))
                if sort.can_be_absent() && annotation.as_ref().is_some_and(|it| !it.optional) =>
            {
                let ty = self.components.type_name(Type::One(sort));
                Err(
                    Problem::at(name.span, format!("`{}` has no starting value", name.text))
                        .hint(format!(
                            "give it one with `=`, or write `{ty}?` to start with none"
                        ))
                        .into(),
                )
            }
            (None, Some(ty)) => Ok(Term::blank(ty)),
            (None, None) => Err(Problem::at(
                name.span,
                format!("nothing says what `{}` is", name.text),
            )
            .hint(format!(
                "give it a value, as in `{0} = 0`, or a type, as in `{0}: player?`",
                name.text
            ))
            .into()),
        }
    }

    /// The keys and the type of a variable or zone.
    pub fn store(&mut self, id: StoreId) -> Checked<(Vec<PendingParameter>, Type)> {
        let Draft { syntax, member, .. } = self.stores[id.index()];
        let frame = Context::new(member.scope, Within::Effects);
        self.force(
            &syntax.name,
            frame,
            |it| &mut it.stores[id.index()].checked,
            |it| it.store_body(syntax, member),
        )?;
        let store = self.stores[id.index()].checked.done().ok_or(Fail::Echo)?;
        let slot =
            |(&(local, _), key): (&(LocalId, Sort), &syntax::ParameterDecl)| PendingParameter {
                name: key.name.text.clone(),
                local,
                source: ParameterSource::ByCaller(None),
                site: store.site,
            };
        Ok((
            store.keys.iter().zip(&syntax.keys).map(slot).collect(),
            store.ty,
        ))
    }

    fn store_body(&mut self, syntax: &syntax::StoreDecl, member: &Member) -> Checked<Store> {
        let holds = match &member.declaration.kind {
            DeclarationKind::Zone(item, _) => Some(self.item_named(item)?),
            _ => None,
        };
        let slots = self.passed_parameters(&syntax.keys)?;
        let mut keys = Vec::new();
        for Parameter {
            local, ty, site, ..
        } in self.parameters_of(&slots)?
        {
            match ty {
                _ if keys.len() == if holds.is_some() { 1 } else { 2 } => {
                    return Err(Problem::at(
                        site.span,
                        "a zone belongs to one thing at most, and a variable to two",
                    )
                    .into());
                }
                Type::One(sort)
                    if sort.is_finite() && !matches!(sort, Sort::Zone(_) if holds.is_some()) =>
                {
                    keys.push((local, sort))
                }
                _ => {
                    let problem = Problem::at(
                        site.span,
                        format!(
                            "there cannot be one for each {}",
                            self.components.type_name(ty)
                        ),
                    );
                    return Err(problem
                        .hint("it can belong to a player, a piece, a card, a cell or a value of an enumeration")
                        .into());
                }
            }
        }
        self.frame = self.frame.clone().with(&slots);
        let (ty, start) = match holds {
            Some(item) => {
                let start = syntax
                    .start
                    .as_ref()
                    .map(|start| self.zone_start(start, item));
                (Type::One(Sort::Zone(item)), start.transpose()?)
            }
            None => {
                let start = self.starting_value(&syntax.name, &syntax.annotation, &syntax.start)?;
                (start.ty, Some(start))
            }
        };
        if keys.iter().any(|&(_, sort)| sort == Sort::Piece) {
            self.graph.starts_piece(member.declaration.whole);
        }
        // A truth for each of something is kept as a set.
        match (ty, &keys[..]) {
            (Type::Set(sort), _) | (Type::TRUTH, &[(_, sort)]) => self.note_set_of(sort),
            _ => {}
        }
        Ok(Store {
            name: syntax.name.text.clone(),
            site: self.site(member.declaration.span),
            keys,
            ty,
            holds,
            start,
            seen_by: None,
            lasts: syntax.lasts,
            core: member.scope.file == CORE.file,
            origin: self.set.origin(member.scope.file, &syntax.name.text),
        })
    }

    /// A list is put into the zone in its order, as `put` would do it.
    fn zone_start(&mut self, start: &syntax::Expression, item: Item) -> Checked<Term> {
        let things = self.infer(start, Some(Type::Set(item.sort())))?;
        if things.ty == Type::List(item.sort()) {
            return Ok(things);
        }
        let mut things = self.convert(things, Type::Set(item.sort()), start.span)?;
        take_one_of_each(&mut things);
        Ok(things)
    }

    /// Checked apart, because who sees a variable may depend on that variable.
    fn audience(&mut self, id: StoreId) -> Checked<()> {
        let Draft { syntax, member, .. } = self.stores[id.index()];
        let Some(seen_by) = &syntax.seen_by else {
            return Ok(());
        };
        let frame = Context::new(member.scope, Within::Value).with(&self.store(id)?.0);
        let seen_by = self.in_frame(frame, |it| it.check(seen_by, Type::PLAYERS))?;
        if let Lazy::Done(store) = &mut self.stores[id.index()].checked {
            store.seen_by = Some(seen_by);
        }
        Ok(())
    }

    fn pack(&mut self, member: &Member) -> Checked<Pack> {
        let DeclarationKind::Cards { copies, faces, .. } = &member.declaration.kind else {
            return Err(Fail::Echo);
        };
        let copies = self.check(copies, Type::NUMBER)?;
        let mut checked: Vec<(EnumId, Term)> = Vec::new();
        for face in faces {
            let guide = self.enum_holding(face).map(|id| Type::Set(Sort::Enum(id)));
            let values = self.collection(face, guide)?;
            match values.ty {
                Type::Set(Sort::Enum(id)) if checked.iter().all(|&(other, _)| other != id) => {
                    checked.push((id, values))
                }
                _ => {
                    return Err(Problem::at(
                        face.span,
                        "each face of a card comes from an enumeration of its own",
                    )
                    .hint("write them as in `cards pack = 1 of A..K, every(suit)`")
                    .into());
                }
            }
        }
        Ok(Pack {
            site: self.site(member.declaration.span),
            copies,
            faces: checked,
        })
    }
}
