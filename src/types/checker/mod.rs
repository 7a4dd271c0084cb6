//! What the checker knows as it works.

mod names;

use std::collections::{HashMap, HashSet};

use super::whole_game::{Graph, Inquiry};
use super::{
    CheckedProbe, Core, Def, DefId, GameOption, LocalId, Meanings, Movement, Pack, ParameterSource,
    Procedure, ProcedureId, Rules, Show, Store, StoreId, Term, TermKind, When,
};
use crate::link::{Member, RuleSet, Scope};
use crate::model::{
    ActionId, Components, FileId, KindId, Problem, RuleId, Site, Sort, Span, Template, TemplateId,
    Type,
};
use crate::syntax;
pub use names::{Class, Meaning, Nearness, Symbol};

pub enum Fail {
    Problem(Box<Problem>),
    /// It follows from an error that has been reported.
    Echo,
}

impl From<Problem> for Fail {
    fn from(problem: Problem) -> Fail {
        Fail::Problem(Box::new(problem))
    }
}

pub type Checked<T> = Result<T, Fail>;

/// Definitions are checked when first needed, so that they can stand in any order.
pub enum Lazy<T> {
    Waiting,
    Started,
    Done(T),
    Failed,
}

impl<T> Lazy<T> {
    pub fn done(&self) -> Option<&T> {
        match self {
            Lazy::Done(value) => Some(value),
            _ => None,
        }
    }

    fn take(&mut self) -> Option<T> {
        match std::mem::replace(self, Lazy::Failed) {
            Lazy::Done(value) => Some(value),
            _ => None,
        }
    }
}

/// A declaration, and what checking it gave.
pub struct Draft<'a, S, T> {
    pub syntax: &'a S,
    pub member: &'a Member,
    pub checked: Lazy<T>,
}

pub struct DefDraft<'a> {
    /// With none, the checker made it: a card's face, or a parameter's default.
    pub syntax: Option<(&'a syntax::DefDecl, &'a Member)>,
    pub older: Option<DefId>,
    pub oldest: Option<DefId>,
    pub version: usize,
    pub parameters: Lazy<Vec<PendingParameter>>,
    pub checked: Lazy<Def>,
}

pub struct ProcedureDraft<'a> {
    /// Oldest first.
    pub versions: Vec<(&'a syntax::ProcedureDecl, &'a Member)>,
    pub extensions: Vec<&'a Member>,
    pub action: Option<ActionId>,
    pub parameters: Lazy<Vec<PendingParameter>>,
    pub checked: Option<Procedure>,
}

/// A parameter whose type may still have to be learnt from a call.
#[derive(Clone)]
pub struct PendingParameter {
    pub name: String,
    pub local: LocalId,
    pub source: ParameterSource,
    pub site: Site,
}

/// What kind of code is being checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Within {
    Def(DefId),
    Movement,
    /// A condition on an action that has not been taken yet.
    Ban(ProcedureId),
    Procedure(ProcedureId),
    /// Statements that belong to no procedure, and starting values.
    Effects,
    /// Any other expression.
    Value,
}

#[derive(Clone)]
pub struct Context {
    pub scope: Scope,
    pub within: Within,
    pub locals: Vec<(String, LocalId)>,
    /// Whether there is an older version to pass on to.
    pub has_previous: bool,
}

impl Context {
    pub fn new(scope: Scope, within: Within) -> Context {
        Context {
            scope,
            within,
            locals: Vec::new(),
            has_previous: false,
        }
    }

    pub fn with(mut self, slots: &[PendingParameter]) -> Context {
        self.locals
            .extend(slots.iter().map(|slot| (slot.name.clone(), slot.local)));
        self
    }
}

pub struct Checker<'a> {
    pub set: &'a RuleSet,
    pub components: Components,
    pub problems: Vec<Problem>,
    pub symbols: HashMap<&'a str, Vec<Symbol>>,
    /// The place of each file in order of age.
    pub ages: HashMap<FileId, usize>,
    pub most_seats: usize,
    pub frame: Context,
    pub depth: usize,
    pub local_types: Vec<Option<Type>>,
    /// The locals that hold cards which were given by name.
    pub named_cards: HashSet<LocalId>,
    pub defs_naming_cards: HashMap<DefId, bool>,
    pub graph: Graph,
    pub template_ids: HashMap<Template, TemplateId>,

    pub defs: Vec<DefDraft<'a>>,
    pub procedures: Vec<ProcedureDraft<'a>>,
    pub stores: Vec<Draft<'a, syntax::StoreDecl, Store>>,
    pub options: Vec<Draft<'a, syntax::OptionDecl, GameOption>>,
    pub kinds: Vec<(&'a syntax::PieceDecl, &'a Member)>,
    /// The older declarations of each kind that has been replaced, oldest first.
    pub replaced_kinds: HashMap<KindId, Vec<(&'a syntax::PieceDecl, &'a Member)>>,
    /// The variables that some statement changes.
    pub assigned: HashSet<StoreId>,
    pub pack_members: Vec<&'a Member>,
    pub packs: Vec<Pack>,
    pub movements: Vec<Movement>,
    pub whens: Vec<When>,
    pub shows: Vec<Show>,
    pub repeats: Vec<(Option<RuleId>, Vec<Term>)>,
    pub inquiries: Vec<Inquiry>,
    /// Kept only for a caller who asks.
    pub meanings: Option<Meanings>,
    pub probes: Vec<CheckedProbe>,
    pub set_sorts: Vec<Sort>,
    pub makes_pieces: bool,
}

/// std/core is read first.
pub const CORE: Scope = Scope {
    file: FileId::new(0),
    rule: None,
    std: true,
    added: false,
};

impl<'a> Checker<'a> {
    pub fn new(set: &'a RuleSet) -> Checker<'a> {
        Checker {
            set,
            components: Components {
                rules: set.rules.clone(),
                ..Components::default()
            },
            problems: Vec::new(),
            symbols: HashMap::new(),
            ages: HashMap::new(),
            most_seats: 0,
            frame: Context::new(CORE, Within::Value),
            depth: 0,
            local_types: vec![Some(Type::PIECE)],
            named_cards: HashSet::new(),
            defs_naming_cards: HashMap::new(),
            graph: Graph::default(),
            template_ids: HashMap::new(),
            defs: Vec::new(),
            procedures: Vec::new(),
            stores: Vec::new(),
            options: Vec::new(),
            kinds: Vec::new(),
            replaced_kinds: HashMap::new(),
            assigned: HashSet::new(),
            pack_members: Vec::new(),
            packs: Vec::new(),
            movements: Vec::new(),
            whens: Vec::new(),
            shows: Vec::new(),
            repeats: Vec::new(),
            inquiries: Vec::new(),
            meanings: None,
            probes: Vec::new(),
            set_sorts: Vec::new(),
            makes_pieces: false,
        }
    }

    pub fn has_failed(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }

    /// Records a failure, so that checking can go on.
    pub fn report<T>(&mut self, result: Checked<T>) -> Option<T> {
        match result {
            Ok(value) => return Some(value),
            Err(Fail::Problem(problem)) => self.problems.push(*problem),
            Err(Fail::Echo) => {}
        }
        None
    }

    /// Hints cost a search of every name, which a file full of errors does not deserve.
    pub fn gives_hints(&self) -> bool {
        self.problems.len() < 50
    }

    pub fn in_frame<T>(&mut self, frame: Context, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = work(self);
        self.frame = outer;
        result
    }

    /// Names declared during `work` end with it.
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.locals.len();
        let result = work(self);
        self.frame.locals.truncate(outer);
        result
    }

    pub fn new_local(&mut self, ty: Option<Type>) -> LocalId {
        self.local_types.push(ty);
        LocalId::new(self.local_types.len() - 1)
    }

    pub fn bind(&mut self, name: &str, ty: Option<Type>) -> LocalId {
        let local = self.new_local(ty);
        self.frame.locals.push((name.into(), local));
        local
    }

    pub fn local(&self, local: LocalId) -> Checked<Term> {
        let ty = self.local_types[local.index()].ok_or(Fail::Echo)?;
        Ok(Term::new(TermKind::Local(local), ty))
    }

    pub fn site(&self, span: Span) -> Site {
        Site {
            span,
            rule: self.frame.scope.rule,
        }
    }

    pub fn note_set_of(&mut self, sort: Sort) {
        if self.frame.scope.file != CORE.file && !self.set_sorts.contains(&sort) {
            self.set_sorts.push(sort);
        }
    }

    pub fn finish(&mut self) -> Option<Rules> {
        if self.has_failed() {
            return None;
        }
        let rules = self
            .collect()
            .filter(Rules::has_sound_core)
            .map(|rules| Rules {
                start_order: rules.order_starts(),
                changed: self.answer_inquiries(&rules),
                ..rules
            });
        if rules.is_none() {
            self.problems.push(Problem::new(
                "std/core lacks something that the engine needs",
            ));
        }
        rules
    }

    fn collect(&mut self) -> Option<Rules> {
        use std::mem::take;
        Some(Rules {
            core: self.core()?,
            components: take(&mut self.components),
            actions: (0..self.procedures.len())
                .filter(|&id| self.procedures[id].action.is_some())
                .map(ProcedureId::new)
                .collect(),
            defs: self
                .defs
                .iter_mut()
                .map(|def| def.checked.take())
                .collect::<Option<_>>()?,
            procedures: self
                .procedures
                .iter_mut()
                .map(|it| it.checked.take())
                .collect::<Option<_>>()?,
            stores: self
                .stores
                .iter_mut()
                .map(|store| store.checked.take())
                .collect::<Option<_>>()?,
            options: self
                .options
                .iter_mut()
                .map(|option| option.checked.take())
                .collect::<Option<_>>()?,
            start_order: Default::default(),
            changed: Vec::new(),
            packs: take(&mut self.packs),
            movements: take(&mut self.movements),
            whens: take(&mut self.whens),
            shows: take(&mut self.shows),
            repeats: take(&mut self.repeats),
            probes: take(&mut self.probes),
            set_sorts: take(&mut self.set_sorts),
            makes_pieces: self.makes_pieces,
            assigned: take(&mut self.assigned),
        })
    }

    pub fn core(&self) -> Option<Core> {
        let find = |name, class| {
            let mut symbols = self.symbols.get(name)?.iter();
            let symbol =
                symbols.find(|it| it.scope.file == CORE.file && it.meaning.class() == class)?;
            Some(symbol.meaning)
        };
        let store = |name| match find(name, Class::Value)? {
            Meaning::Store(id) => Some(id),
            _ => None,
        };
        let def = |name| match find(name, Class::Value)? {
            Meaning::Def(id) => Some(id),
            _ => None,
        };
        let procedure = |name| match find(name, Class::Procedure)? {
            Meaning::Procedure(id) => Some(id),
            _ => None,
        };
        Some(Core {
            turn: store("turn")?,
            playing: store("playing")?,
            round: store("round")?,
            winners: store("winners")?,
            suspended: store("suspended")?,
            turn_continues: store("turn_continues")?,
            just_moved: store("just_moved")?,
            amender: store("amender")?,
            taking_back: store("taking_back")?,
            next_player: def("next_player")?,
            match_over: def("match_over")?,
            match_winners: def("match_winners")?,
            impartial: def("impartial")?,
            standing: def("standing")?,
            traits: def("traits")?,
            start_round: procedure("start_round")?,
            end_round: procedure("end_round")?,
            start_turn: procedure("start_turn")?,
            end_turn: procedure("end_turn")?,
            resume_turn: procedure("resume_turn")?,
            win: procedure("win")?,
            stuck: procedure("stuck")?,
            refused: procedure("refused")?,
            read_fen: procedure("read_fen")?,
            turn_order: self
                .set
                .rules
                .iter()
                .position(|rule| rule.name == "turn_order")
                .map(RuleId::new),
        })
    }
}
