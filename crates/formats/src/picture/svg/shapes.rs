//! Gives SVG's basic shapes as path data, as the SVG specification defines them.

use super::element::{Axis, Element};
use glam::DVec2;
use std::borrow::Cow;
use svgtypes::{Length, PointsParser};

/// A shape's path data, which is empty if its size is not positive.
///
/// It is `None` if the element is not a shape, or if one of its lengths cannot be worked out.
pub(super) fn path_data<'a>(element: &Element<'a, '_>) -> Option<Cow<'a, str>> {
    let data = match element.name() {
        "path" => return element.node.attribute("d").map(Cow::from),
        "rect" => rectangle(element)?,
        "circle" => {
            let radius = length(element, "r", Axis::Both)?;
            ellipse(point(element, "cx", "cy")?, DVec2::splat(radius))
        }
        "ellipse" => ellipse(point(element, "cx", "cy")?, radii(element)?),
        "line" => {
            let from = point(element, "x1", "y1")?;
            let to = point(element, "x2", "y2")?;
            format!("M{} {} {} {}", from.x, from.y, to.x, to.y)
        }
        "polyline" => polyline(element)?,
        "polygon" => polyline(element)? + "Z",
        _ => return None,
    };
    Some(data.into())
}

fn length(element: &Element, attribute: &str, axis: Axis) -> Option<f64> {
    element.in_user_units(element.length(attribute).unwrap_or_default(), axis)
}

fn point(element: &Element, x: &str, y: &str) -> Option<DVec2> {
    Some(DVec2::new(
        length(element, x, Axis::Width)?,
        length(element, y, Axis::Height)?,
    ))
}

/// `rx` and `ry`. Where one is missing or negative, it is the same as the other.
fn radii(element: &Element) -> Option<DVec2> {
    let is_valid = |radius: &Length| radius.number >= 0.0;
    let has_x = element.length("rx").filter(is_valid).is_some();
    let has_y = element.length("ry").filter(is_valid).is_some();
    let written = point(element, "rx", "ry")?;
    Some(match (has_x, has_y) {
        (true, true) => written,
        (true, false) => DVec2::splat(written.x),
        (false, true) => DVec2::splat(written.y),
        (false, false) => DVec2::ZERO,
    })
}

/// A quarter of an ellipse, clockwise on the screen, to a point.
fn quarter(radii: DVec2, x: f64, y: f64) -> String {
    format!("A{} {} 0 0 1 {x} {y}", radii.x, radii.y)
}

fn ellipse(centre: DVec2, radii: DVec2) -> String {
    if radii.min_element() <= 0.0 {
        return String::new();
    }
    let min = centre - radii;
    let max = centre + radii;
    [
        format!("M{} {}", max.x, centre.y),
        quarter(radii, centre.x, max.y),
        quarter(radii, min.x, centre.y),
        quarter(radii, centre.x, min.y),
        quarter(radii, max.x, centre.y),
        "Z".into(),
    ]
    .concat()
}

fn rectangle(element: &Element) -> Option<String> {
    let size = point(element, "width", "height")?;
    if size.min_element() <= 0.0 {
        return Some(String::new());
    }
    let min = point(element, "x", "y")?;
    let max = min + size;
    let radii = radii(element)?.min(size / 2.0);
    if radii.min_element() == 0.0 {
        let data = format!("M{} {}H{}V{}H{}Z", min.x, min.y, max.x, max.y, min.x);
        return Some(data);
    }

    let inner_min = min + radii;
    let inner_max = max - radii;
    let commands = [
        format!("M{} {}H{}", inner_min.x, min.y, inner_max.x),
        quarter(radii, max.x, inner_min.y),
        format!("V{}", inner_max.y),
        quarter(radii, inner_max.x, max.y),
        format!("H{}", inner_min.x),
        quarter(radii, min.x, inner_max.y),
        format!("V{}", inner_min.y),
        quarter(radii, inner_min.x, min.y),
        "Z".into(),
    ];
    Some(commands.concat())
}

/// `None` for fewer than two points, which draw nothing.
fn polyline(element: &Element) -> Option<String> {
    let points = PointsParser::from(element.node.attribute("points")?);
    let points: Vec<String> = points.map(|(x, y)| format!("{x} {y}")).collect();
    (points.len() >= 2).then(|| format!("M{}", points.join(" ")))
}
