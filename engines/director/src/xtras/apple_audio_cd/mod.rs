//! AppleAudioCD, MacroMind's first XObject for a CD's music. Its times are those of the disc's own clock.

use serde::{Deserialize, Serialize};

use super::rows::{Given, NO_TRAY, idle, plain};
use super::{Xtra, XtraTerms};
use crate::world::Playback;
use crate::world::computer::cd_player::{LEAD_IN, Motion, sectors, time_text};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct AppleAudioCd;

/// Of the three arguments from `first` on.
fn place(it: &Given, first: usize) -> u32 {
    sectors([0, 1, 2].map(|part| it.number[first + part])).saturating_sub(LEAD_IN)
}

fn current_track(playback: &Playback) -> i32 {
    playback.cd_track_at(playback.world.computer.cd.sector())
}

fn play_track(playback: &mut Playback, number: i32) {
    playback.play_cd(Some(playback.cd_track(number).map_or(playback.cd_length(), |track| track.start)));
}

/// Each gives a string, which is empty if all went well.
fn order(table: &mut XtraTerms, name: &str, act: fn(&mut Playback, &Given)) {
    plain(table, name, move |playback, it| {
        act(playback, it);
        ""
    });
}

impl Xtra for AppleAudioCd {
    fn terms(table: &mut XtraTerms) {
        order(table, "mPlay", |playback, _| play_track(playback, current_track(playback)));
        order(table, "mPlayTrack", |playback, it| play_track(playback, it.number[0]));
        order(table, "mPlayName", |playback, it| {
            play_track(
                playback,
                it.text[0].rsplit(' ').next().and_then(|number| number.parse().ok()).unwrap_or(0),
            );
        });
        order(table, "mStepFwd", |playback, _| play_track(playback, current_track(playback) + 1));
        order(table, "mStepBwd", |playback, _| play_track(playback, (current_track(playback) - 1).max(1)));
        order(table, "mPlayAbsTime", |playback, it| playback.play_cd(Some(place(it, 0))));
        order(table, "mPlaySegment", |playback, it| {
            playback.world.computer.cd.end = Some(place(it, 3));
            playback.play_cd(Some(place(it, 0)));
        });
        order(table, "mPause", |playback, _| {
            let cd = &mut playback.world.computer.cd;
            cd.pause(cd.motion == Motion::Playing);
        });
        order(table, "mContinue", |playback, _| playback.world.computer.cd.pause(false));
        order(table, "mStop", |playback, _| playback.world.computer.cd.motion = Motion::Stopped);
        order(table, "mStopTrack", |playback, it| {
            playback.world.computer.cd.end = playback.cd_track(it.number[0]).map(|it| it.end)
        });
        order(table, "mStopAbsTime", |playback, it| playback.world.computer.cd.end = Some(place(it, 0)));
        order(table, "mRemoveStop", |playback, _| playback.world.computer.cd.end = None);
        plain(table, "mStatus", |playback, _| match playback.world.computer.cd.motion {
            Motion::Playing => "Audio play in progress",
            Motion::Paused => "Audio pause in operation",
            Motion::Finished => "Audio play operation completed",
            Motion::Stopped => "Not currently playing",
        })
        .polls();
        plain(table, "mCurrentFormat", |playback, _| {
            match playback.cd_tracks().get(current_track(playback) as usize - 1) {
                Some(track) if track.is_audio => "2 audio channels without preemphasis",
                _ => "Data track",
            }
        });
        plain(table, "mCurrentTrack", |playback, _| current_track(playback)).polls();
        plain(table, "mCurrentTime", |playback, _| {
            time_text(playback.world.computer.cd.sector().saturating_add(LEAD_IN))
        })
        .polls();
        plain(table, "mFirstTrack", |_, _| 1);
        plain(table, "mLastTrack", |playback, _| playback.cd_tracks().len());
        plain(table, "mTotalTime", |playback, _| time_text(playback.cd_length().saturating_add(LEAD_IN)));
        idle(table, "mEject", 0, NO_TRAY);
        table.missing_methods("mAskPlay mPlayMode mScanFwd mScanBwd mStopScan");
    }
}
