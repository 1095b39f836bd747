use crate::Rect;

/// More rectangles than this cost more to keep apart than to redraw together.
const MOST_RECTS: usize = 32;

/// The parts of a picture that must be drawn again, as a few rectangles that do not overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Damage {
    rects: Vec<Rect>,
}

impl Damage {
    pub fn add(&mut self, mut area: Rect) {
        if area.is_empty() || self.rects.iter().any(|rect| rect.encloses(area)) {
            return;
        }
        loop {
            let overlapping = self.rects.iter().position(|rect| rect.meets(area));
            let waste = |&index: &usize| self.rects[index].union(area).area() - self.rects[index].area();
            let cheapest =
                || (0..self.rects.len()).min_by_key(waste).filter(|_| self.rects.len() >= MOST_RECTS);
            match overlapping.or_else(cheapest) {
                Some(index) => area = area.union(self.rects.swap_remove(index)),
                None => return self.rects.push(area),
            }
        }
    }

    pub fn rects(&self) -> &[Rect] {
        &self.rects
    }

    pub fn bounds(&self) -> Rect {
        self.rects.iter().copied().fold(Rect::default(), Rect::union)
    }

    pub fn clear(&mut self) {
        self.rects.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Point;

    #[test]
    fn all_that_was_added_is_covered_exactly_once() {
        let added: Vec<_> =
            (0..200).map(|n| Rect::sized(Point::new(n * 37 % 601, n * 91 % 457), 9, 7)).collect();
        let mut damage = Damage::default();
        added.iter().for_each(|&rect| damage.add(rect));
        assert!((2..=MOST_RECTS).contains(&damage.rects().len()));
        for rect in added {
            let met: Vec<_> = damage.rects().iter().filter(|kept| kept.meets(rect)).collect();
            assert!(matches!(met[..], [kept] if kept.encloses(rect)));
        }
    }
}
