//! Which database each command accepts.

use crate::support::{Company, PEOPLE, assert_contains};

#[tokio::test]
async fn demo_data_and_real_data_never_meet() {
    let free_ports = "PORT=0\nFRONTEND_PORT=0\n";
    let real = Company::staffed();
    real.write(".env", free_ports);
    assert_contains(real.fails("demo"), "real data, which the demo would serve without sign-in");

    let demo = Company::empty();
    drop(demo.demo().await);
    demo.write(".env", free_ports);
    assert_contains(demo.fails("serve"), "the demo's database");
    assert_contains(demo.import_fails("people", PEOPLE, ""), "the demo's database");
}

#[test]
fn a_newer_or_foreign_database_is_refused_untouched() {
    let newer = Company::staffed();
    newer.database.execute("UPDATE portal_schema SET version = version + 1");
    assert_contains(
        newer.import_fails("people", format!("{PEOPLE}new,New Person,,,,,,\n"), ""),
        "from a newer employee-portal",
    );
    newer.database.execute("UPDATE portal_schema SET version = version - 1");
    assert_contains(newer.fails("key create --employee new"), "no employee");

    let foreign = Company::empty();
    foreign.database.execute("CREATE TABLE ledger (entry TEXT)");
    assert_contains(foreign.import_fails("people", PEOPLE, ""), "another program's tables");
}
