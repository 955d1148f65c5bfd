//! Props: things that stand on a set and can be picked up.
//!
//! A prop's own space has its origin in the middle of its base.

use super::digest::document_digest;
use glam::{Affine3A, Quat, Vec3};
use reelwright_draw::ItemId;
use reelwright_spec::doc;
use reelwright_stage::{Assets, Layout, Moves, Placing};
use reelwright_util::Digest;
use std::sync::Arc;

/// A prop's elements and measures, in its own space.
pub struct Prop {
    /// The id from which those of its draw items are derived.
    pub id: ItemId,
    pub placing: Placing,
    /// A digest of everything that decides how it looks, for cache keys.
    pub digest: Digest,
    /// The point that a hand closes round.
    pub grip_m: Vec3,
    /// The middle of its top, where looks aim and other props are stacked.
    pub top_m: Vec3,
    /// Half of the greater of its width and its depth.
    pub half_width_m: f32,
    /// How it is turned from its carrier's axes in the right hand, as `[tip, turn, lean]`.
    pub carry_deg: Option<Vec3>,
    /// The hand that takes it, if it has a choice.
    pub hand: Option<doc::Hand>,
}

impl Prop {
    /// How it is turned in a hand, if it says. The left hand mirrors the right.
    pub fn carry_deg_in(&self, hand: doc::Hand) -> Option<Vec3> {
        let angles_deg = self.carry_deg?;
        Some(match hand {
            doc::Hand::Left => (-angles_deg).with_x(angles_deg.x),
            doc::Hand::Right | doc::Hand::Both => angles_deg,
        })
    }

    pub fn new(description: &doc::Prop, assets: &Assets) -> Prop {
        let layout = Arc::new(Layout::new(&description.elements, assets));
        let placing = layout.place(&Moves::new());
        let bounds = placing.bounds().unwrap_or_default();
        let centre_m = bounds.centre_m().as_vec3();
        let size_m = bounds.size_m().as_vec3();
        Prop {
            id: ItemId::named("prop").child(&description.id),
            placing,
            digest: document_digest(description, assets),
            grip_m: description.grip_m.map_or(centre_m, |grip| grip.0),
            top_m: centre_m + Vec3::Y * size_m.y / 2.0,
            half_width_m: size_m.x.max(size_m.z) / 2.0,
            carry_deg: description.carry_deg.map(|angles_deg| angles_deg.0),
            hand: description.hand,
        }
    }
}

/// Where a prop is in the world.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub base_m: Vec3,
    pub yaw_deg: f32,
    /// A further rotation about the base, in the world. A prop that is at rest has none.
    pub tilt: Quat,
}

impl Placement {
    pub fn upright(base_m: Vec3, yaw_deg: f32) -> Placement {
        Placement {
            base_m,
            yaw_deg,
            tilt: Quat::IDENTITY,
        }
    }

    pub fn rotation(self) -> Quat {
        self.tilt * Quat::from_rotation_y(self.yaw_deg.to_radians())
    }

    pub fn world_from_prop(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation(), self.base_m)
    }

    /// Takes a point of the prop to the world.
    pub fn to_world_m(self, point_m: Vec3) -> Vec3 {
        self.world_from_prop().transform_point3(point_m)
    }
}

/// One of a scene's props.
#[derive(Clone)]
pub struct PlacedProp {
    pub id: String,
    pub prop: Arc<Prop>,
    /// Where it stands until someone picks it up.
    pub start: Placement,
}
