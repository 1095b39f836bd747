//! Sounds, stored or linked.

use std::sync::{Arc, LazyLock};

use greenroom_audio::Clip;
use greenroom_core::Result;
use serde_json::json;

use crate::assets::AssetId;
use crate::format::lingo::Name;
use crate::format::{CuePoint, Member, MemberKind, MemberRef, Movie, is_swa};
use crate::lingo::terms::{Items, Table};
use crate::lingo::values::Text;
use crate::members::{Kind, Media, MemberTerms, record_rows};
use crate::world::Playback;
use crate::world::cast::Edit;
use crate::world::sound::{Entry, Source, milliseconds};

pub struct Sound;

pub fn clip(playback: &mut Playback, slot: MemberRef) -> Arc<Clip> {
    playback.sound_entry(slot).and_then(|entry| entry.clip(&mut playback.assets)).unwrap_or_default()
}

fn cue_points(playback: &mut Playback, slot: MemberRef) -> impl Iterator<Item = CuePoint> + use<> {
    playback.sound_entry(slot).map(|entry| entry.cue_points(&mut playback.assets)).into_iter().flatten()
}

fn terms(table: &mut MemberTerms) {
    record_rows!(table, MemberKind::Sound { looped } => { "loop": bool = *looped });
    table.row("fileName|url").set(|playback, slot, file: Text| playback.set_link(slot, &file));
    table.row("duration").get(|playback, slot| milliseconds(&clip(playback, slot)));
    table.row("isPastCuePoint").polls().call(|playback, slot, cue| {
        let channel = playback.world.sounds.channel_of(slot);
        channel.map_or(0, |channel| playback.cues_passed(channel, &cue[0]))
    });
}

/// What streamed sounds have too.
pub fn sample_terms(table: &mut MemberTerms) {
    table.row("mostRecentCuePoint").polls().get(|playback, slot| {
        let sounds = &playback.world.sounds;
        sounds.channel_of(slot).and_then(|channel| sounds.playing(channel)).map_or(0, |it| it.cues_passed)
    });
    table.row("channelCount|numChannels").get(|playback, slot| 1 + i32::from(clip(playback, slot).stereo));
    table.row("sampleRate").get(|playback, slot| clip(playback, slot).rate);
    table.row("sampleCount").get(|playback, slot| clip(playback, slot).frames());
    table.row("sampleSize|bitsPerSample").get(|_, _| 16);
    table.row("size").get(|playback, slot| clip(playback, slot).samples.len());
    table
        .row("cuePointNames")
        .get(|playback, slot| cue_points(playback, slot).map(|cue| cue.name).collect::<Items<_>>());
    table
        .row("cuePointTimes")
        .get(|playback, slot| cue_points(playback, slot).map(|cue| cue.milliseconds).collect::<Items<_>>());
}

impl Kind for Sound {
    fn heading(&self) -> &'static str {
        "Sounds"
    }

    fn terms(&self) -> &'static MemberTerms {
        static TERMS: LazyLock<MemberTerms> = LazyLock::new(|| Table::of(&[terms, sample_terms]));
        &TERMS
    }

    fn blank(&self, type_name: &Name, media: &AssetId) -> Option<Edit> {
        (type_name.folded() == "sound").then(|| Edit::blank(MemberKind::Sound { looped: false }, media))
    }

    fn type_of_file(&self, head: &[u8]) -> Option<&'static str> {
        let marks = [&b"RIFF"[..], b"FORM", b"ID3", b"\xFF\xFB", b"\xFF\xF3"];
        (marks.iter().any(|mark| head.starts_with(mark)) || is_swa(head)).then_some("sound")
    }

    fn decode(&self, movie: &Movie, slot: MemberRef, _: &Member) -> Result<Media> {
        movie.cue_points(slot).and(movie.sound(slot)).map(Media::Sound)
    }

    fn details(&self, stored: &MemberKind) -> serde_json::Value {
        json!({ "looped": *stored == MemberKind::Sound { looped: true } })
    }

    fn sound(&self, playback: &Playback, slot: MemberRef) -> Option<Entry> {
        let (member, media) =
            (playback.world.movie.cast.member(slot)?, playback.world.movie.cast.media(slot)?);
        let MemberKind::Sound { looped } = member.kind else { return None };
        let linked = member.link.as_ref().and_then(|link| playback.find_linked(link));
        let source = Source::Asset(linked.map_or(media, |path| AssetId::of_file(&path)));
        Some(Entry { member: Some(slot), loop_count: (!looped).into(), ..Entry::new(source) })
    }
}
