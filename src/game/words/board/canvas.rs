//! Text that is put together from parts at given places.

use std::collections::{BTreeMap, HashSet};

/// A column of characters and a line, which grows downwards. Either can be negative.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Spot {
    pub column: i32,
    pub line: i32,
}

#[derive(Default)]
pub struct Canvas {
    /// For each line and column, the text that starts there and its width, which colour may hide.
    lines: BTreeMap<i32, BTreeMap<i32, (String, i32)>>,
    covered: HashSet<Spot>,
}

impl Canvas {
    /// Writes a text from a spot rightwards, unless something is in its way. It says whether it did.
    pub fn write(&mut self, start: Spot, text: String, width: i32) -> bool {
        let spots = (start.column..start.column + width).map(|column| Spot { column, ..start });
        if spots.clone().any(|spot| self.covered.contains(&spot)) {
            return false;
        }
        self.covered.extend(spots);
        let line = self.lines.entry(start.line).or_default();
        line.insert(start.column, (text, width));
        true
    }

    /// Makes a cross of a slanting stroke, where another stroke that slants the other way meets it.
    pub fn cross(&mut self, spot: Spot, stroke: &str) {
        let line = self.lines.get_mut(&spot.line);
        if let Some((text, _)) = line.and_then(|parts| parts.get_mut(&spot.column))
            && ["╱", "╲"].contains(&text.as_str())
            && text != stroke
        {
            *text = "╳".into();
        }
    }

    /// The first column that anything is written in.
    pub fn left_edge(&self) -> i32 {
        let starts = self.lines.values().filter_map(|parts| parts.keys().next());
        starts.copied().min().unwrap_or(0)
    }

    pub fn into_lines(self) -> Vec<String> {
        let left_edge = self.left_edge();
        let numbers = || self.lines.keys().copied();
        let (Some(first), Some(last)) = (numbers().next(), numbers().next_back()) else {
            return Vec::new();
        };

        let mut lines = Vec::new();
        for number in first..=last {
            let mut line = String::new();
            let mut column = left_edge;
            for (&start, (text, width)) in self.lines.get(&number).into_iter().flatten() {
                line += &" ".repeat((start - column) as usize);
                line += text;
                column = start + width;
            }
            lines.push(line.trim_end().into());
        }
        lines
    }
}
