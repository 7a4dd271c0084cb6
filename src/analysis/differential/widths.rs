//! A game pays only for the sets and the pieces that it uses, and plays the same for it.

use super::compare_programs;
use super::generated::GeneratedFile;
use crate::compile::Purpose;
use crate::game::{Driver, Game, Setup};
use crate::model::{Bits, Word};
use crate::vm::{Layout, Operand, Rng, SetAddress, Width, WordAddress};

/// Connect Four, with room for 1,024 pieces and with 200 cards.
const SPARE_ZONES: &str = "use classics/connect-four
zone spare of piece
enum hue { rose, teal }
cards pack = 100 of every(hue)
zone deck of card
";

/// Each move makes twenty more pieces, and the ban looks ahead at a move that does.
const PILING_UP: &str = r#"use classics/connect-four
zone pile(player) of piece
var newest: set of piece
rule piling "Each drop adds twenty discs to your pile." {
  after drop {
    let older = {piece for piece in me.pile}
    repeat 20 { make(Disc, me, me.pile) }
    newest = me.pile - older
  }
  forbid drop if cell in column(1) and afterwards(count(me.pile) > 100)
}
"#;

fn start(rules: &str) -> Game {
    let setup = Setup::new("generated").seed(0);
    setup.start_with(GeneratedFile(rules.into())).unwrap()
}

/// Every slot of the state, whether or not saving it would copy that slot.
fn whole_state(driver: &Driver) -> (Vec<Word>, Vec<Bits>) {
    let engine = &driver.engine;
    let end = engine.program().layout.state_end;
    let words = (0..end.words as u16).map(|address| engine.word(WordAddress(address)));
    let sets = (0..end.sets as u16).map(|address| engine.set(SetAddress(address)));
    (words.collect(), sets.collect())
}

#[test]
fn unused_zones_widen_no_register() {
    let driver = start(SPARE_ZONES).driver_for(Purpose::Moves).unwrap();
    let program = driver.engine.program();
    assert_eq!(program.widest, Width::Sixteen);

    let registers = program.layout.state_end.sets..program.layout.registers_end.sets;
    let mut widths = Vec::new();
    for operand in program.code.iter().flat_map(|op| op.operands()) {
        if let Operand::Set(address) = operand
            && registers.contains(&address.index())
        {
            widths.push(program.set_widths.of(address));
        }
    }
    assert!(widths.len() > 3);
    assert!(
        widths.iter().all(|&width| width == Width::One),
        "{widths:?}"
    );
}

#[test]
fn going_back_unmakes_the_pieces_that_came_later() {
    let game = start(PILING_UP);
    let mut driver = game.driver_for(Purpose::Moves).unwrap();
    let mut rng = Rng::for_bots(1);
    let mut earlier = Vec::new();
    for _ in 0..7 {
        earlier.push((driver.state(), whole_state(&driver)));
        assert_eq!(driver.engine.play_out(&mut rng, 1).unwrap(), 1);
    }
    let made = driver.engine.word(Layout::MADE);
    assert_eq!(made, 7 * 21);

    // Each state is reached both from one with more pieces and from one with fewer.
    for index in [6, 0, 5, 1, 4, 2, 3, 6] {
        let (state, slots) = &earlier[index];
        driver.engine.restore(state);
        assert!(whole_state(&driver) == *slots, "after {index} moves");
    }
    driver.restart(0).unwrap();
    assert!(whole_state(&driver) == earlier[0].1);
}

#[test]
fn sets_of_several_widths_play_as_sets_of_one() {
    compare_programs(&start(PILING_UP), 4);
}
