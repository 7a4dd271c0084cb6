//! Lowers assignments: to a variable, to a card's face, and to a piece's kind or owner.

use crate::compile::Note;
use crate::compile::ir::{Node, NodeKind, word};
use crate::compile::lower::{Env, Lowerer};
use crate::model::{EnumId, Item, NONE, Site, Type};
use crate::types::{Target, Term};
use crate::vm::Routine;

/// What an assignment can change about a piece.
#[derive(Clone, Copy)]
enum AssignedFeature {
    Kind,
    Owner,
}

impl Lowerer<'_> {
    /// Lowers `target = term`, with the note that tells of it.
    pub(super) fn assignment(
        &mut self,
        site: Site,
        target: &Target,
        term: &Term,
        env: &Env,
    ) -> Node {
        let mut value = self.term(term, env);
        match target {
            Target::Var(id, keys) => {
                if *id == self.rules.core.turn && self.timing.whens_read_just_moved {
                    value = self.counted_from_turn(&value);
                }
                let keys = self.terms(keys, env);
                self.write_noted(site, *id, &keys, &value)
            }
            Target::Face(id, card) => self.let_in(&value, term.ty, |lowerer, face| {
                let card = lowerer.term(card, env);
                lowerer.set_face(*id, &card, face)
            }),
            Target::Kind(piece) => self.let_in(&value, term.ty, |lowerer, kind| {
                let piece = lowerer.term(piece, env);
                lowerer.change_piece(&piece, AssignedFeature::Kind, kind)
            }),
            Target::Owner(piece) => self.let_in(&value, term.ty, |lowerer, owner| {
                let piece = lowerer.term(piece, env);
                lowerer.change_piece(&piece, AssignedFeature::Owner, owner)
            }),
        }
    }

    /// Works out a new value for `turn` with `just_moved` cleared, so that `turn = next_player`
    /// passes the turn on from whoever has it, even in a `when`.
    ///
    /// ```text
    /// let saved = just_moved
    /// just_moved = none
    /// let result = new_turn
    /// just_moved = saved
    /// result
    /// ```
    fn counted_from_turn(&mut self, new_turn: &Node) -> Node {
        let id = self.rules.core.just_moved;
        let just_moved = self.read(id, &[]);
        self.let_in(&just_moved, Type::PLAYER, |lowerer, saved| {
            let clear = lowerer.write(id, &[], &word(NONE));
            let restore = lowerer.write(id, &[], saved);
            let builder = &lowerer.builder;
            let result = builder.let_in(new_turn, Type::PLAYER, |result| {
                builder.sequence([restore, result.clone()])
            });
            builder.sequence([clear, result])
        })
    }

    fn set_face(&mut self, id: EnumId, card: &Node, face: &Node) -> Node {
        let zone = self.zone_holding(card, Item::Card);
        let audience = self.zone_audience(&zone);
        let note = self.note(Note::FaceChanged(id), &[card, face, &audience]);
        let faces = self.plan.faces[id.index()];
        let store = self.builder.op(NodeKind::Store(faces), [card, face]);
        self.builder.sequence([store, note])
    }

    fn change_piece(&mut self, piece: &Node, feature: AssignedFeature, value: &Node) -> Node {
        let slots = self.plan.slots;
        let cell = self.builder.load_at(slots.place_of(), piece);
        let kind = self.builder.load_at(slots.kind_of, piece);
        let owner = self.builder.load_at(slots.owner_of, piece);
        let audience = self.piece_witnesses(piece);

        let noted = match feature {
            AssignedFeature::Kind => [piece, &cell, &kind, &owner, value, &owner, &audience],
            AssignedFeature::Owner => [piece, &cell, &kind, &owner, &kind, value, &audience],
        };
        let routine = match feature {
            AssignedFeature::Kind => Routine::SetKind,
            AssignedFeature::Owner => Routine::SetOwner,
        };
        // The note comes first, while the old kind and owner can still be read.
        let note = self.note(Note::PieceChanged, &noted);
        let change = self.builder.routine(routine, [piece, value]);
        self.builder.sequence([note, change])
    }
}
