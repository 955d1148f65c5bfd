//! What the name of a layer says that it is. The names are Character Animator's.

use crate::Side;
use crate::names::{Name, side_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LimbKind {
    Arm,
    Leg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limb {
    pub kind: LimbKind,
    pub side: Side,
}

impl Limb {
    pub const ALL: [Limb; 4] = [
        Limb::new(LimbKind::Arm, Side::Left),
        Limb::new(LimbKind::Arm, Side::Right),
        Limb::new(LimbKind::Leg, Side::Left),
        Limb::new(LimbKind::Leg, Side::Right),
    ];

    pub const fn new(kind: LimbKind, side: Side) -> Limb {
        Limb { kind, side }
    }

    /// Its place in [`Limb::ALL`].
    pub fn index(self) -> usize {
        2 * self.kind as usize + self.side as usize
    }

    pub fn opposite(self) -> Limb {
        Limb::new(self.kind, self.side.opposite())
    }

    pub fn label(self) -> String {
        let noun = match self.kind {
            LimbKind::Arm => "arm",
            LimbKind::Leg => "leg",
        };
        format!("{} {noun}", side_word(self.side))
    }
}

/// How much of a limb a layer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// All of it, so it bends.
    Whole,
    /// All of it, in a drawing with no layer for it. It also bends into the trunk.
    Attached,
    Upper,
    Lower,
    /// A hand or a foot.
    End,
}

/// What moves a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Segment {
    Head,
    Trunk,
    /// The trunk, and the head or the limbs that each point is near, as for a shirt with its
    /// sleeves.
    Spread,
    Limb(Limb, Section),
}

impl Segment {
    pub fn limb(self) -> Option<Limb> {
        match self {
            Segment::Limb(limb, _) => Some(limb),
            Segment::Head | Segment::Trunk | Segment::Spread => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Frontal,
    Quarter(Side),
    Profile(Side),
    Back,
}

impl View {
    pub fn label(self) -> String {
        match self {
            View::Frontal => "frontal".to_owned(),
            View::Quarter(side) => format!("{} quarter", side_word(side)),
            View::Profile(side) => format!("{} profile", side_word(side)),
            View::Back => "back".to_owned(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EyePart {
    Ball,
    Pupil,
    Blink,
    TopLid,
    BottomLid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lips {
    Neutral,
    M,
    S,
    D,
    Ee,
    Aa,
    Uh,
    Oh,
    R,
    WOo,
    F,
    L,
    Smile,
    Surprised,
}

impl Lips {
    fn from_stem(stem: &str) -> Option<Lips> {
        Some(match stem {
            "neutral" | "rest" | "closed" => Lips::Neutral,
            "m" | "mbp" => Lips::M,
            "s" => Lips::S,
            "d" => Lips::D,
            "ee" => Lips::Ee,
            "aa" | "ah" | "open" => Lips::Aa,
            "uh" => Lips::Uh,
            "oh" => Lips::Oh,
            "r" => Lips::R,
            "woo" | "oo" | "w" => Lips::WOo,
            "f" | "fv" => Lips::F,
            "l" => Lips::L,
            "smile" => Lips::Smile,
            "surprised" | "surprise" => Lips::Surprised,
            _ => return None,
        })
    }

    pub fn label(self) -> String {
        match self {
            Lips::WOo => "W-Oo".to_owned(),
            other => format!("{other:?}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Brow(Side),
    Eye(Side, EyePart),
    Nose,
    Jaw,
    Mouth(Lips),
}

/// A point that a dot marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    Neck,
    Waist,
    /// One of a limb's three joints, counted from the trunk.
    Joint(Limb, usize),
    /// One of the points that outline a feature.
    Near(Feature),
    /// One of the points that outline the face.
    FaceEdge,
    /// A point that nothing needs, such as a toe.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It holds the trunk, and may hold limbs.
    Body,
    Segment(Segment),
    View(View),
    Feature(Feature),
    /// It holds dots, and nothing in it is drawn.
    Joints,
    Landmark(Landmark),
}

/// What the layers around a layer say of it.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    pub side: Option<Side>,
    pub is_in_mouth: bool,
}

/// Keys of `layers`, to suggest in place of one that is misspelt.
pub const ROLE_NAMES: &str = "Head, Body, Torso, Frontal, Left Quarter, Right Quarter, \
    Left Profile, Right Profile, Back, Left Arm, Right Arm, Left Upper Arm, Right Upper Arm, \
    Left Forearm, Right Forearm, Left Hand, Right Hand, Left Leg, Right Leg, Left Thigh, \
    Right Thigh, Left Shin, Right Shin, Left Foot, Right Foot, Left Eye, Right Eye, Left Pupil, \
    Right Pupil, Left Blink, Right Blink, Left Eyebrow, Right Eyebrow, Nose, Jaw, Mouth, Neutral, \
    M, S, D, Ee, Aa, Uh, Oh, R, W-Oo, F, L, Smile, Surprised, Joints, Neck, Waist, Left Shoulder, \
    Right Shoulder, Left Elbow, Right Elbow, Left Wrist, Right Wrist, Left Hip, Right Hip, \
    Left Knee, Right Knee, Left Ankle, Right Ankle";

impl Role {
    pub fn of(name: &Name, scope: Scope) -> Option<Role> {
        let side = name.side.or(scope.side);
        let lips = lips_of(name, scope).map(|lips| Role::Feature(Feature::Mouth(lips)));
        lips.or_else(|| unpaired_role(&name.stem))
            .or_else(|| paired_role(&name.stem, side?))
            .or_else(|| sideless_view(&name.stem))
    }
}

fn lips_of(name: &Name, scope: Scope) -> Option<Lips> {
    match (name.stem.strip_prefix("mouth"), name.side) {
        (Some(""), Some(Side::Left)) if scope.is_in_mouth => Some(Lips::L),
        (Some(""), Some(Side::Right)) if scope.is_in_mouth => Some(Lips::R),
        (Some(rest), _) => Lips::from_stem(rest),
        (None, _) => Lips::from_stem(&name.stem).filter(|_| scope.is_in_mouth),
    }
}

fn unpaired_role(stem: &str) -> Option<Role> {
    Some(match stem {
        "body" => Role::Body,
        "head" => Role::Segment(Segment::Head),
        "torso" | "trunk" | "chest" | "pelvis" => Role::Segment(Segment::Trunk),
        "frontal" | "frontview" => Role::View(View::Frontal),
        "back" | "backview" => Role::View(View::Back),
        "nose" => Role::Feature(Feature::Nose),
        "jaw" => Role::Feature(Feature::Jaw),
        "mouth" | "mouths" | "lips" => Role::Feature(Feature::Mouth(Lips::Neutral)),
        "joints" | "skeleton" | "bones" | "handles" | "pivots" => Role::Joints,
        "neck" => Role::Landmark(Landmark::Neck),
        "waist" => Role::Landmark(Landmark::Waist),
        "jawmid" | "top" | "topmid" => Role::Landmark(Landmark::FaceEdge),
        lip if lip == "mouthcorner" || lip.contains("erlip") || lip == "middlelip" => {
            Role::Landmark(Landmark::Near(Feature::Mouth(Lips::Neutral)))
        }
        _ => return None,
    })
}

fn paired_role(stem: &str, side: Side) -> Option<Role> {
    let arm = Limb::new(LimbKind::Arm, side);
    let leg = Limb::new(LimbKind::Leg, side);
    let section = |limb, section| Role::Segment(Segment::Limb(limb, section));
    let joint = |limb, index| Role::Landmark(Landmark::Joint(limb, index));
    let eye = |part| Role::Feature(Feature::Eye(side, part));
    Some(match stem {
        "arm" => section(arm, Section::Whole),
        "upperarm" | "armupper" | "bicep" => section(arm, Section::Upper),
        "forearm" | "lowerarm" | "armlower" => section(arm, Section::Lower),
        "hand" => section(arm, Section::End),
        "leg" => section(leg, Section::Whole),
        "thigh" | "upperleg" | "legupper" => section(leg, Section::Upper),
        "shin" | "calf" | "lowerleg" | "leglower" => section(leg, Section::Lower),
        "foot" | "shoe" => section(leg, Section::End),
        "shoulder" => joint(arm, 0),
        "elbow" => joint(arm, 1),
        "wrist" => joint(arm, 2),
        "hip" => joint(leg, 0),
        "knee" => joint(leg, 1),
        "ankle" => joint(leg, 2),
        "heel" | "toe" => Role::Landmark(Landmark::Other),
        "quarter" | "threequarter" => Role::View(View::Quarter(side)),
        "profile" => Role::View(View::Profile(side)),
        "eyebrow" | "brow" => Role::Feature(Feature::Brow(side)),
        "eye" | "eyeball" => eye(EyePart::Ball),
        "pupil" | "iris" => eye(EyePart::Pupil),
        "blink" | "eyeblink" | "eyeclosed" => eye(EyePart::Blink),
        "eyelidtop" | "topeyelid" | "uppereyelid" | "eyelid" => eye(EyePart::TopLid),
        "eyelidbottom" | "bottomeyelid" | "lowereyelid" => eye(EyePart::BottomLid),
        _ => return None,
    })
}

/// The side does not matter much, since the nose tells which way a view faces.
fn sideless_view(stem: &str) -> Option<Role> {
    paired_role(stem, Side::Left).filter(|role| matches!(role, Role::View(_)))
}
