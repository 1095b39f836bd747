//! A hierarchy of boxes, to find what a ray meets.

use crate::solids::{Solid, least, most, span};
use crate::vector::Vector;

struct Branch {
    bounds: [Vector; 2],
    /// The solid of a leaf; otherwise the first of two branches.
    index: usize,
    is_leaf: bool,
}

pub struct Tree {
    pub solids: Vec<Solid>,
    branches: Vec<Branch>,
}

fn joined(a: [Vector; 2], b: [Vector; 2]) -> [Vector; 2] {
    [a[0].zip(b[0], least), a[1].zip(b[1], most)]
}

/// The surface of the box around the first solid, the first two, and so on.
fn growing_areas<'a>(solids: impl Iterator<Item = &'a Solid>) -> Vec<f32> {
    let areas = solids.scan(None, |all: &mut Option<_>, solid| {
        let [low, high] = *all.insert(joined(all.unwrap_or(solid.bounds), solid.bounds));
        let size = high - low;
        Some(size.x * size.y + size.y * size.z + size.z * size.x)
    });
    areas.collect()
}

fn sort_along(solids: &mut [Solid], axis: usize) {
    let middle = |solid: &Solid| (solid.bounds[0] + solid.bounds[1]).parts()[axis];
    solids.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
}

fn grow(solids: &mut [Solid], first: usize, branches: &mut Vec<Branch>) -> Branch {
    let (bounds, count) =
        (solids.iter().fold(solids[0].bounds, |all, solid| joined(all, solid.bounds)), solids.len());
    if count == 1 {
        return Branch { bounds, index: first, is_leaf: true };
    }
    let mut best = (f32::MAX, 0, 1);
    for axis in 0..3 {
        sort_along(solids, axis);
        let (before, after) = (growing_areas(solids.iter()), growing_areas(solids.iter().rev()));
        for cut in 1..count {
            let cost = before[cut - 1] * cut as f32 + after[count - cut - 1] * (count - cut) as f32;
            best = if cost < best.0 { (cost, axis, cut) } else { best };
        }
    }
    sort_along(solids, best.1);
    let (low, high) = solids.split_at_mut(best.2);
    let pair = [grow(low, first, branches), grow(high, first + best.2, branches)];
    branches.extend(pair);
    Branch { bounds, index: branches.len() - 2, is_leaf: false }
}

impl Tree {
    pub fn new(mut solids: Vec<Solid>) -> Self {
        let mut branches = Vec::new();
        let root = grow(&mut solids, 0, &mut branches);
        branches.push(root);
        Self { solids, branches }
    }

    /// The nearest solid within `limit` and its distance; with `ANY`, whichever is found first.
    pub fn meet<const ANY: bool>(&self, from: Vector, along: Vector, mut limit: f32) -> Option<(usize, f32)> {
        let (over, mut found) = (along.map(f32::recip), None);
        let (mut waiting, mut count, mut next) = ([0u16; 64], 0, self.branches.len() - 1);
        loop {
            let Branch { index, is_leaf, .. } = self.branches[next];
            if !is_leaf {
                let (a, b) = (
                    span(self.branches[index].bounds, from, over),
                    span(self.branches[index + 1].bounds, from, over),
                );
                let crosses = |(enter, leave): (f32, f32)| most(enter, 0.0) <= least(leave, limit);
                let (crosses_a, crosses_b) = (crosses(a), crosses(b));
                if crosses_a && crosses_b {
                    next = index + usize::from(b.0 < a.0);
                    waiting[count] = (index + usize::from(b.0 >= a.0)) as u16;
                    count += 1;
                    continue;
                } else if crosses_a || crosses_b {
                    next = index + usize::from(crosses_b);
                    continue;
                }
            } else if let Some(distance) =
                self.solids[index].distance(from, along).filter(|&distance| distance < limit)
            {
                (found, limit) = (Some((index, distance)), distance);
            }
            if count == 0 || (ANY && found.is_some()) {
                return found;
            }
            count -= 1;
            next = waiting[count].into();
        }
    }
}
