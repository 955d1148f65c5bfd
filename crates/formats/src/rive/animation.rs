//! Reads the keyframes of a Rive animation, and attaches them to the components that they move.
//!
//! A file stores an animation as a flat run of records whose order implies the nesting. A *keyed
//! object* names a component, each *keyed property* after it names one of that component's fields,
//! and the keyframes after that belong to the field.

use super::component::Component;
use super::error::{LoadError, MAX_TRACKS_PER_OBJECT};
use super::format::{Field, Record};
use super::names::{Key, Kind, choice};
use super::track::{Interpolation, Keyframe, Track};
use reelwright_util::{Ease, Srgba};

/// Adds a track to a component for each of its fields that an animation's `records` key.
pub(super) fn attach_tracks(
    records: &[Record],
    components: &mut [Component],
) -> Result<(), LoadError> {
    // `keyed_object` is the component that is being keyed. `track_owner` is set to that component
    // once a keyed property has started a track on it.
    let mut keyed_object = None;
    let mut track_owner = None;
    for record in records {
        if record.kind == Kind::KEYED_OBJECT {
            // As in Rive's runtimes, the keyframes of an object that does not exist are dropped.
            let index = record.whole(Key::OBJECT).unwrap_or(0) as usize;
            keyed_object = (index < components.len()).then_some(index);
            track_owner = None;
        } else if record.kind == Kind::KEYED_PROPERTY {
            if let Some(index) = keyed_object {
                start_track(record, &mut components[index])?;
            }
            track_owner = keyed_object;
        } else if let Some(keyframe) = read_keyframe(record, components)? {
            let track = track_owner.and_then(|index| components[index].tracks.last_mut());
            if let Some(track) = track {
                track.keyframes.push(keyframe);
            }
        }
    }

    for component in components {
        for track in &mut component.tracks {
            track.keyframes.sort_by(|a, b| a.frame.total_cmp(&b.frame));
        }
    }
    Ok(())
}

fn start_track(keyed_property: &Record, component: &mut Component) -> Result<(), LoadError> {
    if component.tracks.len() == MAX_TRACKS_PER_OBJECT {
        return Err(LoadError::TooManyTracks);
    }
    component.tracks.push(Track {
        key: Key(keyed_property.whole(Key::PROPERTY).unwrap_or(0) as u16),
        keyframes: Vec::new(),
    });
    Ok(())
}

/// Gives `None` for a record that is not a keyframe of a kind that is played.
fn read_keyframe(record: &Record, components: &[Component]) -> Result<Option<Keyframe>, LoadError> {
    let value_or = |key, default| record.field(key).cloned().unwrap_or(default);
    let value = match record.kind {
        Kind::NUMBER_KEYFRAME => value_or(Key::NUMBER_VALUE, Field::Number(0.0)),
        Kind::COLOR_KEYFRAME => value_or(Key::COLOR_VALUE, Field::Color(Srgba([0; 4]))),
        // The largest index refers to no component.
        Kind::ID_KEYFRAME => value_or(Key::ID_VALUE, Field::Whole(u32::MAX)),
        Kind::SWITCH_KEYFRAME => value_or(Key::SWITCH_VALUE, Field::Whole(0)),
        Kind::WHOLE_KEYFRAME => value_or(Key::WHOLE_VALUE, Field::Whole(0)),
        _ => return Ok(None),
    };
    if !value.is_finite() {
        return Err(LoadError::KeyframeNotFinite);
    }

    Ok(Some(Keyframe {
        frame: record.whole(Key::FRAME).unwrap_or(0) as f32,
        value,
        interpolation: interpolation(record, components),
    }))
}

fn interpolation(keyframe: &Record, components: &[Component]) -> Interpolation {
    if keyframe.whole(Key::INTERPOLATION).unwrap_or(choice::HOLD) == choice::HOLD {
        return Interpolation::Eased(Ease::Hold);
    }

    // A curve is a component of its own, so that keyframes can share it.
    let curve = keyframe
        .whole(Key::INTERPOLATOR)
        .and_then(|index| components.get(index as usize))
        .map(|component| &component.record);
    match curve {
        Some(curve) if curve.kind == Kind::CUBIC_EASE => {
            Interpolation::Eased(Ease::Bezier(bezier_handles(curve)))
        }
        Some(curve) if curve.kind == Kind::CUBIC_VALUE => {
            Interpolation::ValueCurve(bezier_handles(curve))
        }
        _ => Interpolation::Eased(Ease::Linear),
    }
}

/// A curve's `[x1, y1, x2, y2]`. The defaults are those of CSS's `ease-in-out`. Each x is kept
/// from 0 to 1, so that the curve never runs backward in time.
fn bezier_handles(curve: &Record) -> [f32; 4] {
    [
        curve.number(Key::EASE_X1).unwrap_or(0.42).clamp(0.0, 1.0),
        curve.number(Key::EASE_Y1).unwrap_or(0.0),
        curve.number(Key::EASE_X2).unwrap_or(0.58).clamp(0.0, 1.0),
        curve.number(Key::EASE_Y2).unwrap_or(1.0),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rive::component::build_tree;

    #[test]
    fn keyframes_are_sorted_and_those_of_a_missing_object_are_dropped() {
        let object = |index: u32| Record::new(Kind::KEYED_OBJECT).with(Key::OBJECT, index);
        let property = Record::new(Kind::KEYED_PROPERTY).with(Key::PROPERTY, u32::from(Key::X.0));
        let keyframe = |frame: u32| Record::new(Kind::NUMBER_KEYFRAME).with(Key::FRAME, frame);
        let records = [
            object(0),
            property.clone(),
            keyframe(20),
            keyframe(10),
            object(7),
            property,
            keyframe(30),
        ];
        let mut components = build_tree([Record::new(Kind::ARTBOARD)].iter()).unwrap();
        attach_tracks(&records, &mut components).unwrap();

        let [track] = &components[0].tracks[..] else {
            panic!("only one track has an object");
        };
        assert_eq!(track.key, Key::X);
        assert!(track.keyframes.iter().map(|key| key.frame).eq([10.0, 20.0]));
    }
}
