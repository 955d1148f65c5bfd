//! Cuts lit faces along the edges of their bands and pools, and lays textures and lightmaps on them.

use super::Tolerance;
use super::depth::{Polygon, bounds, is_sliver, part};
use super::mark::{Mark, Paint, UvMesh};
use super::outline::{merged, tidied};
use super::picture::{BakedFace, Source};
use super::view::Patch;
use glam::{DVec2, Vec2, Vec3, Vec4Swizzles};
use reelwright_draw::lower::Paint as Lowered;
use reelwright_draw::{Blend, CelSurface, Item, Material, Path, Region, Texture, View};
use reelwright_style::bands::{Bands, Tone};
use reelwright_style::{cel, coat};
use reelwright_util::color::luminance;
use reelwright_util::polygon::{clip_into, convex_hull};
use reelwright_util::{Digest, Srgba};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Pools and haze are taken to be linear across a cell, of which the picture is this many high.
const CELLS_HIGH: f64 = 40.0;
/// Tones this near, in steps of a byte, are one.
const SAME_TONE_STEPS: u8 = 2;
/// A mesh's indices have sixteen bits.
const MOST_MESH_CORNERS: usize = 60_000;

fn position_m(patch: &Patch, view: &View, point_px: DVec2) -> Vec3 {
    view.camera.position_m
        + view.camera.ray_from_pixel() * point_px.as_vec2().extend(1.0) * patch.distance_m(point_px)
}

/// A line is too thin to be worth cutting, and takes the haze of its middle.
pub(super) fn hazed(color: Srgba, patches: &[Patch], view: &View) -> Srgba {
    let distance_m = |patch: &Patch| {
        position_m(patch, view, patch.pieces[0][0]).distance(view.camera.position_m)
    };
    let haze = coat::haze(
        patches.iter().map(distance_m).sum::<f32>() / patches.len() as f32 * view.look.haze_per_m,
    );
    color.mix(
        Srgba(
            view.look
                .haze_color
                .extend(1.0)
                .to_array()
                .map(|channel| (channel * 255.0 + 0.5) as u8),
        ),
        haze,
    )
}

/// A polygon cut on a square grid, row by row.
fn cells(polygon: &Polygon, cell_px: f64) -> Vec<Vec<Polygon>> {
    let strips = |polygon: &Polygon, axis: usize| -> Vec<Polygon> {
        let [first, last] = bounds(polygon).map(|corner| (corner[axis] / cell_px) as i32);
        let strip = |at: i32| {
            let after = part(polygon, |point| point[axis] - f64::from(at) * cell_px);
            part(&after, |point| f64::from(at + 1) * cell_px - point[axis])
        };
        (first..=last)
            .map(strip)
            .filter(|strip| !is_sliver(strip))
            .collect()
    };
    strips(polygon, 1)
        .iter()
        .map(|row| strips(row, 0))
        .collect()
}

/// A convex polygon's pieces, each with its levels. Heights are taken to be linear between its corners.
fn banded(
    polygon: &Polygon,
    bands: &Bands,
    heights: impl Fn(DVec2) -> Vec<f32>,
) -> Vec<(Vec<u8>, Polygon)> {
    let table: Vec<_> = polygon.iter().map(|&corner| heights(corner)).collect();
    let mut pieces = vec![(
        Vec::new(),
        polygon.iter().copied().zip(table).collect::<Vec<_>>(),
    )];
    for place in 0..pieces[0].1[0].1.len() {
        let level_of =
            |corner: &(DVec2, Vec<f32>)| (corner.1[place] as u8).min(bands.top_level(place));
        for (levels, mut rest) in std::mem::take(&mut pieces) {
            let (low, high) = (
                rest.iter().map(level_of).min().unwrap_or(0),
                rest.iter().map(level_of).max().unwrap_or(0),
            );
            for level in low..high {
                pieces.push((
                    [&levels[..], &[level]].concat(),
                    beyond(&rest, place, level + 1, -1.0),
                ));
                rest = beyond(&rest, place, level + 1, 1.0);
            }
            pieces.push(([&levels[..], &[high]].concat(), rest));
        }
    }
    let pieces = pieces
        .into_iter()
        .map(|(levels, corners)| (levels, corners.into_iter().map(|corner| corner.0).collect()));
    pieces
        .filter(|piece: &(_, Polygon)| piece.1.len() > 2)
        .collect()
}

/// The part of a polygon, whose corners carry heights, that is above a level of one of them; or with -1, below it.
fn beyond(
    corners: &[(DVec2, Vec<f32>)],
    place: usize,
    level: u8,
    side: f64,
) -> Vec<(DVec2, Vec<f32>)> {
    // Each kept corner is two of the given ones, and a share of the way between them.
    let (whole, mut kept): (Vec<_>, _) = (
        (0..corners.len()).map(|at| (at, at, 0.0)).collect(),
        Vec::new(),
    );
    let height = |corner: &(usize, usize, f64)| {
        f64::from(corners[corner.0].1[place] - f32::from(level)) * side
    };
    clip_into(&whole, &mut kept, height, |a, b, share| (a.0, b.0, share));
    let mixed = |(from, to, share): (usize, usize, f64)| {
        let heights = corners[from]
            .1
            .iter()
            .zip(&corners[to].1)
            .map(|(a, b)| a + (b - a) * share as f32);
        (
            corners[from].0.lerp(corners[to].0, share),
            heights.collect(),
        )
    };
    kept.into_iter().map(mixed).collect()
}

/// A patch's pieces, cut again so that each has one tone.
fn toned(patch: &Patch, surface: CelSurface, view: &View) -> Vec<(Tone, Polygon)> {
    let (camera, baked) = (&view.camera, patch.batch.baked.as_deref());
    let corners_m: Vec<_> = patch
        .corners
        .iter()
        .map(|corner| position_m(patch, view, corner.px()))
        .collect();
    let [least_m, most_m] = [Vec3::min, Vec3::max]
        .map(|pick| corners_m.iter().copied().reduce(pick).unwrap_or_default());
    let lamps = view.lights.practicals.iter().filter(|lamp| {
        let is_near = lamp
            .position_m
            .clamp(least_m, most_m)
            .distance(lamp.position_m)
            < lamp.radius_m;
        is_near && surface.emissive < 1.0 && (baked.is_none() || lamp.unbaked_share > 0.0)
    });
    let has_sheen = matches!(patch.batch.paint, Lowered::CelSmooth { .. })
        && baked.is_none_or(|baked| !baked.0.is_whole);
    let bands = Bands {
        lights: &view.lights,
        look: &view.look,
        surface,
        has_sheen,
        lamps: lamps.collect(),
    };
    let heights = |point_px: DVec2| {
        let normal = match patch.batch.paint {
            Lowered::CelFlat { normal, .. } | Lowered::CelPrinted { normal, .. } => normal,
            Lowered::CelSkinned { .. } => {
                cel::unpacked_normal(camera, patch.varying(point_px).z, patch.varying(point_px).w)
                    .into()
            }
            _ => patch.varying(point_px).xyz(),
        };
        bands.heights(
            position_m(patch, view, point_px),
            normal.normalize_or_zero(),
            camera.position_m,
        )
    };
    let is_linear = bands.lamps.is_empty() && view.look.haze_per_m == 0.0;
    let cell_px = if is_linear {
        f64::from(u16::MAX)
    } else {
        f64::from(camera.size.height) / CELLS_HIGH
    };
    let mut all: Vec<(Vec<u8>, Polygon)> = Vec::new();
    for row in patch.pieces.iter().flat_map(|piece| cells(piece, cell_px)) {
        // Whole cells of one tone that follow one another in a row make one convex piece.
        let mut is_open = false;
        for mut pieces in row.iter().map(|cell| banded(cell, &bands, heights)) {
            let was_open = std::mem::replace(&mut is_open, pieces.len() == 1);
            match all
                .last_mut()
                .filter(|last| was_open && is_open && last.0 == pieces[0].0)
            {
                Some(last) => last.1 = convex_hull([&last.1[..], &pieces[0].1].concat()),
                None => all.append(&mut pieces),
            }
        }
    }
    all.into_iter()
        .map(|(levels, piece)| (bands.tone(&levels), piece))
        .collect()
}

pub(super) fn marks(
    item: &Item,
    surface: CelSurface,
    patches: &[Patch],
    view: &View,
    whole: impl Fn() -> Path,
    tolerance: Tolerance,
) -> Vec<Mark> {
    let (mut flats, mut meshes) = (
        BTreeMap::<[u8; 4], Vec<Polygon>>::new(),
        Meshes::new(tolerance),
    );
    let haze_color = view.look.haze_color;
    for (patch, (tone, piece)) in patches.iter().flat_map(|patch| {
        toned(patch, surface, view)
            .into_iter()
            .map(move |piece| (patch, piece))
    }) {
        let color = tone.color(&surface, haze_color);
        // An image's edge may not be antialiased, so an opaque one has a flat colour under it.
        let under = match (&item.material, &patch.batch.baked) {
            (Material::Printed { texture, .. } | Material::Skinned { texture, .. }, _) => {
                meshes.add(
                    Source::tinted(texture, color),
                    color.alpha(),
                    patch,
                    &piece,
                    |point_px| patch.varying(point_px).xy(),
                );
                let texel = patch.varying(piece[0]).xy()
                    * Vec2::new(
                        texture.picture().size.width as f32,
                        texture.picture().size.height as f32,
                    );
                color.times(
                    texture
                        .picture()
                        .clamped(texel.x as i32, texel.y as i32)
                        .straight(),
                )
            }
            (_, Some(baked)) => {
                let tone = Tone {
                    distant: tone.distant - view.lights.ambient,
                    ..tone
                };
                let face = BakedFace {
                    baked: baked.clone(),
                    surface,
                    tone,
                    haze_color,
                };
                let uv_of = |point_px| {
                    (baked.1.texel_of(position_m(patch, view, point_px)) + 0.5)
                        / (baked.1.last + 1.0)
                };
                let middle = face.color_at(Vec2::splat(0.5));
                meshes.add(Source::lit(face), 1.0, patch, &piece, uv_of);
                middle
            }
            _ => {
                flats.entry(color.0).or_default().push(piece);
                continue;
            }
        };
        if item.blend == Blend::Opaque && flats.is_empty() {
            flats.insert(under.opaque().0, Vec::new());
        }
    }
    terraces(item, flats, whole, tolerance)
        .into_iter()
        .chain(meshes.marks(item))
        .collect()
}

/// Opaque tones are stacked from the darkest, each under all that are brighter, so that no joint can leak.
fn terraces(
    item: &Item,
    flats: BTreeMap<[u8; 4], Vec<Polygon>>,
    whole: impl Fn() -> Path,
    tolerance: Tolerance,
) -> Vec<Mark> {
    let mut flats: Vec<_> = flats
        .into_iter()
        .map(|(color, pieces)| (Srgba(color), pieces))
        .collect();
    flats.sort_by(|a, b| luminance(a.0.linear()).total_cmp(&luminance(b.0.linear())));
    flats.dedup_by(|(color, pieces), (kept, all)| {
        let is_alike = color
            .0
            .iter()
            .zip(kept.0)
            .all(|(a, b)| a.abs_diff(b) <= SAME_TONE_STEPS);
        if is_alike {
            all.append(pieces);
        }
        is_alike
    });
    let (is_stacked, mut above, mut marks) = (
        item.blend == Blend::Opaque || flats.len() == 1,
        Region::default(),
        Vec::new(),
    );
    for (rank, (color, pieces)) in flats.iter().enumerate().rev() {
        let outline = if rank == 0 && is_stacked {
            whole()
        } else {
            let own = merged(pieces, tolerance.merging_px() / 2.0);
            above = if is_stacked { above.plus(&own) } else { own };
            tidied(&above, tolerance)
        };
        marks.push(Mark::new(
            item.id.nth(rank),
            outline,
            vec![Paint::solid(*color)],
        ));
    }
    marks.reverse();
    marks
}

pub(super) fn unlit(
    item: &Item,
    texture: &Arc<Texture>,
    patches: &[Patch],
    tolerance: Tolerance,
) -> Vec<Mark> {
    let (mut meshes, source) = (
        Meshes::new(tolerance),
        Source::tinted(texture, Srgba::WHITE),
    );
    for (patch, piece) in patches
        .iter()
        .flat_map(|patch| patch.pieces.iter().map(move |piece| (patch, piece)))
    {
        meshes.add(source.clone(), 1.0, patch, piece, |point_px| {
            patch.varying(point_px).xy()
        });
    }
    meshes.marks(item).collect()
}

struct Meshes {
    tolerance: Tolerance,
    by_source: BTreeMap<Digest, Vec<Mesh>>,
}

struct Mesh {
    source: Source,
    opacity: f32,
    points_px: Vec<Vec2>,
    uv_mesh: UvMesh,
    known: BTreeMap<[i32; 4], u32>,
}

impl Meshes {
    fn new(tolerance: Tolerance) -> Meshes {
        Meshes {
            tolerance,
            by_source: BTreeMap::new(),
        }
    }

    /// A mesh has no perspective, so the piece is cut until the middle of each cell is within the tolerance.
    fn add(
        &mut self,
        source: Source,
        opacity: f32,
        patch: &Patch,
        piece: &Polygon,
        uv_of: impl Fn(DVec2) -> Vec2,
    ) {
        let furthest = patch
            .corners
            .iter()
            .map(|corner| f64::from(corner.inverse_w))
            .fold(f64::MAX, f64::min);
        let cell_px =
            (2.0 * f64::from(self.tolerance.px) * furthest / patch.inverse_w.slope()).sqrt();
        let list = self.by_source.entry(source.digest).or_default();
        for cell in cells(piece, f64::from((cell_px as u16).clamp(8, 1 << 14))).concat() {
            if list
                .last()
                .is_none_or(|mesh| mesh.points_px.len() > MOST_MESH_CORNERS)
            {
                let (points_px, uv_mesh, known) = Default::default();
                list.push(Mesh {
                    source: source.clone(),
                    opacity,
                    points_px,
                    uv_mesh,
                    known,
                });
            }
            let Some(Mesh {
                points_px,
                uv_mesh,
                known,
                ..
            }) = list.last_mut()
            else {
                continue;
            };
            let mut index_of = |&point_px: &DVec2| {
                let (point_px, uv) = (
                    point_px.as_vec2(),
                    (uv_of(point_px) * 8192.0).round() / 8192.0,
                );
                *known
                    .entry(
                        glam::Vec4::from((point_px * 64.0, uv * 2048.0))
                            .round()
                            .as_ivec4()
                            .into(),
                    )
                    .or_insert_with(|| {
                        points_px.push(point_px);
                        uv_mesh.uvs.push(uv.clamp(Vec2::ZERO, Vec2::ONE));
                        points_px.len() as u32 - 1
                    })
            };
            let indices: Vec<_> = cell.iter().map(&mut index_of).collect();
            uv_mesh.indices.extend(
                (2..indices.len()).flat_map(|next| [indices[0], indices[next - 1], indices[next]]),
            );
        }
    }

    fn marks(self, item: &Item) -> impl Iterator<Item = Mark> {
        self.by_source.into_values().flatten().map(
            |Mesh {
                 source,
                 opacity,
                 points_px,
                 uv_mesh,
                 ..
             }| {
                Mark::new(
                    item.id,
                    Path::polyline(points_px),
                    vec![Paint::Picture {
                        source,
                        opacity,
                        mesh: Some(uv_mesh.into()),
                    }],
                )
            },
        )
    }
}
