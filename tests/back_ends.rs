//! wgpu draws what the CPU draws, and the bound between them is tight enough to matter.

use crate::support::*;
use image::RgbaImage;
use reelwright_draw::art::{Art, Brush, FillRule, GradientShape, Group, Node};
use reelwright_draw::{Blend, Frame, ItemId, Pass, Path, TargetName};
use reelwright_render::compare::Difference;
use reelwright_util::{SizePx, Srgba};
use serde_json::{Value, json};

fn fault(a: &RgbaImage, b: &RgbaImage) -> Option<String> {
    Difference::between(a, b)
        .unwrap()
        .fault(Some(Default::default()))
}

#[test]
fn gradients_clips_and_blends_are_drawn_alike_by_both() {
    let (id, at) = (ItemId::named("art"), |x: f32, y: f32| glam::Vec2::new(x, y));
    let stops = vec![
        (0.0, Srgba::rgb(0xff8020)),
        (1.0, Srgba::rgb(0x2040ff).faded(0.5)),
    ];
    let wash = |shape| Node::Fill {
        path: Path::rectangle(at(4.0, 4.0), at(150.0, 90.0)),
        rule: FillRule::NonZero,
        brush: Brush::Gradient {
            shape,
            from: at(70.0, 40.0),
            to: at(140.0, 80.0),
            stops: stops.clone(),
        },
    };
    let mut nodes = vec![wash(GradientShape::Linear)];
    for (blend, x) in [Blend::Alpha, Blend::Add, Blend::Multiply, Blend::Screen]
        .into_iter()
        .zip([25.0, 60.0, 95.0, 130.0])
    {
        let clip = Some(Path::circle(at(x, 45.0), 21.0));
        nodes.push(Node::Group(Group {
            blend,
            opacity: 0.8,
            clip,
            ..Group::new(id, vec![wash(GradientShape::Radial)])
        }));
    }
    let art = Art {
        size: SizePx::new(157, 99),
        target_from_art: glam::Mat3::IDENTITY,
        px_per_unit: 1.0,
        root: Group::new(id, nodes).into(),
    };
    let frame = Frame {
        passes: vec![Pass::Art {
            target: TargetName::Stage,
            art,
        }],
    };
    assert_eq!(fault(&draw_on(&CPU, &frame), &draw_on(&WGPU, &frame)), None);
}

fn wide_shot(change: impl Fn(&mut Value)) -> Frame {
    let mut job =
        studio(json!([{"id": "plain", "facingDeg": 20, "visemes": [{"frame": 0, "value": "C"}]}]));
    aim(&mut job, [0.0, 1.4, 5.4], [0.0, 1.1, -0.5], 35.0);
    change(&mut scene(&mut job)["actors"][0]);
    load(&job).evaluate(0).unwrap()
}

#[test]
fn the_bound_catches_any_swapped_mouth_in_a_wide_shot() {
    let shapes = ["A", "B", "C", "D", "E", "F", "G", "H", "X"];
    let pictures = shapes.map(|shape| {
        draw_on(
            &CPU,
            &wide_shot(|actor| actor["visemes"][0]["value"] = json!(shape)),
        )
    });
    for (first, second) in
        (0..shapes.len()).flat_map(|first| (0..first).map(move |second| (first, second)))
    {
        assert!(
            fault(&pictures[first], &pictures[second]).is_some(),
            "{} for {}",
            shapes[first],
            shapes[second]
        );
    }
}

#[test]
fn the_bound_catches_a_dropped_brow_in_a_wide_shot() {
    let whole = wide_shot(|_| {});
    let mut browless = whole.clone();
    let Pass::Art { art, .. } = &mut browless.passes[0] else {
        panic!("the card is drawn first")
    };
    let brows = reelwright_character::art::Part::Brows.id(art.root.id);
    for node in &mut std::sync::Arc::make_mut(&mut art.root).nodes {
        if let Node::Group(group) = node
            && group.id == brows
        {
            group.nodes.pop();
        }
    }
    let difference =
        Difference::between(&draw_on(&CPU, &whole), &draw_on(&CPU, &browless)).unwrap();
    assert!(
        difference.share_alike(2) > 0.9999,
        "the share alone would not have seen it"
    );
    assert!(difference.fault(Some(Default::default())).is_some());
}
