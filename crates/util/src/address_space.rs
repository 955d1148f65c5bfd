//! The cap that `ulimit -v`, or a farm's scheduler, has put on this process's address space.

/// Where Linux lists a process's resource limits.
const LIMITS_FILE: &str = "/proc/self/limits";

/// The cap in mebibytes, if there is one and the system says so.
pub(crate) fn cap_mb() -> Option<u64> {
    cap_mb_in(&std::fs::read_to_string(LIMITS_FILE).ok()?)
}

fn cap_mb_in(limits: &str) -> Option<u64> {
    let mut lines = limits.lines();
    let columns = lines.find_map(|line| line.strip_prefix("Max address space"))?;
    let soft_limit_bytes: u64 = columns.split_whitespace().next()?.parse().ok()?;
    Some(soft_limit_bytes >> 20)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_soft_limit_is_the_cap() {
        let capped = "Max open files  1024  4096  files\nMax address space  3145728  unlimited";
        assert_eq!(cap_mb_in(capped), Some(3));
        assert_eq!(cap_mb_in("Max address space  unlimited  unlimited"), None);
    }
}
