//! How much memory the parts of a draw list hold, so that a cache can count them.
//!
//! A mesh or a texture that several values share is counted in full by each of them.

use crate::art::{Art, Brush, Group, Node};
use crate::path::{Contour, Knot};
use crate::{Item, Material, Pass, Path, Picture, Practical, Texture, View};
use reelwright_util::{HeapBytes, PremulRgba};

impl HeapBytes for Picture {
    fn heap_bytes(&self) -> usize {
        self.pixels.capacity() * size_of::<PremulRgba>()
    }
}

impl HeapBytes for Texture {
    fn heap_bytes(&self) -> usize {
        self.picture().heap_bytes()
    }
}

impl HeapBytes for Contour {
    fn heap_bytes(&self) -> usize {
        self.knots.capacity() * size_of::<Knot>()
    }
}

impl HeapBytes for Path {
    fn heap_bytes(&self) -> usize {
        self.contours.heap_bytes()
    }
}

impl HeapBytes for Brush {
    fn heap_bytes(&self) -> usize {
        match self {
            Brush::Solid(_) => 0,
            Brush::Gradient { stops, .. } => size_of_val(stops.as_slice()),
        }
    }
}

impl HeapBytes for Node {
    fn heap_bytes(&self) -> usize {
        match self {
            Node::Group(group) => group.heap_bytes(),
            Node::Fill { path, brush, .. } => path.heap_bytes() + brush.heap_bytes(),
            Node::Stroke { path, .. } => path.heap_bytes(),
            Node::Image { texture, .. } => texture.heap_bytes(),
            Node::Target { .. } => 0,
        }
    }
}

impl HeapBytes for Group {
    fn heap_bytes(&self) -> usize {
        self.clip.heap_bytes() + self.nodes.heap_bytes()
    }
}

impl HeapBytes for Art {
    fn heap_bytes(&self) -> usize {
        self.root.heap_bytes()
    }
}

impl HeapBytes for Material {
    fn heap_bytes(&self) -> usize {
        match self {
            Material::UnlitTextured(texture)
            | Material::Splats(texture)
            | Material::Decal { texture, .. }
            | Material::Textured { texture, .. } => texture.heap_bytes(),
            Material::Cel(_)
            | Material::Unlit(_)
            | Material::VertexColors
            | Material::Ink { .. }
            | Material::Card { .. } => 0,
        }
    }
}

/// An item counts its mesh and its texture, but not the lightmap, which a whole set shares.
impl HeapBytes for Item {
    fn heap_bytes(&self) -> usize {
        self.mesh.heap_bytes() + self.material.heap_bytes()
    }
}

impl HeapBytes for View {
    fn heap_bytes(&self) -> usize {
        self.items.heap_bytes() + self.lights.practicals.capacity() * size_of::<Practical>()
    }
}

impl HeapBytes for Pass {
    fn heap_bytes(&self) -> usize {
        match self {
            Pass::Art { art, .. } => art.heap_bytes(),
            Pass::View { view, .. } | Pass::DepthNormals { view, .. } => view.heap_bytes(),
            Pass::ScreenLight { .. } => 0,
            Pass::Post { post, .. } => post.grade.heap_bytes(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ItemId, MeshBuilder};
    use glam::Vec3;
    use reelwright_util::SizePx;
    use std::sync::Arc;

    #[test]
    fn an_item_counts_its_mesh_and_its_texture() {
        let texture = Arc::new(Texture::new(Picture::transparent(SizePx::new(100, 10))));
        assert_eq!(Texture::heap_bytes(&texture), 4000);

        let mut builder = MeshBuilder::default();
        builder.flat_face([Vec3::ZERO, Vec3::X, Vec3::Y], Vec3::Z);
        let mesh = Arc::new(builder.build());

        let expected = mesh.heap_bytes() + texture.heap_bytes();
        let item = Item::new(ItemId::named("test"), mesh, Material::Splats(texture));
        assert_eq!(item.heap_bytes(), expected);
    }
}
