//! Builds a board from pairs: the words before its `{`, its drawing and its clauses.

use super::looks::look_named;
use super::pairs::{GrammarPair, PairChildren, SyntaxResult, TreeBuilder};
use super::{BoardClause, BoardClauseKind, BoardDecl, DrawnSymbol, Name, Rule};
use crate::model::{BoardLook, Problem, Tiling, did_you_mean};

/// The words that can start something that is said of a board.
const TRAIT_WORDS: [&str; 4] = ["hex", "wraps", "with", "looks"];

const TRAITS_HINT: &str = "before its `{`, a board can have `hex`, `hex columns`, \
                           `wraps sideways`, `with piles` and `looks points`";

const WRAPS_HINT: &str = "write `wraps sideways`, `wraps forward`, or `wraps around` for both";

const OTHER_SHAPES_HINT: &str = "for any other shape, draw a `.` for each cell, and join those \
                                 that touch with `line a1 b1 c1` or `link b2 a1 c1`";

impl TreeBuilder<'_> {
    pub fn board(self, children: &mut PairChildren) -> SyntaxResult<BoardDecl> {
        let words = children.take_all(Rule::word).into_iter();
        let words: Vec<Name> = words.map(|word| self.verbatim(word)).collect();
        let mut board = BoardDecl::default();
        let mut unread = &words[..];
        while let [first, rest @ ..] = unread {
            unread = read_trait(&mut board, first, rest)?;
        }

        for row in children.take_all(Rule::row) {
            board.rows.push(self.board_row(row));
        }
        board.clauses = children.build_all(Rule::board_clause, &|pair| self.board_clause(pair))?;
        Ok(board)
    }

    fn board_row(self, row: GrammarPair) -> Vec<DrawnSymbol> {
        let text = row.get_input();
        let row_start = row.as_span().start();
        let mut counted_to = text[..row_start].rfind('\n').map_or(0, |end| end + 1);
        let mut indent = 0;
        let mut tabs = 0;

        let mut symbols = Vec::new();
        for square in row.into_inner() {
            let start = square.as_span().start();
            let passed = &text[counted_to..start];
            indent += passed.chars().count() as i32;
            tabs += passed.matches('\t').count() as i32;
            counted_to = start;

            // The grammar makes each square exactly one character.
            for symbol in square.as_str().chars() {
                symbols.push(DrawnSymbol {
                    symbol,
                    span: self.span(&square),
                    indent,
                    tabs,
                });
            }
        }
        symbols
    }

    fn board_clause(self, pair: GrammarPair) -> SyntaxResult<BoardClause> {
        let mut children = self.children(pair);
        let word = self.verbatim(children.require(Rule::clause_word)?);
        let kind = match word.text.as_str() {
            "names" => BoardClauseKind::Names,
            "columns" => BoardClauseKind::Columns,
            "rows" => BoardClauseKind::Rows,
            "pile" => BoardClauseKind::Pile,
            "link" | "links" => BoardClauseKind::Link,
            _ => BoardClauseKind::Line,
        };
        let labels = children.take_all(Rule::cell_label).into_iter();
        let labels: Vec<Name> = labels.map(|label| self.verbatim(label)).collect();
        let last = labels.last().unwrap_or(&word);
        Ok(BoardClause {
            kind,
            span: word.span.to(last.span),
            labels,
        })
    }
}

/// Reads one thing that is said of a board, and gives the words that are left.
fn read_trait<'w>(
    board: &mut BoardDecl,
    first: &Name,
    rest: &'w [Name],
) -> SyntaxResult<&'w [Name]> {
    let second = rest.first();
    match (first.text.as_str(), second.map(|word| word.text.as_str())) {
        ("hex", Some("columns")) => board.tiling = Tiling::HexColumns,
        ("hex", Some("rows")) => board.tiling = Tiling::HexRows,
        ("hex", _) => {
            board.tiling = Tiling::HexRows;
            return Ok(rest);
        }
        ("wraps", Some("sideways")) => board.wraps.sideways = true,
        ("wraps", Some("forward")) => board.wraps.forward = true,
        ("wraps", Some("around")) => {
            board.wraps.sideways = true;
            board.wraps.forward = true;
        }
        ("wraps", _) => {
            let span = second.unwrap_or(first).span;
            return Err(Problem::at(span, "say which edges are joined").hint(WRAPS_HINT));
        }
        ("with", Some("piles")) => board.has_piles = true,
        ("looks", _) => {
            let word = second.unwrap_or(first);
            board.look = Some(look_named(word, "a board", BoardLook::WORDS)?);
        }
        ("triangles" | "triangular" | "graph", _) => {
            let message = "a board is drawn on squares or on hexagons";
            return Err(Problem::at(first.span, message).hint(OTHER_SHAPES_HINT));
        }
        (unknown, _) => {
            let message = format!("`{unknown}` says nothing about a board here");
            let close = did_you_mean(unknown, TRAIT_WORDS.into_iter().filter(|&it| it != unknown));
            return Err(Problem::at(first.span, message)
                .hint(TRAITS_HINT)
                .maybe_hint(close));
        }
    }
    Ok(&rest[1..])
}
