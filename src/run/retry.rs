//! An apply is planned once, so it reads again until Kubernetes has answered all that the plan needs.
//!
//! ScyllaDB is not waited for here. The run asks it before each step, and a repair must get by without it.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::events::{Event, Reporter, Wait};
use crate::input::databases::PeerIndex;
use crate::input::evidence::{self, Missing};
use crate::k8s::inventory::Failure;
use crate::k8s::meta::Id;
use crate::load::LoadError;
use crate::load::sources::Loaded;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// After `timeout`, unless that is zero, it returns what there is. The apply is then refused for what it lacks.
pub async fn until_answered(
    load: impl AsyncFn() -> Result<Loaded, LoadError>,
    timeout: Option<Duration>,
    reporter: &mut dyn Reporter,
) -> Result<Loaded, LoadError> {
    let Some(timeout) = timeout else { return load().await };
    let began = Instant::now();
    let mut pause = FIRST_PAUSE;
    loop {
        let loaded = load().await?;
        let Some((id, missing)) = worth_asking_again(&loaded) else { return Ok(loaded) };
        if !timeout.is_zero() && began.elapsed() + pause > timeout {
            return Ok(loaded);
        }
        reporter.report(&id, &Event::Waiting(&Wait::Objects(missing)));
        sleep(pause).await;
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

fn worth_asking_again(Loaded { inputs, surroundings, .. }: &Loaded) -> Option<(Id, Vec<Missing>)> {
    let peer_index = PeerIndex::new(inputs, surroundings);
    inputs.iter().find_map(|input| {
        let mut missing = evidence::all_missing(input, &peer_index.of(input), &surroundings.current);
        missing.retain(|missing| missing.holds_up_an_apply(&input.settings));
        // No wait changes a Role.
        let is_forbidden =
            missing.iter().filter_map(Missing::unread).any(|unread| unread.failure == Failure::Forbidden);
        (!missing.is_empty() && !is_forbidden).then(|| (input.id().clone(), missing))
    })
}
