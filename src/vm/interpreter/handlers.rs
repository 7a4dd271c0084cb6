//! Which method of `Cpu` runs each instruction, and how wide the sets are that it works on.
//!
//! An instruction that works on sets is compiled once for each width, and the narrowest that will
//! do is chosen when the program is loaded. Any other instruction is compiled once.

use super::dispatch::{Code, Cpu, Handler, Instruction, Next, Pause, window_ended};
use crate::model::Sort;
use crate::vm::bytecode::{Op, Program, SetAddress, Unpack, Width};
use crate::vm::memory::Memory;

/// Makes the function `unwidened_handler` from a line for each instruction:
///
/// ```text
/// Union { to, a, b } => union, widths.of(to);
/// ```
///
/// That handler calls `Cpu::union(to, a, b)`, at the width given, and goes on as the result says.
/// The fields must be in the order in which `Op` declares them.
macro_rules! handlers {
    (|$widths:ident| $($name:ident { $($field:ident),* } => $method:ident $(, $width:expr)?;)*) => {
        #[allow(unused_variables, reason = "a width depends on only some of the fields")]
        fn unwidened_handler(op: Op, $widths: Widths) -> Handler {
            match op {
                $(Op::$name { $($field),* } => at_width!($method $(, $width)?),)*
            }
        }

        $(fn $method<const W: usize>(
            memory: &mut Memory,
            code: &Code,
            window: &[Instruction],
        ) -> Pause {
            let [instruction, _, ..] = window else {
                return window_ended(memory, code, window);
            };
            #[allow(unused, reason = "some instructions have no fields")]
            let mut reader = instruction.fields.reader();
            $(let $field = Unpack::unpack(&mut reader);)*
            let next = Cpu::<W> { memory, code, window }.$method($($field),*);
            code.go::<W>(Next::from(next), memory, window)
        })*
    };
}

macro_rules! at_width {
    ($handler:ident) => {
        self::$handler::<1>
    };
    ($handler:ident, $width:expr) => {
        match $width {
            Width::One => self::$handler::<1>,
            Width::Two => self::$handler::<2>,
            Width::Four => self::$handler::<4>,
            Width::Eight => self::$handler::<8>,
            Width::Sixteen => self::$handler::<16>,
        }
    };
}

// Reading a set at more than its width gives zeros. So an instruction runs at the width of the set
// that it writes, or else at one that takes in every member which can make a difference.
handlers! { |widths|
    Copy { to, from } => copy;
    CopyTwo { to, from, next_to, next_from } => copy_two;
    Add { to, a, b } => add;
    Subtract { to, a, b } => subtract;
    Multiply { to, a, b } => multiply;
    Divide { to, a, b } => divide;
    Remainder { to, a, b } => remainder;
    Pair { to, a, b, size } => pair;
    Load { to, array, index } => load;
    Store { array, index, from, flags } => store;
    AddToEntry { array, index, amount, flags } => add_to_entry;

    CopySet { to, from } => copy_set, widths.of(to);
    LoadSet { to, array, index } => load_set, widths.of(to);
    LoadMasked { to, array, index, mask } => load_masked, widths.of(to);
    SubtractEntry { to, array, index, set } => subtract_entry, widths.of(to);
    StoreSet { array, index, from, flags } => store_set, widths.of(array);
    Union { to, a, b } => union, widths.of(to);
    Intersection { to, a, b } => intersection, widths.of(to);
    Difference { to, a, b } => difference, widths.of(to);
    Insert { to, set, member } => insert, widths.of(to);
    Remove { to, set, member } => remove, widths.of(to);
    Range { to, first, last } => range, widths.of(to);
    Count { to, set } => count, widths.of(set);
    First { to, set } => first, widths.of(set);
    Next { to, from, set, steps } => next, widths.of(set);
    Having { to, array, start, stride, among, least, most } => having, widths.of(to);
    Gather { to, array, indices } => gather, widths.wider(to, indices);

    Jump { label } => jump;
    IfEqual { a, b, label } => if_equal;
    IfUnequal { a, b, label } => if_unequal;
    IfLess { a, b, label } => if_less;
    IfNotLess { a, b, label } => if_not_less;
    IfEntryIs { array, index, value, label } => if_entry_is;
    IfEntryIsNot { array, index, value, label } => if_entry_is_not;
    IfContains { set, member, label } => if_contains, widths.of(set);
    IfLacks { set, member, label } => if_lacks, widths.of(set);
    IfOverlap { a, b, label } => if_overlap, widths.narrower(a, b);
    IfDisjoint { a, b, label } => if_disjoint, widths.narrower(a, b);
    IfSubset { a, b, label } => if_subset, widths.of(a);
    IfNotSubset { a, b, label } => if_not_subset, widths.of(a);
    IfEntryContains { array, index, member, label } => if_entry_contains, widths.of(array);
    IfEntryLacks { array, index, member, label } => if_entry_lacks, widths.of(array);
    IfEntryEmpty { array, index, label } => if_entry_empty, widths.of(array);
    IfNoRun { cells, cleared, pattern, seat, length, label } => if_no_run, widths.board();
    IfOne { set, label } => if_one, widths.of(set);
    IfNotOne { set, label } => if_not_one, widths.of(set);
    Switch { value, count } => switch;
    Case { label } => case;
    ForFirst { to, rest, set, label } => for_first, widths.of(rest);
    ForNext { to, rest, label } => for_next, widths.of(rest);
    ForNextCyclic { to, rest, label } => for_next_cyclic, widths.of(rest);
    ForNextNumber { counter, last, label } => for_next_number;
    ForNextRound { to, set, left, label } => for_next_round, widths.of(set);
    Loop { label } => jump_back;
    IfClean { label, flag } => if_clean;
    MarkDirty { flags } => mark_dirty;
    Call { label } => call;
    Return {} => return_to_caller;
    ReturnWord { from } => return_word;
    Spill { frame } => spill;
    Unspill {} => unspill;
    Halt {} => halt;
    Ask { to, question } => ask;
    Note { note } => note;
    Routine { routine, registers } => routine;

    Reach { to, from, pattern, seat, mask } => reach, widths.board();
    ReachAll { to, from, pattern, seat, mask } => reach_all, widths.board();
    Flood { to, from, pattern, seat, within } => flood, widths.board();
    RunEnds { to, cells, pattern, seat, length } => run_ends, widths.board();
    Walk { to, from, pattern, seat } => walk, widths.board();
    Shift { to, from, shift, seat, mask } => shift, widths.board();
    Hop { to, from, pattern, seat, over, mask } => hop, widths.board();
    Attackers { to, cell, among } => attackers, widths.board();
    AttackersAfter { to, from, onto, guarded, among } => attackers_after, widths.board();
    Suspects { to, cell, among } => suspects, widths.board();
    Pinned { to, cell, among } => pinned, widths.board();
    Distance { to, a, b } => distance;
    Line { to, number, axis, seat } => line, widths.board();
    LineOf { to, cell, axis, seat } => line_of;
    Slide { to, from, directions, range, seat } => slide, widths.board();
    Between { to, a, b } => between, widths.board();
    Flanked { to, from, ends, through } => flanked, widths.board();
    Flanking { to, ends, through } => flanking, widths.board();
    PiecesOn { to, cells } => pieces_on, widths.wider(to, cells);
    FirstOn { to, cells, among } => first_on, widths.board();
    CellsOf { to, pieces, cells } => cells_of, widths.wider(to, pieces);
    Make { to, kind, owner } => make;
    MakeOnCell { kind, owner, cell } => make_on_cell, widths.board();
    ClearCells { cells } => clear_cells, widths.board();
    ClaimCells { cells, owner } => claim_cells, widths.board();
    PutOnCell { piece, cell } => put_on_cell, widths.board();
    PutCard { card, zone } => put_card, widths.of_sort(Sort::Card);
    PutCards { cards, zone } => put_cards, widths.of_sort(Sort::Card);
    PutPiece { piece, zone } => put_piece, widths.board();

    Offer { offer, first, second, set, mask } => offer, widths.narrower(set, mask);
    OfferMore {} => offer_more;
    OfferShift { offer, from, shift, seat, mask } => offer_shift, widths.board();
    OfferReach { offer, from, among, pattern, seat, mask } => offer_reach, widths.board();

    BeginLookahead { label } => begin_lookahead;
    EndLookahead {} => end_lookahead;
    Try { label } => begin_try;
    EndTry {} => end_try;
    BeginTrial { to } => begin_trial;
    TrialPut { piece, cell } => trial_put, widths.board();
    TrialRemove { piece } => trial_remove, widths.board();
    TrialClear { cells } => trial_clear, widths.board();
    TrialMake { to, kind, owner } => trial_make;
    UndoTrial { since } => undo_trial, widths.board();

    BeginHash { bits } => begin_hash;
    HashWord { word } => hash_word;
    HashSet { set } => hash_set, widths.of(set);
    RecordPosition { to, salt, turn } => record_position;
    PeekAtPosition { to, salt, turn } => peek_at_position;
}

#[derive(Clone, Copy)]
struct Widths<'a>(&'a Program);

impl Widths<'_> {
    fn of(self, set: SetAddress) -> Width {
        self.0.set_widths.of(set)
    }

    fn narrower(self, a: SetAddress, b: SetAddress) -> Width {
        self.of(a).min(self.of(b))
    }

    fn wider(self, a: SetAddress, b: SetAddress) -> Width {
        self.of(a).max(self.of(b))
    }

    fn of_sort(self, sort: Sort) -> Width {
        Width::fitting(self.0.components.size(sort))
    }

    /// The tables of movement have this width, so an instruction that reads them has no choice.
    fn board(self) -> Width {
        self.0.board_width()
    }
}

pub fn handler(op: Op, program: &Program) -> Handler {
    let widths = Widths(program);
    match written_from_tables(op) {
        Some(to) if widths.of(to) > widths.board() => widened,
        _ => unwidened_handler(op, widths),
    }
}

/// The set that an instruction writes, if the instruction must run at the width of the board.
fn written_from_tables(op: Op) -> Option<SetAddress> {
    match op {
        Op::Reach { to, .. }
        | Op::ReachAll { to, .. }
        | Op::Walk { to, .. }
        | Op::Shift { to, .. }
        | Op::Hop { to, .. }
        | Op::Flood { to, .. }
        | Op::RunEnds { to, .. }
        | Op::Attackers { to, .. }
        | Op::Suspects { to, .. }
        | Op::AttackersAfter { to, .. }
        | Op::Pinned { to, .. }
        | Op::Line { to, .. }
        | Op::Slide { to, .. }
        | Op::Flanked { to, .. }
        | Op::Flanking { to, .. }
        | Op::Between { to, .. } => Some(to),
        _ => None,
    }
}

/// Runs an instruction that writes cells to a slot which is wider than the board. It first clears
/// the words that the instruction will leave.
fn widened(memory: &mut Memory, code: &Code, window: &[Instruction]) -> Pause {
    let op = code.op_of(window);
    let widths = Widths(&code.program);
    if let Some(to) = written_from_tables(op) {
        for plane in widths.board().words()..memory.sets.plane_count() {
            memory.sets.plane_mut(plane)[to.index()] = 0;
        }
    }
    unwidened_handler(op, widths)(memory, code, window)
}
