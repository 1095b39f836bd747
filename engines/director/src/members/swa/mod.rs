//! Shockwave Audio. A member streams its file through a sound channel, when told to or while it is a sprite.

use std::sync::LazyLock;

use greenroom_gfx::Rect;
use serde::{Deserialize, Serialize};

use super::{Kind, MemberState, MemberTerms, Placing, record, record_mut, record_rows, sound};
use crate::assets::AssetId;
use crate::format::lingo::Name;
use crate::format::{Cell, MemberKind, MemberRef, SwaInfo};
use crate::lingo::machine::Host;
use crate::lingo::terms::Table;
use crate::lingo::values::{Text, Value};
use crate::scene::{Look, Sprite};
use crate::terms::SpriteTerms;
use crate::world::Playback;
use crate::world::cast::Edit;
use crate::world::channels::SpriteId;
use crate::world::paths::absent_file;
use crate::world::sound::{Entry, SoundChannel, Source, Track, milliseconds};

pub struct Swa;

/// `the state of member`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Status {
    #[default]
    Stopped = 0,
    Preloaded = 2,
    Playing = 3,
    Paused = 4,
    Done = 5,
    Failed = 9,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Stream {
    status: Status,
    /// The sprite that started it.
    sprite: Option<SpriteId>,
}

/// What `getError` gives for a file that cannot be had.
const NETWORK_ERROR: i32 = 2;

fn info(playback: &Playback, slot: MemberRef) -> SwaInfo {
    record!(playback, slot, MemberKind::Swa(info) => *info).unwrap_or_default()
}

fn stream(playback: &Playback, slot: MemberRef) -> Stream {
    playback.world.movie.cast.states.get(&slot).map_or_else(Stream::default, |state| {
        if let MemberState::Swa(stream) = state { *stream } else { Stream::default() }
    })
}

fn set_stream(playback: &mut Playback, slot: MemberRef, stream: Stream) {
    playback.world.movie.cast.states.insert(slot, MemberState::Swa(stream));
}

fn set_status(playback: &mut Playback, slot: MemberRef, status: Status) {
    set_stream(playback, slot, Stream { status, ..stream(playback, slot) });
}

fn track(playback: &mut Playback, slot: MemberRef) -> Option<&mut Track> {
    playback.world.sounds.channel_of(slot).map(|channel| playback.world.sounds.track(channel))
}

fn address(playback: &Playback, slot: MemberRef) -> Vec<u8> {
    let link = playback.world.movie.cast.member(slot).and_then(|member| member.link.as_ref());
    link.map(|link| link.file.clone()).unwrap_or_default()
}

fn open(playback: &mut Playback, slot: MemberRef) -> Option<Entry> {
    let entry = Swa.sound(playback, slot);
    if entry.is_none() {
        let name = playback.world.platform().decode(&address(playback, slot));
        playback.output.report(absent_file("sound file", &name));
    }
    entry
}

/// A sound that an archive has lost is over at once, so that a game which waits for its end goes on.
fn play(playback: &mut Playback, slot: MemberRef) {
    if let Some(track) = track(playback, slot) {
        track.is_paused = false;
    } else if let Some(entry) = open(playback, slot) {
        let (info, sounds) = (info(playback, slot), &mut playback.world.sounds);
        let channel = SoundChannel::new(info.channel.into()).unwrap_or_else(|| sounds.highest_free_channel());
        sounds.track(channel).set_volume(info.volume.into());
        sounds.track(channel).play(entry, playback.world.now);
    }
    set_status(playback, slot, Status::Playing);
}

fn stop(playback: &mut Playback, slot: MemberRef) {
    track(playback, slot).map(Track::stop);
    set_status(playback, slot, Status::Stopped);
}

fn milliseconds_played(playback: &mut Playback, slot: MemberRef) -> i32 {
    match track(playback, slot).and_then(|track| Some(track.playing.as_ref()?.time)) {
        Some(time) => time,
        None if stream(playback, slot).status == Status::Done => milliseconds(&sound::clip(playback, slot)),
        None => 0,
    }
}

fn settings(table: &mut MemberTerms) {
    record_rows!(table, MemberKind::Swa(info) => {
        "preLoadTime": u16 = info.preload_seconds,
        "soundChannel": u8 = info.channel,
        "loop": bool = info.looped,
    });
    table.mark_stored("preLoadTime", "A file is there at once");
    table.row("url|streamName").get(|playback, slot| address(playback, slot)).set(
        |playback, slot, address: Text| {
            stop(playback, slot);
            playback.set_link(slot, &address);
        },
    );
    table.row("volume").get(|playback, slot| info(playback, slot).volume).set(
        |playback, slot, volume: i32| {
            record_mut!(playback, slot, MemberKind::Swa(info) => info.volume = volume.clamp(0, 255) as u8);
            track(playback, slot).map(|track| track.set_volume(volume))
        },
    );
}

fn progress(table: &mut MemberTerms) {
    let has_begun = |playback: &Playback, slot| {
        !matches!(stream(playback, slot).status, Status::Stopped | Status::Failed)
    };
    table.row("state").polls().get(|playback, slot| stream(playback, slot).status as i32);
    table
        .row("percentStreamed")
        .polls()
        .get(move |playback, slot| 100 * i32::from(has_begun(playback, slot)));
    table
        .row("currentTime")
        .polls()
        .get(milliseconds_played)
        .set(|playback, slot, time: i32| track(playback, slot).map(|track| track.seek(time)));
    table.row("percentPlayed").polls().get(|playback, slot| match stream(playback, slot).status {
        Status::Done => 100.0,
        Status::Playing | Status::Paused => {
            let whole = milliseconds(&sound::clip(playback, slot)).max(1);
            (100.0 * f64::from(milliseconds_played(playback, slot)) / f64::from(whole)).min(99.99)
        }
        _ => 0.0,
    });
    table
        .row("duration")
        .get(|playback, slot| f64::from(milliseconds(&sound::clip(playback, slot))) / 1000.0);
    table.row("bitRate").get(|playback, slot| {
        let file = playback.paths().address(&playback.world.platform().decode(&address(playback, slot)));
        let bits = file
            .and_then(|path| playback.assets.tree().get(&path))
            .map_or(0, |file| file.data.size() as i64 * 8);
        let time = i64::from(milliseconds(&sound::clip(playback, slot)));
        bits.checked_div(time).map_or(0, |kilobits| (kilobits as i32 + 4) / 8 * 8000)
    });
    table.row("copyrightInfo").get(|_, _| "").set(|_, _, _: Value| ()).stored("It is always empty");
}

fn methods(table: &mut MemberTerms) {
    table.row("play").call(|playback, slot, _| play(playback, slot));
    table.row("stop").call(|playback, slot, _| stop(playback, slot));
    table.row("pause").call(|playback, slot, _| {
        track(playback, slot)
            .map(|track| track.is_paused = true)
            .map(|()| set_status(playback, slot, Status::Paused))
    });
    table.row("preLoadBuffer").call(|playback, slot, _| {
        if track(playback, slot).is_none() {
            let status = if open(playback, slot).is_some() { Status::Preloaded } else { Status::Failed };
            set_status(playback, slot, status);
        }
    });
    let has_failed = |playback: &Playback, slot| stream(playback, slot).status == Status::Failed;
    table
        .row("getError")
        .call(move |playback, slot, _| NETWORK_ERROR * i32::from(has_failed(playback, slot)));
    table
        .row("getErrorString")
        .call(move |playback, slot, _| if has_failed(playback, slot) { "network" } else { "OK" });
}

/// Its sprite answers for it.
fn sprite_terms(table: &mut SpriteTerms) {
    for name in ["currentTime", "mostRecentCuePoint", "volume"] {
        table
            .row(name)
            .get(move |playback, sprite| playback.get(&sprite.member(playback), &name.into()))
            .set(move |playback, sprite, new: Value| {
                playback.set(&sprite.member(playback), &name.into(), &new)
            });
    }
}

impl Kind for Swa {
    fn heading(&self) -> &'static str {
        "Shockwave Audio"
    }

    fn terms(&self) -> &'static MemberTerms {
        static TERMS: LazyLock<MemberTerms> =
            LazyLock::new(|| Table::of(&[settings, progress, methods, sound::sample_terms]));
        &TERMS
    }

    fn sprite_terms(&self) -> &'static SpriteTerms {
        static TERMS: LazyLock<SpriteTerms> = LazyLock::new(|| Table::of(&[sprite_terms]));
        &TERMS
    }

    fn blank(&self, type_name: &Name, media: &AssetId) -> Option<Edit> {
        (type_name.folded() == "swa").then(|| Edit::blank(MemberKind::Swa(SwaInfo::default()), media))
    }

    fn appearance(&self, _: &mut Playback, _: MemberRef, cell: &Cell) -> Option<(Rect, Option<Look>)> {
        Some((Rect::sized(cell.location, 0, 0), None))
    }

    fn add_parts(&self, playback: &mut Playback, slot: MemberRef, placing: Placing, _: &mut Vec<Sprite>) {
        if stream(playback, slot).sprite.is_none() && placing.depth == 0 {
            set_stream(playback, slot, Stream { status: Status::Stopped, sprite: Some(placing.sprite) });
            play(playback, slot);
        }
    }

    fn tick_member(&self, playback: &mut Playback, slot: MemberRef) {
        let Stream { status, sprite } = stream(playback, slot);
        let is_shown =
            |sprite| playback.world.movie.channels.get(sprite).is_some_and(|it| it.cell.member == Some(slot));
        if sprite.is_some_and(|sprite| !is_shown(sprite)) {
            stop(playback, slot);
            playback.world.movie.cast.states.remove(&slot);
        } else if status == Status::Playing && track(playback, slot).is_none() {
            set_status(playback, slot, Status::Done);
        }
    }

    fn sound(&self, playback: &Playback, slot: MemberRef) -> Option<Entry> {
        let path = playback.find_linked(playback.world.movie.cast.member(slot)?.link.as_ref()?)?;
        let loop_count = (!info(playback, slot).looped).into();
        Some(Entry { member: Some(slot), loop_count, ..Entry::new(Source::Asset(AssetId::of_file(&path))) })
    }
}
