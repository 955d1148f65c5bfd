//! Hashes all that decides the pixels of each tile of a layer.
//!
//! A tile whose *key* is the same as in the last frame already has the right pixels, and is not
//! drawn again. When one character moves against a still background, that is true of most tiles.
//!
//! A key starts from what the whole layer shares. Then each *batch*, a run of polygons that are
//! drawn alike, is hashed into the keys of the tiles that it may touch, in drawing order.

use crate::extent::Extent;
use crate::grid::tile_counts;
use reelwright_draw::lower::{Batch, Layer};
use reelwright_util::{Digest, Digester};

pub(crate) type TileKey = u128;

/// Any odd number would keep every bit of a key. A product's high bits are its best mixed, and the
/// rotation brings them down.
const MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;
const ROTATION: u32 = 61;

/// The key of each of a layer's tiles, row by row. `earlier` are the frame's layers before it.
pub(crate) fn tile_keys(layer: &Layer, earlier: &[Layer]) -> Vec<TileKey> {
    let [tiles_across, tiles_down] = tile_counts(layer.size);
    let mut keys = vec![key_of(layer.shared_digest()); tiles_across * tiles_down];

    // A batch's key covers all its polygons, so it goes into each tile only once.
    let mut last_batches = vec![usize::MAX; keys.len()];
    let mut source_digests = vec![None; earlier.len()];
    for (batch_index, batch) in layer.batches.iter().enumerate() {
        let batch_key = batch_key(layer, batch, earlier, &mut source_digests);
        for extent in layer.polygons(batch).filter_map(Extent::of) {
            for row in extent.tiles(tiles_across) {
                for tile in row {
                    if last_batches[tile] != batch_index {
                        last_batches[tile] = batch_index;
                        // Scrambling the key so far makes the order of the batches count.
                        let scrambled = keys[tile].rotate_left(ROTATION).wrapping_mul(MULTIPLIER);
                        keys[tile] = scrambled.wrapping_add(batch_key);
                    }
                }
            }
        }
    }
    keys
}

/// All the bits of a digest that a [`Digester`] made.
fn key_of(Digest(bytes): Digest) -> u128 {
    let [first, second]: [u128; 2] = bytemuck::cast(bytes);
    first ^ second
}

/// A hash of a batch's paint, its polygons, and the pictures that it reads.
///
/// `source_digests` memoises the digests of the earlier layers.
fn batch_key(
    layer: &Layer,
    batch: &Batch,
    earlier: &[Layer],
    source_digests: &mut [Option<Digest>],
) -> u128 {
    let mut digester = Digester::default();
    batch.write_digest(&mut digester);

    for source in batch.sources() {
        let digest = || earlier[source].finished_digest();
        let Digest(bytes) = *source_digests[source].get_or_insert_with(digest);
        digester.value(bytes);
    }

    let (corners, corner_counts) = layer.geometry(batch);
    digester.list(corners).list(corner_counts);
    key_of(digester.finish())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::{BLUE, RED, art_frame, lowered, stripe};
    use reelwright_draw::art::Node;
    use reelwright_util::SizePx;

    /// Which of three tiles in a row have different keys in two drawings.
    fn changed_tiles(before: Vec<Node>, after: Vec<Node>) -> Vec<usize> {
        let keys_of = |nodes| {
            let layers = lowered(&art_frame(SizePx::new(192, 32), nodes));
            tile_keys(&layers[0], &[])
        };
        let before = keys_of(before);
        let after = keys_of(after);
        (0..3).filter(|&tile| before[tile] != after[tile]).collect()
    }

    #[test]
    fn a_moving_shape_changes_only_the_tiles_that_it_leaves_and_enters() {
        let with_blue_at = |x| vec![stripe(0.0, 192.0, RED), stripe(x, x + 9.0, BLUE)];
        assert!(changed_tiles(with_blue_at(5.0), with_blue_at(5.0)).is_empty());
        assert_eq!(changed_tiles(with_blue_at(5.0), with_blue_at(6.0)), [0]);
        assert_eq!(
            changed_tiles(with_blue_at(5.0), with_blue_at(150.0)),
            [0, 2]
        );
    }

    #[test]
    fn the_order_of_two_shapes_counts_in_the_tiles_that_they_share() {
        let red = || stripe(0.0, 100.0, RED);
        let blue = || stripe(90.0, 192.0, BLUE);
        assert_eq!(changed_tiles(vec![red(), blue()], vec![blue(), red()]), [1]);
    }
}
