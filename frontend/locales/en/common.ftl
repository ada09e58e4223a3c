language-tag = {"en"}
number-example = 1,234.5
amount-with-symbol = { $symbol }{ $digits }
amount-with-code = { $code }{"\u00a0"}{ $digits }
month-names = Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec
weekday-names = Mon Tue Wed Thu Fri Sat Sun
date-with-year = { $day } { $month } { $year }
date-without-year = { $day } { $month }
date-with-weekday = { $weekday } { $day } { $month }

previous = Previous
next = Next
see-all = See all
show-less = Show less
save = Save
edit = Edit
remove = Remove
remove-named = Remove { $name }
download = Download
optional = Optional
none = None
no = No
and-more = And { $count } more.
cannot-be-undone = This cannot be undone.
quoted = “{ $text }”
count-days = { $count ->
    [one] { $count } day
   *[other] { $count } days
}
count-claims = { $count ->
    [one] { $count } claim
   *[other] { $count } claims
}

my-info = My info
pay = Pay
travel = Travel
approvals = Approvals
directory = Directory
repayments = Repayments
request = Request
apps = Apps
role-admin = Admin
role-finance = Finance
role-payroll = Payroll
