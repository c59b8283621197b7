//! A change to a number, kept as data so that it can be applied to each value of a selection.

use super::expression::evaluate;

/// Sets, adds to, multiplies or divides a number, within the limits of the field that it came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberEdit {
    pub(super) operation: Operation,
    pub(super) limits: Limits,
}

impl NumberEdit {
    /// Reads `3*1.5`, `+=2`, `-=2`, `*=2` or `/=2`. The error is a sentence for the user.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let operation = match text.split_at_checked(2) {
            Some(("+=", operand)) => Operation::Add(evaluate(operand)?),
            Some(("-=", operand)) => Operation::Add(-evaluate(operand)?),
            Some(("*=", operand)) => Operation::Multiply(evaluate(operand)?),
            Some(("/=", operand)) => match evaluate(operand)? {
                0.0 => return Err("A number cannot be divided by zero.".to_owned()),
                divisor => Operation::Divide(divisor),
            },
            _ => Operation::Set(evaluate(text.strip_prefix('=').unwrap_or(text))?),
        };
        Ok(Self { operation, limits: Limits::NONE })
    }

    /// The new value, clamped and rounded as the field asked. A result that is not finite leaves `old` as it was.
    pub fn apply(&self, old: f64) -> f64 {
        let new = self.unlimited(old);
        if new.is_finite() { self.limits.apply(new) } else { old }
    }

    pub(super) fn unlimited(&self, old: f64) -> f64 {
        match self.operation {
            Operation::Set(value) => value,
            Operation::Add(term) => old + term,
            Operation::Multiply(factor) => old * factor,
            Operation::Divide(divisor) => old / divisor,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operation {
    Set(f64),
    Add(f64),
    Multiply(f64),
    Divide(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Limits {
    pub min: f64,
    pub max: f64,
    pub integer: bool,
}

impl Limits {
    pub(super) const NONE: Self = Self { min: f64::NEG_INFINITY, max: f64::INFINITY, integer: false };

    fn apply(&self, value: f64) -> f64 {
        // `clamp` would panic on a range that is backwards, and adding zero turns -0 into 0.
        let limited = if self.integer {
            value.round().min(self.max.floor()).max(self.min.ceil())
        } else {
            value.min(self.max).max(self.min)
        };
        limited + 0.0
    }
}
