//! People, like carved and painted figures. Each faces +x, with their left at +y.

use super::*;
use crate::solids::Model;
use crate::vector::{UP, Vector, towards, v};

pub struct Dress {
    skin: Finish,
    hair: Finish,
    coat: Finish,
    shirt: Finish,
    /// A headscarf's colour; without one, a cocked hat.
    scarf: Option<u32>,
    skirt: bool,
    bearded: bool,
    girth: f32,
}

pub const KEEPER: Dress = Dress {
    skin: Plain(0xb88868),
    hair: Wood(0xa8a4a0),
    coat: Wood(0x2c6058),
    shirt: Plain(0xc8c0ac),
    scarf: Some(0xa82c28),
    skirt: true,
    bearded: false,
    girth: 1.0,
};
pub const WATCHMAN: Dress = Dress {
    skin: Plain(0x94684c),
    hair: Wood(0x484038),
    coat: Wood(0x30447c),
    scarf: None,
    skirt: false,
    ..KEEPER
};
pub const BOSUN: Dress = Dress {
    skin: Plain(0xb88060),
    hair: Wood(0x683018),
    coat: Wood(0x642028),
    shirt: Striped(0x283858),
    bearded: true,
    girth: 1.2,
    ..WATCHMAN
};

#[derive(Clone, Copy)]
pub struct Stance {
    /// Left, then right.
    pub hands: [Vector; 2],
    pub blade: Option<Vector>,
    /// Moves the shoulders and the head.
    pub lean: Vector,
    pub stride: f32,
    pub mouth: f32,
    pub blinks: bool,
}

impl Stance {
    pub const AKIMBO: Self = Self {
        hands: [v(0.08, 0.22, 1.0), v(0.08, -0.22, 1.0)],
        blade: None,
        lean: v(0.0, 0.0, 0.0),
        stride: 0.0,
        mouth: 0.0,
        blinks: false,
    };

    pub fn walking(stride: f32) -> Self {
        let hands = [v(-0.2 * stride, 0.29, 0.84), v(0.2 * stride, -0.29, 0.84)];
        Self { hands, stride, lean: UP * (-0.02 * stride.abs()), ..Self::AKIMBO }
    }
}

fn head(model: &mut Model, dress: &Dress, stance: Stance, centre: Vector) {
    let at = |x, y, z| centre + v(x, y, z);
    model.egg(centre, v(0.112, 0.108, 0.135), dress.skin);
    model.egg(at(0.03, 0.0, -0.06), v(0.082, 0.085, 0.078), dress.skin);
    model.egg(at(-0.035, 0.0, 0.01), v(0.11, 0.122, 0.125), dress.hair);
    model.limb(at(0.102, 0.0, 0.015), at(0.122, 0.0, -0.026), [0.01, 0.019], dress.skin);
    for side in [-1.0, 1.0] {
        model.egg(
            at(0.092, 0.043 * side, 0.016),
            v(0.016, 0.023, 0.015),
            if stance.blinks { dress.skin } else { Plain(0xe0dcd0) },
        );
        let pupil = if stance.blinks { v(0.004, 0.021, 0.002) } else { v(0.005, 0.011, 0.012) };
        model.egg(at(0.105, 0.044 * side, 0.016), pupil, Shiny(0x30241c));
        let frown = if dress.bearded { -0.012 } else { 0.004 };
        model.limb(
            at(0.103, 0.02 * side, 0.048 + frown),
            at(0.083, 0.07 * side, 0.046),
            [0.007, 0.005],
            dress.hair,
        );
        model.egg(
            at(0.072, 0.052 * side, -0.035),
            v(0.032, 0.032, 0.028),
            if dress.skirt { Plain(0xbc7c64) } else { dress.skin },
        );
        model.egg(at(0.01, 0.112 * side, -0.01), v(0.018, 0.014, 0.03), dress.skin);
        model.ring(at(0.02, 0.12 * side, -0.058), [v(0.008, 0.018 * side, 0.0), UP * 0.022], 0.004, BRASS);
        if dress.bearded {
            model.limb(
                at(0.122, 0.012 * side, -0.052),
                at(0.1, 0.075 * side, -0.07),
                [0.015, 0.007],
                dress.hair,
            );
        }
    }
    let lips = if dress.bearded { 0.124 } else { 0.108 };
    model.cord(6, 0.005, Plain(0x8c3c38), |part| {
        let across = 2.0 * part - 1.0;
        at(lips + 0.003 - 0.009 * across * across, 0.036 * across, -0.072 + 0.01 * across * across)
    });
    if stance.mouth > 0.0 {
        model.egg(
            at(lips - 0.004, 0.0, -0.072 - 0.011 * stance.mouth),
            v(0.012, 0.03, 0.004 + 0.015 * stance.mouth),
            Plain(0x401414),
        );
    }
    if dress.bearded {
        model.egg(at(0.045, 0.0, -0.115), v(0.082, 0.1, 0.095), dress.hair);
    }
    if let Some(colour) = dress.scarf {
        model.egg(at(-0.015, 0.0, 0.085), v(0.122, 0.124, 0.08), Wood(colour));
        model.limb(at(-0.01, 0.12, 0.075), at(0.0, 0.17, -0.02), [0.026, 0.012], Wood(colour));
        model.limb(at(-0.01, 0.12, 0.075), at(0.0, 0.2, 0.05), [0.026, 0.012], Wood(colour));
    } else {
        let (felt, corner) =
            (Plain(0x302c34), |turn: usize| at(0.0, 0.0, 0.105) + towards(120.0 * turn as f32, 0.0) * 0.23);
        model.egg(at(0.0, 0.0, 0.12), v(0.115, 0.115, 0.095), felt);
        for (from, to) in (0..3).map(|turn| (corner(turn), corner(turn + 1))) {
            model.beam(from + UP * 0.015, to + UP * 0.015, [0.016, 0.08], felt);
            model.rod(from + UP * 0.058, to + UP * 0.058, 0.009, BRASS);
        }
    }
}

fn cutlass(model: &mut Model, hand: Vector, blade: Vector) {
    let (along, back) = (blade.unit(), blade.cross(v(1.0, 0.0, 0.0)).unit());
    let spine = |part: f32| hand + along * (0.07 + 0.7 * part) + back * (0.08 * part * part);
    for (piece, width) in
        [0.02, 0.021, 0.023, 0.025, 0.027, 0.028, 0.024, 0.017, 0.008].into_iter().enumerate()
    {
        let (from, to) = (spine(piece as f32 / 9.0), spine((piece + 1) as f32 / 9.0));
        model.slab(
            from.mix(to, 0.5),
            [(to - from) * 0.52, back * width, back.cross(along) * 0.004],
            Shiny(0xc0d0e8),
        );
    }
    model.limb(hand + along * 0.065 - back * 0.07, hand + along * 0.065 + back * 0.07, [0.014; 2], BRASS);
    model.ring(hand - back * 0.02, [back * 0.06, along * 0.07], 0.009, BRASS);
}

pub fn person(dress: &Dress, stance: Stance) -> Model {
    let (mut model, girth, lean) = (Model::default(), dress.girth, stance.lean);
    let chest = UP * 1.22 + lean * 0.7;
    model.egg(chest, v(0.15 * girth, 0.2 * girth, 0.26), dress.coat);
    model.egg(chest + v(0.055 * girth, 0.0, 0.01), v(0.11 * girth, 0.115 * girth, 0.235), dress.shirt);
    model.rod(chest, UP * 1.55 + lean, 0.052, dress.skin);
    model.rod(UP * 0.97 + lean * 0.3, UP * 1.05 + lean * 0.3, 0.172 * girth, TIMBER);
    model.block(v(0.17 * girth, 0.0, 1.01) + lean * 0.3, v(0.012, 0.04, 0.035), BRASS);
    model.cone(
        UP * if dress.skirt { 0.05 } else { 0.8 },
        UP * 1.0 + lean * 0.3,
        [if dress.skirt { 0.33 } else { 0.19 * girth }, 0.16 * girth],
        dress.coat,
    );
    if dress.skirt {
        model.slab(
            v(0.245, 0.0, 0.62),
            [v(-0.06, 0.0, 0.34), v(0.0, 0.13, 0.0), v(0.006, 0.0, 0.0)],
            dress.shirt,
        );
        (0..13).map(|bead| bead as f32 / 6.0 - 1.0).for_each(|across| {
            model.ball(
                v(0.142 - 0.06 * across * across, 0.075 * across, 1.365 + 0.08 * across * across),
                0.011,
                BRASS,
            );
        });
    }
    for (side, hand) in [1.0, -1.0].into_iter().zip(stance.hands) {
        let (foot, shoulder) =
            (v(0.26 * stance.stride * side, 0.11 * side, 0.06), v(0.0, 0.175 * girth * side, 1.37) + lean);
        let (hip, elbow) = (
            v(0.0, 0.09 * side, 0.85),
            shoulder.mix(hand, 0.5)
                + v(-0.03, side, -0.3) * (0.4 * (0.66 - (hand - shoulder).length()).max(0.1)),
        );
        let knee = hip.mix(foot, 0.5) + v(0.05, 0.0, 0.0);
        model.limb(hip, knee, [0.09, 0.07], Wood(0x94846c));
        model.limb(knee, foot, [0.075, 0.052], Shiny(0x2c241c));
        model.egg(foot + v(0.05, 0.0, -0.015), v(0.13, 0.055, 0.05), Shiny(0x2c241c));
        let sleeve = if dress.skirt { dress.shirt } else { dress.coat };
        model.limb(shoulder, elbow, [0.072, 0.056], sleeve);
        model.limb(elbow, elbow.mix(hand, 0.72), [0.056, 0.05], sleeve);
        model.limb(elbow.mix(hand, 0.7), hand, [0.036, 0.046], dress.skin);
        for button in [-0.1, -0.02, 0.06] {
            model.ball(
                chest + v(0.132 * girth - button * button * 1.2, 0.1 * girth * side, button),
                0.013,
                BRASS,
            );
        }
    }
    head(&mut model, dress, stance, UP * 1.6 + lean);
    stance.blade.into_iter().for_each(|blade| cutlass(&mut model, stance.hands[1], blade));
    model
}

/// The player's own, seen from behind.
pub fn sword_arm(hand: Vector, blade: Vector) -> Model {
    let (mut model, elbow) = (Model::default(), v(0.4, hand.y * 0.6 + 0.35, -0.15));
    model.limb(elbow, elbow.mix(hand, 0.78), [0.11, 0.065], WATCHMAN.coat);
    model.rod(elbow.mix(hand, 0.76), elbow.mix(hand, 0.86), 0.07, KEEPER.shirt);
    model.limb(elbow.mix(hand, 0.85), hand, [0.04, 0.052], Plain(0x6c482c));
    cutlass(&mut model, hand, blade);
    model
}
