//! AppleCD, the CD's member of the Ortho-Play family. A question's answer is fetched with `mGetValue`.

use serde::{Deserialize, Serialize};

use super::rows::{NO_TRAY, idle, plain};
use super::{Xtra, XtraTerms, method};
use crate::world::computer::cd_player::{LEAD_IN, Motion, SECTORS_A_SECOND};

/// Places are sectors on the disc's own clock.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct AppleCd {
    value: i32,
    in_point: i32,
    out_point: i32,
}

fn sector(place: i32) -> u32 {
    (place.max(0) as u32).saturating_sub(LEAD_IN)
}

impl Xtra for AppleCd {
    fn terms(table: &mut XtraTerms) {
        method(table, "mGetValue", |it: &mut Self, _, _| it.value);
        method(table, "mReadPos", |it: &mut Self, playback, _| {
            it.value = playback.world.computer.cd.sector().saturating_add(LEAD_IN) as i32;
        })
        .polls();
        method(table, "mSetInPoint", |it: &mut Self, _, place| {
            place[0].integer().map(|place| it.in_point = place).and(Ok(0))
        });
        method(table, "mSetOutPoint", |it: &mut Self, _, place| {
            place[0].integer().map(|place| it.out_point = place).and(Ok(0))
        });
        method(table, "mSetDuration", |it: &mut Self, _, length| {
            length[0].integer().map(|length| it.out_point = it.in_point.saturating_add(length)).and(Ok(0))
        });
        method(table, "mPlayCue", |it: &mut Self, playback, _| {
            playback.world.computer.cd.seek(sector(it.in_point))
        });
        method(table, "mPlaySegment", |it: &mut Self, playback, _| {
            playback.world.computer.cd.end = (it.out_point > it.in_point).then(|| sector(it.out_point));
            playback.play_cd(Some(sector(it.in_point)));
        });
        plain(table, "mSearchTo", |playback, it| {
            playback.world.computer.cd.pause(true);
            playback.world.computer.cd.seek(sector(it.number[0]));
        });
        plain(table, "mPlay", |playback, _| {
            playback.world.computer.cd.end = None;
            playback.play_cd(None);
        });
        plain(table, "mStill", |playback, _| playback.world.computer.cd.pause(true));
        plain(table, "mStop", |playback, _| playback.world.computer.cd.motion = Motion::Stopped);
        plain(table, "mService|mIdle|mCancel|mSelectNode", |_, _| 0).polls();
        plain(table, "mGetFirstTrack|mGetMaxNodes", |_, _| 1);
        plain(table, "mGetLastTrack", |playback, _| playback.cd_tracks().len());
        plain(table, "mGetTrack", |playback, _| playback.cd_track_at(playback.world.computer.cd.sector()))
            .polls();
        plain(table, "mGetFirstFrame", |playback, it| {
            playback.cd_track(it.number[0]).map_or(0, |it| it.start.saturating_add(LEAD_IN))
        });
        plain(table, "mGetLastFrame", |playback, it| {
            playback.cd_track(it.number[0]).map_or(0, |it| it.end.saturating_add(LEAD_IN - 1))
        });
        plain(table, "mGetFrameResolution", |_, _| SECTORS_A_SECOND);
        plain(table, "mSetVolume", |playback, it| {
            playback.world.computer.cd.damping = [0, 1].map(|side| !(it.number[side].clamp(0, 255) as u8));
            0
        });
        plain(table, "mGetVolume", |playback, it| {
            !playback.world.computer.cd.damping[usize::from(it.number[0] == 0)]
        });
        idle(table, "mEject", 0, NO_TRAY);
        table.missing_methods(
            "mReadStatus mScanForward mScanReverse mAudioEnable mGetTrackType mTitle mTrackName",
        );
    }
}
