# An import's report. A fault follows its place, as in `Row 4, Email: it is empty.`
at-row = Row { $row }: { $fault }
at-cell = Row { $row }, { $column }: { $fault }
list-and-more = { $list } and { $count } more
count-problems = { $count ->
    [one] { $count } problem
   *[other] { $count } problems
}
count-payslips = { $count ->
    [one] { $count } payslip
   *[other] { $count } payslips
}
nothing-imported = Nothing was imported.
all-here-already = Nothing changed: all of this is here already.
was-a-preview = This was a preview: nothing was changed.
imported = Imported.
left-out = Anything with a problem was left out ({ $problems }).
file-is-empty = The file is empty.
too-large-file = The file is too large: it has more than { $limit }. Export less at a time, or fewer columns.
limit-rows = { $count } rows
limit-cells = { $count } cells
limit-text = { $count } MB of text
limit-payslips = { $count } payslips
limit-pay-lines = { $count } lines of pay
limit-pay-names = { $count } different people and names of lines
limit-pay-dates = { $count } pay dates
not-a-country = { $cell } is not a country. Use its two-letter code.
not-a-currency = { $cell } is not a currency code.
cell-too-many-decimals = { $cell } has more decimals than { $currency } does.
cell-too-large = { $cell } is too large.
too-many-characters = it is longer than { $most } characters.
id-shortened = a spreadsheet has shortened this ID to { $cell }. Export the file again, with that column as text.
number-shortened = a spreadsheet has shortened this number to { $cell }. Export the file again, with all of its digits.
wrong-date-order = { $cell } is not a date in the order given.
not-a-date = { $cell } is not a date.
wrong-decimal-mark = { $cell } has another decimal mark than the one given.
not-a-number = { $cell } is not a number.
formula-error = it holds the spreadsheet error { $error }.
cell-is-empty = it is empty.
balances-imported = Balances: { $count }, of which new or changed: { $changed }
other-balances = The others are here already, or older than the balances held.
no-rows = The file has no rows under its header.
balances-dated-today = Balances without an As Of date are dated today.
too-far-ahead = { $date } is more than a year ahead.
two-balances = { $employee } has two balances of { $kind }.
one-fiscal-year = The file must be for one fiscal year, shown by an Effective Date column or a header such as "FY27 Lodging Rate".
destinations-valid = Destinations: { $count }, valid from { $from } to { $to }
not-month-and-day = { $cell } is not a month and day.
not-a-state = { $cell } is no continental state.
season-incomplete = a season needs both its beginning and its end.
cell-not-positive = it must be more than zero.
seasons-overlap = { $place } has another rate for some of these days.
no-destinations = The file has no destinations.
id-lost-zeros = nobody has the ID { $id }, but { $near } exists. A spreadsheet may have changed its leading zeros.
unknown-id = nobody has the ID { $id }.
row-names-other = { $id } is { $name }, but the row says { $cell }, who is { $other }.
unknown-person = nobody in the portal is { $cell }.
several-people = { $cell } could be { $people }.
too-wide = The file is too wide: row { $row } passes { $most } columns.
cells-out-of-order = The workbook is damaged: the cells of row { $row } are out of order.
unknown-encoding = This is not text in a known encoding. Save it as XLSX, or as CSV in UTF-8.
row-too-long = Row { $row } is longer than 1 MB, or opens a quotation mark that is never closed.
quote-not-closed = Row { $row } opens a quotation mark that is never closed.
mapping-names-absent = The mapping names { $columns }, which this file does not have.
recognised = Recognised: { $vendor }.
unknown-meaning = The mapping gives { $column } the meaning { $meaning }. Use one of: { $choices }.
row-shifted = it has more cells than the header. Put quotes round a value that holds the separator.
too-many-sheets = The workbook has more than { $most } sheets. Save the one to import as CSV.
no-such-sheet = The workbook has no such sheet. It has { $sheets }.
workbook-too-large = The workbook unpacks to more than { $most } MB. Save it as CSV, or split it.
workbook-texts-too-large = The workbook has more than { $most } MB of texts and styles. Save it as CSV, or split it.
workbook-cell-too-large = The workbook has a cell or a part of more than { $most } MB.
nothing-imported-for = Nothing was imported: { $problems }.
not-imported = Not imported
portal-keeps-changing = Other changes to the portal kept coming in between. Try again.
is-a-web-page = This is a web page, whatever its name says. Open it in a spreadsheet program, and save it as XLSX.
is-a-pdf = This is a PDF. Export the same report as CSV or XLSX.
locked-workbook = This workbook is damaged or has a password. Save it as XLSX or CSV, without a password.
unreadable-workbook = This is not a readable workbook: { $cause }. Save it as XLSX or CSV.
formulas-without-values = The workbook has formulas with no stored values, as in row { $row } under { $column }. Open it in a spreadsheet program, save it, and import it again.
people-are-columns = The file has a column for each person, so it is read on its side. Row numbers here count its columns.
column-is-refused = { $column } holds government ids or bank numbers, which the portal does not keep.
row-names-stranger = { $id } is { $name }, but the row says { $cell }. If that is the same person, leave the name column out.
no-standard-rate = That year has no standard rate yet. Ask IT to add it to the settings of { $scheme }.
no-tier = there is no tier of { $amount }. Ask IT to add its meals to the settings of { $scheme }.
claims-now-priced = { $count ->
    [one] One claim that was waiting for a rate now has its amount.
   *[other] { $count } claims that were waiting for a rate now have their amounts.
}
not-the-ecbs-date = { $cell } is not a date as the ECB writes it, such as 2026-11-23. Import the file as it was downloaded.
not-a-rate = { $cell } is not a rate.
exchange-rates-between = Exchange rates from { $first } to { $last }
table-lacks-columns = The table needs columns for the country, the place, the daily rate and lodging, and for both ends of a season or neither.
ask-year-of-table = Which year is this table for?
ask-month-of-table = When was this table published?
published-on = Published on
