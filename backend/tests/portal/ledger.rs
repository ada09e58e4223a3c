//! Batches, and their files for the books.

use std::{collections::BTreeMap, fs, io::Cursor};

use proptest::{collection::vec, prelude::*, strategy::ValueTree, test_runner::TestRunner};
use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::requests::*;
use crate::support::{Company, Running, assert_contains};

fn company() -> Company {
    let company = Company::staffed();
    company.configure("rate_limit_per_minute = 0");
    let people = "Employee ID,Name,Country,Manager ID,Employer,Cost Center,Payroll Number
        nils,Nils Öhlén,DE,hugo,Example GmbH,4711,71\nlea,Léa Voss,FR,hugo,Example SAS,,\n";
    company.import("people", people, "--partial");
    company
}

fn set_accounts(company: &Company) {
    let accounts = json!({
        "by_category": { "ground": "4663", "lodging": "4666", "meals": "4660" },
        "payable": "1740", "input_vat": "1576", "tax_codes": { "19": "9", "7": "8", "20": "-" }, "no_tax": "No VAT",
        "datev_adviser": "1001", "datev_client": "1",
    });
    company
        .database
        .execute(&format!("INSERT INTO ledgers (employer, accounts) VALUES ('Example GmbH', '{accounts}')"));
}

async fn approved(portal: &Running<'_>, who: &str, lines: Value) -> Value {
    let claimant = portal.client(who);
    let claim = submit(&claimant, &attach(&claimant, &draft(&claimant, lines).await, "Hôtel bill").await).await;
    approve(&portal.client("cleo"), &approve(&portal.client("hugo"), &claim).await).await
}

fn rows(file: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(file.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn sum(rows: &[BTreeMap<String, String>], column: &str) -> Decimal {
    rows.iter().filter(|row| !row[column].is_empty()).map(|row| row[column].parse::<Decimal>().unwrap()).sum()
}

/// Without its two lines of headings.
fn datev_rows(company: &Company, name: &str) -> Vec<Vec<String>> {
    let bytes = fs::read(company.folder.path().join(name)).unwrap();
    let text = encoding_rs::WINDOWS_1252.decode(&bytes).0.into_owned();
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    let mut reader =
        csv::ReaderBuilder::new().delimiter(b';').has_headers(false).flexible(true).from_reader(text.as_bytes());
    let rows: Vec<Vec<String>> = reader.deserialize().map(Result::unwrap).collect();
    assert!(rows[0].len() == 31 && rows[1..].iter().all(|row| row.len() == 125));
    rows[2..].into()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_batch_is_for_one_employer_and_currency_up_to_its_cut_off() {
    let company = company();
    let portal = company.serve().await;
    for who in ["nils", "lea", "mina"] {
        approved(&portal, who, json!([taxi("20")])).await;
    }
    portal.set_clock("2027-03-01T12:00:00Z");
    approved(&portal, "nils", json!([taxi("5")])).await;
    let cleo = portal.client("cleo");
    let ready = cleo.call("get_repayments", json!({ "cut_off": "2027-02-28" })).await;
    assert_eq!(column(&ready["next_batches"], "employer"), ["Example GmbH", "Example SAS", ""]);
    let before = cleo.call("find_expenses", json!({ "employer": "Example GmbH", "cut_off": "2027-02-28" })).await;

    company.ok("export reimbursements --cut-off 2027-02-28 --out all.csv");
    let file = fs::read_to_string(company.folder.path().join("all.csv")).unwrap();
    let payments = rows(file.strip_prefix('\u{feff}').unwrap());
    assert_eq!(
        payments.iter().map(|row| format!("{} {}", row["Batch"], row["Claim"])).collect::<Vec<_>>(),
        ["1 C-1001", "2 C-1002", "3 C-1003"]
    );
    assert_eq!(cleo.call("find_expenses", json!({ "batch": 1 })).await["totals"], before["totals"]);
    assert_eq!(cleo.call("get_repayments", json!({})).await["ready"][0]["total"], "5.00");
    assert_contains(
        company.ok("export accounting --batch 1 --format payroll"),
        "nils,71,Nils Öhlén,Expenses C-1001,20.00,EUR",
    );
    company.ok("export accounting --batch 1 --format receipts --out receipts.zip");
    let archive =
        zip::ZipArchive::new(Cursor::new(fs::read(company.folder.path().join("receipts.zip")).unwrap())).unwrap();
    assert_eq!(archive.file_names().map(Result::unwrap).collect::<Vec<_>>(), ["C-1001_1_line-1-hotel-bill.png"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn lines_are_posted_by_their_parts() {
    let company = company();
    let portal = company.serve().await;
    let vat = json!([{ "rate": "7" }, { "gross": "14", "rate": "7" }, { "gross": "6", "rate": "19" }]);
    let lines = json!([
        with(taxi("234"), json!({ "category": "lodging", "description": "Hotel \"Süd\"; 東京", "vat": vat })),
        with(taxi("19.99"), json!({ "vat": [{ "rate": "20" }], "cost_center": "Sales" })),
        with(taxi("-11.90"), json!({ "vat": [{ "rate": "19" }], "date": "2026-12-30" })),
        with(
            taxi("55"),
            json!({ "category": "meals", "country": "FR", "vat": [{ "rate": "10" }], "attendees": ["A. Guest"] })
        ),
    ]);
    let claim = approved(&portal, "nils", lines).await;
    assert_eq!(column(&claim["claim"]["lines"], "vat"), [json!("15.88"), json!("3.33"), json!("-1.90"), Value::Null]);
    company.ok("export reimbursements");

    let plain = company.ok("export accounting --batch 1 --format csv");
    assert_contains(&plain, "Ground,16.66,,EUR,ground,Taxi,Sales,,16.66,3.33,20");
    assert_contains(&plain, "Meals,55.00,,EUR,meals,Taxi,4711,A. Guest,55.00,0.00,");
    assert_contains(&plain, "Owed to employees,,297.09,EUR");
    assert_contains(
        company.fails("export accounting --batch 1 --format datev"),
        "Adviser number, Client number, Ground, Lodging",
    );

    set_accounts(&company);
    assert_contains(company.fails("export accounting --batch 1 --format datev"), "in 2 files");
    company.ok("export accounting --batch 1 --format datev --out EXTF.csv");
    let brief = |row: &Vec<String>| [0, 1, 6, 7, 8, 9, 10, 13, 36].map(|at| row[at].as_str()).join("|");
    assert_eq!(
        brief(&datev_rows(&company, "EXTF_2026.csv")[0]),
        "11,90|H|4663|1740|9|3012|C-1001|Nils Öhlén: Taxi|4711"
    );
    assert_eq!(
        brief(&datev_rows(&company, "EXTF_2027.csv")[0]),
        "214,00|S|4666|1740|8|0802|C-1001|Nils Öhlén: Hotel \"Süd\"; ??|4711"
    );
    assert_contains(
        company.ok("export accounting --batch 1 --format xero"),
        "8 Feb 2027,Nils Öhlén,1740,No VAT,-297.09",
    );
    assert_contains(
        company.ok("export accounting --batch 1 --format quickbooks"),
        "C-1001,2027-02-08,1740,Site visit,,297.09,Nils Öhlén",
    );
}

/// Its cents, the share of each of its VAT parts in percent, and the share that an approver leaves of it.
fn line() -> impl Strategy<Value = (i64, Vec<i64>, Option<i64>)> {
    (
        prop_oneof![4 => 1..50_000_i64, 1 => -900..-1_i64],
        vec(1..34_i64, 0..4),
        proptest::option::weighted(0.2, 0..100_i64),
    )
}

#[tokio::test(flavor = "multi_thread")]
async fn every_journal_balances_and_equals_its_batch() {
    let company = company();
    set_accounts(&company);
    let portal = company.serve().await;
    let [nils, hugo, cleo] = ["nils", "hugo", "cleo"].map(|who| portal.client(who));
    let spelt = |cents: i64| Decimal::new(cents, 2).to_string();
    let batches = vec(vec(vec(line(), 1..24), 1..20), 3).new_tree(&mut TestRunner::deterministic()).unwrap().current();
    for (number, claims) in (1..).zip(batches) {
        let mut owed = 0;
        for lines in claims {
            let entry = |(cents, shares, _): &(i64, Vec<i64>, _)| {
                let part = |(share, rate): (&i64, &str)| json!({ "gross": spelt(cents * share / 100), "rate": rate });
                with(
                    taxi(&spelt(*cents)),
                    json!({ "vat": shares.iter().zip(["19", "7", "0"]).map(part).collect::<Value>() }),
                )
            };
            let mut claim =
                submit(&nils, &draft(&nils, lines.iter().map(entry).chain([taxi("250")]).collect()).await).await;
            owed += 25_000;
            for (line, (cents, _, share)) in (1..).zip(lines) {
                let left = share.filter(|_| cents > 0).map(|share| cents * share / 100);
                if let Some(left) = left {
                    let less = json!({ "line": line, "amount": spelt(left), "reason": "Less" });
                    claim = hugo
                        .call("reduce_line", with(less, json!({ "id": claim["id"], "revision": claim["revision"] })))
                        .await;
                }
                owed += left.unwrap_or(cents);
            }
            approve(&cleo, &approve(&hugo, &claim).await).await;
        }
        let owed = Decimal::new(owed, 2);
        assert_eq!(sum(&rows(&company.ok("export reimbursements")), "Amount"), owed);
        let export = |format: &str| company.ok(&format!("export accounting --batch {number} --format {format}"));
        for (format, [account, debit, credit]) in
            [("csv", ["Account", "Debit", "Credit"]), ("quickbooks", ["Account Name", "Debits", "Credits"])]
        {
            let (payable, costs): (Vec<_>, Vec<_>) =
                rows(&export(format)).into_iter().partition(|row| row[account] == "1740");
            assert_eq!([sum(&payable, credit), sum(&costs, debit) - sum(&costs, credit)], [owed; 2], "{format}");
        }
        let plain = rows(&export("csv"));
        assert_eq!(sum(&plain, "Net") + sum(&plain, "VAT"), owed);

        export(&format!("datev --out datev{number}.csv"));
        let signed =
            |row: &Vec<String>| format!("{}{}", if row[1] == "H" { "-" } else { "" }, row[0].replace(',', "."));
        assert_eq!(
            datev_rows(&company, &format!("datev{number}.csv"))
                .iter()
                .map(|row| signed(row).parse::<Decimal>().unwrap())
                .sum::<Decimal>(),
            owed
        );

        export(&format!("xero --out xero{number}.csv"));
        let files = fs::read_dir(company.folder.path()).unwrap().map(Result::unwrap);
        let mut payable = Decimal::ZERO;
        for file in files.filter(|it| it.file_name().to_string_lossy().starts_with(&format!("xero{number}"))) {
            let mut rows = rows(&fs::read_to_string(file.path()).unwrap());
            assert!(rows.len() < 300 && sum(&rows, "*Amount").is_zero());
            rows.retain(|row| row["*AccountCode"] == "1740");
            payable -= sum(&rows, "*Amount");
        }
        assert_eq!(payable, owed);
    }
}
