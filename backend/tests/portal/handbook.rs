//! Policies: importing them in each format, searching them, and who gets which.

use std::io::{Cursor, Write};

use mcp_app_kit::testing::Client;
use serde_json::{Value, json};

use super::requests::column;
use crate::support::{Company, assert_contains};

const LEAVE: &str = "---\ntitle: Leave rules\n---\n\n## Holidays\n\nYou get **25 days** a year.\n\n### Carrying over\n\n\
    Five unused days move to the next year. See [the form](https://hr.example/form) or [this](javascript:go()).\n\n\
    | Service | Extra days |\n|---|---|\n| 5 years | 2 |\n\n## Bereavement\n\nThree days for a funeral.<!-- unagreed -->\n";

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

async fn search(client: &Client, question: &str, keywords: &[&str]) -> Value {
    client.call("search_handbook", json!({ "question": question, "keywords": keywords })).await["passages"].take()
}

fn import(company: &Company, name: &str, content: impl AsRef<[u8]>, flags: &str) -> String {
    company.write(name, content);
    company.ok(&format!("import policies {name} {flags}"))
}

#[tokio::test]
async fn a_passage_comes_with_its_document_heading_and_links() {
    let company = Company::staffed();
    import(&company, "leave.md", LEAVE, "");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let best = search(&mina, "Do I lose them?", &["carried over", "unused"]).await[0].take();
    assert_eq!([&best["document"], &best["heading"]], ["Leave rules", "Holidays › Carrying over"]);
    assert_eq!(
        best["text"],
        "Five unused days move to the next year. See the form or this.\nService | Extra days\n5 years | 2"
    );
    let joined = search(&mina, "", &["funeral", "extra"]).await;
    assert_contains(joined[0]["text"].as_str().unwrap(), "\n## ");
    assert_eq!(joined[1], Value::Null, "two short sections that match are one passage");
    assert_eq!(best["links"], json!([{ "text": "the form", "url": "https://hr.example/form" }]));
    assert_eq!(search(&mina, "my grandmother died", &[]).await[0]["text"], "Three days for a funeral.");
    assert_eq!(search(&mina, "unagreed zebra", &["?"]).await, json!([]));
    assert_eq!(portal.download(&mina, "policy", &best["document_id"]).await, LEAVE.as_bytes());
    let read = mina.call("read_policy", json!({ "id": best["document_id"] })).await;
    assert_eq!(read["passages"][0]["text"], "You get 25 days a year.");
    let text =
        mina.mcp("tools/call", json!({ "name": "search_handbook", "arguments": { "keywords": ["funeral"] } })).await;
    assert_contains(&text.unwrap()["content"], "may hold no answer");
}

#[tokio::test]
async fn word_html_and_pdf_in_a_zip_give_their_headings_and_only_what_is_shown() {
    let styles = r#"<w:styles><w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style></w:styles>"#;
    let body = r#"<w:document><w:body><w:p><w:pPr><w:pStyle w:val="berschrift1"/></w:pPr><w:r><w:t>Urlaub</w:t></w:r></w:p>
        <w:p><w:r><w:t>Der Resturlaub verfällt im </w:t></w:r>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>geheim</w:t></w:r><w:r><w:t>März &amp; nicht früher.</w:t></w:r></w:p>
        <w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr><w:r><w:t>Kündigungen</w:t></w:r></w:p>
        <w:p><w:r><w:t>Die Fristen stehen in den Verträgen.</w:t></w:r></w:p></w:body></w:document>"#;
    let word = zipped(&[("word/styles.xml", styles.as_bytes()), ("word/document.xml", body.as_bytes())]);
    let page = "<title>Offices</title><style>p{}</style><nav><a href=/>Parking</a></nav><script>if (a<b) parking()</script>\
        <h2>Parking</h2><ul><li><p>Bicycles&nbsp;go in the yard.</li></ul><div hidden><div>Old</div>parking</div>";
    let pdf = crate::support::pdf::of_pages(&[
        "# Pets\nDogs are welcome on Fridays,\nif they are quiet.\n# Plants\nWater them.",
    ]);
    let company = Company::staffed();
    let files: [(&str, &[u8]); 4] =
        [("Regeln.docx", &word), ("offices.html", page.as_bytes()), ("animals.pdf", &pdf), ("logo.png", b"")];
    let report = import(&company, "all.zip", zipped(&files), "");
    assert_contains(&report, "Policies: 3 for everyone");
    assert_contains(&report, "logo.png");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    for (question, found) in [
        ("Wann verfallen Urlaube?", ["Regeln", "Urlaub", "Der Resturlaub verfällt im März & nicht früher."]),
        ("Was ist die Kündigungsfrist?", ["Regeln", "Kündigungen", "Die Fristen stehen in den Verträgen."]),
        ("parked", ["Offices", "Parking", "• Bicycles go in the yard."]),
        ("dog", ["animals", "Pets", "Dogs are welcome on Fridays, if they are quiet."]),
    ] {
        let best = search(&mina, question, &[]).await[0].take();
        assert_eq!([&best["document"], &best["heading"], &best["text"]], found, "{question}");
    }
    assert_contains(import(&company, "Regeln.docx", &word, ""), "new or changed: 0");
    for (name, content, cause) in
        [("a.docx", "no zip", "no Word document"), ("a.doc", "old", "Save it as .docx"), ("a.md", " ", "No text")]
    {
        company.write(name, content);
        assert_contains(company.fails(&format!("import policies {name}")), cause);
    }
}

#[tokio::test]
async fn no_passage_is_longer_than_1200_characters_and_none_of_the_text_is_lost() {
    let company = Company::staffed();
    let text = format!("Zebra {}\n\n{}", "stripes are wide. ".repeat(400), "旅".repeat(1500));
    import(&company, "long.md", &text, "");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let id = search(&mina, "zebra", &[]).await[0]["document_id"].take();
    let passages = column(&mina.call("read_policy", json!({ "id": id })).await["passages"], "text");
    let passages: Vec<_> = passages.iter().map(|it| it.as_str().unwrap()).collect();
    assert!(passages.iter().all(|it| it.chars().count() <= 1200));
    assert_eq!(passages.concat().replace([' ', '\n'], ""), text.replace([' ', '\n'], ""));
}

#[tokio::test]
async fn nobody_gets_a_policy_that_is_not_for_them() {
    let company = Company::staffed();
    company.import("people", "Employee ID,Name,Employer\nines,Inés Calloway,Example Labs\n", "--partial");
    import(&company, "pension.md", "The pension is British.", "--country uk");
    company.write("pension.md", "The pension is for the lab.");
    assert_contains(company.fails("import policies pension.md"), "A document of that name is for people in GB");
    assert_contains(company.fails("import policies pension.md --employer Nobody"), "Nobody has the employer");
    assert!(
        company.command("import policies pension.md --employer").arg("example labs").output().unwrap().status.success()
    );
    let portal = company.serve().await;
    let [mina, ines, dov] = ["mina", "ines", "dov"].map(|who| portal.client(who));
    assert_eq!(column(&search(&ines, "pension", &[]).await, "text"), ["The pension is for the lab."]);
    let british = search(&dov, "pension", &[]).await;
    assert_eq!(column(&british, "text"), ["The pension is British."]);
    assert_eq!(search(&mina, "pension", &[]).await, json!([]));
    assert_eq!(mina.call("read_policy", json!({})).await["documents"], json!([]));
    let id = &british[0]["document_id"];
    assert_eq!(mina.refused("read_policy", json!({ "id": id })).await["code"], "not_found");
    assert_eq!(mina.refused("get_download_link", json!({ "kind": "policy", "id": id })).await["code"], "not_found");
}

#[tokio::test]
async fn a_replaced_document_stops_answering_at_once() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let answers = async || column(&search(&mina, "sabbatical", &[]).await, "text");
    import(&company, "handbook-2026.md", "A sabbatical lasts a month.", "");
    assert_eq!(answers().await, ["A sabbatical lasts a month."]);
    import(&company, "Handbook-2026.html", "<p>A sabbatical lasts two months.", "");
    assert_eq!(answers().await, ["A sabbatical lasts two months."]);
    company.write("handbook-2027-final.md", "There is no sabbatical.");
    assert_contains(company.fails("import policies handbook-2027-final.md"), "It replaces Handbook-2026.html");
    company.ok("import policies handbook-2027-final.md --accept");
    assert_eq!(answers().await, ["There is no sabbatical."]);
}

#[tokio::test]
async fn the_travel_policy_in_force_answers_in_the_readers_currency() {
    let company = Company::staffed();
    company.configure("[travel]\nlate_after_days = 45\n[travel.receipt_above]\nGBP = \"12.50\"");
    let portal = company.serve().await;
    let dov = portal.client("dov");
    for (question, keyword, answer) in [
        ("I lost it", "receipt", "above £12.50 needs a receipt"),
        ("How long do I have?", "claim deadline", "within 45 days"),
        ("How much for dinner?", "meal limit", "£80.00"),
        ("Wie lange habe ich Zeit?", "Frist", "45 Tagen"),
    ] {
        assert_contains(&search(&dov, question, &[keyword]).await[0]["text"], answer);
    }
}

#[tokio::test]
async fn whom_to_ask_is_their_countrys_contact_or_else_the_companys() {
    let company = Company::staffed();
    company.configure("support_contact = \"people@example.com\"");
    company.pay("dov,2026-12-25,earning,Salary,3000,GBP\ndov,2027-01-25,earning,Salary,2800,GBP\n");
    company.database.execute(
        "INSERT INTO contacts (country, topic, name, email) VALUES ('', 'payroll_query', 'Pavel', 'pay@example.com'),
            ('GB', 'payroll_query', 'The bureau', 'bureau@example.com'), ('GB', 'booking_leave', 'The HR system', NULL)",
    );
    let portal = company.serve().await;
    let [mina, dov] = ["mina", "dov"].map(|who| portal.client(who));
    let contacts = mina.call("search_handbook", json!({ "keywords": [] })).await["contacts"].take();
    assert_eq!(column(&contacts, "email"), ["pay@example.com", "people@example.com"]);
    assert_eq!(mina.call("get_time_off", json!({})).await["booking"]["email"], "people@example.com");
    assert_eq!(mina.call("get_employee_info", json!({})).await["contacts"][0]["email"], "people@example.com");
    assert_eq!(dov.call("get_time_off", json!({})).await["booking"]["name"], "The HR system");
    assert_eq!(
        column(&dov.call("find_colleague", json!({ "query": "payroll" })).await["contacts"], "name"),
        ["The bureau"]
    );
    for (tool, view) in [("get_payslip", "payslip"), ("explain_pay_change", "pay-change")] {
        let html = portal_frontend::views().render(view, dov.call(tool, json!({})).await, "en").unwrap();
        assert_contains(&html, "mailto:bureau@example.com?subject=Question%20about%20my%20pay%20of%2025%20Jan%202027");
        assert_contains(&html, "that%20is%20-%C2%A3200.00");
    }
}

#[tokio::test]
async fn nothing_personal_restricted_or_unfinished_goes_to_everyone_unasked() {
    let company = Company::staffed();
    company.import("people", "Employee ID,Name,Email,Country\nE2,Tom Lane,tom@example.com,DE\n", "--partial --accept");
    import(&company, "bonus-de.md", "# Bonus\n\nTen percent.", "--country DE");
    let in_review = zipped(&[("word/document.xml", b"<w:p><w:del><w:delText>May</w:delText></w:del></w:p>")]);
    let by_country = zipped(&[("de/leave.md", b"Thirty days."), ("us/leave.md", b"Ten days.")]);
    let refused: [(&str, &[u8], &str); 7] = [
        ("bonus-jan.md", b"# Bonus\n\nTwelve percent.", "is for people in DE"),
        ("all.zip", &by_country, "de/leave.md names"),
        ("E2-payslip.txt", b"Net 3000", "names Tom Lane"),
        ("contract.md", b"# Contract of Tom Lane\n\nYou earn 3000.", "names Tom Lane"),
        ("draft.docx", &in_review, "tracked deletions"),
        ("open.html", b"<p>One<p hidden>Two<p>Three", "never closed"),
        ("deep.html", &["<h1>a</h1>", &"<h2>b</h2>".repeat(400_000)].concat().into_bytes(), "24 MB"),
    ];
    for (name, content, cause) in refused {
        company.write(name, content);
        assert_contains(company.fails(&format!("import policies {name}")), cause);
    }
    import(&company, "forms.md", "Use the <select> box<span hidden> unagreed</span> and <b>sign</b> it.", "");
    let portal = company.serve().await;
    assert_eq!(search(&portal.client("mina"), "box", &[]).await[0]["text"], "Use the <select> box and sign it.");
}
