//! Countries by their codes, their official names and the names that people and rate tables have for them.

use std::{collections::HashMap, sync::LazyLock};

use super::key;

/// A code, and then names with semicolons between them.
const OTHER_NAMES: &str = "\
    AE UAE;Vereinigte Arabische Emirate|AT Österreich|AU Australien|AR Argentinien|BE Belgien|BG Bulgarien|\
    BN Brunei|BO Bolivia|BQ Bonaire, Sint Eustatius, Saba;Bonaire, Sint Eustatius, and Saba|BR Brasilien|\
    BS Bahamas, The;The Bahamas|CA Kanada|CD Democratic Republic of the Congo|CG Republic of the Congo|\
    CH Schweiz|CI Ivory Coast|CV Cape Verde;Cabo Verde|CY Zypern|CZ Czechia;Czech Republic;Tschechien|\
    DE Deutschland|DK Dänemark|EE Estland|EG Ägypten|ES Spanien|FI Finnland|\
    FK Falkland Islands;Falkland Islands (Islas Malvinas)|FM Micronesia;Micronesia, Federated States of|\
    FR Frankreich|\
    GB United Kingdom;UK;Great Britain;England;Scotland;Wales;Northern Ireland;Großbritannien;Vereinigtes Königreich|\
    GM Gambia, The;The Gambia|GR Griechenland|HK Hongkong|HR Kroatien|HU Ungarn|ID Indonesien|IE Irland|\
    IN Indien|IO Chagos Archipelago|IR Iran|IS Island|IT Italien|\
    KP North Korea;Korea, North;Dem. People's Republic of Korea|KR South Korea;Korea, South;Südkorea|LA Laos|\
    LC St Lucia|LT Litauen|LU Luxemburg|LV Lettland|MA Marokko|MD Moldova|MK North Macedonia|MM Burma|\
    MO Macau|MX Mexiko|NL The Netherlands;Niederlande|NO Norwegen|NZ Neuseeland|PL Polen|RO Rumänien|\
    RS Serbien|RU Russia;Russland|SA Saudi-Arabien|SE Schweden|SG Singapur|SH Saint Helena;Ascension Island|\
    SI Slowenien|SK Slowakei|SX Sint Maarten|SY Syria|SZ Eswatini|TR Türkiye;Türkei|TW Taiwan|TZ Tanzania|\
    US United States;Vereinigte Staaten|VA Holy See;Vatican City|VE Venezuela|\
    VG British Virgin Islands;Virgin Islands, British|VN Vietnam|XK Kosovo;XK|ZA Südafrika";
/// Those whose official name nobody uses, and whose first other name is the usual one.
const KNOWN_BY_OTHER_NAME: [&str; 15] =
    ["BO", "CZ", "GB", "IR", "KP", "KR", "LA", "MD", "MK", "RU", "TW", "TZ", "US", "VE", "XK"];

fn other_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    let countries = OTHER_NAMES.split('|').filter_map(|entry| entry.split_once(' '));
    countries.flat_map(|(code, names)| names.split(';').map(move |name| (code, name)))
}

/// The two-letter code of a country written as a code or a name.
pub fn country(text: &str) -> Option<&'static str> {
    static CODES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        let official = iso_country::data::all().into_iter();
        let official = official.flat_map(|it| [it.alpha2, it.alpha3, it.name].map(|name| (it.alpha2, name)));
        official.chain(other_names()).map(|(code, name)| (key(name), code)).collect()
    });
    CODES.get(&key(text)).copied()
}

/// In English.
pub fn country_name(code: &str) -> String {
    let usual = other_names().find(|(own, _)| *own == code && KNOWN_BY_OTHER_NAME.contains(own)).map(|(_, name)| name);
    let official = || iso_country::data::all().into_iter().find(|it| it.alpha2 == code).map(|it| it.name);
    usual.or_else(official).unwrap_or(code).into()
}
