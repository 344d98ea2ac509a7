//! The messages between the page and the engine. Both ends are this same module, so they need no version.

mod client;
mod questions;
mod server;

use mergescope_engine::inspect::scene::Scene;
use mergescope_engine::inspect::workspace::{Run, RunProgress};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use client::{Client, EngineListener, Event, Pending};
pub use questions::{Answer, AnyQuestion, Askable};
pub use server::Server;

#[derive(Serialize, Deserialize)]
enum Request {
    /// Takes the place of any run under way.
    Run {
        id: u32,
        run: Run,
    },
    /// Ends the run at the last step that it finished.
    Cancel,
    /// About the scene that was sent last.
    Ask {
        id: u32,
        question: AnyQuestion,
    },
    Forget {
        id: u32,
    },
    /// The rest of the message is the next piece of a file of so many bytes.
    FilePiece {
        length: u32,
    },
    /// Names the pieces so far. A run follows this, and the next.
    AddFile(String),
    RemoveFile(String),
}

#[derive(Serialize, Deserialize)]
enum Reply {
    /// Sent before each step starts, so that a crash can be put down to it, and then now and again.
    Progress(RunProgress),
    Scene {
        id: u32,
        scene: Scene,
    },
    Answer {
        id: u32,
        answer: Result<Vec<u8>, String>,
    },
}

fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("plain data can always be written")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    decode_start(bytes).0
}

/// With the bytes that follow.
fn decode_start<T: DeserializeOwned>(bytes: &[u8]) -> (T, &[u8]) {
    postcard::take_from_bytes(bytes).expect("the same module wrote these bytes")
}
