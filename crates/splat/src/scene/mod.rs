//! Draws scans among the other things of a view.
//!
//! Each tile's splats are blended into a few slices, which part at the depths of whatever else is in that tile. A
//! slice is a square that faces the camera, so a back end's own depth test settles each sample, a card's mask
//! included. A tile with nothing else in it has one slice.

mod cuts;
mod shadow;
mod sheets;
mod slices;

pub use shadow::Shadow;

use crate::tiles::Sorted;
use crate::{Eye, Spot};
use cuts::Cuts;
use rayon::prelude::*;
use reelwright_draw::{Camera, Item, View};
use reelwright_formats::splat::parts;
use reelwright_stage::PlacedScan;
use reelwright_util::{Digest, Digester, HeapBytes};
use shadow::Shadows;
use slices::Slice;
use std::sync::{Arc, OnceLock};

/// Some scans through one camera. Under a locked camera one serves a whole shot.
pub struct ProjectedScans {
    camera: Camera,
    _scans: Vec<PlacedScan>,
    sorted: Sorted,
    /// The slice of each tile that has been drawn with nothing else in it.
    plain: Vec<OnceLock<Vec<Slice>>>,
}

impl ProjectedScans {
    pub fn new(camera: &Camera, scans: Vec<PlacedScan>) -> ProjectedScans {
        let (mut count, mut runs) = (0, Vec::new());
        for placed in &scans {
            runs.push((
                count,
                placed,
                Eye::of(camera).within(placed.world_from_file()),
            ));
            count += placed.scan.cloud.count();
        }
        let spot = |number: usize| {
            let (first, placed, eye) = &runs[runs.partition_point(|run| run.0 <= number) - 1];
            let row = placed.scan.cloud.row(number - first);
            let spot = Spot::of(row, eye).filter(|_| placed.scan.keeps(parts(row).0.position))?;
            Some(Spot {
                opacity: spot.opacity * placed.opacity,
                color: (spot.color * placed.tint).min(glam::Vec3::ONE),
                nearness: spot.nearness / placed.scan.scale,
                nearness_per_px: spot.nearness_per_px / placed.scan.scale,
                ..spot
            })
        };
        let sorted = Sorted::new(camera.size, count, spot);
        ProjectedScans {
            camera: *camera,
            plain: vec![OnceLock::new(); sorted.grid.count()],
            _scans: scans,
            sorted,
        }
    }

    /// The key under which a cache may keep what [`ProjectedScans::new`] makes of these arguments.
    pub fn key(camera: &Camera, scans: &[PlacedScan]) -> Digest {
        let mut digester = Digester::default();
        camera.write_digest(&mut digester);
        for placed in scans {
            // The cached value holds the scan, so no other scan can come to have this address.
            digester
                .value(Arc::as_ptr(&placed.scan).addr())
                .value(placed.world_from_element.to_cols_array())
                .value(placed.tint)
                .value(placed.opacity);
        }
        digester.finish()
    }

    /// Puts the scans among a view's items. Those from `first_veil` on are see-through, and go from far to near.
    pub fn add_to_view(&self, view: &mut View, first_veil: usize, shadows: &[Shadow]) {
        let (grid, eye) = (self.sorted.grid, Eye::of(&self.camera));
        let (cuts, shadows) = (
            Cuts::of_tiles(view, first_veil, grid),
            Shadows::new(shadows, &eye),
        );
        let slice = |(tile, cuts): (usize, &Cuts)| {
            let blend = || slices::blend(&self.sorted, tile, &eye, cuts, &shadows);
            if cuts.is_empty() && shadows.is_empty() {
                self.plain[tile].get_or_init(blend).clone()
            } else {
                blend()
            }
        };
        let sliced: Vec<_> = cuts
            .par_iter()
            .enumerate()
            .with_max_len(grid.across)
            .map(slice)
            .collect();
        let veils = view.items.split_off(first_veil);
        let mut rounds = vec![Vec::new(); veils.len() + 1];
        for (tile, slices) in sliced.iter().enumerate() {
            slices
                .iter()
                .rev()
                .for_each(|slice| rounds[slice.veils_behind].push((grid.origin_px(tile), slice)));
        }
        let mut veils = veils.into_iter();
        for (number, round) in rounds.iter().enumerate() {
            let sheets: Vec<Item> = sheets::items(round, number, &self.camera);
            view.items.extend(sheets.into_iter().chain(veils.next()));
        }
    }
}

impl HeapBytes for ProjectedScans {
    fn heap_bytes(&self) -> usize {
        let Sorted { spots, tiles, .. } = &self.sorted;
        let listed: usize = tiles.iter().map(Vec::capacity).sum();
        let slice_bytes = 4 * crate::tiles::TILE_PX.pow(2);
        spots.capacity() * (size_of::<Spot>() + 4) + listed * 4 + tiles.len() * slice_bytes
    }
}
