//! Soft edges. Art has no blur, so a feathered shape becomes a small picture.

use glam::{Affine2, UVec2, Vec2};
use reelwright_draw::art::{Brush, FillRule, Group, Node};
use reelwright_draw::{ItemId, Path, Picture, Texture};
use reelwright_util::{SizePx, Srgba, libm};

/// A blur is smooth enough with this many texels to its standard deviation, and is over within so many of those.
const TEXELS_PER_SIGMA: f32 = 2.5;
const REACH_SIGMAS: f32 = 3.0;
const LONGEST_SIDE_TEXELS: f32 = 1024.0;

pub(super) struct Feather {
    pub sigma: f32,
    pub offset: Vec2,
    /// Whether the paint lies inside the edge, and fades toward the middle.
    pub is_inner: bool,
}

impl Feather {
    pub fn drawn(
        &self,
        id: ItemId,
        path: Path,
        rule: FillRule,
        brush: &Brush,
        px_per_unit: f32,
    ) -> Option<Group> {
        let (least, most) = path.bounds()?;
        let margin = self.sigma * REACH_SIGMAS
            + if self.is_inner {
                self.offset.length()
            } else {
                0.0
            };
        let (corner, size) = (least - margin, most - least + 2.0 * margin);
        let wanted = (TEXELS_PER_SIGMA / self.sigma)
            .min(px_per_unit)
            .min(LONGEST_SIDE_TEXELS / size.max_element());
        let texels = Some((size * wanted).ceil())
            .filter(|texels| texels.is_finite())?
            .as_uvec2()
            .max(UVec2::ONE);
        let (size, size_px) = (texels.as_vec2() / wanted, SizePx::new(texels.x, texels.y));
        let mask = coverage(
            &path.clone().mapped(|point| (point - corner) * wanted),
            rule,
            size_px,
        );
        let shares = blurred(
            &blurred(&mask, texels.x, self.sigma * wanted),
            texels.y,
            self.sigma * wanted,
        );
        let texel = |(index, share): (u32, f32)| {
            let point =
                corner + (UVec2::new(index % texels.x, index / texels.x).as_vec2() + 0.5) / wanted;
            brush
                .color_at(point)
                .faded(if self.is_inner { 1.0 - share } else { share })
                .premultiplied()
        };
        let texture = Texture::new(Picture {
            size: size_px,
            pixels: (0..).zip(shares).map(texel).collect(),
        })
        .into();
        let image = Group {
            parent_from_group: Affine2::from_scale_angle_translation(
                size,
                0.0,
                corner + self.offset,
            ),
            ..Group::new(
                id,
                vec![Node::Image {
                    texture,
                    tint: Srgba::WHITE,
                }],
            )
        };
        Some(if self.is_inner {
            Group {
                clip: Some(path),
                ..Group::new(id, vec![Node::Group(image)])
            }
        } else {
            image
        })
    }
}

/// Blurs each row, and gives the columns as rows, so that doing it twice blurs both ways.
fn blurred(values: &[f32], width: u32, sigma: f32) -> Vec<f32> {
    let (sigma, width) = (sigma.max(0.01), width as usize);
    let reach = (sigma * REACH_SIGMAS).ceil() as usize;
    let weight = |tap: usize| {
        libm::expf(
            -0.5 * ((tap as f32 - reach as f32) / sigma) * ((tap as f32 - reach as f32) / sigma),
        )
    };
    let weights: Vec<_> = (0..=2 * reach).map(weight).collect();
    let total: f32 = weights.iter().sum();
    let mean = |row: &[f32], x: usize| {
        let taps = row[x.saturating_sub(reach)..]
            .iter()
            .zip(&weights[reach.saturating_sub(x)..]);
        taps.map(|(value, weight)| value * weight).sum::<f32>() / total
    };
    (0..width)
        .flat_map(|x| values.chunks(width).map(move |row| (row, x)))
        .map(|(row, x)| mean(row, x))
        .collect()
}

fn coverage(path: &Path, rule: FillRule, size: SizePx) -> Vec<f32> {
    let mut builder = tiny_skia::PathBuilder::new();
    let mut mask = tiny_skia::Mask::new(size.width, size.height).expect("it has a size");
    for points in path.flattened(0.02).iter().filter(|p| !p.is_empty()) {
        builder.move_to(points[0].x, points[0].y);
        for point in points {
            builder.line_to(point.x, point.y);
        }
        builder.close();
    }
    let rule = if rule == FillRule::EvenOdd {
        tiny_skia::FillRule::EvenOdd
    } else {
        tiny_skia::FillRule::Winding
    };
    if let Some(path) = builder.finish() {
        mask.fill_path(&path, rule, true, tiny_skia::Transform::identity());
    }
    mask.data().iter().map(|&c| f32::from(c) / 255.0).collect()
}
