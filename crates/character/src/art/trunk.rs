//! Draws the trunk and the neck, and then each garment on them over the one before.
//!
//! A position along the trunk is 0 at the hips and 1 at the base of the neck. A *girth* is the unit
//! of the body's widths. Regions are on the card, in metres.
//!
//! The *card* is the upright plane that the character is drawn on. A [`Form`] is one flat shape
//! with its ink line, its shadow and its marks (decals). A [`Loft`] is the surface through a stack
//! of elliptical cross-sections.

use super::canvas::{Canvas, Layer};
use super::form::Form;
use super::loft::Loft;
use super::skirt::Skirt;
use super::skull::Skull;
use super::subject::Subject;
use super::trunk_shape::TrunkShape;
use crate::design::chart::Chart;
use crate::design::ellipse::Ellipse;
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::pen::Pen;
use crate::design::picture;
use crate::design::ring::Ring;
use crate::design::sections::{self, NECK_TOP};
use crate::design::skirt::BELLY;
use crate::design::{fabric, garment};
use crate::outfit::WornGarment;
use glam::Vec3;
use reelwright_draw::Region;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::{Seed, Srgba};

/// Bare skin starts here, and a tucked-in top ends here. What is lower is drawn with the legs.
const WAISTBAND: f32 = 0.15;
/// Under a closed top, only the skin from here up can show.
const UPPER_CHEST: f32 = 0.7;
/// A skirt takes over from its bodice below this.
const SKIRT_TOP: f32 = 0.07;
/// Above this, collars and necklines are laid out on a cone, and not in the hollow of the neck.
const COLLARBONE: f32 = 0.81;
/// A top that covers the middle of the trunk here has a collar, whose inside may show.
const COLLAR: f32 = 0.9;
/// The viewer sees into a collar when the cosine between its axis and the viewer is above this.
const COLLAR_OPEN_FACING: f32 = 0.42;
/// How far below their span trousers and skirts are left uncut, so that they have no hem there.
const WAIST_GARMENT_OVERRUN: f32 = 0.3;

/// The most that clothes stand off the body, in girths.
const MAX_PAD: f32 = 0.05;
/// How far bare shoulders are sunk, in girths, so that they cannot show round a sleeve.
const SHOULDER_INSET: f32 = 0.004;
/// Cloth's roundness, in half widths of the mid trunk. It is slight, and sets only the shadow along
/// a hem or a shoulder, since the trunk has a shadow of its own shape.
const CLOTH_ROUNDNESS: f32 = 0.4;
/// The gaps for cast shadows: from the chin and from a forearm in heads, and from an open front in
/// girths.
const CHIN_SHADOW_GAP: f32 = 0.19;
const ARM_SHADOW_GAP: f32 = 0.09;
const OPEN_FRONT_SHADOW_GAP: f32 = 0.035;
/// The radius of a forearm, for its shadow, in radii of the arm at the shoulder.
const FOREARM_RADIUS: f32 = 0.9;
/// The radius of the gap in the line between the neck and the skull, in neck radii.
const NECK_GAP: f32 = 1.05;
/// The same from behind, where the neck is drawn over the skull and must run up into it.
const NAPE_GAP: f32 = 2.0;
/// The radius of the gap in the line between a bodice and its skirt, in half widths of the belly.
const SKIRT_GAP: f32 = 1.6;

/// Linings go in front of all else in their layer, and an outer garment's goes behind an inner's.
const LINING_DEPTH_M: f32 = 1e3;
/// A lining is all in shadow. Its shadow is this much larger than it, to leave no lit fringe.
const LINING_SHADOW_MARGIN_M: f32 = 0.01;

/// What the limbs need to know of the trunk.
pub struct DrawnTrunk {
    /// The bare body.
    pub loft: Loft,
    /// The outermost top, or else the skin. The arms run into it.
    pub region: Region,
    pub color: Srgba,
    /// Whatever hangs over the legs, and so casts a shadow on them.
    pub overhang: Region,
    /// How far down the legs a closed skirt hides them: 0.5 is the knee.
    pub legs_hidden_to: f32,
}

/// Paints the trunk with its clothes, and their linings behind it.
pub fn draw(subject: &Subject, skull: &Skull, canvas: &mut Canvas) -> DrawnTrunk {
    let mut dressing = Dressing::bare(subject, skull, canvas);
    dressing.forms[0].marks = dressing.pictures(None, &canvas.pen);
    let mut pad_m = 0.0;
    for (index, worn) in subject.figure.outfit.on_trunk().enumerate() {
        // A layer squashes those under it, and clears them by only a third of its thickness.
        let thickness_m = worn.design.thickness * subject.figure.girth_m;
        pad_m = thickness_m
            .max(pad_m + thickness_m / 3.0)
            .min(subject.figure.girth_m * MAX_PAD);
        dressing.add_garment(worn, index, pad_m, canvas);
    }

    canvas.begin(Part::Trunk, Layer::Trunk, 0.0);
    canvas.paint_all(&dressing.forms);
    dressing.trunk
}

/// The skin, and the garments that have been put on so far.
struct Dressing<'a> {
    subject: &'a Subject<'a>,
    /// Innermost first.
    forms: Vec<Form>,
    trunk: DrawnTrunk,
    /// What the chin and the arms cast on the trunk, and the trunk's own shadow.
    shadows: Vec<Region>,
    neck: Region,
    /// Where the neck enters the skull.
    neck_top: Ellipse,
}

impl<'a> Dressing<'a> {
    fn bare(subject: &'a Subject<'a>, skull: &Skull, canvas: &Canvas) -> Dressing<'a> {
        let figure = subject.figure;
        let loft = Loft::new(
            sections::trunk(figure, &subject.pose.trunk),
            &subject.projection,
        );
        let chin_shadow = if skull.is_turned_away() {
            Region::default()
        } else {
            canvas.cast_shadow(&skull.region, figure.head_m * CHIN_SHADOW_GAP)
        };

        let shape = TrunkShape {
            subject,
            resolution: canvas.pen.resolution,
            loft: &loft,
            pad_m: -figure.girth_m * SHOULDER_INSET,
        };
        let from = if figure.outfit.has_closed_top() {
            UPPER_CHEST
        } else {
            WAISTBAND
        };
        let neck = skull.neck();
        let region = Region::union_of([shape.silhouette(from, 1.0), neck.clone(), shape.yoke()]);

        let mut skin = Form::new(region.clone(), figure.skin, skull.neck_radius_m());
        skin.cast_shadows.push(chin_shadow.clone());
        if skull.is_turned_away() {
            skin.shaded_with.push(skull.region.clone());
        }
        let mut shadows = vec![chin_shadow, shape.core_shadow(canvas.toward_key())];
        shadows.extend(forearm_shadows(subject, canvas));

        let gap = if skull.is_turned_away() {
            NAPE_GAP
        } else {
            NECK_GAP
        };
        let gap_m = skull.neck_radius_m() * gap;
        skin.join(skull.region.clone(), skull.card_point(NECK_TOP), gap_m);

        Dressing {
            subject,
            forms: vec![skin],
            trunk: DrawnTrunk {
                loft,
                region,
                color: figure.skin,
                overhang: Region::default(),
                legs_hidden_to: 0.0,
            },
            shadows,
            neck,
            neck_top: skull.neck_top(),
        }
    }

    /// Puts on the garment at `index` among those on the trunk, `pad_m` off the body.
    fn add_garment(&mut self, worn: &WornGarment, index: usize, pad_m: f32, canvas: &mut Canvas) {
        let figure = self.subject.figure;
        let shape = TrunkShape {
            subject: self.subject,
            resolution: canvas.pen.resolution,
            loft: &self.trunk.loft.hanging_from(0.0).padded(pad_m),
            pad_m,
        };
        let is_tucked = !worn.kind.has_skirt() && figure.outfit.is_covered_at_waist(index);
        let seed = Seed(index as u32).named(&figure.name);
        let uncut = uncut_region(worn, &shape, is_tucked);
        let mut form = self.garment_form(worn, &shape, &uncut, seed, canvas);
        self.paint_lining(worn, index, &uncut, canvas);

        if worn.kind.has_skirt() {
            let skirt = Skirt::new(self.subject, worn, shape.loft, seed, &canvas.pen);
            self.paint_lining(worn, index, &skirt.uncut, canvas);
            self.add_skirt(worn, skirt.form, &mut form, &uncut, &canvas.pen);
        } else if worn.kind.has_legs() {
            shape.join_to_legs(&mut form);
        } else if worn.kind.is_top() && !is_tucked && self.trunk.legs_hidden_to == 0.0 {
            self.trunk.overhang = form.region.clone();
        }

        if worn.kind.is_top() {
            if worn.sleeve_length > 0.0 {
                shape.join_to_arms(&mut form);
            }
            self.trunk.region = uncut;
            self.trunk.color = worn.color;
        }
        if worn.open {
            let shadow = canvas.cast_shadow(&form.region, figure.girth_m * OPEN_FRONT_SHADOW_GAP);
            for under in &mut self.forms {
                if under.color != worn.color {
                    under.cast_shadows.push(shadow.clone());
                }
            }
        }
        self.forms.push(form);
    }

    /// A garment with its neckline or open front cut out, its pattern and its details.
    fn garment_form(
        &self,
        worn: &WornGarment,
        shape: &TrunkShape,
        uncut: &Region,
        seed: Seed,
        canvas: &Canvas,
    ) -> Form {
        let figure = self.subject.figure;
        let pen = &canvas.pen;
        let front = shape.loft.straightened_above(COLLARBONE);
        let mut region = uncut.difference(&garment::cut_out(figure, worn, &front, pen.resolution));
        if let Some(panels) = garment::panels(figure, worn, &front, pen.resolution) {
            region = region.intersection(&panels);
        }
        if let Some(neck) = self.neck_over_collar(worn, shape) {
            region = region.difference(&neck);
        }

        let mut form = Form::new(
            region,
            worn.color,
            figure.section_m(0.5).x * CLOTH_ROUNDNESS,
        );
        form.shaded_with = vec![uncut.clone(), shape.bulk()];
        form.cast_shadows.clone_from(&self.shadows);
        form.marks = fabric::marks(worn, shape.loft, figure.trunk_m, seed, pen);
        let unit_m_at = |at: f32| figure.cut_unit_m(at);
        form.marks
            .extend(garment::details(figure, worn, &front, unit_m_at, pen));
        form.marks.extend(self.pictures(Some(worn), pen));
        form
    }

    /// The pictures on a garment, or on the skin.
    fn pictures(&self, worn: Option<&WornGarment>, pen: &Pen) -> Vec<Mark> {
        let Subject { figure, state, .. } = self.subject;
        picture::on_trunk(figure, state, worn, &self.trunk.loft, pen)
    }

    /// When the trunk bows toward the viewer, the neck passes in front of the far side of a collar.
    fn neck_over_collar(&self, worn: &WornGarment, shape: &TrunkShape) -> Option<Region> {
        let projection = &self.subject.projection;
        let top = shape.loft.ring_at(worn.design.span[1]);
        let up = top.axial_m.normalize_or_zero();
        let facing = up.dot(projection.toward_viewer(top.centre_m));
        (worn.kind.is_top() && facing > COLLAR_OPEN_FACING).then(|| {
            let rim = Ring {
                axial_m: Vec3::ZERO,
                ..top
            };
            let ends = [projection.ring(&rim), self.neck_top];
            shape.resolution.hull(&ends).intersection(&self.neck)
        })
    }

    /// Adds a skirt, and makes it one shape with the part of its garment that is on the trunk.
    fn add_skirt(
        &mut self,
        worn: &WornGarment,
        mut skirt: Form,
        bodice: &mut Form,
        uncut_bodice: &Region,
        pen: &Pen,
    ) {
        let Subject { figure, pose, .. } = self.subject;
        let hips_m = self.subject.projection.point(pose.trunk.hips_m());
        bodice.merge_with(&skirt.region, hips_m, figure.section_m(BELLY).x * SKIRT_GAP);
        skirt.shaded_with.push(uncut_bodice.clone());

        skirt.marks.extend(self.pictures(Some(worn), pen));
        self.trunk.overhang = skirt.region.clone();
        if worn.kind.wraps_legs() && !worn.open {
            self.trunk.legs_hidden_to = self.trunk.legs_hidden_to.max(worn.leg_length);
        }
        self.forms.push(skirt);
    }

    /// Paints the inside of the far half of a garment behind everything. It shows through the
    /// garment's opening wherever the body does not.
    fn paint_lining(&self, worn: &WornGarment, index: usize, uncut: &Region, canvas: &mut Canvas) {
        let collar = self.trunk.loft.ring_at(COLLAR);
        let collar_m = self.subject.projection.point(collar.centre_m);
        if worn.open || (worn.kind.is_top() && uncut.contains(collar_m)) {
            let lining = Form {
                cast_shadows: vec![uncut.offset(LINING_SHADOW_MARGIN_M)],
                ..Form::new(uncut.clone(), worn.trim, 0.0)
            };
            canvas.begin(Part::Lining, Layer::Behind, LINING_DEPTH_M - index as f32);
            canvas.paint(&lining);
        }
    }
}

/// The shadows of the forearms that cross in front of the trunk.
fn forearm_shadows(subject: &Subject, canvas: &Canvas) -> Vec<Region> {
    let Subject {
        figure,
        pose,
        projection,
        ..
    } = subject;
    let middle_m = pose.trunk.hips_m().midpoint(pose.trunk.neck_m);
    let section_m = figure.section_m(0.5);

    let mut shadows = Vec::new();
    for arm in &pose.arms {
        let ends_m = [arm.joints_m[1], arm.palm_m];
        let ahead_m =
            projection.depth_m(ends_m[0].midpoint(ends_m[1])) - projection.depth_m(middle_m);
        if ahead_m > section_m.y {
            let balls =
                ends_m.map(|end_m| projection.ball(end_m, figure.arm_radius_m() * FOREARM_RADIUS));
            let forearm = canvas.pen.resolution.hull(&balls);
            shadows.push(canvas.cast_shadow(&forearm, figure.head_m * ARM_SHADOW_GAP));
        }
    }
    shadows
}

/// All that a garment covers on the trunk, before its neckline or open front is cut out.
fn uncut_region(worn: &WornGarment, shape: &TrunkShape, is_tucked: bool) -> Region {
    let [mut from, to] = worn.design.span;
    if is_tucked {
        from = from.max(WAISTBAND);
    } else if worn.kind.has_skirt() {
        from = from.max(SKIRT_TOP);
    }

    if worn.kind == GarmentKind::Belt {
        shape.near_side(from, to, 0.0)
    } else if !worn.design.panels.is_empty() {
        shape.silhouette(from, to).union(&shape.yoke())
    } else if !worn.kind.is_top() {
        shape.near_side(from, to, WAIST_GARMENT_OVERRUN)
    } else if worn.sleeve_length > 0.0 {
        shape.silhouette(from, to).union(&shape.yoke())
    } else {
        shape.silhouette(from, to)
    }
}
