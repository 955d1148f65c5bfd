//! The digest of a frame. Frames with equal digests make equal pictures.

use crate::art::{Art, Brush, Filter, Group, Node};
use crate::indirect::{Baked, Gather, Indirect};
use crate::{Camera, CelLook, Frame, Item, Lights, Material, Pass, Path, Post, TargetName, View};
use reelwright_util::{Digest, Digester};
use std::collections::BTreeMap;

impl Frame {
    /// Covers all that decides the picture. It is cheap, since meshes and textures carry their own.
    pub fn digest(&self) -> Digest {
        let mut digester = Digester::default();
        self.pass_digests()
            .for_each(|digest| _ = digester.value(digest.0));
        digester.finish()
    }

    /// For each pass, a digest of the picture that it leaves on its target. That covers the targets that it reads.
    pub(crate) fn pass_digests(&self) -> impl Iterator<Item = Digest> {
        let mut drawn = Drawn::new();
        self.passes.iter().map(move |pass| {
            let mut digester = Digester::default();
            let (Pass::Art { target, .. }
            | Pass::View { target, .. }
            | Pass::Survey { target, .. }
            | Pass::Gather { target, .. }
            | Pass::Post { target, .. }) = *pass;
            match pass {
                Pass::Art { art, .. } => add_art(digester.value(b'a'), art, &drawn),
                Pass::View { view, .. } => add_view(digester.value(b'v'), view, &drawn),
                Pass::Survey { view, .. } => add_view(digester.value(b's'), view, &drawn),
                Pass::Gather { gather, .. } => add_gather(digester.value(b'g'), gather, &drawn),
                Pass::Post { post, .. } => {
                    add_post(add_target(digester.value(b'p'), target, &drawn), post)
                }
            }
            let digest = digester.finish();
            drawn.insert(target, digest);
            digest
        })
    }
}

/// The digest of what is on each target so far.
type Drawn = BTreeMap<TargetName, Digest>;

// Each struct is taken apart in full, so that a new field cannot be left out of the digest by accident.

fn add_target<'a>(sum: &'a mut Digester, target: TargetName, drawn: &Drawn) -> &'a mut Digester {
    sum.value(drawn.get(&target).map_or([0; 32], |digest| digest.0))
}

pub(crate) fn add_filter(sum: &mut Digester, filter: Filter) -> &mut Digester {
    match filter {
        Filter::None => sum.value(b'n'),
        Filter::Sweep {
            first_px,
            step_px,
            taps,
        } => sum.value(b's').value([first_px, step_px, taps.into()]),
        Filter::Fringe { spread } => sum.value(b'f').value(spread),
    }
}

pub(crate) fn add_post(
    sum: &mut Digester,
    Post {
        grade,
        vignette,
        grain,
    }: &Post,
) {
    sum.value(grade.as_ref().map_or([0; 32], |table| table.digest().0));
    sum.value(*vignette).value(grain.is_some());
    if let Some(crate::frame::Grain {
        amount,
        cell_shift,
        seed,
    }) = grain
    {
        sum.value(*amount).value(*cell_shift).value(seed.0);
    }
}

impl Camera {
    /// Adds every field to a digest.
    pub fn write_digest(&self, digester: &mut Digester) {
        let Camera {
            position_m,
            right,
            up,
            forward,
            focal_px,
            size,
            shift_px,
        } = *self;
        digester
            .value([position_m, right, up, forward])
            .value(focal_px)
            .value(shift_px)
            .value([size.width, size.height]);
    }
}

impl Lights {
    /// Adds every field to a digest.
    pub fn write_digest(&self, digester: &mut Digester) {
        let Lights {
            key,
            fill,
            rim,
            ambient,
            practicals,
        } = self;
        digester
            .value([*key, *fill, *rim])
            .value(*ambient)
            .list(practicals);
    }
}

fn add_gather(
    sum: &mut Digester,
    Gather {
        camera,
        survey,
        occlusion,
        bounce,
    }: &Gather,
    drawn: &Drawn,
) {
    camera.write_digest(add_target(sum, *survey, drawn).value(*occlusion));
    bounce
        .iter()
        .for_each(|(reach, lit)| _ = add_target(sum, *lit, drawn).value(*reach));
}

pub(crate) fn add_baked<'a>(
    sum: &'a mut Digester,
    Baked {
        atlas,
        steps,
        is_whole,
    }: &Baked,
) -> &'a mut Digester {
    sum.value(b'b')
        .value(atlas.digest().0)
        .value(*steps)
        .value(*is_whole)
}

pub(crate) fn add_lighting(sum: &mut Digester, camera: &Camera, lights: &Lights, look: &CelLook) {
    camera.write_digest(sum);
    lights.write_digest(sum);
    sum.value(*look);
}

fn add_view(
    sum: &mut Digester,
    View {
        camera,
        background,
        lights,
        look,
        items,
    }: &View,
    drawn: &Drawn,
) {
    add_lighting(sum, camera, lights, look);
    sum.value(*background).value(items.len() as u64);
    for Item {
        id: _,
        mesh,
        world_from_mesh,
        material,
        blend,
        depth,
        two_sided,
        indirect,
    } in items
    {
        sum.value(indirect.is_some());
        if let Some(Indirect { baked, gathered }) = indirect.as_deref() {
            sum.value([baked.is_some(), gathered.is_some()]);
            baked
                .iter()
                .for_each(|(baked, charts)| _ = add_baked(sum, baked).list(charts));
            gathered
                .iter()
                .flatten()
                .for_each(|target| _ = add_target(sum, *target, drawn));
        }
        let crate::Depth {
            test,
            write,
            layer,
            pull,
        } = *depth;
        sum.value(mesh.digest().0)
            .value(world_from_mesh.to_cols_array())
            .value(pull);
        sum.value([
            *blend as u8,
            test.into(),
            write.into(),
            layer,
            u8::from(*two_sided),
        ]);
        match material {
            Material::Cel(surface) => sum.value(b'c').value(*surface),
            Material::Unlit(color) => sum.value(b'u').value(*color),
            Material::VertexColors => sum.value(b'v'),
            Material::Textured(texture) | Material::Splats(texture) => {
                sum.value(b't').value(texture.digest().0)
            }
            Material::Printed { surface, texture } => {
                sum.value(b'p').value(*surface).value(texture.digest().0)
            }
            Material::Skinned { surface, texture } => {
                sum.value(b's').value(*surface).value(texture.digest().0)
            }
            Material::Ink {
                color,
                width_px,
                thins_from_m,
            } => sum
                .value(b'i')
                .value(*color)
                .value([*width_px, *thins_from_m]),
            Material::Card { target, placement } => add_target(sum.value(b'k'), *target, drawn)
                .value(placement.origin_px)
                .value(placement.texels_per_px),
        };
    }
}

fn add_art(
    sum: &mut Digester,
    Art {
        size,
        target_from_art,
        px_per_unit,
        root,
    }: &Art,
    drawn: &Drawn,
) {
    sum.value([size.width, size.height])
        .value(*target_from_art)
        .value(*px_per_unit);
    add_group(sum, root, drawn);
}

fn add_group(
    sum: &mut Digester,
    Group {
        id: _,
        parent_from_group,
        opacity,
        blend,
        clip,
        nodes,
    }: &Group,
    drawn: &Drawn,
) {
    sum.value(parent_from_group.to_cols_array())
        .value(*opacity)
        .value(*blend as u8)
        .value(clip.is_some());
    if let Some(path) = clip {
        add_path(sum, path);
    }
    sum.value(nodes.len() as u64);
    for node in nodes {
        match node {
            Node::Group(group) => add_group(sum.value(b'g'), group, drawn),
            Node::Fill { path, rule, brush } => {
                add_path(sum.value(b'f').value(*rule as u8), path);
                add_brush(sum, brush);
            }
            Node::Stroke {
                path,
                width_px,
                color,
            } => add_path(sum.value(b's').value(*width_px).value(color.0), path),
            Node::Image { texture, tint } => {
                _ = sum.value(b'i').value(texture.digest().0).value(tint.0)
            }
            Node::Target {
                name,
                opacity,
                blend,
                filter,
            } => {
                add_filter(
                    add_target(sum.value(b't'), *name, drawn)
                        .value(*opacity)
                        .value(*blend as u8),
                    *filter,
                );
            }
        }
    }
}

fn add_brush(sum: &mut Digester, brush: &Brush) {
    match brush {
        Brush::Solid(color) => _ = sum.value(b's').value(color.0),
        Brush::Gradient {
            shape,
            from,
            to,
            stops,
        } => {
            sum.value(b'g')
                .value(*shape as u8)
                .value([*from, *to])
                .value(stops.len() as u64);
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
