use crate::stage::Stage;

#[test]
fn lines_break_between_words() {
    let mut stage = Stage::default();
    let width = stage.width("quick brown") + 1.0;
    assert_eq!(stage.lines("the quick brown fox jumps", width), ["the quick", "brown fox", "jumps"]);
}

#[test]
fn a_word_that_is_too_long_is_broken_and_a_no_break_space_is_not() {
    let mut stage = Stage::default();
    let width = stage.width("mmmm") + 1.0;
    assert_eq!(stage.lines("mmmmmmmmmm", width), ["mmmm", "mmmm", "mm"]);
    assert_eq!(stage.lines("mm 5\u{A0}km", width), ["mm", "5\u{A0}km"]);
}

#[test]
fn every_line_ending_counts_once() {
    let mut stage = Stage::default();
    assert_eq!(stage.lines("a\r\nb\rc\n\nd\u{2028}e\n", 100.0), ["a", "b", "c", "", "d", "e", ""]);
    assert_eq!(stage.lay_out("", None).size().y, stage.lay_out("a", None).size().y);
}

#[test]
fn chinese_breaks_between_characters_but_not_before_punctuation() {
    let mut stage = Stage::sized(10.0);
    assert_eq!(stage.lines("你好世界你好", 41.0), ["你好世界", "你好"]);
    assert_eq!(stage.lines("你好世界。你好", 41.0), ["你好世", "界。你好"]);
}

#[test]
fn japanese_keeps_brackets_and_small_kana_with_their_words() {
    let mut stage = Stage::sized(10.0);
    assert_eq!(stage.lines("これは「本」だ", 41.0), ["これは", "「本」だ"]);
    assert_eq!(stage.lines("あいうきょう", 41.0), ["あいう", "きょう"]);
}

#[test]
fn text_fits_the_width_that_it_measured() {
    let (mut stage, mut random) = (Stage::default(), fastrand::Rng::with_seed(7));
    let words = ["fire", "a", "Wavy", "שלום", "مرحبا", "日本語。", "1,5", "(x)"];
    for _ in 0..100 {
        let text = Vec::from_iter((0..random.usize(1..9)).map(|_| words[random.usize(..words.len())])).join(" ");
        stage.style.size = 5.0 + random.f32() * 50.0;
        let width = stage.width(&text);
        assert_eq!(stage.lay_out(&text, Some(width)).line_ranges().count(), 1, "{text}");
        let narrow = stage.style.size * 5.0;
        assert!(stage.lay_out(&text, Some(narrow)).size().x <= narrow * 1.001, "{text}");
    }
}
