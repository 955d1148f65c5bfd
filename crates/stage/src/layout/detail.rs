//! Chooses which elements of a large set are built, and at what level of detail.
//!
//! An *element* is one object of a set or a prop. A small set is built whole and in full detail,
//! once, for every camera. A large one is built for the views that will be drawn of it. An element
//! then gets as much detail as it or its shadow shows in those, and is left out if neither shows.

use super::frustum::{Ball, Frustum};
use super::hierarchy::MAX_SMALL_FACES;
use super::placed::PlacedElement;
use super::placing::Placing;
use crate::element::BuiltElement;
use crate::geometry::Level;
use glam::{Affine3A, DVec3, Vec3};
use reelwright_draw::Camera;
use reelwright_util::{Digest, Digester, HeapBytes};

/// How far a mesh may be from its true shape on the screen. Samples are half a pixel apart.
const MAX_ERROR_PX: f32 = 0.1;

/// The faces that are built for a view, for ray tracing and for an export, apart from those of
/// models. If there would be more, more error is allowed until they fit. A face in a view takes
/// about a kilobyte, with its shadows and its polygon on the screen.
const MAX_VIEW_FACES: usize = 1_200_000;
const MAX_TRACED_FACES: usize = 1_000_000;
const MAX_EXPORT_FACES: usize = 2_000_000;

/// A camera, and the light that casts shadows for it.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewpoint {
    pub camera: Camera,
    /// The unit vector to the key light. `None` if that casts no shadows.
    pub toward_key: Option<Vec3>,
}

/// The level of detail of each element of one set or prop.
#[derive(Clone)]
pub struct Detail {
    /// By element index, with `None` for an element that is left out. If there is no list, every
    /// element is in full detail.
    needs: Option<Vec<Option<Need>>>,
}

/// How an element is built.
#[derive(Clone, Copy)]
pub(crate) struct Need {
    pub level: Level,
    /// If it is not in view, it is there only for its shadow.
    pub is_in_view: bool,
}

/// How an element would be built if there were no limit on faces.
#[derive(Clone, Copy)]
struct Wish {
    error_m: f32,
    /// How wide it is on the screen, and at least 1.
    size_px: f32,
    is_in_view: bool,
}

impl Wish {
    /// Its level of detail if only elements at least `favoured_px` wide get their wishes. The others
    /// have more error the smaller they are, so that the foreground is the last to lose detail.
    fn level(self, favoured_px: f32) -> Level {
        Level::within(self.error_m * (favoured_px / self.size_px).max(1.0))
    }
}

/// A set or a prop, with a wish for each of its elements that is not left out.
struct Subject<'a> {
    placing: &'a Placing,
    wishes: Vec<Option<Wish>>,
}

/// Which copies of a shared mesh count against a limit on faces.
#[derive(Clone, Copy)]
enum Copies {
    All,
    First,
}

impl Detail {
    /// Every element in full detail. It suits only a [small](super::Layout::is_small) set or prop.
    pub const FULL: Detail = Detail { needs: None };

    /// The detail of a set that is to be drawn from all of some viewpoints.
    pub fn of_set(placing: &Placing, viewpoints: &[Viewpoint]) -> Detail {
        let subject = |_| Subject::seen(placing, Affine3A::IDENTITY, viewpoints);
        choose(&[placing], subject, MAX_VIEW_FACES, Copies::All).remove(0)
    }

    /// The detail of each of the props that one camera sees, given the transforms that take them
    /// into the world. Together they have the faces that one set may have.
    pub fn of_props(props: &[(&Placing, Affine3A)], camera: &Camera) -> Vec<Detail> {
        let viewpoint = Viewpoint {
            camera: *camera,
            toward_key: None,
        };
        let placings: Vec<_> = props.iter().map(|&(placing, _)| placing).collect();
        let subject = |index: usize| Subject::seen(props[index].0, props[index].1, &[viewpoint]);
        choose(&placings, subject, MAX_VIEW_FACES, Copies::All)
    }

    /// The detail of each of some sets or props that are exported together.
    pub fn for_export(placings: &[&Placing]) -> Vec<Detail> {
        let subject = |index: usize| Subject::whole(placings[index]);
        choose(placings, subject, MAX_EXPORT_FACES, Copies::First)
    }

    /// The detail of a set that rays are traced against, from anywhere.
    pub(crate) fn for_tracing(placing: &Placing) -> Detail {
        let subject = |_| Subject::whole(placing);
        choose(&[placing], subject, MAX_TRACED_FACES, Copies::All).remove(0)
    }

    /// Whether it is [`Detail::FULL`].
    pub(crate) fn is_full(&self) -> bool {
        self.needs.is_none()
    }

    /// How the element with this index is built, if it is.
    pub(crate) fn of_element(&self, index: usize) -> Option<Need> {
        let full = Need {
            level: Level::FULL,
            is_in_view: true,
        };
        self.needs.as_ref().map_or(Some(full), |needs| needs[index])
    }

    pub fn digest(&self) -> Digest {
        self.digest_where(|_| true)
    }

    /// A digest of which elements of a placing are still, and of their detail.
    pub fn still_digest(&self, placing: &Placing) -> Digest {
        let is_still = |index: usize| !placing.elements[index].is_dynamic;
        let flags: Vec<u8> = (0..placing.elements.len())
            .map(|index| is_still(index).into())
            .collect();
        let mut digester = Digester::default();
        digester.list(&flags).value(self.digest_where(is_still).0);
        digester.finish()
    }

    fn digest_where(&self, counts: impl Fn(usize) -> bool) -> Digest {
        let bytes_of = |(index, need): (usize, &Option<Need>)| match need {
            Some(need) if counts(index) => [need.level.0, 1 + u8::from(need.is_in_view)],
            _ => [0, 0],
        };
        let bytes: Vec<_> = self
            .needs
            .iter()
            .flatten()
            .enumerate()
            .map(bytes_of)
            .collect();
        let mut digester = Digester::default();
        digester.list(&bytes);
        digester.finish()
    }
}

impl HeapBytes for Detail {
    fn heap_bytes(&self) -> usize {
        self.needs.as_deref().map_or(0, size_of_val)
    }
}

/// The detail of each of some placings, which together may have `max_faces`. `subject_at` takes the
/// index of a placing, and is not called if together they are small.
fn choose<'a>(
    placings: &[&Placing],
    subject_at: impl Fn(usize) -> Subject<'a>,
    max_faces: usize,
    copies: Copies,
) -> Vec<Detail> {
    let full_counts = placings.iter().map(|placing| placing.layout.face_count);
    if full_counts.sum::<usize>() <= MAX_SMALL_FACES {
        return vec![Detail::FULL; placings.len()];
    }

    let subjects: Vec<_> = (0..placings.len()).map(subject_at).collect();
    let fits = |&favoured_px: &f32| {
        let counts = (subjects.iter()).map(|subject| subject.face_count(favoured_px, copies));
        counts.sum::<usize>() <= max_faces
    };
    let mut widths_px = (0..Level::COARSEST.0).map(|doublings| (1u32 << doublings) as f32);
    let favoured_px = widths_px.find(fits).unwrap_or(f32::INFINITY);
    let detail_of = |subject: &Subject| Detail {
        needs: Some(subject.needs(favoured_px).collect()),
    };
    subjects.iter().map(detail_of).collect()
}

impl<'a> Subject<'a> {
    /// Every element that is not hidden, in full detail.
    fn whole(placing: &'a Placing) -> Subject<'a> {
        let full = Wish {
            error_m: Level::FULL.error_m(),
            size_px: 1.0,
            is_in_view: true,
        };
        let wishes = (placing.elements.iter()).map(|placed| (!placed.hidden).then_some(full));
        Subject {
            placing,
            wishes: wishes.collect(),
        }
    }

    /// Each element in the detail that it shows from any of some viewpoints.
    fn seen(
        placing: &'a Placing,
        world_from_placing: Affine3A,
        views: &[Viewpoint],
    ) -> Subject<'a> {
        let frustums: Vec<_> = views
            .iter()
            .map(|view| Frustum::new(&view.camera))
            .collect();
        let bounds = placing.bounds().unwrap_or_default();

        let wish_of = |(built, placed): (&BuiltElement, &PlacedElement)| {
            let ball = ball_round(built, world_from_placing * placed.world_from_element);
            let mut is_in_view = false;
            let mut px_per_m = 0.0f32;
            for (frustum, view) in frustums.iter().zip(views) {
                // Shadows fall only on the set, and so go no further than its box.
                let toward_key = view.toward_key.filter(|_| built.description.casts_shadow);
                let shadow_m = toward_key.map_or(DVec3::ZERO, |toward_key| {
                    let direction = -toward_key.as_dvec3();
                    direction * ball.travel_within_m(direction, bounds)
                });
                px_per_m = px_per_m.max(frustum.px_per_m(ball, shadow_m).unwrap_or(0.0));
                is_in_view = is_in_view || frustum.px_per_m(ball, DVec3::ZERO).is_some();
            }
            (px_per_m > 0.0 && !placed.hidden).then(|| Wish {
                error_m: MAX_ERROR_PX / px_per_m,
                size_px: (2.0 * ball.radius_m as f32 * px_per_m).max(1.0),
                is_in_view,
            })
        };
        Subject {
            placing,
            wishes: placing.iter().map(wish_of).collect(),
        }
    }

    /// How each element is built, if those at least this wide on the screen get their wishes.
    fn needs(&self, favoured_px: f32) -> impl Iterator<Item = Option<Need>> {
        let elements = self.placing.layout.elements.iter();
        elements.zip(&self.wishes).map(move |(built, wish)| {
            wish.map(|wish| Need {
                level: if built.form.can_be_simplified() {
                    wish.level(favoured_px)
                } else {
                    Level::FULL
                },
                is_in_view: wish.is_in_view,
            })
        })
    }

    fn face_count(&self, favoured_px: f32, copies: Copies) -> usize {
        let layout = &self.placing.layout;
        let mut used: Vec<_> = (layout.elements.iter().zip(self.needs(favoured_px)))
            .filter_map(|(built, need)| Some((built.form_index, need?.level)))
            .collect();
        used.sort_unstable();

        let count_of = |alike: &[(usize, Level)]| {
            let (form_index, level) = alike[0];
            let form = &layout.forms[form_index];
            let meshes = match copies {
                Copies::All => alike.len(),
                Copies::First => 1,
            };
            meshes * form.face_count(level) + alike.len() * form.copy_cost(level)
        };
        used.chunk_by(PartialEq::eq).map(count_of).sum()
    }
}

fn ball_round(element: &BuiltElement, world_from_element: Affine3A) -> Ball {
    let bounds = element.form.outer_bounds;
    Ball {
        centre_m: (world_from_element.as_daffine3()).transform_point3(bounds.centre_m()),
        radius_m: bounds.diagonal_m() / 2.0,
    }
}
