//! Builds parameters and types from pairs, as in `(from: cell in mine, count = 1): set of card`.

use super::pairs::{GrammarPair, PairChildren, SyntaxResult, TreeBuilder};
use super::{Annotation, Container, ParameterDecl, Rule};

impl TreeBuilder<'_> {
    /// Takes a list of parameters in brackets. A list that is left out is empty.
    pub fn parameters(self, children: &mut PairChildren) -> SyntaxResult<Vec<ParameterDecl>> {
        let Some(list) = children.take(Rule::parameters) else {
            return Ok(Vec::new());
        };
        let mut list = self.children(list);
        list.build_all(Rule::parameter, &|pair| self.parameter(pair))
    }

    fn parameter(self, pair: GrammarPair) -> SyntaxResult<ParameterDecl> {
        let children = &mut self.children(pair);
        Ok(ParameterDecl {
            name: self.name(children)?,
            annotation: self.annotation(children)?,
            value: self.clause(children, Rule::start)?,
            range: self.optional_expression(children)?,
            guard: self.guard(children)?,
        })
    }

    /// Takes the type after a colon, if there is one.
    pub fn annotation(self, children: &mut PairChildren) -> SyntaxResult<Option<Annotation>> {
        let Some(annotation) = children.take(Rule::annotation) else {
            return Ok(None);
        };
        let mut words = self.children(annotation);
        let name = self.name(&mut words)?;
        let optional = words.has(Rule::p_question);
        let containers = words
            .take_remaining()
            .iter()
            .filter_map(container_named)
            .collect();
        Ok(Some(Annotation {
            containers,
            name,
            optional,
        }))
    }
}

fn container_named(word: &GrammarPair) -> Option<Container> {
    match word.as_rule() {
        Rule::k_set => Some(Container::Set),
        Rule::k_list => Some(Container::List),
        Rule::k_zone => Some(Container::Zone),
        _ => None,
    }
}
