//! The numbers that identify the kinds of object in a Rive file, and which of them are played.
//!
//! Rive calls them *type keys*. Only concrete kinds are named here. Rive also numbers its abstract
//! base classes, but its runtimes silently skip an object of such a kind.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind(pub u16);

/// Images, fonts, sounds and the other kinds of asset.
const ASSETS: &[u16] = &[105, 141, 406, 529, 642, 649, 970, 971, 1071];

/// Data bindings and the values that they bind.
const BINDINGS: &[u16] = &[
    426, 432, 433, 437, 441, 442, 444, 446, 447, 449, 501, 587, 599, 643,
];

/// The kinds that need no warning, because they are played or because they draw nothing: events,
/// custom properties, an artboard's own layout, and obsolete objects.
const SUPPORTED: &[u16] = &[
    1, 2, 3, 4, 5, 6, 7, 8, 9, 16, 17, 18, 19, 20, 22, 24, 28, 34, 35, 40, 41, 42, 43, 44, 45, 46,
    47, 48, 49, 51, 52, 100, 108, 109, 111, 112, 127, 128, 129, 130, 131, 138, 147, 407, 420, 533,
    548, 592, 613, 616, 653, 668,
];

impl Kind {
    /// The first object of a file, which holds nothing that is drawn.
    pub const BACKBOARD: Kind = Kind(23);
    /// A rectangular scene, whose components follow it in the file.
    pub const ARTBOARD: Kind = Kind(1);
    /// A group, which transforms its children.
    pub const NODE: Kind = Kind(2);
    /// A group that shows only one of its children at a time.
    pub const SOLO: Kind = Kind(147);
    /// A group of paths, with the fills and strokes that paint them.
    pub const SHAPE: Kind = Kind(3);
    /// Clips everything under its parent to the paths of another component.
    pub const CLIP: Kind = Kind(42);
    /// Moves everything under its parent to a [`Kind::DRAW_TARGET`] in the drawing order.
    pub const DRAW_RULES: Kind = Kind(49);
    pub const DRAW_TARGET: Kind = Kind(48);

    // Paths. The first has vertices as its children, and the rest are made from a few numbers.
    pub const POINTS_PATH: Kind = Kind(16);
    pub const ELLIPSE: Kind = Kind(4);
    pub const RECTANGLE: Kind = Kind(7);
    pub const TRIANGLE: Kind = Kind(8);
    pub const POLYGON: Kind = Kind(51);
    pub const STAR: Kind = Kind(52);

    // Vertices: with no Bézier handles; with two independent ones; with two that are in line; and
    // with two that are in line and equally long.
    pub const STRAIGHT_VERTEX: Kind = Kind(5);
    pub const DETACHED_VERTEX: Kind = Kind(6);
    pub const ASYMMETRIC_VERTEX: Kind = Kind(34);
    pub const MIRRORED_VERTEX: Kind = Kind(35);

    // Paints, and their children.
    pub const FILL: Kind = Kind(20);
    pub const STROKE: Kind = Kind(24);
    pub const SOLID_COLOR: Kind = Kind(18);
    pub const LINEAR_GRADIENT: Kind = Kind(22);
    pub const RADIAL_GRADIENT: Kind = Kind(17);
    pub const GRADIENT_STOP: Kind = Kind(19);
    /// Keeps only a part of the path's length.
    pub const TRIM: Kind = Kind(47);
    /// Blurs the paint's edge.
    pub const FEATHER: Kind = Kind(533);

    // Bones. A skin binds a path or a mesh to them, through a tendon for each bone.
    pub const BONE: Kind = Kind(40);
    pub const ROOT_BONE: Kind = Kind(41);
    pub const SKIN: Kind = Kind(43);
    pub const TENDON: Kind = Kind(44);
    pub const WEIGHT: Kind = Kind(45);
    pub const CUBIC_WEIGHT: Kind = Kind(46);

    // Images, the files that they show, and the meshes that deform them.
    pub const IMAGE: Kind = Kind(100);
    pub const IMAGE_ASSET: Kind = Kind(105);
    pub const ASSET_CONTENTS: Kind = Kind(106);
    pub const MESH: Kind = Kind(109);
    pub const MESH_VERTEX: Kind = Kind(108);
    pub const CONTOUR_MESH_VERTEX: Kind = Kind(111);

    // Animations, their keyframes, and the interpolators that ease between keyframes.
    pub const ANIMATION: Kind = Kind(31);
    pub const STATE_MACHINE: Kind = Kind(53);
    pub const KEYED_OBJECT: Kind = Kind(25);
    pub const KEYED_PROPERTY: Kind = Kind(26);
    pub const NUMBER_KEYFRAME: Kind = Kind(30);
    pub const COLOR_KEYFRAME: Kind = Kind(37);
    pub const ID_KEYFRAME: Kind = Kind(50);
    pub const SWITCH_KEYFRAME: Kind = Kind(84);
    pub const WHOLE_KEYFRAME: Kind = Kind(450);
    pub const CUBIC_EASE: Kind = Kind(28);
    pub const CUBIC_VALUE: Kind = Kind(138);
    pub const ELASTIC_EASE: Kind = Kind(174);

    pub(crate) fn is_asset(self) -> bool {
        ASSETS.contains(&self.0)
    }

    pub(crate) fn is_binding(self) -> bool {
        BINDINGS.contains(&self.0)
    }

    pub(crate) fn is_interpolator(self) -> bool {
        matches!(
            self,
            Kind::CUBIC_EASE | Kind::CUBIC_VALUE | Kind::ELASTIC_EASE
        )
    }

    pub(crate) fn is_path(self) -> bool {
        matches!(
            self,
            Kind::POINTS_PATH
                | Kind::ELLIPSE
                | Kind::RECTANGLE
                | Kind::TRIANGLE
                | Kind::POLYGON
                | Kind::STAR
        )
    }

    /// Whether it has a place of its own in the drawing order.
    pub(crate) fn is_drawable(self) -> bool {
        matches!(self, Kind::SHAPE | Kind::IMAGE)
    }

    pub(crate) fn is_supported(self) -> bool {
        SUPPORTED.binary_search(&self.0).is_ok()
    }

    /// For a kind that is not supported, what a warning should call the feature that it is part of.
    pub(crate) fn feature_name(self) -> String {
        let name = match self.0 {
            53 => "state machines",
            81 => "inverse kinematics",
            82 | 83 | 87..=89 | 165 | 520..=525 | 625 => "constraints",
            92 | 95..=98 | 122..=124 | 451 | 452 | 559 => "nested artboards",
            134 | 135 | 137 | 144 | 158..=164 | 546 | 547 | 569..=575 => "text",
            148 => "joysticks",
            174 => "elastic easing",
            409 | 513 | 1056..=1068 => "layouts",
            491..=495 | 508 => "n-slicing",
            506 | 507 => "dashes",
            603 | 611 | 612 | 618 | 621 | 626 | 627 | 631 | 637 | 640 | 972 => "scripts",
            _ if self.is_binding() => "data binding",
            other => return format!("objects of type {other}"),
        };
        name.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_supported_kinds_are_sorted_for_binary_search() {
        assert!(SUPPORTED.is_sorted());
    }

    #[test]
    fn an_unknown_kind_is_named_by_its_number() {
        assert!(!Kind(9999).is_supported());
        assert_eq!(Kind(9999).feature_name(), "objects of type 9999");
    }
}
