//! Notices that a person has started to type while the bots are playing, without taking the keys.

pub use platform::KeyWatch;

#[cfg(unix)]
mod platform {
    use std::io;
    use std::time::Duration;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::termios::{LocalModes, OptionalActions, Termios, tcgetattr, tcsetattr};

    /// While it lasts, keys are not echoed, and can be noticed before Enter is pressed.
    pub struct KeyWatch {
        usual: Termios,
    }

    impl KeyWatch {
        pub fn start() -> io::Result<KeyWatch> {
            let usual = tcgetattr(io::stdin())?;
            let mut watching = usual.clone();
            watching.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
            tcsetattr(io::stdin(), OptionalActions::Now, &watching)?;
            Ok(KeyWatch { usual })
        }

        /// Waits for a key, and says whether one has come. A signal cuts the wait short.
        pub fn has_key_within(&self, time: Duration) -> bool {
            let stdin = io::stdin();
            let mut watched = [PollFd::new(&stdin, PollFlags::IN)];
            let timeout = Timespec::try_from(time).unwrap_or_default();
            poll(&mut watched, Some(&timeout)).is_ok_and(|ready| ready > 0)
        }
    }

    impl Drop for KeyWatch {
        fn drop(&mut self) {
            // With the terminal gone, there is nothing to put right.
            tcsetattr(io::stdin(), OptionalActions::Now, &self.usual).ok();
        }
    }
}

/// Elsewhere the bots keep their pace, and Ctrl-C is the way to break in.
#[cfg(not(unix))]
mod platform {
    use std::time::Duration;
    use std::{io, thread};

    pub struct KeyWatch;

    impl KeyWatch {
        pub fn start() -> io::Result<KeyWatch> {
            Ok(KeyWatch)
        }

        pub fn has_key_within(&self, time: Duration) -> bool {
            thread::sleep(time);
            false
        }
    }
}
