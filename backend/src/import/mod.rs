//! Reads other systems' exports as they are. An import is one transaction, and repeating it changes nothing.

mod cells;
mod documents;
mod entries;
mod leave;
mod limits;
mod pay;
mod people;
mod rates;
mod report;
mod roster;
mod sheet;
mod table;
mod workbook;

use std::path::Path;

use anyhow::Context;
use chrono::NaiveDate;
use indicatif::ProgressBar;
pub use limits::MOST_FILE_BYTES;
use portal_config::mapping::{DateOrder, DecimalMark, Mapping};
use portal_model::{Actor, RunId};
pub use report::Report;

use crate::portal::{Operation, Portal};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    People,
    Pay,
    Leave,
    Rates,
    Documents,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::People => "people",
            Self::Pay => "pay",
            Self::Leave => "leave",
            Self::Rates => "rates",
            Self::Documents => "documents",
        }
    }
}

/// The command's flags, which the admin page's form fills in too.
#[derive(Clone, Debug, Default, clap::Parser)]
pub struct Options {
    /// Show what would happen, and a mapping file to edit; change nothing
    #[arg(long)]
    pub dry_run: bool,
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

    /// People missing from the file stay as they are, instead of being deactivated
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

    #[arg(skip)]
    pub mapping: Mapping,
}

pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    /// Refuses an oversized file before reading it, and stops reading a pipe that turns out to be one.
    pub fn read(path: &Path, most_bytes: usize) -> anyhow::Result<Self> {
        use std::io::Read;
        let cannot_read = || format!("cannot read {}", path.display());
        let too_large = || format!("{} is larger than {} MB", path.display(), most_bytes >> 20);
        let file = std::fs::File::open(path).with_context(cannot_read)?;
        let size = file.metadata().with_context(cannot_read)?.len();
        anyhow::ensure!(size <= most_bytes as u64, too_large());
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(most_bytes as u64 + 1).read_to_end(&mut bytes).with_context(cannot_read)?;
        anyhow::ensure!(bytes.len() <= most_bytes, too_large());
        Ok(Self { name: path.file_name().unwrap_or_default().to_string_lossy().into(), bytes })
    }
}

/// One import under way.
pub struct Import<'a> {
    pub portal: &'a Portal,
    pub actor: &'a Actor,
    pub options: &'a Options,
    pub progress: ProgressBar,
}

impl Import<'_> {
    /// A fault of the file is in the report. An error is a fault of something else, such as the database.
    pub async fn file(&self, kind: Kind, mut file: File) -> anyhow::Result<Report> {
        let mut report = Report::new(self.options);
        file.name = crate::paging::clip(&file.name.replace(char::is_control, " "), 80);
        self.progress.set_message("Reading");
        let table = table::Table::open(kind, file, self.options, &mut report);
        match (kind, table) {
            (_, Err(fault)) => report.stop(fault),
            (Kind::People, Ok(table)) => people::import(self, table, &mut report).await?,
            (Kind::Pay, Ok(table)) => pay::import(self, table, &mut report).await?,
            (Kind::Leave, Ok(table)) => leave::import(self, table, &mut report).await?,
            (Kind::Rates, Ok(table)) => rates::import(self, table, &mut report).await?,
            (Kind::Documents, _) => anyhow::bail!("documents are imported from a folder"),
        }
        Ok(report)
    }

    pub async fn documents(&self, folder: &Path) -> anyhow::Result<Report> {
        let mut report = Report::new(self.options);
        documents::import(self, folder, &mut report).await?;
        Ok(report)
    }

    async fn begin(&self) -> anyhow::Result<Operation<'_>> {
        self.progress.set_message("Writing");
        self.portal.begin(self.actor).await
    }

    /// A preview and a refused import do all the same work, and then roll it back.
    async fn finish(&self, op: Operation<'_>, action: &str, source: &str, report: &Report) -> anyhow::Result<()> {
        if report.has_changes && !report.is_refused() && !self.options.dry_run {
            op.audit(action, source).await?;
            op.commit().await?;
        }
        Ok(())
    }
}
