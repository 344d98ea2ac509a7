//! Named files, and their bytes as text.

use std::cell::{OnceCell, RefCell};
use std::io::Read;
use std::ops::Deref;
use std::rc::Rc;

use flate2::bufread::MultiGzDecoder;

use super::shape::Shape;
use super::survey::Survey;
use crate::error::{Error, Result};
use crate::runtime::{Work, memory};
use crate::sql::parse_expression;
use crate::sql::scan::{PieceKind, Scanner};
use crate::{bail, error};

/// The limit on a file, packed or unpacked.
pub const LARGEST_FILE_MIB: usize = 512;
const UNPACKED_BYTES_PER_PAUSE: u64 = 1 << 20;
const GZIP_MARK: [u8; 2] = [0x1F, 0x8B];

/// The files that `file()` can read. Clones share their contents.
#[derive(Debug, Clone, Default)]
pub struct Files(Rc<Vec<Rc<File>>>);

pub struct File {
    name: Rc<str>,
    /// Empty unless it is gzipped.
    packed: Vec<u8>,
    text: OnceCell<Result<Text>>,
    /// The latest, since a file is nearly always read in one way.
    survey: RefCell<Option<(Shape, Rc<Survey>)>>,
}

#[derive(Clone)]
pub(super) struct Text {
    pub name: Rc<str>,
    contents: Rc<String>,
}

impl Files {
    /// Takes the place of any file of that name.
    pub fn insert(&mut self, name: &str, bytes: Vec<u8>) {
        let mut file =
            File { name: name.into(), packed: Vec::new(), text: OnceCell::new(), survey: RefCell::default() };
        if bytes.starts_with(&GZIP_MARK) {
            file.packed = bytes;
        } else {
            file.text = Text::new(&file.name, bytes).into();
        }
        self.remove(name);
        Rc::make_mut(&mut self.0).push(Rc::new(file));
    }

    pub fn remove(&mut self, name: &str) {
        Rc::make_mut(&mut self.0).retain(|file| &*file.name != name);
    }

    pub fn get(&self, name: &str) -> Result<&Rc<File>> {
        let missing = || error!(FileDoesntExist, "Mergescope has not been given a file named {name}").about(name);
        self.0.iter().find(|file| &*file.name == name).ok_or_else(missing)
    }
}

/// The names that SQL gives to `file()` as string literals, each once.
pub fn files_named(sql: &str) -> Vec<String> {
    let (mut names, mut before) = (Vec::new(), ("", ""));
    for (piece, text) in Scanner::new(sql, 0).significant() {
        if before == ("file", "(") && piece.kind == PieceKind::String {
            let name = parse_expression(text).ok().and_then(|literal| literal.as_str().map(str::to_owned));
            names.extend(name.filter(|name| !names.contains(name)));
        }
        before = (before.1, text);
    }
    names
}

impl File {
    pub(super) async fn text(&self, work: &Work) -> Result<Text> {
        if let Some(text) = self.text.get() {
            return text.clone();
        }
        let (mut decoder, mut bytes) = (MultiGzDecoder::new(&self.packed[..]), Vec::new());
        let damaged = |fault| error!(IncorrectData, "{} is a damaged gzip file: {fault}", self.name);
        while bytes.len() <= LARGEST_FILE_MIB << 20 {
            if bytes.capacity() - bytes.len() < UNPACKED_BYTES_PER_PAUSE as usize {
                // Doubling, but never far past the limit.
                let more = bytes.len().min((LARGEST_FILE_MIB << 20) - bytes.len()) + UNPACKED_BYTES_PER_PAUSE as usize;
                memory::reserve((bytes.len() + more) as u64)?;
                bytes.reserve_exact(more);
            }
            if (&mut decoder).take(UNPACKED_BYTES_PER_PAUSE).read_to_end(&mut bytes).map_err(damaged)? == 0 {
                break;
            }
            work.spend(usize::MAX).await?;
        }
        bytes.shrink_to_fit();
        self.text.get_or_init(|| Text::new(&self.name, bytes)).clone()
    }

    /// The survey of all rows, if one has been made for this shape.
    pub(super) fn survey(&self, shape: &Shape) -> Option<Rc<Survey>> {
        self.survey.borrow().as_ref().filter(|(surveyed, _)| surveyed == shape).map(|(_, survey)| survey.clone())
    }

    pub(super) fn keep_survey(&self, shape: &Shape, survey: Survey) {
        self.survey.replace(Some((shape.clone(), Rc::new(survey))));
    }
}

impl std::fmt::Debug for File {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.name)
    }
}

impl Text {
    fn new(name: &Rc<str>, bytes: Vec<u8>) -> Result<Self> {
        if bytes.len() > LARGEST_FILE_MIB << 20 {
            bail!(LimitExceeded, "{name} holds more than Mergescope's limit of {LARGEST_FILE_MIB} MiB for a file");
        }
        let contents = String::from_utf8(bytes).map_err(|fault| {
            let line = line_after(&fault.as_bytes()[..fault.utf8_error().valid_up_to()]);
            error!(IncorrectData, "Line {line} of {name} is not UTF-8 text. Save the file as CSV in UTF-8")
        })?;
        Ok(Self { name: name.clone(), contents: Rc::new(contents) })
    }

    pub fn line_at(&self, offset: usize) -> usize {
        line_after(&self.as_bytes()[..offset])
    }

    /// `problem` goes on from "Line 3 of sales.csv".
    pub fn fault(&self, offset: usize, problem: impl std::fmt::Display) -> Error {
        error!(IncorrectData, "Line {} of {} {problem}", self.line_at(offset), self.name)
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.contents
    }
}

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        self.contents.as_bytes()
    }
}

fn line_after(bytes: &[u8]) -> usize {
    let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
    ends.filter(|&end| !bytes[end..].starts_with(b"\r\n")).count() + 1
}
