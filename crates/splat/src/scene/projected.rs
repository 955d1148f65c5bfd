//! Projects a view's *scans*, which are placed clouds of Gaussian splats, through its camera, and
//! adds them to the view's draw list.
//!
//! Projecting and sorting are slow, and depend only on the camera and the scans, so their result
//! can be cached. Each frame then blends every tile of the picture into *slices*: layers of splats
//! that lie between the other things in that tile.

use super::atlas::{self, PlacedSlice};
use super::cuts::DepthCuts;
use super::shadow::{Shadow, Shadows};
use super::slices::{self, Slice};
use crate::camera::PinholeCamera;
use crate::projection::ProjectedSplat;
use crate::tiles::bins::BinnedSplats;
use crate::tiles::grid::PIXELS_PER_TILE;
use glam::Vec3;
use rayon::prelude::*;
use reelwright_draw::{Camera, View};
use reelwright_formats::splat::split_row;
use reelwright_stage::PlacedScan;
use reelwright_util::{Digest, Digester, HeapBytes, PremulRgba};
use std::sync::OnceLock;

/// Some scans as one camera sees them. It can be reused for every frame in which neither the scans
/// nor the camera move.
pub struct ProjectedScans {
    camera: Camera,
    binned: BinnedSplats,
    /// For each tile, its slices when it has no other item and no shadow in it.
    undisturbed_slices: Vec<OnceLock<Vec<Slice>>>,
}

impl ProjectedScans {
    /// Projects and sorts the splats, on the current rayon pool.
    pub fn new(camera: &Camera, scans: Vec<PlacedScan>) -> ProjectedScans {
        // The splats of all the scans are numbered in one sequence, so that they sort together.
        let mut splat_count = 0;
        let mut sources = Vec::new();
        for placed in &scans {
            sources.push(SplatSource {
                first_index: splat_count,
                placed,
                camera: PinholeCamera::of(camera).in_scan_space(placed.world_from_file()),
            });
            splat_count += placed.scan.cloud.count();
        }

        let binned = BinnedSplats::new(camera.size, splat_count, |index| {
            let sources_begun = sources.partition_point(|source| source.first_index <= index);
            sources[sources_begun - 1].project(index)
        });
        ProjectedScans {
            camera: *camera,
            undisturbed_slices: vec![OnceLock::new(); binned.grid.tile_count()],
            binned,
        }
    }

    /// The key under which a cache may keep what [`ProjectedScans::new`] makes of these arguments.
    pub fn key(camera: &Camera, scans: &[PlacedScan]) -> Digest {
        let mut digester = Digester::default();
        camera.write_digest(&mut digester);
        for placed in scans {
            placed.write_digest(&mut digester);
        }
        digester.finish()
    }

    /// Inserts the scans among a view's items. The items from index `first_transparent` on must be
    /// the transparent ones, in order from far to near.
    pub fn add_to_view(&self, view: &mut View, first_transparent: usize, shadows: &[Shadow]) {
        let slices_by_tile = self.blend_tiles(view, first_transparent, shadows);
        let transparent_items = view.items.split_off(first_transparent);

        // The depth test cannot order transparent things. So group n holds the slices that must be
        // drawn after n of the transparent items, and before the rest.
        let mut groups = vec![Vec::new(); transparent_items.len() + 1];
        for (tile, slices) in slices_by_tile.iter().enumerate() {
            let origin_px = self.binned.grid.origin_px(tile);
            for slice in slices.iter().rev() {
                groups[slice.transparent_items_behind].push(PlacedSlice { origin_px, slice });
            }
        }

        let mut transparent_items = transparent_items.into_iter();
        for (index, group) in groups.iter().enumerate() {
            view.items.extend(atlas::items(group, index, &self.camera));
            view.items.extend(transparent_items.next());
        }
    }

    /// Each tile's slices, from near to far.
    fn blend_tiles(
        &self,
        view: &View,
        first_transparent: usize,
        shadows: &[Shadow],
    ) -> Vec<Vec<Slice>> {
        let grid = self.binned.grid;
        let camera = PinholeCamera::of(&self.camera);
        let cuts_by_tile = DepthCuts::of_tiles(view, first_transparent, grid);
        let shadows = Shadows::new(shadows, &camera);

        let blend_tile = |(tile, cuts): (usize, &DepthCuts)| {
            let blend = || slices::blend(&self.binned, tile, &camera, cuts, &shadows);
            if cuts.is_empty() && shadows.is_empty() {
                self.undisturbed_slices[tile].get_or_init(blend).clone()
            } else {
                blend()
            }
        };
        cuts_by_tile
            .par_iter()
            .enumerate()
            .with_max_len(grid.columns)
            .map(blend_tile)
            .collect()
    }
}

impl HeapBytes for ProjectedScans {
    fn heap_bytes(&self) -> usize {
        // The slices are filled in later, so room is counted for one in every tile.
        let slice_bytes = size_of::<Slice>() + PIXELS_PER_TILE * size_of::<PremulRgba>();
        self.binned.heap_bytes() + self.undisturbed_slices.len() * slice_bytes
    }
}

/// One scan, among several whose splats are numbered in one sequence.
struct SplatSource<'a> {
    /// The number of the scan's first splat.
    first_index: usize,
    placed: &'a PlacedScan,
    /// The view's camera, in the space of the scan's file.
    camera: PinholeCamera,
}

impl SplatSource<'_> {
    /// Projects a splat, with the scan's crop, tint and opacity, and with its depth in metres.
    fn project(&self, index: usize) -> Option<ProjectedSplat> {
        let scan = &self.placed.scan;
        let row = scan.cloud.row(index - self.first_index);
        let splat = ProjectedSplat::of(row, &self.camera)?;
        let (form, _) = split_row(row);
        scan.keeps(form.position).then(|| ProjectedSplat {
            opacity: splat.opacity * self.placed.opacity,
            color: (splat.color * self.placed.tint).min(Vec3::ONE),
            inverse_depth: splat.inverse_depth / scan.scale,
            inverse_depth_per_px: splat.inverse_depth_per_px / scan.scale,
            ..splat
        })
    }
}
