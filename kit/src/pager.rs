use askama::Template;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::words;

const ROWS_PER_PAGE: usize = 25;

/// Which part of a long list a view holds. Put it in the view under `#[serde(flatten)]`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Pager {
    /// Counted from 1.
    page: usize,
    pages: usize,
}

/// The arguments of a tool that takes only a page.
#[derive(Deserialize, JsonSchema)]
pub struct PageInput {
    /// The page to show; 1 by default.
    #[schemars(range(min = 1))]
    pub page: Option<usize>,
}

#[derive(Template)]
#[template(path = "pager.html")]
struct Controls<'a> {
    pager: Pager,
    tool: &'a str,
}

impl Pager {
    /// Keeps one page of 25 rows: the first by default, and the last if `page` is past the end.
    pub fn cut<T>(rows: &mut Vec<T>, page: Option<usize>) -> Self {
        let pages = rows.len().div_ceil(ROWS_PER_PAGE).max(1);
        let page = page.unwrap_or(1).clamp(1, pages);
        rows.drain(..(page - 1) * ROWS_PER_PAGE);
        rows.truncate(ROWS_PER_PAGE);
        Self { page, pages }
    }

    /// The page of the first row that `is_wanted`, so that a write can answer with the page that it was made on.
    pub fn page_of<T>(rows: &[T], is_wanted: impl FnMut(&T) -> bool) -> Option<usize> {
        rows.iter().position(is_wanted).map(|at| at / ROWS_PER_PAGE + 1)
    }

    /// Previous and Next buttons that call `tool` with `page`, or nothing for a single page.
    pub fn controls(self, tool: &str) -> impl askama::filters::HtmlSafe + askama::FastWritable {
        Controls { pager: self, tool }
    }

    /// A sentence to end the view's text with, which tells a model how to reach the rest. It starts with a space.
    pub fn text(self, tool: &str) -> String {
        let Self { page, pages } = self;
        if pages > 1 {
            format!(" This is page {page} of {pages}; call {tool} with `page` for another.")
        } else {
            String::new()
        }
    }
}

impl askama::filters::HtmlSafe for Controls<'_> {}
