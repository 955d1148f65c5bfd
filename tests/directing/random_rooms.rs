//! Random casts do random things in randomly furnished rooms.

use super::faults::first_fault;
use super::room::{job_on, room_with};
use crate::support::{Probe, try_load};
use reelwright_spec::{Code, Overrides};
use reelwright_util::Seed;
use serde_json::{Value, json};

const CAST: [&str; 9] = [
    "juno", "dex", "pip", "mabel", "bruno", "fenwick", "tess", "rivet", "dog",
];
const PROPS: [&str; 3] = ["mug", "ball", "closed_book"];
const ACTION_COUNT: usize = 10;
const ROOM_COUNT: u32 = 60;

/// A stream of random choices.
struct Dice {
    seed: Seed,
    throws: u32,
}

impl Dice {
    fn range(&mut self, from: f32, to: f32) -> f32 {
        self.throws += 1;
        self.seed.at(self.throws).range(from, to)
    }

    fn below(&mut self, count: usize) -> usize {
        self.range(0.0, count as f32) as usize % count
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// Each piece has a part of the room to itself, in which it is turned and shifted.
fn random_room(dice: &mut Dice) -> Value {
    let mut sites_m = vec![
        [-2.7, -1.3],
        [0.8, -1.7],
        [2.8, -1.5],
        [-2.7, 2.2],
        [2.7, 2.0],
        [-0.4, -0.1],
    ];
    let mut furniture = Vec::new();
    for kit in [
        "table",
        "chair",
        "armchair",
        dice.pick(&["sofa", "stool"]),
        dice.pick(&["drawers", "plant", "round_table"]),
    ] {
        let [x_m, z_m] = sites_m.swap_remove(dice.below(sites_m.len()));
        let position_m = [
            x_m + dice.range(-0.15, 0.15),
            0.0,
            z_m + dice.range(-0.15, 0.15),
        ];
        let yaw_deg = dice.range(-40.0, 40.0) - 15.0 * x_m;
        furniture.push(json!({
            "id": kit, "piece": format!("kit.{kit}"), "positionM": position_m, "yawDeg": yaw_deg
        }));
    }
    let mut room = room_with(furniture);
    room["marks"] = json!([
        {"id": "centre", "positionM": [0, 0, 1.8]}, {"id": "a", "positionM": [-1, 0, 3]},
        {"id": "b", "positionM": [1.2, 0, 0.6]}
    ]);
    room
}

/// What the generator must know to ask only for what makes sense.
struct Script {
    cast: Vec<&'static str>,
    is_present: Vec<bool>,
    holders: [Option<usize>; 3],
    actions: Vec<Vec<Value>>,
}

impl Script {
    fn next_action(&mut self, actor: usize, dice: &mut Dice) -> Value {
        if !std::mem::replace(&mut self.is_present[actor], true) {
            return json!({"do": "enter"});
        }
        let others: Vec<_> = (0..self.cast.len())
            .filter(|&other| other != actor && self.is_present[other])
            .collect();
        let other = (!others.is_empty()).then(|| dice.pick(&others));
        let taker = other.filter(|&other| !self.holders.contains(&Some(other)));
        let held = self
            .holders
            .iter()
            .position(|holder| *holder == Some(actor));
        let prop = dice.below(PROPS.len());
        let is_person = self.cast[actor] != "dog";
        match (dice.below(12), held, other) {
            (0, _, Some(other)) => {
                json!({
                    "do": "go", "to": self.cast[other],
                    "gait": dice.pick(&["walk", "walk", "run", "sneak"])
                })
            }
            (1, ..) => json!({"do": "go", "to": dice.pick(&["a", "b", "centre", "table"])}),
            (2 | 3, ..) => json!({"do": "sit"}),
            (4, _, Some(_)) => {
                self.is_present[actor] = false;
                json!({"do": "exit"})
            }
            (5..=7, None, _) if self.holders[prop].is_none() && is_person => {
                self.holders[prop] = Some(actor);
                json!({"do": "take", "prop": PROPS[prop]})
            }
            (5..=7, Some(prop), _) if taker.is_some() => {
                self.holders[prop] = taker;
                json!({
                    "do": if is_person { dice.pick(&["give", "give", "throw"]) } else { "give" },
                    "to": self.cast[taker.unwrap()]
                })
            }
            (8 | 9, Some(prop), _) => {
                self.holders[prop] = None;
                json!({"do": if is_person { dice.pick(&["put", "drop"]) } else { "drop" }})
            }
            _ => {
                json!({
                    "do": "say", "text": "So that is how it is. ".repeat(1 + dice.below(5)),
                    "expression": dice.pick(&["neutral", "happy", "sad", "angry"])
                })
            }
        }
    }
}

fn random_job(seed: u32) -> Value {
    let dice = &mut Dice {
        seed: Seed(seed).named("room"),
        throws: 0,
    };
    let room = random_room(dice);
    let mut pool = CAST.to_vec();
    let cast: Vec<_> = (0..2 + dice.below(3))
        .map(|_| pool.swap_remove(dice.below(pool.len())))
        .collect();
    let mut script = Script {
        is_present: vec![true; cast.len()],
        holders: [None; 3],
        actions: vec![Vec::new(); cast.len()],
        cast,
    };

    let mut involves_others = true;
    for number in 0..ACTION_COUNT {
        let actor = dice.below(script.cast.len());
        let mut action = script.next_action(actor, dice);
        action["id"] = json!(format!("a{number}"));
        // Walks may overlap, so that actors have to keep out of each other's way.
        let is_independent = action["do"] == "sit"
            || action["do"] == "go" && !script.cast.iter().any(|id| action["to"] == *id);
        if number > 0 {
            let edge = if is_independent && !involves_others {
                "start+12"
            } else {
                "end"
            };
            action["startFrame"] = json!(format!("a{}.{edge}", number - 1));
        }
        involves_others = !is_independent;
        script.actions[actor].push(action);
    }

    let actors: Vec<_> = script
        .cast
        .iter()
        .zip(script.actions)
        .map(|(id, actions)| json!({"id": id, "actions": actions}))
        .collect();
    let mut job = job_on(
        room,
        json!(actors),
        json!(PROPS.map(|id| json!({"id": id, "on": "table"}))),
    );
    let [width, height] = dice.pick(&[[640, 360], [480, 480], [360, 640]]);
    job["output"] = json!({"width": width, "height": height});
    job
}

/// `Ok(false)` if an action is refused, as when every seat is taken.
fn plays(job: &Value) -> Result<bool, String> {
    let player = match try_load(job, &Overrides::default()) {
        Ok(player) => player,
        Err(problems)
            if problems
                .errors
                .iter()
                .all(|error| error.code == Code::ImpossibleAction) =>
        {
            return Ok(false);
        }
        Err(problems) => return Err(problems.render(false)),
    };
    let warning = player
        .warnings()
        .first()
        .map(|warning| warning.message.clone());
    warning
        .or_else(|| first_fault(&player))
        .map_or(Ok(true), Err)
}

#[test]
fn no_foot_slides_no_body_meets_furniture_no_prop_jumps_and_nothing_is_warned_of() {
    let mut played_count = 0;
    let mut faults = Vec::new();
    for seed in 0..ROOM_COUNT {
        let job = random_job(seed);

        match plays(&job) {
            Ok(has_played) => played_count += u32::from(has_played),
            Err(fault) => faults.push(format!("room {seed}: {fault}")),
        }
    }

    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(
        10 * played_count >= 9 * ROOM_COUNT,
        "only {played_count} played"
    );
}
