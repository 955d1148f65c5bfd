//! Fits a kit's parts to another size, by nine-slice scaling: what is near a side of the kit keeps
//! its distance from that side, and only the middle stretches.

use glam::{Mat3, Vec3};
use reelwright_spec::doc::{Axis, Element, Kit, Opening};
use reelwright_spec::value::{Piece, Xyz};

/// Margins shrink with the kit once they would take up more than this share of it.
const MAX_MARGIN_SHARE: f32 = 0.95;

/// A map from a kit's space at its own size to its space at another.
pub(super) struct Stretch {
    from_m: Vec3,
    to_m: Vec3,
    margin_m: Vec3,
}

impl Stretch {
    pub fn new(kit: &Kit, to_m: Vec3) -> Stretch {
        let from_m = kit.size_m.0;
        let margin_m = kit.margin_m.0.min(from_m / 2.0 * MAX_MARGIN_SHARE);
        Stretch {
            from_m,
            to_m,
            margin_m,
        }
    }

    pub fn point_m(&self, point_m: Vec3) -> Vec3 {
        let new_margin_m = self.margin_m.min(self.to_m / 2.0 * MAX_MARGIN_SHARE);
        let margin_scale = Vec3::select(
            self.margin_m.cmpgt(Vec3::ZERO),
            new_margin_m / self.margin_m,
            Vec3::ONE,
        );
        let middle_half_m = self.from_m / 2.0 - self.margin_m;
        let middle_scale = (self.to_m / 2.0 - new_margin_m) / middle_half_m;

        let from_centre_m = point_m - Vec3::Y * self.from_m.y / 2.0;
        let in_middle_m = from_centre_m.clamp(-middle_half_m, middle_half_m);
        let in_margin_m = from_centre_m - in_middle_m;
        in_middle_m * middle_scale + in_margin_m * margin_scale + Vec3::Y * self.to_m.y / 2.0
    }

    /// Moves and resizes a part whose position is in the kit's space.
    pub fn apply(&self, part: &mut Element) {
        if self.from_m == self.to_m {
            return;
        }
        let kit_from_part = Mat3::from_rotation_y(part.yaw_deg.to_radians())
            * Mat3::from_rotation_x(part.params.tilt_deg.to_radians());
        let stands_on_origin = matches!(part.piece, Piece::Extrude | Piece::Group);
        let to_centre = Vec3::Y * f32::from(stands_on_origin) / 2.0;
        let pivot_m = part.position_m.0 + part.pivot_m.0;
        let centre_m = pivot_m + kit_from_part * (to_centre * part.size_m() - part.pivot_m.0);

        // Each of the part's own axes stretches as the line through its middle does.
        let mut size_m = part.size_m();
        for (index, own_axis) in size_axes(part).into_iter().enumerate() {
            let half_m = kit_from_part * own_axis * size_m[index] / 2.0;
            size_m[index] = self
                .point_m(centre_m + half_m)
                .distance(self.point_m(centre_m - half_m));
        }
        let mut half_m = Vec3::ZERO;
        for (index, own_axis) in size_axes(part).into_iter().enumerate() {
            half_m = half_m.max((kit_from_part * own_axis).abs() * part.size_m()[index] / 2.0);
        }
        let new_centre_m = self
            .point_m(centre_m - half_m)
            .midpoint(self.point_m(centre_m + half_m));

        let in_new_part_m = |in_part_m: Vec3| {
            kit_from_part.transpose()
                * (self.point_m(centre_m + kit_from_part * in_part_m) - new_centre_m)
        };
        let scale = size_m.truncate().max_element() / part.size_m().truncate().max_element();
        let params = &mut part.params;
        for opening in params.openings.iter_mut().chain([&mut params.opening]) {
            stretch_opening(opening, in_new_part_m);
        }
        params.inner_diameter = params.inner_diameter.map(|diameter_m| diameter_m * scale);

        let new_pivot_m = if part.pivot_m.0 == Vec3::ZERO {
            Vec3::ZERO
        } else {
            kit_from_part.transpose() * (self.point_m(pivot_m) - new_centre_m) + to_centre * size_m
        };
        let from_pivot_m = kit_from_part * (to_centre * size_m - new_pivot_m);
        part.position_m = Xyz(new_centre_m - from_pivot_m - new_pivot_m);
        part.pivot_m = Xyz(new_pivot_m);
        part.size_m = Some(Xyz(size_m));
    }
}

/// The directions in a part's own space along which the three numbers of its size are measured.
fn size_axes(part: &Element) -> [Vec3; 3] {
    match part.params.axis {
        Some(Axis::X) => [Vec3::Y, Vec3::X, Vec3::Z],
        Some(Axis::Z) => [Vec3::X, Vec3::Z, Vec3::Y],
        Some(Axis::Y) | None => Vec3::AXES,
    }
}

fn stretch_opening(opening: &mut Opening, stretched_m: impl Fn(Vec3) -> Vec3) {
    let Some((_, size_m)) = opening.outline_m() else {
        return;
    };
    let centre_m = Vec3::new(opening.opening_offset_x, opening.opening_offset_y, 0.0);
    let low_m = stretched_m(centre_m - size_m.extend(0.0) / 2.0);
    let high_m = stretched_m(centre_m + size_m.extend(0.0) / 2.0);
    let size_m = (high_m - low_m).truncate();
    opening.opening_offset_x = low_m.x.midpoint(high_m.x);
    opening.opening_offset_y = low_m.y.midpoint(high_m.y);
    opening.opening_diameter = opening.opening_diameter.map(|_| size_m.min_element());
    opening.opening_width = opening.opening_width.map(|_| size_m.x);
    opening.opening_height = opening.opening_height.map(|_| size_m.y);
}
