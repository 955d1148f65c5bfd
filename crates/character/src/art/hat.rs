//! Draws a hat: its crown, cut off along its lower edge, then its brim or peak, and its bobble.
//!
//! The rig gives each as ellipsoids in *head space*: heads (the height from chin to crown) from the
//! middle of the skull, with +Y up and +Z ahead. Regions are on the card, in metres.
//!
//! The *card* is the upright plane that the character is drawn on. A [`Form`] is one flat shape
//! with its ink line, its shadow and its marks (decals). A [`Loft`] is the surface through a stack
//! of elliptical cross-sections.

use super::form::Form;
use super::loft::Loft;
use super::skull::Skull;
use crate::design::chart::{Chart, FULL_TURN_DEG};
use crate::design::curve::steps;
use crate::design::garment;
use crate::design::hair::{scaled, skull_scale};
use crate::design::pen::Pen;
use crate::design::ring::Ring;
use crate::design::span::Span;
use crate::outfit::WornGarment;
use glam::{Affine3A, Quat, Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::GarmentKind;
use reelwright_spec::doc::rig::Ellipsoid;

/// These set the width of the shadow on the crown and on the brim.
const CROWN_ROUNDNESS: f32 = 0.3;
const BRIM_ROUNDNESS: f32 = 0.04;
/// How much the corners of the crown are rounded.
const CORNER_RADIUS: f32 = 0.04;
/// Hair that sticks out from under a hat slopes down from its edge by this much.
const HAIR_DROOP: f32 = 0.3;

/// The top of a brim is seen when the sine of the viewer's height above it is more than this.
const FROM_ABOVE: f32 = 0.12;
/// Below this sine the hat hides its own bobble, and a brim shows its underside, which is in
/// shadow.
const FROM_BELOW: f32 = -0.15;
/// From level with it a brim would be a line. So as that sine falls to 0, its near edge is tipped
/// up by this much to show its underside. A cap's peak is curved, and needs none.
const BRIM_TIP_DEG: f32 = 9.0;
/// From above, the crown hides the far side of the brim down to this height over the brim.
const CROWN_HIDES_FROM: f32 = 0.02;
/// From below the head hides it: these heights of the scalp, with this much hair on them.
const HEAD_HIDES: Span = Span::new(-0.3, 0.4);
const HAIR_THICKNESS: f32 = 0.04;
/// A peak whose middle is this far behind the head's axis is hidden by the whole head and crown.
const PEAK_BEHIND: f32 = 0.08;
/// How many line segments a level line round the crown is cut into.
const LEVEL_LINE_SEGMENTS: usize = 12;

/// A hat, ready to paint.
pub struct Hat {
    /// In the order in which they are painted, starting with the crown.
    pub forms: Vec<Form>,
    /// Where hair may show: all that is under the hat's edge.
    pub hair_window: Region,
}

impl Hat {
    /// Returns `None` for a bare head.
    pub fn new(skull: &Skull, pen: &Pen) -> Option<Hat> {
        let figure = skull.subject.figure;
        let worn = figure.outfit.outermost(GarmentKind::is_hat)?;
        let design = &worn.design;
        let scale = skull_scale(&skull.face());
        let band = band(skull, design.crown.first()?, scale);
        let edge = skull.face().spline(&design.edge, false);

        let fitted: Vec<_> = design
            .crown
            .iter()
            .map(|part| scaled(part, scale))
            .collect();
        let corner_m = skull.head_m * CORNER_RADIUS;
        let crown = Crown {
            skull,
            scale,
            uncut: skull
                .resolution
                .smooth_hull(&skull.ellipses(&fitted), corner_m),
            below_edge: band.region_below(&edge, 0.0),
            band,
        };

        let mut forms = vec![crown.form(worn, pen)];
        forms.extend(crown.brim(worn));
        if let Some(bobble) = &design.bobble {
            let ellipses = skull.ellipses(&[scaled(bobble, scale)]);
            let mut region = skull.resolution.hull(&ellipses);
            if skull.toward_viewer.y < FROM_BELOW {
                for form in &forms {
                    region = region.difference(&form.region);
                }
            }
            forms.push(Form::new(region, worn.trim, bobble.radii.x * skull.head_m));
        }
        Some(Hat {
            forms,
            hair_window: crown.band.region_below(&edge, -HAIR_DROOP),
        })
    }

    pub fn crown(&self) -> &Region {
        &self.forms[0].region
    }
}

/// An upright tube as wide as the crown, on which the hat's edge and details are laid out.
fn band(skull: &Skull, crown: &Ellipsoid, scale: Vec3) -> Loft {
    let character_from_head = &skull.subject.pose.head;
    let rings = [-1.0, 1.0].map(|height| Ring {
        at: height,
        centre_m: character_from_head.transform_point3(crown.centre.with_y(height)),
        side_m: character_from_head.transform_vector3(Vec3::X * crown.radii.x * scale.x),
        front_m: character_from_head.transform_vector3(Vec3::Z * crown.radii.z),
        axial_m: Vec3::ZERO,
    });
    Loft::new(rings.into(), &skull.subject.projection)
}

/// The crown of a hat, fitted to a skull.
struct Crown<'a> {
    skull: &'a Skull<'a>,
    /// What the rig's hats are scaled by to fit this skull.
    scale: Vec3,
    band: Loft,
    /// The whole hull, before it is cut off at the hat's edge.
    uncut: Region,
    below_edge: Region,
}

impl Crown<'_> {
    fn form(&self, worn: &WornGarment, pen: &Pen) -> Form {
        let figure = self.skull.subject.figure;
        let region = self.uncut.difference(&self.below_edge);
        let mut form = Form::new(region, worn.color, figure.head_m * CROWN_ROUNDNESS);
        form.shaded_with.push(self.uncut.clone());
        form.marks = garment::details(figure, worn, &self.band, |_| figure.head_m, pen);
        form
    }

    /// What shows of the hat's brim or peak, if it has one.
    fn brim(&self, worn: &WornGarment) -> Option<Form> {
        let skull = self.skull;
        let brim = &worn.design.brim;
        let middle = brim.first()?.centre;
        let is_peak = worn.kind == GarmentKind::Cap;
        let tip_deg = if is_peak { 0.0 } else { BRIM_TIP_DEG };
        let character_from_brim = self.character_from_brim(middle.y, tip_deg);
        let ellipses = skull
            .subject
            .projection
            .ellipsoids(&character_from_brim, brim);
        let whole = skull.resolution.hull(&ellipses);

        let region = if middle.with_y(0.0).dot(skull.toward_viewer) < -PEAK_BEHIND {
            whole.difference(&self.uncut).difference(&skull.region)
        } else if skull.toward_viewer.y > FROM_ABOVE {
            whole.difference(&self.part_above(middle.y + CROWN_HIDES_FROM))
        } else if is_peak && skull.toward_viewer.y > FROM_BELOW {
            whole.clone()
        } else {
            whole.difference(&self.head_below_edge())
        };
        let color = if is_peak { worn.trim } else { worn.color };
        let mut form = Form::new(region, color, skull.head_m * BRIM_ROUNDNESS);
        if skull.toward_viewer.y < FROM_BELOW {
            form.cast_shadows.push(whole.offset(form.roundness_m));
        }
        Some(form)
    }

    /// Fits the brim to the skull, and tips it about the point of the head's axis at `height`.
    fn character_from_brim(&self, height: f32, tip_deg: f32) -> Affine3A {
        let toward_viewer = self.skull.toward_viewer;
        let levelness = Span::new(FROM_ABOVE, 0.0).smoothstep(toward_viewer.y);
        let tip = Quat::from_axis_angle(
            toward_viewer.cross(Vec3::Y).normalize_or(Vec3::X),
            tip_deg.to_radians() * levelness,
        );
        let pivot = Affine3A::from_translation(Vec3::Y * height);
        self.skull.subject.pose.head
            * pivot
            * Affine3A::from_quat(tip)
            * pivot.inverse()
            * Affine3A::from_scale(self.scale)
    }

    fn part_above(&self, height: f32) -> Region {
        let level_line: Vec<_> = steps(LEVEL_LINE_SEGMENTS)
            .map(|share| Vec2::new(FULL_TURN_DEG.lerp(share), height))
            .collect();
        self.uncut
            .difference(&self.band.region_below(&level_line, 0.0))
    }

    fn head_below_edge(&self) -> Region {
        let with_hair = self.skull.scalp.padded(self.skull.head_m * HAIR_THICKNESS);
        let ellipses = with_hair.ellipses(HEAD_HIDES.from, HEAD_HIDES.to);
        self.skull
            .resolution
            .hull(&ellipses)
            .intersection(&self.below_edge)
    }
}
