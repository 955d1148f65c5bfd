//! A long scene that is written only with actions, and covered automatically.

use serde_json::{Value, json};

const CAST: [&str; 3] = ["juno", "dex", "mabel"];

/// Three actors in the library's kitchen. In each round, which takes about 41 s, they fetch a mug,
/// hand it over, talk, sit down, go out and come back.
pub fn tea_rounds(action_count: usize) -> Value {
    let mut actions = [const { Vec::new() }; 3];
    for number in 0..action_count {
        let round = number / 10;
        let [first, second, third] = [0, 1, 2].map(|offset| (round + offset) % CAST.len());
        let (actor, mut action) = match number % 10 {
            0 => (first, json!({"do": "take", "prop": "mug"})),
            1 => (
                second,
                json!({"do": "say", "text": format!("That is round {round} of the tea, you know.")}),
            ),
            2 => (first, json!({"do": "give", "to": CAST[second]})),
            3 => (third, json!({"do": "sit"})),
            4 => (
                third,
                json!({"do": "say", "text": "I did not ask for any of this, and I am sitting down."}),
            ),
            5 => (second, json!({"do": "put"})),
            6 => (first, json!({"do": "exit"})),
            7 => (second, json!({"do": "say", "text": "Well, really!"})),
            8 => (first, json!({"do": "enter"})),
            _ => {
                let mark = ["left", "right", "front"][first];
                (third, json!({"do": "go", "to": mark}))
            }
        };
        action["id"] = json!(format!("a{number}"));
        action["startFrame"] = json!(
            number
                .checked_sub(1)
                .map(|before| format!("a{before}.end+4"))
        );
        actions[actor].push(action);
    }
    let actors = CAST
        .iter()
        .zip(actions)
        .map(|(id, actions)| json!({"id": id, "actions": actions}));
    json!({"documents": {
        "sets": ["library:kitchen"],
        "characters": CAST.map(|id| format!("library:{id}")),
        "props": ["library:mug"],
        "timeline": {"scenes": [{
            "id": "tea", "set": "kitchen", "props": [{"id": "mug", "on": "top"}],
            "actors": Value::from_iter(actors)
        }]}
    }})
}
