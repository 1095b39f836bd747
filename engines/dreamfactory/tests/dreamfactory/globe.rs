//! A room of one node, whose sphere has all 128 of the finest tiles.

use std::f64::consts::PI;

use greenroom_dreamfactory::format::*;
use greenroom_gfx::Surface;

pub const SIZE: [usize; 2] = [4096, 2048];

/// Blotches at three scales, so that no turn or mirror of it looks the same.
pub fn grey(x: usize, y: usize) -> u8 {
    let blotch =
        |side: usize| (((x / side * 7919 + y / side * 104_729).wrapping_mul(2_654_435_761) >> 13) % 85) as u8;
    blotch(32) + blotch(128) + blotch(512)
}

fn patch(
    file: &mut ContainerWriter,
    patches: &mut Vec<Patch>,
    [left, top]: [usize; 2],
    side: usize,
) -> usize {
    let (index, radians) = (patches.len(), |pixels: usize| pixels as f64 * PI / SIZE[1] as f64);
    let picture = (side == 256).then(|| {
        let (pixels, table) = (
            Surface::from_fn(256, 256, |x, y| grey(left + x, top + y)),
            std::array::from_fn(|level| level as u32 * 0x01_0101),
        );
        file.add(Step { pixels, table, depths: None }.write(None).expect("a tile with no depths"))
    });
    let [longitude, latitude, half_extent] = [left + side / 2, top + side / 2, side / 2].map(radians);
    patches.push(Patch { longitude, latitude, half_extent, picture, depth: picture, children: [None; 4] });
    let corners = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| [left + x * side / 2, top + y * side / 2]);
    patches[index].children = corners
        .map(|corner| (side > 256 && corner[1] < SIZE[1]).then(|| patch(file, patches, corner, side / 2)));
    index
}

pub fn room() -> Vec<u8> {
    let (mut file, mut patches) = (ContainerWriter::new(Kind::Room), Vec::new());
    patch(&mut file, &mut patches, [0, 0], SIZE[0]);
    let outlook = Outlook::Node { id: 1, sphere: file.add(Sphere(patches).write()) };
    let node = Place { name: "middle".into(), position: Position::default(), script: None, outlook };
    Room { name: "globe".into(), places: vec![node], ..Room::default() }.write(file)
}

/// The same panorama as a PGM file.
pub fn unrolled() -> Vec<u8> {
    let pixels = Surface::from_fn(SIZE[0], SIZE[1], grey);
    [format!("P5 {} {} 255\n", SIZE[0], SIZE[1]).as_bytes(), pixels.pixels()].concat()
}
