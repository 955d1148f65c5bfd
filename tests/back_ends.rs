//! wgpu draws what the CPU draws, and the bound between them is tight enough to matter.
//!
//! *The bound* is the default tolerance by which a picture from a GPU is compared with its golden.

use crate::support::{CPU, WGPU, aim, draw_on, load, studio};
use glam::{Mat3, vec2};
use image::RgbaImage;
use reelwright_character::art::Part;
use reelwright_draw::art::{Art, Brush, FillRule, GradientShape, Group, Node};
use reelwright_draw::{Blend, Frame, ItemId, Pass, Path, TargetName};
use reelwright_render::compare::Difference;
use reelwright_util::{SizePx, Srgba};
use serde_json::json;
use std::sync::Arc;

/// How two pictures differ, if they differ by more than the bound.
fn fault(first: &RgbaImage, second: &RgbaImage) -> Option<String> {
    let difference = Difference::between(first, second).unwrap();
    difference.fault(Some(Default::default()))
}

/// A rectangle that runs from orange to a translucent blue.
fn gradient(shape: GradientShape) -> Node {
    Node::Fill {
        path: Path::rectangle(vec2(4.0, 4.0), vec2(150.0, 90.0)),
        rule: FillRule::NonZero,
        brush: Brush::Gradient {
            shape,
            from: vec2(70.0, 40.0),
            to: vec2(140.0, 80.0),
            stops: vec![
                (0.0, Srgba::rgb(0xff8020)),
                (1.0, Srgba::rgb(0x2040ff).faded(0.5)),
            ],
        },
    }
}

#[test]
fn gradients_clips_and_blends_are_drawn_alike_by_both() {
    let id = ItemId::named("art");
    let mut nodes = vec![gradient(GradientShape::Linear)];
    for (blend, x) in [
        (Blend::Alpha, 25.0),
        (Blend::Add, 60.0),
        (Blend::Multiply, 95.0),
        (Blend::Screen, 130.0),
    ] {
        nodes.push(Node::Group(Group {
            blend,
            opacity: 0.8,
            clip: Some(Path::circle(vec2(x, 45.0), 21.0)),
            ..Group::new(id, vec![gradient(GradientShape::Radial)])
        }));
    }
    let art = Art {
        size: SizePx::new(157, 99),
        target_from_art: Mat3::IDENTITY,
        px_per_unit: 1.0,
        root: Group::new(id, nodes).into(),
    };
    let target = TargetName::Stage;
    let frame = Frame {
        passes: vec![Pass::Art { target, art }],
    };

    let on_cpu = draw_on(&CPU, &frame);
    let on_gpu = draw_on(&WGPU, &frame);

    assert_eq!(fault(&on_cpu, &on_gpu), None);
}

/// One character from head to foot, with its mouth in a shape.
fn wide_shot(mouth_shape: &str) -> Frame {
    let visemes = json!([{"frame": 0, "value": mouth_shape}]);
    let mut job = studio(json!([{"id": "plain", "facingDeg": 20, "visemes": visemes}]));
    aim(&mut job, [0.0, 1.4, 5.4], [0.0, 1.1, -0.5], 35.0);
    load(&job).evaluate(0).unwrap()
}

#[test]
fn the_bound_catches_any_swapped_mouth_in_a_wide_shot() {
    let shapes = ["A", "B", "C", "D", "E", "F", "G", "H", "X"];
    let pictures = shapes.map(|shape| draw_on(&CPU, &wide_shot(shape)));

    for i in 0..shapes.len() {
        for j in 0..i {
            let is_caught = fault(&pictures[i], &pictures[j]).is_some();
            assert!(is_caught, "{} for {}", shapes[i], shapes[j]);
        }
    }
}

/// Takes one eyebrow out of the first character's art.
fn remove_a_brow(frame: &mut Frame) {
    let Pass::Art { art, .. } = &mut frame.passes[0] else {
        panic!("the card is drawn first")
    };
    let brows = Part::Brows.id(art.root.id);
    for node in &mut Arc::make_mut(&mut art.root).nodes {
        if let Node::Group(group) = node
            && group.id == brows
        {
            group.nodes.pop();
        }
    }
}

#[test]
fn the_bound_catches_a_dropped_brow_in_a_wide_shot() {
    let mut frame = wide_shot("C");
    let whole = draw_on(&CPU, &frame);
    remove_a_brow(&mut frame);
    let browless = draw_on(&CPU, &frame);

    let share_alike = Difference::between(&whole, &browless)
        .unwrap()
        .share_alike(2);

    assert!(
        share_alike > 0.9999,
        "the share alone would not have seen it"
    );
    assert!(fault(&whole, &browless).is_some());
}
