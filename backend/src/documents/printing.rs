//! Turns a payslip or a letter that is laid out into a file.

use std::sync::Arc;

use portal_frontend::pages::{Printable, PrintedRow};
use portal_pdf::Sheet;

use super::FileType;
use crate::{browser, portal::Portal};

/// The size of running text, in points.
pub const TEXT: f32 = 9.5;

/// Keeps a number beside a name in Arabic or Hebrew from moving to its other side.
pub fn isolated(name: &str) -> String {
    format!("\u{2068}{name}\u{2069}")
}

pub enum Printed {
    Pdf(Vec<u8>),
    /// For a browser to print, where the server has no font for one of the letters.
    Page(Printable),
}

impl Printed {
    /// Looking for a font reads the disk, so it is done apart from the threads that answer requests.
    pub async fn of(portal: &Arc<Portal>, sheet: Sheet) -> anyhow::Result<Self> {
        let portal = portal.clone();
        let print = move || {
            let Some(pdf) = portal_pdf::write(&sheet, &portal.fonts)? else {
                tracing::warn!("no font has all the letters of a PDF. Install one, or set FONT_FOLDERS");
                let row =
                    |it: portal_pdf::Row| PrintedRow { label: it.label, amounts: it.amounts, is_bold: it.is_bold };
                let rows = sheet.rows.into_iter().map(row).collect();
                return Ok(Self::Page(Printable {
                    title: sheet.title,
                    rows,
                    portal_url: portal.settings.url("/portal"),
                }));
            };
            Ok(Self::Pdf(pdf))
        };
        tokio::task::spawn_blocking(print).await?
    }

    pub fn into_file(self, locale: &str) -> anyhow::Result<(FileType, Vec<u8>)> {
        Ok(match self {
            Self::Pdf(content) => (FileType::PDF, content),
            Self::Page(page) => (FileType::HTML, browser::render(&page, locale)?.into()),
        })
    }
}
