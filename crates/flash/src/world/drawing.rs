//! What a script draws in a clip.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::format::shape::{Paint, Part, Pen, Shape, Step};
use crate::limits;
use crate::units::{Bounds, Spot};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Drawing {
    pub shape: Arc<Shape>,
    at: Spot,
    line: Option<(Paint, Pen)>,
    /// The parts that are being added to, and where the fill's outline began.
    fill_part: Option<(usize, Spot)>,
    line_part: Option<usize>,
    steps: usize,
}

impl Drawing {
    fn begin_part(&mut self, paint: Paint, pen: Option<Pen>) -> Option<usize> {
        self.steps = self.steps.saturating_add(1);
        (self.steps < limits::DRAWN_STEPS).then(|| {
            let parts = &mut Arc::make_mut(&mut self.shape).parts;
            parts.push(Part { paint, pen, path: vec![Step::Move(self.at)], abuts: false });
            parts.len() - 1
        })
    }

    fn close_fill(&mut self) {
        if let Some((_, start)) = self.fill_part.filter(|(_, start)| *start != self.at) {
            self.add(Step::Line(start));
        }
    }

    /// Ends any fill that is under way.
    pub fn set_fill(&mut self, paint: Option<Paint>) {
        self.close_fill();
        (self.fill_part, self.line_part) =
            (paint.and_then(|paint| self.begin_part(paint, None)).map(|part| (part, self.at)), None);
    }

    pub fn set_line(&mut self, line: Option<(Paint, Pen)>) {
        (self.line, self.line_part) = (line, None);
    }

    pub fn set_line_paint(&mut self, paint: Paint) {
        let line = self.line.take().map(|(_, pen)| (paint, pen));
        self.set_line(line);
    }

    /// False if there is no room for it.
    pub fn add(&mut self, step: Step) -> bool {
        self.steps = self.steps.saturating_add(1);
        if self.steps >= limits::DRAWN_STEPS {
            return false;
        }
        let is_drawn = !matches!(step, Step::Move(_));
        if let Some((paint, pen)) = self.line.clone().filter(|_| is_drawn && self.line_part.is_none()) {
            self.line_part = self.begin_part(paint, Some(pen));
        }
        let shape = Arc::make_mut(&mut self.shape);
        for index in self.fill_part.map(|(part, _)| part).into_iter().chain(self.line_part) {
            shape.parts.get_mut(index).into_iter().for_each(|part| part.path.push(step));
        }
        if is_drawn {
            let reach = self.line.as_ref().map_or(0, |(_, pen)| i32::from(pen.width) / 2);
            let bounds = Bounds::at(self.at).union(step.bounds()).grown(reach);
            shape.bounds = Some(shape.bounds.map_or(bounds, |before| before.union(bounds)));
        } else if let Some((_, start)) = &mut self.fill_part {
            *start = step.end();
        }
        self.at = step.end();
        true
    }
}
