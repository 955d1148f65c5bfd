//! The numbers that identify the fields of the objects in a Rive file.
//!
//! Rive calls them *property keys*. Each is unique across all kinds of object. Angles are in
//! radians, and lengths are in the units of the artboard, which is Rive's word for a scene. A field
//! that refers to another object holds that object's index in its artboard.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(pub u16);

impl Key {
    /// The key `offset` places after this one, for a value that is spread over several fields.
    pub fn plus(self, offset: u16) -> Key {
        Key(self.0 + offset)
    }

    // Every component of an artboard.
    pub const NAME: Key = Key(4);
    pub const PARENT: Key = Key(5);

    // The artboard itself. Its origin is a fraction of its size, from its top left corner.
    pub const BOARD_WIDTH: Key = Key(7);
    pub const BOARD_HEIGHT: Key = Key(8);
    pub const BOARD_ORIGIN_X: Key = Key(11);
    pub const BOARD_ORIGIN_Y: Key = Key(12);
    /// Whether what lies outside its rectangle is cut off.
    pub const BOARD_CLIPS: Key = Key(196);

    // Groups, shapes and images. The transform is relative to the parent.
    pub const X: Key = Key(13);
    pub const Y: Key = Key(14);
    pub const ROTATION: Key = Key(15);
    pub const SCALE_X: Key = Key(16);
    pub const SCALE_Y: Key = Key(17);
    pub const OPACITY: Key = Key(18);
    pub const BLEND: Key = Key(23);
    pub const DRAWABLE_FLAGS: Key = Key(129);
    /// The one child that a solo shows.
    pub const ACTIVE_CHILD: Key = Key(296);

    // Ellipses, rectangles, triangles, polygons and stars. The origin is a fraction of the size.
    pub const WIDTH: Key = Key(20);
    pub const HEIGHT: Key = Key(21);
    pub const ORIGIN_X: Key = Key(123);
    pub const ORIGIN_Y: Key = Key(124);
    /// How many corners a polygon has, or how many points a star has.
    pub const POINTS: Key = Key(125);
    /// The radius to which a polygon's or a star's corners are rounded.
    pub const POINT_RADIUS: Key = Key(126);
    /// How far out a star's inner corners are, as a fraction of its outer ones.
    pub const INNER_RADIUS: Key = Key(127);

    // The radii of a rectangle's corners. If they are linked, all four take the top left one's.
    pub const CORNERS_LINKED: Key = Key(164);
    pub const TOP_LEFT: Key = Key(31);
    pub const TOP_RIGHT: Key = Key(161);
    pub const BOTTOM_LEFT: Key = Key(162);
    pub const BOTTOM_RIGHT: Key = Key(163);

    // Paths and their vertices.
    pub const CLOSED: Key = Key(32);
    pub const PATH_FLAGS: Key = Key(128);
    pub const IS_HOLE: Key = Key(770);
    pub const VERTEX_X: Key = Key(24);
    pub const VERTEX_Y: Key = Key(25);
    pub const VERTEX_RADIUS: Key = Key(26);

    // The Bézier handles of an asymmetric, a mirrored and a detached vertex, as angles and lengths.
    pub const ASYMMETRIC_ANGLE: Key = Key(79);
    pub const ASYMMETRIC_IN: Key = Key(80);
    pub const ASYMMETRIC_OUT: Key = Key(81);
    pub const MIRRORED_ANGLE: Key = Key(82);
    pub const MIRRORED_LENGTH: Key = Key(83);
    pub const IN_ANGLE: Key = Key(84);
    pub const IN_LENGTH: Key = Key(85);
    pub const OUT_ANGLE: Key = Key(86);
    pub const OUT_LENGTH: Key = Key(87);

    // Fills and strokes.
    pub const PAINT_VISIBLE: Key = Key(41);
    pub const PAINT_BLEND: Key = Key(747);
    pub const FILL_RULE: Key = Key(40);
    pub const THICKNESS: Key = Key(47);
    pub const CAP: Key = Key(48);
    pub const JOIN: Key = Key(49);
    /// Whether a stroke's thickness is scaled with its shape.
    pub const STROKE_SCALES: Key = Key(50);

    // Solid colours and gradients.
    pub const COLOR: Key = Key(37);
    pub const START_X: Key = Key(42);
    pub const START_Y: Key = Key(33);
    pub const END_X: Key = Key(34);
    pub const END_Y: Key = Key(35);
    pub const GRADIENT_OPACITY: Key = Key(46);
    pub const STOP_COLOR: Key = Key(38);
    /// Where a stop is along its gradient, from 0 to 1.
    pub const STOP_SHARE: Key = Key(39);

    // Trims, in fractions of the path's length.
    pub const TRIM_START: Key = Key(114);
    pub const TRIM_END: Key = Key(115);
    pub const TRIM_OFFSET: Key = Key(116);
    pub const TRIM_MODE: Key = Key(117);

    // Feathers. The space says whether the offset is along the artboard's axes or the shape's.
    pub const FEATHER_SPACE: Key = Key(748);
    pub const FEATHER_STRENGTH: Key = Key(749);
    pub const FEATHER_X: Key = Key(750);
    pub const FEATHER_Y: Key = Key(751);
    pub const FEATHER_INNER: Key = Key(752);

    // Clips. The source is the component whose paths do the clipping.
    pub const CLIP_SOURCE: Key = Key(92);
    pub const CLIP_RULE: Key = Key(93);
    pub const CLIP_VISIBLE: Key = Key(94);

    // Draw rules name a draw target, which is a place over or under some shape or image.
    pub const TARGET_DRAWABLE: Key = Key(119);
    pub const TARGET_PLACEMENT: Key = Key(120);
    pub const RULES_TARGET: Key = Key(121);

    // Bones and skins. A matrix is six fields in a row, and this is the first.
    pub const BONE_LENGTH: Key = Key(89);
    pub const ROOT_X: Key = Key(90);
    pub const ROOT_Y: Key = Key(91);
    pub const TENDON_BONE: Key = Key(95);
    pub const TENDON_MATRIX: Key = Key(96);
    pub const SKIN_MATRIX: Key = Key(104);

    // The bone weights of a vertex and of its two handles. The next key holds the bones' indices.
    pub const WEIGHTS: Key = Key(102);
    pub const IN_WEIGHTS: Key = Key(110);
    pub const OUT_WEIGHTS: Key = Key(112);

    // Assets, and the bytes of an embedded one.
    pub const ASSET_NAME: Key = Key(203);
    pub const ASSET_ID: Key = Key(204);
    pub const ASSET_HEIGHT: Key = Key(207);
    pub const ASSET_WIDTH: Key = Key(208);
    pub const CONTENTS: Key = Key(212);

    // Images and their meshes. The origin and the texture coordinates are fractions of the image.
    pub const IMAGE_ASSET: Key = Key(206);
    pub const IMAGE_ORIGIN_X: Key = Key(380);
    pub const IMAGE_ORIGIN_Y: Key = Key(381);
    pub const TRIANGLES: Key = Key(223);
    pub const U: Key = Key(215);
    pub const V: Key = Key(216);

    // Animations. Times are in frames, and the work area is the part of the timeline that plays.
    pub const ANIMATION_NAME: Key = Key(55);
    pub const FPS: Key = Key(56);
    pub const DURATION: Key = Key(57);
    pub const SPEED: Key = Key(58);
    pub const LOOP: Key = Key(59);
    pub const WORK_START: Key = Key(60);
    pub const WORK_END: Key = Key(61);
    pub const HAS_WORK_AREA: Key = Key(62);
    /// Whether only whole frames are shown, with nothing in between.
    pub const QUANTIZE: Key = Key(376);

    // Which field of which object is keyed; and a keyframe's time and easing.
    pub const OBJECT: Key = Key(51);
    pub const PROPERTY: Key = Key(53);
    pub const FRAME: Key = Key(67);
    pub const INTERPOLATION: Key = Key(68);
    pub const INTERPOLATOR: Key = Key(69);
    pub const EASE_X1: Key = Key(63);
    pub const EASE_Y1: Key = Key(64);
    pub const EASE_X2: Key = Key(65);
    pub const EASE_Y2: Key = Key(66);

    // The value of each kind of keyframe.
    pub const NUMBER_VALUE: Key = Key(70);
    pub const COLOR_VALUE: Key = Key(88);
    pub const ID_VALUE: Key = Key(122);
    pub const SWITCH_VALUE: Key = Key(181);
    pub const WHOLE_VALUE: Key = Key(631);
}
