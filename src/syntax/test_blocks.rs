//! Builds `test` blocks from pairs.

use super::pairs::{GrammarPair, PairChildren, SyntaxResult, TreeBuilder, unreadable};
use super::{Rule, TestDecl, TestRefusal, TestSetting, TestSettingKind, TestStep};

impl TreeBuilder<'_> {
    /// Takes the title, the settings and the steps of a test.
    pub fn test(self, children: &mut PairChildren) -> SyntaxResult<TestDecl> {
        let title = self.next_quoted(children)?.text;
        let settings = children.build_all(Rule::setting, &|pair| self.test_setting(pair))?;

        // The steps are built backwards, so of several faulty ones the last is reported.
        let mut steps = Vec::new();
        for pair in children.take_remaining().into_iter().rev() {
            let step = match pair.as_rule() {
                Rule::expect => TestStep::Expect(self.inner_expression(pair)?),
                Rule::given => {
                    let statement = self.children(pair).require(Rule::statement)?;
                    TestStep::Given(self.statement(statement)?)
                }
                Rule::refusal => TestStep::Refuse(self.test_refusal(pair)?),
                Rule::moves => TestStep::Moves(self.verbatim(pair)),
                Rule::k_test | Rule::p_open_brace | Rule::p_close_brace => continue,
                _ => return Err(unreadable(self.span(&pair))),
            };
            steps.push(step);
        }
        steps.reverse();
        Ok(TestDecl {
            title,
            settings,
            steps,
        })
    }

    fn test_setting(self, pair: GrammarPair) -> SyntaxResult<TestSetting> {
        let line = self.verbatim(pair.clone());
        let mut children = self.children(pair);
        let value = self.verbatim(children.require(Rule::rest_of_line)?).text;
        let option = children.take(Rule::option_name);
        let keyword = children.require_last()?;

        let kind = match keyword.as_rule() {
            Rule::k_with => TestSettingKind::With(value.trim_matches('"').into()),
            Rule::k_players => TestSettingKind::Players(value.parse().ok()),
            Rule::k_seed => TestSettingKind::Seed(value.parse().ok()),
            Rule::k_stack => TestSettingKind::Stack(value),
            Rule::k_fen => TestSettingKind::Fen(value.trim_matches('"').into()),
            Rule::k_start => TestSettingKind::Start(value),
            Rule::k_set => TestSettingKind::Set {
                option: option.map(|name| self.verbatim(name).text),
                value,
            },
            _ => return Err(unreadable(line.span)),
        };
        Ok(TestSetting { line, kind })
    }

    fn test_refusal(self, pair: GrammarPair) -> SyntaxResult<TestRefusal> {
        let span = self.span(&pair);
        let mut children = self.children(pair);
        let mut attempt = children.require(Rule::attempt)?.as_str();
        let rule = children.take(Rule::rest_of_line);
        // The transcript quotes the attempt as it is written, except for spaces that end the line.
        if rule.is_none() {
            attempt = attempt.trim_end();
        }
        Ok(TestRefusal {
            attempt: attempt.into(),
            rule: rule.map(|name| self.verbatim(name).text),
            span,
        })
    }
}
