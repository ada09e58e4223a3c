# Model-translated from the English. No native speaker has checked it.

in-file = { $file }: { $fault }
on-page = { $file }, Seite { $page }: { $fault }
page-of-file = { $file }, Seite { $page }
documents-found = Dokumente: { $count }, davon neu oder geändert: { $changed }
no-files = Es sind keine Dateien darin.
cannot-read-folder-because = Der Ordner ist nicht lesbar: { $cause }
zip-is-damaged = Die ZIP-Datei ist beschädigt. Erstellen Sie sie neu.
zip-entry-unreadable = Sie ist beschädigt, oder die ZIP-Datei hat ein Passwort.
documents-too-large = Ein Import nimmt bis zu { $files } Dateien, eine ZIP-Datei bis zu { $size } GB. Teilen Sie sie auf.
document-too-large = Sie ist größer als { $size } MB.
not-a-document = Sie ist weder ein PDF noch ein Bild.
name-fits-several = Ihr Name oder Ordner passt auf mehr als eine Person.
same-document-twice = Eine andere Datei hier ist für dasselbe Dokument.
documents-need-payroll = Für Abrechnungen und Steuerbescheinigungen braucht es die Rolle Gehaltsabrechnung.
has-no-such-payslip = { $id } hat keine solche Abrechnung. Importieren Sie zuerst das Gehalt, oder nehmen Sie den Zahltag in den Dateinamen auf.
has-several-payslips = { $id } hat mehrere Abrechnungen, die passen. Nehmen Sie den Zahltag in den Dateinamen auf, oder hängen Sie den Lauf an, etwa _run{ $run }.
not-a-year = „{ $text }“ ist kein Jahr.

pdf-is-damaged = Ihr Text ist nicht lesbar.
pdf-needs-password = Sie hat ein Passwort, daher ist ihr Text nicht lesbar.
pdf-too-many-pages = Sie hat mehr als { $count } Seiten.
pdf-cannot-be-separated = Sie lässt sich nicht sicher von den anderen Seiten trennen. Bitten Sie den Anbieter um eine Datei je Person.
pdf-has-form-fields = Sie hat Formularfelder, die beim Teilen verloren gingen. Bitten Sie den Anbieter um eine Datei je Person.
page-is-garbled = Einige Zeichen sind nicht lesbar, sie könnte also jede Person nennen.
page-names-nobody = Sie nennt niemanden aus dem Portal.
page-names-several = Sie nennt mehrere Personen: { $people }.
page-has-several-numbers = Sie enthält die Personalnummern mehrerer Personen.
page-is-anothers = Die Datei ist nach { $owner } benannt, und diese Seite betrifft jemand anderen.
file-names-nobody = Weder ihr Name noch ihr Text nennt jemanden aus dem Portal.
not-each-page-names-one = Nicht jede ihrer Seiten nennt genau eine Person.
put-the-id-in-its-name = { $cause } Nehmen Sie die Personalnummer in den Dateinamen auf.

ask-owner = Wer erhält { $file } als Ganzes?
ask-owners = Diese Personen wurden allein an einem Namen oder einer Nummer erkannt. Stimmt das?
found-by-name = { $place } enthält den Namen von { $owner }
found-by-number = { $place } enthält die Nummer von { $owner }
ask-document = Was sind die Dateien wie „{ $group }“?
others-show-at-once = Eine Abrechnung ist sichtbar, sobald ihr Lauf freigegeben ist. Alles andere ist sofort sichtbar.
another-paper = Ein anderes Dokument, etwa ein Vertrag
skip-these-files = Auslassen
ask-title = Wie sollen die Dateien wie „{ $group }“ heißen?
ask-year = Für welches Jahr sind die Bescheinigungen wie „{ $group }“?
ask-documents-date = Zu welchem Zahltag gehören die Abrechnungen ohne Datum?
leave-it-out = Auslassen
