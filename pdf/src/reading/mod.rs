//! Opens a PDF, reads the text of its pages and cuts pages out of it.

mod glyphs;
mod lines;
mod load;
mod page_tree;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use lines::Line;
use lopdf::{Document, ObjectId};

use crate::{
    Fault,
    copying::{Purpose, copy_pages},
};

pub struct Pdf {
    document: Document,
    pages: Vec<ObjectId>,
}

impl Pdf {
    /// An encrypted file opens if its user password is empty.
    pub fn open(bytes: Vec<u8>) -> Result<Self, Fault> {
        without_panic(|| {
            let document = load::load(&bytes)?;
            Ok(Self { pages: page_tree::pages(&document)?, document })
        })
    }

    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// The words of a page in reading order, separated by spaces, and its lines by `\n`. Pages count from 0.
    ///
    /// This is all the text that the page's content draws, even if it is invisible, cropped away or in a hidden layer.
    /// Text in patterns and masks comes last. Annotations and form fields are not content, and a scan has no text.
    /// U+FFFD stands for text whose font does not say which letters it shows.
    pub fn text_of(&self, page: usize) -> Result<String, Fault> {
        Ok(self.lines_of(page)?.into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n"))
    }

    /// The same text, with the size of each line.
    pub fn lines_of(&self, page: usize) -> Result<Vec<Line>, Fault> {
        without_panic(|| {
            // The text is read from a copy, so that two parsers cannot disagree about what `extract` hands out,
            // and so that the interpreter, which has no limits of its own, gets only what is within ours.
            let copy = copy_pages(&self.document, &self.ids(&[page])?, Purpose::Reading)?;
            Ok(glyphs::of_each_page(copy)?.into_iter().flat_map(lines::arrange).collect())
        })
    }

    /// A new, unencrypted PDF with only what these pages draw. The same input gives the same bytes.
    pub fn extract(&self, pages: &[usize]) -> Result<Vec<u8>, Fault> {
        without_panic(|| copy_pages(&self.document, &self.ids(pages)?, Purpose::HandingOut))
    }

    fn ids(&self, pages: &[usize]) -> Result<Vec<ObjectId>, Fault> {
        let ids: Option<Vec<_>> = pages.iter().map(|&page| self.pages.get(page).copied()).collect();
        ids.filter(|ids| !ids.is_empty()).ok_or(Fault::Damaged)
    }
}

/// A malformed file may make one of the parsers panic. Nothing that outlives the call is changed by then.
fn without_panic<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Fault::Damaged))
}
