//! What `hide` keeps from each viewer in a position, and who hears a move.

use super::driver::Driver;
use super::record::{Act, Deed};
use crate::compile::Note;
use crate::game::data::Viewer;
use crate::model::{Bits, NONE, Seat, Sort, Type, Word};
use crate::types::{Hidden, Procedure};
use crate::vm::{Heap, Move, PieceState, RunResult, TraceItem};

/// All that `hide` keeps from one viewer.
#[derive(Clone, Debug, PartialEq)]
pub struct Veil {
    pub fog: Bits,
    /// The pieces on the board that are not seen at all, those in fog among them.
    pub pieces: Bits,
    /// The pieces on the board whose kind is not seen.
    pub kinds: Bits,
    /// The pieces on the board whose owner is not seen.
    pub owners: Bits,
    pub rules: Bits,
}

impl Veil {
    pub const NONE: Veil = Veil {
        fog: Bits::EMPTY,
        pieces: Bits::EMPTY,
        kinds: Bits::EMPTY,
        owners: Bits::EMPTY,
        rules: Bits::EMPTY,
    };

    fn part(&mut self, what: Hidden) -> &mut Bits {
        match what {
            Hidden::Cells => &mut self.fog,
            Hidden::Pieces => &mut self.pieces,
            Hidden::Kinds => &mut self.kinds,
            Hidden::Owners => &mut self.owners,
            Hidden::Rules => &mut self.rules,
        }
    }

    fn join(&mut self, mut other: Veil) {
        for what in Hidden::ALL {
            *self.part(what) = self.part(what).union(*other.part(what));
        }
    }

    /// Whether a piece is seen, but not what it is or whose.
    pub fn disguises(&self, piece: Word) -> bool {
        self.kinds.contains(piece) || self.owners.contains(piece)
    }
}

/// A position's pieces, with the veil of each seat and then that of a watcher.
#[derive(Clone)]
pub struct Veils {
    pub pieces: Vec<PieceState>,
    pub by_viewer: Vec<Veil>,
}

impl Veils {
    /// The cell that a piece stands on, or `NONE`.
    pub fn cell_of(&self, piece: Word) -> Word {
        self.pieces.get(piece as usize).map_or(NONE, |it| it.cell)
    }

    /// Whether the viewer with that index sees a piece on the board.
    pub fn sees(&self, viewer: usize, piece: Word) -> bool {
        self.cell_of(piece) != NONE && !self.by_viewer[viewer].pieces.contains(piece)
    }

    /// Whether a cell has a piece on it that a viewer does not see.
    fn hides_piece_on(&self, viewer: usize, cell: Word) -> bool {
        self.by_viewer[viewer]
            .pieces
            .members()
            .any(|piece| self.cell_of(piece) == cell)
    }

    /// Whether a viewer sees as much of a cell as a mover does.
    fn sees_as_much(&self, [viewer, mover]: [usize; 2], cell: Word, names_kind: bool) -> bool {
        let veil = &self.by_viewer[viewer];
        let mut standing = (0..).zip(&self.pieces).filter(|(_, it)| it.cell == cell);
        !veil.fog.contains(cell)
            && standing.all(|(piece, _)| {
                let is_missed = veil.pieces.contains(piece) && self.sees(mover, piece);
                !(is_missed || names_kind && veil.kinds.contains(piece))
            })
    }
}

/// What it takes to tell who has heard an act, noted before it is made.
pub struct Hearing {
    pub before: Veils,
    mover: usize,
    /// Those who hear it, if its action says.
    hearers: Option<Bits>,
    cells: Vec<Word>,
    /// Whether it is written with the kind of a piece.
    names_kind: bool,
    /// Whether it is a forbidden attempt on a board where pieces can be unseen.
    is_probe: bool,
}

impl Hearing {
    /// Whether the viewer with that index has heard the act, given how things stand after it.
    pub fn is_heard_by(&self, viewer: usize, after: &Veils) -> bool {
        let seat_count = after.by_viewer.len() - 1;
        match self.hearers {
            _ if viewer == self.mover => true,
            Some(hearers) if viewer == seat_count => {
                hearers.with(self.mover as Word).count() as usize == seat_count
            }
            Some(hearers) => hearers.contains(viewer as Word),
            None if self.is_probe => false,
            None => self.cells.iter().all(|&cell| {
                let sees =
                    |veils: &Veils| veils.sees_as_much([viewer, self.mover], cell, self.names_kind);
                let is_groping = self.before.hides_piece_on(self.mover, cell)
                    && after.hides_piece_on(self.mover, cell);
                sees(&self.before) && sees(after) && !is_groping
            }),
        }
    }
}

impl Driver {
    /// What is hidden from a viewer. A watcher is told only what is hidden from nobody, and not
    /// just what the seats happen to have in common, since any of them may watch too.
    pub fn veil(&mut self, viewer: Viewer) -> Veil {
        if viewer == Viewer::All {
            return Veil::NONE;
        }
        let mut veil = self.veil_of(viewer.seat());
        if viewer == Viewer::Watcher {
            for seat in self.components().seats() {
                veil.join(self.veil_of(Some(seat)));
            }
        }
        veil
    }

    /// Tells the guards on the board what a seat does not see of it.
    pub(super) fn draw_veil(&mut self, watcher: Seat) {
        if self.compiled.veil.is_empty() {
            return;
        }
        self.engine.write_word(self.compiled.watcher, NONE);
        let mut veil = self.veil_of(Some(watcher));
        for (what, &address) in Hidden::ON_BOARD.into_iter().zip(&self.compiled.veil) {
            self.engine.write_set(address, *veil.part(what));
        }
    }

    /// The rules that a seat does not know.
    pub fn unknown_rules(&mut self, seat: Seat) -> Bits {
        if !self.build.rules.hides(Hidden::Rules) {
            return Bits::EMPTY;
        }
        self.veil(Viewer::Seat(seat)).rules
    }

    pub fn veils(&mut self) -> Veils {
        let seats = self.components().seats().map(Viewer::Seat);
        let viewers: Vec<Viewer> = seats.chain([Viewer::Watcher]).collect();
        let pieces = 0..self.engine.pieces_made();
        Veils {
            pieces: pieces.map(|piece| self.engine.piece(piece)).collect(),
            by_viewer: viewers
                .into_iter()
                .map(|viewer| self.veil(viewer))
                .collect(),
        }
    }

    fn veil_of(&mut self, seat: Option<Seat>) -> Veil {
        let mut veil = Veil::NONE;
        let Some(entry) = self.compiled.host.hidden else {
            return veil;
        };
        let me = self.engine.word(self.compiled.program.layout.me);
        let earlier = self.engine.trace().len();
        self.engine.set_me(seat.map_or(NONE, Seat::word));
        // Only running out of instructions or of room gets this far, and must not show a secret.
        if self.engine.enter(entry, &[]).is_err() {
            self.engine.unwind();
            veil.fog = self.components().every(Sort::Cell);
            veil.rules = self.components().every(Sort::Rule);
        }
        self.engine.set_me(me);
        self.hear_from(earlier, |note, values, _| {
            if let (Note::Hidden(what), [hidden]) = (note, values) {
                *veil.part(what) = veil.part(what).union(hidden.set());
            }
        });

        let mut on_board = Bits::EMPTY;
        for piece in 0..self.engine.pieces_made() {
            let cell = self.engine.piece(piece).cell;
            if cell != NONE {
                on_board = on_board.with(piece);
            }
            if veil.fog.contains(cell) {
                veil.pieces = veil.pieces.with(piece);
            }
        }
        for what in [Hidden::Pieces, Hidden::Kinds, Hidden::Owners] {
            *veil.part(what) = veil.part(what).intersection(on_board);
        }
        self.settle_secret_additions(seat, &mut veil.rules);
        veil
    }

    /// An added rule is known to just those who know of its file, whatever else is hidden.
    fn settle_secret_additions(&self, seat: Option<Seat>, unknown: &mut Bits) {
        let set = &self.build.set;
        for (id, rule) in (0..).zip(&set.rules) {
            if !rule.added || !set.hides_additions {
                continue;
            }
            *unknown = unknown.without(id);
            if !set.readers_of(rule.span.file).include(seat) {
                *unknown = unknown.with(id);
            }
        }
    }

    /// Notes what it takes to tell who hears an act that is about to be made.
    pub fn listen_to(&mut self, act: &Act) -> Hearing {
        let chosen = act.with_list_made(&mut self.engine);
        let mut hearing = Hearing {
            before: self.veils(),
            mover: act.seat.index(),
            hearers: None,
            cells: Vec::new(),
            names_kind: false,
            is_probe: false,
        };
        if chosen.action.is_none() {
            return hearing;
        }
        hearing.cells = self.cells_named(&chosen);
        let is_forbidden = matches!(act.deed, Deed::Forbidden(_));
        hearing.is_probe =
            is_forbidden && self.build.rules.hides_presence() && !hearing.cells.is_empty();
        hearing.names_kind = self.things_named(&chosen).any(|(sort, thing)| match sort {
            Sort::Piece => self.engine.piece(thing).cell == NONE,
            _ => sort == Sort::Kind,
        });

        hearing.hearers = self.hearers_of(act);
        hearing
    }

    /// Those who hear an act that is about to be made, if its action says.
    pub fn hearers_of(&mut self, act: &Act) -> Option<Bits> {
        let entry = *self.compiled.host.hearers.get(&act.chosen.action?)?;
        let chosen = act.with_list_made(&mut self.engine);
        let earlier = self.engine.trace().len();
        let entered = self.as_seat(act.seat, |it| it.enter(entry, &chosen.arguments));
        if entered.is_err() {
            self.engine.unwind();
        }
        let mut hearers = Bits::EMPTY;
        self.hear_from(earlier, |note, values, _| {
            if let (Note::Hearers, [seats]) = (note, values) {
                hearers = seats.set();
            }
        });
        Some(hearers)
    }

    /// Whether an action is known to someone who does not know some rules.
    pub fn knows_action(&self, action: &Procedure, unknown: Bits) -> bool {
        let mut rules = action.bodies.iter().map(|body| body.site.rule);
        rules.any(|rule| rule.is_none_or(|rule| !unknown.contains(rule.word())))
    }

    /// Whether a move could be thought of by someone who does not know some rules.
    pub fn knows_of(&self, chosen: &Move, unknown: Bits) -> bool {
        let action = self.build.rules.action(chosen.action);
        let is_unknown = |(sort, thing)| sort == Sort::Rule && unknown.contains(thing);
        unknown.is_empty()
            || action.is_none_or(|it| self.knows_action(it, unknown))
                && !self.things_named(chosen).any(is_unknown)
    }

    /// Each thing that a move picks, alone or among several, with its sort.
    pub fn things_named(&self, chosen: &Move) -> impl Iterator<Item = (Sort, Word)> {
        let arguments = self.types_of(chosen).zip(chosen.arguments);
        let things = arguments.flat_map(|(ty, argument)| {
            let things = match ty {
                Type::List(_) => self.engine.heap().items(argument),
                Type::One(_) | Type::Set(_) => vec![argument],
            };
            things.into_iter().map(move |thing| (ty.sort(), thing))
        });
        things.filter(|&(_, thing)| thing != NONE)
    }

    /// The cells that a move picks, and those of the pieces that it picks.
    pub fn cells_named(&self, chosen: &Move) -> Vec<Word> {
        let mut cells = Vec::new();
        for (sort, thing) in self.things_named(chosen) {
            match sort {
                Sort::Cell => cells.push(thing),
                Sort::Piece => cells.push(self.engine.piece(thing).cell),
                _ => {}
            }
        }
        cells.retain(|&cell| cell != NONE);
        cells
    }

    /// Makes the game go as if some rules were not in it, and blanks whatever names them.
    pub fn leave_out_rules(&mut self, unknown: Bits) {
        let Some(store) = self.build.rules.unknown_rules else {
            return;
        };
        let compiled = self.compiled.clone();
        let components = &compiled.program.components;
        for array in &compiled.arrays[..self.build.rules.stores.len()] {
            if array.ty.sort() != Sort::Rule && !array.keys.contains(&Sort::Rule) {
                continue;
            }
            for place in 0..array.length(components) {
                let mut keys = array.keys.iter().zip(array.keys_at(components, place));
                let value = if keys.any(|(&sort, key)| sort == Sort::Rule && unknown.contains(key))
                {
                    blank(array.ty)
                } else {
                    self.without_rules(array.ty, array.read(&self.engine, place as Word), unknown)
                };
                array.write(&mut self.engine, place as Word, &value);
            }
        }
        self.engine.write_set(compiled.set_of(store), unknown);
    }

    fn without_rules(&mut self, ty: Type, value: TraceItem, unknown: Bits) -> TraceItem {
        match ty {
            Type::One(Sort::Rule) if unknown.contains(value.word()) => blank(ty),
            Type::Set(Sort::Rule) => TraceItem::Set(Box::new(value.set().difference(unknown))),
            Type::List(Sort::Rule) => {
                let heap = self.engine.heap_mut();
                let known = heap
                    .items(value.word())
                    .into_iter()
                    .filter(|&it| !unknown.contains(it));
                heap.extend(Heap::EMPTY_LIST, known)
                    .map_or(blank(ty), TraceItem::Word)
            }
            _ => value,
        }
    }

    /// Leaves on the board only what a seat sees. A piece that it cannot make out becomes the next
    /// seat's, or of the first kind.
    pub fn clear_unseen(&mut self, seat: Seat, veil: &Veil) -> RunResult {
        let stranger = self.stranger_to(seat);
        for piece in veil.kinds.union(veil.owners).members() {
            let PieceState {
                mut kind,
                mut owner,
                ..
            } = self.engine.piece(piece);
            if veil.kinds.contains(piece) {
                kind = stranger.kind;
            }
            if veil.owners.contains(piece) {
                owner = stranger.owner;
            }
            self.engine.disguise(piece, kind, owner);
        }
        for piece in veil.pieces.members() {
            self.engine.rearrange(piece, stranger)?;
        }
        Ok(())
    }

    /// What a piece that a seat knows nothing of is taken to be.
    pub fn stranger_to(&self, seat: Seat) -> PieceState {
        let components = self.components();
        let kind = components.kinds.iter().position(|kind| kind.in_play);
        PieceState {
            kind: kind.unwrap_or(0) as Word,
            owner: ((seat.index() + 1) % components.players.len()) as Word,
            cell: NONE,
            level: 0,
        }
    }
}

/// `no`, 0, `none`, or an empty set or list, as the type has it.
pub fn blank(ty: Type) -> TraceItem {
    match ty {
        Type::One(_) | Type::List(_) => TraceItem::Word(Heap::blank(ty)),
        Type::Set(_) => TraceItem::Set(Box::new(Bits::EMPTY)),
    }
}
