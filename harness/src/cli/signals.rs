//! The signals that ask a command to stop.

#[cfg(unix)]
pub(super) use self::unix::{interrupted, interrupted_again};
#[cfg(not(unix))]
pub(super) use self::{ctrl_c as interrupted, ctrl_c as interrupted_again};

#[cfg(not(unix))]
pub(super) async fn ctrl_c() {
    let _ = tokio::signal::ctrl_c().await;
}

#[cfg(unix)]
mod unix {
    use rustix::process::Signal;
    use tokio::signal::unix::{SignalKind, signal};

    use crate::util::process::is_ignored;

    const STOP_SIGNALS: [Signal; 3] = [Signal::INT, Signal::TERM, Signal::QUIT];

    /// Completes when the user or the system asks this process to stop, or its terminal closes. It listens at once,
    /// before it is polled.
    pub(in crate::cli) fn interrupted() -> impl Future<Output = ()> {
        // With a SIGXFSZ handler, a write past the file size limit fails and doesn't kill the process.
        let _ = signal(SignalKind::from_raw(Signal::XFSZ.as_raw()));
        let hang_up = (!is_ignored(Signal::HUP)).then_some(Signal::HUP);
        any_of(STOP_SIGNALS.into_iter().chain(hang_up))
    }

    /// Completes on a second stop signal. SIGHUP doesn't count, since a closing terminal may send it twice.
    pub(in crate::cli) async fn interrupted_again() {
        any_of(STOP_SIGNALS).await;
    }

    fn any_of(signals: impl IntoIterator<Item = Signal>) -> impl Future<Output = ()> {
        let handlers = signals.into_iter().flat_map(|it| signal(SignalKind::from_raw(it.as_raw())));
        let mut handlers: Vec<_> = handlers.collect();
        std::future::poll_fn(move |context| {
            let received = handlers.iter_mut().any(|handler| handler.poll_recv(context).is_ready());
            if received { std::task::Poll::Ready(()) } else { std::task::Poll::Pending }
        })
    }
}
