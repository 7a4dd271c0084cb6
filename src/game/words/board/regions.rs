//! How regions show in text: as signs in empty cells, as borders between cells, or as signs
//! along the edge.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::position_of;
use crate::game::data::{BoardView, RegionView};
use crate::game::words::{Narrator, spaced};
use crate::model::{Offset, RegionLook, Seat};

/// The signs of shaded regions, which are given out in turn.
const SHADINGS: [char; 4] = [':', ',', '\'', ';'];

/// The signs along the edge for the regions of each seat in turn. Any other has the first.
const EDGINGS: [char; 6] = ['=', '~', '^', '%', '&', '@'];

/// What lies between a cell and the next.
#[derive(Clone, Copy)]
pub struct Border {
    pub inside: Offset,
    pub outside: Offset,
    pub is_water: bool,
}

#[derive(Default)]
pub struct RegionSigns {
    /// The sign that each cell shows while it is empty.
    pub signs: HashMap<Offset, char>,
    pub borders: Vec<Border>,
    /// The places just off the board that are along an edged region, with its owner.
    pub edges: BTreeMap<Offset, Option<Seat>>,
    /// What each sign stands for.
    pub legend: Vec<(char, String)>,
}

impl RegionSigns {
    pub fn of(board: &BoardView, narrator: &Narrator) -> RegionSigns {
        let cells = board.cells.iter();
        let positions: HashMap<&str, Offset> = cells
            .map(|cell| (cell.name.as_str(), position_of(board, cell.centre)))
            .collect();
        let on_board: HashSet<Offset> = positions.values().copied().collect();

        let mut found = RegionSigns::default();
        let mut edge_claims = BTreeMap::new();
        for region in &board.regions {
            let names = region.cells.iter();
            let inside: Vec<Offset> = names.map(|name| positions[name.as_str()]).collect();
            match region.look {
                _ if region.side.is_some() => {
                    found.add_borders(board, region, &inside, &on_board);
                }
                RegionLook::Walled | RegionLook::Moated => {
                    found.add_borders(board, region, &inside, &on_board);
                }
                RegionLook::Edged => {
                    let whose = region
                        .owner
                        .map(|seat| format!("{}'s ", narrator.seat(seat)));
                    let name = whose.unwrap_or_default() + &spaced(&region.name);
                    found.legend.push((edging(region.owner), name));
                    for [_, outside] in crossings(board, region, &inside) {
                        if !on_board.contains(&outside) {
                            let claims: &mut Vec<_> = edge_claims.entry(outside).or_default();
                            claims.push(region.owner);
                        }
                    }
                }
                RegionLook::Crossed => found.add_signs(region, &inside, Some('×')),
                RegionLook::Dotted => found.add_signs(region, &inside, Some('*')),
                RegionLook::Shaded => found.add_signs(region, &inside, None),
            }
        }
        for (place, claims) in edge_claims {
            found
                .edges
                .extend(strongest(&claims).map(|owner| (place, owner)));
        }
        found
    }

    /// The parts of one region have one sign, whoever's they are.
    fn add_signs(&mut self, region: &RegionView, inside: &[Offset], own_sign: Option<char>) {
        let name = spaced(&region.name);
        let known = self.legend.iter().find(|(_, known)| *known == name);
        let sign = if let Some(&(sign, _)) = known {
            sign
        } else {
            let shaded = self.legend.iter().filter(|(it, _)| SHADINGS.contains(it));
            let sign = own_sign.unwrap_or(SHADINGS[shaded.count() % SHADINGS.len()]);
            self.legend.push((sign, name));
            sign
        };
        self.signs.extend(inside.iter().map(|&cell| (cell, sign)));
    }

    fn add_borders(
        &mut self,
        board: &BoardView,
        region: &RegionView,
        inside: &[Offset],
        on_board: &HashSet<Offset>,
    ) {
        let is_water = region.look == RegionLook::Moated;
        for [inside, outside] in crossings(board, region, inside) {
            if region.side.is_some() || on_board.contains(&outside) {
                self.borders.push(Border {
                    inside,
                    outside,
                    is_water,
                });
            }
        }
    }
}

/// The sign of an edged region that has that owner.
pub fn edging(owner: Option<Seat>) -> char {
    EDGINGS[owner.map_or(0, Seat::index) % EDGINGS.len()]
}

/// Each step through a side of a region: its own side if it has one, or else any that leaves it.
fn crossings(board: &BoardView, region: &RegionView, inside: &[Offset]) -> Vec<[Offset; 2]> {
    if let Some(side) = region.side {
        let step = position_of(board, side);
        return inside.iter().map(|&cell| [cell, cell.plus(step)]).collect();
    }
    let members: HashSet<&Offset> = inside.iter().collect();
    let mut crossings = Vec::new();
    for step in board.tiling.steps(board.tiling.side_directions()) {
        let steps = inside.iter().map(|&cell| [cell, cell.plus(step)]);
        crossings.extend(steps.filter(|[_, next]| !members.contains(next)));
    }
    crossings
}

/// The owner that has more of some claims than any other. A corner between two edges has none.
fn strongest(claims: &[Option<Seat>]) -> Option<Option<Seat>> {
    let strength = |owner| claims.iter().filter(|&&claim| claim == owner).count();
    let mut owners = claims.iter().copied();
    owners.find(|&owner| 2 * strength(owner) > claims.len())
}
