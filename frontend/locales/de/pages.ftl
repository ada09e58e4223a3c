# Model-translated from the English. No native speaker has checked it.

portal = Portal
sign-out = Abmelden
sign-in = Anmelden
needs-javascript = Diese Seite braucht JavaScript.
go-to-portal = Zum Portal
choose-demo-person = Diese Firma ist erfunden. Wählen Sie, wer Sie sein möchten.
demo-employee = { $name }, Mitarbeiterin
demo-manager = { $name }, ihre Führungskraft
demo-finance = { $name }, Buchhaltung
demo-admin = { $name }, Verwaltung und Lohn
continue-with-company = Weiter mit dem Firmenkonto
use-another-account = Anderes Konto verwenden
your-key = Ihr Schlüssel
your-hr-team = Ihre Personalabteilung
not-signed-in = Sie sind nicht angemeldet
you-came-as = Sie sind als { $address } gekommen.
is-it-the-right-account = Ist es das richtige Konto? Dann wenden Sie sich bitte an { $contact }.
connect = Verbinden
connect-app = { $app } verbinden?
unnamed-app = Eine App ohne Namen
app-at-host = { $app } über { $host }
app-will-be-able = Die App kann dann Ihr Profil, Ihr Gehalt und Ihre Abrechnungen lesen und im Portal in Ihrem Namen handeln.
you-return-to = Nach der Anmeldung geht es zurück zu { $host }.
you-return-to-program = Nach der Anmeldung geht es zurück zu { $host }, einem Programm auf diesem Computer. Jedes Programm hier könnte diesen Namen verwenden.
continue-only-if = Fahren Sie nur fort, wenn Sie die Verbindung gerade selbst angestoßen haben.
go-on = Weiter
cancel = Abbrechen

connected-apps = Verbundene Apps
apps-can-act = Diese Apps können das Portal in Ihrem Namen nutzen. Um einen Chat zu verbinden, geben Sie ihm diese Adresse:
nothing-connected = Nichts ist verbunden.
key-made = Schlüssel erstellt am { $date }
connected-on = Verbunden am { $date }
disconnect = Trennen
disconnect-app = { $app } trennen
disconnecting-key = Der Schlüssel wird sofort und endgültig ungültig.
disconnecting-app = Die App verliert sofort den Zugriff. Sie können sie aus dem Chat neu verbinden.

did-not-work = Das hat nicht geklappt
download-unavailable = Dieser Download ist nicht verfügbar
app-cannot-connect = Diese App kann sich nicht verbinden
sign-in-did-not-start = Die Anmeldung hat nicht begonnen
sign-in-busy = Die Anmeldung ist ausgelastet
unlabelled-key = Schlüssel
