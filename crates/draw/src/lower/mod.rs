//! Lowers a [`Frame`] to convex polygons on the pixel grid.
//!
//! Projection, culling, clipping, snapping, depth bias, ink and tessellation happen here, once, for both back ends.
//! They start from the same integer corners, so they cover the same samples.

mod art;
mod digest;
mod faces;
mod ink;
mod plane;
mod polygon;
mod screen;
mod sink;
mod stroke;

pub use plane::{Plane, PlaneFit};
pub use polygon::{triangles, turn, zigzag};

use crate::art::{Art, Filter, GradientShape};
use crate::frame::Placement;
use crate::indirect::{Baked, Chart, Gather, Reach};
use crate::{
    Blend, Camera, CelLook, CelSurface, Depth, Frame, Item, Lights, Material, Pass, Post,
    TargetName, Texture, View,
};
use glam::{IVec2, Vec2, Vec3, Vec4};
use reelwright_util::{Digest, Digester, PremulRgba, SizePx};
use sink::Sink;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// Corners are snapped to this many steps a pixel, as graphics hardware snaps them.
pub const SUBPIXELS: i32 = 256;

/// Where in a pixel the first of its samples is. A survey keeps that one alone, since distances must not be averaged.
pub const SURVEY_SAMPLE_PX: Vec2 = Vec2::new(0.375, 0.125);

/// One picture to draw at four samples a pixel. The last layer is the frame; the others are read by later ones.
#[derive(Debug)]
pub struct Layer {
    pub size: SizePx,
    pub background: PremulRgba,
    /// What cel paints are lit by. Only a view has it, and only a view uses depth. Only art uses clips.
    pub lighting: Option<Lighting>,
    pub is_survey: bool,
    /// Those of every polygon in turn. They lie within the layer.
    pub corners: Vec<Corner>,
    /// How many of them each polygon has.
    corner_counts: Vec<u32>,
    pub batches: Vec<Batch>,
    pub post: Option<Post>,
    /// The target that it is, unless it is only a group within one.
    pub name: Option<TargetName>,
    /// Covers all that decides its picture before `post`.
    pub digest: Digest,
}

impl Layer {
    /// A batch's corners, and how many of them each of its polygons has.
    pub fn geometry(&self, batch: &Batch) -> (&[Corner], &[u32]) {
        (
            &self.corners[batch.corners.clone()],
            &self.corner_counts[batch.polygons.clone()],
        )
    }

    /// A batch's polygons, of either winding. Each was convex until it was snapped, and stands for its [`triangles`].
    pub fn polygons(&self, batch: &Batch) -> impl Iterator<Item = &[Corner]> {
        let (mut corners, counts) = self.geometry(batch);
        counts
            .iter()
            .filter_map(move |&count| corners.split_off(..count as usize))
    }
}

/// The inputs of cel shading that a whole layer shares.
#[derive(Debug)]
pub struct Lighting {
    pub camera: Camera,
    pub lights: Lights,
    pub look: CelLook,
}

/// A polygon's corner. Every value is interpolated linearly across the screen.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Corner {
    /// In steps of one [`SUBPIXELS`]th of a pixel.
    pub position: IVec2,
    /// 0 is infinitely far. A sample passes the depth test when it is at least as near as the one stored.
    pub depth: f32,
    /// One over the distance along the line of sight.
    pub inverse_w: f32,
    /// The paint's own value, times `inverse_w`.
    pub varying: Vec4,
}

/// A run of polygons drawn alike.
#[derive(Debug)]
pub struct Batch {
    pub paint: Paint,
    pub state: State,
    /// A cel paint's lightmap, and its place in that.
    pub baked: Option<Arc<(Baked, Chart)>>,
    /// The earlier layers that are a cel paint's survey, and what was gathered from that.
    pub gathered: Option<[u32; 2]>,
    corners: Range<usize>,
    polygons: Range<usize>,
}

impl Batch {
    /// The earlier layers that it reads.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        let own = match self.paint {
            Paint::Layer { index, .. } | Paint::Card { index, .. } => [Some(index), None],
            Paint::Searched { survey, bounce, .. } => [Some(survey), bounce.map(|(_, lit)| lit)],
            Paint::Smoothed { survey, searched } => [Some(survey), Some(searched)],
            _ => [None; 2],
        };
        own.into_iter().flatten().chain(
            self.gathered
                .into_iter()
                .flatten()
                .map(|index| index as usize),
        )
    }
}

/// How a batch meets what is already drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    pub blend: Blend,
    pub depth_test: bool,
    pub depth_write: bool,
    /// Only samples that are inside exactly this many clips are touched.
    pub clip_level: u8,
    pub clip: ClipStep,
}

impl State {
    fn new(blend: Blend, depth: Depth, clip_level: u8) -> State {
        State {
            blend,
            depth_test: depth.test,
            depth_write: depth.write,
            clip_level,
            clip: ClipStep::Draw,
        }
    }
}

/// What a batch does to the samples that it touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClipStep {
    /// Colours them.
    Draw,
    /// Raises their clip level by one.
    Enter,
    /// Lowers their clip level by one.
    Leave,
}

/// Where a batch's colour comes from. It is worked out once a pixel, at the pixel's centre.
#[derive(Clone, Debug)]
pub enum Paint {
    Solid(PremulRgba),
    /// The varying is a premultiplied colour.
    VertexColor,
    /// A flat face with this world normal.
    CelFlat {
        surface: CelSurface,
        normal: Vec3,
    },
    /// The same, times a texture. The varying is `(u, v)`.
    CelPrinted {
        surface: CelSurface,
        normal: Vec3,
        texture: Arc<Texture>,
    },
    /// The varying is a world normal.
    CelSmooth {
        surface: CelSurface,
    },
    /// The same with no sheen, times a texture. The varying is `(u, v)` and then a [`Camera::packed_normal`].
    CelSkinned {
        surface: CelSurface,
        texture: Arc<Texture>,
    },
    /// The varying is `(u·q, v·q, q)`, and the texture is read bilinearly. A radial one is read at `length(u, v)`.
    Texture {
        texture: Arc<Texture>,
        shape: GradientShape,
        tint: PremulRgba,
    },
    /// An earlier layer, pixel for pixel, times `opacity`.
    Layer {
        index: usize,
        opacity: f32,
        filter: Filter,
    },
    /// An earlier layer whose alpha gives the number of samples covered, and whose colour is made opaque.
    Card {
        index: usize,
        placement: Placement,
    },
    /// No colour, but the distance and the normal in one word. The varying is a world normal.
    Surveyed,
    /// Bounce, with occlusion in place of alpha, from a few texels round each one of a survey. Neighbours try different ones.
    Searched {
        survey: usize,
        occlusion: Reach,
        bounce: Option<(Reach, usize)>,
    },
    /// That, averaged over the neighbours which are on the same surface.
    Smoothed {
        survey: usize,
        searched: usize,
    },
}

/// The layers that draw `frame`, in order. If `is_held` says that a back end still has the picture of a target with
/// some digest, that layer is left with nothing in it.
pub fn lower(frame: &Frame, is_held: impl Fn(TargetName, Digest) -> bool) -> Vec<Layer> {
    let mut layers: Vec<Layer> = Vec::new();
    let mut drawn = BTreeMap::new();
    for (pass, digest) in frame.passes.iter().zip(frame.pass_digests()) {
        let first_new = layers.len();
        let is_held = |target| !drawn.contains_key(&target) && is_held(target, digest);
        let (target, layer) = match *pass {
            Pass::Art {
                target,
                art: Art { size, .. },
            }
            | Pass::View {
                target,
                view:
                    View {
                        camera: Camera { size, .. },
                        ..
                    },
            }
            | Pass::Survey {
                target,
                view:
                    View {
                        camera: Camera { size, .. },
                        ..
                    },
            }
            | Pass::Gather {
                target,
                gather:
                    Gather {
                        camera: Camera { size, .. },
                        ..
                    },
            } if is_held(target) => (target, Sink::new(size).finish(PremulRgba::CLEAR, None)),
            Pass::Art { target, ref art } => (target, art::lower(art, &drawn, &mut layers)),
            Pass::View { target, ref view } => (target, lower_view(view, &drawn)),
            Pass::Survey { target, ref view } => (target, screen::survey(view)),
            Pass::Gather { target, ref gather } => {
                match screen::gather(gather, &drawn, &mut layers) {
                    Some(layer) => (target, layer),
                    None => continue,
                }
            }
            Pass::Post { target, ref post } => {
                if let Some(&index) = drawn.get(&target) {
                    layers[index].post = Some(post.clone());
                }
                continue;
            }
        };
        for (number, group) in (0u32..).zip(&mut layers[first_new..]) {
            let mut digester = Digester::default();
            digester.value(digest.0).value(number);
            group.digest = digester.finish();
        }
        drawn.insert(target, layers.len());
        layers.push(Layer {
            name: Some(target),
            digest,
            ..layer
        });
    }
    layers
}

fn lower_view(view: &View, drawn: &BTreeMap<TargetName, usize>) -> Layer {
    let mut sink = Sink::new(view.camera.size);
    view.items
        .iter()
        .for_each(|item| lower_item(item, view, drawn, &mut sink));
    let lighting = Lighting {
        camera: view.camera,
        lights: view.lights.clone(),
        look: view.look,
    };
    sink.finish(view.background, Some(lighting))
}

/// The polygons of one of a view's items. Any target that it reads is taken to have been drawn.
pub fn item_alone(item: &Item, view: &View) -> Layer {
    let (mut sink, mut drawn) = (Sink::new(view.camera.size), BTreeMap::new());
    if let Material::Card { target, .. } = item.material {
        drawn.insert(target, 0);
    }
    lower_item(item, view, &drawn, &mut sink);
    sink.finish(PremulRgba::CLEAR, None)
}

fn lower_item(
    item: &Item,
    View { camera, look, .. }: &View,
    drawn: &BTreeMap<TargetName, usize>,
    sink: &mut Sink,
) {
    let margin_px = if let Material::Ink { width_px, .. } = item.material {
        width_px + 1.0
    } else {
        1.0
    };
    match item.material {
        _ if !camera.may_show(&item.mesh, item.world_from_mesh, margin_px) => {}
        Material::Ink {
            color,
            width_px,
            thins_from_m,
        } => {
            let hazy = Paint::CelFlat {
                surface: CelSurface::unlit(color.straight()),
                normal: Vec3::Z,
            };
            let paint = if look.haze_per_m > 0.0 {
                hazy
            } else {
                Paint::Solid(color)
            };
            ink::lower(item, paint, width_px, thins_from_m, camera, sink);
        }
        _ => faces::lower(item, camera, drawn, sink),
    }
}
