//! What is seen all round one point, in linear light, and the box that it is taken to lie on.
//!
//! A ray from a nearby point is followed to the box, and shows what the point itself sees there. For a room that is a
//! box, turned any way, that is exact.

use crate::Lightmap;
use crate::tracer::{Hit, LIFT_M, Tracer, scattered, spaced};
use glam::{Mat3, Vec2, Vec3};
use reelwright_draw::CelSurface;
use reelwright_draw::indirect::Baked;
use reelwright_spec::doc::ShadingModel;
use reelwright_stage::{Illumination, Sky};
use reelwright_style::lanes::Triple;
use reelwright_style::{Look, cel};
use reelwright_util::libm;
use reelwright_util::math::{cos_deg, ramp};

/// The box is fitted to what a cube of this many texels a side sees.
const FITTING_SIDE: usize = 12;
/// A side that has nothing on it is this far off.
const OPEN_M: f32 = 1000.0;
/// Faces belong to a side of the box if the cosine between them is above this.
const SQUARE_ON: f32 = 0.95;
/// The key is seen as a disc of this radius, bright enough to be white in a reflection of 4%.
const GLINT_DEG: f32 = 13.0;
const GLINT_LIGHT: f32 = 24.0;
/// How much of a texel is ink where an edge runs through its middle.
const INK_SHARE: f32 = 0.85;
/// A texel beside an edge is the mean of this many rays, over a square this many texels across.
const EDGE_RAYS: u32 = 14;
const EDGE_TEXELS: f32 = 1.8;
/// A rough surface is blurred over this many directions, on a cube that has at most this side over its roughness.
const BLUR_WAYS: u32 = 96;
const BLUR_SIDE: f32 = 8.0;

/// A set, as its glass sees it.
pub struct Room<'a> {
    pub tracer: &'a Tracer,
    pub light: &'a Illumination,
    pub look: &'a Look,
    pub sky: Option<Sky>,
    pub baked: Option<(&'a Baked, &'a Lightmap)>,
}

impl Room<'_> {
    /// The light that comes from where a ray ends. It is that of the cel shader, without sheen or paint.
    pub fn seen(&self, hit: Option<&Hit>, way: Vec3) -> Vec3 {
        let Some(hit) = hit else {
            return self
                .sky
                .map_or(Vec3::ZERO, |sky| sky.color_toward(way).linear());
        };
        let (surface, lights) = (&self.tracer.surfaces[hit.surface], &self.light.lights);
        let (normal, blocks) = (
            self.tracer
                .smooth_normal(&self.tracer.facets[hit.facet], hit.point_m),
            |other: usize| self.tracer.surfaces[other].blocks_key,
        );
        let is_shaded = self.tracer.is_blocked(
            hit.point_m + hit.normal * LIFT_M,
            lights.key.toward,
            f32::MAX,
            blocks,
        );
        let paint = CelSurface {
            key_share: 1.0 - self.light.shadow_strength * f32::from(is_shaded),
            ..CelSurface::unlit(surface.color)
        };
        let distant = cel::flat_face(lights, &self.look.cel, &paint, normal).0;
        let baked = self.baked.and_then(|(baked, lightmap)| {
            lightmap.light_on(
                baked,
                surface.id,
                hit.point_m,
                hit.normal,
                distant - lights.ambient,
            )
        });
        let lamps = lights
            .practicals
            .iter()
            .filter(|lamp| baked.is_none() || lamp.unbaked_share > 0.0);
        let pools = lamps.map(|lamp| {
            lamp.color
                * cel::pool_level(
                    lamp,
                    Triple::splat(0.0, hit.point_m),
                    Triple::splat(0.0, normal),
                )
        });
        let light = baked.unwrap_or(distant) + pools.sum::<Vec3>();
        let own = if self.look.model == ShadingModel::Flat {
            1.0
        } else {
            surface.emissive
        };
        (paint.albedo * light.lerp(Vec3::ONE, own))
            .lerp(self.look.haze.linear(), self.look.haze_at(hit.distance_m))
    }

    /// The mean over a small square of directions, inked as far as an edge parts it evenly.
    fn across_edge(&self, from_m: Vec3, way: Vec3, width: f32) -> Vec3 {
        let (across, along) = way.any_orthonormal_pair();
        let ways = (0..EDGE_RAYS)
            .map(spaced)
            .map(|[x, y]| (way + (across * (x - 0.5) + along * (y - 0.5)) * width).normalize());
        let rays: Vec<_> = ways
            .map(|way| (self.tracer.first(from_m, way, f32::MAX), way))
            .collect();
        let light = rays
            .iter()
            .map(|(hit, way)| self.seen(hit.as_ref(), *way))
            .sum::<Vec3>()
            / EDGE_RAYS as f32;
        let nearest = rays
            .iter()
            .filter_map(|ray| ray.0)
            .min_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
        let Some(nearest) = nearest.filter(|_| self.look.set_line_px > 0.0) else {
            return light;
        };
        let share = rays
            .iter()
            .filter(|ray| is_one_face(ray.0.as_ref(), Some(&nearest)))
            .count() as f32
            / EDGE_RAYS as f32;
        light.lerp(
            self.look
                .ink(self.tracer.surfaces[nearest.surface].color)
                .linear(),
            4.0 * share * (1.0 - share) * INK_SHARE,
        )
    }
}

/// Six square faces. The texels on their borders lie on the cube's very edges, so that no seam shows.
struct Cube {
    side: usize,
    texels: Vec<Vec3>,
}

impl Cube {
    fn ways(side: usize) -> impl Iterator<Item = Vec3> {
        (0..6 * side * side).map(move |index| {
            let (face, mut way) = (index / (side * side), Vec3::ZERO);
            way[face / 2] = if face % 2 == 0 { 1.0 } else { -1.0 };
            for (step, place) in [(1, index % side), (2, index / side % side)] {
                way[(face / 2 + step) % 3] = place as f32 / (side - 1) as f32 * 2.0 - 1.0;
            }
            way.normalize()
        })
    }

    fn toward(&self, way: Vec3) -> Vec3 {
        let axis = way.abs().max_position();
        let (face, last) = (
            2 * axis + usize::from(way[axis] < 0.0),
            (self.side - 1) as f32,
        );
        let place = (Vec2::new(way[(axis + 1) % 3], way[(axis + 2) % 3])
            / way[axis].abs().max(f32::MIN_POSITIVE)
            + 1.0)
            * (last / 2.0);
        let [column, row] = [place.x, place.y].map(|place| (place as usize).min(self.side - 2));
        let (first, share) = (
            (face * self.side + row) * self.side + column,
            place - Vec2::new(column as f32, row as f32),
        );
        let line = |first: usize| self.texels[first].lerp(self.texels[first + 1], share.x);
        line(first).lerp(line(first + self.side), share.y)
    }

    fn blurred(&self, roughness: f32) -> Cube {
        let side = ((BLUR_SIDE / roughness) as usize).clamp(2, self.side.min(64));
        let mean = |way: Vec3| {
            let ways = (0..BLUR_WAYS)
                .map(spaced)
                .map(|[height, turn]| scattered(way, [height * roughness * roughness, turn]));
            ways.map(|way| self.toward(way)).sum::<Vec3>() / BLUR_WAYS as f32
        };
        Cube {
            side,
            texels: Cube::ways(side).map(mean).collect(),
        }
    }
}

pub struct Surroundings {
    probe_m: Vec3,
    box_from_world: Mat3,
    /// From the probe, in the box's frame.
    corners_m: [Vec3; 2],
    /// In the box's frame too.
    cube: Cube,
    key: reelwright_draw::light::Distant,
    /// The cosines at which the glint ends and is full, and how bright it then is.
    glint: [f32; 3],
}

impl Surroundings {
    /// `side` is the number of texels across a quarter turn.
    pub fn new(room: &Room, probe_m: Vec3, side: usize, roughness: f32) -> Surroundings {
        let cast = |way: Vec3| room.tracer.first(probe_m, way, f32::MAX);
        let (box_from_world, corners_m) = fitted_box(
            &Cube::ways(FITTING_SIDE)
                .filter_map(cast)
                .collect::<Vec<_>>(),
            probe_m,
        );
        let ways = || Cube::ways(side).map(|way| box_from_world.transpose() * way);
        let faces: Vec<_> = ways().map(cast).collect();
        let texel = |(index, way): (usize, Vec3)| {
            let (column, row, hit) = (index % side, index / side % side, faces[index].as_ref());
            let beside = [
                (column > 0, -1),
                (column + 1 < side, 1),
                (row > 0, -(side as isize)),
                (row + 1 < side, side as isize),
            ];
            let is_edge = |(is_there, step): (bool, isize)| {
                is_there && !is_one_face(hit, faces[index.wrapping_add_signed(step)].as_ref())
            };
            if beside.into_iter().any(is_edge) {
                room.across_edge(probe_m, way, EDGE_TEXELS * 2.0 / side as f32)
            } else {
                room.seen(hit, way)
            }
        };
        let cube = Cube {
            side,
            texels: ways().enumerate().map(texel).collect(),
        };
        let (blur_deg, is_lit) = (
            1.0 + roughness * 45.0,
            room.look.model == ShadingModel::Cel
                && !room.baked.is_some_and(|baked| baked.0.is_whole),
        );
        let dimming = GLINT_DEG * GLINT_DEG / (GLINT_DEG * GLINT_DEG + blur_deg * blur_deg);
        Surroundings {
            probe_m,
            box_from_world,
            corners_m,
            cube: if roughness > 0.0 {
                cube.blurred(roughness)
            } else {
                cube
            },
            key: room.light.lights.key,
            glint: [
                cos_deg(GLINT_DEG + blur_deg),
                cos_deg((GLINT_DEG - blur_deg).max(0.0)),
                GLINT_LIGHT * dimming * f32::from(is_lit),
            ],
        }
    }

    /// What comes to a point near the probe, from a unit direction.
    pub fn light(&self, point_m: Vec3, way: Vec3) -> Vec3 {
        let [low_m, high_m] = self.corners_m;
        let (from_m, way) = (
            (self.box_from_world * (point_m - self.probe_m)).clamp(low_m, high_m),
            self.box_from_world * way,
        );
        let gaps_m = Vec3::select(way.cmpgt(Vec3::ZERO), high_m - from_m, from_m - low_m);
        self.cube
            .toward(from_m + way * (gaps_m / way.abs().max(Vec3::splat(1e-9))).min_element())
    }

    /// The key itself, which nothing hides.
    pub fn glint(&self, way: Vec3) -> Vec3 {
        self.key.color
            * (ramp(self.glint[0], self.glint[1], way.dot(self.key.toward)) * self.glint[2])
    }
}

fn is_one_face(a: Option<&Hit>, b: Option<&Hit>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| {
        a.surface == b.surface && a.normal.dot(b.normal) > 0.7
    })
}

/// The box is turned as most of the upright faces are, and each side is as far off as the middle one of its faces.
fn fitted_box(hits: &[Hit], probe_m: Vec3) -> (Mat3, [Vec3; 2]) {
    // Four times a wall's angle is the same for all four walls.
    let quadrupled = |hit: &Hit| {
        let level = Vec2::new(hit.normal.z, hit.normal.x);
        level.rotate(level).rotate(level.rotate(level))
    };
    let turn: Vec2 = hits.iter().map(quadrupled).sum();
    let box_from_world = Mat3::from_rotation_y(-libm::atan2f(turn.y, turn.x) / 4.0);
    let side_m = |outward: Vec3| {
        let facing = hits
            .iter()
            .filter(|hit| (box_from_world * hit.normal).dot(outward) < -SQUARE_ON);
        let mut distances_m: Vec<_> = facing
            .map(|hit| (box_from_world * (hit.point_m - probe_m)).dot(outward))
            .collect();
        distances_m.sort_by(f32::total_cmp);
        distances_m
            .get(distances_m.len() / 2)
            .map_or(OPEN_M, |distance_m| distance_m.max(LIFT_M))
    };
    (
        box_from_world,
        [-1.0, 1.0].map(|sign: f32| Vec3::from(Vec3::AXES.map(|axis| side_m(axis * sign) * sign))),
    )
}

impl reelwright_util::HeapBytes for Surroundings {
    fn heap_bytes(&self) -> usize {
        size_of_val(self.cube.texels.as_slice())
    }
}
