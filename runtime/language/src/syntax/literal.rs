//! The values of number and string literals.

/// A number as typed. `3`, `3.` and `3.0` are equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    value: f64,
    /// The exact magnitude of a whole number, which `value` rounds above 2^53.
    magnitude: Option<u64>,
}

impl Number {
    /// Returns the nearest `f64`. It may be infinite or NaN, as RON can spell both.
    pub fn value(self) -> f64 {
        self.value
    }

    /// Returns the exact value, if it is whole and its magnitude fits 64 bits.
    pub fn whole(self) -> Option<i128> {
        let magnitude = i128::from(self.magnitude?);
        Some(if self.value < 0.0 { -magnitude } else { magnitude })
    }

    pub(super) fn parse(literal: &str) -> Option<Self> {
        let unsigned = literal.strip_prefix(['+', '-']).unwrap_or(literal);
        let number = Self::integer(unsigned).or_else(|| Self::float(unsigned))?;
        let sign = if literal.starts_with('-') { -1.0 } else { 1.0 };
        Some(Self { value: sign * number.value, ..number })
    }

    fn integer(unsigned: &str) -> Option<Self> {
        let (radix, rest) = match unsigned.split_at_checked(2) {
            Some(("0x", rest)) => (16, rest),
            Some(("0o", rest)) => (8, rest),
            Some(("0b", rest)) => (2, rest),
            _ => (10, unsigned),
        };
        let digits = match rest.split_once(['i', 'u']) {
            Some((digits, "8" | "16" | "32" | "64" | "128")) => digits,
            _ => rest,
        };
        digits.chars().next()?.to_digit(radix)?;
        let magnitude = u64::from_str_radix(&digits.replace('_', ""), radix).ok()?;
        Some(Self { value: magnitude as f64, magnitude: Some(magnitude) })
    }

    fn float(unsigned: &str) -> Option<Self> {
        let digits = ["f32", "f64"].iter().find_map(|suffix| unsigned.strip_suffix(suffix));
        let value = match digits.unwrap_or(unsigned) {
            "inf" => f64::INFINITY,
            "NaN" => f64::NAN,
            digits
                if digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') && !digits.contains("._") =>
            {
                digits.replace('_', "").parse().ok()?
            }
            _ => return None,
        };
        let is_whole = value.fract() == 0.0 && value < u64::MAX as f64;
        Some(Self { value, magnitude: is_whole.then_some(value as u64) })
    }
}

/// Returns the text that a string literal stands for.
pub(super) fn unquote(literal: &str) -> Result<String, ron::Error> {
    if literal.starts_with('"') && !literal.contains('\\') {
        return Ok(literal[1..literal.len() - 1].to_owned());
    }
    ron::from_str(literal).map_err(|error| error.code)
}

/// Returns `text` as a RON string literal on one line. Letters of any script are left unescaped.
pub fn quote(text: &str) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        if c.is_control() || c == '"' || c == '\\' {
            literal.extend(c.escape_default());
        } else {
            literal.push(c);
        }
    }
    literal + "\""
}
