ask-older = This file is older than the one imported on { $date }. Importing it would put older facts in place of newer ones.
import-older = Import it all the same
ask-cut-short = This file may have been cut short. If so, discard it and have it sent again.
has-fewer-people = People in it: { $count }. Usually: { $usual }.
breaks-off = It ends in the middle of a line, unlike the file before.
file-is-whole = The file is whole
first-file-needs-person = A person checks the first file of each source.
column-needs-payroll = The column { $column } may hold pay. Leave it out, or ask someone who has both the admin and the payroll role to import this file.
erased-rows-left-out = { $count ->
    [one] One row is about a person who has been erased, and is left out.
   *[other] { $count } rows are about people who have been erased, and are left out.
}
news-still-waiting = Reminder: { $about } still waits for your decision
news-file-waits = { $company }: a file has arrived that needs you
news-draft-waits = { $company }: a pay run is ready to be released
news-overdue = { $company }: a file that is due has not come
portal-status = Status
open-file = Open
upload-it = Upload it
see-who = See who
discard-file = Discard
discarding-file = The file is deleted, and nothing more of it is imported.
file-is-gone = That file is no longer waiting. Reload the page to see what is.
file-of-source = { $file } from { $source }
file-asks = { $file } needs an answer.
file-is-faulty = { $file } has a problem.
file-held-back = { $file } is imported, apart from changed addresses or payroll numbers.
waiting-file-advice = Nothing of it has been imported. It is kept for 30 days.
held-back-advice = Those decide who sees pay, so an admin confirms them. For people who have pay, it takes the payroll role too.
overdue-advice = If this export has ended, say so under Sources.
failing-advice = The portal keeps trying. IT looks after addresses, passwords and the inbox.
undelivered-advice = The portal keeps trying for three days. IT looks after the mail server.
feed-fails = Nothing comes from { $name }: { $fault }
fault-unreachable = its server cannot be reached.
fault-timed-out = its server took too long.
fault-refused = its server refuses the portal's password or token.
fault-throttled = its server is busy, and asks the portal to wait.
fault-failed = its server answers with an error.
fault-too-large = it is larger than the portal reads.
fault-no-rows = the answer is no CSV, workbook or JSON list.
fault-loops = its pages repeat without end.
fault-incomplete = the report came incomplete.
fault-other-site = its server points to another address, which gets no credentials.
fault-unreadable = the portal may not read or delete it.
pay-is-missing = { $source }: pay for { $month } is missing. It was due on { $date }.
source-is-stale = { $source } is { $days } days old.
draft-waits = The pay run of { $date } waits to be released.
drafts-wait = { $count } pay runs wait to be released.
people-locked-out = { $count ->
    [one] One person cannot sign in.
   *[other] { $count } people cannot sign in.
}
requests-without-approver = { $count ->
    [one] One request has no approver.
   *[other] { $count } requests have no approver.
}
messages-undelivered = { $count ->
    [one] One notification has not been delivered.
   *[other] { $count } notifications have not been delivered.
}
rates-will-end = { $category } ({ $scheme }): the rates end on { $date }.
rates-have-ended = { $category } ({ $scheme }): the rates ended on { $date }.
setting-up = Setting up
set-up-people = Import your people from the HR system
set-up-roles = Give roles. The first payroll role comes from IT
set-up-pay = Have payroll import a pay file
set-up-leave = Import leave balances
set-up-handbook = Upload the handbook
set-up-contacts = Say whom to ask
set-up-sign-in = IT: connect company sign-in
set-up-mail = IT: connect mail
set-up-feeds = IT: have exports arrive by themselves
last-file-on = last file { $date }
next-due-on = next due { $date }
due-every-days = Days until a file is overdue
due-every-days-hint = If empty: the next pay day for pay, and else 35. 0 means never.
not-a-count-of-days = Give a whole number of days, from 0 to { $most }.
releases-by-itself = When a file of this source arrives by itself and raises no question, release it on pay day
kind-is-fixed = A file that came by itself can be imported only as the kind that its source has.
