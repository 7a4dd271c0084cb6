//! The little grammar that it takes to make sentences of the names in a rule file.

/// The verbs whose object is what the player gets, so that "draws" can go on with "a card".
pub const VERBS_OF_GETTING: [&str; 5] = ["draw", "take", "pick_up", "buy", "get"];

/// `play` gives "plays", and `pick_up` gives "picks up".
pub fn third_person(verb: &str) -> String {
    let (word, rest) = verb.split_once('_').unwrap_or((verb, ""));
    let hisses = ["s", "x", "z", "ch", "sh"]
        .iter()
        .any(|end| word.ends_with(end));
    let inflected = match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
        _ if word == "have" => "has".into(),
        _ if hisses || ["go", "do", "undo", "veto"].contains(&word) => format!("{word}es"),
        _ => format!("{word}s"),
    };
    if rest.is_empty() {
        return inflected;
    }
    format!("{inflected} {}", spaced(rest))
}

/// A name of the rules' as it is said: `offer_draw` gives "offer draw".
pub fn spaced(name: &str) -> String {
    name.replace('_', " ")
}

/// A text with a capital for its first letter.
pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
}

/// A text as a whole sentence, which ends with a stop of some kind.
pub fn with_stop(text: &str) -> String {
    let bare = text.trim_end().trim_end_matches(['"', '”', ')']);
    if bare.is_empty() || bare.ends_with(['.', '!', '?', '…']) {
        return text.into();
    }
    format!("{text}.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verbs_are_inflected() {
        let verbs = ["play", "pass", "fly", "pick_up", "go", "moo", "switch"];
        let expected = [
            "plays", "passes", "flies", "picks up", "goes", "moos", "switches",
        ];
        assert_eq!(verbs.map(third_person), expected);
    }

    #[test]
    fn a_sentence_has_one_stop() {
        assert_eq!(with_stop("Bo says \"Moo\""), "Bo says \"Moo\".");
        assert_eq!(with_stop("Bo says \"Why?\""), "Bo says \"Why?\"");
    }
}
