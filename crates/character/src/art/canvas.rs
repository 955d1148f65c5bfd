//! Collects the parts of a drawing as they are painted, and stacks them from the back to the front.
//!
//! A [`Form`] is painted as an ink line, a flat fill, its marks, and then its shadow and rim light.
//! It also leaves a heavier line behind the whole figure, where only the outermost edge stays
//! uncovered. That is the *contour*: one line round the silhouette that never crosses a joint.
//!
//! The *card* is the upright plane that the character is drawn on.
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface.

use super::form::Form;
use super::ink;
use super::lighting::Lighting;
use super::outlines::{may_touch, without_specks};
use super::paths::{MarkPainter, closed_path};
use crate::design::mark::{Mark, OUTLINE_WIDTH};
use crate::design::part::Part;
use crate::design::pen::Pen;
use crate::design::shading::{toned, tones_on};
use crate::figure::Figure;
use glam::{Vec2, Vec3};
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{ItemId, Path, Region};
use reelwright_style::Tones;
use reelwright_util::Srgba;

/// The width of the rim light, as a share of the figure's height.
pub const RIM_WIDTH: f32 = 0.0028;

/// A piece of shadow is dropped if it is smaller than a square with this share of the figure's
/// height as its side, and smaller than one with this share of its form's roundness.
const MIN_SHADOW_HEIGHTS: f32 = 0.011;
const MIN_SHADOW_ROUNDNESS: f32 = 0.25;

/// The layers of a drawing, from the back to the front. Within one, nearer parts go on top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// Linings, and hair that hangs behind the shoulders.
    Behind,
    /// An arm or a head that is behind the trunk.
    FarSide,
    Legs,
    Trunk,
    /// Knees and shins that come forward of the trunk.
    Lap,
    /// An arm that is in front of the trunk.
    NearSide,
    Head,
    /// An arm that is in front of the head too.
    Foremost,
}

struct PaintedPart {
    part: Part,
    layer: Layer,
    /// How far it is toward the viewer.
    depth_m: f32,
    nodes: Vec<Node>,
    /// Its share of the contour.
    contour: Vec<Node>,
}

/// A drawing in progress. Its points are on the card, in metres.
pub struct Canvas {
    pub pen: Pen,
    id: ItemId,
    lighting: Lighting,
    height_m: f32,
    skin: Srgba,
    /// Whether what is painted now is all in shadow, as a far limb is in a side view.
    pub is_in_shadow: bool,
    parts: Vec<PaintedPart>,
    /// The bounding box of all the fills, as its minimum and maximum corners.
    fill_bounds_m: Option<(Vec2, Vec2)>,
}

impl Canvas {
    pub fn new(id: ItemId, pen: Pen, lighting: Lighting, figure: &Figure) -> Canvas {
        Canvas {
            pen,
            id,
            lighting,
            height_m: figure.height_m,
            skin: figure.skin,
            is_in_shadow: false,
            parts: Vec::new(),
            fill_bounds_m: None,
        }
    }

    /// The shadow that a shape casts on a form `gap_m` behind it, in this drawing's light.
    pub fn cast_shadow(&self, caster: &Region, gap_m: f32) -> Region {
        self.lighting.cast_shadow(caster, gap_m)
    }

    /// Starts a part, which all that is painted next belongs to. `depth_m` grows toward the viewer.
    pub fn begin(&mut self, part: Part, layer: Layer, depth_m: f32) {
        self.parts.push(PaintedPart {
            part,
            layer,
            depth_m,
            nodes: Vec::new(),
            contour: Vec::new(),
        });
    }

    /// Paints a form into the current part, and adds its outline to the contour.
    pub fn paint(&mut self, form: &Form) {
        if form.region.is_empty() {
            return;
        }
        self.include(&form.region);
        let Tones { lit, shade, rim } = tones_on(form.color, self.skin, self.lighting.tones);
        let outline = closed_path(&self.pen, form.region.outlines());
        let mut nodes = Vec::new();

        if self.pen.contour_px > 0.0 {
            // Dim light darkens ink, but bright light must not wash it out.
            let color = toned(self.pen.ink(form.color), lit.min(Vec3::ONE));
            let contour = Node::Stroke {
                path: outline.clone(),
                // Fills cover the inner half of the stroke.
                width_px: 2.0 * self.pen.contour_px,
                color,
            };
            self.current_part().contour.push(contour);
            ink::outline(form, &self.pen, color, &mut nodes);
        }
        let tone = if self.is_in_shadow { shade } else { lit };
        self.fill(outline, form.color, &form.marks, tone, &mut nodes);

        if shade != tone {
            let shadow = self.lighting.shadow(form);
            let min_side_m =
                (self.height_m * MIN_SHADOW_HEIGHTS).min(form.roundness_m * MIN_SHADOW_ROUNDNESS);
            self.refill(
                form,
                &without_specks(&shadow, min_side_m),
                shade,
                &mut nodes,
            );
            let px_per_m = self.pen.resolution.px_per_m;
            let rim_width_m = self.height_m * RIM_WIDTH;
            if let Some(edge) = self.lighting.rim(form, &shadow, rim_width_m, px_per_m) {
                self.refill(form, edge.outlines(), shade + rim, &mut nodes);
            }
        }
        self.current_part().nodes.extend(nodes);
    }

    /// Paints forms one over another.
    pub fn paint_all<'a>(&mut self, forms: impl IntoIterator<Item = &'a Form>) {
        for form in forms {
            self.paint(form);
        }
    }

    /// Paints marks that no form clips or shades. They do not widen the drawing's bounds.
    pub fn paint_marks(&mut self, marks: &[Mark]) {
        let nodes = self.mark_painter(self.lighting.tones.lit).nodes(marks);
        self.current_part().nodes.extend(nodes);
    }

    /// As [`Canvas::paint_marks`], for marks that show only inside a shape.
    pub fn paint_marks_within(&mut self, region: &Region, marks: &[Mark]) {
        if !region.is_empty() && !marks.is_empty() {
            let clip = closed_path(&self.pen, region.outlines());
            let node = self
                .mark_painter(self.lighting.tones.lit)
                .clipped(clip, marks);
            self.current_part().nodes.push(node);
        }
    }

    /// The way to the key light in the plane of the card.
    pub fn toward_key(&self) -> Vec2 {
        self.lighting.toward_key_on_card()
    }

    /// Widens the drawing's bounds to hold a shape.
    pub fn include(&mut self, region: &Region) {
        if let Some((min_m, max_m)) = region.bounds() {
            let (old_min_m, old_max_m) = self.fill_bounds_m.unwrap_or((min_m, max_m));
            self.fill_bounds_m = Some((old_min_m.min(min_m), old_max_m.max(max_m)));
        }
    }

    /// The corners of a rectangle that holds the fills, the contour and their wobble.
    pub fn bounds_m(&self) -> (Vec2, Vec2) {
        let margin_m = (self.pen.contour_px + self.pen.look.boil_px) / self.pen.resolution.px_per_m;
        let (min_m, max_m) = self.fill_bounds_m.unwrap_or_default();
        (min_m - margin_m, max_m + margin_m)
    }

    /// A copy of the part that was begun last.
    pub fn copy_of_current_part(&self) -> Group {
        let nodes = self.parts.last().map(|part| part.nodes.clone());
        Group::new(self.id.child("copy"), nodes.unwrap_or_default())
    }

    /// Moves some parts to a canvas of their own, if they are all behind the trunk.
    pub fn take_far(&mut self, parts: &[Part]) -> Option<Canvas> {
        let is_wanted = |painted: &PaintedPart| parts.contains(&painted.part);
        let mut wanted = self.parts.iter().filter(|painted| is_wanted(painted));
        if !wanted.all(|painted| painted.layer < Layer::Trunk) {
            return None;
        }
        let taken = self
            .parts
            .extract_if(.., |painted| is_wanted(painted))
            .collect();
        Some(self.with_parts(taken))
    }

    /// A canvas with copies of those of some parts that are in front of the trunk, with no contour.
    pub fn copy_near(&self, parts: &[Part]) -> Canvas {
        let near = (self.parts.iter())
            .filter(|painted| parts.contains(&painted.part) && painted.layer > Layer::Trunk)
            .map(|painted| PaintedPart {
                nodes: painted.nodes.clone(),
                contour: Vec::new(),
                ..*painted
            });
        self.with_parts(near.collect())
    }

    fn with_parts(&self, parts: Vec<PaintedPart>) -> Canvas {
        Canvas {
            parts,
            lighting: self.lighting.clone(),
            ..*self
        }
    }

    /// The whole drawing: the contour, and then a group for each part.
    pub fn finish(mut self) -> Group {
        self.parts.sort_by(|one, other| {
            let by_layer = one.layer.cmp(&other.layer);
            by_layer.then(one.depth_m.total_cmp(&other.depth_m))
        });

        let contour = self
            .parts
            .iter_mut()
            .flat_map(|part| part.contour.drain(..));
        let contour = Group::new(self.id.child("contour"), contour.collect());
        let mut groups = vec![Node::Group(contour)];
        for PaintedPart { part, nodes, .. } in self.parts {
            if !nodes.is_empty() {
                groups.push(Node::Group(Group::new(part.id(self.id), nodes)));
            }
        }
        Group::new(self.id, groups)
    }

    /// Fills a path with a colour and some marks, under one tone of light.
    fn fill(&self, path: Path, color: Srgba, marks: &[Mark], tone: Vec3, nodes: &mut Vec<Node>) {
        nodes.push(Node::fill(path.clone(), toned(color, tone)));
        if !marks.is_empty() {
            nodes.push(self.mark_painter(tone).clipped(path, marks));
        }
    }

    /// Paints some of a form again, under another tone. Most of its marks lie elsewhere.
    fn refill(&self, form: &Form, outlines: &[Vec<Vec2>], tone: Vec3, nodes: &mut Vec<Node>) {
        if outlines.is_empty() {
            return;
        }
        let boil_m = self.pen.look.boil_px / self.pen.resolution.px_per_m;
        let margin_m = self.pen.width_m * OUTLINE_WIDTH + 2.0 * boil_m;
        let may_show = |mark: &&Mark| {
            let (min_m, max_m) = mark.bounds_m();
            may_touch(outlines, min_m - margin_m, max_m + margin_m)
        };
        let marks: Vec<_> = form.marks.iter().filter(may_show).cloned().collect();
        self.fill(
            closed_path(&self.pen, outlines),
            form.color,
            &marks,
            tone,
            nodes,
        );
    }

    fn mark_painter(&self, tone: Vec3) -> MarkPainter<'_> {
        MarkPainter {
            pen: &self.pen,
            id: self.id,
            tone,
        }
    }

    fn current_part(&mut self) -> &mut PaintedPart {
        let part = self.parts.last_mut();
        part.expect("a part is begun before anything is painted")
    }
}
