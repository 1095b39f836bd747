//! How a sprite's pixels combine with what lies under them.

use greenroom_core::Rgb;
use greenroom_director_format::{Colour, Ink};

use crate::colours::{CLEAR, Colours, Depth, Value, WHITE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Art {
    /// Black stands for the fore colour and white for the back colour.
    OneBit,
    Colour,
    /// Already in its final colours.
    Finished,
}

/// What a sprite says of how it is drawn, but for its ink.
#[derive(Clone, Copy, Debug)]
pub struct Paint {
    pub fore_colour: Colour,
    pub back_colour: Colour,
    pub blend: u8,
    pub hilite: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Brush {
    ink: Ink,
    art: Art,
    fore: Value,
    back: Value,
    blend: u8,
    hilite: bool,
    /// With a transparent background, a picture takes no tint from an index, nor from the colour that is left out.
    tints: bool,
}

/// Whether the white around a bitmap is left out.
pub fn uses_matte(ink: Ink, art: Art) -> bool {
    match ink {
        Ink::Matte => true,
        Ink::Copy | Ink::Mask | Ink::BackgroundTransparent => false,
        // White changes nothing in these three.
        Ink::Transparent | Ink::Reverse | Ink::Ghost => false,
        _ => art == Art::Colour,
    }
}

#[inline]
fn each(source: &[Value], target: &mut [Value], mut combine: impl FnMut(Value, Value) -> Value) {
    for (under, &over) in target.iter_mut().zip(source) {
        *under = if over == CLEAR { *under } else { combine(over, *under) };
    }
}

#[inline]
fn by_channel(source: &[Value], target: &mut [Value], colours: &mut Colours, combine: impl Fn(u8, u8) -> u8) {
    each(source, target, |over, under| {
        let (over, under) = (colours.rgb(over), colours.rgb(under));
        colours.value(Rgb::new(combine(over.r, under.r), combine(over.g, under.g), combine(over.b, under.b)))
    });
}

/// From `from` at 0 to `to` at 255.
#[inline]
fn mix(from: u8, to: u8, amount: u8) -> u8 {
    // Rounded 256ths come closest to the original's blends.
    let amount = u32::from(amount) + u32::from(amount == 255);
    ((u32::from(to) * amount + u32::from(from) * (256 - amount) + 128) >> 8) as u8
}

/// Black becomes `fore`, white `back`, and the rest what lies between.
#[inline]
fn tinted(value: Value, fore: Value, back: Value, colours: &mut Colours) -> Value {
    let [Rgb { r, g, b }, fore, back] = [value, fore, back].map(|value| colours.rgb(value));
    colours.value(Rgb::new(mix(fore.r, back.r, r), mix(fore.g, back.g, g), mix(fore.b, back.b, b)))
}

impl Brush {
    pub fn new(paint: Paint, ink: Ink, art: Art, colours: &Colours) -> Self {
        let (fore, back) = match art {
            Art::Finished => (colours.black(), WHITE),
            _ => (colours.named(paint.fore_colour), colours.named(paint.back_colour)),
        };
        let tints = matches!(paint.fore_colour, Colour::Rgb(_))
            && colours.depth == Depth::Direct
            && ![colours.black(), back].contains(&fore);
        Self { ink, art, fore, back, tints, blend: paint.blend, hilite: paint.hilite }
    }

    /// Whether it only lays its source over what is there.
    pub fn is_plain(&self, colours: &Colours) -> bool {
        matches!(self.ink, Ink::Copy | Ink::Matte | Ink::Blend)
            && (self.fore, self.back) == (colours.black(), WHITE)
            && !self.hilite
    }

    /// If all that it does is to copy, the one value that it leaves out, or else [`CLEAR`].
    pub fn copies_all_but(&self, colours: &Colours) -> Option<Value> {
        let is_bare =
            self.art == Art::Colour && self.fore == colours.black() && self.blend == 255 && !self.hilite;
        match self.ink {
            Ink::BackgroundTransparent if is_bare => Some(self.back),
            _ => (is_bare && self.is_plain(colours)).then_some(CLEAR),
        }
    }

    /// Like [`Self::apply`], with an opacity for each pixel.
    pub fn apply_through(
        &self,
        opacities: &[u8],
        source: &[Value],
        target: &mut [Value],
        colours: &mut Colours,
        spare: &mut Vec<Value>,
    ) {
        spare.clear();
        spare.extend_from_slice(target);
        self.ink(source, spare, colours);
        for ((under, &inked), &opacity) in target.iter_mut().zip(&*spare).zip(opacities) {
            *under = match (u16::from(opacity) * u16::from(self.blend) / 255) as u8 {
                0 => *under,
                255 => inked,
                amount => {
                    let (from, to) = (colours.rgb(*under), colours.rgb(inked));
                    colours.value(Rgb::new(
                        mix(from.r, to.r, amount),
                        mix(from.g, to.g, amount),
                        mix(from.b, to.b, amount),
                    ))
                }
            };
        }
    }

    /// `spare` is room to work in.
    pub fn apply(
        &self,
        source: &[Value],
        target: &mut [Value],
        colours: &mut Colours,
        spare: &mut Vec<Value>,
    ) {
        if self.blend == 255 {
            self.ink(source, target, colours);
        } else {
            spare.clear();
            spare.extend_from_slice(target);
            self.ink(source, spare, colours);
            // What the ink left alone keeps its very index.
            each(target, spare, |under, inked| if inked == under { CLEAR } else { inked });
            by_channel(spare, target, colours, |over, under| mix(under, over, self.blend));
        }
        if self.hilite {
            let black = colours.black();
            each(source, target, |_, under| under ^ black);
        }
    }

    fn ink(&self, source: &[Value], target: &mut [Value], colours: &mut Colours) {
        let (Self { fore, back, .. }, black) = (*self, colours.black());
        let coloured = self.art == Art::OneBit || (fore, back) != (black, WHITE);
        // A coloured sprite draws only its pure black and its pure white.
        let stencil = |target: &mut [Value], for_black: Option<Value>, for_white: Option<Value>| {
            each(source, target, |over, under| match over {
                WHITE => for_white.unwrap_or(under),
                _ if over == black => for_black.unwrap_or(under),
                _ => under,
            });
        };
        match self.ink {
            Ink::Copy | Ink::Matte | Ink::Blend if coloured && colours.depth == Depth::Direct => {
                each(source, target, |over, _| tinted(over, fore, back, colours));
            }
            // The back colour filters the picture or lightens it, and the fore colour is added.
            Ink::Darken | Ink::Lighten => {
                let [fore, back] = [fore, back].map(|value| colours.rgb(value).opaque());
                each(source, target, |over, _| {
                    let over = colours.rgb(over).opaque();
                    let filtered = |index: usize| match self.ink {
                        Ink::Darken => mix(0, over[index], back[index]),
                        _ => mix(255, over[index], back[index]),
                    };
                    colours.value([0, 1, 2].map(|index| filtered(index).saturating_add(fore[index])).into())
                });
            }
            Ink::Copy | Ink::Matte if coloured => stencil(target, Some(fore), Some(back)),
            Ink::Transparent if coloured => stencil(target, Some(fore), None),
            Ink::NotTransparent if coloured => stencil(target, None, Some(fore)),
            Ink::Ghost if coloured => stencil(target, Some(back), None),
            Ink::NotGhost if coloured => stencil(target, None, Some(back)),
            Ink::NotCopy if coloured => each(source, target, |over, _| match over {
                WHITE => fore,
                _ if over == black => back,
                _ => over,
            }),
            Ink::BackgroundTransparent if self.art == Art::OneBit => stencil(target, Some(fore), None),
            Ink::BackgroundTransparent if self.tints => {
                each(
                    source,
                    target,
                    |over, under| if over == back { under } else { tinted(over, fore, WHITE, colours) },
                )
            }
            Ink::BackgroundTransparent => {
                each(source, target, |over, under| if over == back { under } else { over })
            }
            Ink::Copy | Ink::Matte | Ink::Blend => each(source, target, |over, _| over),
            Ink::Mask => each(source, target, |over, _| over ^ back),
            Ink::Transparent => each(source, target, |over, under| under | over),
            Ink::NotTransparent => each(source, target, |over, under| under | (over ^ black)),
            Ink::Reverse => each(source, target, |over, under| under ^ over),
            Ink::NotReverse => each(source, target, |over, under| under ^ over ^ black),
            Ink::Ghost => each(source, target, |over, under| under & !over),
            Ink::NotGhost => each(source, target, |over, under| under & over),
            Ink::NotCopy => by_channel(source, target, colours, |over, _| !over),
            Ink::AddPin => by_channel(source, target, colours, u8::saturating_add),
            Ink::Add => by_channel(source, target, colours, u8::wrapping_add),
            Ink::SubtractPin => by_channel(source, target, colours, |over, under| under.saturating_sub(over)),
            Ink::Subtract => by_channel(source, target, colours, |over, under| under.wrapping_sub(over)),
            Ink::Lightest => by_channel(source, target, colours, u8::max),
            Ink::Darkest => by_channel(source, target, colours, u8::min),
        }
    }
}
