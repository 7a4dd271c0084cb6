//! Builds `test` blocks from pairs.

use super::pairs::{GrammarPair, PairChildren, SyntaxResult, TreeBuilder, unreadable};
use super::{ExpectedMoves, Rule, TestDecl, TestRefusal, TestSetting, TestSettingKind, TestStep};

impl TreeBuilder<'_> {
    /// Takes the title, the settings and the steps of a test.
    pub fn test(self, children: &mut PairChildren) -> SyntaxResult<TestDecl> {
        let title = self.next_quoted(children)?.text;
        let settings = children.build_all(Rule::setting, &|pair| self.test_setting(pair))?;

        let mut steps = Vec::new();
        for pair in children.take_remaining() {
            if !matches!(
                pair.as_rule(),
                Rule::k_test | Rule::p_open_brace | Rule::p_close_brace
            ) {
                steps.push(self.test_step(pair)?);
            }
        }
        Ok(TestDecl {
            title,
            settings,
            steps,
            errors: Vec::new(),
        })
    }

    /// Builds a step of any kind.
    pub fn test_step(self, pair: GrammarPair) -> SyntaxResult<TestStep> {
        match pair.as_rule() {
            Rule::expect => Ok(TestStep::Expect(self.inner_expression(pair)?)),
            Rule::move_list | Rule::move_count => {
                let span = self.span(&pair);
                Ok(TestStep::ExpectMoves(self.expected_moves(pair)?, span))
            }
            Rule::given => {
                let statement = self.children(pair).require(Rule::statement)?;
                Ok(TestStep::Given(self.statement(statement)?))
            }
            Rule::refusal => Ok(TestStep::Refuse(self.test_refusal(pair)?)),
            Rule::moves => Ok(TestStep::Moves(self.verbatim(pair))),
            _ => Err(unreadable(self.span(&pair))),
        }
    }

    /// Builds a line that sets a test's game up.
    pub fn test_setting(self, pair: GrammarPair) -> SyntaxResult<TestSetting> {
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

    fn expected_moves(self, pair: GrammarPair) -> SyntaxResult<ExpectedMoves> {
        let mut children = self.children(pair);
        if let Some(number) = children.take(Rule::number) {
            // Digits fail to parse only if there are too many, and no game has that many moves.
            let count = number.as_str().parse().unwrap_or(usize::MAX);
            return Ok(ExpectedMoves::Count(count));
        }
        let moves = children.require(Rule::rest_of_line)?.as_str().split(';');
        let moves = moves.map(str::trim).filter(|text| !text.is_empty());
        Ok(ExpectedMoves::List(moves.map(String::from).collect()))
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
