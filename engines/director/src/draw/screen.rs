//! The stage as it is seen: the last scene, its trails, and the effects that play over it.

use std::sync::Arc;

use greenroom_core::Rgb;
use greenroom_core::{Error, Output, Picture, Redraw, Result, limits};
use greenroom_director_ink::blit::{self, columns};
use greenroom_director_ink::colours::{CLEAR, Value};
use greenroom_director_ink::transition::{Playing, Sweep};
use greenroom_director_ink::zoom_box::ZoomBox;
use greenroom_gfx::{Damage, Rect, Surface};
use serde::{Deserialize, Serialize, Serializer};

use super::painter::Painter;
use crate::assets::Bitmap;
use crate::format::{Colour, Ink, Pixels, Transition};
use crate::scene::{Depth, Look, Scene, Sprite};
use crate::scene::{Display, Resources};

/// All that decides a picture of the stage at rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Still {
    scene: Scene,
    /// Pixels left standing by sprites with trails, until another sprite's change wipes them.
    #[serde(with = "super::trails")]
    trails: Option<Arc<Surface<Value>>>,
}

/// What a save holds of a [`Screen`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ScreenState {
    still: Still,
    next_transition: Option<Transition>,
    /// With the picture that it starts from.
    transition: Option<(Playing, Still)>,
    zoom_box: Option<ZoomBox>,
}

/// Everything but `state` is a cache of it, and is not saved.
#[derive(Debug, Deserialize)]
#[serde(try_from = "ScreenState")]
pub struct Screen {
    state: ScreenState,
    /// Made when the first pixel is needed.
    painter: Option<Painter>,
    damage: Damage,
    /// The canvas is right, but the palette that it is seen through has changed.
    recoloured: bool,
    picture: Picture,
    /// `picture` for scripts, for as long as it is right.
    image: Option<Arc<Bitmap>>,
    sweep: Option<Sweep>,
    with_effects: Picture,
    /// What the last scene that differed has changed, for the inspector.
    pub last_changes: Vec<Rect>,
}

/// The sprites of each scene that the other lacks: first the old ones, then the new.
fn changes<'a>(mut old: &'a [Sprite], mut new: &'a [Sprite]) -> [Vec<&'a Sprite>; 2] {
    let [mut gone, mut come] = [Vec::new(), Vec::new()];
    while let (Some(before), Some(after)) = (old.first(), new.first()) {
        let differs = before != after;
        if (before.layer, before.channel) <= (after.layer, after.channel) {
            gone.extend(differs.then_some(before));
            old = &old[1..];
        }
        if (after.layer, after.channel) <= (before.layer, before.channel) {
            come.extend(differs.then_some(after));
            new = &new[1..];
        }
    }
    gone.extend(old);
    come.extend(new);
    [gone, come].map(|sprites| sprites.into_iter().filter(|sprite| !sprite.is_invisible()).collect())
}

/// Whether the indices that it leaves on an 8-bit stage depend on the palette.
fn matches_colours(sprite: &Sprite, assets: &mut Resources) -> bool {
    let mixes = matches!(
        sprite.ink,
        Ink::NotCopy
            | Ink::Add
            | Ink::AddPin
            | Ink::Subtract
            | Ink::SubtractPin
            | Ink::Lightest
            | Ink::Darkest
            | Ink::Lighten
            | Ink::Darken
    );
    match &sprite.look {
        _ if mixes
            || sprite.blend != 255
            || [sprite.fore_colour, sprite.back_colour].iter().any(|it| matches!(it, Colour::Rgb(_))) =>
        {
            true
        }
        Look::Bitmap { image, .. } => {
            image.bitmap(assets).is_some_and(|it| matches!(it.pixels, Pixels::Direct(_) | Pixels::Alpha(_)))
        }
        Look::Shape { pattern, .. } => super::patterns::TILES.contains(pattern),
        Look::Tiled { .. }
        | Look::Field(_)
        | Look::Button { .. }
        | Look::Text(_)
        | Look::VectorShape { .. }
        | Look::Flash(_) => true,
    }
}

fn show(painter: &Painter, scene: &Scene, area: Rect, picture: &mut Picture) {
    let palette = scene.shown_palette.as_ref().unwrap_or(&scene.palette);
    blit::show(&painter.canvas, (scene.depth == Depth::Indexed).then_some(palette), area, picture);
}

impl Still {
    fn check(&self) -> Result<()> {
        limits::picture_pixels(self.scene.width.into(), self.scene.height.into())?;
        match &self.trails {
            Some(trails) if trails.bounds() != self.scene.bounds() => {
                Err(Error::damaged("trails of the wrong size"))
            }
            _ => Ok(()),
        }
    }

    fn picture(&self, assets: &mut Resources) -> Picture {
        let mut painter = Painter::new(&self.scene);
        let mut picture = Picture::new(painter.canvas.width(), painter.canvas.height());
        painter.compose(&self.scene, self.trails.as_deref(), self.scene.bounds(), assets);
        show(&painter, &self.scene, painter.canvas.bounds(), &mut picture);
        picture
    }
}

impl Serialize for Screen {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.state.serialize(serializer)
    }
}

impl TryFrom<ScreenState> for Screen {
    type Error = Error;

    fn try_from(state: ScreenState) -> Result<Self> {
        state.still.check()?;
        if let Some((_, from)) = &state.transition {
            from.check()?;
            if from.scene.bounds() != state.still.scene.bounds() {
                return Err(Error::damaged("a transition from a stage of another size"));
            }
        }
        Ok(Self::showing(state))
    }
}

impl Screen {
    pub fn new(scene: Scene) -> Self {
        let still = Still { scene, trails: None };
        Self::showing(ScreenState { still, next_transition: None, transition: None, zoom_box: None })
    }

    fn showing(state: ScreenState) -> Self {
        let mut damage = Damage::default();
        damage.add(state.still.scene.bounds());
        let (picture, with_effects) = Default::default();
        Self {
            state,
            painter: None,
            damage,
            recoloured: false,
            picture,
            image: None,
            sweep: None,
            with_effects,
            last_changes: Vec::new(),
        }
    }

    /// A sprite with trails is not erased where it was, and is drawn over what stands where it goes.
    /// The canvas serves as scratch, but only where these changes damage it anyway.
    fn leave_trails(&mut self, gone: &[&Sprite], come: &[&Sprite], scene: &Scene, assets: &mut Resources) {
        let Still { scene: old, trails } = &mut self.state.still;
        let painter = self.painter.get_or_insert_with(|| Painter::new(old));
        let stage = painter.canvas.bounds();
        let trails = Arc::make_mut(trails.get_or_insert_with(|| Arc::new(painter.canvas.map(|_| CLEAR))));
        painter.adopt(old);
        for sprite in gone.iter().filter(|sprite| sprite.trails) {
            let area = sprite.reach(assets).intersection(stage);
            painter.compose(old, Some(trails), area, assets);
            trails.copy_from(&painter.canvas, area, area.top_left());
        }
        gone.iter()
            .chain(come)
            .filter(|sprite| !sprite.trails)
            .for_each(|sprite| trails.fill(sprite.reach(assets), CLEAR));
        painter.adopt(scene);
        for sprite in come.iter().filter(|sprite| sprite.trails) {
            let area = sprite.reach(assets).intersection(stage);
            painter.canvas.copy_from(trails, area, area.top_left());
            let in_front = scene.sprites.iter().skip_while(|other| !std::ptr::eq(*other, *sprite));
            in_front.for_each(|other| painter.paint(other, area, assets));
            for y in area.top as usize..area.bottom as usize {
                for (held, &drawn) in
                    trails.row_mut(y)[columns(area)].iter_mut().zip(&painter.canvas.row(y)[columns(area)])
                {
                    *held = if *held == CLEAR { CLEAR } else { drawn };
                }
            }
        }
    }

    fn draw_effects(&mut self, assets: &mut Resources) {
        let (width, height) = (self.picture.width(), self.picture.height());
        if (self.with_effects.width(), self.with_effects.height()) != (width, height) {
            self.with_effects = Picture::new(width, height);
        }
        self.with_effects.pixels_mut().copy_from_slice(self.picture.pixels());
        if let Some((playing, from)) = &self.state.transition {
            let sweep = self.sweep.get_or_insert_with(|| Sweep::new(playing, from.picture(assets)));
            sweep.draw(playing, &self.picture, &mut self.with_effects);
        }
        if let Some(zoom_box) = &self.state.zoom_box {
            zoom_box.draw(&mut self.with_effects);
        }
    }
}

impl Display for Screen {
    fn scene(&self) -> &Scene {
        &self.state.still.scene
    }

    fn present(&mut self, scene: Scene, assets: &mut Resources) {
        let transition = self.state.next_transition.take();
        let old = &self.state.still.scene;
        if transition.is_none() && scene == *old {
            return;
        }
        if scene.bounds() != old.bounds() {
            *self = Self::new(scene);
            return;
        }
        self.image = None;
        let transition = transition.map(|transition| (transition, self.state.still.clone()));
        let (old, stage) = (&old.clone(), scene.bounds());
        self.last_changes.clear();
        let [gone, come] = changes(&old.sprites, &scene.sprites);
        let mut changed = Damage::default();
        gone.iter().chain(&come).for_each(|sprite| changed.add(sprite.reach(assets).intersection(stage)));
        if (old.colour, old.depth) != (scene.colour, scene.depth) {
            self.erase_trails();
            changed.add(stage);
        } else if self.state.still.trails.is_some() || gone.iter().any(|sprite| sprite.trails) {
            self.leave_trails(&gone, &come, &scene, assets);
        }
        self.last_changes.extend(changed.rects());
        changed.rects().iter().for_each(|&area| self.damage.add(area));
        if old.palette != scene.palette {
            match scene.depth {
                Depth::Direct => self.damage.add(stage),
                Depth::Indexed => {
                    for sprite in &scene.sprites {
                        if matches_colours(sprite, assets) {
                            self.damage.add(sprite.reach(assets).intersection(stage));
                        }
                    }
                }
            }
        }
        self.recoloured |= old.palette != scene.palette || old.shown_palette != scene.shown_palette;
        self.state.still.scene = scene;
        if let Some((transition, before)) = transition {
            let area = if transition.changing_area_only { changed.bounds() } else { stage };
            self.state.transition = Playing::new(transition, area).map(|playing| (playing, before));
            self.sweep = None;
        }
    }

    fn erase_trails(&mut self) {
        if self.state.still.trails.take().is_some() {
            self.image = None;
            self.damage.add(self.scene().bounds());
        }
    }

    fn image(&mut self, assets: &mut Resources, output: &mut Output) -> Arc<Bitmap> {
        if self.image.is_none() {
            self.draw(Redraw::Changed, assets, output);
        }
        let picture = &self.picture;
        let pixels = || Surface::from_pixels(picture.width(), picture.height(), picture.pixels().to_vec());
        self.image.get_or_insert_with(|| Bitmap::of_pixels(pixels().unwrap_or_default()).into()).clone()
    }

    fn release_image(&mut self) {
        self.image = None;
    }

    fn paint(&mut self, mut image: Arc<Bitmap>, area: Rect) {
        let Still { scene, trails } = &mut self.state.still;
        let painter = self.painter.get_or_insert_with(|| Painter::new(scene));
        let area = area.intersection(painter.canvas.bounds()).intersection(image.bounds());
        let trails = Arc::make_mut(trails.get_or_insert_with(|| Arc::new(painter.canvas.map(|_| CLEAR))));
        painter.adopt(scene);
        Arc::make_mut(&mut image).edit(|pixels| {
            for y in area.top as usize..area.bottom as usize {
                for (held, [r, g, b, opacity]) in
                    trails.row_mut(y)[columns(area)].iter_mut().zip(&mut pixels.row_mut(y)[columns(area)])
                {
                    (*held, *opacity) = (painter.colours.value(Rgb::new(*r, *g, *b)), 255);
                }
            }
        });
        self.damage.add(area);
        // An 8-bit stage shows other colours than those that were drawn.
        self.image = (scene.depth == Depth::Direct).then_some(image);
    }

    fn start_transition(&mut self, transition: Transition) {
        self.state.next_transition = Some(transition);
    }

    fn zoom_box(&mut self, from: Rect, to: Rect, ticks_per_step: u32) {
        self.state.zoom_box = Some(ZoomBox::new(from, to, ticks_per_step));
    }

    fn advance(&mut self) {
        if self.state.transition.take_if(|(playing, _)| !playing.advance()).is_some() {
            self.sweep = None;
        }
        self.state.zoom_box.take_if(|zoom_box| !zoom_box.advance());
    }

    fn busy(&self) -> bool {
        self.state.transition.is_some() || self.state.zoom_box.is_some()
    }

    fn draw(&mut self, redraw: Redraw, assets: &mut Resources, output: &mut Output) -> &Picture {
        let Still { scene, trails } = &self.state.still;
        if redraw == Redraw::Full {
            self.sweep = None;
            self.damage.add(scene.bounds());
        }
        let painter = self.painter.get_or_insert_with(|| Painter::new(scene));
        let (width, height, stage) =
            (painter.canvas.width(), painter.canvas.height(), painter.canvas.bounds());
        if (self.picture.width(), self.picture.height()) != (width, height) {
            self.picture = Picture::new(width, height);
        }
        for area in self.damage.rects().iter().map(|area| area.intersection(stage)) {
            painter.adopt(scene);
            painter.compose(scene, trails.as_deref(), area, assets);
            if !self.recoloured {
                show(painter, scene, area, &mut self.picture);
            }
        }
        self.damage.clear();
        if std::mem::take(&mut self.recoloured) {
            show(painter, scene, stage, &mut self.picture);
        }
        if self.busy() {
            self.draw_effects(assets);
        }
        assets.report(output);
        if self.busy() { &self.with_effects } else { &self.picture }
    }
}
