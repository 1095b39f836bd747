//! Chooses a picture's 255 colours, by cutting the box of colours with the most variance in two.

use crate::plan::CLEAR;

const SAMPLES: usize = 6000;

enum Cut {
    Leaf(u8),
    /// A channel, the highest level of the low side, and that side; the high side follows it.
    Split(usize, u8, usize),
}

struct Cluster {
    colours: Vec<[u8; 3]>,
    cut: usize,
    /// Of the channel that varies most: its squared error, itself and its mean.
    worst: (u64, usize, u8),
}

impl Cluster {
    fn new(colours: Vec<[u8; 3]>, cut: usize) -> Self {
        let errors = [0, 1, 2].map(|channel| {
            let levels = || colours.iter().map(|colour| u64::from(colour[channel]));
            let (sum, count) = (levels().sum::<u64>(), colours.len().max(1) as u64);
            (
                levels().map(|level| level * level).sum::<u64>() - (sum * sum).div_ceil(count),
                channel,
                (sum / count) as u8,
            )
        });
        Self { colours, cut, worst: errors.into_iter().max().unwrap_or_default() }
    }
}

/// The palette as `0xRRGGBB`, and each pixel's index.
pub fn quantise(pixels: &[Option<[u8; 3]>]) -> ([u32; 256], Vec<u8>) {
    let sampled = pixels.iter().flatten().step_by((pixels.len() / SAMPLES) | 1).copied().collect();
    let (mut clusters, mut cuts) = (vec![Cluster::new(sampled, 0)], vec![Cut::Leaf(0)]);
    while clusters.len() < CLEAR.into()
        && let Some((index, cluster)) = clusters.iter().enumerate().max_by_key(|(_, cluster)| cluster.worst)
        && let (1.., channel, mean) = cluster.worst
    {
        let ((low, high), first) =
            (cluster.colours.iter().partition(|colour| colour[channel] <= mean), cuts.len());
        cuts[cluster.cut] = Cut::Split(channel, mean, first);
        cuts.extend([Cut::Leaf(index as u8), Cut::Leaf(clusters.len() as u8)]);
        clusters[index] = Cluster::new(low, first);
        clusters.push(Cluster::new(high, first + 1));
    }
    let mut sums = [[0u32; 4]; 256];
    let mut index_of = |colour: [u8; 3]| {
        let mut at = 0;
        loop {
            match cuts[at] {
                Cut::Split(channel, mean, first) => at = first + usize::from(colour[channel] > mean),
                Cut::Leaf(index) => {
                    let levels = colour.into_iter().chain([1]).map(u32::from);
                    sums[usize::from(index)].iter_mut().zip(levels).for_each(|(sum, level)| *sum += level);
                    return index;
                }
            }
        }
    };
    let indices = pixels.iter().map(|pixel| pixel.map_or(CLEAR, &mut index_of)).collect();
    let mean = |sum: [u32; 4]| {
        sum[..3].iter().fold(0, |colour, level| (colour << 8) | ((level + sum[3] / 2) / sum[3].max(1)))
    };
    (sums.map(mean), indices)
}
