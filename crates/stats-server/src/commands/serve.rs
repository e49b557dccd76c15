//! Serves the API until it is told to stop. This is what the binary does without a subcommand.

use anyhow::{Context, Result, anyhow};
use realtime_statistic::demo::Demo;
use realtime_statistic::settings::{Settings, as_flags};
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use store::{Store, SystemClock};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

/// A restore this quick is waited for, so that the first request need not be told to come back.
const BRIEF_RESTORE: Duration = Duration::from_secs(1);

pub async fn run(mut settings: Settings) -> Result<()> {
    // glibc keeps twice as much free memory as the largest block that it has freed. With less than this, it would give
    // each batch's memory back to the system, and take it again for the next.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
    #[cfg(unix)]
    crate::os_limits::adapt(&mut settings.policy.limits)?;
    let termination = contract::termination().context("could not listen for signals")?;
    check_issuer(&settings).await?;
    let listener = bind(&settings).await?;
    let store = Arc::new(Store::open(&settings.storage, settings.given, Arc::new(SystemClock))?);
    let mut background = JoinSet::new();
    let restored = tokio::time::timeout(BRIEF_RESTORE, store.restored()).await.ok().transpose()?;
    if restored.is_some() {
        adopt_stored(&mut settings, &store);
    } else {
        tracing::info!("restoring the stored transactions; /ready fails until that is done");
        settings.assume_least_memory();
        let (mut settings, store) = (settings.clone(), store.clone());
        background.spawn(async move {
            if store.restored().await.is_ok() {
                adopt_stored(&mut settings, &store);
            }
        });
    }
    let server = realtime_statistic::server(&settings, store.clone())?;
    if settings.demo {
        tracing::warn!("this is a demo: its traffic is made up, and nothing is stored");
        let demo = Demo::set_up(store.clone(), fastrand::u64(..)).await;
        background.spawn(demo.context("could not set up the demo")?.feed());
    }
    announce(&settings, listener.local_addr()?, restored.is_some());
    tokio::select! {
        () = server.serve(listener, termination) => store.close().await,
        error = store.failed() => return Err(error.into()),
        error = first_panic(&mut background) => return Err(error),
    }
    tracing::info!("stopped");
    Ok(())
}

async fn check_issuer(settings: &Settings) -> Result<()> {
    let Some(issuer) = settings.policy.access.issuer.clone() else { return Ok(()) };
    tokio::task::spawn_blocking(move || issuer.check()).await?.map_err(|mismatch| {
        anyhow!("--jwt-issuer must be what tokens have in iss, but {mismatch}. If the tokens are right, add --jwt-jwks-url")
    })
}

/// Takes on the settings in force, which may come from the storage, and logs them.
fn adopt_stored(settings: &mut Settings, store: &Store) {
    let in_force = store.status().settings;
    settings.adopt(&in_force);
    tracing::info!("the settings in force are {}", as_flags(&in_force).join(" "));
    settings.sizing_warning().iter().for_each(|warning| tracing::warn!("{warning}"));
}

async fn first_panic(tasks: &mut JoinSet<()>) -> anyhow::Error {
    while let Some(outcome) = tasks.join_next().await {
        if let Err(panic) = outcome {
            return anyhow!("a background task failed, so the service must be restarted: {panic}");
        }
    }
    std::future::pending().await
}

async fn bind(settings: &Settings) -> Result<TcpListener> {
    let Settings { host, port, .. } = settings;
    TcpListener::bind((host.as_str(), *port)).await.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => {
            anyhow!("port {port} on {host} is already in use: stop what is using it, or choose another with --port")
        }
        _ => anyhow!("could not listen on host {host:?}, port {port}: {error}"),
    })
}

fn announce(settings: &Settings, address: SocketAddr, is_restored: bool) {
    settings.exposure_warning(address).iter().for_each(|warning| tracing::warn!("{warning}"));
    // A window that is not given may turn out to be stored.
    let is_window_known = is_restored || settings.given.window.is_some();
    let window =
        if is_window_known { format!(" a window of {}", settings.window) } else { String::new() };
    let (storage, url) = (&settings.storage, format!("http://{address}"));
    tracing::info!(
        "serving{window} from {storage} at {url}, with the dashboard there and Swagger UI at {url}/docs"
    );
}
