//! Words for why a move is refused. The message says what is wrong, and the hint what to type.

use super::Narrator;
use crate::game::data::{
    BoundedChoice, Choice, Legality, MovementLine, PickBounds, Pickable, PieceView, Refusal,
    Suggestion,
};
use crate::model::{Problem, listed, printable, with_article};

/// Of a longer list of moves, the rest are only counted.
const MOST_LISTED: usize = 16;

impl Narrator {
    /// Says whether a move is legal and why, in whole sentences.
    pub fn legality(&self, legality: &Legality) -> String {
        let refusal = match legality {
            Legality::Legal(choice) => return format!("{} is legal.", choice.text),
            Legality::Unsure(choice) => {
                return format!(
                    "{} may be tried. Whether it is legal depends on what you cannot see.",
                    choice.text
                );
            }
            Legality::Refused(refusal) => refusal,
        };
        let problem = self.refusal(refusal);
        // A sentence may also start with a seat or a move, whose case matters.
        let mut text = match problem.message.strip_prefix("the") {
            Some(rest) => format!("The{rest}"),
            None => problem.message,
        };
        if let Refusal::Banned { ban, source, .. } = refusal {
            text += &format!("\n  {}: {source}", ban.place);
        } else {
            text.push('.');
            for line in problem.hint.unwrap_or_default().lines() {
                text += &format!("\n  {line}");
            }
        }
        printable(&text)
    }

    /// How a choice with bounds is written, as in `raise <4 to 100>` or `<3 of 2c 5d 9h Qs>`.
    pub fn bounds(&self, open: &BoundedChoice) -> String {
        printable(&bounds_in_words(open))
    }

    pub(crate) fn refusal(&self, refusal: &Refusal) -> Problem {
        Problem::new(self.refusal_message(refusal)).maybe_hint(refusal_hint(refusal))
    }

    fn refusal_message(&self, refusal: &Refusal) -> String {
        match refusal {
            Refusal::GameOver => "the game is over".into(),
            Refusal::RuleWanted { seat, .. } => {
                format!("{} must add a rule first", self.seat(*seat))
            }
            Refusal::NotYourSeat(seat) => {
                let name = self.seat(*seat);
                format!("you are {name}, and cannot act for another seat")
            }
            Refusal::Ambiguous { text, .. } => format!("`{text}` could be more than one move"),
            Refusal::Banned { attempt, ban, .. } => {
                let attempt = &attempt.text;
                format!(
                    "the rule `{}` forbids {attempt}: {}",
                    ban.rule, ban.sentence
                )
            }
            Refusal::NoPiece(cell) => format!("there is no piece on {cell}"),
            Refusal::NotYourPiece { seat, piece, cell } => {
                let owner = self.whose(piece.owner);
                let mover = self.whose(Some(*seat));
                format!("the {} on {cell} is {owner}, not {mover}", piece.kind)
            }
            Refusal::CannotGo {
                piece, from, to, ..
            } => {
                format!("the {} on {from} cannot go to {to}", piece.kind)
            }
            Refusal::NoneCanGo {
                seat,
                kind,
                from,
                to,
                ..
            } => {
                let kind = kind.as_deref().unwrap_or("piece");
                let place = from.as_ref().map(|from| format!(" on {from}"));
                let place = place.unwrap_or_default();
                format!(
                    "{} has no {kind}{place} that can go to {to}",
                    self.seat(*seat)
                )
            }
            Refusal::WrongKind { piece, cell, named } => {
                let found = with_article(&piece.kind);
                format!(
                    "the piece on {cell} is {found}, not {}",
                    with_article(named)
                )
            }
            Refusal::NothingToTake(attempt) => format!("{} takes nothing", attempt.text),
            Refusal::NoPromotion { attempt, kind } => {
                format!(
                    "{} does not promote to {}",
                    attempt.text,
                    with_article(kind)
                )
            }
            Refusal::NotOpen { text, .. } => format!("`{text}` is not open now"),
            Refusal::Incomplete { attempt, .. } => {
                format!("{} needs a choice as well", attempt.text)
            }
            Refusal::CannotPick { attempt, needs, .. } => {
                let name = self.seat(attempt.seat);
                format!("{name} cannot {}: that needs `{needs}`", as_verb(attempt))
            }
            Refusal::NotAnAnswer { seat, text, .. } => {
                let name = self.seat(*seat);
                format!("`{text}` does not answer the question that {name} has been asked")
            }
            Refusal::OutOfBounds { text, open } => {
                format!("`{text}` is not what {} can pick", self.seat(open.seat))
            }
            Refusal::NotAMove { text, .. } => format!("`{text}` is not a move in this game"),
            Refusal::Unexplained(attempt) => format!("{} is not allowed", attempt.text),
            Refusal::Withheld(seat) => {
                format!("that is not a move that {} can make", self.seat(*seat))
            }
        }
    }
}

/// "draw", but "play e2e4".
fn as_verb(choice: &Choice) -> String {
    let action = choice.action.as_deref();
    if action.is_some_and(|action| choice.text.starts_with(action)) {
        choice.text.clone()
    } else {
        format!("play {}", choice.text)
    }
}

fn refusal_hint(refusal: &Refusal) -> Option<String> {
    match refusal {
        Refusal::GameOver
        | Refusal::NotYourSeat(_)
        | Refusal::NoPiece(_)
        | Refusal::NotYourPiece { .. }
        | Refusal::WrongKind { .. }
        | Refusal::Unexplained(_)
        | Refusal::Withheld(_) => None,
        Refusal::NoPromotion { attempt, .. } => Some(format!("write just {}", attempt.text)),
        Refusal::NothingToTake(_) => Some("write it without `x`".into()),
        Refusal::NoneCanGo { to, open, .. } => {
            Some(format!("what can go to {to}: {}", some_of(open)?))
        }
        Refusal::NotOpen {
            rule: Some(rule), ..
        } => Some(format!("{}: {}", rule.rule, rule.sentence)),
        Refusal::RuleWanted { nearest, .. } => Some(match nearest {
            Some(name) => format!("did you mean `{name}`?"),
            None => "say one in words, type a `rule`, or name a rule file".into(),
        }),
        Refusal::Ambiguous { candidates, .. } => Some(format!("write {}", some_of(candidates)?)),
        Refusal::Banned { ban, .. } => Some(format!("that ban is at {}", ban.place)),
        Refusal::CannotGo {
            piece,
            open,
            movement,
            ..
        } => {
            let now = open_instead(open).unwrap_or_else(|| "it has no move now".into());
            let mut lines = vec![now];
            lines.extend(movement.iter().map(|line| movement_words(piece, line)));
            Some(lines.join("\n"))
        }
        Refusal::CannotPick {
            shorter: Some(shorter),
            ..
        } => Some(format!("write just {}", shorter.text)),
        Refusal::CannotPick { open, .. }
        | Refusal::Incomplete { open, .. }
        | Refusal::NotOpen { open, .. } => open_instead(open),
        Refusal::NotAnAnswer { open, .. } => Some(format!("answer {}", some_of(open)?)),
        Refusal::OutOfBounds { open, .. } => {
            let has_groups =
                matches!(&open.bounds, PickBounds::Several { groups, .. } if groups.len() > 1);
            let reason = if has_groups {
                "they must all be alike: "
            } else {
                ""
            };
            Some(format!("{reason}write {}", bounds_in_words(open)))
        }
        Refusal::NotAMove { suggestion, .. } => suggestion.as_ref().map(suggestion_words),
    }
}

fn suggestion_words(suggestion: &Suggestion) -> String {
    match suggestion {
        Suggestion::HouseRule(name) => format!("`use {name}` adds that rule"),
        Suggestion::Keyword(keyword) => format!("keywords are in small letters: write `{keyword}`"),
        Suggestion::Comment => "a comment starts with `//`".into(),
        Suggestion::Code => {
            "in a test, a statement or a condition has a line to itself, which starts with `given` or `expect`".into()
        }
        Suggestion::Patterns(patterns) => {
            let quoted = patterns.iter().map(|pattern| format!("`{pattern}`"));
            format!("it is written {}", listed(quoted, "or"))
        }
        Suggestion::Nearest(nearest) => format!("did you mean `{nearest}`?"),
        Suggestion::Example(example) => format!("a move looks like `{example}`"),
    }
}

fn movement_words(piece: &PieceView, line: &MovementLine) -> String {
    match &line.rule {
        Some(rule) => format!("{}: {} ({})", rule.rule, rule.sentence, line.place),
        None => format!(
            "{} {} ({})",
            with_article(&piece.kind),
            line.source,
            line.place
        ),
    }
}

fn open_instead(open: &[Choice]) -> Option<String> {
    Some(format!("what is open instead: {}", some_of(open)?))
}

/// The first few of some choices as alternatives, unless there are none.
fn some_of(choices: &[Choice]) -> Option<String> {
    if choices.is_empty() {
        return None;
    }
    let first = choices.iter().take(MOST_LISTED);
    let mut items: Vec<String> = first.map(|choice| choice.text.clone()).collect();
    if choices.len() > MOST_LISTED {
        items.push(format!("{} more", choices.len() - MOST_LISTED));
    }
    Some(listed(items, "or"))
}

fn bounds_in_words(open: &BoundedChoice) -> String {
    let from_to = |least: String, most: String| {
        if least == most {
            least
        } else {
            format!("{least} to {most}")
        }
    };
    let picked = match &open.bounds {
        PickBounds::Amount { least, most } => from_to(least.to_string(), most.to_string()),
        PickBounds::Words => "any words".into(),
        PickBounds::Several {
            least,
            most,
            groups,
        } => {
            let written = |group: &Vec<Pickable>| {
                let texts: Vec<&str> = group.iter().map(|thing| thing.text.as_str()).collect();
                texts.join(" ")
            };
            let groups: Vec<String> = groups.iter().map(written).collect();
            format!(
                "{} of {}",
                from_to(least.to_string(), most.to_string()),
                groups.join(", or of ")
            )
        }
    };
    format!("{}[{picked}]{}", open.before, open.after)
}
