use crate::support::{Company, assert_contains};

const HEADER: &str = "STATE,DESTINATION,SEASON BEGIN,SEASON END,FY26 Lodging Rate,FY26 M&IE\n";

#[test]
fn a_table_gives_its_destinations_and_year_and_loads_once() {
    let company = Company::empty();
    let table = format!(
        "FY 2026 Per Diem Rates\n{HEADER},Standard CONUS rate applies to all other counties.,,,$110,$68
        FL,Miami,October 1,February 28,$ 200,$ 92\nFL,Miami,1-Mar,30-Sep,$ 100,$ 92\nOH,Dayton,,,$ 115,$ 74"
    );
    assert_contains(company.import("rates", &table, ""), "Destinations: 2, valid from 2025-10-01 to 2026-09-30");
    assert_contains(company.import("rates", &table, ""), "Nothing changed");
}

#[test]
fn rows_that_would_give_a_wrong_allowance_are_problems() {
    let table = format!(
        "{HEADER}FL,Miami,October 1,March 31,200,92\nFL,Miami,March 1,September 30,100,92
        OH,Dayton,,,115,75\nZZ,Nowhere,,,115,74\nOH,Akron,May 1,,115,74"
    );
    let refusal = Company::empty().import_fails("rates", table, "");
    for problem in ["another rate for some of these days", "no tier of 75", "no continental state", "needs both"] {
        assert_contains(&refusal, problem);
    }
}

#[test]
fn a_table_without_a_year_is_refused() {
    let table = "STATE,DESTINATION,Lodging Rate,M&IE\nOH,Dayton,115,74\n";
    assert_contains(Company::empty().import_fails("rates", table, ""), "one fiscal year");
}

#[test]
fn the_ecbs_dates_may_be_respelt_only_where_one_of_them_proves_the_order() {
    let company = Company::empty();
    assert_contains(company.import_fails("rates", "Date;USD\n02.04.2026;1,1525\n", ""), "02.04.2026");
    let proved = company.import("rates", "Date;USD\n13.04.2026;1,16\n02.04.2026;1,1525\n", "");
    assert_contains(proved, "from 2 Apr 2026 to 13 Apr 2026");
}
