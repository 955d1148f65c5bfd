//! Places the actors and the props as a scene opens, where they were not given in metres.

use super::place::{self, Place};
use super::plan::{Planner, opened_to_camera_deg};
use super::refusal::{Planned, refuse};
use super::state::Whereabouts;
use crate::names::Names;
use glam::Vec3;
use reelwright_motion::scene::{Origin, Placement};
use reelwright_spec::doc::{self, Hand, Posture, Role, Verb};
use reelwright_spec::value::Reference;
use reelwright_spec::{Code, Diagnostic, Report};
use reelwright_util::math::{heading, yaw_deg_of};

/// The words for whichever seat, and whichever top, suits.
const ANY_SEAT: &str = "seat";
const ANY_TOP: &str = "top";
/// Actors gather on an arc that is open to the camera. It spans this angle for each gap between two
/// of them, and at most the second.
const ARC_PER_GAP_DEG: f32 = 32.0;
const WIDEST_ARC_DEG: f32 = 130.0;
/// The distance between neighbours is this share of their talking distance, in a group of three or
/// more.
const GROUP_SPACING_SHARE: f32 = 0.85;
/// A free place is looked for on rings this far apart, with this many points on each.
const RING_SPACING_M: f32 = 0.2;
const RING_COUNT: u8 = 40;
const RING_POINTS: u8 = 16;

/// `path` is the JSON Pointer of the scene.
pub(super) fn place_all(planner: &mut Planner, names: &Names, path: &str, report: &mut Report) {
    let scene = planner.scene.written;
    let mut gathering = Vec::new();
    let mut named = Vec::new();
    for (index, actor) in scene.actors.iter().enumerate() {
        let first_passage = actor
            .actions
            .iter()
            .find(|action| matches!(action.verb, Verb::Enter | Verb::Exit));
        let is_offstage = first_passage.is_some_and(|action| action.verb == Verb::Enter);
        if actor.at.is_some() && (is_offstage || actor.position_m.is_some()) {
            let reason = if is_offstage {
                "this actor is not on the set until it enters"
            } else {
                "`positionM` takes the place of this"
            };
            report.no_effect(format!("{path}/actors/{index}/at"), reason);
        }
        let is_seated_by_keys =
            !actor.posture.is_empty() && planner.state.actors[index].support.is_some();
        match &actor.at {
            _ if is_offstage => {}
            _ if actor.position_m.is_some() => continue,
            Some(at) => named.push((index, at)),
            None if scene.is_directed() && !is_seated_by_keys => gathering.push(index),
            None => continue,
        }
        // Until it is placed, it is in nobody's way.
        planner.keys.of(index).visible.insert(0, false);
    }

    // Those who are placed beside others come last.
    let path_of = |index: usize| format!("{path}/actors/{index}/at");
    let mut places: Vec<_> = named
        .into_iter()
        .filter_map(|(index, at)| {
            Some((
                index,
                named_or_any(at, ANY_SEAT, place::BESIDE, names, &path_of(index), report)?,
            ))
        })
        .collect();
    let beside_others: Vec<_> = places
        .extract_if(.., |(_, place)| matches!(place, Some(Place::Actor(_))))
        .collect();
    for (index, place) in places {
        let placed = place_actor(planner, index, place);
        note(placed, &scene.actors[index].id, path_of(index), report);
    }
    gather(planner, &gathering);
    for (index, place) in beside_others {
        let placed = place_actor(planner, index, place);
        note(placed, &scene.actors[index].id, path_of(index), report);
    }

    for (index, prop) in scene.props.iter().enumerate() {
        place_prop(
            planner,
            index,
            prop,
            names,
            &format!("{path}/props/{index}"),
            report,
        );
    }
}

/// The inner `None` stands for the word `any`, unless something has that id.
fn named_or_any(
    reference: &Reference,
    any: &str,
    kinds: &[place::Kind],
    names: &Names,
    path: &str,
    report: &mut Report,
) -> Option<Option<Place>> {
    if matches!(reference, Reference::Id(id) if id == any && names.elements.get(id).is_none()) {
        return Some(None);
    }
    place::place_of(reference, kinds, names, path, report).map(Some)
}

fn note(placed: Planned, id: &str, path: String, report: &mut Report) {
    if let Err(refusal) = placed {
        let message = format!("`{id}` cannot start there: {}", refusal.reason);
        report
            .error(Diagnostic::new(Code::ImpossibleAction, path, message).with_help(refusal.help));
    }
}

fn stand_at(planner: &mut Planner, actor: usize, feet_m: Vec3, facing_deg: f32) {
    planner.jump(actor, feet_m, 0);
    if planner.scene.written.actors[actor].facing_deg.is_none() {
        planner.face(actor, 0, facing_deg);
    }
    planner.keys.of(actor).visible.clear();
}

fn place_actor(planner: &mut Planner, actor: usize, place: Option<Place>) -> Planned {
    let venue = &planner.scene.venue;
    let role_of = |index: usize| {
        venue
            .element(venue.set.parts_for(index, &[Role::Bed, Role::Seat])[0])
            .role
    };
    let (posture, furniture) = match place {
        None => (Posture::Sit, venue.with_role(Role::Seat)),
        Some(Place::Element(index)) if role_of(index) == Some(Role::Bed) => {
            (Posture::Lie, vec![index])
        }
        Some(Place::Element(index)) if role_of(index) == Some(Role::Seat) => {
            (Posture::Sit, vec![index])
        }
        Some(place) => {
            // It stands where it would stop if it walked there.
            let trip = planner
                .trip(actor, free_near_m(planner, actor, venue.centre_m), place)
                .or_else(|refusal| match place {
                    Place::Mark(_) | Place::PointM(_) => {
                        planner.trip(actor, planner.point_m(actor, place), place)
                    }
                    _ => Err(refusal),
                })?;
            stand_at(planner, actor, trip.end_m(), trip.end_deg.unwrap_or(0.0));
            return Ok(());
        }
    };
    if furniture.is_empty() {
        return refuse(
            "the set has no element whose `role` is `seat`",
            "name an element or a mark",
        );
    }
    planner.start_resting(actor, posture, &furniture)?;
    planner.keys.of(actor).visible.clear();
    Ok(())
}

/// The nearest place to a point that has room to stand.
fn free_near_m(planner: &Planner, actor: usize, point_m: Vec3) -> Vec3 {
    let space = planner.space(actor);
    let ring_m = |ring: u8| {
        (0..RING_POINTS).map(move |index| {
            point_m
                + heading(360.0 * f32::from(index) / f32::from(RING_POINTS), 0.0)
                    * f32::from(ring)
                    * RING_SPACING_M
        })
    };
    let is_free = |&feet_m: &Vec3| {
        space.is_in_room(feet_m)
            && space.is_free(feet_m)
            && planner
                .scene
                .venue
                .at_rest
                .around(feet_m + Vec3::Y * space.radius_m)
                .is_none()
    };
    (0..RING_COUNT)
        .flat_map(ring_m)
        .filter_map(|point_m| space.step_to_m(point_m))
        .find(is_free)
        .unwrap_or(point_m)
}

fn gather(planner: &mut Planner, actors: &[usize]) {
    let centre_m = planner.scene.venue.centre_m;
    match *actors {
        [] => return,
        [only] => {
            let start_m = free_near_m(planner, only, centre_m);
            let trip = planner
                .nearest_other(only, centre_m)
                .and_then(|other| planner.trip(only, start_m, Place::Actor(other)).ok());
            let (feet_m, facing_deg) = trip.map_or((start_m, 0.0), |trip| {
                (trip.end_m(), trip.end_deg.unwrap_or(0.0))
            });
            return stand_at(planner, only, feet_m, facing_deg);
        }
        _ => {}
    }

    let gap_count = (actors.len() - 1) as f32;
    let step_deg = ARC_PER_GAP_DEG.min(WIDEST_ARC_DEG / gap_count);
    let spacing_m = planner.talking_distance_m(actors[0], actors[1])
        * if actors.len() > 2 {
            GROUP_SPACING_SHARE
        } else {
            1.0
        };
    let radius_m = spacing_m / step_deg.to_radians();
    let half_arc_deg = step_deg * gap_count / 2.0;
    let on_arc_m = |angle_deg: f32| heading(angle_deg, 0.0) * Vec3::new(1.0, 0.0, -1.0) * radius_m;
    let focus_m = centre_m - on_arc_m(0.0).midpoint(on_arc_m(half_arc_deg)).with_x(0.0);
    let between_ends_m = focus_m + on_arc_m(half_arc_deg).with_x(0.0);
    for (number, &actor) in actors.iter().enumerate() {
        let feet_m = free_near_m(
            planner,
            actor,
            focus_m + on_arc_m(number as f32 * step_deg - half_arc_deg),
        );
        stand_at(
            planner,
            actor,
            feet_m,
            opened_to_camera_deg(yaw_deg_of(between_ends_m - feet_m)),
        );
    }
}

fn place_prop(
    planner: &mut Planner,
    index: usize,
    prop: &doc::PlacedProp,
    names: &Names,
    path: &str,
    report: &mut Report,
) {
    let ways = [
        ("heldBy", prop.held_by.is_some()),
        ("on", prop.on.is_some()),
        ("positionM", prop.position_m.0 != Vec3::ZERO),
    ];
    let mut given = ways
        .into_iter()
        .filter(|(_, is_given)| *is_given)
        .map(|(key, _)| key);
    let Some(obeyed) = given.next() else {
        return;
    };
    for key in given {
        report.no_effect(
            format!("{path}/{key}"),
            format!("`{obeyed}` takes the place of this"),
        );
    }

    let key_path = format!("{path}/{obeyed}");
    let placed = if let Some(id) = &prop.held_by {
        let Some(actor) = names
            .actors
            .find(id.trim_start_matches("actor:"), &key_path, report)
        else {
            return;
        };
        put_in_hand(planner, index, actor, path)
    } else if let Some(on) = &prop.on {
        let Some(on) = named_or_any(on, ANY_TOP, place::UNDER_PROPS, names, &key_path, report)
        else {
            return;
        };
        // On a desk, it is laid out for whoever will sit there.
        let seat = match on {
            Some(Place::Element(table)) => planner.seats_at(table).first().copied(),
            _ => None,
        };
        let seat_m = seat.map(|seat| planner.element(seat).top_centre_m());
        let yaw_deg = match seat {
            Some(seat) if prop.yaw_deg == 0.0 => planner.world_deg(seat, 180.0),
            _ => prop.yaw_deg,
        };
        planner
            .spots_for(index, on, seat_m.unwrap_or(planner.scene.venue.centre_m))
            .map(|spots_m| {
                let placement = Placement::upright(spots_m[0], yaw_deg);
                planner.keys.prop_starts.insert(index, placement);
                planner.state.props[index] = Whereabouts::Resting {
                    placement,
                    since_frame: 0,
                };
            })
    } else {
        Ok(())
    };
    note(placed, &prop.id, key_path, report);
}

fn put_in_hand(planner: &mut Planner, prop: usize, actor: usize, path: &str) -> Planned {
    let hand = planner.free_hand(actor, Some(prop), None, Hand::Right)?;
    let mut holding = planner.begin_hold(actor, prop, hand, 0);
    holding.is_picked_up = false;
    holding.yaw_offset_deg = planner.scene.written.props[prop].yaw_deg;
    holding.origin = Some(Origin {
        path: path.into(),
        allow: Vec::new(),
    });
    planner.state.props[prop] = Whereabouts::Held(holding);
    Ok(())
}
