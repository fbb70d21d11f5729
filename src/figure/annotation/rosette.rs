//! The rosette: an arrow for each variable. One that points straight at the eye has a ringed dot by its name.
//!
//! The names stand in two stacks, one on each side, each as near its arrow's direction as the others allow.

use std::f32::consts::TAU;

use glam::Vec2;

use super::marks::{Align, Mark, Panel, Pen};

const RADIUS_EM: f32 = 4.2;
const ROW_EM: f32 = 1.25;
/// A shorter arrow points at the eye, and has no direction on the page.
const LEAST_LENGTH: f32 = 1e-3;

/// Where a variable points.
#[derive(Clone, Debug)]
pub(crate) struct Arrow {
    pub name: String,
    /// Within the unit circle, with y downward.
    pub tip: Vec2,
}

/// Its size depends on the names alone, so it holds still through a film. With `may_cut`, names that do not
/// fit in the room are shortened, and those of the shortest arrows left out.
pub(super) fn panel(arrows: &[Arrow], pen: Pen, room: Vec2, may_cut: bool) -> Option<Panel> {
    let (radius, row) = (pen.ems(RADIUS_EM), pen.ems(ROW_EM));
    let (ring, margin) = (radius + pen.ems(0.6), pen.ems(0.7));
    let widest = arrows.iter().map(|arrow| pen.room(&arrow.name)).fold(0.0, f32::max);
    let name_room = widest.min((0.5 * room.x - ring - margin).floor());
    let rows = (arrows.len() / 2 + 3).min(((room.y - 2.0 * margin) / row) as usize);
    let half = Vec2::new(ring + name_room, (ring + row).max(0.5 * rows as f32 * row)) + margin;
    let is_cut = name_room < widest || 2 * rows < arrows.len();
    if arrows.is_empty()
        || 2.0 * half.y > room.y
        || name_room < widest.min(3.0 * pen.em)
        || (is_cut && !may_cut)
    {
        return None;
    }

    let color = pen.faded(0.35).ink;
    let mut marks = vec![Mark::Circle { center: half, radius, width: pen.line_width(), color }];
    for (side, stack) in [-1.0, 1.0].into_iter().zip(stacks(arrows, rows)) {
        let wanted = stack.iter().map(|(_, way)| way.y * (ring + 0.5 * row));
        for ((arrow, _), y) in stack.iter().zip(spread(wanted, row, half.y - margin - 0.5 * row)) {
            let nearest = (y.abs() - 0.5 * row).max(0.0);
            let x = (ring * ring - nearest * nearest).max(0.0).sqrt().max(0.4 * pen.em);
            let (tip, anchor) = (half + arrow.tip * radius, half + Vec2::new(side * x, y));
            let (end, width) = (anchor.move_towards(tip, 0.3 * pen.em), pen.line_width());
            if arrow.tip.length() < LEAST_LENGTH {
                let (center, color) = (anchor.move_towards(tip, 0.75 * pen.em), pen.ink);
                marks.push(Mark::Circle { center, radius: 0.3 * pen.em, width, color });
                marks.push(Mark::Line { ends: [center; 2], width: 0.2 * pen.em, color });
            } else {
                marks.push(Mark::Line { ends: [tip, end], width, color: pen.faded(0.25).ink });
            }
            let align = if side < 0.0 { Align::End } else { Align::Start };
            marks.push(Mark::Text(pen.text(&pen.shortened(&arrow.name, name_room + 0.5), anchor, align)));
        }
    }
    for arrow in arrows {
        let (tip, width) = (half + arrow.tip * radius, (0.085 * pen.em).max(1.2));
        let back = (half - tip).clamp_length_max(0.8 * pen.em) * 0.5;
        let ends =
            [half, tip + Vec2::from_angle(0.4).rotate(back), tip + Vec2::from_angle(-0.4).rotate(back)];
        marks.extend(ends.map(|end| Mark::Line { ends: [end, tip], width, color: pen.ink }));
    }
    Some(Panel { size: 2.0 * half, marks })
}

/// The arrows that are named on the left and on the right, from the top down, each with its direction.
fn stacks(arrows: &[Arrow], rows: usize) -> [Vec<(&Arrow, Vec2)>; 2] {
    let mut longest: Vec<_> = arrows.iter().collect();
    longest.sort_by(|a, b| b.tip.length().total_cmp(&a.tip.length()));
    let mut named: Vec<(&Arrow, Vec2)> = Vec::new();
    for arrow in longest.into_iter().take(2 * rows) {
        let crowding = |way: &Vec2| named.iter().map(|(_, other)| other.dot(*way)).fold(-1.0, f32::max);
        let ways = (0..16).map(|step| Vec2::from_angle(TAU * step as f32 / 16.0));
        let way = match arrow.tip.length() < LEAST_LENGTH {
            true => ways.min_by(|a, b| crowding(a).total_cmp(&crowding(b))).unwrap_or(Vec2::X),
            false => arrow.tip.normalize(),
        };
        named.push((arrow, way));
    }
    named.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
    let leftward = named.partition_point(|(_, way)| way.x < -LEAST_LENGTH);
    let right = named.split_off(leftward.clamp(named.len().saturating_sub(rows), rows));
    [named, right].map(|mut stack| {
        stack.sort_by(|a, b| a.1.y.total_cmp(&b.1.y));
        stack
    })
}

/// The places nearest to some rising ones that are a step apart and within ±`limit`. Neighbours that
/// collide are pooled into a block about their mean.
fn spread(wanted: impl Iterator<Item = f32>, step: f32, limit: f32) -> Vec<f32> {
    let mut blocks: Vec<(f32, usize)> = Vec::new();
    let mean = |(sum, count): (f32, usize)| sum / count as f32;
    for (rank, place) in wanted.enumerate() {
        let mut block = (place - rank as f32 * step, 1);
        while let Some(last) = blocks.pop_if(|last| mean(*last) > mean(block)) {
            block = (block.0 + last.0, block.1 + last.1);
        }
        blocks.push(block);
    }
    let height = (blocks.iter().map(|block| block.1).sum::<usize>() as f32 - 1.0) * step;
    let starts = blocks.iter().flat_map(|&block| std::iter::repeat_n(mean(block), block.1));
    starts
        .enumerate()
        .map(|(rank, start)| start.min(limit - height).max(-limit) + rank as f32 * step)
        .collect()
}
