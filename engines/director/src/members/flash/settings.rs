//! The properties that a member has, and of which each of its sprites has a copy.

use greenroom_gfx::Point;

use super::{Seat, info, seat};
use crate::format::flash::{ClickMode, EventPassMode, FlashInfo, OriginMode, Quality, ScaleMode};
use crate::format::{Hundredths, MemberKind, MemberRef, PlayBackMode};
use crate::lingo::terms::{FromValue, IntoValue};
use crate::lingo::values::Value;
use crate::members::{MemberTerms, record_mut};
use crate::terms::{Choices, SpriteTerms};
use crate::world::Playback;

trait Rows {
    fn add<T: IntoValue + 'static, V: FromValue + Clone + 'static>(
        &mut self,
        name: &str,
        get: fn(&FlashInfo) -> T,
        set: fn(&mut FlashInfo, V),
    );
}

/// Changes a member, and its sprites too if it broadcasts.
pub fn change_member(playback: &mut Playback, slot: MemberRef, change: impl Fn(&mut FlashInfo)) {
    record_mut!(playback, slot, MemberKind::Flash(info) => change(info));
    let (window, broadcasts) = (playback.world.movie.window, info(playback, slot).broadcasts);
    let showing = playback
        .world
        .movie
        .channels
        .iter()
        .filter(|(_, channel)| broadcasts && channel.cell.member == Some(slot));
    for sprite in showing.map(|(sprite, _)| sprite).collect::<Vec<_>>() {
        change_sprite(playback, Seat::Sprite(window, sprite), &change);
    }
}

fn change_sprite(playback: &mut Playback, seat: Seat, change: impl FnOnce(&mut FlashInfo)) {
    if let Some(showing) = playback.world.flash_showing(seat) {
        change(&mut showing.info);
        showing.apply();
    }
}

impl Rows for MemberTerms {
    fn add<T: IntoValue + 'static, V: FromValue + Clone + 'static>(
        &mut self,
        name: &str,
        get: fn(&FlashInfo) -> T,
        set: fn(&mut FlashInfo, V),
    ) {
        self.row(name)
            .get(move |playback, slot| get(&info(playback, slot)))
            .set(move |playback, slot, new: V| change_member(playback, slot, |info| set(info, new.clone())));
    }
}

impl Rows for SpriteTerms {
    fn add<T: IntoValue + 'static, V: FromValue + Clone + 'static>(
        &mut self,
        name: &str,
        get: fn(&FlashInfo) -> T,
        set: fn(&mut FlashInfo, V),
    ) {
        self.row(name)
            .get(move |playback, sprite| {
                seat(playback, sprite.id(playback)?)
                    .and_then(|it| playback.world.flash_showing(it))
                    .map(|it| get(&it.info))
            })
            .set(move |playback, sprite, new: V| {
                sprite
                    .id(playback)
                    .and_then(|it| seat(playback, it))
                    .map(|seat| change_sprite(playback, seat, |info| set(info, new)))
            });
    }
}

macro_rules! plain {
    ($rows:expr, $($name:literal: $type:ty = $field:ident$([$index:literal])?),* $(,)?) => {$(
        $rows.add($name, |info| info.$field$([$index])?, |info, new: $type| info.$field$([$index])? = new);
    )*};
}

macro_rules! chosen {
    ($rows:expr, $name:literal = $field:ident: $type:ident { $($word:literal $variant:ident),* }) => {{
        const CHOICES: Choices<$type> = Choices(&[$(($word, $type::$variant)),*]);
        $rows.add($name, |info| CHOICES.symbol(info.$field), |info, new: Value| info.$field = CHOICES.named(&new).unwrap_or(info.$field));
    }};
}

fn point([x, y]: [Hundredths; 2]) -> Point {
    Point::new(x.value() as i32, y.value() as i32)
}

fn hundredths(point: Point) -> [Hundredths; 2] {
    [point.x, point.y].map(|along| Hundredths::of(along.into()))
}

fn shared(rows: &mut impl Rows) {
    plain!(
        rows, "actionsEnabled": bool = actions_enabled, "buttonsEnabled": bool = buttons_enabled, "imageEnabled": bool = shows_image,
        "sound": bool = plays_sound, "loop": bool = looped, "pausedAtStart": bool = paused_at_start, "static": bool = is_static,
        "directToStage": bool = direct_to_stage, "obeyScoreRotation": bool = obeys_score_rotation, "fixedRate": u16 = fixed_rate,
        "scale": Hundredths = scale, "viewScale": Hundredths = view_scale, "originH": Hundredths = origin[0],
        "originV": Hundredths = origin[1], "viewH": Hundredths = view[0], "viewV": Hundredths = view[1],
    );
    rows.add("originPoint", |info| point(info.origin), |info, new| info.origin = hundredths(new));
    rows.add("viewPoint", |info| point(info.view), |info, new| info.view = hundredths(new));
    rows.add(
        "antiAlias",
        |info| info.quality != Quality::Low,
        |info, is_on| info.quality = if is_on { Quality::High } else { Quality::Low },
    );
    chosen!(rows, "playBackMode" = mode: PlayBackMode { "normal" Normal, "lockStep" LockStep, "fixed" Fixed });
    chosen!(rows, "originMode" = origin_mode: OriginMode { "center" Center, "topLeft" TopLeft, "point" Point });
    chosen!(rows, "clickMode" = click_mode: ClickMode { "boundingBox" BoundingBox, "opaque" Opaque, "object" Object });
    chosen!(rows, "scaleMode" = scale_mode: ScaleMode {
        "showAll" ShowAll, "noBorder" NoBorder, "exactFit" ExactFit, "noScale" NoScale, "autoSize" AutoSize
    });
    chosen!(rows, "eventPassMode" = event_pass_mode: EventPassMode {
        "passAlways" Always, "passButton" Button, "passNotButton" NotButton, "passNever" Never
    });
    chosen!(rows, "quality" = quality: Quality {
        "autoHigh" AutoHigh, "autoMedium" AutoMedium, "autoLow" AutoLow, "high" High, "medium" Medium, "low" Low
    });
}

const NEVER_REDRAWN: &str = "A sprite that has not changed is never drawn again";

pub fn of_members(table: &mut MemberTerms) {
    shared(table);
    plain!(table, "broadcastProps": bool = broadcasts, "posterFrame": u16 = poster_frame, "rotation": Hundredths = rotation);
    table.mark_stored("static", NEVER_REDRAWN);
}

pub fn of_sprites(table: &mut SpriteTerms) {
    shared(table);
    table.mark_stored("static", NEVER_REDRAWN);
}
