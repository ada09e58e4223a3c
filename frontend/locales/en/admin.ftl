import = Import
holds-people = People
holds-leave = Leave
holds-rates = Rates
option-dates = Dates
option-decimals = Decimals
day-first = Day first
month-first = Month first
option-pay-date = Pay date
option-currency = Currency

pay-runs = Pay runs
no-pay-imported = No pay has been imported.
run-number = Run { $run }
run-released = Released
run-superseded = Superseded
run-off-cycle = off-cycle
run-opening = opening balances
run-totals = { $count ->
    [one] { $count } payslip
   *[other] { $count } payslips
}, net { $net }
run-without-payslips = no payslips
run-from = from { $source }
run-corrects = corrects run { $run }
run-blocked = blocked by unmapped { $columns }
release = Release
withdraw-run = Withdraw run { $run }
done-with-claims = Done, with claims to check
run-names-other-claim = A line for { $employee } names { $claim }, which is no claim of theirs.
run-overlaps-batch = Batch { $batch } also holds { $count } of the claims that this run pays. If its file went to the bank, they are paid twice.
profile-changes = Profile changes
download-changes = Download the approved changes that the HR system does not hold yet
import-hint = Bring an export as it is. Nothing changes until you have seen what it will do.
drop-a-file = Drop a file here, or choose one
what-it-holds = This file holds
choose = Choose…
done = Done
problems = Problems
notes = Notes
questions = Questions
proposed = Proposed
needs-answer = Needs an answer
first-rows = The first rows, and what each column is
cell-hidden = hidden
what-lines-are = What each line is
what-will-change = What this will do
what-was-done = What was done
as-owner-sees-it = One payslip, as { $name } will see it
about-this-export = About this export
source-hint = A source is an export that comes again. It keeps your answers for its next file.
plan-has-changed = Nothing was imported, because the portal changed after this was shown. Check it again.
answer-to-go-on = Answer the marked questions to go on.
mend-to-go-on = See the problems at the top. Change a choice, or cancel and bring a corrected file.
takes-proposals = Going on accepts { $count ->
    [one] the proposed answer
   *[other] the { $count } proposed answers
}.
releasing-shows-pay = Releasing shows everyone their payslip.
nothing-changed-yet = Nothing has changed yet.
import-as-draft = Import as draft
release-now = Release now
release-on-pay-day = Release on pay day
keep-as-draft = Keep as a draft
upload-is-gone = That file is no longer kept. Drop it again.
pay-needs-payroll-role = This looks like pay, which only someone with the payroll role can import.
kind-needs-admin-role = This looks like “{ $kind }”, which only an admin can import.
run-scheduled = On pay day
run-is-shown = Run { $run } is released: { $count ->
    [one] { $count } payslip is
   *[other] { $count } payslips are
} visible.
run-will-be-shown = Run { $run } will be released on { $date }. Nobody sees it before then.
run-is-hidden = Nobody sees the payslips of run { $run }.
run-has-changed = Nothing was done, because run { $run } has changed meanwhile. Its status is now “{ $status }”.
releasing = { $count ->
    [one] { $count } payslip becomes
   *[other] { $count } payslips become
} visible, and the claims that this run names count as paid.
takes-place-of = It takes the place of run { $run }.
withdrawing-run = { $count ->
    [one] { $count } payslip is
   *[other] { $count } payslips are
} hidden again. Claims that this run has paid stay paid.
withdrawing-draft = Nobody has seen this draft. It is set aside, and can still be released later.
withdrawing-correction = This run corrects run { $run }. Going back shows that version again. Hiding leaves { $count ->
    [one] { $count } person
   *[other] { $count } people
} without a payslip.
hide-all-payslips = Hide all payslips
go-back-to-run = Go back to run { $run }
twin-is-live = Run { $run } holds the same pay under { $date }. If only one date is right, withdraw that run first.
both-were-paid = Both were paid: release
run-has-twin = Run { $run } holds the same pay under { $date }. Withdraw that run first.
run-was-replaced = A later run has taken the place of run { $run }. To go back to it, withdraw that one first.
run-has-unmapped-money = Run { $run } cannot be released: nobody has said what the money in { $columns } is. Import its file again.
newer-runs = Newer runs
older-runs = Older runs
sources = Sources
source-label = Source
sheet = Sheet
kind-of-pay = Kind of pay
employer = Employer
pay-days = Pay days
pay-days-hint = Such as “25”, “15, last” or “every 14 days from 2027-01-08”
no-sources = Each export that you import is kept here with your answers, so that its next file asks nothing.
what-it-remembers = What it remembers
remembers-nothing = Its files have needed no answers.
forgetting-hint = Tick an answer and save to forget it. The next file asks again.
remembered = { $subject } → { $answer }
remembered-last-day = { $employee } works here, despite the leaving date { $date }
remembered-period-end = Pay is dated on the last day of its period
remembered-summaries = Are summaries left out?
remembered-signs = Do negative taxes and deductions reduce pay?
remembered-rounding = Is a cent or two shown as rounding?
removing-source = Its answers and employee numbers are forgotten, and its next file is asked about afresh. What it imported stays, apart from absences.
no-such-source = There is no source { $name }.
source-has-changed = Nothing was saved, because this source has changed meanwhile. Open it again.
source-name-taken = Another source is called { $name }.
source-name-unfit = A name needs between 1 and { $most } characters.
not-pay-days = { $text } is not a pay calendar. Write it like “25”, “15, last” or “every 14 days from 2027-01-08”.
remove-source = Remove this source
your-wording = Your wording
payslip-lines = Payslip lines
payslip-lines-hint = Tell employees what a line means, or say that the provider has renamed it.
name-on-payslip = Name on the payslip
earlier-name = Earlier name, if it was renamed
what-employees-read = Explanation for employees
was-called = Was called { $name }
remove-note = Remove note
name-the-line = Give the line's name, as the payslip has it.
text-too-long = This can have up to { $count } characters.
too-many-line-notes = There can be notes on up to { $count } lines. Remove one first.
language-name = English
letter-page-hint = The text of the letter that employees can ask for.
letter-language-hint = Each person gets it in the language on their record, or else in English.
letter-text = Text
letter-hint = Each line is a paragraph. A line whose blank has no value is left out, so give the salary a line of its own. Save it empty to go back to the standard text.
letter-is-saved = Saved. Letters that are already submitted keep their text.
letter-has-changed = Someone else has changed this text since you opened it. Save again to replace theirs with yours.
unknown-blank = { $blank } is not one of the blanks below.
template-lacks-salary = The text needs a line with [salary], for those who ask for it.
formats-hint = People, pay, leave, absences or rates as CSV, Excel or ODS; documents and policies as PDF, Word or ZIP
