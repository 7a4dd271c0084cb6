//! What the engine itself uses of `rules/std/core.rules`, the file that every game starts with.

use super::{DefId, Parameter, ProcedureId, Rules, StoreId};
use crate::model::{RuleId, Sort, Type};

/// The declarations of std/core that the engine reads, writes or calls, each under its own name.
#[derive(Clone, Copy, Debug)]
pub struct Core {
    /// The player on turn.
    pub turn: StoreId,
    /// The players who are still in the round.
    pub playing: StoreId,
    /// The number of the round, from 1.
    pub round: StoreId,
    /// The winners of the round.
    pub winners: StoreId,
    /// The rules that do nothing for now.
    pub suspended: StoreId,
    /// Whether the player on turn moves again after this move.
    pub turn_continues: StoreId,
    /// Whose turn it was, while each `when` is looked at after `turn` has moved on.
    pub just_moved: StoreId,
    /// The player who is to add a rule before the next round.
    pub amender: StoreId,
    /// Whether the game goes back to before the last move, once this aside is over.
    pub taking_back: StoreId,

    /// The player to whom the turn passes.
    pub next_player: DefId,
    /// Whether the match ends with this round.
    pub match_over: DefId,
    /// The winners of the match.
    pub match_winners: DefId,
    /// Whether an added rule must treat all seats alike.
    pub impartial: DefId,
    /// How well a player is doing, for the bots.
    pub standing: DefId,
    /// What is true of a player as a round ends, for playtests.
    pub traits: DefId,

    pub start_round: ProcedureId,
    pub end_round: ProcedureId,
    pub start_turn: ProcedureId,
    pub end_turn: ProcedureId,
    /// Gives the turn back, where it had been passed on before it was told to continue.
    pub resume_turn: ProcedureId,
    /// Ends the round.
    pub win: ProcedureId,
    /// Runs when the player on turn has no legal move.
    pub stuck: ProcedureId,
    /// Runs when somebody tries a move that a rule forbids.
    pub refused: ProcedureId,
    /// Reads the fields of a FEN that follow the side to move.
    pub read_fen: ProcedureId,

    /// The rule that only the player on turn may move, unless the game has repealed it.
    pub turn_order: Option<RuleId>,
}

impl Rules {
    /// Whether everything in [`Core`] has the type that the engine expects. A save brings its own
    /// std/core, which may have been damaged.
    pub fn has_sound_core(&self) -> bool {
        self.has_sound_core_variables()
            && self.has_sound_core_defs()
            && self.has_sound_core_procedures()
    }

    fn has_sound_core_variables(&self) -> bool {
        let core = &self.core;
        let holds = |id: StoreId, ty: Type| {
            let store = &self.stores[id.index()];
            store.ty == ty && store.keys.is_empty()
        };
        holds(core.turn, Type::PLAYER)
            && holds(core.playing, Type::PLAYERS)
            && holds(core.round, Type::NUMBER)
            && holds(core.winners, Type::PLAYERS)
            && holds(core.suspended, Type::Set(Sort::Rule))
            && holds(core.turn_continues, Type::TRUTH)
            && holds(core.just_moved, Type::PLAYER)
            && holds(core.amender, Type::PLAYER)
            && holds(core.taking_back, Type::TRUTH)
    }

    fn has_sound_core_defs(&self) -> bool {
        let core = &self.core;
        let has_signature = |id: DefId, parameters: &[Type], result: Type| {
            let def = self.def(id);
            has_types(&def.parameters, parameters) && def.body.ty == result
        };
        has_signature(core.next_player, &[], Type::PLAYER)
            && has_signature(core.match_over, &[], Type::TRUTH)
            && has_signature(core.match_winners, &[], Type::PLAYERS)
            && has_signature(core.impartial, &[], Type::TRUTH)
            && has_signature(core.standing, &[Type::PLAYER], Type::NUMBER)
            && has_signature(core.traits, &[Type::PLAYER], Type::List(Sort::Text))
    }

    fn has_sound_core_procedures(&self) -> bool {
        let core = &self.core;
        let takes = |id: ProcedureId, parameters: &[Type]| {
            has_types(&self.procedures[id.index()].parameters, parameters)
        };
        let attempt_and_rule = [Type::One(Sort::Action), Type::One(Sort::Rule)];
        let fields_and_pieces = [Type::List(Sort::Text), Type::Set(Sort::Piece)];
        takes(core.start_round, &[])
            && takes(core.end_round, &[])
            && takes(core.start_turn, &[])
            && takes(core.end_turn, &[])
            && takes(core.resume_turn, &[Type::PLAYER])
            && takes(core.win, &[Type::PLAYERS])
            && takes(core.stuck, &[])
            && takes(core.refused, &attempt_and_rule)
            && takes(core.read_fen, &fields_and_pieces)
    }
}

fn has_types(parameters: &[Parameter], expected: &[Type]) -> bool {
    let found = parameters.iter().map(|parameter| parameter.ty);
    found.eq(expected.iter().copied())
}
