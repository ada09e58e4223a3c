use portal_frontend::views::Paging;
use schemars::JsonSchema;
use serde::Deserialize;

/// A page's number, from 1.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(description = "")]
pub struct Page(#[schemars(range(min = 1, max = 1000))] u32);

impl Default for Page {
    fn default() -> Self {
        Self(1)
    }
}

impl Page {
    /// From an address, where anything else stands for the first.
    pub fn typed(text: &str) -> Self {
        Self(text.parse().unwrap_or(1).clamp(1, 1000))
    }

    pub fn offset(self, size: usize) -> usize {
        (self.0 as usize - 1) * size
    }

    pub fn or_last(self, size: usize, count: usize) -> Self {
        Self(self.0.min(count.div_ceil(size).max(1) as u32))
    }

    /// Takes a page from items that start at its offset, one more of which shows that another page follows.
    pub fn take<T>(self, size: usize, items: impl IntoIterator<Item = T>) -> (Vec<T>, Paging) {
        let mut items = items.into_iter();
        (items.by_ref().take(size).collect(), Paging { page: self.0, has_more: items.next().is_some() })
    }

    /// Takes a page from the whole list.
    pub fn cut<T>(self, size: usize, items: impl IntoIterator<Item = T>) -> (Vec<T>, Paging) {
        self.take(size, items.into_iter().skip(self.offset(size)))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct PageInput {
    pub page: Option<Page>,
}

/// Cuts text to about `bytes`, so that a list's size in the transcript has a bound.
pub fn clip(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.into() } else { format!("{}…", &text[..text.floor_char_boundary(bytes)]) }
}
