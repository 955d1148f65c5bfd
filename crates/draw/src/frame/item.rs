//! A 3D item: a mesh, its place in the world, and how it is drawn.

use super::blend::Blend;
use super::id::ItemId;
use super::target::{TargetName, TargetPlacement};
use crate::indirect::Indirect;
use crate::light::CelSurface;
use crate::mesh::Mesh;
use crate::picture::Texture;
use glam::Affine3A;
use reelwright_util::PremulRgba;
use std::sync::Arc;

/// A mesh placed in the world.
#[derive(Clone, Debug)]
pub struct Item {
    pub id: ItemId,
    pub mesh: Arc<Mesh>,
    /// A rotation and a translation. It must not scale, since culling and normals rely on that.
    pub world_from_mesh: Affine3A,
    pub material: Material,
    pub blend: Blend,
    pub depth: Depth,
    /// Whether faces are also drawn when they are seen from behind.
    pub two_sided: bool,
    /// Indirect light, which only cel-shaded materials take.
    pub indirect: Option<Arc<Indirect>>,
}

impl Item {
    /// An opaque, one-sided item whose mesh is already in world space.
    pub fn new(id: ItemId, mesh: Arc<Mesh>, material: Material) -> Item {
        Item {
            id,
            mesh,
            world_from_mesh: Affine3A::IDENTITY,
            material,
            blend: Blend::Opaque,
            depth: Depth::SOLID,
            two_sided: false,
            indirect: None,
        }
    }

    /// The same item blended over what is behind it. It does not write depth, and so hides nothing.
    pub fn blended(mut self, blend: Blend) -> Item {
        self.blend = blend;
        self.depth.write = false;
        self
    }
}

/// What a mesh is drawn with. [`Material::Ink`] draws its edges, and all the others its faces.
#[derive(Clone, Debug)]
pub enum Material {
    /// Cel shading: light in a few flat bands.
    Cel(CelSurface),
    /// One colour, whatever the light.
    Unlit(PremulRgba),
    /// The vertices' colours, interpolated, with no light.
    VertexColors,
    /// A texture, with no light.
    UnlitTextured(Arc<Texture>),
    /// Gaussian splats that are already blended into a texture, on faces that are squares of the
    /// pixel grid. It is drawn as an unlit texture is, but exporters must tell the two apart.
    Splats(Arc<Texture>),
    /// A texture on flat faces, lit as a white surface there would be.
    Decal {
        surface: CelSurface,
        texture: Arc<Texture>,
    },
    /// Cel shading times a texture. Unlike a decal, it may be curved, tinted and faded.
    Textured {
        surface: CelSurface,
        texture: Arc<Texture>,
    },
    /// Outlines of constant width on the screen.
    Ink {
        color: PremulRgba,
        width_px: f32,
        /// Beyond this distance from the camera, lines get thinner as things get smaller.
        thins_from_m: f32,
    },
    /// A flat drawing from an earlier target, copied pixel for pixel wherever the faces are. Its
    /// alpha sets how many of a pixel's samples it covers ("alpha to coverage"), so that a drawing
    /// with antialiased edges can still write depth.
    Card {
        target: TargetName,
        placement: TargetPlacement,
    },
}

/// How an item uses the depth buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Depth {
    /// Whether nearer things that are already drawn hide it.
    pub test: bool,
    /// Whether it hides further things that are drawn later.
    pub write: bool,
    /// Of two faces in one plane, the one with the higher layer is in front.
    pub layer: u8,
    /// The depth test divides the item's distance by this, so more than 1 brings it forward. Its
    /// place on the screen and its lighting do not change.
    pub bias_scale: f32,
}

impl Depth {
    /// Tests and writes depth, as an opaque object does.
    pub const SOLID: Depth = Depth {
        test: true,
        write: true,
        layer: 0,
        bias_scale: 1.0,
    };

    /// Ignores the depth buffer.
    pub const NONE: Depth = Depth {
        test: false,
        write: false,
        ..Depth::SOLID
    };
}
