//! Describes everything that is declared, and all that the engine provides.

use super::{Definition, DefinitionId, DefinitionKind, DefinitionParameter, HookUse, Indexer};
use crate::link::Member;
use crate::model::{Sort, Span, Type};
use crate::syntax::{DeclarationKind, HookKind, Name, ParameterDecl, Role};
use crate::types::checker::{Class, Context, Meaning, PendingParameter, Symbol, Within};
use crate::types::definitions::SORTS;
use crate::types::tree::builtins::{PRIMITIVE_NAMES, SIGNATURES, value_names};
use crate::types::{DefId, ProcedureId, StoreId};

impl Indexer<'_> {
    pub(super) fn define_everything(&mut self) {
        self.define_engine_names();

        let mut symbols: Vec<(&str, Symbol)> = Vec::new();
        for (&name, namesakes) in &self.checker.symbols {
            symbols.extend(namesakes.all().iter().map(|&symbol| (name, symbol)));
        }
        // An enumeration comes before the def that a rule may have made of it.
        symbols.sort_by_key(|(_, symbol)| (symbol.span, symbol.meaning.class() != Class::Enum));
        for (name, symbol) in symbols {
            self.define_symbol(name, symbol);
        }
        for member in &self.checker.set.members {
            self.checker.frame = Context::new(member.scope, Within::Effects);
            self.add_replacement(member);
            self.add_hook(member);
        }
    }

    fn define(&mut self, name: &str, kind: DefinitionKind, place: Option<Span>) -> DefinitionId {
        let id = DefinitionId::new(self.index.definitions.len());
        self.index.definitions.push(Definition {
            name: name.into(),
            kind,
            places: Vec::from_iter(place),
            parameters: Vec::new(),
            type_name: None,
            sentence: String::new(),
            hooks: Vec::new(),
            is_typed_by_name: false,
            ty: None,
        });
        self.by_place.extend(place.map(|place| (place, id)));
        id
    }

    fn definition(&mut self, id: DefinitionId) -> &mut Definition {
        &mut self.index.definitions[id.index()]
    }

    pub(super) fn set_type(&mut self, id: DefinitionId, ty: Option<Type>) {
        self.definition(id).type_name = ty.map(|ty| self.checker.components.type_name(ty));
        self.definition(id).ty = ty;
    }

    /// The local that is declared by a name, which is made when it is first asked for.
    pub(super) fn local_at(&mut self, name: &Name) -> DefinitionId {
        match self.by_place.get(&name.span) {
            Some(&known) => known,
            None => self.define(&name.text, DefinitionKind::Local, Some(name.span)),
        }
    }

    /// The piece that a line of movement is about, which nothing declares.
    pub(super) fn moving_piece(&mut self) -> DefinitionId {
        let id = self.define("piece", DefinitionKind::Local, None);
        self.set_type(id, Some(Type::PIECE));
        id
    }

    fn define_engine_names(&mut self) {
        for name in value_names() {
            if !self.builtins.contains_key(name) {
                let id = self.define(name, DefinitionKind::Builtin, None);
                self.builtins.insert(name, id);
                // A name with several meanings has no one type.
                let mut signatures = SIGNATURES.iter().filter(|signature| signature.name == name);
                if let (Some(only), None) = (signatures.next(), signatures.next()) {
                    self.set_type(id, Some(only.result));
                }
            }
        }
        self.set_type(self.builtins["me"], Some(Type::PLAYER));
        for name in PRIMITIVE_NAMES {
            let id = self.define(name, DefinitionKind::Primitive, None);
            self.builtins.insert(name, id);
        }
        for (name, _) in SORTS {
            self.define(name, DefinitionKind::Type, None);
        }
    }

    fn define_symbol(&mut self, name: &str, symbol: Symbol) {
        if self.by_place.contains_key(&symbol.span) {
            return;
        }
        self.checker.frame = Context::new(symbol.scope, Within::Effects);
        let id = self.define(name, self.kind_of(symbol.meaning), Some(symbol.span));
        let checker = &self.checker;
        match symbol.meaning {
            Meaning::Def(def) => self.describe_def(id, def),
            Meaning::Store(store) => self.describe_store(id, store),
            Meaning::Procedure(procedure) => self.describe_procedure(id, procedure),
            Meaning::Option(option) => {
                let draft = &checker.options[option.index()];
                let ty = draft.checked.done().map(|option| option.default.ty);
                self.definition(id).sentence = draft.syntax.sentence.clone();
                self.set_type(id, ty);
            }
            Meaning::Rule(rule) => {
                self.definition(id).sentence = checker.set.rules[rule.index()].sentence.clone();
            }
            Meaning::Pack(_) => self.set_type(id, Some(Type::Set(Sort::Card))),
            Meaning::EnumValue(enumeration, _) => {
                self.set_type(id, Some(Type::One(Sort::Enum(enumeration))))
            }
            Meaning::Player(_) => self.set_type(id, Some(Type::PLAYER)),
            Meaning::Kind(_) | Meaning::Enum(_) => {}
        }
    }

    fn kind_of(&self, meaning: Meaning) -> DefinitionKind {
        match meaning {
            Meaning::Def(_) => DefinitionKind::Def,
            Meaning::Store(id) => match self.checker.stores[id.index()].member.declaration.kind {
                DeclarationKind::Zone(..) => DefinitionKind::Zone,
                _ => DefinitionKind::Variable,
            },
            Meaning::Option(_) => DefinitionKind::Option,
            Meaning::Pack(_) => DefinitionKind::Pack,
            Meaning::Procedure(id) => match self.checker.procedures[id.index()].role() {
                Role::Procedure => DefinitionKind::Procedure,
                Role::Action => DefinitionKind::Action,
                Role::Aside => DefinitionKind::Aside,
            },
            Meaning::Kind(_) => DefinitionKind::Kind,
            Meaning::Enum(_) => DefinitionKind::Enumeration,
            Meaning::EnumValue(..) => DefinitionKind::EnumValue,
            Meaning::Player(_) => DefinitionKind::Player,
            Meaning::Rule(_) => DefinitionKind::Rule,
        }
    }

    fn describe_def(&mut self, id: DefinitionId, def: DefId) {
        let draft = &self.checker.defs[self.checker.oldest_version(def).index()];
        let ty = draft.checked.done().map(|def| def.body.ty);
        let types = self.types_of(draft.parameters.done());
        let declarations = draft
            .declared
            .iter()
            .flat_map(|declared| &declared.syntax.parameters);
        let declarations: Vec<&ParameterDecl> = declarations.collect();
        self.add_parameters(id, &declarations, &types, false);
        self.set_type(id, ty);
    }

    fn describe_store(&mut self, id: DefinitionId, store: StoreId) {
        let draft = &self.checker.stores[store.index()];
        let ty = draft.checked.done().map(|store| store.ty);
        let keys = draft
            .checked
            .done()
            .into_iter()
            .flat_map(|store| &store.keys);
        let types: Vec<Option<Type>> = keys.map(|&(_, sort)| Some(Type::One(sort))).collect();
        let declarations: Vec<&ParameterDecl> = draft.syntax.keys.iter().collect();
        self.add_parameters(id, &declarations, &types, false);
        self.set_type(id, ty);
    }

    fn describe_procedure(&mut self, id: DefinitionId, procedure: ProcedureId) {
        let draft = &self.checker.procedures[procedure.index()];
        let types = self.types_of(draft.parameters.done());
        let added = draft
            .extensions
            .iter()
            .flat_map(|extension| extension.parameters);
        let declarations: Vec<&ParameterDecl> = draft
            .leading_version()
            .syntax
            .parameters
            .iter()
            .chain(added)
            .collect();
        let sentence = draft.newest_version().syntax.sentence.clone();
        self.add_parameters(id, &declarations, &types, draft.action.is_some());
        self.definition(id).sentence = sentence;
        let parameters = &self.index.definitions[id.index()].parameters;
        self.procedure_parameters
            .extend(parameters.iter().map(|parameter| parameter.id));
    }

    fn types_of(&self, parameters: Option<&Vec<PendingParameter>>) -> Vec<Option<Type>> {
        let locals = parameters
            .into_iter()
            .flatten()
            .map(|parameter| parameter.local);
        locals
            .map(|local| self.checker.local_types[local.index()])
            .collect()
    }

    /// In an action, a parameter with `=` follows from the others. Elsewhere that is its default.
    fn add_parameters(
        &mut self,
        owner: DefinitionId,
        declarations: &[&ParameterDecl],
        types: &[Option<Type>],
        is_action: bool,
    ) {
        for (index, declaration) in declarations.iter().enumerate() {
            let id = self.parameter(declaration, types.get(index).copied().flatten());
            let value = declaration.value.as_ref().map(|value| value.span);
            self.definition(owner).parameters.push(DefinitionParameter {
                id,
                is_derived: is_action && value.is_some(),
                default: value.filter(|_| !is_action),
            });
        }
    }

    /// The local that a parameter declares. `checked` is its type, if the checker has found that.
    pub(super) fn parameter(
        &mut self,
        declaration: &ParameterDecl,
        checked: Option<Type>,
    ) -> DefinitionId {
        let id = self.local_at(&declaration.name);
        let written = self
            .checker
            .annotated_type(&declaration.annotation)
            .ok()
            .flatten();
        let suggested = self.checker.type_named(&declaration.name.text);
        if self.definition(id).ty.is_none() {
            self.set_type(id, checked.or(written).or(suggested));
        }
        let says_type =
            declaration.annotation.is_some() || declaration.expressions().next().is_some();
        self.definition(id).is_typed_by_name = !says_type && suggested.is_some();
        id
    }

    /// Adds a replacement to the places of what it replaces.
    fn add_replacement(&mut self, member: &Member) {
        if member.declaration.replaces
            && let Some(name) = member.declaration.kind.name()
            && let Some(id) = self.declared_by(&member.declaration)
        {
            self.definition(id).places.push(name.span);
        }
    }

    fn add_hook(&mut self, member: &Member) {
        let DeclarationKind::Hook(hook) = &member.declaration.kind else {
            return;
        };
        let keyword = match hook.kind {
            HookKind::Forbid => "forbid",
            HookKind::Waive(_) => "waive",
            HookKind::Instead => "instead of",
            HookKind::After => "after",
            HookKind::Advise | HookKind::Spell(_) => return,
        };
        let rule = member
            .scope
            .rule
            .map(|rule| self.checker.set.rules[rule.index()].name.clone());
        let hook_use = HookUse {
            keyword,
            rule,
            span: member.declaration.span,
        };
        for target in self.targets_of(hook) {
            self.definition(target).hooks.push(hook_use.clone());
        }
    }
}
