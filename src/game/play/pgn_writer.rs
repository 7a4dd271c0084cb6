//! Writes a game as PGN, or as PDN where its squares have numbers.
//!
//! The game is played again. Each move is written in the shortest way that reads back as that move.

use super::interpreting::Notations;
use super::reload::listed_again;
use super::{Referee, Verdict, Voice};
use crate::game::log::{ExactMove, Input};
use crate::game::notation::{
    GameResult, Route, SquareNumbers, check_can_write, first_move_number, is_capture, is_checked,
    pawn_kind, stops_in, tag_line, usable_spellings, variant_names, write_fen,
};
use crate::game::{Choice, Driver, Error, ErrorKind, Game};
use crate::model::{KindId, NONE, Place, Seat, Sort, Type, Word};
use crate::vm::Move;

/// The longest line that PGN's export format allows.
const LINE_WIDTH: usize = 79;

/// The game, with a name for each seat. `stated` is its result if the moves do not end it. The
/// caller sees to it that the game has no secret.
pub fn write_pgn(game: &Game, names: &[&str], stated: Option<GameResult>) -> Result<String, Error> {
    check_has_pgn(game)?;
    let mut result = GameResult::of(game);
    if result == GameResult::Unfinished {
        result = stated.unwrap_or(result);
    }

    let mut replay = game.restarted(game.seed())?;
    let tags = tags(&mut replay, names, result)?;
    let mut writer = MoveWriter {
        number: first_move_number(game),
        replay,
        last_mover: None,
        items: Vec::new(),
        is_in_aside: false,
    };
    for step in game.log.steps() {
        writer.write(&step.input)?;
    }
    // An aside at the very end, such as a resignation, may do what it likes.
    if !writer.is_in_aside && placement(&writer.replay.driver) != placement(&game.driver) {
        return Err(not_only_moves());
    }
    writer.items.push(result.text().into());
    Ok(format!("{tags}\n{}", in_lines(&writer.items)))
}

fn check_has_pgn(game: &Game) -> Result<(), Error> {
    check_can_write(&game.driver, "PGN")?;
    if game.driver.round() > 1 {
        return Err(Error::of_input(
            "a PGN holds one round, and this match has had several",
        ));
    }
    let mut has_begun = false;
    for step in game.log.steps() {
        if has_begun && step.input.rule_change().is_some() {
            return Err(Error::of_input(
                "a PGN cannot change the rules part of the way through",
            ));
        }
        if step.takes_back() {
            return Err(not_only_moves());
        }
        has_begun |= step.input.chosen().is_some();
    }
    Ok(())
}

fn not_only_moves() -> Error {
    let message = "a PGN holds only moves, and those alone do not lead to this position";
    Error::plain(ErrorKind::Input, message).with_hint("save the game instead")
}

fn tags(start: &mut Game, names: &[&str], result: GameResult) -> Result<String, Error> {
    let numbers = SquareNumbers::of(&mut start.driver)?;
    let black = numbers.as_ref().map_or(1, |numbers| numbers.black.index());
    let mut text = String::new();
    for (name, value) in [
        ("Event", "?"),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", "?"),
        ("White", names[1 - black]),
        ("Black", names[black]),
        ("Result", result.text()),
    ] {
        text += &tag_line(name, value);
    }

    // PDN knows its games by number.
    if let Some(variant) = variant_names(&mut start.driver)?.first() {
        let is_number = variant.bytes().all(|byte| byte.is_ascii_digit());
        text += &tag_line(if is_number { "GameType" } else { "Variant" }, variant);
    }
    if needs_fen(start) {
        text += &tag_line("SetUp", "1");
        text += &tag_line("FEN", &write_fen(start)?);
    }
    Ok(text)
}

/// Whether the start was given, or the pieces were placed by lot.
fn needs_fen(start: &Game) -> bool {
    let driver = &start.driver;
    let was_given = driver.build.recipe.setup.fen.is_some();
    let mut placements = driver.components().placements.iter();
    let has_army = placements.any(|placement| matches!(placement.place, Place::Cell(_)));
    was_given || has_army && driver.engine.has_used_chance()
}

/// The cell, the kind and the owner of each piece on the board.
fn placement(driver: &Driver) -> Vec<[Word; 3]> {
    let pieces = driver.pieces_by_place(|_| false).into_iter();
    let states = pieces.map(|piece| driver.engine.piece(piece));
    states
        .map(|state| [state.cell, state.kind, state.owner])
        .collect()
}

struct MoveWriter {
    /// The game, as far as it has been written.
    replay: Game,
    number: Word,
    last_mover: Option<Seat>,
    /// The moves and comments so far. A move has its number with it.
    items: Vec<String>,
    /// Whether the last input was an aside or an attempt, or an answer that one led to.
    is_in_aside: bool,
}

impl MoveWriter {
    fn write(&mut self, input: &Input) -> Result<(), Error> {
        match input {
            Input::SetUp | Input::NoRule(_) | Input::RuleChange(_) => {}
            Input::Move(choice, exact) => {
                self.is_in_aside = false;
                self.write_move(choice, exact)?;
            }
            Input::Aside(choice, _) | Input::Attempt(choice, _) => {
                self.is_in_aside = true;
                self.write_comment(choice);
            }
            Input::Answer(choice, exact, _) | Input::SecretAnswer(choice, exact) => {
                if self.is_in_aside && !self.replay.is_asking() {
                    self.write_comment(choice);
                } else {
                    let chosen = self.listed(choice, exact)?;
                    self.replay.make(choice.seat, chosen)?;
                    self.items.push(choice.text.clone());
                }
            }
        }
        Ok(())
    }

    fn write_comment(&mut self, choice: &Choice) {
        let words = self.replay.narrator().attributed(choice).replace('}', ")");
        self.items.push(format!("{{{words}}}"));
    }

    /// The move of the replay that was made in the game.
    fn listed(&self, choice: &Choice, exact: &ExactMove) -> Result<Move, Error> {
        listed_again(&self.replay, choice, exact).ok_or_else(not_only_moves)
    }

    fn write_move(&mut self, choice: &Choice, exact: &ExactMove) -> Result<(), Error> {
        let seat = choice.seat;
        let chosen = self.listed(choice, exact)?;
        let goes_on = self.replay.driver.is_mid_turn();
        let shortest = self.shortest_text(seat, chosen);
        let pawn = self.moving_pawn(&chosen);
        self.replay.make(seat, chosen)?;

        let mut text = choice.text.clone();
        if let Some(shortest) = shortest {
            text = shortest;
            // A Pawn may be promoted by the rules alone, with nothing picked.
            if !text.contains('=')
                && let Some(letter) = pawn.and_then(|pawn| self.new_letter(pawn))
            {
                text += &format!("={letter}");
            }
        }
        text += self.check_mark(seat)?;

        if goes_on
            && let Some(last) = self.items.last_mut()
            && let Some(more) = continuation(last, &text)
        {
            *last += more;
            return Ok(());
        }
        let number = self.number_before(seat);
        self.items.push(number + &text);
        Ok(())
    }

    /// The piece that a move starts from, if it is a Pawn and the move has no spelling of its own.
    fn moving_pawn(&mut self, chosen: &Move) -> Option<Word> {
        let driver = &mut self.replay.driver;
        let (from, _) = Route::ends(driver, chosen)?;
        let piece = driver.engine.occupant(from.word());
        let pawn = pawn_kind(driver.components())?;
        let is_spelt = !usable_spellings(driver, driver.decider()?, *chosen).is_empty();
        (driver.engine.piece(piece).kind == pawn.word() && !is_spelt).then_some(piece)
    }

    /// The letter of what a Pawn has become, if it is one no longer.
    fn new_letter(&self, pawn: Word) -> Option<char> {
        let driver = &self.replay.driver;
        let components = driver.components();
        let kind = KindId::from_word(driver.engine.piece(pawn).kind)?;
        if Some(kind) == pawn_kind(components) {
            return None;
        }
        Some(components.kinds[kind.index()].letter)
    }

    fn number_before(&mut self, seat: Seat) -> String {
        let is_first_seat = seat.index() == 0;
        match self.last_mover.replace(seat) {
            None if is_first_seat => format!("{}. ", self.number),
            None => format!("{}... ", self.number),
            Some(last) if is_first_seat && last != seat => {
                self.number = self.number.saturating_add(1);
                format!("{}. ", self.number)
            }
            Some(_) => String::new(),
        }
    }

    fn shortest_text(&mut self, seat: Seat, chosen: Move) -> Option<String> {
        let driver = &mut self.replay.driver;
        let mut texts = usable_spellings(driver, seat, chosen);
        texts.extend(algebraic_texts(driver, seat, &chosen).unwrap_or_default());

        let mut referee = Referee::new(&mut self.replay, Voice::default());
        texts.into_iter().find(|text| {
            let ruling = referee.judge_in(text, Notations::AlgebraicFirst);
            ruling.is_ok_and(
                |ruling| matches!(ruling.verdict, Verdict::Legal(read) if read == chosen),
            )
        })
    }

    fn check_mark(&mut self, mover: Seat) -> Result<&'static str, Error> {
        let opponent = Seat::new(1 - mover.index());
        if self.replay.is_asking() || !is_checked(&mut self.replay.driver, opponent)? {
            return Ok("");
        }
        let has_won = self.replay.winning_seats() == Some(vec![mover]);
        Ok(if has_won { "#" } else { "+" })
    }
}

/// The ways to write a move in algebraic, shortest first. A move has none if it picks anything but
/// its two cells and a kind.
fn algebraic_texts(driver: &mut Driver, seat: Seat, chosen: &Move) -> Option<Vec<String>> {
    let route = Route::of_move(driver, chosen)?;
    let (from, to) = Route::ends(driver, chosen)?;
    let takes = is_capture(driver, seat, chosen);
    let components = driver.components();
    let board = &components.board;

    let mut ending = format!("{}{}", if takes { "x" } else { "" }, board.name(to));
    for (index, (ty, value)) in driver.types_of(chosen).zip(chosen.arguments).enumerate() {
        if index == route.from || index == route.to || value == NONE {
            continue;
        }
        if ty != Type::One(Sort::Kind) {
            return None;
        }
        ending += &format!("={}", components.kinds.get(value as usize)?.letter);
    }

    let kind = driver
        .engine
        .piece(driver.engine.occupant(from.word()))
        .kind;
    let mut letter = components.kinds.get(kind as usize)?.letter.to_string();
    let address = board.address(from);
    let file = board.names.columns.get(address.column as usize)?;
    let rank = board.names.rows.get(address.row as usize)?;
    let mut origins = vec![String::new(), file.clone(), rank.clone(), board.name(from)];
    if pawn_kind(components).is_some_and(|pawn| pawn.word() == kind) {
        letter.clear();
        // A Pawn is never told apart by its rank alone, and its capture always names its file.
        origins.remove(2);
        if takes {
            origins.remove(0);
        }
    }
    Some(
        origins
            .iter()
            .map(|origin| format!("{letter}{origin}{ending}"))
            .collect(),
    )
}

/// What `18x27` adds to `9x18`, if it starts where that ends.
fn continuation<'t>(earlier: &str, text: &'t str) -> Option<&'t str> {
    let last_word = earlier.rsplit(' ').next()?;
    let landing = stops_in(last_word).pop()?;
    if stops_in(text).first() != Some(&landing) {
        return None;
    }
    text.strip_prefix(&landing)
}

fn in_lines(items: &[String]) -> String {
    let mut text = String::new();
    let mut width = 0;
    for item in items {
        let length = item.chars().count();
        if width > 0 && width + 1 + length > LINE_WIDTH {
            text.push('\n');
            width = 0;
        } else if width > 0 {
            text.push(' ');
            width += 1;
        }
        text += item;
        width += length;
    }
    text + "\n"
}
