//! All benchmarks, side by side in one run: `cargo bench`. `docs/reference/benchmarks.md` has the method.
//!
//! Each measurement gets fresh processes, so that peak memory means something: this program starts
//! itself as a host with the fake daemon, and the host starts a consumer.

mod consumer;
mod drain;
mod host;
mod job;
mod tables;
mod waiting;

fn main() {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["host", job] => runtime().block_on(host::measure(serde_json::from_str(job).unwrap())),
        ["consumer", job, url] => {
            runtime().block_on(consumer::consume(serde_json::from_str(job).unwrap(), url))
        }
        ref wanted => tables::print(wanted),
    }
}
