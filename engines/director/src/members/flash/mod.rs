//! Flash members. Each sprite has a player of its own, which is part of the game's state.

mod messages;
pub mod objects;
mod settings;
mod terms;
mod view;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, LazyLock};

use greenroom_audio::Mix;
use greenroom_core::tools::Job;
use greenroom_core::{Input, Key, Pointer, Result};
use greenroom_files::Tree;
use greenroom_flash::{Action, Calendar, Hit, Machine, ObjectId, Pace, Player, Source, Switches};
use greenroom_gfx::{Point, Rect};
use serde::{Deserialize, Serialize};

pub use self::messages::deliver;
use self::view::View;
use super::{Kind, Media, MemberTerms, Placing, SpriteState, record};
use crate::assets::{AssetId, flash};
use crate::format::flash::{ClickMode, EventPassMode, FlashInfo, Quality};
use crate::format::lingo::Name;
use crate::format::{Cell, Ink, Member, MemberKind, MemberRef, Movie, PlayBackMode};
use crate::lingo::terms::Table;
use crate::lingo::values::{ExternalId, Fallible, Unit, Value};
use crate::scene::{Look, Scene, Sprite};
use crate::terms::{Commands, Request, SpriteTerms};
use crate::world::cast::Edit;
use crate::world::channels::SpriteId;
use crate::world::staging::{DIRECT_LAYER, anchored};
use crate::world::{Playback, World};
use crate::xtras::Callback;

pub struct Flash;

/// Tells a player from all others that there have been.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Serial(u32);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Showing {
    serial: Serial,
    player: Player,
    /// Its member's at first.
    info: FlashInfo,
    /// The clip that `tellTarget` has named.
    target: String,
    /// Its channel's, as of the last tick.
    age: u32,
}

/// What belongs to no one sprite.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Shared {
    last_serial: u32,
    /// The player of the objects that the command `newObject` makes.
    global: Option<Showing>,
    /// Lingo's objects for Flash's.
    objects: BTreeMap<(Serial, ObjectId), ExternalId>,
    /// By the numbers of the functions that `setCallback` has made.
    callbacks: Vec<(Serial, Callback)>,
    waiting: VecDeque<messages::Waiting>,
}

impl Shared {
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.callbacks
            .iter()
            .map(|(_, callback)| &callback.object)
            .chain(self.waiting.iter().flat_map(|it| it.values()))
    }
}

/// Which player is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Seat {
    Sprite(ExternalId, SpriteId),
    Global,
}

/// Noon on 1 January 1996, when Director's own clock begins.
const FIRST_DATE: i64 = 820_497_600_000;

fn as_showing(state: &mut Option<Box<SpriteState>>) -> Option<&mut Showing> {
    if let Some(SpriteState::Flash(showing)) = state.as_deref_mut() { Some(showing) } else { None }
}

impl World {
    fn flash(&mut self) -> &mut Shared {
        self.flash.get_or_insert_default()
    }

    fn flash_showing(&mut self, seat: Seat) -> Option<&mut Showing> {
        match seat {
            Seat::Sprite(window, sprite) => as_showing(
                &mut self.movie.all_mut().find(|it| it.window == window)?.channels.get_mut(sprite)?.state,
            ),
            Seat::Global => self.flash.as_mut()?.global.as_mut(),
        }
    }

    fn flash_players(&self) -> impl Iterator<Item = (Seat, &Showing)> {
        let channels = self.movie.all().flat_map(|movie| {
            movie.channels.iter().map(|(sprite, it)| (Seat::Sprite(movie.window, sprite), it))
        });
        let of_sprites = channels.filter_map(|(seat, channel)| match channel.state.as_deref()? {
            SpriteState::Flash(showing) => Some((seat, &**showing)),
            _ => None,
        });
        self.flash
            .iter()
            .flat_map(|shared| &shared.global)
            .map(|global| (Seat::Global, global))
            .chain(of_sprites)
    }

    /// After a load.
    pub fn validate_flash(&self) -> Result<()> {
        self.flash_players().try_for_each(|(_, showing)| showing.player.validate())
    }
}

impl Showing {
    /// Tells the player of the settings that are its business.
    fn apply(&mut self) {
        let FlashInfo {
            actions_enabled: actions,
            buttons_enabled: buttons,
            plays_sound: sound,
            looped: loops,
            ..
        } = self.info;
        self.player.switches = Switches { actions, buttons, sound, loops };
        self.player.set_pace(match self.info.mode {
            PlayBackMode::Normal => Pace::Own,
            PlayBackMode::LockStep => Pace::Stepped,
            PlayBackMode::Fixed => Pace::Fixed(self.info.fixed_rate.max(1)),
        });
    }

    fn is_smooth(&self) -> bool {
        self.info.quality != Quality::Low && self.player.stage.quality != greenroom_flash::Quality::Low
    }
}

/// Lets `act` use a player together with the game's files. What the movie asks for meanwhile waits for Lingo.
fn with_machine<T>(
    playback: &mut Playback,
    seat: Seat,
    act: impl FnOnce(&mut Machine, &str) -> T,
) -> Option<T> {
    let mut save_folder = std::mem::take(&mut playback.world.save_folder);
    let done = playback.world.flash_showing(seat).map(|Showing { player, target, serial, .. }| {
        let mut machine =
            Machine::new(player, &mut playback.assets.flash.library, &mut playback.output, &mut save_folder);
        let result = act(&mut machine, target);
        (
            result,
            machine.work_done(),
            *serial,
            std::iter::from_fn(|| player.take_message()).collect::<Vec<_>>(),
        )
    });
    playback.world.save_folder = save_folder;
    let (result, work, serial, messages) = done?;
    playback.count_work(work as usize, Unit::Item);
    messages.into_iter().for_each(|message| messages::keep(playback, seat, serial, message));
    Some(result)
}

fn info(playback: &Playback, slot: MemberRef) -> FlashInfo {
    record!(playback, slot, MemberKind::Flash(info) => (**info).clone()).unwrap_or_default()
}

/// `None` if it is linked to a file that the game lacks, or has no movie yet.
fn source(playback: &Playback, slot: MemberRef) -> Option<Source> {
    let cast = &playback.world.movie.cast;
    let id = match &cast.member(slot)?.link {
        Some(link) => AssetId::of_file(&playback.find_linked(link)?),
        None => cast.media(slot)?,
    };
    Some(flash::source(&id))
}

fn movie(playback: &mut Playback, slot: MemberRef) -> Option<Arc<greenroom_flash::Movie>> {
    source(playback, slot).and_then(|source| playback.assets.flash.library.open(&source).ok())
}

fn new_showing(playback: &mut Playback, info: FlashInfo, age: u32) -> Showing {
    let milliseconds = FIRST_DATE + i64::from(playback.world.now.milliseconds());
    let address = playback.path_text("");
    let shared = playback.world.flash();
    shared.last_serial = shared.last_serial.wrapping_add(1);
    let serial = Serial(shared.last_serial);
    // It draws nothing from Lingo's random numbers, and yet follows the seed.
    let seed = playback.world.random.clone().next_u64() ^ u64::from(serial.0);
    let player = Player::new(seed, Calendar { milliseconds, zone_minutes: 0 }, &address);
    let mut showing = Showing { serial, player, info, target: String::new(), age };
    showing.apply();
    showing
}

/// A sprite's player, which begins when it is first needed.
fn seat(playback: &mut Playback, sprite: SpriteId) -> Option<Seat> {
    let (seat, channel) =
        (Seat::Sprite(playback.world.movie.window, sprite), playback.world.movie.channels.get(sprite)?);
    if !matches!(channel.state.as_deref(), Some(SpriteState::Flash(_))) {
        let (slot, age) = (channel.cell.member?, channel.age);
        let (info, source) = (info(playback, slot), source(playback, slot));
        if source.is_none() && playback.world.movie.cast.member(slot)?.link.is_some() {
            playback.output.report(greenroom_core::Error::missing(format!(
                "the file of the Flash {slot} is not in the game"
            )));
        }
        let (plays, showing) = (!info.paused_at_start, new_showing(playback, info, age));
        playback.world.movie.channels.get_mut(sprite)?.state =
            Some(SpriteState::Flash(showing.into()).into());
        with_machine(playback, seat, |machine, _| {
            machine.open(&source.unwrap_or_default(), &[]);
            machine.begin_now(plays);
        });
    }
    Some(seat)
}

/// One frame of a member, with no script run.
fn still(playback: &mut Playback, slot: MemberRef, frame: u32) -> Option<(Player, greenroom_flash::Items)> {
    let (source, mut player, mut save_folder) =
        (source(playback, slot)?, Player::new(0, Calendar::default(), ""), Default::default());
    player.switches = Switches { actions: false, buttons: false, sound: false, loops: false };
    let mut machine =
        Machine::new(&mut player, &mut playback.assets.flash.library, &mut playback.output, &mut save_folder);
    machine.open(&source, &[]);
    machine.begin_now(false);
    machine.seek("", &frame.into(), false);
    let (items, work) = (machine.items(), machine.work_done());
    playback.count_work(work as usize, Unit::Item);
    Some((player, items))
}

fn registration(playback: &mut Playback, slot: MemberRef) -> Point {
    let size = Flash.bounds(playback, slot);
    info(playback, slot).registration.unwrap_or(Point::new(size.width() / 2, size.height() / 2))
}

/// Where a point of the stage lies in a sprite's movie, in twips, and whether that is within the sprite.
fn spot(playback: &mut Playback, sprite: SpriteId, at: Point) -> Option<([i32; 2], bool)> {
    let view = View::of_sprite(playback, sprite)?;
    Some((view.to_movie(at)?.map(|along| along as i32), view.holds(at)))
}

fn hit(playback: &mut Playback, sprite: SpriteId, at: Point) -> Hit {
    let found = seat(playback, sprite).zip(spot(playback, sprite, at).filter(|(_, is_inside)| *is_inside));
    found
        .and_then(|(seat, (spot, _))| with_machine(playback, seat, |machine, _| machine.hit(spot)))
        .unwrap_or(Hit::Background)
}

/// Tells the movie where the pointer is. A sprite in front that has a use for the mouse keeps it.
fn follow_mouse(playback: &mut Playback, seat: Seat, sprite: SpriteId) {
    let at = playback.world.mouse();
    let Some((to, is_inside)) = spot(playback, sprite, at) else { return };
    let channels = &playback.world.movie.channels;
    let layer = |sprite: SpriteId| {
        (channels.get(sprite).and_then(|it| it.layer).unwrap_or(sprite.0.into()), sprite.0)
    };
    let (own, is_shown) = (layer(sprite), channels.get(sprite).is_some_and(|channel| !channel.hidden));
    let is_direct = playback.world.flash_showing(seat).is_some_and(|showing| showing.info.direct_to_stage);
    let is_over = is_inside
        && is_shown
        && (is_direct
            || playback.active_sprite_at(at).is_none_or(|other| {
                (
                    playback
                        .world
                        .movie
                        .channels
                        .get(other)
                        .and_then(|it| it.layer)
                        .unwrap_or(other.0.into()),
                    other.0,
                ) <= own
            }));
    playback
        .world
        .flash_showing(seat)
        .into_iter()
        .for_each(|showing| showing.player.post(Action::Move { to, is_over }));
}

/// Once a tick.
pub fn tick_global(playback: &mut Playback, mix: &mut Option<Mix>) {
    play(playback, Seat::Global, mix);
}

fn play(playback: &mut Playback, seat: Seat, mix: &mut Option<Mix>) {
    let volume = playback.world.settings.loudness_of(256);
    with_machine(playback, seat, |machine, _| {
        machine.tick();
        if machine.is_sounding() {
            machine.mix(mix.get_or_insert_default(), volume);
        }
    });
}

impl Kind for Flash {
    fn heading(&self) -> &'static str {
        "Flash movies"
    }

    fn terms(&self) -> &'static MemberTerms {
        static TERMS: LazyLock<MemberTerms> =
            LazyLock::new(|| Table::of(&[settings::of_members, terms::of_members]));
        &TERMS
    }

    fn sprite_terms(&self) -> &'static SpriteTerms {
        static TERMS: LazyLock<SpriteTerms> =
            LazyLock::new(|| Table::of(&[settings::of_sprites, terms::of_sprites, objects::of_sprites]));
        &TERMS
    }

    fn add_commands(&self, table: &mut Commands) {
        objects::commands(table);
        terms::commands(table);
    }

    fn other_sprite_term(
        &self,
        playback: &mut Playback,
        sprite: SpriteId,
        name: &Name,
        request: Request,
    ) -> Option<Fallible<Value>> {
        let seat = seat(playback, sprite)?;
        let root = playback.world.flash_showing(seat)?.player.root();
        objects::ask_in(playback, seat, root, name, request)
            .filter(|answer| !matches!((request, answer), (Request::Get, Ok(Value::Void))))
    }

    fn blank(&self, type_name: &Name, media: &AssetId) -> Option<Edit> {
        (type_name.folded() == "flash").then(|| Edit::blank(MemberKind::Flash(Box::default()), media))
    }

    fn type_of_file(&self, head: &[u8]) -> Option<&'static str> {
        greenroom_flash::recognises(head).then_some("flash")
    }

    fn decode(&self, movie: &Movie, slot: MemberRef, member: &Member) -> Result<Media> {
        if member.link.is_some() {
            Ok(Media::None)
        } else {
            movie.swf(slot).map(|file| Media::File("swf", file))
        }
    }

    fn check(&self, movie: &Movie, slot: MemberRef, member: &Member, _: &Tree, job: &mut Job) -> Result<()> {
        let Media::File(_, file) = self.decode(movie, slot, member)? else { return Ok(()) };
        greenroom_flash::tools::unpack(&file, "", job, |error| {
            error.within(slot.to_string()).in_file(&*movie.path)
        })
    }

    fn details(&self, stored: &MemberKind) -> serde_json::Value {
        let MemberKind::Flash(info) = stored else { return serde_json::json!({}) };
        serde_json::json!({"loop": info.looped, "pausedAtStart": info.paused_at_start, "directToStage": info.direct_to_stage})
    }

    fn bounds(&self, playback: &mut Playback, slot: MemberRef) -> Rect {
        let (info, is_linked) = (
            info(playback, slot),
            playback.world.movie.cast.member(slot).is_some_and(|it| it.link.is_some()),
        );
        let follows_movie = !info.has_fixed_rect && (is_linked || info.rect.is_empty());
        follows_movie.then(|| terms::flash_rect(playback, slot)).flatten().unwrap_or(info.rect)
    }

    fn appearance(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        cell: &Cell,
    ) -> Option<(Rect, Option<Look>)> {
        let rect = anchored(cell, self.bounds(playback, slot), registration(playback, slot));
        Some((rect, Some(Look::Flash(Arc::default()))))
    }

    fn add_parts(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        placing: Placing,
        sprites: &mut Vec<Sprite>,
    ) {
        let Some(whole) = sprites.last_mut() else { return };
        if placing.depth > 0 {
            // In a film loop it moves with the loop.
            let (info, count) = (
                info(playback, slot),
                movie(playback, slot).map_or(1, |movie| movie.timeline.length().max(1)),
            );
            let frame = if info.paused_at_start { 1 } else { placing.age % u32::from(count) + 1 };
            if let Some(((player, items), rect)) =
                still(playback, slot, frame).zip(playback.cell_rect(placing.cell))
            {
                View::new(&info, &player, rect, whole).dress(
                    whole,
                    &info,
                    &player,
                    items,
                    info.quality != Quality::Low,
                    None,
                );
            }
            return;
        }
        let Some((seat, view)) =
            seat(playback, placing.sprite).zip(View::of_sprite(playback, placing.sprite))
        else {
            return;
        };
        let (items, stage) = (
            with_machine(playback, seat, |machine, _| machine.items()).unwrap_or_default(),
            playback.world.movie.source_bounds(),
        );
        if let Some(showing) = playback.world.flash_showing(seat) {
            if showing.info.direct_to_stage {
                (whole.layer, whole.ink, whole.blend) = (DIRECT_LAYER, Ink::Copy, 255);
            }
            view.dress(whole, &showing.info, &showing.player, items, showing.is_smooth(), Some(stage));
        }
    }

    fn tick(
        &self,
        playback: &mut Playback,
        _: MemberRef,
        sprite: SpriteId,
        scene: &mut Scene,
        mix: &mut Option<Mix>,
    ) {
        let (seat, age) = (
            Seat::Sprite(playback.world.movie.window, sprite),
            playback.world.movie.channels.get(sprite).map_or(0, |it| it.age),
        );
        let Some(showing) = playback.world.flash_showing(seat) else { return };
        if std::mem::replace(&mut showing.age, age) != age {
            showing.player.want_frame();
        }
        follow_mouse(playback, seat, sprite);
        play(playback, seat, mix);
        let items = with_machine(playback, seat, |machine, _| machine.items()).unwrap_or_default();
        let Some(showing) = playback.world.flash_showing(seat).filter(|showing| showing.info.shows_image)
        else {
            return;
        };
        for drawn in scene.sprites.iter_mut().filter(|drawn| drawn.channel == sprite.0) {
            // Until the next frame is drawn, the stage may still show the channel's last member.
            if let Look::Flash(shown) = &mut drawn.look
                && shown.owner == showing.player.identity()
                && shown.items != items
            {
                Arc::make_mut(shown).items = items.clone();
            }
        }
    }

    fn take_input(&self, playback: &mut Playback, sprite: SpriteId, input: &Input) {
        let seat = Seat::Sprite(playback.world.movie.window, sprite);
        if matches!(input, Input::Press(Key::Mouse) | Input::Release(Key::Mouse)) {
            follow_mouse(playback, seat, sprite);
        }
        playback.world.flash_showing(seat).into_iter().for_each(|showing| showing.player.post_input(input));
    }

    fn hits(&self, playback: &mut Playback, sprite: SpriteId, at: Point) -> Option<bool> {
        let (seat, ink) = (
            Seat::Sprite(playback.world.movie.window, sprite),
            playback.world.movie.channels.get(sprite)?.cell.ink,
        );
        let Some(info) = playback.world.flash_showing(seat).map(|showing| showing.info.clone()) else {
            return Some(playback.sprite_rect(sprite).contains(at));
        };
        let (spot, is_inside) = spot(playback, sprite, at).unwrap_or_default();
        let is_shaped = info.click_mode == ClickMode::Object
            || info.click_mode == ClickMode::Opaque && view::is_clear(&info, ink);
        Some(
            is_inside
                && (!is_shaped
                    || with_machine(playback, seat, |machine, _| {
                        machine.is_opaque_at(spot) || machine.is_over_button()
                    })?),
        )
    }

    fn keeps_click(&self, playback: &mut Playback, sprite: SpriteId, at: Point) -> bool {
        let mode = playback
            .world
            .flash_showing(Seat::Sprite(playback.world.movie.window, sprite))
            .map(|it| it.info.event_pass_mode);
        match mode {
            None | Some(EventPassMode::Always) => false,
            Some(EventPassMode::Never) => true,
            Some(mode) => (hit(playback, sprite, at) == Hit::Button) == (mode == EventPassMode::NotButton),
        }
    }

    fn has_button_at(&self, playback: &mut Playback, sprite: SpriteId, at: Point) -> bool {
        let Some((spot, true)) = spot(playback, sprite, at) else { return false };
        let (seat, (mut output, mut files)) =
            (Seat::Sprite(playback.world.movie.window, sprite), Default::default());
        playback.world.flash_showing(seat).is_some_and(|Showing { player, .. }| {
            Machine::new(player, &mut playback.assets.flash.library, &mut output, &mut files).hit(spot)
                == Hit::Button
        })
    }

    fn sprite_pointer(&self, playback: &mut Playback, sprite: SpriteId) -> Option<Pointer> {
        let showing = playback.world.flash_showing(Seat::Sprite(playback.world.movie.window, sprite))?;
        Some(showing.player.pointer()).filter(|pointer| *pointer != Pointer::Arrow)
    }

    fn drawing(&self, playback: &mut Playback, slot: MemberRef) -> Option<Look> {
        let (info, rect) =
            (FlashInfo { shows_image: true, ..info(playback, slot) }, self.bounds(playback, slot));
        let (player, items) = still(playback, slot, info.poster_frame.into())?;
        let mut whole =
            Sprite { ink: Ink::BackgroundTransparent, ..Sprite::new(0, rect, Look::Flash(Arc::default())) };
        let info = FlashInfo { direct_to_stage: false, ..info };
        View::new(&info, &player, rect, &whole).dress(
            &mut whole,
            &info,
            &player,
            items,
            info.quality != Quality::Low,
            None,
        );
        Some(whole.look)
    }
}
