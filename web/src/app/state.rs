use std::rc::Rc;

use mergescope_engine::inspect::report::Failure;
use mergescope_engine::inspect::scene::Scene;
use mergescope_engine::inspect::script::Document;
use mergescope_engine::inspect::spotlight::Spotlight;
use mergescope_engine::inspect::workspace::RunProgress;

use crate::automatic::Automatic;
use crate::forms::Forms;
use crate::panel::Panel;
use crate::stage::Selection;

/// All that more than one component needs. What only one needs stays in that component.
#[derive(Default)]
pub struct State {
    pub document: Document,
    pub scene: Rc<Scene>,
    /// Counts scenes. It is 0 until the first has come.
    pub revision: u32,
    /// Whether the scene is that of the document as it stands.
    pub settled: bool,
    /// Set while a run takes long enough to be worth showing.
    pub progress: Option<RunProgress>,
    pub notice: Option<Notice>,
    pub panel: Panel,
    pub selection: Option<Selection>,
    pub frame: Frame,
    /// What the open panel points at on the stage.
    pub spotlight: Option<Rc<Spotlight>>,
    pub automatic: Automatic,
    pub workspace: crate::keep::Workspace,
    pub options: crate::embed::Options,
    pub forms: Forms,
    pub import: crate::import::Import,
}

/// The place within the current step, for panels that go through it piece by piece. Play advances it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Frame {
    pub index: u32,
    pub count: u32,
}

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    /// The document that Undo brings back.
    pub undo: Option<Document>,
}

impl State {
    /// How many steps have run, or are about to have.
    pub fn position(&self) -> usize {
        if self.settled { self.scene.position } else { self.document.position() }
    }

    pub fn step_count(&self) -> usize {
        self.document.script.steps().len()
    }

    /// The failure at which the run has stopped.
    pub fn blocker(&self) -> Option<&Failure> {
        self.scene.report.failure.as_ref().filter(|failure| self.settled && !failure.expected)
    }

    pub fn can_go_forward(&self) -> bool {
        self.position() < self.step_count() && self.blocker().is_none()
    }
}
