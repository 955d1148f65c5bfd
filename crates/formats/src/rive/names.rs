//! The numbers by which Rive's format names kinds of object, their fields, and the choices in those.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(pub u16);

macro_rules! numbered {
    ($type:ident: $($name:ident $number:literal),* $(,)?) => {
        impl $type {
            $(pub const $name: $type = $type($number);)*
        }
    };
}

// None of these is an abstract kind, which a runtime would pass over in silence.
numbered! { Kind:
    BACKBOARD 23, ARTBOARD 1, NODE 2, SOLO 147, SHAPE 3, CLIP 42, DRAW_RULES 49, DRAW_TARGET 48,
    POINTS_PATH 16, ELLIPSE 4, RECTANGLE 7, TRIANGLE 8, POLYGON 51, STAR 52,
    STRAIGHT_VERTEX 5, DETACHED_VERTEX 6, ASYMMETRIC_VERTEX 34, MIRRORED_VERTEX 35,
    FILL 20, STROKE 24, SOLID_COLOR 18, LINEAR_GRADIENT 22, RADIAL_GRADIENT 17, GRADIENT_STOP 19, TRIM 47, FEATHER 533,
    BONE 40, ROOT_BONE 41, SKIN 43, TENDON 44, WEIGHT 45, CUBIC_WEIGHT 46,
    IMAGE 100, IMAGE_ASSET 105, ASSET_CONTENTS 106, MESH 109, MESH_VERTEX 108, CONTOUR_MESH_VERTEX 111,
    ANIMATION 31, STATE_MACHINE 53, KEYED_OBJECT 25, KEYED_PROPERTY 26,
    NUMBER_KEYFRAME 30, COLOR_KEYFRAME 37, ID_KEYFRAME 50, SWITCH_KEYFRAME 84, WHOLE_KEYFRAME 450,
    CUBIC_EASE 28, CUBIC_VALUE 138, ELASTIC_EASE 174,
}

numbered! { Key:
    NAME 4, PARENT 5, BOARD_WIDTH 7, BOARD_HEIGHT 8, BOARD_ORIGIN_X 11, BOARD_ORIGIN_Y 12, BOARD_CLIPS 196,
    X 13, Y 14, ROTATION 15, SCALE_X 16, SCALE_Y 17, OPACITY 18, BLEND 23, DRAWABLE_FLAGS 129, ACTIVE_CHILD 296,
    WIDTH 20, HEIGHT 21, ORIGIN_X 123, ORIGIN_Y 124, POINTS 125, POINT_RADIUS 126, INNER_RADIUS 127,
    CORNERS_LINKED 164, TOP_LEFT 31, TOP_RIGHT 161, BOTTOM_LEFT 162, BOTTOM_RIGHT 163,
    CLOSED 32, PATH_FLAGS 128, IS_HOLE 770, VERTEX_X 24, VERTEX_Y 25, VERTEX_RADIUS 26,
    ASYMMETRIC_ANGLE 79, ASYMMETRIC_IN 80, ASYMMETRIC_OUT 81, MIRRORED_ANGLE 82, MIRRORED_LENGTH 83,
    IN_ANGLE 84, IN_LENGTH 85, OUT_ANGLE 86, OUT_LENGTH 87,
    PAINT_VISIBLE 41, PAINT_BLEND 747, FILL_RULE 40, THICKNESS 47, CAP 48, JOIN 49, STROKE_SCALES 50,
    COLOR 37, START_X 42, START_Y 33, END_X 34, END_Y 35, GRADIENT_OPACITY 46, STOP_COLOR 38, STOP_SHARE 39,
    TRIM_START 114, TRIM_END 115, TRIM_OFFSET 116, TRIM_MODE 117,
    FEATHER_SPACE 748, FEATHER_STRENGTH 749, FEATHER_X 750, FEATHER_Y 751, FEATHER_INNER 752,
    CLIP_SOURCE 92, CLIP_RULE 93, CLIP_VISIBLE 94, TARGET_DRAWABLE 119, TARGET_PLACEMENT 120, RULES_TARGET 121,
    BONE_LENGTH 89, ROOT_X 90, ROOT_Y 91, TENDON_BONE 95, TENDON_MATRIX 96, SKIN_MATRIX 104,
    WEIGHTS 102, IN_WEIGHTS 110, OUT_WEIGHTS 112,
    ASSET_NAME 203, ASSET_ID 204, ASSET_HEIGHT 207, ASSET_WIDTH 208, CONTENTS 212,
    IMAGE_ASSET 206, IMAGE_ORIGIN_X 380, IMAGE_ORIGIN_Y 381, TRIANGLES 223, U 215, V 216,
    ANIMATION_NAME 55, FPS 56, DURATION 57, SPEED 58, LOOP 59, WORK_START 60, WORK_END 61, HAS_WORK_AREA 62, QUANTIZE 376,
    OBJECT 51, PROPERTY 53, FRAME 67, INTERPOLATION 68, INTERPOLATOR 69, EASE_X1 63, EASE_Y1 64, EASE_X2 65, EASE_Y2 66,
    NUMBER_VALUE 70, COLOR_VALUE 88, ID_VALUE 122, SWITCH_VALUE 181, WHOLE_VALUE 631,
}

/// The values of the fields that are choices.
pub mod choice {
    pub const BLEND_NORMAL: u32 = 3;
    pub const BLEND_SCREEN: u32 = 14;
    pub const BLEND_MULTIPLY: u32 = 24;
    /// A paint that blends as its shape does.
    pub const BLEND_INHERITED: u32 = 127;
    pub const EVEN_ODD: u32 = 1;
    pub const CLOCKWISE: u32 = 2;
    /// Of a cap or a join.
    pub const ROUND: u32 = 1;
    pub const SQUARE_CAP: u32 = 2;
    pub const BEVEL_JOIN: u32 = 2;
    pub const HOLD: u32 = 0;
    pub const LINEAR: u32 = 1;
    pub const CUBIC: u32 = 2;
    pub const ONCE: u32 = 0;
    pub const LOOP: u32 = 1;
    pub const PING_PONG: u32 = 2;
    pub const TRIM_IN_SEQUENCE: u32 = 1;
    pub const TRIM_EACH: u32 = 2;
    /// A bit of a drawable's flags, and of a path's.
    pub const HIDDEN: u32 = 1;
}

/// How a field is stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    Whole,
    Bytes,
    Number,
    Color,
}

impl Storage {
    pub const BY_CODE: [Storage; 4] = [
        Storage::Whole,
        Storage::Bytes,
        Storage::Number,
        Storage::Color,
    ];
}

impl Key {
    /// A file need list only the keys that are newer than its writer expects of readers, so the rest must be known.
    #[rustfmt::skip]
    pub(super) fn storage(self) -> Option<Storage> {
        Some(match self.0 {
            7..=18 | 20 | 21 | 24..=26 | 31 | 33..=35 | 39 | 42 | 46 | 47 | 58 | 63..=66 | 70 | 79..=87 | 89..=91 | 96..=101
            | 104..=109 | 114..=116 | 123 | 124 | 126 | 127 | 140 | 157 | 161..=163 | 166 | 172 | 177 | 182..=187 | 199 | 200
            | 202 | 207 | 208 | 215 | 216 | 229 | 239 | 243 | 274 | 285 | 286 | 288 | 292 | 297 | 299 | 300 | 303..=308
            | 317..=319 | 321..=324 | 327..=332 | 334 | 336..=340 | 363 | 366 | 367 | 370..=373 | 380 | 381 | 390 | 406 | 407
            | 498..=519 | 523 | 524 | 530 | 575 | 592 | 636 | 640..=645 | 652 | 663 | 664 | 675 | 681 | 690 | 692 | 697..=700
            | 706 | 707 | 716..=719 | 728..=730 | 749..=751 | 756 | 759..=762 | 777 | 781 | 783..=786 | 806..=811 | 818 | 859
            | 860 | 864 | 865 | 888 | 889 | 894 | 907 | 908 | 975 | 976 | 1029 | 1040 | 1041 | 1057 | 1058 | 1063
            | 1065..=1067 | 1071 => Storage::Number,
            37 | 38 | 88 | 555 | 638 | 651 | 836 => Storage::Color,
            4 | 55 | 138 | 203 | 212 | 223 | 246 | 248 | 268 | 280 | 359 | 362 | 557 | 561 | 572 | 578 | 579 | 582 | 588 | 635
            | 654 | 662 | 711 | 744 | 766 | 817 | 866 | 868 | 871 | 911 | 920 | 926 | 963 | 983..=985 => Storage::Bytes,
            ..=1087 => Storage::Whole,
            _ => return None,
        })
    }

    /// The key so many after this one. A matrix has six in a row, and a weight is followed by its bones.
    pub fn plus(self, offset: u16) -> Key {
        Key(self.0 + offset)
    }
}

impl Kind {
    /// An image names its asset by its place among all of these.
    pub(super) fn is_asset(self) -> bool {
        matches!(self.0, 105 | 141 | 406 | 529 | 642 | 649 | 970 | 971 | 1071)
    }

    /// Data bindings and their values stand among an artboard's parts, but take no number there.
    pub(super) fn is_binding(self) -> bool {
        matches!(
            self.0,
            426 | 432 | 433 | 437 | 441 | 442 | 444 | 446 | 447 | 449 | 501 | 587 | 599 | 643
        )
    }

    pub(super) fn is_interpolator(self) -> bool {
        matches!(
            self,
            Kind::CUBIC_EASE | Kind::CUBIC_VALUE | Kind::ELASTIC_EASE
        )
    }

    pub(super) fn is_path(self) -> bool {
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

    pub(super) fn is_drawable(self) -> bool {
        matches!(self, Kind::SHAPE | Kind::IMAGE)
    }

    /// What to call it in a warning, if it changes the picture and is not played.
    pub(super) fn unsupported(self) -> Option<String> {
        let name = match self.0 {
            // Those that are played, and those that draw nothing: events, properties, a board's own layout, old leftovers.
            1..=9
            | 16..=20
            | 22
            | 24
            | 28
            | 34
            | 35
            | 40..=49
            | 51
            | 52
            | 100
            | 108
            | 109
            | 111
            | 112
            | 127..=131
            | 138
            | 147
            | 407
            | 420
            | 533
            | 548
            | 592
            | 613
            | 616
            | 653
            | 668 => return None,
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
            other => return Some(format!("objects of type {other}")),
        };
        Some(name.into())
    }
}
