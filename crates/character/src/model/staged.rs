//! Puts a figure in a view, and gives its shadow.

use super::Sitting;
use super::coats::{Coat, Coats, Setting};
use super::light::{Light, Lighting};
use super::paint::Painter;
use crate::Side;
use crate::design::curve::brush_stroke;
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::pen::Pen;
use crate::design::shading::toned;
use crate::design::smear;
use crate::performer::{Posed, Shown};
use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::art::FillRule;
use reelwright_draw::{Camera, ItemId, Lights};
use reelwright_style::Look;
use reelwright_util::polygon::convex_hull;

/// The size at which a figure is built for its shadow, and to be measured.
const SHADOW_PX_PER_M: f32 = 160.0;

/// One actor as a figure, as one camera sees it.
pub struct Model<'a> {
    id: ItemId,
    posed: Posed<'a>,
    camera: &'a Camera,
}

impl<'a> Model<'a> {
    pub fn new(id: ItemId, posed: Posed<'a>, camera: &'a Camera) -> Model<'a> {
        Model { id, posed, camera }
    }

    /// A landing squashes it about its feet, and keeps its volume.
    pub fn world_from_character(&self) -> Affine3A {
        let (tall, state) = (1.0 - self.posed.state.squash, self.posed.state);
        state.world_from_character()
            * Affine3A::from_scale(Vec3::splat(1.0 / tall.sqrt()).with_y(tall))
    }

    pub fn show(&self, look: &Look, lights: &Lights) -> Shown {
        let (
            Posed {
                figure,
                state,
                pose,
            },
            camera,
            frame,
        ) = (self.posed, self.camera, self.world_from_character());
        let (middle_m, margin_px) = (
            frame.transform_point3(pose.trunk.hips_m()),
            look.character_line_px + look.boil_px,
        );
        if !state.visible || !camera.may_show_ball(middle_m, figure.height_m * 1.2, margin_px) {
            return Shown::default();
        }
        let head_m = frame.transform_point3(pose.head.translation.into());
        let px_per_m = camera.focal_px
            / (head_m - camera.position_m)
                .dot(camera.forward)
                .max(figure.head_m);
        let (tones, lamp) = look.figure_tones(lights, middle_m, head_m);
        let lighting = Lighting {
            tones,
            toward_key: lights.key.toward,
            toward_rim: lights.rim.toward,
            lamp,
        };
        let setting = Setting {
            world_from_character: frame,
            window: Vec::new(),
        };
        let pen = Pen::new(look, px_per_m, figure.height_m, state);
        let mut shown = items(
            self.id,
            self.posed,
            pen,
            &lighting,
            &frame,
            camera.position_m,
            &setting,
        );
        let points_m = shown.items.iter().flat_map(|item| {
            let corners = item
                .mesh
                .faces()
                .iter()
                .flat_map(|face| item.mesh.corners(face));
            corners.map(|corner| corner.position_m + Vec3::from(item.world_from_mesh.translation))
        });
        let pixels = points_m.filter_map(|point_m| camera.pixel_of(point_m));
        shown.bounds_px = pixels
            .map(|pixel| (pixel, pixel))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        shown
    }

    /// The points of each of its surfaces, in the world.
    pub fn surfaces_m(&self, look: &Look) -> Vec<(Part, Vec<Vec<Vec3>>)> {
        let (
            Posed {
                figure,
                state,
                pose,
            },
            frame,
        ) = (self.posed, self.world_from_character());
        let pen = Pen::new(look, SHADOW_PX_PER_M, figure.height_m, state);
        let pieces = Sitting {
            figure,
            state,
            pose,
            pen,
            toward_eye: Vec3::Z,
            toward_caster: Vec3::Y,
        }
        .build();
        let rows = |piece: &super::Piece| {
            let is_kept =
                |spot_m: Vec2| piece.trim.as_ref().is_none_or(|trim| trim.contains(spot_m));
            let rows = piece.surface.knots.chunks(piece.surface.columns + 1);
            let kept = rows.map(|row| {
                row.iter()
                    .filter(|knot| is_kept(knot.place * piece.surface.scale_m))
            });
            kept.map(|row| {
                row.map(|knot| frame.transform_point3(knot.point_m))
                    .collect()
            })
            .collect()
        };
        pieces
            .iter()
            .map(|piece| (piece.part, rows(piece)))
            .collect()
    }

    /// Flat, convex shapes in the world that cast the shadows of its surfaces, in a light that comes from `toward_key`.
    pub fn casters_m(&self, look: &Look, toward_key: Vec3) -> Vec<Vec<Vec3>> {
        /// A surface with more rows than this may bend, and is taken in stretches of so many.
        const ROWS: usize = 8;
        let (across, up) = toward_key.any_orthonormal_pair();
        let origin_m = self.posed.state.position_m;
        let caster = |rows: &[Vec<Vec3>]| -> Vec<Vec3> {
            let offsets_m = || rows.iter().flatten().map(|point_m| point_m - origin_m);
            // It lies on the side toward the light, so that none of it is under the floor.
            let height_m = offsets_m()
                .map(|offset_m| offset_m.dot(toward_key))
                .fold(f32::MIN, f32::max);
            let outline = convex_hull(
                offsets_m()
                    .map(|offset_m| Vec2::new(offset_m.dot(across), offset_m.dot(up)).as_dvec2())
                    .collect(),
            );
            outline
                .iter()
                .map(|point| {
                    origin_m + across * point.x as f32 + up * point.y as f32 + toward_key * height_m
                })
                .collect()
        };
        let mut casters = Vec::new();
        for (part, rows) in self.surfaces_m(look) {
            let bends = matches!(
                part,
                Part::Trunk | Part::UpperArm(_) | Part::Forearm(_) | Part::Thigh(_) | Part::Shin(_)
            );
            let step = if bends { ROWS } else { rows.len() };
            casters.extend(
                (0..rows.len() - 1)
                    .step_by(step)
                    .map(|first| caster(&rows[first..rows.len().min(first + step + 1)])),
            );
        }
        casters.retain(|outline| outline.len() > 2);
        casters
    }
}

/// Builds and paints a figure. The lighting and `eye_m` are in the space that `lit_from_character` leads to.
pub(crate) fn items(
    id: ItemId,
    Posed {
        figure,
        state,
        pose,
    }: Posed,
    pen: Pen,
    lighting: &Lighting,
    lit_from_character: &Affine3A,
    eye_m: Vec3,
    setting: &Setting,
) -> Shown {
    let character_from_lit = lit_from_character.inverse();
    let (eye_m, head_m) = (
        character_from_lit.transform_point3(eye_m),
        Vec3::from(pose.head.translation),
    );
    let toward_eye = (eye_m - head_m.midpoint(pose.trunk.neck_m)).normalize_or(Vec3::Z);
    let light = Light::new(lighting, &pen.look, &character_from_lit, toward_eye);
    let right = Vec3::Y.cross(toward_eye).normalize_or(Vec3::X);
    let up = toward_eye.cross(right);
    let flat = |point_m: Vec3| Vec2::new(point_m.dot(right), point_m.dot(up));
    let mut painter = Painter {
        pen: &pen,
        light: &light,
        eye_m,
        floor_m: pose.bed_m - state.lift_m.y,
        girth_m: figure.girth_m,
        head_m,
        coats: Coats::new(setting),
        cutter: Default::default(),
    };
    for mut piece in (Sitting {
        figure,
        state,
        pose,
        pen,
        toward_eye,
        toward_caster: light.toward_caster(),
    })
    .build()
    {
        for knot in piece.surface.knots.iter_mut().filter(|_| pen.boils()) {
            let shift_m = pen.boil_offset_m(flat(knot.point_m));
            knot.point_m += right * shift_m.x + up * shift_m.y;
        }
        for knot in piece
            .surface
            .knots
            .iter_mut()
            .filter(|_| piece.forward_m > 0.0)
        {
            knot.point_m = knot.point_m.move_towards(
                eye_m,
                piece.forward_m.min(knot.point_m.distance(eye_m) / 2.0),
            );
        }
        painter.paint(&piece);
    }

    // A smear lies in the plane of the picture, through the palm.
    let mut smears = Coats::new(setting);
    for side in Side::BOTH {
        let depth_m = toward_eye * pose.arms[side as usize].palm_m.dot(toward_eye);
        for mark in smear::behind_hand(figure, state, pose, side, &pen, flat)
            .into_iter()
            .flat_map(|smear| smear.marks)
        {
            let (outline, color) = match mark {
                Mark::Fill { outline, color } => (outline, color),
                Mark::Brush {
                    points: line,
                    width_m,
                    color,
                } => (brush_stroke(&line, width_m), color),
                Mark::Outlined { .. } | Mark::Line { .. } | Mark::Clipped { .. } => continue,
            };
            let color = toned(color, light.tone(light.brightest())).premultiplied();
            for triangle in painter
                .cutter
                .triangles(&[outline], FillRule::NonZero, 1e-6)
            {
                smears.add(
                    color,
                    Coat::Mark,
                    toward_eye,
                    triangle
                        .into_iter()
                        .map(|point| depth_m + right * point.x + up * point.y),
                );
            }
        }
    }
    let seen = |color| pen.look.hazed(color, eye_m.distance(pose.trunk.hips_m()));
    Shown {
        items: painter.coats.finish(id, seen),
        veils: smears.finish(id.child("smear"), seen),
        ..Shown::default()
    }
}
