//! Reads the names of layers and bones, however a program or a person has spelt them.

use crate::pose::Side;

/// Words that exporters add to the name of a part, and that say nothing of which part it is.
const FILLERS: [&str; 16] = [
    "mixamorig",
    "j",
    "bip",
    "def",
    "b",
    "bone",
    "joint",
    "jnt",
    "skeleton",
    "cc",
    "base",
    "armature",
    "copy",
    "layer",
    "group",
    "c",
];

/// A name without its case, its punctuation and its numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub side: Option<Side>,
    /// Its other words, run together.
    pub stem: String,
}

impl Name {
    pub fn new(text: &str) -> Name {
        // A namespace, as in `mixamorig:Hips`, comes before a colon.
        let words = words(text.rsplit([':', '|']).next().unwrap_or_default());
        let is_alone = words.len() == 1;
        let mut name = Name {
            side: None,
            stem: String::new(),
        };
        for word in &words {
            match word.as_str() {
                // Alone, these letters name mouths.
                "l" if !is_alone => name.side = Some(Side::Left),
                "r" if !is_alone => name.side = Some(Side::Right),
                word if FILLERS.contains(&word) && !is_alone => {}
                word => name.add_word(word),
            }
        }
        name
    }

    fn add_word(&mut self, mut word: &str) {
        for (prefix, side) in [("left", Side::Left), ("right", Side::Right)] {
            if let Some(rest) = word.strip_prefix(prefix) {
                self.side = Some(side);
                word = rest;
            }
        }
        self.stem.push_str(word);
    }

    pub fn is_any(&self, stems: &[&str]) -> bool {
        stems.contains(&self.stem.as_str())
    }
}

/// Runs of letters in lower case. A capital that starts a word also ends the one before.
fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in text.split(|letter: char| !letter.is_alphabetic()) {
        let letters: Vec<_> = run.chars().collect();
        let mut word = String::new();
        for (index, letter) in letters.iter().enumerate() {
            let follows_lower = index > 0 && letters[index - 1].is_lowercase();
            let leads_lower = letters
                .get(index + 1)
                .is_some_and(|next| next.is_lowercase());
            if letter.is_uppercase() && (follows_lower || leads_lower) {
                words.push(std::mem::take(&mut word));
            }
            word.extend(letter.to_lowercase());
        }
        words.push(word);
    }
    words.retain(|word| !word.is_empty());
    words
}

/// A side as it starts a label.
pub fn side_word(side: Side) -> &'static str {
    match side {
        Side::Left => "left",
        Side::Right => "right",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_family_spells_one_bone() {
        for text in [
            "leftUpperArm",
            "J_Bip_L_UpperArm",
            "upperarm_l",
            "DEF-upper_arm.L.001",
            "+Left Upper Arm",
            "LEFT_UPPER_ARM_2",
            "mixamorig1:LeftUpperArm",
            "leftupperarm",
            "Bip01 L UpperArm",
            "LUpperArm",
            "Left-Upper-Arm1",
        ] {
            let expected = Name {
                side: Some(Side::Left),
                stem: "upperarm".into(),
            };
            assert_eq!(Name::new(text), expected, "{text}");
        }
    }

    #[test]
    fn a_lone_letter_is_not_a_side() {
        assert_eq!(
            Name::new("L_2"),
            Name {
                side: None,
                stem: "l".into()
            }
        );
        assert_eq!(Name::new("W-Oo").stem, "woo");
    }
}
