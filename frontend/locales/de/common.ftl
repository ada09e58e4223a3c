# Model-translated from the English. No native speaker has checked it.

language-tag = {"de"}
number-example = 1.234,5
amount-with-symbol = { $digits }{"\u00a0"}{ $symbol }
amount-with-code = { $digits }{"\u00a0"}{ $code }
month-names = Jan. Feb. März Apr. Mai Juni Juli Aug. Sept. Okt. Nov. Dez.
weekday-names = Mo. Di. Mi. Do. Fr. Sa. So.
date-with-year = { $day }. { $month } { $year }
date-without-year = { $day }. { $month }
date-with-weekday = { $weekday }, { $day }. { $month }

previous = Zurück
next = Weiter
see-all = Alle anzeigen
show-less = Weniger anzeigen
save = Speichern
edit = Bearbeiten
remove = Entfernen
remove-named = { $name } entfernen
download = Herunterladen
optional = Optional
none = Keine Angabe
no = Nein
and-more = Und { $count } weitere.
cannot-be-undone = Das lässt sich nicht rückgängig machen.
quoted = „{ $text }“
count-days = { $count ->
    [one] { $count } Tag
   *[other] { $count } Tage
}
count-claims = { $count ->
    [one] { $count } Abrechnung
   *[other] { $count } Abrechnungen
}

my-info = Meine Daten
pay = Gehalt
travel = Reisen
approvals = Genehmigungen
directory = Verzeichnis
repayments = Erstattungen
request = Antrag
apps = Apps
role-admin = Verwaltung
role-finance = Buchhaltung
role-payroll = Lohnbuchhaltung
