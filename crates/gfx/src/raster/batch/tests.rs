//! Expected values follow OpenGL's formulas for filtering, texture environments and fog.

use greenroom_core::Random;

use super::*;
use crate::Point;

fn finish(layers: Vec<Layer>) -> Finish {
    Finish {
        layers,
        blending: Blending::None,
        is_flat: false,
        depth: Depth::TestAndWrite,
        cull: Cull::Neither,
        fog: None,
    }
}

fn layer(picture: Surface<[u8; 4]>, combine: Combine) -> Layer {
    let texture = Mipmaps::new(&picture).into();
    Layer { texture, is_smooth: true, reduction: Reduction::Nearest, wrap: Wrap::Clamp, combine }
}

fn grey(level: u8) -> [u8; 4] {
    [level, level, level, 255]
}

/// A wall that fills a picture of 8 by 8, ten units away.
fn wall(colour: [f32; 4], finish: Finish) -> Surface<[u8; 4]> {
    let (mut batch, uvs) = (Batch::default(), vec![[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
    batch.begin(8, 8);
    batch
        .look(batch.bounds(), Projection::Perspective(Lens { focal: [4.0; 2], centre: [4.0; 2], near: 1.0 }));
    let positions: Vec<_> =
        uvs.iter().map(|[u, v]| Vec3::new(u * 20.0 - 10.0, 10.0 - v * 20.0, -10.0)).collect();
    let (uvs, triangles) = (&[uvs.clone(), uvs], &[[0, 1, 2], [0, 2, 3]]);
    batch.add(Mesh { positions: &positions, colours: &[colour; 4], uvs, triangles }, finish);
    batch.picture()
}

fn reds(picture: &Surface<[u8; 4]>) -> Vec<u8> {
    picture.row(3).iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn a_magnified_texture_is_interpolated_between_the_middles_of_its_texels() {
    let ramp = layer(Surface::from_fn(2, 1, |x, _| grey(x as u8 * 160)), Combine::Replace);
    assert_eq!(reds(&wall([1.0; 4], finish(vec![ramp.clone()]))), [0, 0, 20, 60, 100, 140, 160, 160]);
    let tiled = Layer { wrap: Wrap::Repeat, ..ramp.clone() };
    assert_eq!(reds(&wall([1.0; 4], finish(vec![tiled]))), [60, 20, 20, 60, 100, 140, 140, 100]);
    let blocky = Layer { is_smooth: false, ..ramp };
    assert_eq!(reds(&wall([1.0; 4], finish(vec![blocky]))), [0, 0, 0, 0, 160, 160, 160, 160]);
}

#[test]
fn a_texture_is_reduced_until_a_texel_is_as_large_as_a_pixel() {
    let stripes = |width: usize| Surface::from_fn(64, 64, move |x, _| grey((x / width % 2 * 200) as u8));
    let seen = |width| {
        reds(&wall(
            [1.0; 4],
            finish(vec![Layer { is_smooth: false, ..layer(stripes(width), Combine::Replace) }]),
        ))
    };
    assert_eq!(seen(4), [100; 8]);
    assert_eq!(seen(8), [0, 200, 0, 200, 0, 200, 0, 200]);
}

#[test]
fn layers_join_the_colour_in_order_and_fog_comes_last() {
    let plain = |level, combine| layer(Surface::from_fn(1, 1, |_, _| grey(level)), combine);
    let red = |finish| wall([0.5, 0.5, 0.5, 0.5], finish).get(Point::new(2, 5)).unwrap()[0];
    assert_eq!(red(finish(vec![plain(100, Combine::Multiply), plain(30, Combine::Add)])), 80);
    assert_eq!(red(finish(vec![plain(100, Combine::Replace), plain(200, Combine::Mix(0.25))])), 125);
    let white = finish(vec![plain(200, Combine::Replace)]);
    assert_eq!(red(Finish { blending: Blending::Over, ..white.clone() }), 100);
    let fogged = |decay| red(Finish { fog: Some((Rgb::BLACK, decay)), ..white.clone() });
    assert_eq!(fogged(Decay::Linear { near: 5.0, far: 25.0 }), 150);
    assert_eq!(fogged(Decay::Exponential(0.2)), 27);
    assert_eq!(fogged(Decay::Squared(0.05)), 156);
}

#[test]
fn the_loop_for_the_usual_finish_gives_the_pixels_of_the_general_one() {
    let mut random = Random::new(5);
    let noise = Surface::from_fn(16, 16, |_, _| (random.next_u64() as u32).to_le_bytes());
    let usual = finish(vec![Layer { wrap: Wrap::Repeat, ..layer(noise, Combine::Multiply) }]);
    let general = Finish { depth: Depth::Ignore, ..usual.clone() };
    assert!(fill::is_usual(&usual) && !fill::is_usual(&general));
    assert!(wall([0.9, 0.5, 0.2, 0.4], usual) == wall([0.9, 0.5, 0.2, 0.4], general));
}

#[test]
fn every_width_and_number_of_threads_gives_the_same_pixels() {
    let (mut batch, mut random) = (Batch::default(), Random::new(3));
    batch.begin(101, 67);
    batch.look(Rect::new(3, 2, 99, 67), Projection::Perspective(Lens::new(101, 67, 1.2, 0.5)));
    batch.clear(Some(Rgb::WHITE), 9.0);
    let noise = Surface::from_fn(48, 20, |_, _| (random.next_u64() as u32).to_le_bytes());
    for index in 0..60 {
        let mut within = |size: f32| (random.unit() - 0.5) * size;
        let positions = [(); 3].map(|()| Vec3::new(within(9.0), within(9.0), within(12.0) - 5.0));
        let uvs = [(); 2].map(|()| (0..3).map(|_| [within(9.0), within(9.0)]).collect());
        let colours = [(); 3].map(|()| [(); 4].map(|()| within(1.0) + 0.5));
        let lower = Layer { wrap: Wrap::Repeat, ..layer(noise.clone(), Combine::Multiply) };
        let upper = Layer { reduction: Reduction::BetweenTwo, ..layer(noise.clone(), Combine::MixByAlpha) };
        let fog = (index % 3 == 0).then_some((Rgb::WHITE, Decay::Exponential(0.1)));
        let finish = Finish {
            blending: [Blending::None, Blending::Over, Blending::Add, Blending::None][index % 4],
            fog,
            ..finish(vec![lower, upper])
        };
        batch.add(
            Mesh { positions: &positions, colours: &colours, uvs: &uvs, triangles: &[[0, 1, 2]] },
            finish,
        );
    }
    let narrow = batch.picture_at(Width::Baseline, false);
    assert!(narrow.pixels().iter().filter(|&&pixel| pixel != [255; 4]).count() > 3000);
    assert!(narrow == batch.picture_at(Width::Widest, false));
    assert!(narrow == batch.picture_at(Width::Widest, true));
}
