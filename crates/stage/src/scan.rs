//! Gaussian splats as a piece of a set. They have no faces, so nothing but the camera meets them.

use crate::layout::PlacedElement;
use crate::world::Aabb;
use glam::{Affine3A, Mat3, Vec3};
use reelwright_formats::splat::Cloud;
use reelwright_spec::doc::{Element, UpAxis};
use reelwright_util::Srgba;
use reelwright_util::math::bounds_without;
use std::sync::Arc;

/// A cloud, stood up, sized and cropped in its element's frame.
pub struct Scan {
    pub cloud: Arc<Cloud>,
    /// The metres in one of the file's units.
    pub scale: f32,
    element_from_file: Mat3,
    crop_m: Option<[Vec3; 2]>,
    color: Srgba,
    opacity: f32,
}

/// The box round some splats' centres, without the outermost hundredth on each side: a sky may be miles off.
pub fn core_of(centres: &[Vec3]) -> [Vec3; 2] {
    bounds_without(centres, centres.len() / 100)
}

impl Scan {
    pub fn new(element: &Element, cloud: Arc<Cloud>) -> Scan {
        // The file's axes that become right and up. It is turned, and never mirrored.
        let (right, up) = match element.params.up.unwrap_or_default() {
            UpAxis::X => (Vec3::NEG_Y, Vec3::X),
            UpAxis::Y => (Vec3::X, Vec3::Y),
            UpAxis::Z => (Vec3::X, Vec3::Z),
            UpAxis::MinusX => (Vec3::Y, Vec3::NEG_X),
            UpAxis::MinusY => (Vec3::X, Vec3::NEG_Y),
            UpAxis::MinusZ => (Vec3::X, Vec3::NEG_Z),
        };
        let scale = element.params.scale.unwrap_or(1.0);
        Scan {
            cloud,
            scale,
            element_from_file: Mat3::from_cols(right, up, right.cross(up)).transpose() * scale,
            crop_m: element.params.crop.map(|crop| [crop.min_m.0, crop.max_m.0]),
            color: element.color.0,
            opacity: element.opacity,
        }
    }

    /// Whether a splat at some place in the file is within the crop.
    pub fn keeps(&self, position: Vec3) -> bool {
        self.crop_m.is_none_or(|[least_m, most_m]| {
            let place_m = self.element_from_file * position;
            place_m.cmpge(least_m).all() && place_m.cmple(most_m).all()
        })
    }

    /// Those of the splats that it keeps.
    pub fn centres_m(&self) -> impl Iterator<Item = Vec3> {
        let kept = self
            .cloud
            .forms()
            .map(|form| form.position)
            .filter(|&position| self.keeps(position));
        kept.map(|position| self.element_from_file * position)
    }

    pub(crate) fn bounds(&self) -> Aabb {
        let [min_m, max_m] =
            core_of(&Vec::from_iter(self.centres_m())).map(|corner| corner.as_dvec3());
        Aabb { min_m, max_m }
    }
}

#[derive(Clone)]
pub struct PlacedScan {
    pub scan: Arc<Scan>,
    pub world_from_element: Affine3A,
    /// Multiplies its encoded colours.
    pub tint: Vec3,
    pub opacity: f32,
}

impl PlacedScan {
    pub(crate) fn new(scan: &Arc<Scan>, placed: &PlacedElement) -> PlacedScan {
        /// Near enough to sRGB's curve for a brightness, which may be above 1.
        const GAMMA: f32 = 2.2;
        let color = placed.color.unwrap_or(scan.color);
        let gain =
            reelwright_util::libm::powf(placed.brightness.unwrap_or(1.0).max(0.0), 1.0 / GAMMA);
        PlacedScan {
            scan: scan.clone(),
            world_from_element: placed.world_from_element,
            tint: Vec3::from_slice(&Element::tint_of(color).premultiplied().unit()) * gain,
            opacity: scan.opacity * color.alpha(),
        }
    }

    pub fn world_from_file(&self) -> Affine3A {
        self.world_from_element * Affine3A::from_mat3(self.scan.element_from_file)
    }
}

impl PartialEq for PlacedScan {
    fn eq(&self, other: &PlacedScan) -> bool {
        let look = |placed: &PlacedScan| (placed.world_from_element, placed.tint, placed.opacity);
        Arc::ptr_eq(&self.scan, &other.scan) && look(self) == look(other)
    }
}
