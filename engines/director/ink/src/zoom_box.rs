//! `zoomBox`: dotted outlines that travel from one rectangle to another.

use greenroom_core::Picture;
use greenroom_gfx::Rect;
use serde::{Deserialize, Serialize};

const STEPS: u32 = 15;
/// How many outlines show at once.
const TAIL: u32 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ZoomBox {
    from: Rect,
    to: Rect,
    ticks_per_step: u32,
    elapsed: u32,
}

impl ZoomBox {
    pub fn new(from: Rect, to: Rect, ticks_per_step: u32) -> Self {
        Self { from, to, ticks_per_step, elapsed: 0 }
    }

    fn step(&self) -> u32 {
        self.elapsed / self.ticks_per_step.clamp(1, 600)
    }

    /// False once it is over.
    pub fn advance(&mut self) -> bool {
        self.elapsed = self.elapsed.saturating_add(1);
        self.step() < STEPS + TAIL
    }

    pub fn draw(&self, picture: &mut Picture) {
        let (from, to, width) = (self.from, self.to, picture.width());
        let stage = Rect::new(0, 0, width as i32, picture.height() as i32);
        for step in self.step().saturating_sub(TAIL - 1)..=self.step().min(STEPS) {
            let edge = |from: i32, to: i32| {
                (i64::from(from) + (i64::from(to) - i64::from(from)) * i64::from(step) / i64::from(STEPS))
                    as i32
            };
            let outline = Rect::new(
                edge(from.left, to.left),
                edge(from.top, to.top),
                edge(from.right, to.right),
                edge(from.bottom, to.bottom),
            );
            let (seen, hole) = (outline.intersection(stage), outline.inset(1, 1));
            for y in seen.top..seen.bottom {
                let is_pierced = !hole.is_empty() && (hole.top..hole.bottom).contains(&y);
                let gap = if is_pierced { hole.left..hole.right } else { seen.right..seen.right };
                let sides = (seen.left..gap.start.min(seen.right)).chain(gap.end.max(seen.left)..seen.right);
                for x in sides.filter(|&x| (x + y) % 2 == 0) {
                    let [r, g, b, _] = &mut picture.pixels_mut()[y as usize * width + x as usize];
                    [*r, *g, *b] = [!*r, !*g, !*b];
                }
            }
        }
    }
}
