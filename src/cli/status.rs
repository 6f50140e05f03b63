//! `kubectl scylla status`.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use futures::future::join_all;
use tokio::time::Instant;

use super::options::{self, DatabaseOptions};
use super::selection::ClusterSelection;
use super::{CliError, Exit};
use crate::checks::unschedulable_pod;
use crate::client::api::Api;
use crate::client::connection::{Connection, duration};
use crate::client::contexts::Contexts;
use crate::input::databases::{self, Peer, PeerIndex};
use crate::input::evidence::{self, Missing};
use crate::input::plan_input::PlanInput;
use crate::input::surroundings::Surroundings;
use crate::k8s::meta::Id;
use crate::load::configuration::Configuration;
use crate::load::{LoadError, sources};
use crate::report::console::RunFormat;
use crate::report::status::{self, Screen};
use crate::run::journal::Journal;
use crate::run::lock;
use crate::run::status::Status;
use crate::util::terminal::{complain, print};
use crate::util::{clock, words};

/// Show racks, revisions and hosts, whether a node can be restarted or drained now, and any hold or unfinished apply
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct StatusArguments {
    #[command(flatten)]
    selection: ClusterSelection,
    /// The format of the report
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: RunFormat,
    /// Wait until every node is up and nothing is pending; exit with 3 if that takes longer (1h unless given; 0 waits for ever)
    #[arg(long, value_name = "DURATION", value_parser = duration, num_args = 0..=1, default_missing_value = "1h")]
    wait: Option<Duration>,
    /// Show it again whenever it changes, until Ctrl-C
    #[arg(short, long, conflicts_with = "wait")]
    watch: bool,
    #[command(flatten)]
    database: DatabaseOptions,
}

const EXAMPLES: &str = "Examples:
  kubectl scylla status orders -n scylla
  kubectl scylla status -A -o json
  kubectl scylla status orders --watch
  kubectl scylla status orders --wait 30m

  # A database with a datacenter in each of two Kubernetes clusters
  kubectl scylla status orders --context us --peer-context eu";

/// The pause between two readings doubles from the first of these to the second.
const PAUSES: (Duration, Duration) = (Duration::from_millis(500), Duration::from_secs(4));

const WATCH_PAUSE: Duration = Duration::from_secs(2);

pub async fn run(arguments: StatusArguments, connection: &Connection) -> Result<Exit, CliError> {
    let configuration = options::configuration(&arguments.database, &Default::default())?.with_hosts_for_any_pod();
    let contexts = Contexts::open(connection).await?;
    let read = async || read(&arguments.selection, &contexts, &configuration).await;
    let can_redraw = io::stdout().is_terminal() && std::env::var_os("TERM").is_some_and(|name| name != "dumb");
    let screen = if arguments.watch && can_redraw { Screen::IsRedrawn } else { Screen::Scrolls };
    let place = arguments.selection.place(&contexts);
    let write = |out: &mut dyn Write, statuses: &[Status]| match arguments.output {
        RunFormat::Table => status::write(out, statuses, &place, screen),
        RunFormat::Json => status::write_json(out, statuses),
    };
    if arguments.watch {
        return watch(read().await?, read, write, arguments.output, screen).await;
    }
    let being_recreated = async || arguments.selection.being_recreated(&contexts).await;
    // A cluster may be deleted or created again during a reading, so that is asked on both sides of it.
    let read_to_wait = async || {
        let (before, reading) = (being_recreated().await?, read().await);
        match before.or(being_recreated().await?) {
            Some(id) => Ok(Awaited::BeingRecreated(id)),
            None => reading.map(Awaited::Clusters),
        }
    };
    let statuses = match arguments.wait {
        None => read().await?,
        Some(limit) => match wait(read_to_wait, limit).await? {
            Awaited::Clusters(statuses) => statuses,
            Awaited::BeingRecreated(id) => return Ok(time_is_up(&recreating(&id))),
        },
    };
    let unseen: Vec<LoadError> = match arguments.selection.deleted(&contexts).await {
        Ok(ids) => ids.iter().map(sources::only_a_journal).collect(),
        Err(error) => vec![error.into()],
    };
    for error in unseen {
        match arguments.wait {
            Some(_) => return Err(error.into()),
            None => complain("warning", &error.to_string()),
        }
    }
    if arguments.wait.is_some() && statuses.is_empty() {
        return Err(CliError::Usage(format!("there is no ScyllaCluster to wait for {place}")));
    }
    print(|out| write(out, &statuses))?;
    let Some(pending) = pending(&statuses).filter(|_| arguments.wait.is_some()) else { return Ok(Exit::Passed) };
    Ok(time_is_up(&pending))
}

/// What a wait finds.
enum Awaited {
    Clusters(Vec<Status>),
    BeingRecreated(Id),
}

fn time_is_up(pending: &str) -> Exit {
    complain("error", &format!("the time is up, and {pending}"));
    Exit::Refused
}

fn recreating(id: &Id) -> String {
    format!("an apply is creating ScyllaCluster {id} again")
}

/// A terminal shows the latest status in place. Anything else gets one after another.
async fn watch(
    first: Vec<Status>,
    read: impl AsyncFn() -> Result<Vec<Status>, CliError>,
    write: impl Fn(&mut dyn Write, &[Status]) -> io::Result<()>,
    format: RunFormat,
    screen: Screen,
) -> Result<Exit, CliError> {
    const CLEAR_THE_SCREEN: &str = "\x1b[H\x1b[2J";
    let (mut reading, mut shown) = (Ok(first), Vec::new());
    loop {
        let mut text = Vec::new();
        match reading {
            Ok(statuses) => write(&mut text, &statuses)?,
            // The API server may be back, and an apply that grows volumes deletes the cluster for a moment.
            Err(error) if format == RunFormat::Table => {
                writeln!(text, "No status: {}", words::inert(&CliError::to_string(&error)))?
            }
            Err(error) => complain("warning", &error.to_string()),
        }
        if text != shown {
            let lead = match format {
                RunFormat::Table if screen == Screen::IsRedrawn => {
                    format!("{CLEAR_THE_SCREEN}Last change: {}\n", clock::now())
                }
                RunFormat::Table => format!("--- {}\n", clock::now()),
                RunFormat::Json => String::new(),
            };
            match io::stdout().write_all(&[lead.as_bytes(), &text].concat()) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(Exit::Passed),
                written => written?,
            }
            shown = text;
        }
        tokio::time::sleep(WATCH_PAUSE).await;
        reading = read().await;
    }
}

/// Reads again until nothing is pending or the time is up, and returns the last reading.
async fn wait(read: impl AsyncFn() -> Result<Awaited, CliError>, limit: Duration) -> Result<Awaited, CliError> {
    let first = read().await?;
    if matches!(&first, Awaited::Clusters(statuses) if statuses.is_empty()) {
        return Ok(first);
    }
    let deadline = Instant::now().checked_add(limit).filter(|_| !limit.is_zero());
    let (mut reading, mut pause, mut told) = (Ok(first), PAUSES.0, None);
    loop {
        let awaited = match &reading {
            Ok(Awaited::Clusters(statuses)) if statuses.is_empty() => {
                return Err(CliError::Usage("the ScyllaClusters that were waited for are gone".into()));
            }
            Ok(Awaited::Clusters(statuses)) => pending(statuses),
            Ok(Awaited::BeingRecreated(id)) => Some(recreating(id)),
            // The API server may be back in time.
            Err(error @ CliError::Load(LoadError::Client(_))) => Some(error.to_string()),
            Err(_) => None,
        };
        let left = deadline.map_or(pause, |deadline| deadline.saturating_duration_since(Instant::now()));
        let Some(awaited) = awaited.filter(|_| !left.is_zero()) else { return reading };
        if told.as_ref() != Some(&awaited) {
            let _ = writeln!(io::stderr(), "waiting: {}", words::inert(told.insert(awaited)));
        }
        tokio::time::sleep(pause.min(left)).await;
        pause = PAUSES.1.min(pause * 2);
        reading = read().await;
    }
}

fn pending(statuses: &[Status]) -> Option<String> {
    statuses.iter().find_map(|status| Some(format!("in {}, {}", status.target, status.pending.as_ref()?)))
}

async fn read(
    selection: &ClusterSelection,
    contexts: &Contexts<'_>,
    configuration: &Configuration,
) -> Result<Vec<Status>, CliError> {
    let loaded = selection.load(contexts, configuration).await?;
    let mut inputs = Vec::new();
    for loaded in &loaded {
        let api = loaded.api(contexts).await?;
        let peer_index = PeerIndex::new(&loaded.inputs, &loaded.surroundings);
        inputs
            .extend(loaded.inputs.iter().map(|input| (api.clone(), input, peer_index.of(input), &loaded.surroundings)));
    }
    // It takes seconds to see that a lock is not renewed, so all are watched at once.
    Ok(join_all(inputs.iter().map(|(api, input, peers, surroundings)| of(api, input, peers, surroundings))).await)
}

async fn of(api: &Api, input: &PlanInput, peers: &[Peer], surroundings: &Surroundings) -> Status {
    let mut assumptions = input.assumptions.clone();
    let database = databases::database(input, peers, &mut assumptions);
    let mut missing = evidence::all_missing(input, peers, &surroundings.current);
    // The rest bear only on a change.
    missing.retain(|missing| match missing {
        Missing::Extra(unread) => unschedulable_pod::READS.contains(&unread.kind),
        missing => !matches!(missing, Missing::Tablets(_)),
    });
    let (journal, journal_error) = match Journal::find(input.id(), &surroundings.current) {
        Ok(journal) => (journal, None),
        Err(error) => (None, Some(error.to_string())),
    };
    let runner = match &journal {
        Some(journal) => lock::runner(api, input.id(), journal).await,
        None => None,
    };
    let mut status = Status::of(input, surroundings, &database, journal.as_ref().zip(Some(runner)), assumptions);
    // An apply may have a step in flight in a member that this command was not told of.
    if let Some(joint) = journal.as_ref().and_then(Journal::joint).filter(|_| status.unread_members.is_empty()) {
        let seen = status.members.iter().map(|member| member.datacenter.as_str());
        status.unread_members =
            joint.unseen(&Vec::from_iter(seen.chain([&*input.before.cluster.spec.datacenter.name])));
        missing.extend(status.unread_members.iter().cloned().map(Missing::Member));
    }
    status.pending = journal_error.clone().or(status.pending);
    Status { journal_error, ..status.lacking(&missing) }
}
