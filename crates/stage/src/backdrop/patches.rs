//! A whole backdrop, as patches of the sphere that are culled and built one by one.
//!
//! A *backdrop* is the sky or the stars beyond a set, on a huge sphere round the camera. A camera
//! sees only a small part of the sphere. So each patch is made once to find its bounds, and its
//! mesh is kept only after some camera has seen it.

use super::sky::Sky;
use super::{clouds, paint, stars};
use glam::{Affine3A, Vec3};
use reelwright_draw::camera::CULL_MARGIN_PX;
use reelwright_draw::{Camera, Item, ItemId, Material, Mesh, MeshBuilder};
use reelwright_spec::doc::{self, BackdropKind};
use reelwright_style::Look;
use reelwright_util::{Cache, Digester, HeapBytes, Keep, Seed, Srgba};
use std::sync::{Arc, OnceLock};

/// The approximate size in memory of the mesh of one patch of stars or of paint.
const PATCH_BYTES: usize = 32 << 10;

/// What is drawn beyond a set.
pub(crate) struct Backdrop {
    id: ItemId,
    design: Design,
    patches: Vec<Patch>,
}

/// All that decides what a backdrop looks like.
#[derive(Clone, Copy)]
struct Design {
    sky: Sky,
    seed: Seed,
    /// How strongly the style shows brush strokes. With 0 there are none.
    paint_strength: f32,
}

struct Patch {
    content: Content,
    /// The mesh's bounding sphere, relative to the camera.
    centre_m: Vec3,
    radius_m: f32,
    mesh: OnceLock<Arc<Mesh>>,
}

/// What is in a patch. The number says which of the patches of that kind it is.
#[derive(Clone, Copy)]
enum Content {
    Stars(u32),
    Cloud(u32),
    /// The whole of a smooth sky.
    Dome,
    Paint(u32),
}

impl Design {
    /// Stars or clouds, and then what is behind them.
    fn contents(&self) -> Vec<Content> {
        let mut contents = match self.sky.kind {
            BackdropKind::Color => Vec::new(),
            BackdropKind::Starfield => (0..stars::PATCHES).map(Content::Stars).collect(),
            BackdropKind::Sky => (0..clouds::COUNT).map(Content::Cloud).collect(),
        };
        // Paint is opaque, and would hide what is meant to show through a translucent background.
        if self.paint_strength != 0.0 && self.sky.background.alpha() == 1.0 {
            contents.extend((0..paint::PATCHES).map(Content::Paint));
        } else if self.sky.kind == BackdropKind::Sky {
            contents.push(Content::Dome);
        }
        contents
    }

    fn draw(&self, content: Content) -> MeshBuilder {
        match content {
            Content::Stars(index) => stars::patch(self.seed, index, self.sky.background),
            Content::Cloud(index) => clouds::cloud(self.seed, index, self.sky.background),
            Content::Dome => self.sky.dome(),
            Content::Paint(index) => paint::patch(self.seed, index, self.sky, self.paint_strength),
        }
    }
}

impl Backdrop {
    /// The backdrop of a set in some style. The ids of its items are derived from `id`.
    pub fn cached(
        description: &doc::Backdrop,
        id: ItemId,
        look: &Look,
        cache: &Cache,
    ) -> Arc<Backdrop> {
        let design = Design {
            sky: Sky::of(description, look),
            seed: Seed(description.seed),
            paint_strength: look.backdrop_paint,
        };

        let mut key = Digester::default();
        key.value(id.0)
            .value(design.seed.0)
            .value(design.paint_strength);
        design.sky.write_digest(&mut key);
        // A set that moves needs the backdrop at each rebuild, and rebuilds may be frames apart.
        cache.get_or_make(key.finish(), Keep::Cutaway, || Backdrop::new(id, design))
    }

    fn new(id: ItemId, design: Design) -> Backdrop {
        let measure = |content: Content| {
            let (centre_m, radius_m) = design.draw(content).bounding_ball_m();
            Patch {
                content,
                centre_m,
                radius_m,
                mesh: OnceLock::new(),
            }
        };
        Backdrop {
            id,
            design,
            patches: design.contents().into_iter().map(measure).collect(),
        }
    }

    /// The colour behind all of its items.
    pub fn background(&self) -> Srgba {
        self.design.sky.background
    }

    /// The patches that a camera may see, centred on that camera.
    pub fn items(&self, camera: &Camera) -> Vec<Item> {
        let mut items = Vec::new();
        for (index, patch) in self.patches.iter().enumerate() {
            let centre_m = camera.position_m + patch.centre_m;
            if camera.may_show_ball(centre_m, patch.radius_m, CULL_MARGIN_PX) {
                let mesh = patch
                    .mesh
                    .get_or_init(|| self.design.draw(patch.content).build().into());
                items.push(Item {
                    world_from_mesh: Affine3A::from_translation(camera.position_m),
                    ..Item::new(self.id.nth(index), mesh.clone(), Material::VertexColors)
                });
            }
        }
        items
    }
}

/// Meshes are built lazily, after the cache has taken this size, so every patch is counted as
/// built.
impl HeapBytes for Backdrop {
    fn heap_bytes(&self) -> usize {
        self.patches.len() * PATCH_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{camera_at, look};
    use serde_json::{from_value, json};

    fn backdrop(kind: &str, backdrop_paint: f32, cache: &Cache) -> Arc<Backdrop> {
        let description = from_value(json!({"kind": kind})).unwrap();
        let mut look = look();
        look.backdrop_paint = backdrop_paint;
        Backdrop::cached(&description, ItemId(0), &look, cache)
    }

    #[test]
    fn only_the_patches_that_a_camera_sees_are_built() {
        let stars = backdrop("starfield.v1", 0.0, &Cache::new(0));
        let seen = stars.items(&camera_at(Vec3::Z)).len();
        let built = stars
            .patches
            .iter()
            .filter(|patch| patch.mesh.get().is_some());
        assert_eq!(built.count(), seen);
        assert!((1..stars.patches.len() / 4).contains(&seen));
    }

    #[test]
    fn a_change_of_style_is_not_answered_from_the_cache() {
        let cache = Cache::default();
        let smooth = backdrop("color", 0.0, &cache);
        assert!(Arc::ptr_eq(&smooth, &backdrop("color", 0.0, &cache)));
        assert_eq!(smooth.patches.len(), 0);
        assert_eq!(backdrop("color", 1.0, &cache).patches.len(), 72);
    }
}
