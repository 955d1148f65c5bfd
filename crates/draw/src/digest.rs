//! The digest (content hash) of a frame. Frames with equal digests make equal pictures, so only one
//! is drawn.
//!
//! Three habits keep that true:
//!
//! - Structs are destructured in full, so that a new field cannot be left out by accident. Ids are
//!   left out on purpose, since they change no pixel.
//! - Each enum variant starts with a tag byte, and each list with its length, so that different
//!   values cannot give the same run of bytes.
//! - A target that is read counts as the digest of what was drawn on it, and not as its name.

use crate::art::{Art, Brush, Filter, Group, Node};
use crate::camera::Camera;
use crate::frame::{Depth, Frame, Grain, Item, Material, Pass, Post, TargetName, View};
use crate::indirect::{BakedLight, Indirect, ScreenLight};
use crate::light::{CelLook, Lights};
use crate::path::Path;
use reelwright_util::{Digest, Digester};
use std::collections::BTreeMap;

/// Stands for a texture that is absent, or a target that has not been drawn.
pub(crate) const NO_DIGEST: Digest = Digest([0; 32]);

impl Frame {
    /// A digest of all that decides the picture. It is cheap, since meshes and textures carry their
    /// own digests.
    pub fn digest(&self) -> Digest {
        let mut digester = Digester::default();
        for Digest(bytes) in self.pass_digests() {
            digester.value(bytes);
        }
        digester.finish()
    }

    /// For each pass, a digest of the picture that it leaves on its target.
    pub(crate) fn pass_digests(&self) -> impl Iterator<Item = Digest> {
        let mut targets = BTreeMap::new();
        self.passes.iter().map(move |pass| {
            let hasher = PassHasher {
                digester: Digester::default(),
                targets: &targets,
            };
            let digest = hasher.digest_of(pass);
            targets.insert(pass.target(), digest);
            digest
        })
    }
}

/// Computes the digest of one pass.
struct PassHasher<'a> {
    digester: Digester,
    /// The digest of what the earlier passes left on each target.
    targets: &'a BTreeMap<TargetName, Digest>,
}

impl PassHasher<'_> {
    fn digest_of(mut self, pass: &Pass) -> Digest {
        match pass {
            Pass::Art { art, .. } => self.tag(b'a').art(art),
            Pass::View { view, .. } => self.tag(b'v').view(view),
            Pass::DepthNormals { view, .. } => self.tag(b's').view(view),
            Pass::ScreenLight { screen_light, .. } => self.tag(b'g').screen_light(screen_light),
            Pass::Post { target, post } => {
                self.tag(b'p').target(*target);
                write_post(&mut self.digester, post);
            }
        }
        self.digester.finish()
    }

    fn tag(&mut self, tag: u8) -> &mut Self {
        self.digester.value(tag);
        self
    }

    fn target(&mut self, name: TargetName) {
        let digest = self.targets.get(&name).unwrap_or(&NO_DIGEST);
        write_digest(&mut self.digester, *digest);
    }

    fn screen_light(&mut self, screen_light: &ScreenLight) {
        let ScreenLight {
            camera,
            depth_normals,
            occlusion,
            bounce,
        } = *screen_light;
        self.target(depth_normals);
        self.digester.value(occlusion);
        camera.write_digest(&mut self.digester);
        if let Some((settings, source)) = bounce {
            self.target(source);
            self.digester.value(settings);
        }
    }

    fn view(&mut self, view: &View) {
        let View {
            camera,
            background,
            lights,
            look,
            items,
        } = view;
        write_lighting(&mut self.digester, camera, lights, look);
        self.digester.value(*background).value(items.len() as u64);
        for item in items {
            self.item(item);
        }
    }

    fn item(&mut self, item: &Item) {
        let Item {
            id: _,
            mesh,
            world_from_mesh,
            material,
            blend,
            depth,
            two_sided,
            indirect,
        } = item;
        let Depth {
            test,
            write,
            layer,
            bias_scale,
        } = *depth;

        self.digester.value(indirect.is_some());
        if let Some(indirect) = indirect {
            self.indirect(indirect);
        }
        write_digest(&mut self.digester, mesh.digest());
        self.digester
            .value(world_from_mesh.to_cols_array())
            .value(bias_scale)
            .value([
                *blend as u8,
                test.into(),
                write.into(),
                layer,
                u8::from(*two_sided),
            ]);
        self.material(material);
    }

    fn indirect(&mut self, indirect: &Indirect) {
        let Indirect {
            lightmap,
            screen_light,
        } = indirect;
        self.digester
            .value([lightmap.is_some(), screen_light.is_some()]);
        if let Some((baked_light, charts)) = lightmap {
            write_baked_light(&mut self.digester, baked_light);
            self.digester.list(charts);
        }
        for &target in screen_light.iter().flatten() {
            self.target(target);
        }
    }

    fn material(&mut self, material: &Material) {
        let digester = &mut self.digester;
        match material {
            Material::Cel(surface) => {
                digester.value(b'c').value(*surface);
            }
            Material::Unlit(color) => {
                digester.value(b'u').value(*color);
            }
            Material::VertexColors => {
                digester.value(b'v');
            }
            Material::UnlitTextured(texture) | Material::Splats(texture) => {
                write_digest(digester.value(b't'), texture.digest());
            }
            Material::Decal { surface, texture } => {
                write_digest(digester.value(b'p').value(*surface), texture.digest());
            }
            Material::Textured { surface, texture } => {
                write_digest(digester.value(b's').value(*surface), texture.digest());
            }
            Material::Ink {
                color,
                width_px,
                thins_from_m,
            } => {
                digester
                    .value(b'i')
                    .value(*color)
                    .value([*width_px, *thins_from_m]);
            }
            Material::Card { target, placement } => {
                self.tag(b'k').target(*target);
                self.digester
                    .value(placement.origin_px)
                    .value(placement.texels_per_px);
            }
        }
    }

    fn art(&mut self, art: &Art) {
        let Art {
            size,
            target_from_art,
            px_per_unit,
            root,
        } = art;
        self.digester
            .value([size.width, size.height])
            .value(*target_from_art)
            .value(*px_per_unit);
        self.group(root);
    }

    fn group(&mut self, group: &Group) {
        let Group {
            id: _,
            parent_from_group,
            opacity,
            blend,
            clip,
            clip_rule,
            nodes,
        } = group;
        self.digester
            .value(parent_from_group.to_cols_array())
            .value(*opacity)
            .value(*blend as u8)
            .value(clip.is_some());
        if let Some(path) = clip {
            self.digester.value(*clip_rule as u8);
            write_path(&mut self.digester, path);
        }

        self.digester.value(nodes.len() as u64);
        for node in nodes {
            self.node(node);
        }
    }

    fn node(&mut self, node: &Node) {
        let digester = &mut self.digester;
        match node {
            Node::Group(group) => self.tag(b'g').group(group),
            Node::Fill { path, rule, brush } => {
                digester.value(b'f').value(*rule as u8);
                write_path(digester, path);
                write_brush(digester, brush);
            }
            Node::Stroke {
                path,
                width_px,
                color,
            } => {
                digester.value(b's').value(*width_px).value(color.0);
                write_path(digester, path);
            }
            Node::Image { texture, tint } => {
                write_digest(digester.value(b'i'), texture.digest());
                digester.value(tint.0);
            }
            Node::Target {
                name,
                opacity,
                blend,
                filter,
            } => {
                self.tag(b't').target(*name);
                self.digester.value(*opacity).value(*blend as u8);
                write_filter(&mut self.digester, *filter);
            }
        }
    }
}

/// Adds the digest of a part, such as a mesh or a texture, to that of the whole.
pub(crate) fn write_digest(digester: &mut Digester, Digest(bytes): Digest) {
    digester.value(bytes);
}

pub(crate) fn write_lighting(
    digester: &mut Digester,
    camera: &Camera,
    lights: &Lights,
    look: &CelLook,
) {
    camera.write_digest(digester);
    lights.write_digest(digester);
    digester.value(*look);
}

pub(crate) fn write_baked_light(digester: &mut Digester, baked_light: &BakedLight) {
    let BakedLight {
        atlas,
        steps,
        includes_direct,
    } = baked_light;
    write_digest(digester.value(b'b'), atlas.digest());
    digester.value(*steps).value(*includes_direct);
}

pub(crate) fn write_filter(digester: &mut Digester, filter: Filter) {
    match filter {
        Filter::None => digester.value(b'n'),
        Filter::HorizontalBlur {
            first_px,
            step_px,
            taps,
        } => digester.value(b's').value([first_px, step_px, taps.into()]),
        Filter::ChromaticAberration { spread } => digester.value(b'f').value(spread),
    };
}

pub(crate) fn write_post(digester: &mut Digester, post: &Post) {
    let Post {
        grade,
        vignette,
        grain,
    } = post;
    write_digest(
        digester,
        grade.as_ref().map_or(NO_DIGEST, |table| table.digest()),
    );
    digester.value(*vignette).value(grain.is_some());
    if let Some(Grain {
        amount,
        cell_shift,
        seed,
    }) = *grain
    {
        digester.value(amount).value(cell_shift).value(seed.0);
    }
}

fn write_brush(digester: &mut Digester, brush: &Brush) {
    match brush {
        Brush::Solid(color) => {
            digester.value(b's').value(color.0);
        }
        Brush::Gradient {
            shape,
            from,
            to,
            stops,
        } => {
            digester
                .value(b'g')
                .value(*shape as u8)
                .value([*from, *to])
                .value(stops.len() as u64);
            for (offset, color) in stops {
                digester.value(*offset).value(color.0);
            }
        }
    }
}

fn write_path(digester: &mut Digester, path: &Path) {
    digester.value(path.contours.len() as u64);
    for contour in &path.contours {
        digester.value(contour.closed).list(&contour.knots);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::ItemId;
    use glam::Vec2;
    use reelwright_util::{SizePx, Srgba};

    /// A frame that draws a disc on `target`, and then copies that target to the output.
    fn copied_disc(id: &str, target: TargetName, color: Srgba) -> Frame {
        let pass = |target, node| Pass::Art {
            target,
            art: Art::in_pixels(ItemId::named(id), SizePx::new(8, 8), vec![node]),
        };
        let disc = Node::fill(Path::circle(Vec2::ZERO, 4.0), color);
        Frame {
            passes: vec![
                pass(target, disc),
                pass(TargetName::Page, Node::target(target)),
            ],
        }
    }

    #[test]
    fn ids_and_target_names_do_not_count() {
        let a = copied_disc("a", TargetName::Stage, Srgba::WHITE);
        let b = copied_disc("b", TargetName::Overlays, Srgba::WHITE);
        assert_eq!(a.digest(), b.digest());
    }

    #[test]
    fn a_pass_changes_with_the_targets_that_it_reads() {
        let white = copied_disc("a", TargetName::Stage, Srgba::WHITE);
        let black = copied_disc("a", TargetName::Stage, Srgba::BLACK);
        assert_ne!(white.pass_digests().last(), black.pass_digests().last());
    }
}
