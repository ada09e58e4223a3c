//! PDFs as a payroll provider may write them, and what can be got out of one.

use lopdf::{Bookmark, Document, Object, Stream, dictionary};

/// One that starts with `# ` is a heading.
fn drawn(line: &str) -> String {
    let (size, text) = line.strip_prefix("# ").map_or((11, line), |text| (18, text));
    format!("/F1 {size} Tf ({text}) Tj T* ")
}

/// Each page's lines are a form in one dictionary that all pages share, and its first line is a bookmark.
pub fn of_pages(pages: &[impl AsRef<str>]) -> Vec<u8> {
    let mut pdf = Document::with_version("1.7");
    let (tree, resources) = (pdf.new_object_id(), pdf.new_object_id());
    let (mut forms, mut kids) = (dictionary! {}, Vec::<Object>::new());
    let size = || vec![0.into(), 0.into(), 595.into(), 842.into()];
    for (at, text) in pages.iter().map(AsRef::as_ref).enumerate() {
        let lines: String = text.lines().map(drawn).collect();
        let form = dictionary! { "Subtype" => "Form", "BBox" => size(), "Resources" => resources };
        let form = Stream::new(form, format!("BT 24 TL 60 780 Td {lines}ET").into());
        forms.set(format!("X{at}"), pdf.add_object(form));
        let content = pdf.add_object(Stream::new(dictionary! {}, format!("/X{at} Do").into()));
        let page = pdf.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content });
        pdf.add_bookmark(Bookmark::new(text.replace('\n', " "), [0.0; 3], 0, page), None);
        kids.push(page.into());
    }
    let font = pdf.add_object(dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica" });
    pdf.set_object(resources, dictionary! { "Font" => dictionary! { "F1" => font }, "XObject" => forms });
    let count = kids.len() as i64;
    pdf.set_object(tree, dictionary! { "Type" => "Pages", "Kids" => kids, "Count" => count, "Resources" => resources, "MediaBox" => size() });
    let outline = pdf.build_outline().unwrap();
    let root = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree, "Outlines" => outline });
    pdf.trailer.set("Root", root);
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

pub fn pages_of(bytes: &[u8]) -> Vec<String> {
    let pdf = portal_pdf::Pdf::open(bytes.into()).unwrap();
    (0..pdf.page_count()).map(|page| pdf.text_of(page).unwrap()).collect()
}

/// Every object and every stream, decoded, whether a page shows it or not.
pub fn everything_in(bytes: &[u8]) -> String {
    let content = |object: &Object| object.as_stream().map(|it| it.get_plain_content().unwrap()).unwrap_or_default();
    let objects = Document::load_mem(bytes).unwrap().objects;
    objects.values().map(|it| format!("{it:?} {}\n", String::from_utf8_lossy(&content(it)))).collect()
}
