//! The rig `biped_toon.v1`, as the library describes it.
//!
//! Three units recur. A *head* is the height from chin to crown; head space has its origin in the middle of the head.
//! A *girth* is the geometric mean of a head and the rest of the height, so that widths suit children and adults
//! alike. A *leg* is the height of the hips. Along the trunk, 0 is the hips and 1 the base of the neck.

use glam::{Vec2, Vec3};
pub use reelwright_spec::doc::rig::{Expression, Fingers, Lips, MouthShape, Physique};
use reelwright_spec::doc::{
    Build, Emblem, Emotion, Eyes, Gait, GarmentKind, Hair, HandKey, HandShape, HeadShape, Legs,
    MessKind, Nose, Posture, Sleeves, Viseme,
};
use reelwright_spec::value::Color;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub static BODY: LazyLock<BodyRig> = LazyLock::new(|| read("body"));
pub static MOTION: LazyLock<MotionRig> = LazyLock::new(|| read("motion"));
pub static HEAD: LazyLock<HeadRig> = LazyLock::new(|| read("head"));
pub static FACE: LazyLock<FaceRig> = LazyLock::new(|| read("face"));
pub static HAIR: LazyLock<BTreeMap<Hair, HairStyle>> = LazyLock::new(|| read("hair"));
pub static WARDROBE: LazyLock<Wardrobe> = LazyLock::new(|| read("wardrobe"));

fn read<T: DeserializeOwned>(name: &str) -> T {
    let text = reelwright_library::text("rigs/biped_toon.v1", name).expect("the rig is embedded");
    serde_json::from_str(text)
        .unwrap_or_else(|error| panic!("the embedded rig's `{name}` is unsound: {error}"))
}

/// A point that a curve passes through: `[x, y]`, or `[x, y, 0]` for a sharp corner.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct CurvePoint(pub f32, pub f32, #[serde(default = "smooth")] pub f32);

fn smooth() -> f32 {
    1.0
}

/// An upright ellipsoid: its centre and its radii.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Lump(pub Vec3, pub Vec3);

/// Declares rig records: camelCase in the library, with no key left unread.
macro_rules! records {
    ($($(#[$meta:meta])* $name:ident { $($body:tt)* })*) => {$(
        #[derive(Clone, Debug, Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $(#[$meta])*
        pub struct $name { $($body)* }
    )*};
}

records! {
    BodyRig {
        /// The hips' share of the height below the chin, at 2.5 and at 6 heads tall.
        pub leg_share: [f32; 2],
        /// From shoulder to wrist, as a share of the height below the chin.
        pub arm_share: f32,
        /// In girths.
        pub hand: f32,
        pub foot: f32,
        /// Where along the trunk the pelvis, the waist and the chest pivot.
        pub bones_at: [f32; 3],
        pub shoulders_at: f32,
        /// Where along the trunk each cross-section is, and the weight on it of each of the three bones.
        pub sections: Vec<(f32, [f32; 3])>,
        pub builds: BTreeMap<Build, Physique>,
        pub hands: BTreeMap<HandShape, Fingers>,
        /// In foot lengths, from the floor under the ankle.
        pub shoe: Vec<Lump>,
        pub sole: Vec<Lump>,
        pub skin: Color,
        pub hair: Color,
        pub iris: Color,
    }

    MotionRig {
        pub postures: BTreeMap<Posture, Stance>,
        pub gaits: BTreeMap<Gait, Stride>,
        /// What any gait becomes in a crouch.
        pub shuffle: Stride,
        pub floating_hand: HandKey,
        pub carrying_hand: HandKey,
    }

    /// A posture. Lengths are in legs, and angles are `[bow, turn left, lean left]`.
    Stance {
        pub hips: Vec3,
        pub pelvis_deg: Vec3,
        pub spine_deg: Vec3,
        pub head_deg: Vec3,
        /// Left and right, as `[out, up, forward]`.
        pub feet: [Vec3; 2],
        pub toe_out_deg: [f32; 2],
        pub toe_up_deg: f32,
        pub hands: [HandKey; 2],
    }

    /// A gait. Lengths are in legs.
    Stride {
        pub steps_per_sec: f32,
        /// The shortest and the longest step.
        pub step: [f32; 2],
        /// The share of a cycle for which a foot is on the floor.
        pub duty: f32,
        pub foot_lift: f32,
        pub heel_strike_deg: f32,
        pub toe_off_deg: f32,
        /// How far the hips are lowered, and how far they rise and fall.
        pub sink: f32,
        pub bounce: f32,
        pub bow_deg: f32,
        /// The hand at the back and at the front of its swing.
        pub swing: [HandKey; 2],
    }

    /// Sizes in heads.
    HeadRig {
        /// From chin to crown: each cross-section's height, and then half its depth and how far forward it is.
        pub sections: Vec<Vec3>,
        /// Half the width of each cross-section.
        pub shapes: BTreeMap<HeadShape, Vec<f32>>,
        /// From the skin at the root of the nose.
        pub noses: BTreeMap<Nose, Vec<Lump>>,
        pub eyes: BTreeMap<Eyes, EyeShape>,
        pub eye_line: f32,
        pub nose_line: f32,
        pub mouth_line: f32,
        pub walrus: Vec<CurvePoint>,
        pub beard: Vec<Lump>,
        /// Its upper edge, as `[degrees round from the front, height]`.
        pub beard_line: Vec<CurvePoint>,
        pub messes: BTreeMap<MessKind, Mess>,
        /// Where mess gathers: a place on the face, its size there, and the cover at which it starts.
        pub mess_spots: Vec<(Vec2, f32, f32)>,
    }

    EyeShape {
        pub radii: Vec2,
        /// From the middle of the face.
        pub apart: f32,
        /// As a share of the eye's half width.
        pub iris: f32,
        /// How far the upper lid is down at rest.
        pub lid: f32,
        /// How far the outer corner is raised, as a slope.
        pub slant: f32,
        /// 0 is an ellipse, and 1 has pointed corners.
        pub pointed: f32,
        /// The length of the flick at the outer corner.
        pub lash: f32,
    }

    Mess {
        pub color: Color,
        pub texture: MessTexture,
    }

    FaceRig {
        pub expressions: BTreeMap<Emotion, Expression>,
        pub mouths: BTreeMap<Viseme, MouthShape>,
    }

    /// In head space.
    #[derive(Default)]
    #[serde(default)]
    HairStyle {
        pub mass: Vec<Lump>,
        /// `[degrees round from the front, height]`, from -180 to 180.
        pub hairline: Vec<CurvePoint>,
        /// Whether it hangs behind the neck and over the ears.
        pub hangs: bool,
        /// Tufts that break the outline of the mass.
        pub clumps: Vec<Clump>,
        /// Buns and tails, which have an outline of their own.
        pub tails: Vec<Clump>,
        /// The radius of the curls that cover the mass, if any do.
        pub curl: f32,
        /// Lines, as the hairline is given.
        pub strands: Vec<Vec<CurvePoint>>,
    }

    Clump {
        /// The root, the control point of its curve, and the tip.
        pub path: [Vec3; 3],
        /// At the root, the middle and the tip.
        pub radii: [f32; 3],
        /// How much its tip trails the body.
        #[serde(default)]
        pub sway: f32,
    }

    Wardrobe {
        pub garments: BTreeMap<GarmentKind, Cut>,
        /// Shares of the way down the limb, on which the elbow or knee is a half.
        pub sleeves: BTreeMap<Sleeves, f32>,
        pub trouser_legs: BTreeMap<Legs, f32>,
        pub skirts: BTreeMap<Legs, f32>,
        /// Outlines about one unit in radius.
        pub emblems: BTreeMap<Emblem, Vec<CurvePoint>>,
    }

    /// A kind of garment. On the trunk its points are `[girths from the middle, place along the trunk]`, and on the
    /// head `[heads from the middle, height]`.
    #[derive(Default)]
    #[serde(default)]
    Cut {
        pub color: Option<Color>,
        pub sleeves: Option<Sleeves>,
        pub legs: Option<Legs>,
        pub pockets: bool,
        /// The stretch of the trunk that it covers.
        pub span: [f32; 2],
        /// How far it stands off what is under it, in girths.
        pub thickness: f32,
        /// What is cut out of its front when it is closed, and when it is open.
        pub neckline: Vec<CurvePoint>,
        pub opening: Vec<CurvePoint>,
        pub details: Vec<Detail>,
        /// A hat's crown, and its brim, in head space.
        pub crown: Vec<Lump>,
        pub brim: Vec<Lump>,
        pub bobble: Option<Lump>,
        /// A hat's lower edge, as a hairline is given.
        pub edge: Vec<CurvePoint>,
        /// Where its emblem goes, and the emblem's radius.
        pub emblem: Vec3,
    }

    /// A seam, a pocket, a button or a band.
    Detail {
        pub shape: DetailShape,
        #[serde(default)]
        pub tone: Tone,
        /// Whether it is repeated on the other side.
        #[serde(default)]
        pub paired: bool,
        #[serde(default)]
        pub on_back: bool,
        /// It is drawn only when all of these hold.
        #[serde(default)]
        pub when: Vec<Condition>,
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum DetailShape {
    Patch(Vec<CurvePoint>),
    Seam(Vec<CurvePoint>),
    /// A line with tapered ends.
    Fold(Vec<CurvePoint>),
    /// Each as a place and a radius.
    Buttons(Vec<Vec3>),
    /// All the way round, between two heights.
    Band([f32; 2]),
    /// A band of knitted ribs.
    Ribbing([f32; 2]),
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Tone {
    #[default]
    Cloth,
    Trim,
    Metal,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Condition {
    Open,
    Closed,
    Pockets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum MessTexture {
    Smudged,
    Specked,
    Lumpy,
}
