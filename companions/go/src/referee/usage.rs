//! The processor time and memory of a running program, as Linux reports them.

use std::fs;

/// The unit of times in `/proc`, whatever the kernel's own tick.
const TICKS_PER_SECOND: f64 = 100.0;

#[derive(Clone, Copy)]
pub struct Usage {
    pub cpu_seconds: f64,
    pub peak_memory_kib: u64,
}

impl Usage {
    /// The sum over a process and its descendants; none on other systems, or once it has exited.
    pub fn of(process: u32) -> Option<Self> {
        let read = |file: &str| fs::read_to_string(format!("/proc/{process}/{file}")).ok();
        let (stat, status) = (read("stat")?, read("status")?);
        // User and system time, its own and that of finished children, are fields 14 to 17. Field 2 ends in ")".
        let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(4);
        let ticks: f64 = times.filter_map(|field| field.parse::<f64>().ok()).sum();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
        let own = Self { cpu_seconds: ticks / TICKS_PER_SECOND, peak_memory_kib: peak.parse().ok()? };

        let children = read(&format!("task/{process}/children")).unwrap_or_default();
        let children = children.split_whitespace().filter_map(|child| Self::of(child.parse().ok()?));
        Some(children.fold(own, |sum, child| Self {
            cpu_seconds: sum.cpu_seconds + child.cpu_seconds,
            peak_memory_kib: sum.peak_memory_kib + child.peak_memory_kib,
        }))
    }
}
