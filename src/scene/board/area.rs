//! Sets of cells, by their indices in a layout.

use std::collections::{BTreeSet, HashSet};

use houserules::view::RegionView;

use super::layout::Layout;

pub type Area = BTreeSet<usize>;

pub fn area_of(layout: &Layout, region: &RegionView) -> Area {
    let names: HashSet<&String> = region.cells.iter().collect();
    let is_inside = |&index: &usize| names.contains(&layout.sites[index].cell.name);
    (0..layout.sites.len()).filter(is_inside).collect()
}

/// Splits an area into the parts whose cells are joined side to side.
pub fn connected_parts(layout: &Layout, mut area: Area) -> Vec<Area> {
    let mut parts = Vec::new();
    while let Some(first) = area.pop_first() {
        let mut part = Area::new();
        let mut reached = vec![first];
        while let Some(index) = reached.pop() {
            part.insert(index);
            for &neighbour in layout.sites[index].neighbours.iter().flatten() {
                if area.remove(&neighbour) {
                    reached.push(neighbour);
                }
            }
        }
        parts.push(part);
    }
    parts
}

/// The sides between an area and whatever is outside it, each with the index of its cell.
pub fn boundary(layout: &Layout, area: &Area) -> Vec<(usize, usize)> {
    let mut sides = Vec::new();
    for &index in area {
        for (side, neighbour) in layout.sites[index].neighbours.iter().enumerate() {
            if neighbour.is_none_or(|neighbour| !area.contains(&neighbour)) {
                sides.push((index, side));
            }
        }
    }
    sides
}
