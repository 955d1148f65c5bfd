//! SVG path data, read as lines, cubic Bézier curves and arcs in absolute coordinates.
//!
//! `svgtypes` only splits the text into commands. Its own conversion of arcs calls the platform's
//! trigonometry, which differs between machines, so the geometry is worked out here.

use glam::DVec2;
use reelwright_util::libm;
use std::f64::consts::TAU;
use svgtypes::{PathParser, PathSegment};

/// One command of a path. Each starts where the one before it ended.
#[derive(Clone, Copy, Debug)]
pub enum Segment {
    /// Starts a new subpath at this point.
    Move(DVec2),
    Line(DVec2),
    /// The start, the two control points, and the end.
    Cubic([DVec2; 4]),
    Arc(Arc),
    /// Returns to the start of the subpath, which is this point.
    Close(DVec2),
}

impl Segment {
    pub fn end(&self) -> DVec2 {
        match *self {
            Segment::Move(end) | Segment::Line(end) | Segment::Close(end) => end,
            Segment::Cubic([.., end]) => end,
            Segment::Arc(arc) => arc.end,
        }
    }
}

/// The segments of path data, up to and including its first mistake.
pub fn segments(text: &str) -> impl Iterator<Item = Result<Segment, svgtypes::Error>> {
    let mut pen = Pen::default();
    PathParser::from(text).map(move |command| Ok(pen.follow(command?)))
}

/// What a command may take from those before it.
#[derive(Default)]
struct Pen {
    position: DVec2,
    subpath_start: DVec2,
    /// The last control point of the command before. `S` mirrors a cubic's, and `T` a quadratic's.
    cubic_handle: Option<DVec2>,
    quadratic_handle: Option<DVec2>,
}

impl Pen {
    fn follow(&mut self, command: PathSegment) -> Segment {
        let from = self.position;
        let origin = if command.is_abs() { DVec2::ZERO } else { from };
        let point = |x: f64, y: f64| DVec2::new(x, y) + origin;
        let mirrored = |handle: Option<DVec2>| 2.0 * from - handle.unwrap_or(from);
        let smooth_cubic_handle = mirrored(self.cubic_handle.take());
        let smooth_quadratic_handle = mirrored(self.quadratic_handle.take());

        let segment = match command {
            PathSegment::MoveTo { x, y, .. } => {
                self.subpath_start = point(x, y);
                Segment::Move(self.subpath_start)
            }
            PathSegment::ClosePath { .. } => Segment::Close(self.subpath_start),
            PathSegment::LineTo { x, y, .. } => Segment::Line(point(x, y)),
            PathSegment::HorizontalLineTo { x, .. } => Segment::Line(point(x, 0.0).with_y(from.y)),
            PathSegment::VerticalLineTo { y, .. } => Segment::Line(point(0.0, y).with_x(from.x)),
            PathSegment::CurveTo {
                x1,
                y1,
                x2,
                y2,
                x,
                y,
                ..
            } => self.cubic(point(x1, y1), point(x2, y2), point(x, y)),
            PathSegment::SmoothCurveTo { x2, y2, x, y, .. } => {
                self.cubic(smooth_cubic_handle, point(x2, y2), point(x, y))
            }
            PathSegment::Quadratic { x1, y1, x, y, .. } => {
                self.quadratic(point(x1, y1), point(x, y))
            }
            PathSegment::SmoothQuadratic { x, y, .. } => {
                self.quadratic(smooth_quadratic_handle, point(x, y))
            }
            PathSegment::EllipticalArc {
                rx,
                ry,
                x_axis_rotation,
                large_arc,
                sweep,
                x,
                y,
                ..
            } => {
                let arc = EndpointArc {
                    start: from,
                    end: point(x, y),
                    radii: DVec2::new(rx, ry).abs(),
                    rotation_deg: x_axis_rotation,
                    is_large: large_arc,
                    is_positive: sweep,
                };
                arc.segment()
            }
        };
        self.position = segment.end();
        segment
    }

    fn cubic(&mut self, first_handle: DVec2, second_handle: DVec2, end: DVec2) -> Segment {
        self.cubic_handle = Some(second_handle);
        Segment::Cubic([self.position, first_handle, second_handle, end])
    }

    /// A quadratic is the cubic whose handles are two thirds of the way from each end to the
    /// quadratic's one handle (degree elevation).
    fn quadratic(&mut self, handle: DVec2, end: DVec2) -> Segment {
        self.quadratic_handle = Some(handle);
        let start = self.position;
        let [first_handle, second_handle] = [start, end].map(|point| point.lerp(handle, 2.0 / 3.0));
        Segment::Cubic([start, first_handle, second_handle, end])
    }
}

/// SVG's `A` command. Four arcs of an ellipse join two points, and the two flags choose one.
struct EndpointArc {
    start: DVec2,
    end: DVec2,
    radii: DVec2,
    rotation_deg: f64,
    is_large: bool,
    /// Whether it turns the way that angles increase.
    is_positive: bool,
}

impl EndpointArc {
    /// Converts it to centre form. An arc with no radius or no length is a line.
    fn segment(&self) -> Segment {
        if self.radii.min_element() == 0.0 || self.end == self.start {
            return Segment::Line(self.end);
        }
        let x_axis = DVec2::from_angle(self.rotation_deg.to_radians());
        let middle = self.start.midpoint(self.end);
        let start = x_axis.with_y(-x_axis.y).rotate(self.start - middle) / self.radii;

        // Radii that are too small to span the chord grow until they do.
        let growth = start.length().max(1.0);
        let start = start / growth;

        // The centre is on the chord's perpendicular, at a distance of 1 from each end.
        let half_chord = start.length().min(1.0);
        let side = if self.is_large == self.is_positive {
            1.0
        } else {
            -1.0
        };
        let centre = start.perp() * (side * (1.0 - half_chord * half_chord).sqrt() / half_chord);

        let small_turn_rad = 2.0 * libm::asin(half_chord);
        let size_rad = if self.is_large {
            TAU - small_turn_rad
        } else {
            small_turn_rad
        };
        Segment::Arc(Arc {
            turn_rad: if self.is_positive {
                size_rad
            } else {
                -size_rad
            },
            end: self.end,
            middle,
            x_axis,
            radii: self.radii * growth,
            centre,
            first_spoke: start - centre,
        })
    }
}

/// A part of an ellipse.
#[derive(Clone, Copy, Debug)]
pub struct Arc {
    /// How far it goes round the centre, were the ellipse a circle.
    pub turn_rad: f64,
    pub end: DVec2,
    /// The middle of its chord.
    middle: DVec2,
    x_axis: DVec2,
    radii: DVec2,
    /// This and the spoke to the arc's start are in the space where the ellipse is a unit circle,
    /// and `middle` is the origin.
    centre: DVec2,
    first_spoke: DVec2,
}

impl Arc {
    /// The point at an angle from the arc's start, and at a multiple of the ellipse's radius there.
    pub fn point(&self, angle_rad: f64, radius_factor: f64) -> DVec2 {
        let spoke = DVec2::from_angle(angle_rad).rotate(self.first_spoke) * radius_factor;
        self.middle + self.x_axis.rotate((self.centre + spoke) * self.radii)
    }
}
