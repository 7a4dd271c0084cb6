//! Names what the parser expected, as in "a name or `{`".
//!
//! Dozens of grammar rules may fit at one place, and most are optional. Only those that are likely
//! to be what is missing are named.

use super::ParseFailure;
use crate::model::listed;
use crate::syntax::Rule;

/// A longer list of alternatives would hide the likely one.
const MOST_ALTERNATIVES: usize = 3;

const MOVEMENT_VERBS: &str = "`goes`, `moves` or `takes`";

/// The words for something that may be expected, and the grammar rules that show that it is.
struct Expectation {
    words: &'static str,
    rules: &'static [Rule],
    /// Whether to name it straight after a value. A statement may go on there with an argument or
    /// with `=`, but that is seldom what is missing.
    is_named_after_value: bool,
}

impl Expectation {
    const fn anywhere(words: &'static str, rules: &'static [Rule]) -> Expectation {
        Expectation {
            words,
            rules,
            is_named_after_value: true,
        }
    }

    const fn except_after_value(words: &'static str, rules: &'static [Rule]) -> Expectation {
        Expectation {
            words,
            rules,
            is_named_after_value: false,
        }
    }
}

/// What is worth naming, in the order in which it is named.
const EXPECTATIONS: &[Expectation] = &[
    Expectation::anywhere("something to do", &[Rule::statement]),
    Expectation::except_after_value(
        "a value",
        &[
            Rule::expression,
            Rule::condition,
            Rule::argument,
            Rule::group,
        ],
    ),
    Expectation::anywhere("words in quotes", &[Rule::sentence, Rule::quoted]),
    Expectation::anywhere("the name of a rule file", &[Rule::path]),
    Expectation::anywhere(
        "a name",
        &[
            Rule::name,
            Rule::names,
            Rule::parameter,
            Rule::seat,
            Rule::word,
            Rule::value,
        ],
    ),
    Expectation::anywhere("a number", &[Rule::number, Rule::seat_count]),
    Expectation::anywhere(MOVEMENT_VERBS, &[Rule::movement]),
    Expectation::anywhere("`turn`, `round` or `match`", &[Rule::k_turn]),
    Expectation::anywhere("`else`", &[Rule::k_else]),
    Expectation::anywhere("`of`", &[Rule::k_of]),
    Expectation::anywhere("`as`", &[Rule::k_as]),
    Expectation::anywhere("`by`", &[Rule::k_by]),
    Expectation::anywhere("`with`", &[Rule::k_with]),
    Expectation::anywhere("`from`", &[Rule::k_from]),
    Expectation::anywhere("`{`", &[Rule::block, Rule::values, Rule::p_open_brace]),
    Expectation::except_after_value("`=`", &[Rule::p_equals, Rule::start]),
    Expectation::anywhere("`,`", &[Rule::p_comma]),
    Expectation::anywhere("`)`", &[Rule::p_close]),
    Expectation::anywhere("`]`", &[Rule::p_close_square]),
    Expectation::anywhere("`}`", &[Rule::p_close_brace]),
    Expectation::anywhere("the end of the line", &[Rule::end, Rule::EOI]),
];

impl ParseFailure<'_> {
    /// The few things most worth naming, of the many that could have come next.
    pub(super) fn describe_expected(&self) -> String {
        if self.expects_declaration() {
            return "a declaration".into();
        }
        let alternatives: Vec<&str> = EXPECTATIONS
            .iter()
            .filter(|expectation| self.is_worth_naming(expectation))
            .map(|expectation| expectation.words)
            .take(MOST_ALTERNATIVES)
            .collect();
        if !alternatives.is_empty() {
            return listed(alternatives, "or");
        }

        // These could follow in many places, so they are named only when nothing else is.
        if self.expects(Rule::k_goes) {
            MOVEMENT_VERBS.into()
        } else if self.expects(Rule::k_in) && !self.is_after_value() {
            "`in`".into()
        } else {
            "more".into()
        }
    }

    fn is_worth_naming(&self, expectation: &Expectation) -> bool {
        if self.is_after_value() && !expectation.is_named_after_value {
            return false;
        }
        self.expects_any(expectation.rules)
    }
}
