use std::time::{Duration, Instant};

/// How long this thread has run, or the time that has passed where the system does not tell.
pub(crate) fn processor_time() -> Duration {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    if let Ok(time) = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into() {
        return time;
    }
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed()
}
