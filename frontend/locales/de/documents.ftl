# Model-translated from the English. No native speaker has checked it.

documents = Dokumente
document = Dokument
tax-form = Steuerbescheinigung
no-documents-yet = Noch keine Dokumente. Hier erscheinen Abrechnungen, Steuerbescheinigungen und Schreiben.
several-payslips = Mehrere Abrechnungen laden
payslips-in-one-file = Abrechnungen in einer Datei
latest-payslips = Die letzten { $count }
all-of-year = Alle von { $year }
too-many-payslips = Diese Abrechnungen sind zu groß für eine Datei. Laden Sie sie einzeln herunter.

ask-for-letter = Arbeitsbescheinigung anfordern
what-it-is-for = Wofür wird sie gebraucht?
purpose-example = Anmietung einer Wohnung
include-salary = Mit meinem Gehalt, das die Gehaltsabrechnung einträgt
review-letter = Bescheinigung prüfen
say-what-for = Geben Sie an, wofür die Bescheinigung gebraucht wird.
salary-for-letter = Bruttogehalt, wie es in der Bescheinigung stehen soll
salary-example = 60.000 EUR im Jahr
type-the-salary = Tragen Sie das Gehalt ein, um diese Bescheinigung zu genehmigen.
letter-lacks-approver = Niemand sonst hat die Rolle, die diese Bescheinigung genehmigt. Sie wartet, bis jemand sie erhält.
letter-reference = Elektronisch genehmigt und ausgestellt. Zeichen { $id }.

left-the-company = Nicht mehr im Unternehmen? Zu Ihren Dokumenten
your-documents = Ihre Dokumente
leavers-hint = Wenn Sie ausgetreten sind, senden wir einen Link an die private E-Mail-Adresse, die wir von Ihnen haben.
send-me-a-link = Link senden
leaver-link-sent = Wenn diese Adresse zu einer ausgetretenen Person gehört, ist ein Link unterwegs. Kommt keiner, fragen Sie { $contact }.
ask-for-leaver-link = Wenn Sie ausgetreten sind, bitten Sie { $contact } um einen Link zu Ihren Dokumenten.
leaver-link-is-dead = Dieser Link wurde schon benutzt oder ist abgelaufen.
link-works-once = Dieser Link gilt einmal und öffnet Ihre Dokumente in diesem Browser für eine Stunde.
open-my-documents = Meine Dokumente öffnen
ask-if-missing = Wenn etwas fehlt, fragen Sie { $contact }.
leaver-link-subject = Ihr Link zu Ihren Dokumenten von { $company }
leaver-link-advice = Er gilt einmal, innerhalb von { $minutes } Minuten. Wenn Sie ihn nicht angefordert haben, müssen Sie nichts tun.

letter-template =
    Zur Vorlage bei der zuständigen Stelle
    Wir bestätigen, dass [name] bei [employer] beschäftigt ist.
    Die Tätigkeit lautet: [job_title].
    Das Arbeitsverhältnis begann am [start_date].
    Das Bruttogehalt beträgt [salary].
    Diese Bescheinigung wird auf eigenen Wunsch ausgestellt, für diesen Zweck: [purpose]
