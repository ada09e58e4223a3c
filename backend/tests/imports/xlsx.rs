//! Writes the smallest workbook that a reader accepts.

use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
/// The second style is a date's, and the third pads with zeros.
const STYLES: &str = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0000"/></numFmts>
    <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>"#;

/// Each sheet is a name and lines of cells between `|`. `=12.5` is a number, `@46416` a date, `#7` a padded number,
/// `?A1` a formula without its result, and the rest text.
pub fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, xml: &str| {
        archive.start_file(path, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    let link = |id: &str, kind: &str, target: &str| {
        format!(r#"<Relationship Id="{id}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>"#)
    };
    let mut names = String::new();
    let mut links = String::new();
    for (number, (name, lines)) in (1..).zip(sheets) {
        names += &format!(r#"<sheet name="{name}" sheetId="{number}" r:id="s{number}"/>"#);
        links += &link(&format!("s{number}"), "worksheet", &format!("worksheets/sheet{number}.xml"));
        add(&format!("xl/worksheets/sheet{number}.xml"), &worksheet(lines));
    }
    add("xl/workbook.xml", &format!(r#"<workbook xmlns:r="{RELATIONSHIPS}"><sheets>{names}</sheets></workbook>"#));
    add("xl/_rels/workbook.xml.rels", &format!("<Relationships>{links}</Relationships>"));
    add("xl/styles.xml", STYLES);
    add("_rels/.rels", &format!("<Relationships>{}</Relationships>", link("w", "officeDocument", "xl/workbook.xml")));
    archive.finish().unwrap().into_inner()
}

fn worksheet(lines: &str) -> String {
    let cell = |text: &str| match text.split_at_checked(1) {
        Some(("=", number)) => format!("<c><v>{number}</v></c>"),
        Some(("@", days)) => format!(r#"<c s="1"><v>{days}</v></c>"#),
        Some(("#", number)) => format!(r#"<c s="2"><v>{number}</v></c>"#),
        Some(("?", formula)) => format!("<c><f>{formula}</f><v/></c>"),
        _ => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let row = |line: &str| format!("<row>{}</row>", line.trim().split('|').map(cell).collect::<String>());
    format!("<worksheet><sheetData>{}</sheetData></worksheet>", lines.lines().map(row).collect::<String>())
}

/// An OpenDocument spreadsheet with these rows of markup.
pub fn open_document(rows: &str) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let content = format!(
        r#"<office:document-content><table:table table:name="Staff">{rows}</table:table></office:document-content>"#
    );
    for (path, text) in [("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &content)] {
        archive.start_file(path, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
