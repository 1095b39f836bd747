//! A timeline as a grid of frames by channels.

use eframe::egui::{self, Align2, Color32, FontId, Rect, RichText, pos2, vec2};
use greenroom_player::Timeline;

use crate::theme;

const FRAME_WIDTH: f32 = 16.0;
const ROW_HEIGHT: f32 = 16.0;
const NAMES_WIDTH: f32 = 76.0;
/// Markers, then frame numbers.
const RULER_HEIGHT: f32 = 2.0 * ROW_HEIGHT;

#[derive(Default)]
pub(super) struct Score {
    /// The frame that was last scrolled to.
    followed: u32,
}

impl Score {
    pub(super) fn show(&mut self, ui: &mut egui::Ui, timeline: &Timeline) {
        ui.horizontal(|ui| {
            ui.label(format!("Score: frame {} of {}", timeline.current_frame, timeline.frame_count));
            ui.label(RichText::new("• puppet").size(12.0).color(theme::AMBER));
        });
        let cells =
            vec2(timeline.frame_count as f32 * FRAME_WIDTH, timeline.tracks.len() as f32 * ROW_HEIGHT);
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let size = cells + vec2(NAMES_WIDTH, RULER_HEIGHT);
            let (whole, response) = ui.allocate_exact_size(size, egui::Sense::hover());
            let grid =
                Grid { timeline, origin: whole.min + vec2(NAMES_WIDTH, RULER_HEIGHT), seen: ui.clip_rect() };
            if std::mem::replace(&mut self.followed, timeline.current_frame) != timeline.current_frame {
                let left = grid.left(timeline.current_frame);
                let place = Rect::from_x_y_ranges(
                    left - NAMES_WIDTH - 32.0..=left + 48.0,
                    grid.seen.shrink(20.0).y_range(),
                );
                ui.scroll_to_rect_animation(place, None, egui::style::ScrollAnimation::none());
            }
            grid.paint_spans(ui.painter());
            grid.paint_edges(ui.painter());
            if let Some(text) = response.hover_pos().and_then(|place| grid.describe(place)) {
                response.on_hover_text_at_pointer(text);
            }
        });
    }
}

struct Grid<'a> {
    timeline: &'a Timeline,
    /// The corner of the first track's first frame.
    origin: egui::Pos2,
    seen: Rect,
}

fn write(painter: &egui::Painter, place: egui::Pos2, text: &str, colour: Color32) {
    painter.text(
        place + vec2(3.0, ROW_HEIGHT / 2.0),
        Align2::LEFT_CENTER,
        theme::plain(text),
        FontId::proportional(11.0),
        colour,
    );
}

impl Grid<'_> {
    fn left(&self, frame: u32) -> f32 {
        self.origin.x + (frame as f32 - 1.0) * FRAME_WIDTH
    }

    fn frame_at(&self, x: f32) -> u32 {
        ((x - self.origin.x) / FRAME_WIDTH) as u32 + 1
    }

    /// Those in sight, each with its top.
    fn tracks(&self) -> impl Iterator<Item = (f32, &greenroom_player::Track)> {
        let tracks = self.timeline.tracks.iter().enumerate();
        let placed = tracks.map(|(row, track)| (self.origin.y + row as f32 * ROW_HEIGHT, track));
        placed.filter(|(top, _)| (self.seen.top()..self.seen.bottom()).contains(top))
    }

    fn paint_spans(&self, painter: &egui::Painter) {
        for (top, track) in self.tracks() {
            let rows = top..=top + ROW_HEIGHT - 1.0;
            painter.rect_filled(Rect::from_x_y_ranges(self.seen.x_range(), rows.clone()), 0, theme::GROUND);
            let fill =
                if track.is_puppet { Color32::from_rgb(104, 82, 40) } else { Color32::from_rgb(44, 92, 66) };
            for span in &track.spans {
                let across = self.left(span.first_frame)..=self.left(span.last_frame) + FRAME_WIDTH - 1.0;
                let place = Rect::from_x_y_ranges(across, rows.clone());
                if place.intersects(self.seen) {
                    painter.rect_filled(place, 3, fill);
                    let start = pos2(place.left().max(self.seen.left() + NAMES_WIDTH), top);
                    write(&painter.with_clip_rect(place), start, &span.label, theme::TEXT);
                }
            }
        }
    }

    /// The ruler and the names stay in sight.
    fn paint_edges(&self, painter: &egui::Painter) {
        let (seen, timeline) = (self.seen, self.timeline);
        painter.rect_filled(seen.with_max_y(seen.top() + RULER_HEIGHT), 0, theme::PANEL);
        let frames = self.frame_at(seen.left())..=self.frame_at(seen.right()).min(timeline.frame_count);
        for frame in frames.clone().filter(|frame| frame % 5 == 0 || *frame == 1) {
            write(painter, pos2(self.left(frame), seen.top() + ROW_HEIGHT), &frame.to_string(), theme::FAINT);
        }
        for (frame, name) in timeline.markers.iter().filter(|(frame, _)| frames.contains(frame)) {
            let corner = pos2(self.left(*frame), seen.top());
            painter.rect_filled(Rect::from_min_size(corner, vec2(seen.width(), ROW_HEIGHT)), 0, theme::PANEL);
            painter.vline(corner.x, corner.y..=corner.y + RULER_HEIGHT, (1.0, theme::GREEN));
            write(painter, corner, name, theme::GREEN);
        }
        let head = self.left(timeline.current_frame);
        let head =
            Rect::from_x_y_ranges(head..=head + FRAME_WIDTH - 1.0, seen.top() + ROW_HEIGHT..=seen.bottom());
        painter.rect_filled(head, 0, theme::RED.gamma_multiply(0.4));
        painter.rect_filled(seen.with_max_x(seen.left() + NAMES_WIDTH), 0, theme::PANEL);
        let names = painter.with_clip_rect(seen.with_min_y(seen.top() + RULER_HEIGHT));
        for (top, track) in self.tracks() {
            let (mark, colour) = if track.is_puppet { (" •", theme::AMBER) } else { ("", theme::FAINT) };
            write(&names, pos2(seen.left(), top), &format!("{}{mark}", track.name), colour);
        }
    }

    fn describe(&self, place: egui::Pos2) -> Option<String> {
        let (_, track) = self.tracks().find(|&(top, _)| (top..top + ROW_HEIGHT).contains(&place.y))?;
        let frame = self.frame_at(place.x);
        let span = track.spans.iter().find(|span| (span.first_frame..=span.last_frame).contains(&frame))?;
        Some(theme::plain(&format!(
            "{}, frames {} to {}: {}",
            track.name, span.first_frame, span.last_frame, span.label
        )))
    }
}
