//! The options that say which game is meant and how it starts: from words to a game, and back.

use clap::Args;
use houserules::{Error, Files, Game, Replay, Setup, Table};

use super::CommandLine;
use crate::cli::disk::Disk;
use crate::cli::render::with_catalogue_hint;
use houserules::analysis::game_at_test;

#[derive(Args, Clone)]
pub struct Chosen {
    /// A rule file, or the name of a bundled game
    pub(super) game: String,
    #[command(flatten)]
    pub(super) start: Start,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "How the game starts")]
pub struct Start {
    /// Add a rule file on top; later is newer
    #[arg(long, value_name = "RULE")]
    pub(super) with: Vec<String>,
    /// Set an option that the rules declare
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    pub(super) set: Vec<(String, String)>,
    /// The number of players, where the game allows a range
    #[arg(long, value_name = "N")]
    pub(super) players: Option<usize>,
    /// The same seed and moves give the same game
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// The top of the deck after its first shuffle, as in "Qd 7h"
    #[arg(long, value_name = "CARDS")]
    pub(super) stack: Option<String>,
    /// Start a board game for two from this position
    #[arg(long)]
    pub(super) fen: Option<String>,
    /// The title of the test whose position comes before the moves. Only `play` has a flag for it.
    #[arg(skip)]
    pub(super) test: Option<String>,
    /// Play these first, as in "e2e4; e7e5"
    #[arg(long)]
    pub moves: Option<String>,
}

pub(super) fn parse_setting(text: &str) -> Result<(String, String), String> {
    let Some((name, value)) = text.split_once('=') else {
        return Err("write it as NAME=VALUE, as in first=black".into());
    };
    Ok((name.into(), value.into()))
}

impl Start {
    /// Starts the game of that name. `seed` is for when the user has given none.
    pub fn game(&self, name: &str, seed: u64) -> Result<Game, Error> {
        self.game_with(name, seed, Disk)
    }

    pub fn game_with(
        &self,
        name: &str,
        seed: u64,
        files: impl Files + 'static,
    ) -> Result<Game, Error> {
        let game = self.game_unwarned(name, seed, files)?;
        self.warn_of_unused(&[&game]);
        Ok(game)
    }

    pub fn game_unwarned(
        &self,
        name: &str,
        seed: u64,
        files: impl Files + 'static,
    ) -> Result<Game, Error> {
        let started = self.setup(name, seed).start_with(files);
        let mut game = started.map_err(with_catalogue_hint)?;
        if let Some(test) = &self.test {
            game = game_at_test(&game, test)?;
        }
        self.played(game)
    }

    fn setup(&self, name: &str, seed: u64) -> Setup {
        let mut setup = Setup::new(name).seed(self.seed.unwrap_or(seed));
        for rule in &self.with {
            setup = setup.with(rule);
        }
        for (option, value) in &self.set {
            setup = setup.set(option, value);
        }
        if let Some(count) = self.players {
            setup = setup.players(count);
        }
        if let Some(cards) = &self.stack {
            setup = setup.stack(cards);
        }
        if let Some(fen) = &self.fen {
            setup = setup.fen(fen);
        }
        setup
    }

    /// The game after the moves that the user has given.
    pub fn played(&self, mut game: Game) -> Result<Game, Error> {
        let moves = self.moves.as_deref().unwrap_or_default();
        if let Err(error) = game.play_script(moves) {
            return Err(error.within("in --moves"));
        }
        Ok(game)
    }

    /// A table after the moves that the user has given, with the same people and bots.
    pub fn played_at(&self, table: Table) -> Result<Table, Error> {
        if self.moves.is_none() {
            return Ok(table);
        }
        let occupants = table.seats().map(|(_, occupant)| occupant.clone());
        Table::new(self.played(table.game().clone())?, occupants.collect())
    }

    /// These options, for a game that starts where a test has set it up, if one is named.
    pub fn at_test(&self, test: Option<String>) -> Start {
        Start {
            test,
            ..self.clone()
        }
    }

    pub fn seed_or(&self, other: u64) -> u64 {
        self.seed.unwrap_or(other)
    }

    /// The options that could mean the same in another game.
    pub fn for_another_game(&self) -> Start {
        Start {
            set: self.set.clone(),
            players: self.players,
            ..Start::default()
        }
    }

    /// The flags that shape a game here, and that some fewer options lack.
    pub fn flags_missing_from(&self, fewer: &Start) -> Vec<&'static str> {
        let flags = [
            ("--with", self.with != fewer.with),
            ("--set", self.set != fewer.set),
            ("--players", self.players != fewer.players),
            ("--stack", self.stack != fewer.stack),
            ("--fen", self.fen != fewer.fen),
        ];
        let missing = flags.into_iter().filter(|&(_, differs)| differs);
        missing.map(|(flag, _)| flag).collect()
    }

    /// Two games to compare. The options hold for both, except that a game which is compared with
    /// itself has the `--with` rules only on the second side.
    pub fn sides(&self, first_name: &str, second_name: &str) -> [Chosen; 2] {
        let mut first = self.clone().of_game(first_name);
        if first_name == second_name {
            first.start.with.clear();
        }
        [first, self.clone().of_game(second_name)]
    }

    pub(super) fn of_game(self, name: &str) -> Chosen {
        Chosen {
            game: name.into(),
            start: self,
        }
    }

    /// These options, changed so that they lead to the end of a replay.
    fn at_end_of(&self, replay: &Replay) -> Start {
        let mut start = self.clone();
        start.seed = Some(replay.seed);
        start.players = replay.start.players;
        start.test = replay.test.clone();
        if !replay.start.is_from_given_position {
            start.stack = None;
            start.fen = None;
            start.moves = None;
        }

        let mut lines = Vec::from_iter(start.moves.take());
        lines.extend_from_slice(&replay.moves);
        let moves = lines.join("; ");
        if !moves.is_empty() {
            start.moves = Some(moves);
        }
        start
    }

    /// The command that opens the REPL on a game, with every seat played by hand and no secrets.
    fn command_to_inspect(&self, name: &str) -> String {
        let mut line = CommandLine::new("play", name);
        line.flag("--open");
        line.option("--humans", "all");
        self.write_to(&mut line);
        line.into_text()
    }

    fn write_to(&self, line: &mut CommandLine) {
        for rule in &self.with {
            line.option("--with", rule);
        }
        for (option, value) in &self.set {
            line.option("--set", format!("{option}={value}"));
        }
        line.option_if_given("--players", self.players);
        line.option_if_given("--stack", self.stack.as_ref());
        line.option_if_given("--fen", self.fen.as_ref());
        line.option_if_given("--seed", self.seed);
        line.option_if_given("--from-test", self.test.as_ref());
        line.option_if_given("--moves", self.moves.as_ref());
    }
}

impl Chosen {
    pub fn start(&self) -> Result<Game, Error> {
        self.start_with(Disk)
    }

    pub fn start_with(&self, files: impl Files + 'static) -> Result<Game, Error> {
        self.start.game_with(&self.game, 0, files)
    }

    pub fn setup(&self) -> Setup {
        self.start.setup(&self.game, 0)
    }

    /// Starts the game with no word of the options that do nothing in it.
    pub fn start_unwarned(&self) -> Result<Game, Error> {
        self.start.game_unwarned(&self.game, 0, Disk)
    }

    /// The rules in words, as in "bartok with moo".
    pub fn label(&self) -> String {
        let mut label = self.game.clone();
        for rule in &self.start.with {
            label += &format!(" with {rule}");
        }
        label
    }

    /// Whether a replay starts from this game, with these files and these options.
    pub fn is_start_of(&self, replay: &Replay) -> bool {
        self.game == replay.start.game
            && self.start.with == replay.start.added_files
            && self.start.players == replay.start.players
            && self.setup().options() == replay.start.options
    }

    /// The command that opens the REPL at the end of a replay, under the rules that it names.
    pub fn command_for(&self, replay: &Replay) -> String {
        let mut start = self.start.at_end_of(replay);
        start.with = replay.start.added_files.clone();
        start.command_to_inspect(&replay.start.game)
    }

    /// The command that opens the REPL after the moves of a replay, but under the chosen rules.
    pub fn command_for_moves_of(&self, replay: &Replay) -> String {
        self.start.at_end_of(replay).command_to_inspect(&self.game)
    }

    /// That command, with this game and these options.
    pub(super) fn command_line(&self, command: &str) -> CommandLine {
        let mut line = CommandLine::new(command, &self.game);
        self.start.write_to(&mut line);
        line
    }
}
