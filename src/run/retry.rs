//! An apply is planned once, so it reads again until Kubernetes has answered all that the plan needs.
//!
//! ScyllaDB is not waited for here. The run asks it before each step, and a repair must get by without it.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::events::{Event, Reporter, Wait};
use crate::input::databases::PeerIndex;
use crate::input::evidence::{self, Missing};
use crate::input::plan_input::PlanInput;
use crate::load::LoadError;
use crate::load::sources::Loaded;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// After `timeout`, unless that is zero, it returns what there is. The apply is then refused for what it lacks.
pub async fn until_answered(
    load: impl AsyncFn() -> Result<Vec<Loaded>, LoadError>,
    timeout: Option<Duration>,
    reporter: &mut dyn Reporter,
) -> Result<Vec<Loaded>, LoadError> {
    let Some(timeout) = timeout else { return load().await };
    let began = Instant::now();
    let mut pause = FIRST_PAUSE;
    loop {
        let loaded = load().await?;
        let Some((input, missing)) = loaded.iter().find_map(worth_asking_again) else { return Ok(loaded) };
        if !timeout.is_zero() && began.elapsed() + pause > timeout {
            return Ok(loaded);
        }
        reporter.set_member(input.label());
        reporter.report(input.id(), &Event::Waiting(&Wait::Objects(missing)));
        sleep(pause).await;
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

fn worth_asking_again(Loaded { inputs, surroundings, .. }: &Loaded) -> Option<(&PlanInput, Vec<Missing>)> {
    let peer_index = PeerIndex::new(inputs, surroundings);
    inputs.iter().find_map(|input| {
        let mut missing = evidence::all_missing(input, &peer_index.of(input), &surroundings.current);
        missing.retain(|missing| missing.holds_up_an_apply(&input.settings));
        // No wait changes a Role.
        let is_forbidden = missing.iter().any(Missing::is_forbidden);
        (!missing.is_empty() && !is_forbidden).then_some((input, missing))
    })
}
