//! A Flash member's record: how its movie is played and shown.

use greenroom_core::{Reader, Result};
use greenroom_gfx::{Point, Rect};
use serde::{Deserialize, Serialize};

use crate::{Hundredths, PlayBackMode};

macro_rules! choices {
    ($($(#[$about:meta])* $name:ident { $($variant:ident),* })*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $name { $($variant),* }

        impl $name {
            fn numbered(number: i32) -> Option<Self> {
                [$(Self::$variant),*].get(number as usize).copied()
            }
        }
    )*};
}

choices! {
    ScaleMode { ShowAll, NoScale, AutoSize, ExactFit, NoBorder }
    OriginMode { Center, TopLeft, Point }
    Quality { AutoHigh, AutoMedium, Low, High, AutoLow, Medium }
    /// Which clicks on its sprite go on to Lingo.
    EventPassMode { Always, Button, NotButton, Never }
    ClickMode { BoundingBox, Opaque, Object }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FlashInfo {
    /// `the defaultRect`. It is empty until the movie has been read.
    pub rect: Rect,
    pub has_fixed_rect: bool,
    /// Its middle, if `None`.
    pub registration: Option<Point>,
    pub direct_to_stage: bool,
    pub shows_image: bool,
    pub plays_sound: bool,
    pub paused_at_start: bool,
    pub looped: bool,
    pub buttons_enabled: bool,
    pub actions_enabled: bool,
    pub is_static: bool,
    pub broadcasts: bool,
    pub obeys_score_rotation: bool,
    pub mode: PlayBackMode,
    pub fixed_rate: u16,
    pub poster_frame: u16,
    pub scale_mode: ScaleMode,
    /// Percentages.
    pub scale: Hundredths,
    pub view_scale: Hundredths,
    /// In degrees.
    pub rotation: Hundredths,
    pub origin_mode: OriginMode,
    pub origin: [Hundredths; 2],
    pub view: [Hundredths; 2],
    pub quality: Quality,
    pub event_pass_mode: EventPassMode,
    pub click_mode: ClickMode,
}

impl Default for FlashInfo {
    fn default() -> Self {
        Self {
            rect: Rect::default(),
            has_fixed_rect: false,
            registration: None,
            direct_to_stage: false,
            shows_image: true,
            plays_sound: true,
            paused_at_start: false,
            looped: true,
            buttons_enabled: true,
            actions_enabled: true,
            is_static: false,
            broadcasts: true,
            obeys_score_rotation: true,
            mode: PlayBackMode::Normal,
            fixed_rate: 15,
            poster_frame: 1,
            scale_mode: ScaleMode::AutoSize,
            scale: Hundredths::of(100.0),
            view_scale: Hundredths::of(100.0),
            rotation: Hundredths(0),
            origin_mode: OriginMode::Center,
            origin: Default::default(),
            view: Default::default(),
            quality: Quality::High,
            event_pass_mode: EventPassMode::Always,
            click_mode: ClickMode::Opaque,
        }
    }
}

impl FlashInfo {
    /// `record` starts at the tag `FLSH`, and is all of longs.
    pub(super) fn read(mut record: Reader<'_>) -> Result<Self> {
        let mut longs = [0; 44];
        longs.iter_mut().try_for_each(|long| record.i32().map(|read| *long = read))?;
        let (flag, short) = (|index: usize| longs[index] != 0, |index: usize| i32::from(longs[index] as i16));
        let float = |index: usize| Hundredths::of(f32::from_bits(longs[index] as u32).into());
        let (usual, modes) =
            (Self::default(), [PlayBackMode::Normal, PlayBackMode::LockStep, PlayBackMode::Fixed]);
        Ok(Self {
            direct_to_stage: flag(7),
            registration: (!flag(8)).then(|| Point::new(short(10), short(9))),
            rect: Rect::new(0, 0, short(14) - short(12), short(13) - short(11)),
            plays_sound: flag(17),
            shows_image: flag(18),
            paused_at_start: flag(19),
            looped: flag(20),
            scale_mode: ScaleMode::numbered(longs[23]).unwrap_or(usual.scale_mode),
            mode: modes.get(longs[24] as usize).copied().unwrap_or_default(),
            fixed_rate: longs[25] as u16,
            scale: float(26),
            origin_mode: OriginMode::numbered(longs[29]).unwrap_or(usual.origin_mode),
            origin: [30, 31].map(float),
            view_scale: float(32),
            view: [34, 35].map(float),
            quality: Quality::numbered(longs[37]).unwrap_or(usual.quality),
            is_static: flag(38),
            buttons_enabled: flag(39),
            actions_enabled: flag(40),
            event_pass_mode: EventPassMode::numbered(longs[41]).unwrap_or(usual.event_pass_mode),
            click_mode: ClickMode::numbered(longs[42]).unwrap_or(usual.click_mode),
            poster_frame: longs[43] as u16,
            ..usual
        })
    }
}
