//! A frame: passes over named targets, in the order in which they are drawn.

use crate::art::Art;
use crate::indirect::{Gather, Indirect};
use crate::{Camera, CelLook, CelSurface, Lights, Mesh, Texture};
use glam::{Affine3A, IVec2};
use reelwright_util::{PremulRgba, Seed};
use std::sync::Arc;

/// The last pass draws the picture that is output; those before it draw what it reads.
#[derive(Clone, Debug)]
pub struct Frame {
    pub passes: Vec<Pass>,
}

/// Names an item. The same thing has the same id on every frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ItemId(pub u64);

impl ItemId {
    /// The id for a name, such as an element's.
    pub fn named(name: &str) -> ItemId {
        ItemId(0xcbf2_9ce4_8422_2325).child(name)
    }

    /// The id for a named part of this item (64-bit FNV-1a over the path of names).
    pub fn child(self, name: &str) -> ItemId {
        ItemId(name.bytes().chain([0]).fold(self.0, |id, byte| {
            (id ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        }))
    }

    /// The id for a numbered part of this item.
    pub fn nth(self, index: usize) -> ItemId {
        self.child(&index.to_string())
    }
}

/// Names an offscreen picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TargetName {
    /// The 3D stage.
    Stage,
    /// The stage of the shot that a transition is leaving.
    LeavingStage,
    /// Both stages, mixed.
    Transition,
    /// The picture, with a lens's colour fringes.
    Fringes,
    /// The finished picture, coming out of black.
    FadeIn,
    /// And going down to it.
    FadeOut,
    /// The picture with the overlays on it.
    Overlays,
    /// The picture with lettering over it, or a sheet.
    Page,
    /// A character's card.
    Card(ItemId),
    /// The distances and normals of some scenery.
    Survey(ItemId),
    /// Its colours, at the same size.
    Lit(ItemId),
    /// The shade and the bounce that are found from those.
    Gathered(ItemId),
}

/// One step of a frame.
#[derive(Clone, Debug)]
pub enum Pass {
    /// Draws vector art on a clear target.
    Art {
        target: TargetName,
        art: Art,
    },
    /// Draws meshes through a camera.
    View {
        target: TargetName,
        view: View,
    },
    /// Notes the distance and the normal of what is seen at the centre of each pixel.
    Survey {
        target: TargetName,
        view: View,
    },
    Gather {
        target: TargetName,
        gather: Gather,
    },
    /// Finishes a target that an earlier pass drew.
    Post {
        target: TargetName,
        post: Post,
    },
}

/// Meshes, a camera and light.
#[derive(Clone, Debug)]
pub struct View {
    pub camera: Camera,
    pub background: PremulRgba,
    pub lights: Lights,
    pub look: CelLook,
    /// Drawn in this order, so blended items go last and far to near.
    pub items: Vec<Item>,
}

/// A mesh placed in the world.
#[derive(Clone, Debug)]
pub struct Item {
    pub id: ItemId,
    pub mesh: Arc<Mesh>,
    /// A rotation and a translation, with no scale.
    pub world_from_mesh: Affine3A,
    pub material: Material,
    pub blend: Blend,
    pub depth: Depth,
    /// Whether faces are drawn when seen from behind.
    pub two_sided: bool,
    pub indirect: Option<Arc<Indirect>>,
}

impl Item {
    /// An opaque, one-sided item whose mesh is already in world space.
    pub fn new(id: ItemId, mesh: Arc<Mesh>, material: Material) -> Item {
        let world_from_mesh = Affine3A::IDENTITY;
        Item {
            id,
            mesh,
            world_from_mesh,
            material,
            blend: Blend::Opaque,
            depth: Depth::SOLID,
            two_sided: false,
            indirect: None,
        }
    }

    /// The same item blended over what is behind it, hiding nothing.
    pub fn blended(self, blend: Blend) -> Item {
        Item {
            blend,
            depth: Depth {
                write: false,
                ..self.depth
            },
            ..self
        }
    }
}

/// What a mesh is drawn with.
#[derive(Clone, Debug)]
pub enum Material {
    /// Its faces, in banded light.
    Cel(CelSurface),
    /// Its faces, in one colour.
    Unlit(PremulRgba),
    /// Its faces, in the colours of their corners.
    VertexColors,
    /// Its faces, in a texture.
    Textured(Arc<Texture>),
    /// The same, where the faces are squares on the pixel grid and the texture holds splats that are already blended.
    Splats(Arc<Texture>),
    /// Its faces, in a texture that takes the light as a flat white surface would.
    Printed {
        surface: CelSurface,
        texture: Arc<Texture>,
    },
    /// Its faces, in banded light and a texture. Unlike a print, it may be curved, tinted and faded.
    Skinned {
        surface: CelSurface,
        texture: Arc<Texture>,
    },
    /// Its edges, as lines of even width, which thin beyond a distance.
    Ink {
        color: PremulRgba,
        width_px: f32,
        thins_from_m: f32,
    },
    /// Its faces, as a window on a card's target. The target's alpha decides how many of a pixel's samples it covers.
    Card {
        target: TargetName,
        placement: Placement,
    },
}

/// How an offscreen target lies on the pixel grid of the one that reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The pixel under the target's top left corner.
    pub origin_px: IVec2,
    /// 1, or more for a target drawn larger than it is shown.
    pub texels_per_px: u32,
}

/// How a colour meets the one beneath it. Both are premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blend {
    /// Replaces it. The colour must have full alpha.
    Opaque,
    Alpha,
    Add,
    /// Darkens it and leaves its alpha, so that a shadow marks nothing but what it falls on.
    Multiply,
    Screen,
}

/// How an item uses the depth buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Depth {
    pub test: bool,
    pub write: bool,
    /// Of faces in one plane, the one with the higher layer is in front.
    pub layer: u8,
    /// It is tested as if its distance were divided by this. Its place on the screen and its light do not change.
    pub pull: f32,
}

impl Depth {
    pub const SOLID: Depth = Depth {
        test: true,
        write: true,
        layer: 0,
        pull: 1.0,
    };
    pub const NONE: Depth = Depth {
        test: false,
        write: false,
        layer: 0,
        pull: 1.0,
    };
}

/// Effects over a whole picture.
#[derive(Clone, Debug)]
pub struct Post {
    /// A baked grade, which is applied first.
    pub grade: Option<Arc<Texture>>,
    /// How much darker the corners are, in 0..1.
    pub vignette: f32,
    pub grain: Option<Grain>,
}

/// Film grain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grain {
    /// From its darkest to its lightest, as a share of white.
    pub amount: f32,
    /// A grain is `1 << cell_shift` pixels across.
    pub cell_shift: u32,
    pub seed: Seed,
}
