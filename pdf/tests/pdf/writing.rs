//! Written sheets, read back.

use std::fs;

use portal_pdf::{Fonts, Pdf, Row, Sheet, write};

/// A mathematical capital A, which DejaVu Serif has and DejaVu Sans lacks.
const RARE_LETTER: &str = "\u{1d434}";

fn row(label: &str, amounts: [&str; 2]) -> Row {
    Row { label: label.into(), amounts: amounts.map(String::from), size: 9.5, ..Row::default() }
}

fn sheet(rows: Vec<Row>) -> Sheet {
    Sheet { title: "Payslip".into(), language: "en".into(), rows, running_head: vec![row("Continued", ["", ""])] }
}

fn pages_with(rows: Vec<Row>, fonts: &Fonts) -> Option<Vec<String>> {
    let pdf = Pdf::open(write(&sheet(rows), fonts).unwrap()?).unwrap();
    Some((0..pdf.page_count()).map(|page| pdf.text_of(page).unwrap()).collect())
}

fn pages(rows: Vec<Row>) -> Vec<String> {
    pages_with(rows, &Fonts::new(Vec::new())).unwrap()
}

#[test]
fn one_page_has_no_head_and_no_number() {
    let rows = vec![row("Zoë Ångström, Ελένη, Ирина", ["", ""]), row("", ["", ""]), row("Office", ["€1.00", "€2.00"])];
    assert_eq!(pages(rows), ["Zoë Ångström, Ελένη, Ирина\nOffice €1.00 €2.00"]);
    assert_eq!(pages(Vec::new()), [""]);
}

#[test]
fn later_pages_repeat_the_head_and_all_are_numbered() {
    let labels: Vec<_> = (0..120).map(|at| format!("Line {at}")).collect();
    let pages = pages(labels.iter().map(|label| row(label, ["", ""])).collect());
    let ends: Vec<_> = pages.iter().map(|page| (page.lines().next().unwrap(), page.lines().last().unwrap())).collect();
    assert_eq!(ends, [("Line 0", "1 / 3"), ("Continued", "2 / 3"), ("Continued", "3 / 3")]);
    let body: Vec<_> = pages.iter().flat_map(|page| page.lines()).filter(|line| line.starts_with("Line")).collect();
    assert_eq!(body, labels);
}

#[test]
fn empty_labels_take_a_line_each() {
    assert_eq!(pages(vec![Row::default(); 60]).len(), 2);
}

#[test]
fn a_paragraph_wraps_at_spaces_and_is_wider_without_amounts() {
    let label = ["remuneration"; 60].join(" ");
    let [wide, narrow] =
        [["", ""], ["IDR 148,800,000.00"; 2]].map(|amounts| pages(vec![row(&label, amounts)]).remove(0));
    assert_eq!(wide.replace('\n', " "), label);
    assert_eq!((wide.lines().count(), narrow.lines().count()), (9, 20));
}

#[test]
fn a_word_longer_than_a_line_is_divided() {
    let label = "w".repeat(200);
    let text = pages(vec![row(&label, ["", ""])]).remove(0);
    assert_eq!((text.lines().count(), text.replace('\n', "")), (4, label));
}

#[test]
fn isolates_keep_a_number_after_a_name_and_are_not_drawn() {
    let first_glyph_after_the_colon = |label: &str| {
        let bytes = write(&sheet(vec![row(label, ["", ""])]), &Fonts::new(Vec::new())).unwrap().unwrap();
        letters_as_drawn(&bytes).chars().nth(2).unwrap()
    };
    assert_eq!(first_glyph_after_the_colon("a:\u{2068}שרה\u{2069} 7"), 'ה');
    assert_eq!(first_glyph_after_the_colon("a:שרה 7"), '7');
    assert_eq!(
        pages(vec![row("For \u{2068}ليلى سلام\u{2069} and \u{2068}שרה\u{2069}", ["", ""])]),
        ["For ليلى سلام and שרה"]
    );
}

/// From left to right, since that is the order in which they are drawn.
fn letters_as_drawn(bytes: &[u8]) -> String {
    lopdf::Document::load_mem(bytes).unwrap().extract_text(&[1]).unwrap().split_whitespace().collect()
}

/// The left edge of each text in the order of drawing.
fn left_edges(rows: Vec<Row>) -> Vec<f32> {
    let document = lopdf::Document::load_mem(&write(&sheet(rows), &Fonts::new(Vec::new())).unwrap().unwrap()).unwrap();
    let content = document.get_and_decode_page_content(document.page_iter().next().unwrap()).unwrap();
    let placements = content.operations.iter().filter(|operation| operation.operator == "Tm");
    placements.map(|operation| operation.operands[4].as_float().unwrap()).collect()
}

#[test]
fn amounts_of_any_length_overprint_nothing() {
    const DIGIT_WIDTH: f32 = 0.636 * 9.5;
    for digits in [3, 18, 25] {
        let amount = "8".repeat(digits);
        let rows = vec![row(&"0".repeat(100), [&amount, &amount])];
        let label_end = 56.0 + pages(rows.clone())[0].find(' ').unwrap() as f32 * DIGIT_WIDTH;
        let (edges, width) = (left_edges(rows), digits as f32 * DIGIT_WIDTH);
        assert!(label_end + 10.0 < edges[1] && edges[1] + width + 10.0 < edges[2], "{edges:?}");
        assert!((edges[2] + width - 539.0).abs() < 0.5, "{edges:?}");
    }
    let absurd = "8".repeat(90);
    let rows = vec![row("Pay", [&absurd, &absurd])];
    assert_eq!(pages(rows.clone()), [format!("Pay {absurd} {absurd}")]);
    assert!(left_edges(rows)[1] > 176.0);
}

#[test]
fn folders_are_searched_once_and_only_for_a_missing_letter() {
    let folder = tempfile::tempdir().unwrap();
    let [early, late] = [(); 2].map(|()| Fonts::new(vec![folder.path().join("absent"), folder.path().into()]));
    let rare = || vec![Row { is_bold: true, ..row(&format!("Grade{RARE_LETTER}1"), ["", ""]) }];
    assert_eq!(pages_with(rare(), &early), None);
    assert_eq!(pages_with(vec![row("Latin\t\u{2068}only\u{2069}", ["", ""])], &late).unwrap(), ["Latin only"]);

    fs::create_dir(folder.path().join("nested")).unwrap();
    fs::write(folder.path().join("broken.otf"), "not a font").unwrap();
    fs::write(folder.path().join("nested/serif.TTF"), dejavu::serif::regular()).unwrap();
    assert_eq!(pages_with(rare(), &early), None);
    assert_eq!(pages_with(rare(), &late).unwrap(), [format!("Grade{RARE_LETTER}1")]);
    assert_eq!(std::thread::spawn(move || pages_with(vec![row("", ["給", ""])], &late)).join().unwrap(), None);
}
