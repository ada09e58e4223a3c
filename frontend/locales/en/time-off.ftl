home = Home
hello = Hello, { $name }
next-pay = Next pay day
days-from-now = { $days ->
    [one] In { $days } day
   *[other] In { $days } days
}
next-day-off = Next holiday
needs-you = Needs you
nothing-needs-you = Nothing needs you.
away-this-week = Away in the next seven days
time-off = Time off
book-time-off = Book time off
booked-elsewhere = Time off is booked and cancelled in the HR system.
no-balances = No leave balances have been imported.
about-amount = about { $amount }
units-free = { $unit } free
units-on = { $unit } on { $date }
balance-on = Balance { $amount } on { $date }
amount-booked = { $amount } booked after that
amount-requested = { $amount } requested, not yet approved
amount-used = { $amount } used
amount-carried-over = { $amount } carried over
amount-expiring = { $amount } due to expire
amount-expires = { $amount } due to expire on { $date }
expiry-on = Expiry date { $date }
free-is-unknown = The HR system can say what is left after your bookings
your-absences = Your time off
nothing-booked = Nothing booked
absences-unknown = Bookings have not been imported.
absence-requested = Requested
absence-cancelled = Cancelled or refused
days-off = Holidays
company-day = Company
holidays-unknown = The portal lacks the public holidays for this country or these years. HR can add them.
region-unknown = Your record names no region, so regional holidays may differ.
who-is-away = Who is away
nobody-is-away = Nobody in your team is away.
earlier = Earlier
later = Later
other-dates = Other dates
range-of-two-years = Give a day from the first one on, and at most two years after it.
team = Team
count-reports = { $count ->
    [one] { $count } report
   *[other] { $count } reports
}
no-reports = Nobody reports to you.
count-years = { $count ->
    [one] { $count } year
   *[other] { $count } years
}
count-months = { $count ->
    [one] { $count } month
   *[other] { $count } months
}
anniversary-on = Anniversary { $date }
next-absence = Next away
away-until = Away until { $date }
org-chart = Org chart
direct-reports = Direct reports
reports-to = Reports to { $manager }
nobody-has-that-name = Nobody has exactly that name. Search for a part of it.
time-off-hint = Which balances managers see, and the company's own days off
holiday-types-hint = Managers see their reports' balances only for the types that you mark as holiday.
managers-see-it = Holiday: their manager sees the balance
only-owner-sees-it = Only its owner sees the balance
mark-as-holiday = Mark as holiday
hide-from-managers = Hide from managers
place-is-unknown = The portal knows no public holidays of its own for { $place } (people: { $count }). Add them below, or correct the Region column.
company-days = The company's own days
company-days-hint = Public holidays come with the portal. Add your own days off, or make a public holiday a working day.
day-kind = It is
day-kind-company = A company day off
day-kind-public = A public holiday
day-kind-working = A working day
only-in-country = Only in this country
only-in-region = Only in this region of it
add-day = Add this day
not-a-region = “{ $text }” is no region of that country that the portal knows. Use a code such as BY, SCT or CA.
name-the-day = Give the day a name of up to { $length } characters.
too-many-company-days = There may be { $count } such days. Remove some first.
absences = Absences
region = Region, for public holidays
field-region = region
leave-used = Used
leave-booked = Booked
leave-carried-over = Carried over
leave-expiring = Amount that expires
leave-expires-on = Expiry date
meaning-length = Days or hours
meaning-approval = Approval status
looks-like-absences = This looks like a list of absences.
may-hold-last-days = It holds dates.
may-hold-statuses = It may say which absences are approved.
figures-left-out = Some figures beside the balances could not be read and are left out, the first in row { $row } of { $column }.
ask-bookings = Have future bookings already been taken off the leave balances?
bookings-example = Someone has 20 days, and has booked 5 for next month. What does your export of balances show?
bookings-not-deducted = 20: only days that are past have been taken off
bookings-deducted = 15: bookings have been taken off too
ask-holiday = Is { $name } holiday? You can also say so later.
ask-balance = Which balance does { $name } draw on?
draws-on-no-balance = None
ask-absence-status = What does the status { $word } mean?
not-a-length = { $amount } is too much for an absence.
absence-ends-early = It ends before it starts.
absence-too-long = It lasts more than five years. Check its dates.
absences-imported = Absences: { $count } from { $first } to { $last }, of which new or changed: { $changed }
absences-removed = Removed, since they were moved or cancelled: { $count }
ask-missing-absences = { $count ->
    [one] One absence from an earlier file is not in this one. Why?
   *[other] { $count } absences from an earlier file are not in this one. Why?
}
they-were-cancelled = Cancelled: remove them
absences-are-partial = This file has only some: keep them
corrections-unplaced = { $count ->
    [one] One negative row corrects no absence in this file, and only cancels a stored one of the same days.
   *[other] { $count } negative rows correct no absence in this file, and only cancel stored ones of the same days.
}
