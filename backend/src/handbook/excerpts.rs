//! Fills a short passage up with the matching sections next to it, since an answer often spans several.

use portal_model::Passage;

use super::ranking::Hit;

const MOST_LINKS: usize = 4;
/// A hit further down is no better than chance.
const HITS_CONSIDERED: usize = 200;

/// The first `most` of them, each with the hit that it starts with.
pub fn of<'a>(mut hits: Vec<Hit<'a>>, most: usize) -> Vec<(Hit<'a>, Passage)> {
    hits.truncate(HITS_CONSIDERED);
    let mut excerpts = Vec::new();
    while excerpts.len() < most && !hits.is_empty() {
        let best = hits.remove(0);
        let entries = &best.index.entries;
        let (mut excerpt, mut first, mut last) = (entries[best.at].passage.clone(), best.at, best.at);
        loop {
            let fitting = hits.iter().enumerate().find_map(|(rank, it)| {
                let is_next = std::ptr::eq(it.index, best.index) && (it.at + 1 == first || it.at == last + 1);
                let entry =
                    entries.get(it.at).filter(|entry| is_next && entry.document == entries[best.at].document)?;
                let heading = entry.passage.heading.rsplit(" › ").next().filter(|it| !it.is_empty());
                let heading = heading.unwrap_or(&best.index.documents[entry.document].policy.title);
                let more = format!("{}{heading}\n{}", Passage::NEXT_SECTION, entry.passage.text);
                (excerpt.text.len() + more.len() <= Passage::MOST_BYTES).then_some((rank, more))
            });
            let Some((rank, more)) = fitting else { break };
            let at = hits.remove(rank).at;
            (first, last) = (first.min(at), last.max(at));
            excerpt.text += &more;
            excerpt.links.extend_from_slice(&entries[at].passage.links);
        }
        excerpt.links.truncate(MOST_LINKS);
        excerpts.push((best, excerpt));
    }
    excerpts
}
