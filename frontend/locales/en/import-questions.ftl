# What an import asks, with its evidence and its answers.
count-questions = { $count ->
    [one] { $count } question is open
   *[other] { $count } questions are open
}
answer-yes = Yes
answer-no = No
ask-about-each = Ask me about each one
ask-problems = What should happen to the rows with problems?
import-nothing = Import nothing until they are corrected
import-the-rest = Leave them out, and import the rest
looks-like-pay = This looks like pay. Is it the right file?
looks-like-leave = This looks like leave balances. Is it the right file?
looks-like-rates = This looks like travel rates. Is it the right file?
import-all-the-same = Yes, import it as “{ $kind }” all the same
ask-sheet = Which sheet is meant?
sheet-with-rows = { $name } ({ $count ->
    [one] { $count } row
   *[other] { $count } rows
})
ask-source = Which source is this file from?
new-source = New: { $name }
name-of-new-source = Or name a new source
fits-several-sources = It fits { $sources }.
source-paid-none-of-them = It has the columns of { $source }, which has listed none of these people before.
source-links-other = It has the columns of { $source }, where number { $number } is { $name }. Here it may be { $other }.
source-of-other-kind = The source { $source } is for “{ $kind }”. Choose another name.
ask-field = Which column is “{ $field }”?
header-row-has = Row { $row } has { $columns }.
column-missing = No column is “{ $field }”.
ask-column = What is the column { $column }?
ask-line = What is the line { $line }?
two-columns = Both { $one } and { $other } could be “{ $meaning }”, and only one can. What is the second?
holds-names = It holds the names of people in the portal.
holds-ids = It holds the IDs of people in the portal.
holds-addresses = It holds email addresses, by which people sign in.
holds-dates = It holds a date that many rows share.
holds-months = It holds months.
holds-line-amounts = Each person has several rows, and this column has a number in them.
ask-continuation = Do rows without a name belong to the person above?
rows-name-nobody = Rows { $rows } name nobody.
ask-summaries = Do the rows under { $heading } only add up earlier ones?
leave-them-out = Yes, leave them out
they-are-payslips = No, they are payslips
ask-date-order = Which comes first in this file's dates?
ask-decimal-mark = Which is this file's decimal mark?
decimal-point = A point, as in 1,234.56
decimal-comma = A comma, as in 1.234,56
mixed-spellings = { $column } mixes two spellings: { $one } in row { $row } and { $other } in row { $other_row }.
two-readings = Row { $row }, { $column }: { $cell } can be read two ways, and nothing in the file says which.
ask-unit = What unit are these balances in?
largest-balance = The file does not say. Its largest balance is { $balance }.
in-days = Days
in-hours = Hours
ask-currency = Which currency is this pay in?
file-has-amount = The file has amounts such as { $cell }.
record-has-no-currency = The record of { $name } gives no currency or country.
record-has-currency = The record of { $name } gives { $currency }.
ask-pay-date = The file gives no pay date. When is this paid?
at-period-end = On the last day of each period, such as { $date }
ask-far-date = The pay date { $date } is more than a year ahead. Is it right?
digits-swapped = No, { $date } is meant
date-is-right = Yes, it is right
ask-employer = Which employer pays this?
ask-pay-days = On which days does it pay?
ask-run-kind = What kind of pay is this?
is-regular-pay = Regular pay
is-extra-payment = An extra payment
is-opening-totals = Totals for the year so far
others-add-up-to-it = The other amounts add up to it.
adds-to-net = It adds to the net pay.
taken-from-net = It is taken from the net pay.
no-part-of-net = The net pay adds up without it.
equals-column = The net pay adds up without it, and it is equal to { $column }.
is-made-of = The net pay adds up without it, and it is made up of { $columns }.
gross-beside-earnings = It adds to the net pay beside other earnings, so it is not the whole gross.
in-gross-and-not-in-net = It counts in the gross, and is not paid out.
gross-is-not-the-earnings = It is not the sum of the earnings, although those add up to the net pay.
no-sum-gives-net = No sum of the file's amounts gives its net pay, so the arithmetic cannot tell.
is-part-of-gross = It is a part of the gross. The file has no net pay to check that against.
no-net-to-check = The file has no net pay to check it against.
answer-does-not-add-up = With { $name } as “{ $meaning }”, the payslips do not add up. { $evidence }
ask-signs = Most taxes and deductions are negative, and no net pay shows what that means. Do they reduce pay?
they-reduce-pay = Yes, they reduce pay
they-are-refunds = No, they are refunds
ask-rounding = Some payslips miss their totals by a cent or two. Is that rounding?
rounding-example = For { $name }, { $fault }
show-as-rounding = Yes, show the difference as a line called Rounding
refuse-those-payslips = No, those payslips are wrong
ask-overlap = Some of these people have pay on { $date } already. Does this file correct it, or add to it?
overlap-evidence = Run { $run } pays { $count } of them, net { $before }. This file pays them { $now }.
run-in-other-currency = Run { $run } pays { $employee } in { $currency }, and this file would in { $other }. Check its currency.
it-corrects-run = It corrects run { $run }. People who are not in it keep their payslips
it-is-an-extra-payment = It is an extra payment
it-is-regular-beside = It is regular pay, without that extra payment
ask-numbering = Whose numbers does this file use?
number-is-either = { $number } is the employee ID of { $one }, and the payroll number of { $other }.
payroll-numbers = The payroll provider's own numbers
employee-ids = The portal's employee IDs
ask-names = These people were found by their names. Are the matches right?
all-are-right = Yes, remember them
name-taken-to-be = { $name } is taken to be { $person }.
id-with-facts = { $id } ({ $facts })
ask-person = Who is { $name }?
number-was = that number has been { $name } until now.
unknown-number = nobody has the payroll number { $number }.
name-has-two-numbers = two numbers have the name { $name }, which only one person in the portal has.
ask-leaver-column = The column { $column } may say who has left. What is it?
column-holds = It holds { $values }.
ask-status = What does { $word } under { $column } mean?
ask-star = What does a star beside a name mean?
they-work-here = They work here
they-have-left = They have left
ask-past-last-days = These people are listed as active, but their leaving date has passed. Which is right?
ask-past-last-day = Listed as active, but past their leaving date: { $person }. Which is right?
ask-returner = { $person } has left, and is in this file. Are they back?
stays-inactive = No, they stay inactive
is-back = Yes, let them sign in again
ask-missing = { $count ->
    [one] { $count } person in the portal is
   *[other] { $count } people in the portal are
} not in this file. Why?
file-is-partial = The file is only part of the staff, so they stay as they are
ask-many-leavers = This would deactivate { $count } of { $active } active people, now or within a month. Have they really left?
some-are-missing = { $count ->
    [one] { $count } of them is
   *[other] { $count } of them are
} only missing from the file.
they-really-have-left = Yes, deactivate them
ask-last-admin = This would leave the portal without an admin: { $names }. Go ahead?
last-admin-consequence = Nobody could import people until IT has named a new admin.
go-ahead = Yes, go ahead
ask-reused-id = The ID { $id } has a new name and address. Whoever has it sees its pay and requests. Is it the same person?
in-the-portal = In the portal: { $person }
in-the-file = In the file: { $person }
is-same-person = Yes, it is the same person
is-another-person = No, leave this row out. A new person needs a new ID
