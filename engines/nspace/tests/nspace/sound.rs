//! Music, sources and effects, from `sound.md`, `sources.rs` and `goodies.rs` of Toyz/rugrats.

use greenroom_core::{Key, Output};
use greenroom_nspace::format::playstation::sep::{self, Event, Song};
use greenroom_nspace::format::playstation::vab::{Bank, Tone};
use greenroom_nspace::format::*;

use crate::roaming::collectible;
use crate::things::with_rooms;
use crate::yard::*;

const LEVEL: i32 = 16000;

/// Two songs at 120 beats a minute, of 48 steps each. The first holds a note for one beat in two, and the second rests.
#[rustfmt::skip]
const SONGS: &[u8] = &[
    b'p', b'Q', b'E', b'S', 0, 0,
    0, 0, 0, 48, 0x07, 0xa1, 0x20, 4, 2, 0, 0, 0, 25,
    0, 0xb0, 99, 20, 0, 6, 127, 0, 0x90, 60, 127, 48, 60, 0, 48, 0xb0, 99, 30, 0, 0xc0, 0, 0, 0xff, 0x2f, 0,
    0, 1, 0, 48, 0x07, 0xa1, 0x20, 4, 2, 0, 0, 0, 11,
    0, 0xff, 0x51, 0x0f, 0x42, 0x40, 0x81, 0x40, 0xff, 0x2f, 0,
];

/// Every tone is one steady level.
fn add_sound(disc: &mut DiscDraft) {
    let mut bank = Bank::default();
    let [held, short] = [true, false].map(|repeats| bank.add_sample(&[LEVEL as i16; 2800], repeats));
    bank.programs.insert(0, vec![Tone { sample: held, ..Tone::default() }]);
    bank.programs.insert(1, vec![Tone { sample: short, ..Tone::default() }]);
    let [header, body] = bank.write();
    for (number, name, bytes) in [(109, "A.VB", &body[..]), (110, "A.VH", &header), (230, "A.SEP", SONGS)] {
        disc.add(Some(FileNumber(number)), name, bytes).unwrap();
    }
    disc.executable.set_effects(FileNumber(109), &[(28, [1, 0, 60])].into());
    disc.executable.set_music(FileNumber(109), FileNumber(230), 2);
    disc.executable.set_sources(&[[0, 0, 60]]);
}

/// The louder side at the end of each tick, in hundredths of a tone's level.
fn listen(play: &mut Play, ticks: usize) -> Vec<i32> {
    let tick = |_| {
        let mut output = Output::default();
        play.0.step(&[], &mut output);
        assert_eq!(output.problems, []);
        (i32::from(*output.sound[700].iter().max().unwrap()) * 100 + LEVEL / 2) / LEVEL
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn songs_are_read_with_running_status_and_a_tempo_that_states_no_length() {
    let songs = sep::read(SONGS).unwrap();
    assert_eq!(songs[0].events[3], (48, Event::Note { channel: 0, note: 60, velocity: 0 }));
    let events = vec![(0, Event::Tempo(1_000_000)), (192, Event::Rest)];
    assert_eq!(songs[1], Song { resolution: 48, tempo: 500_000, events });
    assert_eq!(sep::read(&sep::write(&songs)).unwrap(), songs);
}

#[test]
fn a_rooms_song_loops_at_volume_90_and_gives_way_to_the_next_over_30_ticks() {
    let mut yard = Yard { more: add_sound, ..with_rooms(Yard::open(), &[0, 10000, 30000], &[1]) };
    let settings = |room, song| RoomSettings { room: RoomId(room), cut_scene: 0, camera: 0, post: 0, song };
    yard.level.landmarks.rooms = vec![settings(0, 1), settings(1, 2)];
    let mut play = yard.play(8000, 8000, 0);
    let heard = listen(&mut play, 122);
    assert_eq!([2, 30, 32, 60, 62, 90, 92].map(|tick| heard[tick]), [71, 71, 0, 0, 71, 71, 0]);
    play.place(8000, 20000, 0);
    let heard = listen(&mut play, 90);
    assert!((32..=37).contains(&heard[15]) && heard[31..].iter().all(|&level| level == 0), "{heard:?}");
    assert_eq!(play.get("song"), 1);
}

/// Full within 1024, and a step down for each (3072 - 1024) / 127 beyond; never above the setting of 100.
#[test]
fn a_source_fades_by_the_square_of_its_distance() {
    for (distance, volume) in [(4000, 100), (5792, 127 - 1023 / 16), (7200, 0)] {
        let mut yard = Yard { more: add_sound, ..Yard::open() };
        let position = v(8000, STANDING - 768 - 1024, 8000 - 4096 + distance);
        yard.level.landmarks.sources =
            vec![Source { sound: 0, position, near: 1024, far: 3072, volume: 127 }];
        let heard = listen(&mut yard.play(8000, 8000, 0), 20)[19];
        assert!((heard - volume * 100 / 127).abs() <= 1, "{heard} at {distance}");
    }
}

#[test]
fn a_collectibles_sound_depends_on_its_kind() {
    let sounds = [1, 2, 3, 4, 6, 11, 14, 15, 17].map(|kind| greenroom_nspace::Effect::collecting(kind).0);
    assert_eq!(sounds, [30, 31, 28, 29, 113, 113, 29, 31, 31]);
    for kind in [3, 4] {
        let mut play = Yard { more: add_sound, ..Yard::open() }
            .with(collectible(kind), v(9, 9, 9), 8000, 9000)
            .play(8000, 8000, 0);
        play.hold(&[Key::Up]);
        assert_eq!(listen(&mut play, 20).iter().any(|&level| level > 20), kind == 3);
    }
}
