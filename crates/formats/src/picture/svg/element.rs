//! An element of an SVG file among its ancestors, from which it inherits properties and units.

use super::style::Style;
use glam::DVec2;
use roxmltree::Node;
use svgtypes::{Length, LengthUnit, ViewBox};

pub(super) const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";
pub(super) const XLINK_NAMESPACE: &str = "http://www.w3.org/1999/xlink";

/// The user units in an inch, as CSS defines them.
const UNITS_PER_INCH: f64 = 96.0;
/// What `usvg` takes where a file gives no font size, and no size for the picture.
const DEFAULT_FONT_SIZE: f64 = 12.0;
const DEFAULT_VIEWPORT_SIZE: DVec2 = DVec2::splat(100.0);

/// Whether a node is an element of SVG itself, and not one that an editor has added.
pub(super) fn is_svg_element(node: Node) -> bool {
    node.is_element() && matches!(node.tag_name().namespace(), None | Some(SVG_NAMESPACE))
}

/// The id of the element in the same file that a node's `href` names.
pub(super) fn linked_id<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let link = node.attributes().find(|each| each.name() == "href")?;
    link.value().trim().strip_prefix('#')
}

/// The size of the viewport that a percentage is of.
#[derive(Clone, Copy)]
pub(super) enum Axis {
    Width,
    Height,
    /// The root mean square of the two.
    Both,
}

pub(super) struct Element<'a, 'parent> {
    pub node: Node<'a, 'a>,
    pub style: Style<'a>,
    pub parent: Option<&'parent Element<'a, 'parent>>,
    /// Whether another element links to it or to one of its ancestors. It may then be drawn
    /// elsewhere, where it inherits other values.
    pub is_linked: bool,
}

impl<'a> Element<'a, '_> {
    pub fn name(&self) -> &'a str {
        self.node.tag_name().name()
    }

    /// Itself and its ancestors, from the inside out.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |element| element.parent)
    }

    /// The value of an inherited property. Its name is first in `names`, before any shorthand's.
    pub fn inherited(&self, names: &[&str]) -> Option<&'a str> {
        let mut values = self.lineage().filter_map(|element| element.own(names));
        values.find(|&value| value != "inherit")
    }

    pub fn own(&self, names: &[&str]) -> Option<&'a str> {
        self.style.value(names).or(self.node.attribute(names[0]))
    }

    /// An attribute's length, unless it is missing or is not a length.
    pub fn length(&self, attribute: &str) -> Option<Length> {
        self.node.attribute(attribute)?.parse().ok()
    }

    /// A length in user units, or `None` if that depends on something which is not known here.
    pub fn in_user_units(&self, length: Length, axis: Axis) -> Option<f64> {
        let unit = match length.unit {
            LengthUnit::Percent | LengthUnit::Em | LengthUnit::Ex if self.is_linked => return None,
            LengthUnit::Percent => {
                let size = self.viewport_size()?;
                let whole = match axis {
                    Axis::Width => size.x,
                    Axis::Height => size.y,
                    Axis::Both => (size.length_squared() / 2.0).sqrt(),
                };
                whole / 100.0
            }
            LengthUnit::Em | LengthUnit::Ex => unit_size(length.unit, self.font_size()?),
            absolute => unit_size(absolute, 0.0),
        };
        Some(length.number * unit)
    }

    /// The size of the nearest `svg` element that it is inside, in the units of that one's content.
    fn viewport_size(&self) -> Option<DVec2> {
        let Some(svg) = self.lineage().skip(1).find(|each| each.name() == "svg") else {
            return Some(DEFAULT_VIEWPORT_SIZE);
        };
        let view_box = svg.node.attribute("viewBox").map(str::parse::<ViewBox>);
        if let Some(Ok(view_box)) = view_box {
            return Some(DVec2::new(view_box.w, view_box.h));
        }

        // The outer viewport is found once for both sides, or deep nesting would take too long.
        let outer_size = svg.viewport_size()?;
        let side = |attribute, outer: f64| match svg.length(attribute) {
            None => Some(outer),
            Some(length) if length.unit == LengthUnit::Percent => {
                Some(outer * length.number / 100.0)
            }
            Some(length) => svg.in_user_units(length, Axis::Both),
        };
        Some(DVec2::new(
            side("width", outer_size.x)?,
            side("height", outer_size.y)?,
        ))
    }

    /// `None` if it is given by a keyword, or by the `font` shorthand.
    fn font_size(&self) -> Option<f64> {
        let outer_size = match self.parent {
            Some(parent) => parent.font_size()?,
            None => DEFAULT_FONT_SIZE,
        };
        let Some(written) = self.own(&["font-size", "font"]) else {
            return Some(outer_size);
        };
        let length: Length = written.parse().ok()?;
        Some(length.number * unit_size(length.unit, outer_size))
    }
}

/// The user units in one of a length's units. A percentage is of the font's size.
fn unit_size(unit: LengthUnit, font_size: f64) -> f64 {
    match unit {
        LengthUnit::None | LengthUnit::Px => 1.0,
        LengthUnit::Em => font_size,
        LengthUnit::Ex => font_size / 2.0,
        LengthUnit::Percent => font_size / 100.0,
        LengthUnit::In => UNITS_PER_INCH,
        LengthUnit::Cm => UNITS_PER_INCH / 2.54,
        LengthUnit::Mm => UNITS_PER_INCH / 25.4,
        LengthUnit::Pt => UNITS_PER_INCH / 72.0,
        LengthUnit::Pc => UNITS_PER_INCH / 6.0,
    }
}
