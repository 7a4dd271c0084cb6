//! The rules with every name resolved and every value typed.

mod about_me;
pub mod builtins;
mod start_order;
mod uses;
mod walk;

use std::collections::HashSet;

use crate::link::Origin;
use crate::model::{
    ActionId, Components, EnumId, Item, KindId, RuleId, Site, Sort, Span, TemplateId, Type, Word,
    ids,
};
pub use crate::syntax::{Lifetime, Role, Verb};
pub use builtins::{Builtin, Omitted, SIGNATURES, Signature};
use start_order::StartOrder;
pub use uses::Uses;
pub use walk::{Fragment, all_steps, only_warn, passes_on};

ids! {
    /// A parameter, a `let`, or the variable of a `for`.
    LocalId,
    /// One version of a `def`.
    DefId,
    ProcedureId,
    /// A variable or a zone.
    StoreId,
    OptionId,
}

#[derive(Debug)]
pub struct Rules {
    /// Without cards and zones, whose number can depend on options.
    pub components: Components,
    pub defs: Vec<Def>,
    pub procedures: Vec<Procedure>,
    /// The procedure of each action and aside.
    pub actions: Vec<ProcedureId>,
    pub stores: Vec<Store>,
    pub start_order: StartOrder,
    pub options: Vec<GameOption>,
    pub packs: Vec<Pack>,
    pub movements: Vec<Movement>,
    pub whens: Vec<When>,
    pub shows: Vec<Show>,
    /// What each `repeats` names besides the position.
    pub repeats: Vec<(Option<RuleId>, Vec<Term>)>,
    /// The value of each `changed`.
    pub changed: Vec<bool>,
    pub probes: Vec<CheckedProbe>,
    pub core: Core,
    /// The sorts that some rule keeps in a set.
    pub set_sorts: Vec<Sort>,
    pub makes_pieces: bool,
    /// The variables that some statement changes.
    pub assigned: HashSet<StoreId>,
}

impl Rules {
    /// `piece`, in a movement.
    pub fn mover() -> LocalId {
        LocalId::new(0)
    }

    /// A save brings its own std/core, which may have been damaged.
    pub fn has_sound_core(&self) -> bool {
        let (core, seats, texts) = (&self.core, Type::Set(Sort::Player), Type::List(Sort::Text));
        let takes = |parameters: &[Parameter], types: &[Type]| {
            parameters.iter().map(|it| it.ty).eq(types.iter().copied())
        };
        let holds = |id: StoreId, ty| {
            self.stores[id.index()].ty == ty && self.stores[id.index()].keys.is_empty()
        };
        let gives = |id: DefId, from: &[Type], ty| {
            takes(&self.defs[id.index()].parameters, from) && self.defs[id.index()].body.ty == ty
        };
        let is_given =
            |id: ProcedureId, types: &[Type]| takes(&self.procedures[id.index()].parameters, types);
        [core.turn, core.just_moved, core.amender]
            .iter()
            .all(|&id| holds(id, Type::PLAYER))
            && [core.playing, core.winners]
                .iter()
                .all(|&id| holds(id, seats))
            && [core.turn_continues, core.taking_back]
                .iter()
                .all(|&id| holds(id, Type::TRUTH))
            && holds(core.round, Type::NUMBER)
            && holds(core.suspended, Type::Set(Sort::Rule))
            && [core.match_over, core.impartial]
                .iter()
                .all(|&id| gives(id, &[], Type::TRUTH))
            && gives(core.match_winners, &[], seats)
            && gives(core.next_player, &[], Type::PLAYER)
            && gives(core.standing, &[Type::PLAYER], Type::NUMBER)
            && gives(core.traits, &[Type::PLAYER], texts)
            && [
                core.start_round,
                core.end_round,
                core.start_turn,
                core.end_turn,
                core.stuck,
            ]
            .iter()
            .all(|&id| is_given(id, &[]))
            && is_given(core.win, &[seats])
            && is_given(core.resume_turn, &[Type::PLAYER])
            && is_given(
                core.refused,
                &[Type::One(Sort::Action), Type::One(Sort::Rule)],
            )
            && is_given(core.read_fen, &[texts, Type::Set(Sort::Piece)])
    }

    /// Whether any piece can come into the game.
    pub fn has_pieces(&self) -> bool {
        self.makes_pieces || self.components.kinds.iter().any(|kind| kind.in_play)
    }

    pub fn action(&self, action: Option<ActionId>) -> Option<&Procedure> {
        Some(&self.procedures[self.actions.get(action?.index())?.index()])
    }

    pub fn def(&self, id: DefId) -> &Def {
        &self.defs[id.index()]
    }

    /// Whether a place is in a rule that can be suspended.
    pub fn can_suspend(&self, site: Site) -> bool {
        site.rule
            .is_some_and(|rule| !self.components.rules[rule.index()].fixed)
    }

    /// A definition, then each older one that it has replaced.
    pub fn versions(&self, id: DefId) -> impl Iterator<Item = &Def> {
        std::iter::successors(Some(&self.defs[id.index()]), |def| {
            def.replaces
                .as_ref()
                .map(|(older, _)| &self.defs[older.index()])
        })
    }
}

/// What the engine itself uses of std/core.
#[derive(Clone, Copy, Debug)]
pub struct Core {
    pub turn: StoreId,
    pub playing: StoreId,
    pub round: StoreId,
    pub winners: StoreId,
    pub suspended: StoreId,
    pub turn_continues: StoreId,
    pub just_moved: StoreId,
    pub amender: StoreId,
    pub taking_back: StoreId,
    pub next_player: DefId,
    pub match_over: DefId,
    pub match_winners: DefId,
    pub impartial: DefId,
    pub standing: DefId,
    pub traits: DefId,
    pub start_round: ProcedureId,
    pub end_round: ProcedureId,
    pub start_turn: ProcedureId,
    pub end_turn: ProcedureId,
    pub resume_turn: ProcedureId,
    pub win: ProcedureId,
    pub stuck: ProcedureId,
    pub refused: ProcedureId,
    pub read_fen: ProcedureId,
    pub turn_order: Option<RuleId>,
}

#[derive(Clone, Debug)]
pub struct Def {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub body: Term,
    pub site: Site,
    /// For a replacement: the older version, which holds where the guard does not.
    pub replaces: Option<(DefId, Option<Term>)>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub local: LocalId,
    pub ty: Type,
    pub source: ParameterSource,
    pub site: Site,
}

/// Where a parameter's value comes from.
#[derive(Clone, Debug)]
pub enum ParameterSource {
    /// The caller, with the default if it gives none.
    ByCaller(Option<DefId>),
    /// A player picks it from a set or list. Where the guard fails, it is absent.
    Picked { range: Term, guard: Option<Term> },
    /// A player types it.
    Typed,
    /// It follows from the earlier parameters.
    Derived(Term),
}

impl Parameter {
    pub fn is_derived(&self) -> bool {
        matches!(self.source, ParameterSource::Derived(_))
    }
}

#[derive(Clone, Debug)]
pub struct Procedure {
    pub name: String,
    pub role: Role,
    pub action: Option<ActionId>,
    pub sentence: String,
    pub site: Site,
    pub parameters: Vec<Parameter>,
    /// How many of the parameters are its own. Rules have added the rest with `extend`.
    pub own_parameters: usize,
    pub notation: Vec<NotationPart>,
    /// The body and its replacements, oldest first, as are the hooks.
    pub bodies: Vec<Hook>,
    pub insteads: Vec<Hook>,
    pub afters: Vec<Hook>,
    pub bans: Vec<Ban>,
    /// When a bot makes this aside.
    pub advice: Vec<Hook>,
}

impl Procedure {
    /// The parameters that a move's arguments fill.
    pub fn picked(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters
            .iter()
            .filter(|parameter| !parameter.is_derived())
    }

    /// The place of a parameter among a move's arguments.
    pub fn slot(&self, parameter: usize) -> usize {
        self.parameters[..parameter]
            .iter()
            .filter(|it| !it.is_derived())
            .count()
    }
}

/// One part of how an action is written.
#[derive(Clone, Debug, PartialEq)]
pub enum NotationPart {
    Words(String),
    /// A parameter, by its place in the list. An absent one is left out.
    Value {
        parameter: usize,
        spaced: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Hook {
    pub site: Site,
    pub guard: Option<Term>,
    pub body: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Ban {
    pub site: Site,
    pub guard: Option<Term>,
    pub waivers: Vec<(Site, Option<Term>)>,
}

#[derive(Clone, Debug)]
pub struct When {
    pub site: Site,
    pub condition: Term,
    pub each: Option<Iteration>,
    pub body: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Show {
    pub site: Site,
    pub text: Term,
    pub each: Option<Iteration>,
    pub guard: Option<Term>,
}

#[derive(Clone, Debug)]
pub struct Movement {
    pub site: Site,
    /// With none, every kind that is `among` those given, if any are.
    pub kind: Option<KindId>,
    pub among: Option<Term>,
    pub verb: Verb,
    pub cells: Term,
    pub guard: Option<Term>,
    /// Whether it has been replaced, and holds only while its replacement is suspended.
    pub is_fallback: bool,
}

/// A variable, or a zone.
#[derive(Clone, Debug)]
pub struct Store {
    pub name: String,
    pub site: Site,
    pub keys: Vec<(LocalId, Sort)>,
    pub ty: Type,
    /// For a zone, what it holds.
    pub holds: Option<Item>,
    pub start: Option<Term>,
    pub seen_by: Option<Term>,
    pub lasts: Lifetime,
    /// Whether it belongs to std/core.
    pub core: bool,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub struct GameOption {
    pub name: String,
    pub sentence: String,
    pub site: Site,
    pub default: Term,
    pub allowed: Option<Term>,
}

/// Some copies of every combination of faces.
#[derive(Clone, Debug)]
pub struct Pack {
    pub site: Site,
    pub copies: Term,
    pub faces: Vec<(EnumId, Term)>,
}

#[derive(Clone, Debug)]
pub enum CheckedProbe {
    /// With the left side of a comparison, to show when it fails.
    Value(Site, Term, Option<(Span, Term)>),
    Steps(Vec<Step>),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub site: Site,
    pub kind: StepKind,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    Let(LocalId, Term),
    If(Term, Vec<Step>, Vec<Step>),
    For(Iteration, Vec<Step>),
    While(Term, Vec<Step>),
    Set(Target, Term),
    Call(ProcedureId, Vec<Term>),
    /// The older `instead`, or the older body, with the argument for each parameter that is given anew.
    Previous(Vec<Option<Term>>),
    Effect(Primitive, Vec<Term>),
}

#[derive(Clone, Debug)]
pub enum Target {
    Var(StoreId, Vec<Term>),
    Kind(Term),
    Owner(Term),
    Face(EnumId, Term),
}

#[derive(Clone, Copy, Debug)]
pub enum Primitive {
    /// The thing, then a cell or a zone.
    Put,
    Remove,
    /// Kind, owner, then a cell or a zone.
    Make,
    Shuffle,
    /// The text, then who hears it.
    Announce,
    /// The text.
    Warn,
}

#[derive(Clone, Debug)]
pub struct Iteration {
    pub local: LocalId,
    /// A set or a list.
    pub source: Term,
    pub first: Option<Term>,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub kind: Box<TermKind>,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub enum TermKind {
    Word(Word),
    /// No, 0, none or empty, by the type.
    Blank,
    Every,
    /// The first card with these faces.
    Card(Vec<(EnumId, Word)>),
    Pack(usize),
    Local(LocalId),
    Me,
    Here,
    ThisRule,
    Option(OptionId),
    Store(StoreId, Vec<Term>),
    /// What is on the card, before any rule says what it counts as.
    Face(EnumId, Term),
    Call(DefId, Vec<Term>),
    Builtin(Builtin, Vec<Term>),
    If(Term, Term, Term),
    /// A value that is worked out once, then the term that uses it.
    Let(LocalId, Term, Term),
    Fold {
        fold: Fold,
        each: Iteration,
        guard: Option<Term>,
        value: Term,
    },
    Text(TemplateId, Vec<Term>),
    Choose {
        player: Term,
        secretly: bool,
        prompt: Term,
        options: Term,
    },
    /// Each action asked about, with the condition on its parameters.
    Can(Term, Vec<(ProcedureId, Option<Term>)>),
    Afterwards(ProcedureId, Term),
    Repeats(usize),
    Changed(usize),
    SeenFrom(Term, Term),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Any,
    Sum,
    Max,
    Min,
    First,
    /// The union of sets.
    Union,
    /// A list of the values.
    Gather,
}

impl Term {
    pub fn new(is: TermKind, ty: Type) -> Term {
        Term {
            kind: Box::new(is),
            ty,
        }
    }

    pub fn blank(ty: Type) -> Term {
        Term::new(TermKind::Blank, ty)
    }

    pub fn word(word: Word, sort: Sort) -> Term {
        Term::new(TermKind::Word(word), Type::One(sort))
    }

    pub fn builtin<const N: usize>(builtin: Builtin, arguments: [Term; N], ty: Type) -> Term {
        Term::new(TermKind::Builtin(builtin, arguments.into()), ty)
    }

    pub fn negated(self) -> Term {
        Term::builtin(Builtin::Not, [self], Type::TRUTH)
    }
}
