//! An apply is planned once, so it reads again until Kubernetes has answered all that the plan needs.
//!
//! ScyllaDB is not waited for here. The run asks it before each step, and a repair must get by without it.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::Error;
use super::sources::Loaded;
use crate::apply::console::{Console, Event};
use crate::object::Id;
use crate::plan::databases::Directory;
use crate::plan::evidence::{self, Missing};
use crate::snapshot::inventory::Failure;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// After `timeout`, unless that is zero, it returns what there is. The apply is then refused for what it lacks.
pub async fn until_answered(
    load: impl AsyncFn() -> Result<Loaded, Error>,
    timeout: Option<Duration>,
    console: &mut Console,
) -> Result<Loaded, Error> {
    let Some(timeout) = timeout else { return load().await };
    let (began, mut pause) = (Instant::now(), FIRST_PAUSE);
    loop {
        let loaded = load().await?;
        let Some((id, missing)) = worth_asking_again(&loaded) else { return Ok(loaded) };
        if !timeout.is_zero() && began.elapsed() + pause > timeout {
            return Ok(loaded);
        }
        let message = format!("evidence-missing: {}", evidence::describe(&missing));
        console.say(&id, &Event::Waiting { message: &message });
        sleep(pause).await;
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

fn worth_asking_again(Loaded { subjects, world, .. }: &Loaded) -> Option<(Id, Vec<Missing>)> {
    let directory = Directory::new(subjects, world);
    subjects.iter().find_map(|subject| {
        let mut missing = evidence::all_missing(subject, &directory.of(subject), &world.current);
        missing.retain(|missing| missing.holds_up_an_apply(&subject.settings));
        // No wait changes a Role.
        let is_forbidden =
            missing.iter().filter_map(Missing::unread).any(|unread| unread.failure == Failure::Forbidden);
        (!missing.is_empty() && !is_forbidden).then(|| (subject.id().clone(), missing))
    })
}
