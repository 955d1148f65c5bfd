//! The values of those fields of a Rive file that choose among a few alternatives.

// Blend modes. Rive has others, which are not played.
pub const BLEND_NORMAL: u32 = 3;
pub const BLEND_SCREEN: u32 = 14;
pub const BLEND_MULTIPLY: u32 = 24;
/// For a fill or a stroke: the blend mode of the shape that it belongs to.
pub const BLEND_INHERITED: u32 = 127;

// Fill rules. The default, 0, is the non-zero rule.
pub const EVEN_ODD: u32 = 1;
/// Clockwise paths are filled, and anticlockwise ones cut holes in them.
pub const CLOCKWISE: u32 = 2;

// A stroke's caps and joins. The default, 0, is a butt cap or a mitre join.
pub const ROUND: u32 = 1;
pub const SQUARE_CAP: u32 = 2;
pub const BEVEL_JOIN: u32 = 2;

// How a value is interpolated from one keyframe to the next.
pub const HOLD: u32 = 0;
pub const LINEAR: u32 = 1;
pub const CUBIC: u32 = 2;

// What an animation does at its end.
pub const ONCE: u32 = 0;
pub const LOOP: u32 = 1;
pub const PING_PONG: u32 = 2;

// How a trim treats several paths: as one long path, or each on its own.
pub const TRIM_IN_SEQUENCE: u32 = 1;
pub const TRIM_EACH: u32 = 2;

/// The bit of a shape's, an image's or a path's flags that hides it.
pub const HIDDEN: u32 = 1;
