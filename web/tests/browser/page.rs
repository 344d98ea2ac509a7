//! The user interface, mounted on an engine in the same instance and clicked.

use gloo_timers::future::TimeoutFuture;
use js_sys::Function;
use mergescope_web::{Host, Page, Server};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::{Element, HtmlElement};

#[wasm_bindgen(inline_js = "
    export const host = (script, startServer) => ({
        script,
        fullPage: false,
        changed() {},
        arrived() {},
        openEditor: () => new Promise(() => {}),
        connect(listener) {
            const server = startServer((message) => listener.receive(message));
            const work = () => server.work(true) && setTimeout(work);
            return { send: (message) => setTimeout(() => (server.receive(message), work())), close() {} };
        },
    });")]
extern "C" {
    fn host(script: &str, start_server: JsValue) -> Host;
}

fn mount(script: &str) -> (Element, Page) {
    let document = web_sys::window().unwrap().document().unwrap();
    let container = document.create_element("div").unwrap();
    document.body().unwrap().append_child(&container).unwrap();
    let start_server = Closure::once_into_js(|post: Function| JsValue::from(Server::new(post)));
    (container.clone(), Page::new(container, host(script, start_server)))
}

/// Waits for an element that matches and holds the text.
async fn find(root: &Element, selector: &str, text: &str) -> HtmlElement {
    for _ in 0..1000 {
        let nodes = root.query_selector_all(selector).unwrap();
        let mut nodes = (0..nodes.length()).filter_map(|index| nodes.item(index));
        if let Some(node) = nodes.find(|node| node.text_content().unwrap().contains(text)) {
            return node.unchecked_into();
        }
        TimeoutFuture::new(10).await;
    }
    panic!("no {selector} with {text:?} in {}", root.inner_html());
}

async fn click(root: &Element, label: &str) {
    find(root, "button:not([aria-disabled])", label).await.click();
}

#[wasm_bindgen_test]
async fn merge_next_combines_states_and_back_parts_them() {
    let (root, page) = mount("");
    let stats = find(&root, "[data-table=shop_stats]", "sum 900").await;
    click(&stats, "Merge next").await;
    find(&stats, "[data-part=all_1_3_2]", "sum 1200").await;
    find(&root, ".editor", "SYSTEM SYNC MERGES shop_stats;").await;
    click(&root, "Next key").await;
    find(&root, ".explanation", "50 + 70 = 120").await;
    click(&root, "Back").await;
    find(&stats, "[data-part=all_2_2_1]", "sum 900").await;
    page.close();
}

#[wasm_bindgen_test]
async fn a_run_stops_at_a_failure_until_it_is_passed() {
    let (root, page) = mount("SELECT nope; SELECT 'reached' AS word;");
    find(&root, ".panel", "UNKNOWN_IDENTIFIER").await;
    click(&root, "Continue").await;
    find(&root, ".panel td", "reached").await;
    page.close();
}
