documents = Documents
document = Document
tax-form = Tax form
no-documents-yet = No documents yet. Payslips, tax forms and letters appear here.
several-payslips = Download several payslips
payslips-in-one-file = Payslips in one file
latest-payslips = The latest { $count }
all-of-year = All of { $year }
too-many-payslips = These payslips are too large for one file. Download them one by one.

ask-for-letter = Ask for an employment letter
what-it-is-for = What is it for?
purpose-example = Renting a flat
include-salary = Include my salary, which payroll fills in
review-letter = Review letter
say-what-for = Say what the letter is for.
salary-for-letter = Gross salary, as the letter should print it
salary-example = USD 60,000 a year
type-the-salary = Type the salary to approve this letter.
letter-lacks-approver = Nobody else has the role that approves this letter. It waits until somebody is given it.
letter-reference = Approved and issued electronically. Reference { $id }.

left-the-company = Left the company? Get your documents
your-documents = Your documents
leavers-hint = If you have left, we can send a link to the personal email on your record.
send-me-a-link = Send me a link
leaver-link-sent = If that address is on a leaver's record, a link is on its way. If none comes, ask { $contact }.
ask-for-leaver-link = If you have left, ask { $contact } for a link to your documents.
leaver-link-is-dead = That link has been used, or has expired.
link-works-once = This link works once, and opens your documents in this browser for an hour.
open-my-documents = Open my documents
ask-if-missing = If something is missing, ask { $contact }.
leaver-link-subject = Your link to your documents from { $company }
leaver-link-advice = It works once, within { $minutes } minutes. If you did not ask for it, you need do nothing.

# The names in square brackets are blanks, and stay as they are in every language.
letter-template =
    To whom it may concern
    We confirm that [name] is employed by [employer].
    Their job title is [job_title].
    Their employment began on [start_date].
    Their gross salary is [salary].
    This letter is issued at their request, for this purpose: [purpose]
