//! The shapes of a drawing, each with what it is a part of.

use super::role::{Feature, Segment, View};
use glam::{Affine2, Vec2};
use reelwright_draw::art::Brush;
use reelwright_draw::path::{Contour, Knot};
use reelwright_draw::{Blend, Path, Region};
use reelwright_formats::layers::{Clip, Image, Paint, Shape};
use reelwright_util::Srgba;
use reelwright_util::polygon::sides;
use std::sync::Arc;

/// How far the outlines that are measured and shaded may stray, as a share of a shape's size.
const OUTLINE_TOLERANCE: f32 = 0.002;
/// Paint with less alpha than this is taken to be a highlight or a shadow on something else.
const MIN_SOLID_ALPHA: f32 = 0.9;
/// No side of a path is cut into more pieces than this.
const MAX_PIECES: f32 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec2,
    pub max: Vec2,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Bounds> {
        let each = points.into_iter().map(Bounds::at);
        each.reduce(Bounds::union)
    }

    pub fn of<'a>(leaves: impl IntoIterator<Item = &'a Leaf>) -> Option<Bounds> {
        let each = leaves.into_iter().map(|leaf| leaf.bounds);
        each.reduce(Bounds::union)
    }

    pub fn at(point: Vec2) -> Bounds {
        Bounds {
            min: point,
            max: point,
        }
    }

    pub fn union(self, other: Bounds) -> Bounds {
        Bounds {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn grown(self, margin: f32) -> Bounds {
        Bounds {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    pub fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn area(self) -> f32 {
        self.size().element_product()
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    pub fn overlaps(self, other: Bounds) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }
}

/// What a layer does to all that is in it.
#[derive(Clone)]
pub struct Effect {
    /// Tells the layer from others with the same effect.
    pub layer: usize,
    pub opacity: f32,
    pub blend: Blend,
    pub clips: Vec<Clip>,
}

#[derive(Clone)]
pub enum Art {
    Shape(Shape),
    Image(Image),
}

/// One shape or image.
#[derive(Clone)]
pub struct Leaf {
    /// Its place in the drawing, from the back.
    pub order: usize,
    /// `None` until it is known.
    pub segment: Option<Segment>,
    /// `None` if it shows in every view.
    pub view: Option<View>,
    pub feature: Option<Feature>,
    pub art: Art,
    /// Those of the layers that it is in, outermost first.
    pub effects: Vec<Arc<Effect>>,
    pub bounds: Bounds,
}

impl Art {
    pub fn outlines(&self) -> Vec<Vec<Vec2>> {
        match self {
            Art::Shape(shape) => {
                let size = shape.path.bounds().map(|(min, max)| min.distance(max));
                let tolerance = size.unwrap_or_default() * OUTLINE_TOLERANCE;
                shape.path.flattened(tolerance.max(f32::EPSILON))
            }
            Art::Image(image) => {
                let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
                let place = |corner| image.drawing_from_image.transform_point2(corner);
                vec![corners.map(place).to_vec()]
            }
        }
    }

    pub fn stroke_width(&self) -> f32 {
        match self {
            Art::Shape(shape) => shape.stroke.as_ref().map_or(0.0, |line| line.style.width),
            Art::Image(_) => 0.0,
        }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        let bounds = Bounds::around(self.outlines().into_iter().flatten())?;
        Some(bounds.grown(self.stroke_width() / 2.0))
    }
}

impl Leaf {
    pub fn shape(&self) -> Option<&Shape> {
        match &self.art {
            Art::Shape(shape) => Some(shape),
            Art::Image(_) => None,
        }
    }

    /// Points along its edge, no more than `step` apart.
    pub fn edge_points(&self, step: f32) -> Vec<Vec2> {
        let outlines = self.art.outlines();
        let each = outlines.iter().map(|outline| resampled(outline, step));
        each.flatten().collect()
    }

    pub fn fill_color(&self) -> Option<Srgba> {
        let (paint, _) = self.shape()?.fill.as_ref()?;
        Some(self.color_of(paint))
    }

    pub fn line_color(&self) -> Option<Srgba> {
        Some(self.color_of(&self.shape()?.stroke.as_ref()?.paint))
    }

    fn color_of(&self, paint: &Paint) -> Srgba {
        let brush_from_drawing = paint.drawing_from_brush.inverse();
        let centre = brush_from_drawing.transform_point2(self.bounds.centre());
        paint.brush.color_at(centre)
    }

    /// What its fill covers, if that hides what is behind it.
    pub fn solid_region(&self) -> Option<Region> {
        let (paint, rule) = self.shape()?.fill.as_ref()?;
        let is_solid = |color: &Srgba| color.alpha() >= MIN_SOLID_ALPHA;
        let paint_is_solid = match &paint.brush {
            Brush::Solid(color) => is_solid(color),
            Brush::Gradient { stops, .. } => stops.iter().all(|(_, color)| is_solid(color)),
        };
        let thins =
            |effect: &Arc<Effect>| effect.opacity < MIN_SOLID_ALPHA || effect.blend != Blend::Alpha;
        if !paint_is_solid || self.effects.iter().any(thins) {
            return None;
        }
        let tolerance = self.bounds.size().length() * OUTLINE_TOLERANCE;
        let clips = self.effects.iter().flat_map(|effect| &effect.clips);
        let filled = Region::from_outlines(&self.art.outlines(), *rule);
        Some(clips.fold(filled, |region, clip| {
            let outlines = clip.path.flattened(tolerance.max(f32::EPSILON));
            region.intersection(&Region::from_outlines(&outlines, clip.rule))
        }))
    }

    /// `transform` may mirror, and scales both axes alike.
    pub fn transform(&mut self, transform: Affine2) {
        let point = |point| transform.transform_point2(point);
        self.change_paths(&|path| path.clone().mapped(point));
        match &mut self.art {
            Art::Shape(Shape { fill, stroke, .. }) => {
                let mut paints = Vec::from_iter(fill.iter_mut().map(|(paint, _)| paint));
                if let Some(stroke) = stroke {
                    stroke.style.width *= transform.matrix2.y_axis.length();
                    paints.push(&mut stroke.paint);
                }
                for paint in paints {
                    paint.drawing_from_brush = transform * paint.drawing_from_brush;
                }
            }
            Art::Image(image) => image.drawing_from_image = transform * image.drawing_from_image,
        }
        self.bounds = Bounds::at(point(self.bounds.min)).union(Bounds::at(point(self.bounds.max)));
    }

    /// Adds knots, so that straight sides can bend.
    pub fn subdivide(&mut self, max_side: f32) {
        self.change_paths(&|path| subdivided(path, max_side));
    }

    fn change_paths(&mut self, change: &dyn Fn(&Path) -> Path) {
        if let Art::Shape(shape) = &mut self.art {
            shape.path = change(&shape.path);
        }
        let clipping = self.effects.iter_mut().filter(|it| !it.clips.is_empty());
        for clip in clipping.flat_map(|effect| &mut Arc::make_mut(effect).clips) {
            clip.path = change(&clip.path);
        }
    }
}

fn piece_count(length: f32, max_side: f32) -> usize {
    (length / max_side).ceil().clamp(1.0, MAX_PIECES) as usize
}

/// A closed outline, with points added to its long sides.
pub fn resampled(outline: &[Vec2], max_side: f32) -> Vec<Vec2> {
    let mut points = Vec::new();
    for (from, to) in sides(outline) {
        let count = piece_count(from.distance(to), max_side);
        points.extend((0..count).map(|step| from.lerp(to, step as f32 / count as f32)));
    }
    points
}

fn subdivided(path: &Path, max_side: f32) -> Path {
    let each = path.contours.iter();
    Path {
        contours: each.map(|it| subdivided_contour(it, max_side)).collect(),
    }
}

fn subdivided_contour(contour: &Contour, max_side: f32) -> Contour {
    let mut knots = Vec::from_iter(contour.knots.first().copied());
    let closing = contour.knots.first().filter(|_| contour.closed);
    for mut end in contour.knots.iter().skip(1).chain(closing).copied() {
        let last = knots.len() - 1;
        let start = &mut knots[last];
        let length = start.point.distance(start.handle_out)
            + start.handle_out.distance(end.handle_in)
            + end.handle_in.distance(end.point);
        let count = piece_count(length, max_side);
        let is_straight = start.handle_out == start.point && end.handle_in == end.point;
        if is_straight && count > 1 {
            start.handle_out = start.point.lerp(end.point, 1.0 / 3.0);
            end.handle_in = start.point.lerp(end.point, 2.0 / 3.0);
        }
        for remaining in (2..=count).rev() {
            let last = knots.len() - 1;
            let knot = split(&mut knots[last], &mut end, 1.0 / remaining as f32);
            knots.push(knot);
        }
        knots.push(end);
    }
    if closing.is_some()
        && let Some(repeated) = knots.pop()
    {
        knots[0].handle_in = repeated.handle_in;
    }
    Contour {
        knots,
        closed: contour.closed,
    }
}

/// The knot at a place along a cubic curve, by de Casteljau's method. The ends' handles shorten.
fn split(start: &mut Knot, end: &mut Knot, at: f32) -> Knot {
    let between = start.handle_out.lerp(end.handle_in, at);
    start.handle_out = start.point.lerp(start.handle_out, at);
    end.handle_in = end.handle_in.lerp(end.point, at);
    let handle_in = start.handle_out.lerp(between, at);
    let handle_out = between.lerp(end.handle_in, at);
    Knot {
        handle_in,
        point: handle_in.lerp(handle_out, at),
        handle_out,
    }
}
