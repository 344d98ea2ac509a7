//! Where cards go, and how arrows run between them. Plain geometry, with no DOM.

const MARGIN: f64 = 20.0;
const COLUMN_GAP: f64 = 40.0;
const ROW_GAP: f64 = 20.0;
const STACK_GAP: f64 = 30.0;
const LANE_GAP: f64 = 7.0;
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

/// Data flows left to right. Pipelines that have no arrow between them share a row while `room` lasts.
pub fn across(sizes: &[Rect], arrows: &[(usize, usize)], room: f64) -> Layout {
    let ranks = ranks(sizes.len(), arrows);
    let mut cards = sizes.to_vec();
    let (mut left, mut top, mut bottom) = (MARGIN, MARGIN, 0.0_f64);
    for pipeline in pipelines(&ranks, arrows) {
        place_in_columns(&mut cards, &pipeline, &ranks, arrows);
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
    let arrows = arrows.iter().map(|&(from, to)| sideways(cards[from], cards[to])).collect();
    finish(cards, arrows)
}

/// One column, for narrow screens. Arrows that pass a card run down the left margin.
pub fn down(sizes: &[Rect], arrows: &[(usize, usize)]) -> Layout {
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
            return format!("M{} {}V{}", start.x + 2.0 * PORT, start.y + start.height, end.y);
        }
        let lane = LANE_GAP * (from % LANES) as f64 / 2.0 + LANE_GAP;
        format!("M{} {}H{lane}V{}H{}", start.x, start.y + start.height - PORT, end.y + PORT, end.x)
    };
    let arrows = arrows.iter().map(route).collect();
    finish(cards, arrows)
}

/// Each card's column: one right of all that feed it, and a source no further left than it must be.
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
    for card in (0..count).filter(|card| forward.iter().all(|(_, to)| to != card)) {
        let nearest = forward.iter().filter(|(from, _)| *from == card).map(|&(_, to)| ranks[to]).min();
        ranks[card] = nearest.map_or(0, |rank| rank - 1);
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
        members.sort_unstable_by_key(|&card| (ranks[card], card));
        let in_flow = members.iter().flat_map(|&card| descendants(card, count, arrows));
        pipelines.push(in_flow.filter(|&card| !std::mem::replace(&mut placed[card], true)).collect());
    }
    pipelines
}

/// Keeps each chain of cards on one line, so that its arrows are straight.
fn place_in_columns(cards: &mut [Rect], pipeline: &[usize], ranks: &[usize], arrows: &[(usize, usize)]) {
    let mut widths = vec![0.0_f64; pipeline.iter().map(|&card| ranks[card] + 1).max().unwrap_or_default()];
    for &card in pipeline {
        widths[ranks[card]] = widths[ranks[card]].max(cards[card].width);
    }
    let mut free = vec![0.0_f64; widths.len()];
    let mut previous: Option<Rect> = None;
    for chain in pipeline.chunk_by(|&from, &to| arrows.contains(&(from, to)) && ranks[from] < ranks[to]) {
        let fed = chain.first().is_some_and(|first| arrows.iter().any(|(_, to)| to == first));
        let above = previous.filter(|_| fed).map_or(0.0, |card| card.y);
        let top = chain.iter().map(|&card| free[ranks[card]]).fold(above, f64::max);
        for &card in chain {
            let left = widths[..ranks[card]].iter().map(|width| width + COLUMN_GAP).sum::<f64>();
            (cards[card].x, cards[card].y) = (left.abs(), top);
            free[ranks[card]] = top + cards[card].height + ROW_GAP;
            previous = Some(cards[card]);
        }
    }
}

fn sideways(start: Rect, end: Rect) -> String {
    let (x1, y2) = (start.x + start.width, end.y + PORT);
    // Leaving at the height of the far end, where the card is tall enough, keeps a fan of arrows apart.
    let y1 = y2.min(start.y + start.height - PORT).max(start.y + PORT);
    let bend = end.x - COLUMN_GAP;
    format!("M{x1} {y1}H{}C{1} {y1} {bend} {y2} {2} {y2}H{3}", bend.max(x1), end.x - 12.0, end.x - 8.0, end.x)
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
        let cards = across(&[CARD; 3], &[(0, 2), (2, 1)], 1000.0).cards;
        assert!(cards[0].x < cards[2].x && cards[2].x < cards[1].x);
        assert!(cards.iter().all(|card| card.y == cards[0].y));
    }

    #[test]
    fn unconnected_tables_share_a_row_while_there_is_room() {
        let cards = across(&[CARD; 3], &[], 500.0).cards;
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
            for Layout { cards, width, height, .. } in [across(&sizes, &arrows, 1000.0), down(&sizes, &arrows)] {
                for (index, card) in cards.iter().enumerate() {
                    assert!(!cards[..index].iter().any(|other| overlap(card, other)), "{arrows:?}");
                    assert!(card.x > 0.0 && card.x + card.width < width && card.y + card.height < height);
                }
            }
        }
    }
}
