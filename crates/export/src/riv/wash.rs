//! Colours at corners, which Rive lacks, as a linear gradient across each polygon.

use super::Tolerance;
use super::mark::{Mark, Paint};
use super::outline::{merged, tidied};
use super::view::Patch;
use glam::{DVec2, Vec4};
use reelwright_draw::art::{Brush, FillRule, GradientShape};
use reelwright_draw::lower::Corner;
use reelwright_draw::{Blend, Item, Path};
use reelwright_util::{PremulRgba, Srgba};

/// Neighbours that are opaque overlap by this, so that what is behind them cannot show along their joint.
const OVERLAP_PX: f32 = 0.7;

fn bytes(color: Vec4) -> [u8; 4] {
    color
        .min(Vec4::splat(color.w))
        .to_array()
        .map(|channel| (channel * 255.0 + 0.5) as u8)
}

/// A polygon's colour, if all its corners have the same.
pub(super) fn even_color(polygon: &[Corner]) -> Option<[u8; 4]> {
    let mut colors = polygon
        .iter()
        .map(|corner| bytes(corner.varying / corner.inverse_w));
    colors
        .next()
        .filter(|first| colors.all(|color| color == *first))
}

pub(super) fn mark(
    item: &Item,
    patches: &[Patch],
    whole: impl Fn() -> Path,
    tolerance: Tolerance,
) -> Mark {
    let patch = &patches[0];
    if let Some(color) = even_color(&patch.corners) {
        return Mark::new(
            item.id,
            whole(),
            vec![Paint::solid(PremulRgba(color).straight())],
        );
    }
    let middle_px =
        patch.corners.iter().map(Corner::px).sum::<DVec2>() / patch.corners.len() as f64;
    let [per_x, per_y] = [DVec2::X, DVec2::Y]
        .map(|step| patch.varying(middle_px + step / 8.0) - patch.varying(middle_px));
    let slopes = (0..4).map(|channel| DVec2::new(per_x[channel].into(), per_y[channel].into()));
    let way = slopes
        .max_by(|a, b| a.length().total_cmp(&b.length()))
        .unwrap_or_default()
        .normalize_or(DVec2::X);
    let reaches = || {
        patch
            .corners
            .iter()
            .map(|corner| (corner.px() - middle_px).dot(way))
    };
    let [from, to] = [reaches().fold(0.0, f64::min), reaches().fold(0.0, f64::max)]
        .map(|reach| middle_px + way * reach);
    let color =
        |share: f32| PremulRgba(bytes(patch.varying(from.lerp(to, share.into())))).straight();
    // Rive mixes straight colours, so a clear end takes the hue of the middle.
    let stop = |share: f32| {
        let (own, middle) = (color(share), color(0.5));
        (
            share,
            if own.alpha() * 4.0 < middle.alpha() {
                Srgba([middle.0[0], middle.0[1], middle.0[2], own.0[3]])
            } else {
                own
            },
        )
    };
    let (stops, outline) = match item.blend {
        Blend::Opaque => {
            let swollen = merged(patches.iter().flat_map(|patch| &patch.pieces), OVERLAP_PX);
            (
                [0.0, 1.0]
                    .map(|share| (share, color(share).opaque()))
                    .into(),
                tidied(&swollen, tolerance),
            )
        }
        _ => ([0.0, 0.5, 1.0].map(stop).into(), whole()),
    };
    let brush = Brush::Gradient {
        shape: GradientShape::Linear,
        from: from.as_vec2(),
        to: to.as_vec2(),
        stops,
    };
    Mark::new(
        item.id,
        outline,
        vec![Paint::Fill {
            rule: FillRule::NonZero,
            brush,
        }],
    )
}
