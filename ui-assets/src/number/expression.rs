//! Arithmetic typed into a number field, by recursive descent.

const DEEPEST_NESTING: usize = 64;

/// The finite value of an expression, or a sentence that says what is wrong with it.
pub(super) fn evaluate(text: &str) -> Result<f64, String> {
    let mut parser = Parser { rest: text, depth: 0 };
    let value = parser.sum()?;
    match parser.rest.trim_start().chars().next() {
        Some(unexpected) => Err(format!("“{unexpected}” does not belong here. Type a number or a sum, such as 3*1.5.")),
        None => finite(value),
    }
}

fn finite(value: f64) -> Result<f64, String> {
    if value.is_finite() { Ok(value) } else { Err("The result is not a finite number.".to_owned()) }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Result<f64, String> {
        let mut value = self.product()?;
        loop {
            if self.eat(&['+']) {
                value += self.product()?;
            } else if self.eat(&['-', '−']) {
                value -= self.product()?;
            } else {
                return finite(value);
            }
        }
    }

    fn product(&mut self) -> Result<f64, String> {
        let mut value = self.signed_power()?;
        loop {
            if self.eat(&['*', '×']) {
                value *= self.signed_power()?;
            } else if self.eat(&['/', '÷']) {
                match self.signed_power()? {
                    0.0 => return Err("A number cannot be divided by zero.".to_owned()),
                    divisor => value /= divisor,
                }
            } else {
                return Ok(value);
            }
        }
    }

    /// Every recursion passes through here, so this is where depth is counted.
    fn signed_power(&mut self) -> Result<f64, String> {
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            return Err(format!("The sum is nested more than {DEEPEST_NESTING} deep."));
        }
        let value = if self.eat(&['-', '−']) {
            -self.signed_power()?
        } else if self.eat(&['+']) {
            self.signed_power()?
        } else {
            let base = self.atom()?;
            if self.eat(&['^']) { base.powf(self.signed_power()?) } else { base }
        };
        self.depth -= 1;
        finite(value)
    }

    fn atom(&mut self) -> Result<f64, String> {
        if self.eat(&['(']) {
            let value = self.sum()?;
            return if self.eat(&[')']) { Ok(value) } else { Err("A closing bracket is missing.".to_owned()) };
        }
        match self.take_while(char::is_alphabetic) {
            "" => self.number(),
            name => match name.to_lowercase().as_str() {
                "pi" | "π" => Ok(std::f64::consts::PI),
                "tau" | "τ" => Ok(std::f64::consts::TAU),
                _ => Err(format!("“{}” is not a number.", name.chars().take(40).collect::<String>())),
            },
        }
    }

    fn number(&mut self) -> Result<f64, String> {
        let start = self.rest;
        if self.take_while(|c| c.is_ascii_digit() || c == '.' || c == ',').is_empty() {
            return Err("A number is missing. Type a number or a sum, such as 3*1.5.".to_owned());
        }
        if let Some(exponent) = self.rest.strip_prefix(['e', 'E']) {
            self.rest = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            self.take_while(|c| c.is_ascii_digit());
        }
        let digits = &start[..start.len() - self.rest.len()];
        digits.replace(',', ".").parse().map_err(|_| format!("“{digits:.40}” is not a number."))
    }

    fn eat(&mut self, symbols: &[char]) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(symbols).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
}
