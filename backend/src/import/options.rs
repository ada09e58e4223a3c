//! What an import is told in advance.

use chrono::NaiveDate;
use portal_config::mapping::{DateOrder, DecimalMark, Mapping};
use portal_model::{RunId, Topic};

/// The command's flags. The admin page gives `answers` in place of most of them.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    /// Show what would happen, and a mapping file to edit; change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Take each proposed answer; a question without one still stops the import
    #[arg(long)]
    pub accept: bool,
    /// Answer a question in advance, by the name that it is printed with
    #[arg(long = "answer", value_name = "QUESTION=ANSWER", value_parser = answer)]
    pub answers: Vec<(Topic, String)>,
    /// The export that this file is one of, which keeps the answers; a new name starts a new one
    #[arg(long, value_name = "NAME")]
    pub source: Option<String>,
    /// Leave out rows with problems instead of stopping
    #[arg(long)]
    pub skip_invalid: bool,
    /// For dates such as 03/04/2027 that the data does not settle
    #[arg(long, value_name = "dmy|mdy")]
    pub date_order: Option<DateOrder>,
    /// For amounts such as 1,234 that the data does not settle
    #[arg(long, value_name = "point|comma")]
    pub decimal_mark: Option<DecimalMark>,
    /// The workbook's sheet to read
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,

    /// People and absences that the file lacks stay as they are, instead of being deactivated or removed
    #[arg(long, help_heading = "People")]
    pub partial: bool,
    /// Go ahead although an unusual share of staff is deactivated
    #[arg(long, help_heading = "People")]
    pub allow_deactivations: bool,
    /// An ID with a wholly new name and address is still the same person
    #[arg(long, help_heading = "People")]
    pub allow_renames: bool,

    /// Show the pay to employees at once, instead of leaving a draft
    #[arg(long, help_heading = "Pay")]
    pub release: bool,
    /// Show the pay to employees on its pay date
    #[arg(long, help_heading = "Pay", conflicts_with = "release")]
    pub release_on_pay_day: bool,
    /// For a file that gives no pay date
    #[arg(long, value_name = "DATE", help_heading = "Pay")]
    pub pay_date: Option<NaiveDate>,
    /// For a file that gives no currency
    #[arg(long, value_name = "CODE", help_heading = "Pay")]
    pub currency: Option<String>,
    /// The file corrects this run; people who are not in it keep their payslips
    #[arg(long, value_name = "RUN", help_heading = "Pay", conflicts_with_all = ["off_cycle"])]
    pub replaces: Option<RunId>,
    /// The file is an extra payment, beside any run of the same date
    #[arg(long, help_heading = "Pay", conflicts_with = "opening")]
    pub off_cycle: bool,
    /// The file is regular pay, and holds none of that date's extra payments
    #[arg(long, help_heading = "Pay", conflicts_with_all = ["off_cycle", "opening", "replaces"])]
    pub regular: bool,
    /// The file holds year-to-date totals up to and including its pay date
    #[arg(long, help_heading = "Pay")]
    pub opening: bool,
    /// The name matches that an earlier attempt listed are right; they are remembered
    #[arg(long, help_heading = "Pay")]
    pub confirm_names: bool,

    /// The policies are for the people of this country alone
    #[arg(long, value_name = "CODE", help_heading = "Policies")]
    pub country: Option<String>,
    /// The policies are for the people of this employer alone
    #[arg(long, value_name = "NAME", help_heading = "Policies")]
    pub employer: Option<String>,

    #[arg(skip)]
    pub mapping: Mapping,
    /// The digest of the plan that a person agreed to. Another plan is not applied.
    #[arg(skip)]
    pub seen: Option<String>,
    /// For a file that came by itself, when it was written. Whoever imports such a file has not seen it.
    #[arg(skip)]
    pub made_at: Option<i64>,
}

fn answer(text: &str) -> Result<(Topic, String), String> {
    let (topic, answer) = text.rsplit_once('=').ok_or("write it as QUESTION=ANSWER")?;
    Ok((topic.parse()?, answer.trim().into()))
}
