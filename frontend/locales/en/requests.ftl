kind-trip = Trip
kind-claim = Claim
kind-profile-change = Profile change
status-draft = Draft
status-submitted = Submitted
status-returned = Returned
status-approved = Approved
status-rejected = Rejected
status-withdrawn = Withdrawn
status-exported = Being paid
status-paid = Paid
holder-nobody = Admin (needs an approver)
with-since = With { $holder } since { $date }

timeline = Timeline
event-drafted = Drafted
event-approved = Approved by { $person }
event-returned = Returned by { $person }
event-rejected = Rejected by { $person }
in-place-of = { $person } for { $other }
event-moved = Moved to { $holder }
event-batched = Sent for payment in batch { $batch }

flags = Flags
reason = Reason:
before = Before
after = After
submit-for-approval = Submit for approval
discard = Discard
withdraw = Withdraw
discard-request = Discard { $id }
withdraw-request = Withdraw { $id }
discarding-deletes-receipts = This cannot be undone, and deletes its receipts.

comment = Comment
comment-on = Comment on { $id }
approve = Approve
send-back = Return
reject = Reject
requests-waiting = { $count ->
    [one] { $count } request waiting
   *[other] { $count } requests waiting
}
many-requests-waiting = { $count } or more requests waiting
nothing-waiting = Nothing is waiting for you.
since = since { $date }
needs-approver = Needs an approver
open-request = Open { $id }
you-are-involved = You are involved in this one. Grant the role to someone else, who can then decide it.
you-approved = You approved { $id } from { $requester }.
you-returned = You returned { $id } from { $requester }.
you-rejected = You rejected { $id } from { $requester }.
stands-in = { $name } stands in for you from { $from } to { $to }.
end-this = End this
name-a-stand-in = Name a stand-in
their-email-or-id = Their email or employee ID
from = From
to = To

# A notification's subject. It holds no amount, and nothing that a person typed.
news-subject = { $kind } { $id } from { $requester }
news-waiting = { $request } is waiting for approval
news-needs-approver = { $request } needs an approver
news-approved = { $request } was approved
news-returned = { $request } was returned
news-rejected = { $request } was rejected
news-paid = { $request } was paid
open-in-portal = Open in the portal
earlier-events = { $count ->
    [one] { $count } earlier step is in the audit trail.
   *[other] { $count } earlier steps are in the audit trail.
}
kind-letter = Employment letter
kind-salary-letter = Employment letter with salary
event-took-effect = Took effect, with no approval needed
event-replaced = { $field }: the HR system has a newer value, which has replaced yours
event-kept = { $field }: the HR system has another value, and yours was kept
news-contested = { $request } differs from what the HR system now has
news-payslip = A payslip for { $date } is ready
news-document = A new document from { $company } is ready
news-personal-email = The personal email on your record at { $company } has changed
news-left = Your payslips and documents from { $company } are still available
event-line-refused = Line { $line } refused by { $person }
event-line-reduced = Line { $line } reduced to { $amount } by { $person }
event-taken-out = Taken out of batch { $batch }
event-priced = Priced, now that its rate is known
news-needs-rate = A claim is waiting for a mileage or per diem rate
claimant-has-left = Has left the company
has-left = has left
reduce-a-line = Reduce or refuse a line
which-line = Line
pay-instead = Pay in { $currency }, or 0 to refuse
reason-for-claimant = Reason
reduce-this-line = Change this line
stop-payment = Stop payment
taking-out-of-batch = Do this only if its money has not been sent. Files of the batch that you have downloaded still hold it.
take-out-of-batch = Take it out of batch { $number }
you-stand-in-for = You stand in for { $names }
for-manager = for { $name }
approve-unflagged = Approve unflagged claims
approving-unflagged = This approves { $totals }. None has a flag, or is from someone who has left.
approve-these = Approve them all
