travel-and-expenses = Travel and expenses
owed = Claimed and not yet paid
owed-partly-approved = Claimed and not yet paid, of which { $approved } is approved
no-travel = No trips or claims yet. Start one below, or just ask.
new-claim = New claim
what-for = What is it for?
start-claim = Start claim
new-trip = New trip
save-trip = Save trip
what-can-i-spend = What can I spend?
estimate = Estimate
destination = Destination
purpose = Purpose
leaving = Leaving
returning = Returning
left = Left
back = Back
estimated-cost = Estimated cost
estimated-cost-in = Estimated cost in { $currency }
claim-expenses = Claim expenses

scheme-gsa = US GSA per diem
scheme-german = German domestic per diem
standard-rate = Standard rate
for-meals = For meals and incidentals
for-lodging = At most for lodging, before tax
day = Day
source = Source: { $sources }
request-this-trip = Request this trip
every-day = Every day
day-trip = Day trip
first-day = First day
full-day = Full day
last-day = Last day
day-too-short = No allowance for { $hours } hours or less
day-counted-with-other = Counted with the other day
breakfast = Breakfast
lunch = Lunch
dinner = Dinner
breakfast-in-sentence = breakfast
lunch-in-sentence = lunch
dinner-in-sentence = dinner
less-meal = less { $meal } { $amount }
employer-meal-kept = employer { $meal } not deducted
conference-meal-kept = conference { $meal } not deducted
hotel-meal-kept = hotel { $meal } not deducted
carrier-meal-kept = carrier { $meal } not deducted
but-at-least = but at least { $amount }
distance-at-rate = { $distance } { $unit } × { $rate }
times = { $one } × { $other }
divided = { $one } ÷ { $other }
left-and-back = Left { $left }, back { $back } · { $days }
as-charged = { $amount } as charged

category-airfare = Airfare
category-lodging = Lodging
category-meals = Meals
category-ground = Ground
category-mileage = Mileage
category-per-diem = Per diem
category-other = Other
edit-lines = Edit lines
title = Title
take-off-trip = Take this claim off the trip { $trip }
line-number = Line { $line }
remove-line = Remove line { $line }
note = Note
description = Description
date = Date
category = Category
amount = Amount
distance = Distance
distance-in = Distance in { $unit }
journey = Journey
add-expense = Add an expense
add-mileage = Add mileage
add-per-diem = Add per diem
meals-come-later = Once it is saved, you can say which meals were provided.
provided-meals = Meals that were provided
from-employer = Employer
from-conference = Event
from-hotel = Hotel
from-carrier = Carrier
another-currency = Another currency
currency-code = Currency code
charged-in = Charged in { $currency }
rate-per-unit = Or { $currency } per unit
units-per = Or units per { $currency }
save-claim = Save claim
receipts = Receipts
receipt-is-for = The receipt is for

flag-over-limit = Line { $line } is over the { $limit } limit for { $category }.
flag-converted-allowance = Line { $line } is an allowance in another currency, converted at the claimant's own figure.
flag-meal-with-per-diem = Line { $line } is a meal on a day with a per diem.
flag-in-future = Line { $line } is dated in the future.
flag-late = Line { $line } is claimed more than { $days } days late.
flag-repeats-claim = Line { $line } may repeat a line of { $claim }.
flag-repeats-line = Line { $line } may repeat line { $other }.
flag-over-lodging-cap = Lodging of { $spent } is over the { $cap } cap for these nights, which is before tax.
lines-need-receipts = { $count ->
    [one] Line { $lines } needs a receipt
   *[other] Lines { $lines } need receipts
}
flag-needs-receipts = { $need }.
flag-shared-receipt = One of its receipts is also attached to { $claim }.
flag-trip-not-approved = Its trip, { $trip }, is not approved.
flag-payslip-taken-back = A payslip named it, but that pay was taken back. Check whether the money was sent.
flag-payslip-pays-unapproved = A payslip pays it, though it is not approved.
flag-payslip-pays-early = A payslip names it already, so no batch will pay it.
flag-payslip-in-other-currency = A payslip pays it in another currency.
flag-payslip-pays-less = Payslips pay less for it than was claimed.
flag-payslip-pays-more = Payslips pay more for it than was claimed.

ready-to-export = Approved and ready to export, in { $claims }
nothing-to-export = No approved claim is waiting to be exported.
create-batch = Create batch
batch-number = Batch { $number }
total-in-claims = { $total } in { $claims }
paid-by-payslip = Less { $totals }, paid by payslip and left out of the file
download-csv = Download CSV
paid-on = Paid { $date }
mark-paid = Mark paid
marking-paid = This tells each claimant that their money is on its way. It cannot be undone.
mark-batch-paid = Batch { $number } is paid
scheme-state = US foreign per diem
scheme-german-abroad = German foreign per diem
scheme-hmrc = HMRC scale rates
mileage-irs = US mileage
mileage-hmrc = UK mileage
mileage-german = German mileage, car
mileage-german-motorcycle = German mileage, motorcycle
mileage-rate = Rate
usual-rate = The usual one
actual-costs = Actual costs
no-allowance-applies = No allowance applies to this journey. Claim what you spend, with receipts.
up-to-each-line = Up to { $amount } for each line
domestic-rate = Domestic rate
general-rate-of = { $country }, general rate
stand-in-rate-of = Not listed, so the rate of { $country }
rate-for-other-countries = The rate for unlisted countries
in-flight-rate-of = In flight, at the rate of { $country }
day-by-hours = { $hours ->
    [one] { $hours } hour away
   *[other] { $hours } hours away
}
day-by-hours-past-evening = { $hours ->
    [one] { $hours } hour away, past 20:00
   *[other] { $hours } hours away, past 20:00
}
day-all-meals-provided = All meals were provided
at-reference-rate = { $amount }, ECB rate of { $date }
awaits-rate = Finance has been asked for the rate
no-rate-yet = No rate yet
country-if-abroad = Country, if abroad
no-overnight-stay = Past midnight, with no overnight stay
more-stops = More stops, or a later arrival
stop-number = Stop { $number }
stop-place = Place
stop-country = Its country
arrival = Arrival
change-journey = Meals and stops
claim-this = Claim this
amount-in = Amount in { $currency }
conversion-hint = What was charged is what is paid. With only a currency, the ECB's rate of the day applies, if finance has imported it.
vat-and-more = VAT, cost centre and attendees
vat-part = VAT, part { $number }
vat-rate = VAT %
vat-gross = On this part
vat-printed = VAT as printed
vat-hint = The rate is enough if it holds for the whole amount. A part includes its VAT.
expense-cost-center = Cost centre
attendees = Attendees
includes-vat = VAT { $amount }
on-cost-center = Cost centre { $name }
with-attendees = With { $names }
reduced-from = Reduced from { $amount }: { $reason }
for-trip = For the trip { $id }
copy-to-new-claim = Copy to a new claim
add-receipt = Add a photo or PDF
receipts-for-no-line = Receipts that are for no line
named-receipt-is-for = { $name } is for
flag-needs-more-receipts = { $need }. { $attached ->
    [one] One receipt is for no line.
   *[other] { $attached } receipts are for no line.
}
flag-awaits-rate = Line { $line } has no amount until finance enters its rate.
flag-other-countrys-scheme = Line { $line } uses another country's rates.
flag-above-reference = Line { $line } is converted { $percent }% above the ECB's rate.
flag-below-reference = Line { $line } is converted { $percent }% below the ECB's rate.
flag-rates-disagree = The exchange rate of line { $line } is more than 5% from that of line { $other }.
creating-batch = This puts { $totals } into { $batches ->
    [one] a batch for payment.
   *[other] { $batches } batches for payment, by employer and currency.
}
create-this-batch = { $batches ->
    [one] Create this batch
   *[other] Create these batches
}
see-claims = See claims
set-cut-off = Set a cut-off
only-approved-by = Only claims approved by
approved-by-day = Approved by { $date }
apply-cut-off = Apply
for-the-books = For the books
next-batch = Next batch
