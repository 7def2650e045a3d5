//! A recursive-descent parser whose errors point at the token and say what to write instead.

use std::ops::Range;

use super::token::{is_name_start, tokens};
use super::{Expr, Form, Operator};
use crate::base::error::{Error, Place, Result};
use crate::base::money::{parse_number, whole};
use crate::base::{limits, text};
use crate::formats::document::{Node, Value};

/// The binary operators, from the loosest to the tightest.
const LEVELS: [&[(&str, Operator)]; 5] = [
    &[("or", Operator::Or)],
    &[("and", Operator::And)],
    &[
        ("<", Operator::Less),
        ("<=", Operator::AtMost),
        (">", Operator::Greater),
        (">=", Operator::AtLeast),
        ("==", Operator::Equal),
        ("!=", Operator::Unequal),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
];
const COMPARISONS: usize = 2;

/// Reads `node`, which is a string with an expression, a number, `true` or `false`.
pub fn parse(node: &Node) -> Result<Expr> {
    let number = |number| Ok(Expr { form: Form::Number(number), place: node.place.clone() });
    let text = match &node.value {
        Value::Flag(flag) => return number(whole(u8::from(*flag))),
        Value::Number(_) => return number(node.number()?),
        _ => node.text()?,
    };
    let start = node.place_of(0..text.len());
    let mut parser = Parser { text, start, tokens: tokens(text), next: 0, depth: 0 };
    let expr = parser.level(0)?;
    if parser.next < parser.tokens.len() {
        return Err(parser.unexpected("an operator"));
    }
    Ok(expr)
}

/// The same for a `node` that may also be a list of those.
pub fn parse_list(node: &Node) -> Result<Expr> {
    let Value::List(items) = &node.value else { return parse(node) };
    if !(1..=limits::LIST_EXPRESSIONS).contains(&items.len()) {
        let problem = format!("must have from 1 to {} entries", limits::LIST_EXPRESSIONS);
        let remedy = match items.is_empty() {
            true => "its length is fixed, so give each entry a first value: [0, 0, 0]",
            false => "a longer list of fixed numbers goes under [rules] or [params]",
        };
        return Err(node.error(problem).help(remedy));
    }
    let entry = |item: &Node| match item.value {
        Value::List(_) => Err(item
            .error("cannot be a table")
            .help("write one list; a table of fixed numbers goes under [rules] or [params]")),
        _ => parse(item),
    };
    let entries = items.iter().map(entry).collect::<Result<_>>()?;
    Ok(Expr { form: Form::List(entries), place: node.place.clone() })
}

struct Parser<'a> {
    text: &'a str,
    /// The place of the whole text.
    start: Place,
    tokens: Vec<Range<usize>>,
    next: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn span(&self, token: usize) -> Range<usize> {
        self.tokens.get(token).cloned().unwrap_or(self.text.len()..self.text.len())
    }

    /// The next token; empty at the end.
    fn peek(&self) -> &'a str {
        match &self.text[self.span(self.next)] {
            // A word processor makes a dash of a minus.
            "–" | "−" => "-",
            token => token,
        }
    }

    fn accept(&mut self, token: &str) -> bool {
        let found = self.peek().eq_ignore_ascii_case(token);
        self.next += usize::from(found);
        found
    }

    fn place(&self, first: usize, last: usize) -> Place {
        match &self.start {
            Place::Span(source, all) if all.len() == self.text.len() => Place::Span(
                source.clone(),
                all.start + self.span(first).start..all.start + self.span(last).end,
            ),
            whole => whole.clone(),
        }
    }

    fn since(&self, first: usize, form: Form) -> Expr {
        Expr { form, place: self.place(first, self.next - 1) }
    }

    fn nested(&mut self, inner: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<Expr> {
        if self.depth == limits::NESTING {
            let problem =
                format!("this expression is nested past the limit of {} deep", limits::NESTING);
            let error = Error::input(problem).at(&self.place(self.next, self.next));
            return Err(error.help("split it into several rules"));
        }
        self.depth += 1;
        let expr = inner(self);
        self.depth -= 1;
        expr
    }

    fn level(&mut self, level: usize) -> Result<Expr> {
        let first = self.next;
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        if level == COMPARISONS && self.accept("not") {
            let inner = self.nested(|parser| parser.level(level))?;
            return Ok(self.since(first, Form::Not(inner.into())));
        }
        let left = self.level(level + 1)?;
        let mut rest = Vec::new();
        while let Some(&(_, operator)) = operators.iter().find(|(token, _)| self.accept(token)) {
            if self.follows_a_percent_sign() {
                return Err(self.unexpected("a number or a name"));
            }
            rest.push((operator, self.level(level + 1)?));
        }
        if level == COMPARISONS && rest.len() > 1 {
            let error =
                Error::input("comparisons cannot be chained").at(&self.place(first, self.next - 1));
            return Err(error.help("write `a < b and b < c`"));
        }
        Ok(if rest.is_empty() { left } else { self.since(first, Form::Chain(left.into(), rest)) })
    }

    fn operand(&mut self) -> Result<Expr> {
        let (first, token) = (self.next, self.peek());
        let form = if self.accept("-") {
            Form::Negate(self.nested(Self::operand)?.into())
        } else if self.accept("+") {
            return self.nested(Self::operand);
        } else if self.accept("(") {
            let inner = self.nested(|parser| parser.level(0))?;
            self.close("`)`")?;
            inner.form
        } else if self.accept("true") || self.accept("false") {
            Form::Number(whole(u8::from(token.eq_ignore_ascii_case("true"))))
        } else if token.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            self.next += 1;
            Form::Number(parse_number(token).map_err(|error| error.at(&self.place(first, first)))?)
        } else if token.starts_with(is_name_start) && !["and", "or", "not"].contains(&token) {
            self.next += 1;
            if self.accept("(") {
                Form::Call(token.into(), self.arguments()?)
            } else if self.peek() == "[" {
                Form::Entry(token.into(), self.positions()?)
            } else {
                Form::Name(token.into())
            }
        } else {
            return Err(self.unexpected("a number or a name"));
        };
        Ok(self.since(first, form))
    }

    fn arguments(&mut self) -> Result<Vec<Expr>> {
        let mut arguments = Vec::new();
        if self.peek() != ")" {
            arguments.push(self.nested(|parser| parser.level(0))?);
            while self.accept(",") {
                if self.follows_a_thousands_comma() {
                    self.next -= 1;
                    return Err(self.unexpected("a number without commas"));
                }
                arguments.push(self.nested(|parser| parser.level(0))?);
            }
        }
        self.close("`,` or `)`")?;
        Ok(arguments)
    }

    fn positions(&mut self) -> Result<Vec<Expr>> {
        let mut positions = Vec::new();
        while self.accept("[") {
            positions.push(self.nested(|parser| parser.level(0))?);
            if !self.accept("]") {
                return Err(self.unexpected("`]`").help("write list[i], or table[row][column]"));
            }
        }
        Ok(positions)
    }

    /// `min(cash, 1,000)` would quietly be 0.
    fn follows_a_thousands_comma(&self) -> bool {
        matches!(self.peek().as_bytes(), [b'0', b'0'..=b'9', ..])
    }

    /// `10% + 5` would quietly be the remainder of 10 and 5.
    fn follows_a_percent_sign(&self) -> bool {
        let before = self.text[..self.span(self.next - 1).end].strip_suffix('%');
        before.is_some_and(|before| before.ends_with(|c: char| c.is_ascii_digit()))
            && ["+", "-"].contains(&self.peek())
    }

    fn close(&mut self, expected: &str) -> Result<()> {
        if self.accept(")") { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    fn unexpected(&self, expected: &str) -> Error {
        let token = self.peek();
        let previous = self.next.checked_sub(1).map_or("", |token| &self.text[self.span(token)]);
        let remedy = match token {
            _ if previous == "%" => "`%` is the remainder; write 5 percent as 0.05",
            "=" => "compare with `==`",
            "&&" | "&" => "write `and`",
            "||" | "|" => "write `or`",
            "!" => "write `not`",
            "<>" => "write `!=`",
            "=>" => "write `>=`",
            "=<" => "write `<=`",
            "^" | "**" => "write pow(a, b)",
            "//" => "write floor(a / b)",
            "[" => "give the list a name of its own, under [rules], [params] or [let]",
            "?" => "write if(condition, a, b)",
            "$" | "," => "write amounts as plain numbers: 1000.50 or 1_000.50",
            _ => "an expression looks like: min(2 * last_stake, cash / 10)",
        };
        let found = if token.is_empty() {
            "the end".to_owned()
        } else {
            format!("`{}`", text::shorten(token, 40))
        };
        Error::input(format!("expected {expected}, but found {found}"))
            .at(&self.place(self.next, self.next))
            .help(remedy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(expr: &Expr) -> String {
        match &expr.form {
            Form::Number(number) => number.to_string(),
            Form::Name(name) => name.clone(),
            Form::Negate(inner) => format!("-{}", shape(inner)),
            Form::Not(inner) => format!("!{}", shape(inner)),
            Form::Chain(first, rest) => {
                let rest =
                    rest.iter().map(|(operator, right)| format!(" {operator:?} {}", shape(right)));
                format!("({}{})", shape(first), rest.collect::<String>())
            }
            Form::Call(name, arguments) | Form::Entry(name, arguments) => {
                format!("{name}{:?}", arguments.iter().map(shape).collect::<Vec<_>>())
            }
            Form::List(_) => unreachable!("no text is a list"),
        }
    }

    fn read(text: &str) -> Result<String> {
        parse(&Node::of_text("when", text)).map(|expr| shape(&expr))
    }

    #[test]
    fn operators_bind_as_in_arithmetic() {
        assert_eq!(
            read("1 - 2 * -x - 1e-1").unwrap(),
            "(1 Subtract (2 Multiply -x) Subtract 1/10)"
        );
        assert_eq!(read("not a < b or c and d").unwrap(), "(!(a Less b) Or (c And d))");
    }

    #[test]
    fn mistakes_get_a_remedy() {
        let table = [
            ("a = 1", "=="),
            ("cash * 5%", "0.05"),
            ("1 < a < 2", "a < b and b < c"),
            ("min(cash, 1,000)", "plain numbers"),
            ("(1", "expected `)`"),
            ("", "found the end"),
        ];
        for (text, remedy) in table {
            assert!(read(text).unwrap_err().to_string().contains(remedy), "{text}");
        }
    }

    #[test]
    fn nesting_is_bounded_but_length_is_not() {
        let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
        assert!(read(&nested(64)).is_ok());
        assert!(read(&nested(65)).unwrap_err().message().contains("limit of 64"));
        assert!(read(&["1"; 50_000].join("+")).is_ok());
    }
}
