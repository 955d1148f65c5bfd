//! Paints forms: flat colour, one shadow shape, marks clipped to the form, and ink round it.
//!
//! Ink lies outside the fill. Every form also lays a heavier line on a sheet behind the whole figure, where only the
//! outer contour is left showing; so the silhouette is one line, and it never crosses itself at a joint.

use crate::design::Part;
use crate::design::pen::{INNER_LINE, Mark, Pen, toned};
use crate::design::shape::{brush_stroke, ribbon, shares};
use glam::{Vec2, Vec3};
use reelwright_draw::art::{Group, Node};
use reelwright_draw::path::{Contour, Knot};
use reelwright_draw::{ItemId, Path, Region};
use reelwright_style::Tones;
use reelwright_util::Srgba;
use reelwright_util::math::{lerp, smoothstep};
use reelwright_util::polygon::sides;

/// The width of the rim light, as a share of the figure's height. It is left out where it would be under a pixel.
const RIM: f32 = 0.0028;

/// How the light falls on a drawing.
#[derive(Clone, Copy, Debug)]
pub struct Lighting {
    pub tones: Tones,
    /// In card space, with z toward the viewer.
    pub toward_key: Vec3,
    pub toward_rim: Vec3,
}

/// Where one form runs into another, so that no line should part them.
#[derive(Clone, Debug)]
pub struct Join {
    pub into: Region,
    pub centre: Vec2,
    /// The line fades in from this far away.
    pub radius_m: f32,
}

/// One shape of one colour.
#[derive(Clone, Debug)]
pub struct Form {
    pub region: Region,
    pub color: Srgba,
    /// About the radius of the solid that it stands for, which sets the width of its shadow.
    pub roundness_m: f32,
    /// Other shapes that are shaded as one with it.
    pub kin: Vec<Region>,
    /// Shadows that other things cast on it.
    pub casts: Vec<Region>,
    pub joins: Vec<Join>,
    pub marks: Vec<Mark>,
}

impl Form {
    pub fn new(region: Region, color: Srgba, roundness_m: f32) -> Form {
        Form {
            region,
            color,
            roundness_m,
            kin: Vec::new(),
            casts: Vec::new(),
            joins: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// Makes it one shape with `other` round a joint.
    pub fn run_into(&mut self, other: &Region, centre: Vec2, radius_m: f32) {
        self.kin.push(other.clone());
        self.joins.push(Join {
            into: other.clone(),
            centre,
            radius_m,
        });
    }
}

/// Sheets from the back to the front. Within one, nearer parts go on top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sheet {
    Behind,
    FarSide,
    Legs,
    Trunk,
    Lap,
    NearSide,
    Head,
    Foremost,
}

pub struct Canvas {
    pub pen: Pen,
    lighting: Lighting,
    rim_m: f32,
    id: ItemId,
    contours: Vec<Node>,
    parts: Vec<(Sheet, f32, Part, Vec<Node>)>,
    pub bounds: Option<(Vec2, Vec2)>,
}

impl Canvas {
    pub fn new(id: ItemId, pen: Pen, lighting: Lighting, height_m: f32) -> Canvas {
        Canvas {
            pen,
            lighting,
            rim_m: height_m * RIM,
            id,
            contours: Vec::new(),
            parts: Vec::new(),
            bounds: None,
        }
    }

    /// How far the drawing can spill past the bounds of its forms.
    pub fn margin_m(&self) -> f32 {
        (self.pen.contour_px + self.pen.look.boil_px) / self.pen.fine.px_per_m
    }

    pub fn ink(&self, fill: Srgba) -> Srgba {
        self.pen.look.ink(fill)
    }

    /// Where a shadow falls from something that stands `gap_m` off a form: away from the key, and always downward.
    pub fn cast(&self, caster: &Region, gap_m: f32) -> Region {
        let shift = -self.toward_key().with_y(0.9) * Vec2::new(0.5, 1.0) * gap_m;
        caster.mapped(|point| point + shift)
    }

    /// An upright form needs light from one side to have a shadow at all, so a slight lean is made a clear one.
    fn toward_key(&self) -> Vec2 {
        let toward = self.lighting.toward_key;
        Vec2::new(
            toward.x / (toward.x * toward.x + 0.01).sqrt() * 0.85,
            toward.y * 0.7,
        )
    }

    /// Starts a part. What is painted next belongs to it.
    pub fn begin(&mut self, part: Part, sheet: Sheet, depth_m: f32) {
        self.parts.push((sheet, depth_m, part, Vec::new()));
    }

    /// A copy of the part begun last.
    pub fn last_part(&self) -> Group {
        Group::new(
            self.id.child("copy"),
            self.parts.last().map_or(Vec::new(), |part| part.3.clone()),
        )
    }

    /// Adds marks that no form clips or shades.
    pub fn mark(&mut self, marks: &[Mark]) {
        let nodes = self.nodes_of(marks, self.lighting.tones.lit);
        self.push(nodes);
    }

    fn push(&mut self, nodes: Vec<Node>) {
        self.parts
            .last_mut()
            .expect("a part is begun before anything is painted")
            .3
            .extend(nodes);
    }

    /// Makes room for a shape in the drawing's bounds.
    pub fn include(&mut self, region: &Region) {
        self.bounds = self
            .bounds
            .into_iter()
            .chain(region.bounds())
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    }

    pub fn paint(&mut self, form: &Form) {
        if form.region.is_empty() {
            return;
        }
        self.include(&form.region);
        let Tones { lit, shade, rim } = self.lighting.tones;
        let (outline, ink) = (
            self.path(form.region.outlines(), true),
            toned(self.ink(form.color), lit.min(Vec3::ONE)),
        );
        let mut nodes = Vec::new();
        if self.pen.contour_px > 0.0 {
            self.contours.push(Node::Stroke {
                path: outline.clone(),
                width_px: 2.0 * self.pen.contour_px,
                color: ink,
            });
            self.ink_edges(form, ink, &mut nodes);
        }
        nodes.push(Node::fill(outline.clone(), toned(form.color, lit)));
        if !form.marks.is_empty() {
            nodes.push(self.clipped(outline, self.nodes_of(&form.marks, lit)));
        }
        let mut wash = |region: Region, tone: Vec3| {
            let path = self.path(region.outlines(), true);
            nodes.extend(
                (!region.is_empty()).then(|| Node::fill(path.clone(), toned(form.color, tone))),
            );
            nodes.extend(
                (!region.is_empty() && !form.marks.is_empty())
                    .then(|| self.clipped(path, self.nodes_of(&form.marks, tone))),
            );
        };
        if shade != lit {
            // A key from behind leaves most of the form in shadow, and one from the camera only a sliver.
            let shift = self.toward_key()
                * form.roundness_m
                * lerp(0.9, 0.45, smoothstep(-0.4, 0.8, self.lighting.toward_key.z));
            let shadow = crescent(form, shift, &form.casts);
            let rim_shift = -self.lighting.toward_rim.truncate().normalize_or_zero() * self.rim_m;
            let rimmed = (rim != Vec3::ZERO && rim_shift.length() * self.pen.fine.px_per_m >= 1.0)
                .then(|| crescent(form, rim_shift, &[]).within(&shadow));
            wash(shadow, shade);
            wash(rimmed.unwrap_or_default(), shade + rim);
        }
        self.push(nodes);
    }

    /// Inks a form's edge, thinning to nothing where it runs into another.
    fn ink_edges(&self, form: &Form, ink: Srgba, nodes: &mut Vec<Node>) {
        let (width_px, px_m) = (
            2.0 * self.pen.contour_px * INNER_LINE,
            1.0 / self.pen.fine.px_per_m,
        );
        if form.joins.is_empty() {
            return nodes.push(Node::Stroke {
                path: self.path(form.region.outlines(), true),
                width_px,
                color: ink,
            });
        }
        let piece_m = (form.roundness_m / 5.0).max(2.0 * px_m);
        let weight = |point: Vec2, outward: Vec2| {
            let faded = |join: &Join| {
                smoothstep(
                    join.radius_m,
                    join.radius_m * 1.7,
                    point.distance(join.centre),
                )
            };
            let buried = |join: &&Join| {
                faded(join) < 1.0
                    && join
                        .into
                        .contains(point + outward * (0.5 * px_m).max(form.roundness_m / 40.0))
            };
            form.joins
                .iter()
                .filter(buried)
                .map(faded)
                .fold(1.0, f32::min)
        };
        for outline in form.region.outlines() {
            let cut = |(from, to): (Vec2, Vec2)| {
                let (pieces, outward) = (
                    ((from.distance(to) / piece_m) as usize).clamp(1, 40),
                    -(to - from).normalize_or_zero().perp(),
                );
                shares(pieces)
                    .take(pieces)
                    .map(move |share| from.lerp(to, share))
                    .map(move |point| (point, weight(point, outward)))
            };
            let mut edge: Vec<_> = sides(outline).flat_map(cut).collect();
            edge.extend(edge.first().copied());
            let solid = edge
                .split(|point| point.1 < 1.0)
                .filter(|run| run.len() > 1);
            let solid: Vec<Vec<_>> = solid
                .map(|run| run.iter().map(|point| point.0).collect())
                .collect();
            nodes.extend((!solid.is_empty()).then(|| Node::Stroke {
                path: self.path(&solid, false),
                width_px,
                color: ink,
            }));
            let fading = |index: usize| edge[index].1 > 0.0 && edge[index].1 < 1.0;
            for start in
                (0..edge.len()).filter(|&index| fading(index) && (index == 0 || !fading(index - 1)))
            {
                let end = (start..edge.len())
                    .find(|&index| !fading(index))
                    .unwrap_or(edge.len() - 1);
                let run = &edge[start.saturating_sub(1)..=end];
                let line: Vec<_> = run.iter().map(|point| point.0).collect();
                nodes.push(Node::fill(
                    self.path(
                        &[ribbon(&line, |index| run[index].1 * width_px * px_m)],
                        true,
                    ),
                    ink,
                ));
            }
        }
    }

    fn nodes_of(&self, marks: &[Mark], tone: Vec3) -> Vec<Node> {
        let path =
            |points: &Vec<Vec2>, closed: bool| self.path(std::slice::from_ref(points), closed);
        let mut nodes = Vec::with_capacity(marks.len());
        for mark in marks {
            let stroke = |path, width_m: f32, color| Node::Stroke {
                path,
                width_px: width_m * self.pen.fine.px_per_m,
                color: toned(color, tone),
            };
            match mark {
                Mark::Patch(outline, _) | Mark::Inked(outline, _) | Mark::Within(outline, _)
                    if outline.len() < 3 => {}
                Mark::Seam(line, ..) | Mark::Fold(line, ..) if line.len() < 2 => {}
                Mark::Patch(outline, color) => {
                    nodes.push(Node::fill(path(outline, true), toned(*color, tone)))
                }
                Mark::Inked(outline, color) => {
                    nodes.push(stroke(
                        path(outline, true),
                        1.6 * self.pen.width_m,
                        self.ink(*color),
                    ));
                    nodes.push(Node::fill(path(outline, true), toned(*color, tone)));
                }
                Mark::Seam(line, width_m, color) => {
                    nodes.push(stroke(path(line, false), *width_m, *color))
                }
                Mark::Fold(line, width_m, color) => nodes.push(Node::fill(
                    path(&brush_stroke(line, *width_m), true),
                    toned(*color, tone),
                )),
                Mark::Within(outline, marks) => {
                    nodes.push(self.clipped(path(outline, true), self.nodes_of(marks, tone)))
                }
            }
        }
        nodes
    }

    fn clipped(&self, clip: Path, nodes: Vec<Node>) -> Node {
        Node::Group(Group {
            clip: Some(clip),
            ..Group::new(self.id, nodes)
        })
    }

    /// Every point passes through here, so fills, clips and lines all boil together.
    fn path(&self, outlines: &[Vec<Vec2>], closed: bool) -> Path {
        let pen = &self.pen;
        let boiled = |point: &Vec2| {
            Knot::corner(if pen.boils() {
                *point + pen.boil_m(*point)
            } else {
                *point
            })
        };
        let knots = |outline: &Vec<Vec2>| {
            if pen.boils() {
                outline.clone()
            } else {
                pen.fine.thinned(outline)
            }
            .iter()
            .map(boiled)
            .collect()
        };
        let contours = outlines.iter().map(|outline| Contour {
            knots: knots(outline),
            closed,
        });
        Path {
            contours: contours
                .filter(|contour| !closed || self.has_area(&contour.knots))
                .collect(),
        }
    }

    /// A shape that has closed up, such as a lid that is wide open, or has turned edge-on, is left out.
    fn has_area(&self, knots: &[Knot]) -> bool {
        const LEAST_PX2: f32 = 0.01;
        let doubled_m2: f32 = sides(knots)
            .map(|(a, b)| (a.point - knots[0].point).perp_dot(b.point - knots[0].point))
            .sum();
        doubled_m2.abs() * self.pen.fine.px_per_m * self.pen.fine.px_per_m > 2.0 * LEAST_PX2
    }

    /// The whole drawing: the contour, and then a group for each part.
    pub fn finish(mut self) -> Group {
        self.parts
            .sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let contour = Group::new(self.id.child("contour"), self.contours);
        let parts = self
            .parts
            .into_iter()
            .filter(|part| !part.3.is_empty())
            .map(|(_, _, part, nodes)| Group::new(part.id(self.id), nodes));
        Group::new(
            self.id,
            [contour]
                .into_iter()
                .chain(parts)
                .map(Node::Group)
                .collect(),
        )
    }
}

/// The part of a form that it and its kin no longer cover once they are moved by `shift`, with `casts` added.
fn crescent(form: &Form, shift: Vec2, casts: &[Region]) -> Region {
    let moved = Region::overlapping(
        form.kin
            .iter()
            .chain([&form.region])
            .map(|region| region.mapped(|point| point + shift)),
    );
    form.region.minus(&if casts.is_empty() {
        moved
    } else {
        moved.minus(&Region::overlapping(casts.iter().cloned()))
    })
}
