//! Turns an element that names a kit into a group and its parts.

use super::stretch::Stretch;
use crate::layout::Move;
use glam::{Affine3A, Vec3};
use reelwright_spec::doc::{Element, Kit, KitColor, KitPart};
use reelwright_spec::value::{Color, Piece, Xyz};
use reelwright_util::Srgba;
use std::collections::BTreeMap;

/// Darker parts go toward this, and not toward black, so that they stay in the style's hues.
const SHADE: Srgba = Srgba::rgb(0x241c38);

fn size_m(element: &Element, kit: &Kit) -> Vec3 {
    element.size_m.unwrap_or(kit.size_m).0
}

/// How many of the kit stand side by side.
fn copy_count(element: &Element, kit: &Kit) -> usize {
    let fitting = (size_m(element, kit).x / kit.size_m.0.x).round() as usize;
    if kit.repeats { fitting.max(1) } else { 1 }
}

/// How many elements [`take_apart`] would return.
pub fn part_count(element: &Element, kit: &Kit) -> usize {
    copy_count(element, kit) * kit.parts.len()
}

/// Makes `element` a group, and returns its children. The group keeps any of its fields that no
/// part took, so that checks can warn of them.
pub fn take_apart(element: &mut Element, kit: &Kit) -> Vec<Element> {
    let size_m = size_m(element, kit);
    let count = copy_count(element, kit);
    let copy_width_m = size_m.x / count as f32;
    let stretch = Stretch::new(kit, size_m.with_x(copy_width_m));

    let mut parts = Vec::new();
    for copy in 0..count {
        let prefix = if count == 1 {
            element.id.clone()
        } else {
            format!("{}.{}", element.id, copy + 1)
        };
        let offset_m = Vec3::X * ((copy as f32 + 0.5) * copy_width_m - size_m.x / 2.0);
        let mut placed_by_id = BTreeMap::<&str, (Affine3A, f32)>::new();
        for written in &kit.parts {
            let mut part = dressed(written, element, kit);
            stretch.apply(&mut part);
            part.position_m.0 += offset_m;
            let placed = (Move::default().parent_from_element(&part), part.yaw_deg);

            let parent_id = written.element.parent.as_deref();
            part.parent = Some(element.id.clone());
            if let Some((id, (kit_from_parent, yaw_deg))) =
                parent_id.and_then(|id| placed_by_id.get_key_value(id))
            {
                let pivot_m = part.position_m.0 + part.pivot_m.0;
                part.position_m.0 =
                    kit_from_parent.inverse().transform_point3(pivot_m) - part.pivot_m.0;
                part.yaw_deg -= yaw_deg;
                part.parent = Some(format!("{prefix}.{id}"));
            }
            part.id = format!("{prefix}.{}", written.element.id);
            placed_by_id.insert(&written.element.id, placed);
            parts.push(part);
        }
    }
    become_group(element, kit, size_m);
    parts
}

/// A part in the colours, and with the decals, that the element gives it.
fn dressed(written: &KitPart, element: &Element, kit: &Kit) -> Element {
    let mut part = written.element.clone();
    let painted = written.paint.and_then(|paint| match paint {
        KitColor::Color => element.own_color().or(kit.color),
        KitColor::Trim => element.trim.or(kit.trim),
        KitColor::Accent => element.accent.or(kit.accent),
    });
    if let Some(Color(color)) = painted {
        let toward = if written.lighten > 0.0 {
            Srgba::WHITE
        } else {
            SHADE
        };
        part.color = Color(color.mix(toward, written.lighten.abs()));
    }
    if written.shows_decals && !element.decals.is_empty() {
        part.decals = element.decals.clone();
    }
    part.opacity *= element.opacity;
    part.casts_shadow &= element.casts_shadow;
    part
}

fn become_group(element: &mut Element, kit: &Kit, size_m: Vec3) {
    let is_used = |paint| kit.parts.iter().any(|part| part.paint == Some(paint));
    if is_used(KitColor::Color) {
        element.clear_color();
    }
    element.trim.take_if(|_| is_used(KitColor::Trim));
    element.accent.take_if(|_| is_used(KitColor::Accent));
    if kit.parts.iter().any(|part| part.shows_decals) {
        element.decals.clear();
    }
    element.opacity = 1.0;
    element.piece = Piece::Group;
    element.size_m = Some(Xyz(size_m));
}
