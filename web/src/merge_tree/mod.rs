//! A table's history: its tree of merges, its part count over time, and its write amplification.

use mergescope_engine::inspect::merge_tree::{MergeTree, MergeTreeOf, Node};
use mergescope_engine::inspect::scene::CardId;
use mergescope_engine::inspect::words::{count, number};
use yew::prelude::*;

use crate::app::{use_answer, use_app};
use crate::panel::{answered, panel_frame};
use crate::rows::insert_class;
use crate::widgets::dom;

const ROW_HEIGHT: u32 = 32;
/// A part narrower than this share of the tree has no room for its name, and shows its insert's number.
const LABELLED_SHARE: f64 = 1.0 / 9.0;

#[derive(Properties, PartialEq)]
pub struct TableProps {
    pub table: CardId,
}

#[component]
pub fn MergeTreePanel(TableProps { table }: &TableProps) -> Html {
    let (app, answer) = (use_app(), use_answer(MergeTreeOf(table.clone())));
    let onclick =
        app.on_event(|app, event: MouseEvent| dom::data(&event, "data-born").map_or((), |step| app.go_to(step)));
    let body = answered(answer.as_deref(), |tree| {
        let depth = tree.nodes.iter().map(|node| node.depth.end).max().unwrap_or_default();
        let active = tree.part_counts.last().copied().unwrap_or_default();
        let summary = format!("{}, {} of them active", count(tree.parts, "part"), number(active.into()));
        html! {
            <div class="merge-tree">
                <figure class="scroller" tabindex="0">
                    <svg role="img" aria-label={summary.clone()} height={(depth * ROW_HEIGHT).to_string()} {onclick}>
                        for node in &tree.nodes { {node_view(node, tree.width)} }
                    </svg>
                    <figcaption>
                        {summary}
                        {". Each lies under the parts that it replaced, which are dashed. Click one to go to its step."}
                        if tree.nodes.len() < tree.parts {
                            {format!(" Only the newest {} are drawn.", tree.nodes.len())}
                        }
                    </figcaption>
                </figure>
                {chart(table, tree)}
            </div>
        }
    });
    panel_frame(format!("Merge tree of {}", table.label()), "", Html::default(), body)
}

#[component]
pub fn PartCountChart(TableProps { table }: &TableProps) -> Html {
    answered(use_answer(MergeTreeOf(table.clone())).as_deref(), |tree| chart(table, tree))
}

fn node_view(node: &Node, width: u32) -> Html {
    let share = |count: u32| f64::from(count) / f64::from(width.max(1));
    let percent = |share: f64| format!("{:.3}%", share * 100.0);
    let (left, size) = (share(node.span.start), share(node.span.end - node.span.start));
    let (top, status) = (node.depth.start * ROW_HEIGHT, if node.active { "active" } else { "inactive" });
    let insert = node.insert.filter(|_| size >= LABELLED_SHARE / 4.0).map(|insert| insert.to_string());
    let label = if size >= LABELLED_SHARE { Some(node.name.clone()) } else { insert };
    let class = classes!("node", (!node.active).then_some("inactive"), node.insert.map(insert_class));
    html! {
        <g {class} data-born={node.born.to_string()}>
            <title>{format!("{}: {}, {status}", node.name, count(node.rows, "row"))}</title>
            <rect
                x={percent(left + size.min(0.02) * 0.1)}
                y={(top + 2).to_string()}
                width={percent(size - size.min(0.02) * 0.2)}
                height={(node.depth.len() as u32 * ROW_HEIGHT - 4).to_string()}
                rx="5"
            />
            if let Some(label) = label {
                <text x={percent(left + size / 2.0)} y={(top + 20).to_string()}>{label}</text>
            }
        </g>
    }
}

fn chart(table: &CardId, tree: &MergeTree) -> Html {
    let most = tree.part_counts.iter().copied().max().unwrap_or_default();
    let now = tree.part_counts.last().copied().unwrap_or_default();
    let (top, written, inserted) = (most.max(1), tree.rows_written, tree.rows_inserted);
    let steps: String = tree.part_counts.iter().map(|parts| format!("V{}h1", top - parts)).collect();
    let summary = format!("{} now, {} at most", count(now, "active part"), number(most.into()));
    html! {
        <figure class="part-count">
            <figcaption><strong>{table.label()}</strong>{": "}{&summary}</figcaption>
            <svg
                role="img"
                aria-label={format!("Parts after each step: {summary}")}
                viewBox={format!("0 0 {} {top}", tree.part_counts.len())}
                preserveAspectRatio="none"
            >
                <path d={format!("M0 {top}{steps}V{top}")} />
            </svg>
            if inserted > 0 {
                <p>
                    <strong>{format!("Write amplification {:.2}×", written as f64 / inserted as f64)}</strong>
                    {format!(": {} written for {} inserted", count(written, "row"), number(inserted))}
                </p>
            }
        </figure>
    }
}
