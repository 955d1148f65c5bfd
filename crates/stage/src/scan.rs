//! Scans: clouds of Gaussian splats that stand in a set as *elements*, beside its other objects.
//!
//! A splat is a soft, coloured ellipsoid, and a scan of a real place has up to millions of them.
//! They have no faces, so a scan blocks no light and no line of sight. *File space* is the space of
//! the splats as their file has them, whose unit and up axis are arbitrary.

use crate::geometry::Aabb;
use glam::{Affine3A, Mat3, Vec3};
use reelwright_formats::splat::Cloud;
use reelwright_spec::doc::{Element, UpAxis};
use reelwright_util::math::bounds_without;
use reelwright_util::{Digest, Digester, Srgba, libm};
use std::sync::Arc;

/// One splat in this many, on each side, is left out of a scan's bounds.
const SPLATS_PER_OUTLIER: usize = 100;

/// A power law that is near enough to the sRGB curve, and unlike it carries on above 1.
const GAMMA: f32 = 2.2;

/// A cloud of splats, turned upright, scaled and cropped as its element says.
pub struct Scan {
    pub cloud: Arc<Cloud>,
    /// The metres in one of the file's units.
    pub scale: f32,
    element_from_file: Mat3,
    /// The minimum and maximum corners of the box whose splats are kept, in the element's space.
    crop_m: Option<[Vec3; 2]>,
    color: Srgba,
    opacity: f32,
}

/// The minimum and maximum corners of the box round most of some splats' centres. The outermost
/// are left out, since the splats of a sky may be miles off.
pub fn core_bounds(centres: &[Vec3]) -> [Vec3; 2] {
    bounds_without(centres, centres.len() / SPLATS_PER_OUTLIER)
}

/// The rotation that takes a file's up axis to +Y.
fn upright_from_file(up_axis: UpAxis) -> Mat3 {
    let (right, up) = match up_axis {
        UpAxis::X => (Vec3::NEG_Y, Vec3::X),
        UpAxis::Y => (Vec3::X, Vec3::Y),
        UpAxis::Z => (Vec3::X, Vec3::Z),
        UpAxis::MinusX => (Vec3::Y, Vec3::NEG_X),
        UpAxis::MinusY => (Vec3::X, Vec3::NEG_Y),
        UpAxis::MinusZ => (Vec3::X, Vec3::NEG_Z),
    };
    // Taking the third axis as a cross product means that the scan is never mirrored.
    Mat3::from_cols(right, up, right.cross(up)).transpose()
}

impl Scan {
    /// Applies an element's `up`, `scale` and `crop` to the cloud from its file.
    pub fn new(element: &Element, cloud: Arc<Cloud>) -> Scan {
        let params = &element.params;
        let scale = params.scale.unwrap_or(1.0);
        Scan {
            cloud,
            scale,
            element_from_file: upright_from_file(params.up.unwrap_or_default()) * scale,
            crop_m: params.crop.map(|crop| [crop.min_m.0, crop.max_m.0]),
            color: element.color.0,
            opacity: element.opacity,
        }
    }

    /// Whether a splat at this position in file space is within the crop.
    pub fn keeps(&self, position: Vec3) -> bool {
        self.crop_m.is_none_or(|[min_m, max_m]| {
            let position_m = self.element_from_file * position;
            position_m.cmpge(min_m).all() && position_m.cmple(max_m).all()
        })
    }

    /// The centres of the splats within the crop, in the element's space.
    pub fn centres_m(&self) -> impl Iterator<Item = Vec3> {
        let positions = self.cloud.forms().map(|form| form.position);
        positions
            .filter(|&position| self.keeps(position))
            .map(|position| self.element_from_file * position)
    }

    /// The box round most of it, in the element's space.
    pub(crate) fn bounds(&self) -> Aabb {
        let centres_m: Vec<_> = self.centres_m().collect();
        Aabb::from_min_max(core_bounds(&centres_m).into())
    }
}

/// A scan where it stands at one moment.
#[derive(Clone)]
pub struct PlacedScan {
    pub scan: Arc<Scan>,
    pub world_from_element: Affine3A,
    /// Multiplies the splats' colours, which are encoded as sRGB.
    pub tint: Vec3,
    /// Multiplies the splats' opacities.
    pub opacity: f32,
    file_digest: Digest,
}

impl PlacedScan {
    /// A scan at the origin, with its splats as the file has them.
    pub(crate) fn at_origin(scan: Scan, file_digest: Digest) -> PlacedScan {
        PlacedScan {
            scan: Arc::new(scan),
            world_from_element: Affine3A::IDENTITY,
            tint: Vec3::ONE,
            opacity: 1.0,
            file_digest,
        }
    }

    /// The same scan at another place. `color` stands in for its element's own, and `brightness`
    /// multiplies its light.
    pub(crate) fn moved(
        &self,
        world_from_element: Affine3A,
        color: Option<Srgba>,
        brightness: f32,
    ) -> PlacedScan {
        let color = color.unwrap_or(self.scan.color);
        let tint = Vec3::from_slice(&Element::tint_of(color).premultiplied().unit());
        let encoded_brightness = libm::powf(brightness.max(0.0), 1.0 / GAMMA);
        PlacedScan {
            world_from_element,
            tint: tint * encoded_brightness,
            opacity: self.scan.opacity * color.alpha(),
            ..self.clone()
        }
    }

    pub fn world_from_file(&self) -> Affine3A {
        self.world_from_element * Affine3A::from_mat3(self.scan.element_from_file)
    }

    /// Adds to a digest all that decides how the scan looks.
    pub fn write_digest(&self, digester: &mut Digester) {
        digester
            .value(self.file_digest.0)
            .value(self.scan.scale)
            .value(self.scan.element_from_file.to_cols_array())
            .list(self.scan.crop_m.as_slice())
            .value(self.world_from_element.to_cols_array())
            .value(self.tint)
            .value(self.opacity);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_up_axis_is_turned_upright_and_not_mirrored() {
        let axes = [
            (UpAxis::X, Vec3::X),
            (UpAxis::Y, Vec3::Y),
            (UpAxis::Z, Vec3::Z),
            (UpAxis::MinusX, Vec3::NEG_X),
            (UpAxis::MinusY, Vec3::NEG_Y),
            (UpAxis::MinusZ, Vec3::NEG_Z),
        ];
        for (axis, up) in axes {
            assert_eq!(upright_from_file(axis) * up, Vec3::Y);
            assert_eq!(upright_from_file(axis).determinant(), 1.0);
        }
    }

    #[test]
    fn one_far_splat_in_a_hundred_does_not_widen_the_bounds() {
        let mut centres = vec![Vec3::ONE; 99];
        centres.push(Vec3::splat(1e4));
        assert_eq!(core_bounds(&centres), [Vec3::ONE; 2]);
    }
}
