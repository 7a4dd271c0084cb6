//! The syntax tree of declarations, such as `piece`, `var`, `rule` and `test`.

use super::{
    BoardDecl, Expression, ExpressionKind, ForClause, MenuDecl, Name, Statement, TestDecl,
};
use crate::model::{KindLook, NumberLook, Orientation, RegionLook, Span, ZoneLook};

/// One declaration, at the top of a file or inside a rule.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    /// Whether it starts with `replace`.
    pub replaces: bool,
    /// Whether it is marked `fixed`, which keeps added rules from changing it.
    pub fixed: bool,
    /// What a message points at: the first line, or all of a ban or a waiver.
    pub span: Span,
    /// The whole declaration, from after any `replace` or `fixed`.
    pub whole: Span,
}

/// What a declaration says. Most variants are named after their keyword.
#[derive(Clone, Debug)]
pub enum DeclarationKind {
    Game {
        title: String,
        summary: String,
    },
    Note(String),
    Use(Name),
    /// Names the game that this file means nothing without.
    PartOf(Name),
    Needs(Vec<Name>),
    Repeal(Vec<Name>),
    Reword(RewordDecl),
    Players(PlayersDecl),
    Board(BoardDecl),
    Piece(PieceDecl),
    /// Gives more movement to a kind of piece that is declared elsewhere.
    Movement(Name, MovementDecl),
    /// Declares an enumeration or, with `extends`, adds values to an older one.
    Enum {
        name: Name,
        values: Vec<EnumValue>,
        extends: bool,
    },
    /// Gives more parameters to an action that is declared elsewhere.
    Extend {
        action: Name,
        parameters: Vec<ParameterDecl>,
        written: Option<Name>,
    },
    /// A pack: `cards name = copies of face, face`.
    Cards {
        name: Name,
        copies: Expression,
        faces: Vec<Expression>,
    },
    /// A zone. The name is that of the type that it holds.
    Zone(Name, StoreDecl),
    Var(StoreDecl),
    Option(OptionDecl),
    Def(DefDecl),
    Procedure(ProcedureDecl),
    Rule(RuleDecl),
    Hook(HookDecl),
    When {
        condition: Expression,
        each: Option<ForClause>,
        body: Vec<Statement>,
    },
    Show(ShowDecl),
    Hide(HideDecl),
    Menu(MenuDecl),
    Test(TestDecl),
    /// Text that was skipped for a mistake in it. It is empty where a rule lacks its `}`.
    Error,
}

impl DeclarationKind {
    /// The name that the declaration brings in, if there is one.
    pub fn name(&self) -> Option<&Name> {
        match self {
            DeclarationKind::Piece(PieceDecl { name, .. })
            | DeclarationKind::Enum {
                name,
                extends: false,
                ..
            }
            | DeclarationKind::Cards { name, .. }
            | DeclarationKind::Zone(_, StoreDecl { name, .. })
            | DeclarationKind::Var(StoreDecl { name, .. })
            | DeclarationKind::Option(OptionDecl { name, .. })
            | DeclarationKind::Def(DefDecl { name, .. })
            | DeclarationKind::Procedure(ProcedureDecl { name, .. })
            | DeclarationKind::Rule(RuleDecl { name, .. }) => Some(name),
            _ => None,
        }
    }

    /// What players are told of the declaration, if it is of a kind that can say. It may be empty.
    pub fn sentence(&self) -> Option<&str> {
        match self {
            DeclarationKind::Piece(PieceDecl { sentence, .. })
            | DeclarationKind::Option(OptionDecl { sentence, .. })
            | DeclarationKind::Def(DefDecl { sentence, .. })
            | DeclarationKind::Procedure(ProcedureDecl { sentence, .. })
            | DeclarationKind::Rule(RuleDecl { sentence, .. }) => Some(sentence),
            _ => None,
        }
    }

    /// That sentence, for changing.
    pub fn sentence_mut(&mut self) -> Option<&mut String> {
        match self {
            DeclarationKind::Piece(PieceDecl { sentence, .. })
            | DeclarationKind::Option(OptionDecl { sentence, .. })
            | DeclarationKind::Def(DefDecl { sentence, .. })
            | DeclarationKind::Procedure(ProcedureDecl { sentence, .. })
            | DeclarationKind::Rule(RuleDecl { sentence, .. }) => Some(sentence),
            _ => None,
        }
    }
}

/// New words for a sentence that is declared elsewhere: `reword name "old words" as "new words"`.
#[derive(Clone, Debug)]
pub struct RewordDecl {
    /// What has the sentence. A note has no name, and is known by `old_words`.
    pub name: Option<Name>,
    /// The part of the sentence to change. Without them, all of it changes.
    pub old_words: Option<Name>,
    pub new_words: String,
}

/// The seats of a game.
#[derive(Clone, Debug)]
pub enum PlayersDecl {
    /// Seats with names, such as `players white, black flipped`.
    Named(Vec<(Name, Orientation)>),
    /// A number of seats, such as `players 3 to 8, usually 4`.
    Numbered {
        /// Each is a stretch of numbers, with both its ends.
        counts: Vec<(i32, i32)>,
        usually: i32,
        /// Whether the seats are spread evenly round the board, each facing it.
        is_around_board: bool,
    },
}

/// A line for players to read, or a mark on a cell or a piece.
#[derive(Clone, Debug)]
pub struct ShowDecl {
    pub text: Expression,
    /// The expression after `on`.
    pub place: Option<Expression>,
    pub look: Option<NumberLook>,
    pub each: Option<ForClause>,
    pub guard: Option<Expression>,
}

/// Some cells, pieces or rules that `me` does not see, or the kind or the owner of some pieces.
#[derive(Clone, Debug)]
pub struct HideDecl {
    pub only_kind: bool,
    pub only_owner: bool,
    pub things: Expression,
    pub guard: Option<Expression>,
}

impl HideDecl {
    /// Whether it is just `hide added_rules`, which keeps each addition from all but its author.
    pub fn is_of_added_rules(&self) -> bool {
        let names_them =
            matches!(&*self.things.kind, ExpressionKind::Name(name) if name == "added_rules");
        names_them && self.guard.is_none()
    }
}

/// A kind of piece, such as `piece Rook "R" { goes slide(orthogonal) }`.
#[derive(Clone, Debug)]
pub struct PieceDecl {
    pub name: Name,
    pub letter: Name,
    /// Further letters that a FEN may have for the piece.
    pub other_letters: Vec<Name>,
    pub is_neutral: bool,
    pub look: KindLook,
    pub movements: Vec<MovementDecl>,
    /// How it moves, in words. Only a `reword` gives it any.
    pub sentence: String,
    /// The text among the movements that was skipped for a mistake in it.
    pub errors: Vec<Span>,
}

/// One way for a piece to move, such as `takes step(diagonal) if ...`.
#[derive(Clone, Debug)]
pub struct MovementDecl {
    pub verb: Verb,
    pub cells: Expression,
    pub guard: Option<Expression>,
    pub span: Span,
}

/// Which of its cells a movement may end on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    /// The cell may be empty or hold an enemy.
    Goes,
    /// The cell must be empty.
    Moves,
    /// The cell must hold an enemy.
    Takes,
}

/// A value of an enumeration with its short spellings, such as `clubs "c" "♣"`.
#[derive(Clone, Debug)]
pub struct EnumValue {
    pub name: Name,
    pub short: Vec<String>,
}

/// A variable or a zone, such as `var score(player) = 0 lasts match`.
#[derive(Clone, Debug)]
pub struct StoreDecl {
    pub name: Name,
    /// The parameters in brackets. There is one variable or zone for each of their values.
    pub keys: Vec<ParameterDecl>,
    pub annotation: Option<Annotation>,
    /// The starting value, after `=`.
    pub start: Option<Expression>,
    pub seen_by: Option<Expression>,
    pub lasts: Lifetime,
    /// How a zone is laid out, if it says.
    pub look: Option<ZoneLook>,
}

/// How long a variable or a zone lasts before it starts afresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifetime {
    Turn,
    Round,
    Match,
}

/// A constant that can be set, such as `option deals = 6 from 1..99 "How many deals."`.
#[derive(Clone, Debug)]
pub struct OptionDecl {
    pub name: Name,
    pub annotation: Option<Annotation>,
    pub default: Option<Expression>,
    /// The values that it may take, after `from`.
    pub allowed: Option<Expression>,
    pub sentence: String,
}

/// A definition: `def name(parameters): type = body if guard`.
#[derive(Clone, Debug)]
pub struct DefDecl {
    pub name: Name,
    pub parameters: Vec<ParameterDecl>,
    pub annotation: Option<Annotation>,
    pub body: Expression,
    /// The condition under which a replacement applies.
    pub guard: Option<Expression>,
    /// How its cells are drawn, if it is declared as a `region`.
    pub region: Option<RegionLook>,
    /// What players are told of it, if anything.
    pub sentence: String,
}

/// A procedure, an action or an aside.
#[derive(Clone, Debug)]
pub struct ProcedureDecl {
    pub role: Role,
    pub name: Name,
    pub parameters: Vec<ParameterDecl>,
    /// The notation of a move, after `written`.
    pub written: Option<Name>,
    /// Who hears a move, after `seen by`.
    pub seen_by: Option<Expression>,
    pub sentence: String,
    pub body: Vec<Statement>,
}

/// Whether a procedure is declared with `to`, with `action` or with `aside`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Procedure,
    Action,
    Aside,
}

/// A parameter: `name: type = value`, or `name: type in range if guard`.
#[derive(Clone, Debug)]
pub struct ParameterDecl {
    pub name: Name,
    pub annotation: Option<Annotation>,
    /// The expression after `=`.
    pub value: Option<Expression>,
    /// The expression after `in`.
    pub range: Option<Expression>,
    pub guard: Option<Expression>,
}

/// A type as it is written, such as `set of card` or `player?`.
#[derive(Clone, Debug)]
pub struct Annotation {
    /// The containers, outermost first. `set of zone of card` has two.
    pub containers: Vec<Container>,
    pub name: Name,
    /// Whether it ends in `?`.
    pub optional: bool,
}

/// A word that can stand before `of` in a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Set,
    List,
    Zone,
}

/// A named rule: `rule name "Sentence." { members }`.
#[derive(Clone, Debug)]
pub struct RuleDecl {
    pub name: Name,
    pub sentence: String,
    /// Whether braces follow the sentence, even empty ones.
    pub has_body: bool,
    pub members: Vec<Declaration>,
}

/// A hook, such as `forbid play if ...` or `after draw { ... }`.
#[derive(Clone, Debug)]
pub struct HookDecl {
    pub kind: HookKind,
    /// The actions or procedures that it attaches to.
    pub targets: Vec<Name>,
    pub guard: Option<Expression>,
    pub body: Vec<Statement>,
}

/// The keyword that a hook starts with.
#[derive(Clone, Debug)]
pub enum HookKind {
    Forbid,
    /// Lifts the bans of the rule with this name.
    Waive(Name),
    Advise,
    /// Gives a move these further spellings.
    Spell(Vec<Expression>),
    Instead,
    After,
}
