/// Who made a step. The window asks before undoing one that the user did not make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepOrigin {
    User = 0,
    /// A source file changed on disk.
    Reload = 1,
    /// It came through Git. Undoing it takes back the merge base too.
    Team = 2,
}
