use greenroom_core::{Context, Error, Reader, Result, Rgb};
use greenroom_gfx::Surface;

use crate::cinepak::{Cinepak, stands_alone};
use crate::{Film, Track};

/// Gives any frame of one video track. A frame's picture does not depend on which were asked for before.
#[derive(Debug, Default)]
pub struct Decoder {
    /// With the frame that it has reached.
    codec: Option<(Cinepak, usize)>,
    damage: Option<Error>,
}

impl Decoder {
    /// A damaged frame is drawn as far as it goes; see [`Self::take_damage`].
    pub fn picture(&mut self, film: &Film, track: &Track, frame: usize) -> Result<&Surface<Rgb>> {
        if !track.is_decodable() {
            return Err(Error::unsupported(format!("codec {}", track.codec)));
        }
        let samples = track.samples.get(..=frame).ok_or_else(|| Error::missing(format!("frame {frame}")))?;
        let read = |index: usize| film.data.read(samples[index].offset, samples[index].size.into());
        let running = self.codec.take().filter(|(_, reached)| *reached <= frame);
        let next = running.as_ref().map_or(0, |(_, reached)| reached + 1);
        let is_fresh =
            |&index: &usize| samples[index].is_key && read(index).is_ok_and(|it| stands_alone(&it));
        let (mut codec, first) = match ((next..frame + 1).rfind(is_fresh), running) {
            (None, Some((codec, _))) => (codec, next),
            (key, _) => (Cinepak::new(track.size)?, key.unwrap_or(0)),
        };
        for (index, sample) in samples.iter().enumerate().skip(first) {
            let decoded = read(index).and_then(|bytes| {
                codec.decode(Reader::big(&bytes).with_origin(sample.offset), track.palette.as_deref())
            });
            if let Err(error) = decoded.within(|| format!("frame {}", index + 1)) {
                self.damage.get_or_insert(error);
            }
        }
        Ok(&self.codec.insert((codec, frame)).0.picture)
    }

    /// The first fault that was met since the last call.
    pub fn take_damage(&mut self) -> Option<Error> {
        self.damage.take()
    }
}
