//! Stored files: the provider's own payslips, tax forms and other papers, and how any file is recognised and sent.

pub mod printing;
pub mod store;

use mcp_app_kit::{Result, http::counted_reply};
use poem::{Response, http::header};

/// A type that a file's own first bytes prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileType {
    pub media_type: &'static str,
    pub extension: &'static str,
}

impl FileType {
    pub const PDF: Self = Self { media_type: "application/pdf", extension: "pdf" };
    pub const ZIP: Self = Self { media_type: "application/zip", extension: "zip" };
    pub const HTML: Self = Self { media_type: "text/html; charset=utf-8", extension: "html" };
    pub const UNKNOWN: Self = Self { media_type: "application/octet-stream", extension: "bin" };
    pub const CSV: Self = Self { media_type: "text/csv; charset=utf-8", extension: "csv" };

    /// A PDF or a raster image. SVG is left out because it can hold script.
    pub fn of(content: &[u8]) -> Option<Self> {
        let has = |at: usize, mark: &[u8]| content.get(at..).is_some_and(|rest| rest.starts_with(mark));
        let (media_type, extension) = match () {
            () if has(0, b"%PDF-") => return Some(Self::PDF),
            () if has(0, b"\xff\xd8\xff") => ("image/jpeg", "jpg"),
            () if has(0, b"\x89PNG\r\n\x1a\n") => ("image/png", "png"),
            () if has(0, b"GIF87a") || has(0, b"GIF89a") => ("image/gif", "gif"),
            () if has(0, b"RIFF") && has(8, b"WEBP") => ("image/webp", "webp"),
            () if has(4, b"ftypheic") || has(4, b"ftypheix") || has(4, b"ftypmif1") => ("image/heic", "heic"),
            () => return None,
        };
        Some(Self { media_type, extension })
    }

    /// `name` may be anything that a person typed.
    pub fn file_name(self, name: &str) -> String {
        format!("{}.{}", crate::spelling::words(name).replace(' ', "-"), self.extension)
    }

    /// A response that only the portal's own pages may show.
    pub fn preview(self, content: Vec<u8>) -> Result<Response> {
        Ok(Response::builder()
            .content_type(self.media_type)
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header("cross-origin-resource-policy", "same-origin")
            .header(
                header::CONTENT_SECURITY_POLICY,
                "default-src 'none'; object-src 'self'; style-src 'unsafe-inline'; frame-ancestors 'self'",
            )
            .body(counted_reply(content)?))
    }

    /// A response that a browser saves and never runs. `name` may be anything that a person typed.
    pub fn download(self, name: &str, content: Vec<u8>) -> Result<Response> {
        self.download_as(&self.file_name(name), content)
    }

    /// For a name that the portal made up.
    pub fn download_as(self, file_name: &str, content: Vec<u8>) -> Result<Response> {
        Ok(self.attachment(file_name, counted_reply(content)?.into()))
    }

    /// For a name that the portal made up.
    pub fn attachment(self, file_name: &str, body: poem::Body) -> Response {
        Response::builder()
            .content_type(self.media_type)
            .header(header::CONTENT_DISPOSITION, format!("attachment; filename=\"{file_name}\""))
            .header(header::CONTENT_SECURITY_POLICY, "default-src 'none'; frame-ancestors 'none'")
            .body(body)
    }
}
