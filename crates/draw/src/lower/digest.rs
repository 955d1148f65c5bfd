//! Digests (content hashes) of the parts of a *layer*, one picture for a back end to draw. With
//! them a back end can tell which parts of its picture have changed since the last frame, and draw
//! only those again.

use super::layer::{Batch, Layer, Lighting};
use super::paint::{DrawState, Paint};
use crate::digest::{write_baked_light, write_digest, write_filter, write_lighting, write_post};
use reelwright_util::{Digest, Digester};

impl Layer {
    /// A digest of what all of its batches share: the size, the background and the lighting.
    pub fn shared_digest(&self) -> Digest {
        let mut digester = Digester::default();
        digester
            .value([self.size.width, self.size.height])
            .value(self.background);
        if let Some(Lighting {
            camera,
            lights,
            look,
        }) = &self.lighting
        {
            write_lighting(&mut digester, camera, lights, look);
        }
        digester.finish()
    }

    /// A digest of its picture after the post effects, which is what later layers read.
    pub fn finished_digest(&self) -> Digest {
        let mut digester = Digester::default();
        write_digest(&mut digester, self.digest);
        if let Some(post) = &self.post {
            write_post(&mut digester, post);
        }
        digester.finish()
    }
}

impl Batch {
    /// Adds the way that this batch is drawn to a digest. The caller must add its polygons, and the
    /// layers among its [sources](Batch::sources).
    pub fn write_digest(&self, digester: &mut Digester) {
        let DrawState {
            blend,
            depth_test,
            depth_write,
            clip_level,
            clip,
        } = self.state;
        digester.value([
            blend as u8,
            depth_test.into(),
            depth_write.into(),
            clip_level,
            clip as u8,
        ]);

        digester.value([self.lightmap.is_some(), self.screen_light.is_some()]);
        if let Some((baked_light, chart)) = self.lightmap.as_deref() {
            write_baked_light(digester, baked_light);
            digester.value(*chart);
        }
        write_paint(digester, &self.paint);
    }
}

/// Layer indices are left out, since the same picture may have another index in the next frame.
fn write_paint(digester: &mut Digester, paint: &Paint) {
    match paint {
        Paint::Solid(color) => {
            digester.value(b's').value(*color);
        }
        Paint::VertexColor => {
            digester.value(b'v');
        }
        Paint::CelFlat { surface, normal } => {
            digester.value(b'f').value(*surface).value(*normal);
        }
        Paint::CelDecal {
            surface,
            normal,
            texture,
        } => {
            digester.value(b'p').value(*surface).value(*normal);
            write_digest(digester, texture.digest());
        }
        Paint::CelSmooth { surface } => {
            digester.value(b'c').value(*surface);
        }
        Paint::CelTextured { surface, texture } => {
            write_digest(digester.value(b'i').value(*surface), texture.digest());
        }
        Paint::Texture {
            texture,
            shape,
            tint,
        } => {
            write_digest(digester.value(b't'), texture.digest());
            digester.value(*tint).value(*shape as u8);
        }
        Paint::Layer {
            index: _,
            opacity,
            filter,
        } => {
            write_filter(digester.value(b'l').value(*opacity), *filter);
        }
        Paint::Card {
            index: _,
            placement,
        } => {
            digester
                .value(b'k')
                .value(placement.origin_px)
                .value(placement.texels_per_px);
        }
        Paint::DepthNormals => {
            digester.value(b'u');
        }
        Paint::ScreenLightSearch {
            depth_normals: _,
            occlusion,
            bounce,
        } => {
            let bounce = bounce.map(|(settings, _)| settings).unwrap_or_default();
            digester.value(b'e').value([*occlusion, bounce]);
        }
        Paint::ScreenLightBlur { .. } => {
            digester.value(b'm');
        }
    }
}
