//! The browser's store, through `web/js/element/store.ts`.

use std::rc::Rc;

use js_sys::{Array, Date, Math, Promise, Uint8Array};
use mergescope_engine::inspect::saved::{FORMAT, Saved};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::bindings::object;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Store;

    #[wasm_bindgen(method, js_name = list)]
    fn list_entries(this: &Store) -> Promise;

    #[wasm_bindgen(method, js_name = read)]
    fn read_contents(this: &Store, entry: &Entry) -> Promise;

    #[wasm_bindgen(method, js_name = write)]
    fn write_entry(this: &Store, entry: JsValue, contents: Array, replaced: Option<String>) -> Promise;

    #[wasm_bindgen(method, js_name = setPlace)]
    pub fn set_place(this: &Store, id: &str, step: u32, frame: u32);

    #[wasm_bindgen(method, js_name = remove)]
    fn remove_entry(this: &Store, key: &str) -> Promise;

    /// One version of a workspace. It is never changed, only replaced by one with another key.
    #[derive(Clone, PartialEq)]
    pub type Entry;

    #[wasm_bindgen(method, getter)]
    pub fn key(this: &Entry) -> String;

    #[wasm_bindgen(method, getter)]
    pub fn id(this: &Entry) -> String;

    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Entry) -> String;

    #[wasm_bindgen(method, getter)]
    pub fn updated(this: &Entry) -> f64;

    #[wasm_bindgen(method, getter)]
    fn format(this: &Entry) -> u32;

    type Loaded;

    #[wasm_bindgen(method, getter)]
    fn record(this: &Loaded) -> Option<String>;

    #[wasm_bindgen(method, getter)]
    fn place(this: &Loaded) -> Option<Vec<u32>>;

    #[wasm_bindgen(method, getter)]
    fn files(this: &Loaded) -> Vec<LoadedFile>;

    type LoadedFile;

    #[wasm_bindgen(method, getter)]
    fn name(this: &LoadedFile) -> String;

    #[wasm_bindgen(method, getter)]
    fn key(this: &LoadedFile) -> String;

    #[wasm_bindgen(method, getter)]
    fn bytes(this: &LoadedFile) -> Uint8Array;
}

/// All that is kept of a workspace.
#[derive(Clone, Default, PartialEq)]
pub struct Contents {
    pub saved: Saved,
    pub files: Rc<[ImportedFile]>,
}

/// The bytes stay outside the module's memory, which never shrinks.
#[derive(Clone)]
pub struct ImportedFile {
    pub name: String,
    pub bytes: Uint8Array,
    /// New for each import, so that two tabs cannot overwrite each other's file.
    key: String,
}

impl Store {
    /// The most recently changed first.
    pub async fn list(&self) -> Result<Vec<Entry>, String> {
        let entries: Array = settle(self.list_entries()).await?.unchecked_into();
        Ok(entries.into_iter().map(JsCast::unchecked_into).collect())
    }

    pub async fn read(&self, entry: &Entry) -> Result<Contents, String> {
        let loaded: Loaded = settle(self.read_contents(entry)).await?.unchecked_into();
        let record = loaded.record().ok_or("Another tab has just changed or deleted it.")?;
        let mut saved = Saved::from_record(entry.format(), record.as_bytes()).map_err(|error| error.to_string())?;
        if let Some(&[step, frame]) = loaded.place().as_deref() {
            (saved.step, saved.frame) = (step, frame);
        }
        let file = |file: LoadedFile| ImportedFile { name: file.name(), bytes: file.bytes(), key: file.key() };
        Ok(Contents { saved, files: loaded.files().into_iter().map(file).collect() })
    }

    /// Writes a version in place of the one with the key `replaced`, whose files were `stored`, all or nothing.
    /// Says whether that version was still there. If not, another tab has written its own, which stays too.
    pub async fn write(
        &self,
        (id, key): (&str, &str),
        contents: &Contents,
        replaced: Option<String>,
        stored: &[ImportedFile],
    ) -> Result<bool, String> {
        let name_and_key = |file: &ImportedFile| object(&[("name", (&file.name).into()), ("key", (&file.key).into())]);
        let entry = object(&[
            ("key", key.into()),
            ("id", id.into()),
            ("format", FORMAT.into()),
            ("name", (&contents.saved.name).into()),
            ("updated", Date::now().into()),
            ("files", contents.files.iter().map(name_and_key).collect::<Array>().into()),
        ]);
        let new_files = contents.files.iter().filter(|file| !stored.contains(file));
        let values: Array = new_files.map(|file| Array::of2(&(&file.key).into(), &file.bytes)).collect();
        values.push(&Array::of2(&key.into(), &contents.saved.to_record().into()));
        Ok(settle(self.write_entry(entry, values, replaced)).await?.is_truthy())
    }

    pub async fn remove(&self, key: &str) -> Result<(), String> {
        settle(self.remove_entry(key)).await.map(drop)
    }
}

impl Contents {
    /// Whether they differ in more than the step that is on show.
    pub fn differ(&self, other: &Self) -> bool {
        let [this, that] = [self, other].map(|it| (&it.saved.name, &it.saved.setup, &it.saved.script, &it.files));
        this != that
    }
}

impl ImportedFile {
    pub fn new(name: String, bytes: Uint8Array) -> Self {
        Self { name, bytes, key: new_key() }
    }
}

impl PartialEq for ImportedFile {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.key) == (&other.name, &other.key)
    }
}

pub fn new_key() -> String {
    format!("{:x}-{:x}", Date::now() as u64, (Math::random() * 2_f64.powi(52)) as u64)
}

/// The glue rejects with a sentence.
async fn settle(promise: Promise) -> Result<JsValue, String> {
    JsFuture::from(promise).await.map_err(|reason| reason.as_string().unwrap_or_default())
}
