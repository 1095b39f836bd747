//! The score, for the inspector.

use greenroom_core::{Span, Timeline, Track};

use super::movies::Movie;
use crate::format::MemberRef;

impl Movie {
    pub fn timeline(&self) -> Timeline {
        let movie = self.cast.movie();
        let decode = |name: &[u8]| movie.config.platform.decode(name);
        let effects = ["Script", "Sound 1", "Sound 2"].map(|name| (name.to_owned(), false));
        let sprites = self.channels.iter().map(|(sprite, channel)| (sprite.0.to_string(), channel.puppet));
        let mut tracks: Vec<_> = effects
            .into_iter()
            .chain(sprites)
            .map(|(name, is_puppet)| Track { name, is_puppet, spans: Vec::new() })
            .collect();
        let mut before: Vec<Option<MemberRef>> = vec![None; tracks.len()];
        for (number, frame) in (1..).zip(movie.score.frames()) {
            let members = [frame.script]
                .into_iter()
                .chain(frame.sounds)
                .chain(frame.cells.iter().map(|cell| cell.member));
            for ((track, before), member) in tracks.iter_mut().zip(&mut before).zip(members) {
                match (std::mem::replace(before, member) == member, track.spans.last_mut(), member) {
                    (_, _, None) => {}
                    (true, Some(span), _) => span.last_frame = number,
                    (.., Some(slot)) => {
                        let name = self
                            .cast
                            .member(slot)
                            .map(|member| decode(&member.name))
                            .filter(|name| !name.is_empty());
                        track.spans.push(Span {
                            first_frame: number,
                            last_frame: number,
                            label: name.unwrap_or_else(|| slot.number.to_string()),
                        });
                    }
                }
            }
        }
        tracks.retain(|track| track.is_puppet || !track.spans.is_empty());
        let markers = movie.labels.iter().map(|label| (label.frame, decode(&label.name))).collect();
        Timeline {
            frame_count: movie.score.frame_count(),
            current_frame: self.playhead.frame,
            markers,
            tracks,
        }
    }
}
