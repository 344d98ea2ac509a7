//! Where cards go, and how arrows run between them. Plain geometry, with no DOM.

/// Below this, text is hard to read: the stage scrolls or stacks instead, unless the user zooms out.
pub const SMALLEST_ZOOM: f64 = 0.8;
const COMFORTABLE_ZOOM: f64 = 0.88;
/// With less room than this, scrolling sideways is worse than one long column.
const NARROW: f64 = 760.0;

const MARGIN: f64 = 20.0;
const COLUMN_GAP: f64 = 40.0;
const ROW_GAP: f64 = 24.0;
const STACK_GAP: f64 = 30.0;
const LANE_GAP: f64 = 7.0;
const CORNER: f64 = 8.0;
const LANES: usize = 3;
/// Arrows meet a card at the height of its name.
const PORT: f64 = 22.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Debug, Default, PartialEq)]
pub struct Layout {
    pub cards: Vec<Rect>,
    /// An SVG path for each arrow.
    pub arrows: Vec<String>,
    pub width: f64,
    pub height: f64,
}

/// The widest arrangement that stays readable in `room`. `views` are the cards that only pass rows on.
pub fn arrange(sizes: &[Rect], arrows: &[(usize, usize)], views: &[usize], room: f64) -> Layout {
    let (wide, folded) = (across(sizes, arrows, &[], room), across(sizes, arrows, views, room));
    if wide.width * COMFORTABLE_ZOOM <= room {
        wide
    } else if folded.width * SMALLEST_ZOOM <= room {
        folded
    } else if room < NARROW {
        down(sizes, arrows)
    } else {
        wide
    }
}

/// Data flows left to right, but down from the `folded` cards. Pipelines share a row while `room` lasts.
fn across(sizes: &[Rect], arrows: &[(usize, usize)], folded: &[usize], room: f64) -> Layout {
    let ranks = ranks(sizes.len(), arrows);
    let is_only_feeder = |&(from, to): &(usize, usize)| arrows.iter().all(|&arrow| arrow.1 != to || arrow.0 == from);
    let downward: Vec<_> =
        arrows.iter().copied().filter(|arrow| folded.contains(&arrow.0) && is_only_feeder(arrow)).collect();
    let mut cards = sizes.to_vec();
    let (mut left, mut top, mut bottom) = (MARGIN, MARGIN, 0.0_f64);
    for pipeline in pipelines(&ranks, arrows) {
        place(&mut cards, &pipeline, &ranks, arrows, &downward);
        let (width, height) = extent(pipeline.iter().map(|&card| cards[card]));
        if left > MARGIN && left + width + MARGIN > room {
            (left, top) = (MARGIN, bottom + STACK_GAP);
        }
        for card in pipeline {
            cards[card].x += left;
            cards[card].y += top;
        }
        (left, bottom) = (left + width + COLUMN_GAP, bottom.max(top + height));
    }
    let route = |&(from, to): &(usize, usize)| {
        if downward.contains(&(from, to)) {
            downwards(cards[from], cards[to])
        } else {
            sideways(cards[from], cards[to])
        }
    };
    let arrows = arrows.iter().map(route).collect();
    finish(cards, arrows)
}

/// One column, for narrow screens. Arrows that pass a card run down the left margin.
fn down(sizes: &[Rect], arrows: &[(usize, usize)]) -> Layout {
    let order = pipelines(&ranks(sizes.len(), arrows), arrows).concat();
    let mut cards = sizes.to_vec();
    let mut top = MARGIN;
    for &card in &order {
        (cards[card].x, cards[card].y) = (MARGIN + LANE_GAP, top);
        top += cards[card].height + STACK_GAP;
    }
    let route = |&(from, to): &(usize, usize)| {
        let (start, end) = (cards[from], cards[to]);
        if order.windows(2).any(|pair| pair == [from, to]) {
            return downwards(start, end);
        }
        let lane = LANE_GAP * (from % LANES) as f64 / 2.0 + LANE_GAP;
        format!("M{} {}H{lane}V{}H{}", start.x, start.y + start.height - PORT, end.y + PORT, end.x)
    };
    let arrows = arrows.iter().map(route).collect();
    finish(cards, arrows)
}

/// For each card, the length of the longest chain of arrows that leads to it.
fn ranks(count: usize, arrows: &[(usize, usize)]) -> Vec<usize> {
    let mut ranks = vec![0; count];
    // Views can form a cycle, so an arrow counts only if it does not close one.
    let mut forward: Vec<(usize, usize)> = Vec::new();
    for &(from, to) in arrows {
        if !descendants(to, count, &forward).contains(&from) {
            forward.push((from, to));
        }
    }
    while let Some(&(from, to)) = forward.iter().find(|&&(from, to)| ranks[to] <= ranks[from]) {
        ranks[to] = ranks[from] + 1;
    }
    ranks
}

/// `start` and all that it feeds, depth first.
fn descendants(start: usize, count: usize, arrows: &[(usize, usize)]) -> Vec<usize> {
    let (mut found, mut seen, mut waiting) = (Vec::new(), vec![false; count], vec![start]);
    while let Some(card) = waiting.pop() {
        if !std::mem::replace(&mut seen[card], true) {
            found.push(card);
            waiting.extend(arrows.iter().rev().filter(|(from, _)| *from == card).map(|(_, to)| *to));
        }
    }
    found
}

/// The groups of connected cards, oldest first. Within one, cards come in the order in which rows reach them.
fn pipelines(ranks: &[usize], arrows: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let count = ranks.len();
    let both_ways: Vec<(usize, usize)> = arrows.iter().flat_map(|&(from, to)| [(from, to), (to, from)]).collect();
    let mut placed = vec![false; count];
    let mut pipelines = Vec::new();
    while let Some(oldest) = placed.iter().position(|placed| !placed) {
        let mut members = descendants(oldest, count, &both_ways);
        members.sort_by_key(|&card| (ranks[card], card));
        let in_flow = members.iter().flat_map(|&card| descendants(card, count, arrows));
        pipelines.push(in_flow.filter(|&card| !std::mem::replace(&mut placed[card], true)).collect());
    }
    pipelines
}

/// Puts each card just right of those that feed it, and each chain of cards on one line, so that its arrows are straight.
fn place(
    cards: &mut [Rect],
    pipeline: &[usize],
    ranks: &[usize],
    arrows: &[(usize, usize)],
    downward: &[(usize, usize)],
) {
    let forward = || arrows.iter().filter(|&&(from, to)| ranks[from] < ranks[to]);
    let mut by_rank = pipeline.to_vec();
    by_rank.sort_by_key(|&card| ranks[card]);
    for card in by_rank {
        let after = |arrow: &(usize, usize)| {
            cards[arrow.0].x + if downward.contains(arrow) { 0.0 } else { cards[arrow.0].width + COLUMN_GAP }
        };
        cards[card].x = forward().filter(|(_, to)| *to == card).map(after).fold(0.0, f64::max);
    }
    let mut placed: Vec<Rect> = Vec::new();
    for chain in
        pipeline.chunk_by(|&from, &to| forward().any(|arrow| *arrow == (from, to) && !downward.contains(arrow)))
    {
        let (left, (right, _)) = (cards[chain[0]].x, extent(chain.iter().map(|&card| cards[card])));
        let in_the_way =
            placed.iter().filter(|other| other.x < right + ROW_GAP && left < other.x + other.width + ROW_GAP);
        let feeders = forward().filter(|(_, to)| *to == chain[0]).map(|&(from, _)| cards[from].y);
        let top = in_the_way.map(|other| other.y + other.height + ROW_GAP).chain(feeders).fold(0.0, f64::max);
        for &card in chain {
            cards[card].y = top;
            placed.push(cards[card]);
        }
    }
}

/// Leaves at the height of its far end where the card is tall enough, and otherwise turns in the gap before that end.
fn sideways(start: Rect, end: Rect) -> String {
    let (x1, y2) = (start.x + start.width, end.y + PORT);
    let y1 = y2.min(start.y + start.height - PORT).max(start.y + PORT);
    let (turn, radius) = (end.x - COLUMN_GAP * 0.6, ((y2 - y1) / 2.0).clamp(-CORNER, CORNER));
    let (before, after) = (turn - radius.abs(), turn + radius.abs());
    format!("M{x1} {y1}H{before}Q{turn} {y1} {turn} {}V{}Q{turn} {y2} {after} {y2}H{}", y1 + radius, y2 - radius, end.x)
}

fn downwards(start: Rect, end: Rect) -> String {
    format!("M{} {}V{}", start.x + 2.0 * PORT, start.y + start.height, end.y)
}

fn extent(cards: impl Iterator<Item = Rect>) -> (f64, f64) {
    cards.fold((0.0, 0.0), |(right, bottom), card| (right.max(card.x + card.width), bottom.max(card.y + card.height)))
}

fn finish(cards: Vec<Rect>, arrows: Vec<String>) -> Layout {
    let (right, bottom) = extent(cards.iter().copied());
    Layout { cards, arrows, width: right + MARGIN, height: bottom + MARGIN }
}

#[cfg(test)]
mod tests {
    use mergescope_engine::runtime::Random;

    use super::*;

    const CARD: Rect = Rect { x: 0.0, y: 0.0, width: 200.0, height: 100.0 };

    fn overlap(a: &Rect, b: &Rect) -> bool {
        a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
    }

    #[test]
    fn a_view_lies_between_its_source_and_its_target_on_one_line() {
        let cards = across(&[CARD; 3], &[(0, 2), (2, 1)], &[], 1000.0).cards;
        assert!(cards[0].x < cards[2].x && cards[2].x < cards[1].x);
        assert!(cards.iter().all(|card| card.y == cards[0].y));
    }

    #[test]
    fn with_less_room_the_target_goes_under_its_view_and_then_all_stack() {
        let lefts =
            |room| Vec::from_iter(arrange(&[CARD; 3], &[(0, 2), (2, 1)], &[2], room).cards.iter().map(|card| card.x));
        assert_eq!([lefts(720.0), lefts(480.0), lefts(300.0)], [[20.0, 500.0, 260.0], [20.0, 260.0, 260.0], [27.0; 3]]);
    }

    #[test]
    fn unconnected_tables_share_a_row_while_there_is_room() {
        let cards = across(&[CARD; 3], &[], &[], 500.0).cards;
        assert_eq!(cards[0].y, cards[1].y);
        assert!(cards[2].y > cards[0].y && cards[2].x == cards[0].x);
    }

    #[test]
    fn a_column_follows_the_rows() {
        let cards = down(&[CARD; 5], &[(0, 3), (3, 1), (0, 4), (4, 2)]).cards;
        assert!([0, 3, 1, 4, 2].is_sorted_by(|&a, &b| cards[a].y < cards[b].y));
    }

    #[test]
    fn no_cards_overlap_whatever_the_arrows() {
        let random = Random::seeded(1);
        let below = |limit: usize| (random.next() % limit as u64) as usize;
        for _ in 0..300 {
            let size = |_| Rect { width: 100.0 + below(400) as f64, height: 50.0 + below(500) as f64, ..CARD };
            let sizes: Vec<Rect> = (0..=below(14)).map(size).collect();
            let arrows: Vec<_> = (0..below(18)).map(|_| (below(sizes.len()), below(sizes.len()))).collect();
            for Layout { cards, width, height, .. } in [
                across(&sizes, &arrows, &[], 1000.0),
                across(&sizes, &arrows, &[1, 3, 4], 1000.0),
                down(&sizes, &arrows),
            ] {
                for (index, card) in cards.iter().enumerate() {
                    assert!(!cards[..index].iter().any(|other| overlap(card, other)), "{arrows:?}");
                    assert!(card.x > 0.0 && card.x + card.width < width && card.y + card.height < height);
                }
            }
        }
    }
}
