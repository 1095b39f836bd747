use crate::{Picture, Player, Redraw};

pub const THUMBNAIL_WIDTH: usize = 400;

/// The last picture with square pixels, each the mean of those that it covers.
pub fn thumbnail(player: &mut Player) -> Picture {
    let aspect = player.aspect();
    let picture = player.draw(Redraw::Changed);
    let (wide, high) = (picture.width(), picture.height());
    if picture.pixels().is_empty() {
        return Picture::new(1, 1);
    }
    let width = wide.min(THUMBNAIL_WIDTH);
    let height =
        ((width as f32 / aspect.unwrap_or(wide as f32 / high as f32)) as usize).clamp(1, 2 * THUMBNAIL_WIDTH);
    let covered = |place: usize, to: usize, from: usize| place * from / to..((place + 1) * from).div_ceil(to);
    let mut small = Picture::new(width, height);
    for (index, pixel) in small.pixels_mut().iter_mut().enumerate() {
        let (columns, rows) = (covered(index % width, width, wide), covered(index / width, height, high));
        let (count, mut sums) = (columns.len() * rows.len(), [0; 4]);
        for source in rows.flat_map(|y| &picture.pixels()[y * wide..][columns.clone()]) {
            sums.iter_mut().zip(source).for_each(|(sum, &part)| *sum += usize::from(part));
        }
        *pixel = sums.map(|sum| (sum / count) as u8);
    }
    small
}
