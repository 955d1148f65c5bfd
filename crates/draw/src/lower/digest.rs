//! Digests of the parts of a layer, by which a back end can tell which parts of its picture have changed.

use super::{Batch, Layer, Lighting, Paint, State};
use crate::digest::{add_baked, add_filter, add_lighting, add_post};
use reelwright_util::{Digest, Digester};

impl Layer {
    /// Covers what all of its batches share.
    pub fn ground_digest(&self) -> Digest {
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
            add_lighting(&mut digester, camera, lights, look);
        }
        digester.finish()
    }

    /// Covers its picture after `post`.
    pub fn finished_digest(&self) -> Digest {
        let mut digester = Digester::default();
        digester.value(self.digest.0);
        self.post
            .iter()
            .for_each(|post| add_post(&mut digester, post));
        digester.finish()
    }
}

impl Batch {
    /// Adds how it is drawn: all but its polygons, and the layers that it reads.
    pub fn add_to(&self, sum: &mut Digester) {
        let State {
            blend,
            depth_test,
            depth_write,
            clip_level,
            clip,
        } = self.state;
        sum.value([
            blend as u8,
            depth_test.into(),
            depth_write.into(),
            clip_level,
            clip as u8,
        ]);
        sum.value([self.baked.is_some(), self.gathered.is_some()]);
        self.baked
            .iter()
            .for_each(|baked| _ = add_baked(sum, &baked.0).value(baked.1));
        match &self.paint {
            Paint::Surveyed => sum.value(b'u'),
            Paint::Searched {
                survey: _,
                occlusion,
                bounce,
            } => sum.value(b'e').value([
                *occlusion,
                bounce.map(|(reach, _)| reach).unwrap_or_default(),
            ]),
            Paint::Smoothed { .. } => sum.value(b'm'),
            Paint::Solid(color) => sum.value(b's').value(*color),
            Paint::VertexColor => sum.value(b'v'),
            Paint::CelFlat { surface, normal } => sum.value(b'f').value(*surface).value(*normal),
            Paint::CelPrinted {
                surface,
                normal,
                texture,
            } => sum
                .value(b'p')
                .value(*surface)
                .value(*normal)
                .value(texture.digest().0),
            Paint::CelSkinned { surface, texture } => {
                sum.value(b'i').value(*surface).value(texture.digest().0)
            }
            Paint::CelSmooth { surface } => sum.value(b'c').value(*surface),
            Paint::Texture {
                texture,
                shape,
                tint,
            } => sum
                .value(b't')
                .value(texture.digest().0)
                .value(*tint)
                .value(*shape as u8),
            Paint::Layer {
                index: _,
                opacity,
                filter,
            } => add_filter(sum.value(b'l').value(*opacity), *filter),
            Paint::Card {
                index: _,
                placement,
            } => sum
                .value(b'k')
                .value(placement.origin_px)
                .value(placement.texels_per_px),
        };
    }
}
