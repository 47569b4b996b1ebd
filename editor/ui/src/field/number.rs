//! Parses numbers as people type them.

/// Parses a finite number with a decimal point or a decimal comma. Refuses an ambiguous number such as `1,000`.
pub(crate) fn read_number(typed: &str) -> Result<f64, String> {
    let plain = typed.trim().replace('_', "").replace('−', "-");
    let number: f64 = plain.replacen(',', ".", 1).parse().map_err(|_| "That is not a number.")?;
    if !number.is_finite() {
        return Err("That is not a finite number.".into());
    }
    match plain.split_once(',') {
        Some((whole, rest)) if rest.len() == 3 && (1.0..1000.0).contains(&number.abs()) => {
            Err(format!("That could be {whole}{rest} or {whole}.{rest}. Type one of those."))
        }
        _ => Ok(number),
    }
}
