//! Points that are joined by lines. On such a board, every step and slide keeps to a line.

use std::collections::VecDeque;
use std::sync::OnceLock;

use super::{Board, Offset};
use crate::model::Cell;

/// The way on from a point along one line.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Exit {
    /// The step to a touching cell that is nearest to how the line is drawn.
    step: Offset,
    line: usize,
    /// The point's place in the line.
    place: usize,
    /// 1 towards the end of the line, and -1 towards its start.
    sense: isize,
}

#[derive(Debug)]
struct Line {
    points: Vec<Cell>,
    /// Whether the last point is joined to the first.
    is_closed: bool,
}

#[derive(Debug)]
pub struct Lines {
    lines: Vec<Line>,
    /// For each square, the ways on from it.
    exits: Vec<Vec<Exit>>,
    /// For each square, the fewest steps to each other. A row is worked out when it is needed.
    distances: Vec<OnceLock<Vec<i32>>>,
}

impl PartialEq for Lines {
    fn eq(&self, other: &Lines) -> bool {
        self.links().eq(other.links())
    }
}

impl Line {
    /// The point that is so many places on from one, if the line goes that far.
    fn point_at(&self, place: usize, places_on: isize) -> Option<Cell> {
        let mut place = place as isize + places_on;
        if self.is_closed {
            place = place.rem_euclid(self.points.len() as isize);
        }
        self.points.get(usize::try_from(place).ok()?).copied()
    }
}

impl Lines {
    /// Each of `paths` has a line's points in order. One that ends where it starts is a loop.
    pub fn new(board: &Board, paths: Vec<Vec<Cell>>) -> Lines {
        let mut lines = Vec::new();
        for mut points in paths {
            let is_closed = points.first() == points.last();
            if is_closed {
                points.pop();
            }
            lines.push(Line { points, is_closed });
        }

        let mut exits = vec![Vec::new(); board.square_count()];
        for (index, line) in lines.iter().enumerate() {
            for (place, &point) in line.points.iter().enumerate() {
                for sense in [1, -1] {
                    let Some(next) = line.point_at(place, sense) else {
                        continue;
                    };
                    let leap = board.position(next).minus(board.position(point));
                    exits[point.index()].push(Exit {
                        step: board.tiling.nearest_step(leap),
                        line: index,
                        place,
                        sense,
                    });
                }
            }
        }
        Lines {
            lines,
            exits,
            distances: vec![OnceLock::new(); board.square_count()],
        }
    }

    /// Each two points that follow one another on a line.
    pub fn links(&self) -> impl Iterator<Item = [Cell; 2]> {
        self.lines.iter().flat_map(|line| {
            let points = line.points.iter().enumerate();
            points.filter_map(|(place, &point)| Some([point, line.point_at(place, 1)?]))
        })
    }

    /// The points after an exit's own, to the end of its line or until that comes back.
    fn onward(&self, exit: Exit) -> impl Iterator<Item = Cell> {
        let line = &self.lines[exit.line];
        let places = 1..line.points.len() as isize;
        let points =
            places.map_while(move |places_on| line.point_at(exit.place, places_on * exit.sense));
        points.take_while(move |&point| point != line.points[exit.place])
    }

    /// For each line that leaves a point by `step`, every `length`th point along it, however it
    /// then bends.
    pub fn rays(&self, from: Cell, step: Offset, length: usize) -> Vec<Vec<Cell>> {
        let mut rays = Vec::new();
        for &exit in &self.exits[from.index()] {
            if exit.step == step {
                let landings = self.onward(exit).skip(length - 1).step_by(length);
                rays.push(landings.collect());
            }
        }
        rays
    }

    /// The points between two that share a line, for each way along one.
    pub fn ways_between(&self, from: Cell, to: Cell) -> impl Iterator<Item = Vec<Cell>> {
        self.exits[from.index()].iter().filter_map(move |&exit| {
            let passed = self.onward(exit).position(|point| point == to)?;
            Some(self.onward(exit).take(passed).collect())
        })
    }

    /// The fewest steps along lines from one point to another.
    pub fn distance(&self, from: Cell, to: Cell) -> i32 {
        let distances = self.distances[from.index()].get_or_init(|| self.distances_from(from));
        distances[to.index()]
    }

    fn distances_from(&self, start: Cell) -> Vec<i32> {
        let mut distances = vec![Board::FAR; self.exits.len()];
        distances[start.index()] = 0;
        let mut queue = VecDeque::from([start]);
        while let Some(point) = queue.pop_front() {
            for &exit in &self.exits[point.index()] {
                if let Some(next) = self.onward(exit).next()
                    && distances[next.index()] == Board::FAR
                {
                    distances[next.index()] = distances[point.index()] + 1;
                    queue.push_back(next);
                }
            }
        }
        distances
    }
}
