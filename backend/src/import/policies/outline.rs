//! A policy's headings and paragraphs, whatever its format, and the passages that they make.

use portal_model::{Link, Passage};

use crate::paging::clip;

const LONGEST_HEADING: usize = 160;
const MOST_LINKS: usize = 3;
/// Of one paragraph.
const LINKS_CONSIDERED: usize = 30;

pub enum Block {
    /// The first level is 1.
    Heading(u8, String),
    Paragraph(String, Vec<Link>),
}

#[derive(Default)]
pub struct Outline {
    /// As the file states it, apart from its text.
    pub title: Option<String>,
    pub blocks: Vec<Block>,
}

pub fn single_spaced(text: &str) -> String {
    text.split(|it: char| it.is_whitespace() || it.is_control())
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

impl Outline {
    /// A heading if it has a `level`. Blank text is no block.
    pub fn push(&mut self, level: Option<u8>, text: &str, links: Vec<Link>) {
        let text = single_spaced(text);
        match level.filter(|_| text.len() <= LONGEST_HEADING) {
            _ if !text.contains(char::is_alphanumeric) => {}
            Some(level) => self.blocks.push(Block::Heading(level, text)),
            None => self.blocks.push(Block::Paragraph(text, links)),
        }
    }

    /// A heading is the title if it comes first and outranks all others.
    pub fn take_title(&mut self) -> Option<String> {
        let outranks =
            |level: u8| !self.blocks[1..].iter().any(|it| matches!(it, Block::Heading(other, _) if *other <= level));
        if let Some(Block::Heading(level, text)) = self.blocks.first().filter(|_| self.blocks.len() > 1)
            && outranks(*level)
            && (*level == 1 || self.title.is_none())
        {
            self.title = Some(text.clone());
            self.blocks.remove(0);
        }
        Some(clip(&single_spaced(&self.title.take()?), LONGEST_HEADING)).filter(|title| !title.is_empty())
    }

    /// No passage runs past a heading. `None` once they take more bytes than `room` has left.
    pub fn into_passages(self, room: &mut usize) -> Option<Vec<Passage>> {
        let (mut passages, mut above, mut section) = (Vec::new(), Vec::<(u8, String)>::new(), Vec::new());
        for block in self.blocks.into_iter().chain([Block::Heading(0, String::new())]) {
            match block {
                Block::Paragraph(text, links) => section.push((text, links)),
                Block::Heading(level, text) => {
                    // A heading with nothing under it is a statement of its own.
                    let bare = above.last().filter(|(last, _)| section.is_empty() && *last >= level);
                    section.extend(bare.map(|(_, text)| (text.clone(), Vec::new())));
                    let heading = above.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join(" › ");
                    passages.extend(cut(&heading, std::mem::take(&mut section), room)?);
                    above.retain(|(own, _)| *own < level);
                    above.push((level, text));
                }
            }
        }
        Some(passages)
    }
}

/// Packs paragraphs into passages.
fn cut(heading: &str, paragraphs: Vec<(String, Vec<Link>)>, room: &mut usize) -> Option<Vec<Passage>> {
    let mut passages: Vec<Passage> = Vec::new();
    for (text, links) in &paragraphs {
        for piece in pieces(text) {
            *room = room.checked_sub(piece.len())?;
            match passages.last_mut().filter(|last| last.text.len() + 1 + piece.len() <= Passage::MOST_BYTES) {
                Some(last) => last.text.extend(["\n", piece]),
                None => {
                    *room = room.checked_sub(heading.len() + size_of::<Passage>())?;
                    passages.push(Passage { heading: heading.into(), text: piece.into(), links: Vec::new() });
                }
            }
            let Some(Passage { links: kept, .. }) = passages.last_mut() else { continue };
            let in_piece = links.iter().take(LINKS_CONSIDERED).filter(|link| piece.contains(&link.text));
            kept.extend(in_piece.take(MOST_LINKS - kept.len()).cloned());
        }
    }
    Some(passages)
}

/// A long paragraph is parted after a sentence, or else after a word.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while text.len() > Passage::MOST_BYTES {
        let most = &text[..text.floor_char_boundary(Passage::MOST_BYTES)];
        let after = |mark| most.rfind(mark).filter(|at| *at > most.len() / 3).map(|at| at + 1);
        let (piece, rest) = text.split_at(after(". ").or(after(" ")).unwrap_or(most.len()));
        pieces.push(piece.trim_end());
        text = rest.trim_start();
    }
    pieces.push(text);
    pieces
}
