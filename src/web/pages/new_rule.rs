//! The forms in which a winner adds a rule.

use houserules::bundled::short_name;
use houserules::view::DecisionKind;
use houserules::words::capitalised;
use maud::{Markup, html};

use super::rulebook::house_rule_sentence;
use super::{Stage, Tableau};

pub const WORKING: &str = "Checking the rule…";

impl Tableau<'_> {
    /// It stays the same for as long as the rule is wanted, so that what is typed in it stays too.
    pub(super) fn new_rule(&self) -> Markup {
        let mut decisions = self.scene.view.decisions.iter();
        let is_asked = decisions.any(|decision| {
            decision.kind == DecisionKind::Rule && Some(decision.seat) == self.scene.me
        });
        if !is_asked || !matches!(self.stage, Stage::Playing) {
            return html! {};
        }
        let house_rules = &self.scene.outline.house_rules;
        let has_builder = self.desk.builder.is_some();
        html! {
            details open[!has_builder] {
                summary { "Say it in words" }
                form data-command="sentence" data-working=(WORKING) {
                    p.quiet {
                        "If the table understands them, it keeps the rule itself. If not, you all "
                        "see to it."
                    }
                    textarea #rule-words name="text" rows="2"
                        aria-label="Your rule, in words" required {}
                    div.problem role="alert" {}
                    button.primary { "Try these words" }
                }
            }
            @if !house_rules.is_empty() {
                details {
                    summary { "Pick one of ours" }
                    form data-command="line" data-working=(WORKING) {
                        fieldset.options aria-label="Our house rules" {
                            div.scroller {
                                @for name in house_rules {
                                    label {
                                        input type="radio" name="text" value={ "use " (name) } required;
                                        (house_rule_label(name))
                                    }
                                }
                            }
                        }
                        div.problem role="alert" {}
                        button.primary { "Add the picked rule" }
                    }
                }
            }
            details {
                summary { "Write it in code" }
                form data-command="try" data-working=(WORKING) {
                    p.quiet { "A rule has a name, a sentence in quotes, and its code in braces." }
                    textarea #rule-code .code name="text" rows="6"
                        aria-label="Your rule, in code" required
                        placeholder="rule my_rule \"What it does.\" {\n  ...\n}"
                        autocapitalize="none" spellcheck="false" {}
                    div.problem role="alert" {}
                    button.primary { "Try my rule" }
                }
            }
        }
    }
}

pub fn house_rule_label(name: &str) -> Markup {
    html! {
        span {
            b { (capitalised(&short_name(name).replace('-', " "))) }
            small { (house_rule_sentence(name)) }
        }
    }
}
