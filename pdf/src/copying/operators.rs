//! The drawing operators of ISO 32000, and the operands that each takes.

use lopdf::{
    Object::{self, Array, Dictionary, Integer, Name, Real, Stream, String},
    content::Operation,
};

/// A viewer ignores an unknown operator or a spare operand, so either could carry text that nobody has read.
pub fn is_well_formed(Operation { operator, operands }: &Operation) -> bool {
    match (operator.as_str(), operands.as_slice()) {
        ("Tj" | "'", [String(..)]) | ("BI", [Stream(_)]) => true,
        ("\"", [spacing @ .., String(..)]) => are_numbers(spacing) && spacing.len() == 2,
        ("TJ", [Array(items)]) => items.iter().all(|item| matches!(item, String(..) | Integer(_) | Real(_))),
        ("Tf", [Name(_), Integer(_) | Real(_)]) => true,
        ("d", [Array(dashes), Integer(_) | Real(_)]) => are_numbers(dashes),
        ("Do" | "gs" | "sh" | "cs" | "CS" | "ri" | "BMC" | "MP", [Name(_)]) => true,
        ("BDC" | "DP", [Name(_), Name(_) | Dictionary(_)]) => true,
        ("scn" | "SCN", [colour @ .., Name(_)]) | ("sc" | "SC" | "scn" | "SCN", colour) => are_numbers(colour),
        (operator, operands) => count_of_numbers(operator) == Some(operands.len()) && are_numbers(operands),
    }
}

fn are_numbers(operands: &[Object]) -> bool {
    operands.iter().all(|operand| matches!(operand, Integer(_) | Real(_)))
}

fn count_of_numbers(operator: &str) -> Option<usize> {
    Some(match operator {
        "q" | "Q" | "BT" | "ET" | "T*" | "EMC" | "BX" | "EX" => 0,
        "h" | "S" | "s" | "f" | "F" | "f*" | "B" | "B*" | "b" | "b*" | "n" | "W" | "W*" => 0,
        "w" | "J" | "j" | "M" | "i" | "G" | "g" | "Tc" | "Tw" | "Tz" | "TL" | "Tr" | "Ts" => 1,
        "m" | "l" | "Td" | "TD" | "d0" => 2,
        "RG" | "rg" => 3,
        "v" | "y" | "re" | "K" | "k" => 4,
        "cm" | "c" | "Tm" | "d1" => 6,
        _ => return None,
    })
}

/// Whether the operator has a say in which letters are drawn or where. Colours and visibility have none.
pub fn places_text(operator: &str) -> bool {
    matches!(operator, "q" | "Q" | "cm" | "Do" | "BT" | "ET" | "'" | "\"" | "BMC" | "BDC" | "EMC")
        || (operator.starts_with('T') && operator != "Tr")
}
