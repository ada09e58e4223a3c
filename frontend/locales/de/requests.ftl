# Model-translated from the English. No native speaker has checked it.

kind-trip = Reise
kind-claim = Abrechnung
kind-profile-change = Datenänderung
status-draft = Entwurf
status-submitted = Eingereicht
status-returned = Zurückgegeben
status-approved = Genehmigt
status-rejected = Abgelehnt
status-withdrawn = Zurückgezogen
status-exported = In Auszahlung
status-paid = Ausgezahlt
holder-nobody = Verwaltung (Genehmiger fehlt)
with-since = Seit { $date } bei { $holder }

timeline = Verlauf
event-drafted = Angelegt
event-approved = Genehmigt von { $person }
event-returned = Zurückgegeben von { $person }
event-rejected = Abgelehnt von { $person }
in-place-of = { $person } in Vertretung für { $other }
event-moved = Weitergeleitet an { $holder }
event-batched = Im Zahlungslauf { $batch } zur Auszahlung gegeben

flags = Hinweise
reason = Grund:
before = Vorher
after = Nachher
submit-for-approval = Zur Genehmigung einreichen
discard = Verwerfen
withdraw = Zurückziehen
discard-request = { $id } verwerfen
withdraw-request = { $id } zurückziehen
discarding-deletes-receipts = Das lässt sich nicht rückgängig machen und löscht die Belege.

comment = Kommentar
comment-on = Kommentar zu { $id }
approve = Genehmigen
send-back = Zurückgeben
reject = Ablehnen
requests-waiting = { $count ->
    [one] { $count } Antrag wartet
   *[other] { $count } Anträge warten
}
many-requests-waiting = Mindestens { $count } Anträge warten
nothing-waiting = Es wartet nichts auf Sie.
since = seit { $date }
needs-approver = Genehmiger fehlt
open-request = { $id } öffnen
you-are-involved = Sie sind an diesem Antrag beteiligt. Geben Sie die Rolle einer weiteren Person, die dann entscheiden kann.
you-approved = Sie haben { $id } von { $requester } genehmigt.
you-returned = Sie haben { $id } von { $requester } zurückgegeben.
you-rejected = Sie haben { $id } von { $requester } abgelehnt.
stands-in = { $name } vertritt Sie von { $from } bis { $to }.
end-this = Beenden
name-a-stand-in = Vertretung benennen
their-email-or-id = E-Mail-Adresse oder Personalnummer
from = Von
to = Bis

# A notification's subject. It holds no amount, and nothing that a person typed.
news-subject = { $kind } { $id } von { $requester }
news-waiting = { $request } wartet auf Genehmigung
news-needs-approver = { $request } braucht einen Genehmiger
news-approved = { $request } wurde genehmigt
news-returned = { $request } wurde zurückgegeben
news-rejected = { $request } wurde abgelehnt
news-paid = { $request } wurde ausgezahlt
open-in-portal = Im Portal öffnen
earlier-events = { $count ->
    [one] { $count } früherer Schritt steht im Protokoll.
   *[other] { $count } frühere Schritte stehen im Protokoll.
}
kind-letter = Arbeitsbescheinigung
kind-salary-letter = Arbeitsbescheinigung mit Gehalt
event-took-effect = Wirksam, ohne dass eine Genehmigung nötig war
event-replaced = { $field }: Das Personalsystem hat einen neueren Wert, der Ihren ersetzt hat
event-kept = { $field }: Das Personalsystem hat einen anderen Wert, und Ihrer wurde beibehalten
news-contested = { $request } weicht vom Stand im Personalsystem ab
news-payslip = Eine Gehaltsabrechnung zum { $date } liegt bereit
news-document = Ein neues Dokument von { $company } liegt bereit
news-personal-email = Die private E-Mail-Adresse, die { $company } von Ihnen hat, wurde geändert
news-left = Ihre Abrechnungen und Dokumente von { $company } bleiben abrufbar
event-line-refused = Posten { $line } abgelehnt von { $person }
event-line-reduced = Posten { $line } auf { $amount } gekürzt von { $person }
event-taken-out = Aus Zahlungslauf { $batch } herausgenommen
event-priced = Berechnet, da der Satz nun vorliegt
news-needs-rate = Eine Abrechnung wartet auf einen Kilometer- oder Tagegeldsatz
claimant-has-left = Ist ausgeschieden
has-left = ausgeschieden
reduce-a-line = Posten kürzen oder ablehnen
which-line = Posten
pay-instead = Erstatten in { $currency }, 0 lehnt ab
reason-for-claimant = Grund
reduce-this-line = Diesen Posten ändern
stop-payment = Zahlung stoppen
taking-out-of-batch = Tun Sie das nur, wenn das Geld noch nicht überwiesen ist. Bereits geladene Dateien des Zahlungslaufs enthalten sie noch.
take-out-of-batch = Aus Zahlungslauf { $number } nehmen
you-stand-in-for = Sie vertreten { $names }
for-manager = für { $name }
approve-unflagged = Unauffällige Abrechnungen genehmigen
approving-unflagged = Damit genehmigen Sie { $totals }. Keine hat einen Hinweis oder stammt von einer ausgeschiedenen Person.
approve-these = Alle genehmigen
