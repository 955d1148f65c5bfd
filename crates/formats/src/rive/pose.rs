//! An artboard at one frame: the value of any field, and where any part is.

use super::Film;
use super::format::Field;
use super::names::{Key, Kind};
use glam::{Affine2, Vec2};
use reelwright_util::Srgba;

#[derive(Clone, Copy)]
pub(super) struct Pose<'a> {
    pub film: &'a Film,
    pub frame: f32,
}

impl Pose<'_> {
    pub fn kind(&self, part: usize) -> Kind {
        self.film.parts[part].record.kind
    }

    fn field(&self, part: usize, key: Key) -> Option<Field> {
        let part = &self.film.parts[part];
        let keyed = part
            .tracks
            .iter()
            .rev()
            .find(|track| track.key == key)
            .and_then(|track| track.at(self.frame));
        keyed.or_else(|| part.record.field(key).cloned())
    }

    pub fn number(&self, part: usize, key: Key, default: f32) -> f32 {
        match self.field(part, key) {
            Some(Field::Number(number)) if number.is_finite() => number,
            _ => default,
        }
    }

    pub fn pair(&self, part: usize, keys: [Key; 2], default: f32) -> Vec2 {
        keys.map(|key| self.number(part, key, default)).into()
    }

    pub fn whole(&self, part: usize, key: Key, default: u32) -> u32 {
        if let Some(Field::Whole(whole)) = self.field(part, key) {
            whole
        } else {
            default
        }
    }

    pub fn switch(&self, part: usize, key: Key, default: bool) -> bool {
        self.whole(part, key, default.into()) == 1
    }

    pub fn color(&self, part: usize, key: Key, default: Srgba) -> Srgba {
        if let Some(Field::Color(color)) = self.field(part, key) {
            color
        } else {
            default
        }
    }

    /// The part that a field names, if there is one.
    pub fn named(&self, part: usize, key: Key) -> Option<usize> {
        Some(self.whole(part, key, u32::MAX) as usize)
            .filter(|&other| other < self.film.parts.len())
    }

    pub fn children(&self, part: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.film.parts[part].children.iter().copied()
    }

    pub fn child(&self, part: usize, kind: Kind) -> Option<usize> {
        self.children(part).rfind(|&child| self.kind(child) == kind)
    }

    /// The part and its ancestors, short of the artboard.
    pub fn lineage(&self, part: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(part), |&part| Some(self.film.parts[part].parent))
            .take_while(|&part| part != 0)
    }

    /// Whether a solo has switched it off.
    pub fn is_collapsed(&self, part: usize) -> bool {
        self.lineage(part).any(|part| {
            let parent = self.film.parts[part].parent;
            self.kind(parent) == Kind::SOLO && self.named(parent, Key::ACTIVE_CHILD) != Some(part)
        })
    }

    pub fn opacity(&self, part: usize) -> f32 {
        self.lineage(part)
            .chain([0])
            .map(|part| self.number(part, Key::OPACITY, 1.0))
            .product::<f32>()
            .clamp(0.0, 1.0)
    }

    pub fn board_from(&self, part: usize) -> Affine2 {
        self.lineage(part).fold(Affine2::IDENTITY, |inner, part| {
            self.parent_from(part) * inner
        })
    }

    fn parent_from(&self, part: usize) -> Affine2 {
        let place = match self.kind(part) {
            Kind::BONE => {
                Vec2::X * self.number(self.film.parts[part].parent, Key::BONE_LENGTH, 0.0)
            }
            Kind::ROOT_BONE => self.pair(part, [Key::ROOT_X, Key::ROOT_Y], 0.0),
            _ => self.pair(part, [Key::X, Key::Y], 0.0),
        };
        let scale = self.pair(part, [Key::SCALE_X, Key::SCALE_Y], 1.0);
        Affine2::from_scale_angle_translation(scale, self.number(part, Key::ROTATION, 0.0), place)
    }

    /// Six fields in a row, which are xx, yx, xy, yy and the translation.
    fn matrix(&self, part: usize, first: Key) -> Affine2 {
        let field = |(offset, default): (u16, f32)| self.number(part, first.plus(offset), default);
        Affine2::from_cols_array(
            &[(0, 1.0), (2, 0.0), (1, 0.0), (3, 1.0), (4, 0.0), (5, 0.0)].map(field),
        )
    }

    /// How the vertices of a path or a mesh reach the artboard, if bones move them.
    pub fn skin(&self, owner: usize) -> Option<Skin> {
        let skin = self.child(owner, Kind::SKIN)?;
        let moved = |tendon: usize| {
            let board_from_bone = self
                .named(tendon, Key::TENDON_BONE)
                .map(|bone| self.board_from(bone));
            board_from_bone.unwrap_or_default() * self.matrix(tendon, Key::TENDON_MATRIX).inverse()
        };
        let tendons = self
            .children(skin)
            .filter(|&child| self.kind(child) == Kind::TENDON)
            .take(u8::MAX.into());
        let bones = [Affine2::IDENTITY]
            .into_iter()
            .chain(tendons.map(moved))
            .collect();
        Some(Skin {
            bound_from_own: self.matrix(skin, Key::SKIN_MATRIX),
            bones,
        })
    }
}

pub(super) struct Skin {
    bound_from_own: Affine2,
    /// How each has moved since it was bound. The first stands for none.
    bones: Vec<Affine2>,
}

impl Skin {
    /// A point of a vertex. Its weights and its bones are each four bytes of a whole number.
    pub fn moved(&self, pose: &Pose, vertex: usize, weights: Key, point: Vec2) -> Vec2 {
        let bound = self.bound_from_own.transform_point2(point);
        let Some(weight) = pose
            .child(vertex, Kind::CUBIC_WEIGHT)
            .or(pose.child(vertex, Kind::WEIGHT))
        else {
            return bound;
        };
        let [shares, bones] = [
            pose.whole(weight, weights, 255),
            pose.whole(weight, weights.plus(1), 1),
        ];
        let pulled = |(share, bone): (u8, u8)| {
            let bone = self
                .bones
                .get(usize::from(bone))
                .unwrap_or(&Affine2::IDENTITY);
            bone.transform_point2(bound) * (f32::from(share) / 255.0)
        };
        shares
            .to_le_bytes()
            .into_iter()
            .zip(bones.to_le_bytes())
            .filter(|pull| pull.0 > 0)
            .map(pulled)
            .sum()
    }
}
