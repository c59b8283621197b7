use loam_scene::{Key, ScriptError};
use mlua::chunk::Compiler;

use super::tokens::{Kind, tokenize};

const LONGEST_SCRIPT: usize = 16 << 20;

/// The first syntax error in the text. Nothing is run.
pub fn check_syntax(name: &str, text: &str) -> Option<ScriptError> {
    compile(None, name, text).err()
}

/// The bytecode that a built game runs. It is what the editor would run, line numbers included.
pub fn compile_for_pack(name: &str, text: &str) -> Result<Vec<u8>, ScriptError> {
    compile(None, name, text)
}

/// Turns text into bytecode. A project's scripts reach the virtual machine by no other way, so none can bring its own.
pub(crate) fn compile(script: Option<Key>, name: &str, text: &str) -> Result<Vec<u8>, ScriptError> {
    let error = |line, message| ScriptError { script, name: name.to_owned(), line, message };
    if text.len() > LONGEST_SCRIPT {
        return Err(error(None, format!("A script may be at most {} MB long", LONGEST_SCRIPT >> 20)));
    }
    let text = super::clean(text);
    // The compiler would take it for the end of the text.
    if let Some(zero) = text.find('\0') {
        let line = text[..zero].matches('\n').count() as u32 + 1;
        return Err(error(Some(line), "The text holds a zero byte, so it is not Lua source".to_owned()));
    }
    // A mutable global is looked up when called, so the sandbox's version of it is not compiled away.
    let compiler = Compiler::new().set_vector_ctor("Math.Vector3").set_mutable_globals(["pcall", "xpcall"]);
    // The names of a script's locals let a reload carry their values over.
    compiler.set_debug_level(2).compile(text.as_bytes()).map_err(|failure| {
        let report = match failure {
            mlua::Error::SyntaxError { message, .. } => message,
            other => other.to_string(),
        };
        match split_line(report.trim_start_matches(':')) {
            Some((line, message)) => {
                let explained = missing_feature(&text, line).or_else(|| after_return(&text, line, message));
                error(Some(line), explained.unwrap_or(message).to_owned())
            }
            None => error(None, report),
        }
    })
}

/// Splits `12: message`.
pub(crate) fn split_line(report: &str) -> Option<(u32, &str)> {
    let (line, message) = report.split_once(": ")?;
    Some((line.parse().ok()?, message))
}

/// Explains code that was added at the very end of a class.
fn after_return(text: &str, line: u32, message: &str) -> Option<&'static str> {
    let before = text.lines().take((line as usize).saturating_sub(1)).map(str::trim_end);
    let last = before.filter(|it| !it.is_empty() && !it.trim_start().starts_with("--")).last()?;
    (message.starts_with("Expected <eof>") && !message.contains("'end'") && last.starts_with("return"))
        .then_some("Nothing can follow the script's 'return'; move this above it")
}

/// Explains an error that comes of writing for a later version of Lua.
fn missing_feature(text: &str, line: u32) -> Option<&'static str> {
    let tokens = tokenize(text);
    let is_name = |index| tokens.text_of(index, Kind::Identifier).is_some();
    let explain = |index: usize| {
        let token = &tokens.code[index];
        let is_goto = token.kind == Kind::Identifier && token.text == "goto" && is_name(index + 1);
        let is_label = tokens.symbol(index) == "::" && is_name(index + 1) && tokens.symbol(index + 2) == "::";
        let is_bitwise =
            matches!((tokens.symbol(index), tokens.symbol(index + 1)), ("&" | "|" | "~", _) | ("<", "<") | (">", ">"));
        // The parser may notice a jump only on the line after it.
        if (is_goto || is_label) && (token.line == line || token.line + 1 == line) {
            Some("Luau has no 'goto' or labels; use 'continue' or 'break'")
        } else if is_bitwise && token.line == line {
            Some("Luau has no bitwise operators; use bit32.band, bor, bxor, bnot, lshift and rshift")
        } else {
            None
        }
    };
    (0..tokens.code.len()).find_map(explain)
}
