//! The words by which a person is found.

use super::words;

/// A query's word of this length is looked for inside names too, as "berg" in Lindberg.
pub const SHORTEST_PART: usize = 4;

/// Each distinct word of a name and of `more`, with a space before it. O'Brien is Brien too, and Müller is Mueller.
pub fn text(name: &str, more: &str) -> String {
    let plain = words(name);
    let mut all = format!("{plain} {}", words(more));
    let mut add = |spelling: &str| all.extend([" ", spelling]);
    if name.contains(['\'', '’']) {
        add(&words(&name.replace(['\'', '’'], " ")));
    }
    if !name.is_ascii() {
        let spelt_out = [("ä", "ae"), ("ö", "oe"), ("ø", "oe"), ("ü", "ue"), ("å", "aa")];
        add(&words(&spelt_out.iter().fold(name.to_lowercase(), |name, (letter, two)| name.replace(letter, two))));
    }
    if ["ae", "oe", "ue"].iter().any(|two| plain.contains(two)) {
        add(&plain.replace("ae", "a").replace("oe", "o").replace("ue", "u"));
    }
    let mut distinct: Vec<_> = all.split_whitespace().collect();
    distinct.sort_unstable();
    distinct.dedup();
    distinct.into_iter().flat_map(|word| [" ", word]).collect()
}

/// What the index holds for a person's [`text`]: its words, and the endings of those that are in their name.
pub fn entries<'a>(name: &str, text: &'a str) -> Vec<&'a str> {
    let name = words(name);
    let with_endings = |word: &'a str| {
        let is_name = name.split(' ').any(|part| part == word);
        let last_start = if is_name { word.len().saturating_sub(SHORTEST_PART) } else { 0 };
        (0..=last_start).map(move |start| &word[start..])
    };
    text.split_whitespace().flat_map(with_endings).collect()
}
