//! Turns `usvg`'s tree into a tree of layers.

use super::raster::{self, Rasterizer};
use super::tree::{Clip, Content, Image, Layer, LayeredDrawing, Paint, Shape, Stroke};
use crate::artwork::Artwork;
use crate::picture::svg::decode::{parse, parse_xml};
use crate::picture::svg::fonts::FontFile;
use crate::picture::svg::naming::{LABEL_ID_PREFIX, Label};
use crate::picture::svg::rewrite::{self, Layers};
use crate::picture::svg::undrawn::undrawn_elements;
use crate::picture::{Omission, PictureError, decode_stored_picture};
use glam::{Affine2, Vec2};
use reelwright_draw::art::{Brush, FillRule, GradientShape};
use reelwright_draw::path::{Contour, Knot};
use reelwright_draw::stroke::{Cap, Join, StrokeStyle};
use reelwright_draw::{Blend, Path};
use reelwright_spec::limits::{PUPPET_ELEMENTS, PUPPET_SEGMENTS};
use reelwright_spec::svg::path_data;
use reelwright_util::{Cache, Srgba};
use resvg::usvg::{self, ImageKind, LineCap, LineJoin, Node, PaintOrder};
use std::collections::BTreeSet;
use std::sync::Arc;
use tiny_skia::{PathSegment, Transform};

/// Rewriting cuts a curve into about this many, each of which is a segment to `usvg`.
const PIECES_PER_SEGMENT: usize = 12;
/// `usvg` has about this many nodes for one element: a label, a transform and a path.
const NODES_PER_ELEMENT: usize = 3;

const FLIP_Y: Affine2 = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::ZERO);

/// Reads an SVG file. `pixels` is the running total of the job's decoded pixels, which has a limit.
pub fn decode(
    bytes: &[u8],
    fonts: &[FontFile],
    pixels: &mut u64,
    cache: &Cache,
) -> Result<LayeredDrawing, PictureError> {
    let document = parse_xml(bytes).map_err(|error| match error {
        PictureError::UnknownFormat => PictureError::NotSvg,
        other => other,
    })?;
    check_size(&document)?;

    let rewritten = rewrite::without_trigonometry(&document, Layers::Labelled)?;
    let mut omissions = BTreeSet::from_iter(undrawn_elements(&document));
    omissions.extend(rewritten.unread_color.map(Omission::Color));
    let tree = parse(&rewritten.text, fonts, &mut omissions)?;

    let size = Vec2::new(tree.size().width(), tree.size().height());
    let mut converter = Converter {
        labels: &rewritten.labels,
        rasterizer: Rasterizer {
            page_size: size,
            pixels,
            cache,
        },
        omissions,
        node_count: 0,
        piece_count: 0,
    };
    let root = converter.group(tree.root(), Affine2::IDENTITY)?;
    Ok(LayeredDrawing {
        root,
        size,
        omissions: converter.omissions,
    })
}

/// Counts what the text has, which is quick. What `use` repeats is counted as it is converted.
fn check_size(document: &roxmltree::Document) -> Result<(), PictureError> {
    let elements = || document.descendants().filter(roxmltree::Node::is_element);
    if elements().count() > PUPPET_ELEMENTS {
        return Err(PictureError::TooManyElements);
    }

    let outlines = elements().filter_map(|node| node.attribute("d"));
    let mut segments = outlines.flat_map(|text| path_data::segments(text).map_while(Result::ok));
    match segments.nth(PUPPET_SEGMENTS) {
        Some(_) => Err(PictureError::TooManySegments),
        None => Ok(()),
    }
}

struct Converter<'a> {
    labels: &'a [Label],
    rasterizer: Rasterizer<'a>,
    omissions: BTreeSet<Omission>,
    node_count: usize,
    piece_count: usize,
}

impl Converter<'_> {
    fn group(
        &mut self,
        group: &usvg::Group,
        page_from_parent: Affine2,
    ) -> Result<Layer, PictureError> {
        let page_from_group = page_from_parent * affine(group.transform());
        let mut children = Vec::new();
        for node in group.children() {
            children.extend(self.node(node, page_from_group)?);
        }

        let mut layer = Layer::plain(Content::Layers(children));
        layer.opacity = group.opacity().get();
        layer.blend = self.blend(group);
        let mut clip = group.clip_path();
        while let Some(each) = clip {
            layer.clips.push(self.clip(each, FLIP_Y * page_from_group)?);
            clip = each.clip_path();
        }

        let index = group
            .id()
            .strip_prefix(LABEL_ID_PREFIX)
            .and_then(|digits| digits.parse::<usize>().ok());
        if let Some(label) = index.and_then(|index| self.labels.get(index)) {
            layer.name.clone_from(&label.name);
            layer.is_hidden = label.is_hidden;
        }
        Ok(layer)
    }

    fn blend(&mut self, group: &usvg::Group) -> Blend {
        raster::blend_of(group.blend_mode()).unwrap_or_else(|| {
            self.omissions
                .insert(Omission::BlendMode(group.blend_mode().to_string()));
            Blend::Alpha
        })
    }

    fn node(
        &mut self,
        node: &Node,
        page_from_parent: Affine2,
    ) -> Result<Option<Layer>, PictureError> {
        self.node_count += 1;
        if self.node_count > PUPPET_ELEMENTS * NODES_PER_ELEMENT {
            return Err(PictureError::TooManyElements);
        }

        match node {
            // A mask round the whole character would otherwise make it one stiff picture.
            Node::Group(group) if raster::is_needed(node) && has_many_layers(group) => {
                self.omissions.insert(Omission::EffectOnLayers);
                self.group(group, page_from_parent).map(Some)
            }
            _ if raster::is_needed(node) => {
                let image = self.rasterizer.draw(node, page_from_parent)?;
                let mut layer = image.map(image_layer);
                if let (Some(layer), Node::Group(group)) = (&mut layer, node) {
                    layer.blend = self.blend(group);
                }
                Ok(layer)
            }
            Node::Group(group) => self.group(group, page_from_parent).map(Some),
            Node::Text(text) => self.group(text.flattened(), page_from_parent).map(Some),
            Node::Path(path) => self.shapes(path, FLIP_Y * page_from_parent).map(Some),
            Node::Image(image) => self.image(image, page_from_parent),
        }
    }

    fn image(
        &mut self,
        image: &usvg::Image,
        page_from_parent: Affine2,
    ) -> Result<Option<Layer>, PictureError> {
        let bytes = match image.kind() {
            ImageKind::SVG(tree) => return self.group(tree.root(), page_from_parent).map(Some),
            ImageKind::JPEG(bytes)
            | ImageKind::PNG(bytes)
            | ImageKind::GIF(bytes)
            | ImageKind::WEBP(bytes) => bytes,
        };
        let size = Vec2::new(image.size().width(), image.size().height());
        self.rasterizer.count(size.element_product() as u64)?;

        let picture = decode_stored_picture(bytes)?;
        Ok(Some(image_layer(Image {
            artwork: Arc::new(Artwork::from_picture(
                picture,
                Srgba::WHITE,
                self.rasterizer.cache,
            )),
            drawing_from_image: page_from_parent * Affine2::from_scale(size),
        })))
    }

    /// One shape, or two if the stroke is dashed or goes under the fill.
    fn shapes(
        &mut self,
        path: &usvg::Path,
        drawing_from_path: Affine2,
    ) -> Result<Layer, PictureError> {
        let fill = path.fill().map(|fill| {
            (
                paint(fill.paint(), fill.opacity().get(), drawing_from_path),
                rule(fill.rule()),
            )
        });
        let stroke = path.stroke().map(|each| stroke(each, drawing_from_path));
        let dash = path.stroke().and_then(|each| each.to_tiny_skia().dash);
        let is_stroke_first = path.paint_order() == PaintOrder::StrokeAndFill;
        let outline = self.path(path.data(), drawing_from_path)?;
        let layer = |path, fill, stroke| Layer::plain(Content::Shape(Shape { path, fill, stroke }));
        if dash.is_none() && !is_stroke_first {
            return Ok(layer(outline, fill, stroke));
        }

        let dashes = dash.and_then(|dash| path.data().dash(&dash, 1.0));
        let line = self.path(dashes.as_ref().unwrap_or(path.data()), drawing_from_path)?;
        let mut layers = vec![layer(outline, fill, None), layer(line, None, stroke)];
        if is_stroke_first {
            layers.reverse();
        }
        Ok(Layer::plain(Content::Layers(layers)))
    }

    fn clip(
        &mut self,
        clip: &usvg::ClipPath,
        drawing_from_user: Affine2,
    ) -> Result<Clip, PictureError> {
        let mut whole = Clip {
            path: Path::default(),
            rule: FillRule::NonZero,
        };
        let mut unvisited = vec![(clip.root(), drawing_from_user * affine(clip.transform()))];
        while let Some((group, drawing_from_parent)) = unvisited.pop() {
            let drawing_from_group = drawing_from_parent * affine(group.transform());
            for node in group.children() {
                match node {
                    Node::Group(inner) => unvisited.push((inner, drawing_from_group)),
                    Node::Text(text) => unvisited.push((text.flattened(), drawing_from_group)),
                    Node::Path(path) => {
                        whole
                            .path
                            .contours
                            .extend(self.path(path.data(), drawing_from_group)?.contours);
                        whole.rule = path.fill().map_or(whole.rule, |fill| rule(fill.rule()));
                    }
                    Node::Image(_) => {}
                }
            }
        }
        Ok(whole)
    }

    fn path(
        &mut self,
        data: &tiny_skia::Path,
        drawing_from_path: Affine2,
    ) -> Result<Path, PictureError> {
        self.piece_count += data.len();
        if self.piece_count > PUPPET_SEGMENTS * PIECES_PER_SEGMENT {
            return Err(PictureError::TooManySegments);
        }

        let point = |point: tiny_skia::Point| {
            drawing_from_path.transform_point2(Vec2::new(point.x, point.y))
        };
        let mut path = Path::default();
        for segment in data.segments() {
            if let PathSegment::MoveTo(start) = segment {
                path.contours.push(Contour {
                    knots: vec![Knot::corner(point(start))],
                    closed: false,
                });
            }
            let Some(contour) = path.contours.last_mut() else {
                continue;
            };
            match segment {
                PathSegment::MoveTo(_) => {}
                PathSegment::LineTo(end) => contour.knots.push(Knot::corner(point(end))),
                PathSegment::QuadTo(control, end) => {
                    let start = contour.knots[contour.knots.len() - 1].point;
                    let handles =
                        [start, point(end)].map(|end| end.lerp(point(control), 2.0 / 3.0));
                    add_curve(contour, handles, point(end));
                }
                PathSegment::CubicTo(first, second, end) => {
                    add_curve(contour, [first, second].map(point), point(end))
                }
                PathSegment::Close => contour.closed = true,
            }
        }
        Ok(path)
    }
}

/// Whether a group holds so many layers that it is likely to be a whole part of the body, or more.
fn has_many_layers(group: &usvg::Group) -> bool {
    const MANY: usize = 24;
    let mut count = 0;
    let mut unvisited = vec![group];
    while let Some(group) = unvisited.pop() {
        count += usize::from(group.id().starts_with(LABEL_ID_PREFIX));
        for node in group.children() {
            if let Node::Group(inner) = node {
                unvisited.push(inner);
            }
        }
    }
    count >= MANY
}

fn add_curve(contour: &mut Contour, [first, second]: [Vec2; 2], end: Vec2) {
    if let Some(start) = contour.knots.last_mut() {
        start.handle_out = first;
    }
    contour.knots.push(Knot {
        handle_in: second,
        ..Knot::corner(end)
    });
}

/// `image` is in the space of the page.
fn image_layer(image: Image) -> Layer {
    Layer::plain(Content::Image(Image {
        drawing_from_image: FLIP_Y * image.drawing_from_image,
        ..image
    }))
}

fn affine(transform: Transform) -> Affine2 {
    let Transform {
        sx,
        kx,
        ky,
        sy,
        tx,
        ty,
    } = transform;
    Affine2::from_cols_array(&[sx, ky, kx, sy, tx, ty])
}

fn rule(rule: usvg::FillRule) -> FillRule {
    match rule {
        usvg::FillRule::NonZero => FillRule::NonZero,
        usvg::FillRule::EvenOdd => FillRule::EvenOdd,
    }
}

/// A stroke that is stretched one way takes the mean of its widths.
fn stroke(stroke: &usvg::Stroke, drawing_from_path: Affine2) -> Stroke {
    let style = StrokeStyle {
        width: stroke.width().get() * drawing_from_path.matrix2.determinant().abs().sqrt(),
        cap: match stroke.linecap() {
            LineCap::Butt => Cap::Butt,
            LineCap::Round => Cap::Round,
            LineCap::Square => Cap::Square,
        },
        join: match stroke.linejoin() {
            LineJoin::Miter | LineJoin::MiterClip => Join::Mitre,
            LineJoin::Round => Join::Round,
            LineJoin::Bevel => Join::Bevel,
        },
    };
    Stroke {
        style,
        paint: paint(stroke.paint(), stroke.opacity().get(), drawing_from_path),
    }
}

fn paint(paint: &usvg::Paint, opacity: f32, drawing_from_path: Affine2) -> Paint {
    let color = |color: usvg::Color, own_opacity: f32| {
        Srgba([color.red, color.green, color.blue, u8::MAX]).faded(opacity * own_opacity)
    };
    let gradient = |base: &usvg::BaseGradient, shape, from, to| {
        let stops = base.stops().iter();
        let stops = stops.map(|stop| {
            (
                stop.offset().get(),
                color(stop.color(), stop.opacity().get()),
            )
        });
        Paint {
            brush: Brush::Gradient {
                shape,
                from,
                to,
                stops: stops.collect(),
            },
            drawing_from_brush: drawing_from_path * affine(base.transform()),
        }
    };
    let solid = |color| Paint {
        brush: Brush::Solid(color),
        drawing_from_brush: Affine2::IDENTITY,
    };

    match paint {
        usvg::Paint::Color(each) => solid(color(*each, 1.0)),
        usvg::Paint::LinearGradient(linear) => {
            let from = Vec2::new(linear.x1(), linear.y1());
            gradient(
                linear,
                GradientShape::Linear,
                from,
                Vec2::new(linear.x2(), linear.y2()),
            )
        }
        usvg::Paint::RadialGradient(radial) => {
            let centre = Vec2::new(radial.cx(), radial.cy());
            gradient(
                radial,
                GradientShape::Radial,
                centre,
                centre + Vec2::X * radial.r().get(),
            )
        }
        // A path with a pattern is drawn as a bitmap, and never comes here.
        usvg::Paint::Pattern(_) => solid(Srgba::BLACK),
    }
}
