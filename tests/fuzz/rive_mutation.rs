//! Changes one record of a Rive file, and leaves it a well-formed list of records.

use crate::random::Random;
use crate::target::EXTREME_NUMBERS;
use reelwright_formats::rive::format::{Field, header, read};
use reelwright_util::Srgba;

pub(crate) fn mutate(input: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let mut records = read(input, &mut 0).ok()?;
    let count = records.len();
    let other = random.pick(&records)?.clone();
    let index = random.below(count);

    let record = &mut records[index];
    match random.below(10) {
        0 => record.kind = other.kind,
        1 | 2 => record.fields.push(random.pick(other.fields)?),
        3 => _ = records.remove(index),
        4 => records.insert(index, other),
        _ => change(&mut random.pick(&mut record.fields)?.1, count, random)?,
    }

    let mut file = header();
    for record in records {
        record.write(&mut file);
    }
    Some(file)
}

fn change(field: &mut Field, record_count: usize, random: &mut Random) -> Option<()> {
    let extreme: f32 = random.pick(EXTREME_NUMBERS.split(' '))?.parse().ok()?;
    let is_extreme = random.below(2) == 0;
    match field {
        Field::Whole(whole) if is_extreme => *whole = extreme as u32,
        Field::Whole(whole) => *whole = random.below(record_count) as u32,
        Field::Number(number) if is_extreme => *number = extreme,
        Field::Number(number) => *number *= random.pick([-1.0, 0.001, 0.5, 3.0, 1000.0])?,
        Field::Color(Srgba([.., alpha])) => *alpha = extreme as u8,
        Field::Bytes(_) => return None,
    }
    Some(())
}
