//! What cannot be done is an error that names the action and the obstacle.

use super::room::furnished;
use crate::support::{Probe, add_element, errors_in, load_warned};
use reelwright_spec::{Code, Diagnostic};
use serde_json::{Value, json};

fn with_actions(actions: Value) -> Value {
    let actors =
        json!([{"id": "juno", "at": "left", "actions": actions}, {"id": "dex", "at": "chair"}]);
    let props = json!([
        {"id": "mug", "heldBy": "dex"}, {"id": "ball", "on": "table"}, {"id": "box", "on": "right"},
        {"id": "key", "positionM": [0, 3, 2]}
    ]);
    furnished(actors, props)
}

fn only_error(job: &Value) -> Diagnostic {
    let mut errors = errors_in(job);
    assert_eq!(errors.len(), 1, "{errors:?}");
    errors.remove(0)
}

#[test]
fn each_obstacle_is_named_at_its_action() {
    let cases = [
        (
            json!([{"do": "sit", "on": "chair"}]),
            "`juno` cannot sit on `chair`: `chair` is taken by `dex`",
        ),
        (
            json!([{"do": "take", "prop": "mug"}]),
            "`juno` cannot take `mug`: `mug` is held by `dex`",
        ),
        (
            json!([{"do": "take", "prop": "box"}, {"do": "take", "prop": "ball"}]),
            "`juno` has no free hand, since it holds `box`",
        ),
        (
            json!([{"do": "give", "prop": "box", "to": "dex"}]),
            "`dex` has no free hand, since it holds `mug`",
        ),
        (json!([{"do": "take", "prop": "key"}]), "out of reach"),
        (
            json!([{"do": "go", "to": [0, 0, 0]}]),
            "`table` stands there",
        ),
        (json!([{"do": "go", "to": [-1.5, 0, -4]}]), "`door` is shut"),
        (json!([{"do": "go", "to": [900, 0, 0]}]), "over 200 m away"),
        (json!([{"do": "drop"}]), "it holds nothing"),
        (
            json!([{"do": "open", "element": "table"}]),
            "`table` has no part that opens",
        ),
        (
            json!([{"do": "exit"}, {"do": "sit"}]),
            "`juno` is not on the set",
        ),
    ];
    for (actions, expected) in cases {
        let last = actions.as_array().unwrap().len() - 1;

        let error = only_error(&with_actions(actions));

        assert_eq!(error.code, Code::ImpossibleAction);
        assert!(error.message.contains(expected), "{}", error.message);
        assert!(error.path.ends_with(&format!("/actors/0/actions/{last}")) && error.help.is_some());
    }
}

#[test]
fn a_wall_across_the_room_leaves_no_route() {
    let mut job = with_actions(json!([{"do": "go", "to": [2.5, 0, 2]}]));
    add_element(
        &mut job,
        json!({"id": "screen", "piece": "prim.box", "positionM": [1.5, 1, 0.5], "sizeM": [0.02, 2, 7]}),
    );

    assert!(
        only_error(&job)
            .message
            .ends_with("there is no route, since `screen` is in the way")
    );
}

#[test]
fn a_mistake_in_an_action_is_reported_once_at_its_field() {
    let cases = [
        (json!({"do": "go"}), Code::MissingField, ""),
        (
            json!({"do": "walk", "to": "dex"}),
            Code::InvalidValue,
            "/do",
        ),
        (
            json!({"do": "go", "to": "tabel"}),
            Code::UnknownReference,
            "/to",
        ),
        (
            json!({"do": "go", "to": "mark:nowhere"}),
            Code::UnknownReference,
            "/to",
        ),
        (
            json!({"do": "give", "to": "table"}),
            Code::InvalidValue,
            "/to",
        ),
        (json!({"do": "go", "to": "juno"}), Code::InvalidValue, "/to"),
        (
            json!({"do": "gesture", "gesture": "hug"}),
            Code::MissingField,
            "",
        ),
        (
            json!({"do": "wait", "id": "a", "startFrame": "a.end"}),
            Code::Cycle,
            "/startFrame",
        ),
        (
            json!({"do": "wait", "id": "a", "frames": "a.end+1"}),
            Code::Cycle,
            "",
        ),
    ];
    for (action, code, field) in cases {
        let error = only_error(&with_actions(
            json!([action, {"do": "say", "text": "Next."}]),
        ));

        assert_eq!(error.code, code, "{}", error.message);
        assert!(
            error.path.ends_with(&format!("/actions/0{field}")),
            "{}",
            error.path
        );
    }
}

#[test]
fn a_field_that_the_verb_has_no_use_for_and_too_few_frames_are_warned_of() {
    let job = with_actions(json!([
        {"do": "wait", "text": "Hello.", "to": "dex"}, {"do": "sit", "on": "sofa", "frames": 1},
        {"do": "wait"}
    ]));

    let warnings = load_warned(&job).warnings();

    for field in ["0/text", "0/to", "1/frames"] {
        assert!(
            warnings
                .iter()
                .any(|warning| warning.code == Code::NoEffect && warning.path.ends_with(field)),
            "{field}"
        );
    }
}
