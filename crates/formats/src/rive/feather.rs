//! Rive's *feather* effect, which softens the edge of a fill or a stroke.
//!
//! The draw list has no blur. So the path is rasterised into a small mask, the mask is blurred with
//! a Gaussian, and the result is coloured and drawn as an image. Lengths are in the path's units,
//! or in *texels*, which are the pixels of that image.

use super::names::{Key, Kind};
use super::pose::Pose;
use glam::{Affine2, UVec2, Vec2};
use reelwright_draw::art::{Brush, FillRule, Group, Node};
use reelwright_draw::{ItemId, Path, Picture, Texture};
use reelwright_util::{SizePx, Srgba, libm};

/// Rive's strength is twice the blur's standard deviation, or *sigma*.
const DEFAULT_STRENGTH: f32 = 12.0;

/// A blur looks smooth at this resolution, so a wider blur takes fewer texels.
const TEXELS_PER_SIGMA: f32 = 2.5;
const MAX_SIDE_TEXELS: f32 = 1024.0;
/// The images of all of an artboard's feathers together. Each may have an equal share.
const MAX_TOTAL_TEXELS: f32 = 16.0 * MAX_SIDE_TEXELS * MAX_SIDE_TEXELS;

/// The Gaussian is cut off this far from its centre, where it has fallen to about 1%.
const RADIUS_SIGMAS: f32 = 3.0;

/// Keeps a strength of 0 from dividing by 0.
const MIN_SIGMA_TEXELS: f32 = 0.01;

/// How far the mask's straight segments may stray from the path's curves.
const TOLERANCE_TEXELS: f32 = 0.02;

pub(super) struct Feather {
    sigma: f32,
    /// How far the blurred image is moved, as for a drop shadow.
    offset: Vec2,
    /// Whether the paint lies only inside the edge and fades toward the middle, like an inner glow.
    is_inner: bool,
    /// Its share of [`MAX_TOTAL_TEXELS`].
    max_texels: f32,
}

/// Where the image's texels lie in the path's space.
struct Grid {
    top_left: Vec2,
    texels_per_unit: f32,
    size: UVec2,
}

impl Feather {
    /// The feather of a fill or a stroke, if it has one. `path_from_board` takes the artboard's
    /// space to that of the path that will be drawn.
    pub fn of(pose: &Pose, paint: usize, path_from_board: Affine2) -> Option<Feather> {
        let feather = pose.last_child(paint, Kind::FEATHER)?;

        let mut offset = pose.vector(feather, [Key::FEATHER_X, Key::FEATHER_Y], 0.0);
        let is_in_board_space = pose.whole(feather, Key::FEATHER_SPACE, 0) == 0;
        if is_in_board_space {
            offset = path_from_board.transform_vector2(offset);
        }

        let strength = pose.number(feather, Key::FEATHER_STRENGTH, DEFAULT_STRENGTH);
        Some(Feather {
            sigma: strength.max(0.0) / 2.0,
            offset,
            is_inner: pose.flag(feather, Key::FEATHER_INNER, false)
                && pose.kind(paint) == Kind::FILL,
            max_texels: MAX_TOTAL_TEXELS / pose.artboard.feather_count as f32,
        })
    }

    /// A path filled with a soft edge, or `None` if it is empty or has no finite size.
    pub fn fill(
        &self,
        id: ItemId,
        path: Path,
        rule: FillRule,
        brush: &Brush,
        px_per_unit: f32,
    ) -> Option<Group> {
        let grid = self.grid(&path, px_per_unit)?;
        let image = Node::Image {
            texture: Texture::new(self.picture(&path, rule, brush, &grid)).into(),
            tint: Srgba::WHITE,
        };

        // An image node covers the unit square.
        let size = grid.size.as_vec2() / grid.texels_per_unit;
        let top_left = grid.top_left + self.offset;
        let placed = Group {
            parent_from_group: Affine2::from_scale_angle_translation(size, 0.0, top_left),
            ..Group::new(id, vec![image])
        };
        if !self.is_inner {
            return Some(placed);
        }
        Some(Group {
            clip: Some(path),
            ..Group::new(id, vec![Node::Group(placed)])
        })
    }

    fn grid(&self, path: &Path, px_per_unit: f32) -> Option<Grid> {
        // An inner feather's image must still cover the path after it has been moved.
        let mut margin = self.sigma * RADIUS_SIGMAS;
        if self.is_inner {
            margin += self.offset.length();
        }
        let (min, max) = path.bounds()?;
        let size = max - min + 2.0 * margin;

        let texels_per_unit = (TEXELS_PER_SIGMA / self.sigma)
            .min(px_per_unit)
            .min(MAX_SIDE_TEXELS / size.max_element())
            .min((self.max_texels / size.element_product()).sqrt());
        let size_texels = (size * texels_per_unit).ceil();
        size_texels.is_finite().then(|| Grid {
            top_left: min - margin,
            texels_per_unit,
            size: size_texels.as_uvec2().max(UVec2::ONE),
        })
    }

    fn picture(&self, path: &Path, rule: FillRule, brush: &Brush, grid: &Grid) -> Picture {
        let size = SizePx::new(grid.size.x, grid.size.y);
        let to_texels = |point: Vec2| (point - grid.top_left) * grid.texels_per_unit;
        let sharp = coverage(&path.clone().mapped(to_texels), rule, size);

        let sigma_texels = self.sigma * grid.texels_per_unit;
        let blurred_across = blur_rows_and_transpose(&sharp, size.width, sigma_texels);
        let blurred = blur_rows_and_transpose(&blurred_across, size.height, sigma_texels);

        let mut pixels = Vec::with_capacity(blurred.len());
        for (index, covered) in (0..).zip(blurred) {
            let texel = UVec2::new(index % size.width, index / size.width);
            let point = grid.top_left + (texel.as_vec2() + 0.5) / grid.texels_per_unit;
            let opacity = if self.is_inner {
                1.0 - covered
            } else {
                covered
            };
            pixels.push(brush.color_at(point).faded(opacity).premultiplied());
        }
        Picture { size, pixels }
    }
}

/// How much of each texel a path covers, from 0 to 1, row by row.
fn coverage(path: &Path, rule: FillRule, size: SizePx) -> Vec<f32> {
    let mut builder = tiny_skia::PathBuilder::new();
    for points in path.flattened(TOLERANCE_TEXELS) {
        let Some(first) = points.first() else {
            continue;
        };
        builder.move_to(first.x, first.y);
        for point in &points {
            builder.line_to(point.x, point.y);
        }
        builder.close();
    }

    let rule = match rule {
        FillRule::EvenOdd => tiny_skia::FillRule::EvenOdd,
        FillRule::NonZero => tiny_skia::FillRule::Winding,
    };
    let mut mask = tiny_skia::Mask::new(size.width, size.height).expect("a grid is never empty");
    if let Some(path) = builder.finish() {
        let anti_alias = true;
        mask.fill_path(&path, rule, anti_alias, tiny_skia::Transform::identity());
    }
    mask.data()
        .iter()
        .map(|&byte| f32::from(byte) / 255.0)
        .collect()
}

/// One pass of a separable Gaussian blur. Blurs each row, taking values outside it as 0. The result
/// has the columns as its rows, so calling this twice blurs in both directions and restores the
/// layout.
fn blur_rows_and_transpose(values: &[f32], width: u32, sigma_texels: f32) -> Vec<f32> {
    let width = width as usize;
    let sigma_texels = sigma_texels.max(MIN_SIGMA_TEXELS);
    let radius = (sigma_texels * RADIUS_SIGMAS).ceil() as usize;

    let gaussian = |tap: usize| {
        let sigmas = (tap as f32 - radius as f32) / sigma_texels;
        libm::expf(-0.5 * sigmas * sigmas)
    };
    let weights: Vec<_> = (0..=2 * radius).map(gaussian).collect();
    let total_weight: f32 = weights.iter().sum();

    let mut blurred = Vec::with_capacity(values.len());
    for x in 0..width {
        for row in values.chunks(width) {
            // Near the start of a row, the first weights have no value to go with.
            let window = &row[x.saturating_sub(radius)..];
            let taps = window.iter().zip(&weights[radius.saturating_sub(x)..]);
            let sum: f32 = taps.map(|(value, weight)| value * weight).sum();
            blurred.push(sum / total_weight);
        }
    }
    blurred
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rive::test_file::{artboard_of, child_of};

    #[test]
    fn many_feathers_share_one_budget_of_texels() {
        let side_with = |feather_count: usize| {
            let feather = child_of(1, Kind::FEATHER).with(Key::FEATHER_STRENGTH, 0.1);
            let mut components = vec![child_of(0, Kind::FILL)];
            components.resize(1 + feather_count, feather);
            let artboard = artboard_of(&components);

            let feather = Feather::of(&Pose::at(&artboard, 0.0), 1, Affine2::IDENTITY).unwrap();
            let square = Path::rectangle(Vec2::ZERO, Vec2::splat(100.0));
            feather.grid(&square, 50.0).unwrap().size.x
        };

        assert!(side_with(16).abs_diff(1024) <= 1);
        assert!(side_with(1024).abs_diff(128) <= 1);
    }

    #[test]
    fn a_point_is_blurred_into_a_gaussian_of_the_same_total() {
        let blurred = blur_rows_and_transpose(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0], 7, 1.0);
        assert!((blurred.iter().sum::<f32>() - 1.0).abs() < 1e-6);
        assert!((blurred[2] / blurred[3] - libm::expf(-0.5)).abs() < 1e-6);
        assert_eq!(blurred[2], blurred[4]);
    }

    #[test]
    fn no_blur_only_transposes() {
        let transposed = blur_rows_and_transpose(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 3, 0.0);
        assert_eq!(transposed, [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
    }
}
