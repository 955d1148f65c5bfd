//! The digest of a frame. Frames with equal digests make equal pictures.

use crate::art::{Art, Brush, Filter, Group, Node};
use crate::{Frame, Item, Material, Pass, Path, Post, TargetName, View};
use reelwright_util::{Digest, Digester};

impl Frame {
    /// Covers all that decides the picture. It is cheap, since meshes and textures carry their own.
    pub fn digest(&self) -> Digest {
        let mut digester = Digester::default();
        let sum = &mut digester;
        for pass in &self.passes {
            match pass {
                Pass::Art { target, art } => add_art(add_target(sum.value(b'a'), *target), art),
                Pass::View { target, view } => add_view(add_target(sum.value(b'v'), *target), view),
                Pass::Post { target, post } => add_post(add_target(sum.value(b'p'), *target), post),
            }
        }
        digester.finish()
    }
}

// Each struct is taken apart in full, so that a new field cannot be left out of the digest by accident.

fn add_target(sum: &mut Digester, target: TargetName) -> &mut Digester {
    match target {
        TargetName::Stage => sum.value(b's'),
        TargetName::LeavingStage => sum.value(b'l'),
        TargetName::Transition => sum.value(b't'),
        TargetName::Fringes => sum.value(b'f'),
        TargetName::FadeIn => sum.value(b'i'),
        TargetName::FadeOut => sum.value(b'o'),
        TargetName::Page => sum.value(b'p'),
        TargetName::Card(id) => sum.value(b'c').value(id.0),
    }
}

fn add_post(sum: &mut Digester, Post { grade, vignette, grain }: &Post) {
    sum.value(grade.as_ref().map_or([0; 32], |table| table.digest().0));
    sum.value(*vignette).value(grain.is_some());
    if let Some(crate::frame::Grain { amount, cell_shift, seed }) = grain {
        sum.value(*amount).value(*cell_shift).value(seed.0);
    }
}

fn add_view(sum: &mut Digester, View { camera, background, lights, look, items }: &View) {
    let crate::Camera { position_m, right, up, forward, focal_px, size, shift_px } = *camera;
    sum.value([position_m, right, up, forward]).value(focal_px).value(shift_px).value([size.width, size.height]);
    let crate::Lights { key, fill, rim, ambient, practicals } = lights;
    sum.value([*key, *fill, *rim]).value(*ambient).list(practicals).value(*look).value(*background);
    sum.value(items.len() as u64);
    for Item { id: _, mesh, world_from_mesh, material, blend, depth, two_sided } in items {
        let crate::Depth { test, write, layer, pull } = *depth;
        sum.value(mesh.digest().0).value(world_from_mesh.to_cols_array()).value(pull);
        sum.value([*blend as u8, test.into(), write.into(), layer, u8::from(*two_sided)]);
        match material {
            Material::Cel(surface) => sum.value(b'c').value(*surface),
            Material::Unlit(color) => sum.value(b'u').value(*color),
            Material::VertexColors => sum.value(b'v'),
            Material::Textured(texture) => sum.value(b't').value(texture.digest().0),
            Material::Printed { surface, texture } => sum.value(b'p').value(*surface).value(texture.digest().0),
            Material::Ink { color, width_px, thins_from_m } => {
                sum.value(b'i').value(*color).value([*width_px, *thins_from_m])
            }
            Material::Card { target, placement } => {
                add_target(sum.value(b'k'), *target).value(placement.origin_px).value(placement.texels_per_px)
            }
        };
    }
}

fn add_art(sum: &mut Digester, Art { size, target_from_art, px_per_unit, root }: &Art) {
    sum.value([size.width, size.height]).value(*target_from_art).value(*px_per_unit);
    add_group(sum, root);
}

fn add_group(sum: &mut Digester, Group { id: _, parent_from_group, opacity, blend, clip, nodes }: &Group) {
    sum.value(parent_from_group.to_cols_array()).value(*opacity).value(*blend as u8).value(clip.is_some());
    if let Some(path) = clip {
        add_path(sum, path);
    }
    sum.value(nodes.len() as u64);
    for node in nodes {
        match node {
            Node::Group(group) => add_group(sum.value(b'g'), group),
            Node::Fill { path, rule, brush } => {
                add_path(sum.value(b'f').value(*rule as u8), path);
                add_brush(sum, brush);
            }
            Node::Stroke { path, width_px, color } => add_path(sum.value(b's').value(*width_px).value(color.0), path),
            Node::Image(texture) => _ = sum.value(b'i').value(texture.digest().0),
            Node::Target { name, opacity, blend, filter } => {
                add_target(sum.value(b't'), *name).value(*opacity).value(*blend as u8);
                match *filter {
                    Filter::None => sum.value(b'n'),
                    Filter::Sweep { first_px, step_px, taps } => {
                        sum.value(b's').value([first_px, step_px, taps.into()])
                    }
                    Filter::Fringe { spread } => sum.value(b'f').value(spread),
                };
            }
        }
    }
}

fn add_brush(sum: &mut Digester, brush: &Brush) {
    match brush {
        Brush::Solid(color) => _ = sum.value(b's').value(color.0),
        Brush::Gradient { shape, from, to, stops } => {
            sum.value(b'g').value(*shape as u8).value([*from, *to]).value(stops.len() as u64);
            for (share, color) in stops {
                sum.value(*share).value(color.0);
            }
        }
    }
}

fn add_path(sum: &mut Digester, path: &Path) {
    sum.value(path.contours.len() as u64);
    for contour in &path.contours {
        sum.value(contour.closed).list(&contour.knots);
    }
}
