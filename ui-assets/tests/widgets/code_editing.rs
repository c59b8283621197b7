use egui::{Event, ImeEvent, Key, Modifiers, OutputCommand};

use crate::support::{User, editor, text};

const CTRL: Modifiers = Modifiers::COMMAND;

#[test]
fn typed_blocks_indent_themselves() {
    let expected = "\
function f(a)
    if a then
        endless = if a then 1 else 2
    elseif b then -- do
        t = {
            s = \"then {\",
        }
    else
        call(function()
            if a then return end
        end)
    end
end";
    let mut harness = editor("");
    harness.write(&expected.lines().map(str::trim).collect::<Vec<_>>().join("\n"));
    assert_eq!(text(&harness), expected);
}

#[test]
fn enter_between_braces_opens_a_block_in_the_style_of_the_file() {
    let mut harness = editor("do\n\tt = {}");
    harness.chord(CTRL, Key::End);
    harness.press(Key::ArrowLeft);
    harness.write("\nx");
    assert_eq!(text(&harness), "do\n\tt = {\n\t\tx\n\t}");
}

#[test]
fn selected_lines_are_indented_and_commented_together() {
    let mut harness = editor("a\n\n  b\nc");
    for _ in 0..3 {
        harness.chord(Modifiers::SHIFT, Key::ArrowDown);
    }
    harness.press(Key::Tab);
    assert_eq!(text(&harness), "  a\n\n    b\nc");
    harness.chord(CTRL, Key::Slash);
    assert_eq!(text(&harness), "  -- a\n\n  --   b\nc");
    harness.click("Toggle comment");
    harness.chord(Modifiers::SHIFT, Key::Tab);
    harness.chord(Modifiers::SHIFT, Key::Tab);
    assert_eq!(text(&harness), "a\n\nb\nc");
}

#[test]
fn undo_goes_by_kind_of_edit_and_its_keys_are_consumed() {
    let mut harness = editor("");
    harness.write("hello");
    harness.press(Key::Backspace);
    harness.press(Key::Backspace);
    harness.write("p");
    harness.press(Key::Home);
    harness.write("oh ");
    for expected in ["help", "hel", "hello", "", ""] {
        harness.chord(CTRL, Key::Z);
        assert_eq!(text(&harness), expected);
    }
    harness.chord(CTRL, Key::Y);
    harness.chord(CTRL | Modifiers::SHIFT, Key::Z);
    assert_eq!(text(&harness), "hel");
    harness.chord(CTRL, Key::S);
    assert_eq!(harness.state().unconsumed, [Key::S]);
}

#[test]
fn the_cursor_moves_by_words_and_whole_characters() {
    let mut harness = editor("дверь.open e\u{301}\nx\n门门门门");
    harness.chord(CTRL, Key::ArrowRight);
    harness.chord(CTRL, Key::Backspace);
    harness.press(Key::End);
    harness.press(Key::Backspace);
    harness.press(Key::ArrowDown);
    harness.press(Key::ArrowDown);
    harness.write("|");
    assert_eq!(text(&harness), ".open \nx\n门门门|门");
}

#[test]
fn the_clipboard_takes_a_line_and_pastes_any_line_ending() {
    let mut harness = editor("one\ntwo");
    harness.event(Event::Cut);
    harness.step();
    assert_eq!(harness.output().platform_output.commands, [OutputCommand::CopyText("one\n".into())]);
    harness.send(Event::Paste("a\r\n\tb\rc\n".into()));
    assert_eq!(text(&harness), "a\n\tb\nc\ntwo");
}

#[test]
fn a_file_keeps_its_line_endings() {
    let mut harness = editor("\u{feff}a\r\nb\r\n");
    harness.press(Key::End);
    harness.write("\nx");
    assert_eq!(text(&harness), "a\r\nx\r\nb\r\n");
}

#[test]
fn backspace_during_composition_changes_only_the_composition() {
    let mut harness = editor("x");
    harness.press(Key::End);
    harness.send(Event::Ime(ImeEvent::Enabled));
    harness.send(Event::Ime(ImeEvent::Preedit("men".into())));
    harness.press(Key::Backspace);
    harness.chord(CTRL, Key::D);
    harness.send(Event::Ime(ImeEvent::Preedit("me".into())));
    assert!(harness.shows("xme"));
    assert_eq!((text(&harness).as_str(), harness.state().changes), ("x", 0));
    assert_eq!(harness.state().unconsumed, []);
    harness.send(Event::Ime(ImeEvent::Commit("门".into())));
    assert_eq!((text(&harness).as_str(), harness.state().changes), ("x门", 1));
}

#[test]
fn replacing_the_text_keeps_the_line_and_can_be_undone() {
    let mut harness = editor("a\nbcd\ne");
    harness.press(Key::ArrowDown);
    harness.press(Key::ArrowRight);
    let revision = harness.state().editor.revision();
    harness.state_mut().editor.replace_text("1\nя\n3\n4");
    harness.run();
    assert_eq!((harness.state().editor.cursor_line(), harness.state().changes), (2, 0));
    assert_ne!(harness.state().editor.revision(), revision);
    harness.chord(CTRL, Key::Z);
    assert_eq!(text(&harness), "a\nbcd\ne");
}

#[test]
fn any_keys_undo_and_redo_exactly() {
    #[rustfmt::skip]
    let keys = [
        Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown, Key::Home, Key::End, Key::PageUp, Key::Enter,
        Key::Tab, Key::Backspace, Key::Delete, Key::Slash, Key::A, Key::Z,
    ];
    let pieces =
        ["end", " ", "\t", "do", "{", "}", "--", "[=[", "]=]", "\"\\", "门", "\u{301}", "👩‍🔧", "\u{a0}", "\0", "1e"];
    let original = "if a then\n\tb = 'é' --[[\n  ]] 门\nend\n";
    for seed in 0..12 {
        let (mut random, mut harness) = (fastrand::Rng::with_seed(seed), editor(original));
        for _ in 0..150 {
            let modifiers = random.choice([Modifiers::NONE, Modifiers::NONE, Modifiers::SHIFT, CTRL]).unwrap();
            let piece = random.choice(pieces).unwrap();
            harness.event(match random.u8(..12) {
                0..5 => Event::Text(piece.into()),
                5 => Event::Paste(format!("{piece}\r\n{piece}")),
                6 if modifiers == CTRL => Event::Cut,
                _ => Event::Key {
                    key: random.choice(keys).unwrap(),
                    physical_key: None,
                    pressed: true,
                    repeat: false,
                    modifiers,
                },
            });
        }
        harness.write("!");
        let edited = text(&harness);
        let editor = &mut harness.state_mut().editor;
        (0..200).for_each(|_| editor.undo());
        assert_eq!(editor.text(), original, "seed {seed}");
        (0..200).for_each(|_| editor.redo());
        assert_eq!(editor.text(), edited, "seed {seed}");
    }
}
