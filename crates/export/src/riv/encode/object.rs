//! Writes one track as a Rive shape or image, with its transform keyed.
//!
//! A *track* is an object that lasts for some frames, with one sample for each. It is *rigid* if
//! every sample is the first one's outline under some transform. The object's *own space* is the
//! space that its vertices are written in. Tolerances are given in pixels, so each is converted to
//! the units of the property that it bounds.

use super::artboard::{Animator, Artboard, ObjectId, quantize};
use super::assets::{Assets, ImageAsset};
use super::{paints, paths};
use crate::riv::geometry::outline::simplify;
use crate::riv::paint::{ImageMesh, Paint};
use crate::riv::tolerance::Tolerance;
use crate::riv::track::{Sample, Track};
use crate::riv::transform::Transform;
use glam::Vec2;
use reelwright_draw::Blend;
use reelwright_formats::rive::format::Record;
use reelwright_formats::rive::names::{Key, Kind, choice};
use std::f32::consts::TAU;

/// The errors in translation, scale and rotation add up: √2 for the two axes of translation, and 1
/// each for scale and rotation. So each property gets the tolerance divided by about 3.5.
const TRANSFORM_ERROR_SOURCES: f32 = 3.5;

/// Rounding x and y to a step moves a point by at most the step over √2. So the step may be about
/// √2 times the tolerance.
const GRID_STEP_PER_TOLERANCE: f32 = 1.4;

/// One level of 255.
const OPACITY_TOLERANCE: f32 = 1.0 / 255.0;

/// These guard the divisions for an object of no size.
const MIN_SCALE: f32 = 1e-6;
const MIN_RADIUS: f32 = 1e-3;

/// Adds a track's object to the artboard under `parent`, with its children and its keyframes.
pub(super) fn write(
    track: &Track,
    parent: ObjectId,
    tolerance: Tolerance,
    artboard: &mut Artboard,
    assets: &mut Assets,
) -> ObjectId {
    let image = match &track.first().paints[..] {
        [Paint::Image { source, mesh, .. }] => Some(Image {
            asset: assets.image(source),
            mesh: mesh.as_deref(),
        }),
        _ => None,
    };
    let kind = if image.is_some() {
        Kind::IMAGE
    } else {
        Kind::SHAPE
    };
    let object = artboard.add(blended_record(kind, track.blend), parent);

    let units_per_outline_unit = image
        .as_ref()
        .map_or(Vec2::ONE, Image::units_per_outline_unit);
    let mut writer = ObjectWriter {
        track,
        object,
        tolerance,
        space: OwnSpace::of(track, units_per_outline_unit),
        animator: Animator {
            artboard,
            first_frame: track.first_frame,
        },
    };
    writer.key_transform();
    match image {
        Some(image) => writer.write_image(image),
        None => writer.write_shape(),
    }
    object
}

fn blended_record(kind: Kind, blend: Blend) -> Record {
    let record = Record::new(kind);
    match blend {
        Blend::Opaque | Blend::Alpha => record,
        // Rive has no additive blend mode, and screen is the closest.
        Blend::Add | Blend::Screen => record.with(Key::BLEND, choice::BLEND_SCREEN),
        Blend::Multiply => record.with(Key::BLEND, choice::BLEND_MULTIPLY),
    }
}

struct Image<'a> {
    asset: ImageAsset,
    mesh: Option<&'a ImageMesh>,
}

impl Image<'_> {
    /// An image with no mesh has the unit square for its outline, but Rive draws it at its own
    /// size.
    fn units_per_outline_unit(&self) -> Vec2 {
        match self.mesh {
            Some(_) => Vec2::ONE,
            None => self.asset.size_px,
        }
    }
}

/// An object's own space, and where that falls on each frame.
struct OwnSpace {
    /// The point of the first outline that becomes the origin.
    pivot: Vec2,
    /// One for each sample, from the own space to pixels.
    transforms: Vec<Transform>,
    /// The most pixels that one unit covers on any frame.
    max_px_per_unit: f32,
    /// The furthest that any of the object can be from the origin.
    radius: f32,
}

impl OwnSpace {
    fn of(track: &Track, units_per_outline_unit: Vec2) -> OwnSpace {
        // Errors in scale and rotation move an outline least if the pivot is the outline's centre.
        let (min, max) = track.first().outline.bounds().unwrap_or_default();
        let only_moves = |sample: &Sample| sample.from_first_outline.is_translation();
        let pivot = if track.is_rigid && !track.samples.iter().all(only_moves) {
            min.midpoint(max).round()
        } else {
            Vec2::ZERO
        };

        let mut transforms = Vec::with_capacity(track.samples.len());
        for sample in &track.samples {
            let mut transform = combined_transform(sample, track.is_rigid, pivot);
            transform.scale /= units_per_outline_unit;
            transforms.push(transform);
        }
        unwrap_rotations(&mut transforms);

        let scales = transforms.iter().map(|each| each.scale.abs().max_element());
        let extent = (min - pivot).abs().max((max - pivot).abs()) * units_per_outline_unit;
        OwnSpace {
            pivot,
            max_px_per_unit: scales.fold(MIN_SCALE, f32::max),
            radius: extent.length().max(MIN_RADIUS),
            transforms,
        }
    }
}

/// Composes a sample's `from_first_outline` and then its `transform`, with `pivot` as the origin.
/// At most one of the two rotates or scales, so scale and rotation can be composed separately.
fn combined_transform(sample: &Sample, is_rigid: bool, pivot: Vec2) -> Transform {
    let outer = sample.transform;
    let inner = if is_rigid {
        sample.from_first_outline
    } else {
        Transform::IDENTITY
    };
    Transform {
        scale: outer.scale * inner.scale,
        rotation_rad: outer.rotation_rad + inner.rotation_rad,
        translation_px: (outer.to_affine() * inner.to_affine()).transform_point2(pivot),
    }
}

/// Adds whole turns to each rotation to bring it close to the one before, so that interpolating
/// never goes the long way round.
fn unwrap_rotations(transforms: &mut [Transform]) {
    for i in 1..transforms.len() {
        let difference_rad = transforms[i - 1].rotation_rad - transforms[i].rotation_rad;
        transforms[i].rotation_rad += (difference_rad / TAU).round() * TAU;
    }
}

struct ObjectWriter<'a> {
    track: &'a Track,
    object: ObjectId,
    tolerance: Tolerance,
    space: OwnSpace,
    animator: Animator<'a>,
}

impl ObjectWriter<'_> {
    /// How far the error in any one keyed property may move a point.
    fn property_tolerance_px(&self) -> f32 {
        self.tolerance.between_keys_px() / TRANSFORM_ERROR_SOURCES
    }

    fn key_transform(&mut self) {
        let tolerance_px = self.property_tolerance_px();
        let scale_tolerance = tolerance_px / self.space.radius;
        let tolerance_rad = tolerance_px / (self.space.radius * self.space.max_px_per_unit);
        let transforms = &self.space.transforms;
        let animator = &mut self.animator;

        let keys_by_axis = [(Key::X, Key::SCALE_X), (Key::Y, Key::SCALE_Y)];
        for (axis, (translation_key, scale_key)) in keys_by_axis.into_iter().enumerate() {
            let translations_px = transforms.iter().map(|each| each.translation_px[axis]);
            animator.number(self.object, translation_key, translations_px, tolerance_px);
            let scales = transforms.iter().map(|each| each.scale[axis]);
            animator.number(self.object, scale_key, scales, scale_tolerance);
        }
        let rotations_rad = transforms.iter().map(|each| each.rotation_rad);
        animator.number(self.object, Key::ROTATION, rotations_rad, tolerance_rad);
    }

    /// Takes a point of the first outline to the object's own space, and rounds it.
    fn vertex_placer(&self) -> impl Fn(Vec2) -> Vec2 + use<> {
        let pivot = self.space.pivot;
        let step_px = self.tolerance.rounding_px() * GRID_STEP_PER_TOLERANCE;
        let step = step_px / self.space.max_px_per_unit;
        move |point| (point - pivot).map(|coordinate| quantize(coordinate, step))
    }

    fn write_image(&mut self, image: Image) {
        let object = self.object;
        let artboard = &mut self.animator.artboard;
        artboard.set(object, Key::IMAGE_ASSET, image.asset.index);
        // Rive would otherwise put the image's middle at the origin, and not its top left corner.
        artboard.set(object, Key::IMAGE_ORIGIN_X, 0.0);
        artboard.set(object, Key::IMAGE_ORIGIN_Y, 0.0);

        let samples = self.track.samples.iter();
        let opacities = samples.filter_map(|sample| sample.paints[0].image_opacity());
        self.animator
            .number(object, Key::OPACITY, opacities, OPACITY_TOLERANCE);

        if let Some(mesh) = image.mesh {
            let place = self.vertex_placer();
            let knots = &self.track.first().outline.contours[0].knots;
            let points = knots.iter().map(|knot| place(knot.point));
            paths::write_mesh(mesh, points, object, self.animator.artboard);
        }
    }

    fn write_shape(&mut self) {
        let mut simplifying_px = self.tolerance.simplifying_px();
        // Most of a character's outlines last for one drawing, and so leave this budget unspent.
        if self.track.has_one_outline {
            simplifying_px += self.tolerance.reuse_px();
        }
        if self.track.is_rigid {
            let place = self.vertex_placer();
            for contour in &self.track.first().outline.contours {
                let contour = simplify(contour, simplifying_px / self.space.max_px_per_unit);
                paths::write_fixed(&contour, &place, self.object, self.animator.artboard);
            }
        } else {
            paths::write_morphing(self.track, simplifying_px, self.object, &mut self.animator);
        }

        let tolerances = paints::Tolerances {
            stroke_width_px: self.tolerance.rounding_px(),
            own_space: self.property_tolerance_px() / self.space.max_px_per_unit,
        };
        paints::write(self.track, tolerances, self.object, &mut self.animator);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rotation_keeps_rising_past_half_a_turn() {
        let mut transforms = [3.0, -3.0].map(|rotation_rad| Transform {
            rotation_rad,
            ..Transform::IDENTITY
        });
        unwrap_rotations(&mut transforms);
        assert_eq!(transforms[1].rotation_rad, TAU - 3.0);
    }
}
