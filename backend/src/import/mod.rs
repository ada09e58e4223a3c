//! Reads other systems' exports as they are: read, plan, ask, apply.
//!
//! A plan is made without a lock and writes nothing. Where the data does not prove a reading, the plan goes on with a
//! proposal and holds a question. It is applied in one transaction, once no question waits.

mod absences;
pub mod answers;
mod bundle;
mod cells;
mod documents;
pub mod erased;
mod file;
mod kind;
mod leave;
mod limits;
mod options;
mod pay;
mod payees;
mod people;
mod policies;
mod rates;
mod report;
mod roster;
pub mod sources;
mod table;
mod turn;
mod unseen;

use std::path::Path;

use bundle::Bundle;
use erased::Erased;
pub use file::File;
use indicatif::ProgressBar;
pub use kind::Kind;
pub use limits::MOST_FILE_BYTES;
pub use options::Options;
use portal_frontend::{Phrase, Worded, pages::Question, words as t};
use portal_model::{About, Actor, Role, SourceId, Who};
use rates::Published;
pub use report::{Report, listed_phrases};
use roster::Roster;
use sources::Source;
use table::{Entry, Grid, Table};
pub use turn::Turn;

use crate::{
    documents::FileType,
    people::{Employee, roles, store},
    portal::{Operation, Portal},
};

/// How often a plan is made before the import gives up, if what it is based on changes each time.
const ATTEMPTS: usize = 3;

/// One import, as it was asked for.
pub struct Import<'a> {
    pub portal: &'a Portal,
    pub actor: &'a Actor,
    pub options: &'a Options,
    pub progress: ProgressBar,
}

/// An import whose source is known.
struct Job<'a> {
    import: &'a Import<'a>,
    source: String,
    everyone: Vec<Employee>,
    /// Whether the importer handles everyone's pay anyway: payroll, or whoever runs commands.
    sees_pay: bool,
    /// Whether payroll has chosen that for this source's new runs.
    releases_on_pay_day: bool,
}

impl Import<'_> {
    /// A fault of the file is in the report. An error is a fault of something else, such as the database.
    pub async fn file(&self, kind: Kind, file: File) -> anyhow::Result<Report> {
        if kind.is_of_files() {
            return self.bundle(kind, Bundle::of(file)).await;
        }
        let mut report = Report::new(self.options);
        self.progress.set_message("Reading");
        let sources = sources::all(&self.portal.db).await?;
        let ends_its_line = sources::ends_its_line(&file.bytes);
        match Grid::open(Some(kind), file, &sources, &mut report) {
            Ok(Some(grid)) if is_of_kind(kind, &grid, &sources, &mut report) => {
                match Published::of(&grid.columns).filter(|_| kind == Kind::Rates) {
                    Some(published) => published.import(self, &grid, &mut report).await?,
                    None => self.table(Table::new(kind, grid, ends_its_line), &sources, &mut report).await?,
                }
            }
            Ok(_) => {}
            Err(fault) => report.stop(fault),
        }
        report.offer_to_skip_problems();
        Ok(report)
    }

    /// What kind of file this is, if its headers show it. If not, the report has its first rows.
    pub async fn recognise(&self, file: File) -> anyhow::Result<(Option<Kind>, Report)> {
        let mut report = Report::new(self.options);
        if policies::looks_like_policies(&file) {
            return Ok((Some(Kind::Policies), report));
        }
        if FileType::of(&file.bytes).is_some() || bundle::names_in_archive(&file.bytes).is_some() {
            return Ok((Some(Kind::Documents), report));
        }
        let sources = sources::all(&self.portal.db).await?;
        let grid = Grid::open(None, file, &sources, &mut report).unwrap_or_else(|fault| {
            report.stop(fault);
            None
        });
        let Some(grid) = grid else { return Ok((None, report)) };
        report.columns = grid.preview(self.sees_pay().await?);
        let known = sources.iter().find(|source| sources::fits(source, &grid)).map(|source| source.kind);
        Ok((Kind::of(&grid.columns).filter(|kind| *kind == Kind::Pay).or(known).or(Kind::of(&grid.columns)), report))
    }

    pub async fn folder(&self, kind: Kind, folder: &Path) -> anyhow::Result<Report> {
        self.bundle(kind, Ok(Bundle::Folder(folder.into()))).await
    }

    async fn bundle(&self, kind: Kind, bundle: Result<Bundle, Phrase>) -> anyhow::Result<Report> {
        let mut report = Report::new(self.options);
        match bundle {
            Ok(bundle) if kind == Kind::Policies => policies::import(self, bundle, &mut report).await?,
            Ok(bundle) => documents::import(self, bundle, &mut report).await?,
            Err(fault) => report.stop(fault),
        }
        report.offer_to_skip_problems();
        Ok(report)
    }

    async fn table(&self, mut table: Table, sources: &[Source], report: &mut Report) -> anyhow::Result<()> {
        let db = &self.portal.db;
        let everyone = store::all(db).await?;
        let Options { made_at, answers, .. } = self.options;
        let is_named_by_folder = made_at.is_some() && answers.iter().all(|(topic, _)| topic.about != About::Source);
        let Some((source, remembered)) =
            sources::choose(db, sources, &mut table, &Roster::new(&everyone), is_named_by_folder, report).await?
        else {
            return Ok(());
        };
        table.read_as(&report.learnt.clone(), &remembered, report);
        table.note_absent_columns(&self.options.mapping, report);
        report.notes.extend(table.vendor.map(t::recognised));
        table.erased = Erased::load(db, &everyone, &remembered, self.actor.today).await?;
        table.classify_rows();
        table.refuse_empty_formulas(report);
        let known = sources.iter().find(|it| it.name == source);
        let releases_on_pay_day = self.actor.who == Who::Schedule && known.is_some_and(|it| it.releases_on_pay_day);
        report.source = known.map(|it| it.name.clone());
        let mut job = Job { import: self, source, everyone, sees_pay: self.sees_pay().await?, releases_on_pay_day };
        if self.options.made_at.is_some() {
            unseen::guard(&job, known, &table, report);
        }
        self.progress.set_message("Checking");
        match table.kind {
            _ if report.is_stopped() => {}
            Kind::People => people::import(&mut job, &mut table, report).await?,
            Kind::Pay => pay::import(&job, &mut table, report).await?,
            Kind::Leave => leave::import(&job, &mut table, report).await?,
            Kind::Rates => rates::gsa::import(&job, &mut table, report).await?,
            Kind::Absences => absences::import(&job, &mut table, report).await?,
            Kind::Documents | Kind::Policies => anyhow::bail!("files are no table"),
        }
        let erased = table.entries().filter(|(entry, _)| *entry == Entry::Erased).count();
        report.notes.extend((erased > 0).then(|| t::erased_rows_left_out(erased)));
        table.describe(job.sees_pay, report);
        Ok(())
    }

    async fn sees_pay(&self) -> anyhow::Result<bool> {
        Ok(match &self.actor.who {
            Who::Operator => true,
            Who::Person(importer) => roles::of(&self.portal.db, importer).await?.contains(&Role::Payroll),
            Who::Schedule | Who::Stranger => false,
        })
    }
}

/// Pay that is imported as people would deactivate whoever it does not list.
fn is_of_kind(kind: Kind, grid: &Grid, sources: &[Source], report: &mut Report) -> bool {
    let is_known = sources.iter().any(|source| source.kind == kind && source.headers == grid.header_keys());
    let Some(likely) = Kind::of(&grid.columns).filter(|likely| *likely != kind && *likely != Kind::People && !is_known)
    else {
        return true;
    };
    let looks_like = match likely {
        Kind::Leave => t::looks_like_leave(),
        Kind::Absences => t::looks_like_absences(),
        Kind::Rates => t::looks_like_rates(),
        _ => t::looks_like_pay(),
    };
    report
        .ask(Question::new(About::Kind, looks_like).choices([(kind.name(), t::import_all_the_same(kind.words()))]))
        .is_some()
}

impl Job<'_> {
    /// Ends the plan. Starts the transaction that applies it, unless it is a preview, is refused, or is not the plan
    /// that was agreed to.
    async fn begin(&self, report: &mut Report) -> anyhow::Result<Option<Operation<'_>>> {
        let Import { portal, actor, options, progress } = self.import;
        if let Some(fault) = sources::fault_in(&self.source, &report.learnt) {
            report.stop(fault);
        }
        report.end_plan(options.seen.as_deref());
        if report.is_refused() || report.is_dry_run {
            return Ok(None);
        }
        progress.set_message("Writing");
        portal.begin(actor).await.map(Some)
    }

    /// Gives the source this import's answers.
    async fn remember(&self, op: &Operation<'_>, table: &Table, report: &Report) -> anyhow::Result<SourceId> {
        sources::learn(op, self.import, &self.source, table, report.learnt.clone()).await
    }

    async fn commit(&self, op: Operation<'_>, table: &Table, report: &Report) -> anyhow::Result<()> {
        if report.has_changes {
            op.audit(&format!("{}.import", table.kind.name()), &table.grid.file_name).await?;
        }
        op.commit().await
    }
}
