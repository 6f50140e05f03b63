//! The Lease that lets one apply at a time act on a cluster, and the fence that keeps any other from writing.
//!
//! Clocks differ between machines, so the time in a Lease is never read: a holder is alive if its Lease changes. A holder
//! stops writing [`VALIDITY`] after its last renewal, which is before anyone who watches for [`DURATION`] takes over.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout};

use super::journal::{Direction, Journal};
use super::{RunError, journal};
use crate::client::api::{Address, Api};
use crate::client::patch;
use crate::input::surroundings::ApplyRunner;
use crate::k8s::kind::Kind;
use crate::k8s::meta::Id;
use crate::operator::names::journal_name;
use crate::util::json::Lenient;

/// How long a killed run keeps the next one waiting.
const DURATION: Duration = Duration::from_secs(10);
const VALIDITY: Duration = Duration::from_secs(8);
const RENEWAL: Duration = Duration::from_secs(1);
/// Enough to see a renewal, for a report. Only [`DURATION`] is enough to take over.
const BRIEF_WATCH: Duration = Duration::from_secs(4);
/// A Lease that claims to last longer is not ours, and is not waited out.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// The Kubernetes user, the machine and the process.
pub async fn whoami(api: &Api) -> String {
    let user = api.username().await.or_else(|| std::env::var("USER").ok()).unwrap_or("someone".into());
    format!("{user} on {} (pid {})", gethostname::gethostname().display(), std::process::id())
}

fn address(id: &Id) -> Address {
    Address::one(Kind::Lease, &id.namespace, &journal_name(id))
}

fn holder_of(lease: &Value) -> &str {
    lease["spec"]["holderIdentity"].text()
}

/// A lock that nobody holds: it has no Lease, or one that was seen not to change.
#[derive(Clone, Debug, Default)]
pub struct Vacancy(Option<Value>);

impl Vacancy {
    /// Removes the Lease of a run that was killed, unless it has been taken since.
    pub async fn clear(self, api: &Api) -> Result<(), RunError> {
        match self.0 {
            Some(lease) => Ok(api.delete_unchanged(Kind::Lease, &lease).await?),
            None => Ok(()),
        }
    }
}

/// Watches the Lease for at most `limit`, or else for as long as it lasts, and fails at the first sign of life.
async fn watch(api: &Api, id: &Id, known: &Vacancy, limit: Option<Duration>) -> Result<Vacancy, RunError> {
    let Some(first) = api.get(&address(id)).await? else { return Ok(Vacancy(None)) };
    if holder_of(&first).is_empty() || known.0.as_ref().is_some_and(|known| known["spec"] == first["spec"]) {
        return Ok(Vacancy(Some(first)));
    }
    let lasts = Duration::from_secs(first["spec"]["leaseDurationSeconds"].count().unwrap_or(0).into());
    let end = Instant::now() + limit.unwrap_or(lasts.max(DURATION));
    loop {
        // Only a reading that began after the end shows that nothing happened until then.
        let is_over = Instant::now() >= end;
        match api.get(&address(id)).await? {
            Some(lease) if lease["spec"] != first["spec"] || lasts > LONGEST_WAIT => {
                return Err(RunError::Locked { id: id.clone(), holder: holder_of(&lease).to_owned() });
            }
            Some(_) if !is_over => sleep(RENEWAL / 4).await,
            vacant => return Ok(Vacancy(vacant)),
        }
    }
}

/// Who is renewing the lock, if anyone is seen to.
pub async fn holder(api: &Api, id: &Id) -> Result<Option<String>, RunError> {
    match watch(api, id, &Vacancy::default(), Some(BRIEF_WATCH)).await {
        Ok(_) => Ok(None),
        Err(RunError::Locked { holder, .. }) => Ok(Some(holder)),
        Err(error) => Err(error),
    }
}

/// The same, or None if the Lease cannot be read.
pub async fn runner(api: &Api, id: &Id, journal: &Journal) -> Option<ApplyRunner> {
    let nobody = ApplyRunner::Nobody { is_an_abort: journal.direction == Direction::Back };
    Some(holder(api, id).await.ok()?.map_or(nobody, ApplyRunner::Alive))
}

/// Waits out the Lease of a run that was killed, and fails as soon as it shows signs of life.
pub async fn await_vacancy(api: &Api, id: &Id) -> Result<Vacancy, RunError> {
    watch(api, id, &Vacancy::default(), None).await
}

pub struct Lock {
    lease: Lease,
    renewal: JoinHandle<()>,
}

#[derive(Clone)]
struct Lease {
    api: Api,
    id: Id,
    holder: String,
    /// Tells this run from another with the same user, machine name and process id, as containers have.
    acquired: String,
    tenure: Arc<Mutex<Tenure>>,
}

struct Tenure {
    renewed: Moment,
    /// How often the lock has lapsed and been renewed. What was decided before a lapse is not carried out after it.
    lapses: u64,
    /// Who has it instead.
    lost_to: Option<String>,
}

/// A laptop's monotonic clock stops while it sleeps, and its wall clock can be set back, so both are asked.
#[derive(Clone, Copy)]
struct Moment(Instant, SystemTime);

impl Moment {
    fn now() -> Self {
        Self(Instant::now(), SystemTime::now())
    }

    fn is_recent(self) -> bool {
        self.0.elapsed().max(self.1.elapsed().unwrap_or_default()) < VALIDITY
    }
}

impl Lock {
    /// `vacancy` is what was seen of the lock earlier, which need not be waited out again. `owner` is the ScyllaCluster's uid.
    pub async fn acquire(
        api: &Api,
        id: &Id,
        who: &str,
        vacancy: &Vacancy,
        owner: Option<&str>,
    ) -> Result<Self, RunError> {
        let Vacancy(expired) = watch(api, id, vacancy, None).await?;
        let tenure = Arc::new(Mutex::new(Tenure { renewed: Moment::now(), lapses: 0, lost_to: None }));
        let lease = Lease { api: api.clone(), id: id.clone(), holder: who.to_owned(), acquired: micro_time(), tenure };
        let mut object = json!({"metadata": journal::metadata(id, owner), "spec": lease.spec()});
        let taken = match &expired {
            Some(expired) => api.merge(address(id), &patch::on_this_version(expired, object)).await,
            None => {
                object["apiVersion"] = Kind::Lease.api_version().into();
                object["kind"] = "Lease".into();
                api.create(Address::all(Kind::Lease, &id.namespace), &object).await
            }
        };
        match taken {
            Ok(_) => Ok(Self { renewal: tokio::spawn(lease.clone().keep()), lease }),
            Err(error) if error.is_a_conflict() => {
                Err(RunError::Locked { id: id.clone(), holder: "a run that began at the same moment".into() })
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Fails if the Lease is known to have been taken or deleted.
    pub fn require_tenure(&self) -> Result<(), RunError> {
        self.lease.tenure().lost_to.as_ref().map_or(Ok(()), |holder| Err(self.lease.lost_to(holder)))
    }

    /// Tells, whenever it is called, whether the lock has been held without a break since now.
    pub fn unbroken_from_now(&self) -> impl Fn() -> bool + Send + Sync + use<> {
        let lease = self.lease.clone();
        let lapses = self.lease.tenure().lapses;
        move || {
            let tenure = lease.tenure();
            tenure.lapses == lapses && tenure.lost_to.is_none() && tenure.renewed.is_recent()
        }
    }

    /// Tells, whenever it is called, whether the Lease is known to have been taken or deleted.
    pub fn loss(&self) -> impl Fn() -> bool + Send + Sync + use<> {
        let lease = self.lease.clone();
        move || lease.tenure().lost_to.is_some()
    }

    /// Whether it has gone unrenewed for so long that nothing may be written.
    pub fn has_lapsed(&self) -> bool {
        !self.lease.tenure().renewed.is_recent()
    }

    /// Asks the API server, for a Lease that was taken or deleted before its time.
    pub async fn confirm(&self) -> Result<(), RunError> {
        self.lease.read().await.map(drop)
    }

    /// Ties the Lease to a ScyllaCluster that has just been created, so that it goes when that does; or to none.
    pub async fn set_owner(&self, fenced: &Api, owner: Option<&str>) -> Result<(), RunError> {
        let id = &self.lease.id;
        fenced.merge(address(id), &json!({"metadata": journal::metadata(id, owner)})).await?;
        Ok(())
    }

    pub async fn release(&self) -> Result<(), RunError> {
        self.renewal.abort();
        let delete = async || Ok(self.lease.api.delete_unchanged(Kind::Lease, &self.lease.read().await?).await?);
        match delete().await {
            // A renewal that was on its way has landed since the Lease was read. There is no other after it.
            Err(RunError::Client(error)) if error.is_a_conflict() => delete().await,
            deleted => deleted,
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.renewal.abort();
    }
}

pub(super) fn micro_time() -> String {
    humantime::format_rfc3339_micros(SystemTime::now()).to_string()
}

impl Lease {
    fn tenure(&self) -> MutexGuard<'_, Tenure> {
        self.tenure.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lost_to(&self, holder: &str) -> RunError {
        RunError::LockLost { id: self.id.clone(), holder: holder.to_owned() }
    }

    fn spec(&self) -> Value {
        json!({
            "holderIdentity": self.holder,
            "leaseDurationSeconds": DURATION.as_secs(),
            "acquireTime": self.acquired,
            "renewTime": micro_time(),
        })
    }

    /// The Lease, if it is still ours.
    async fn read(&self) -> Result<Value, RunError> {
        let holder = match self.api.get(&address(&self.id)).await? {
            Some(lease) if holder_of(&lease) == self.holder && lease["spec"]["acquireTime"] == self.acquired => {
                return Ok(lease);
            }
            Some(lease) => holder_of(&lease).to_owned(),
            None => "whoever deleted its Lease".to_owned(),
        };
        let error = self.lost_to(&holder);
        self.tenure().lost_to = Some(holder);
        Err(error)
    }

    async fn renew(&self) -> Result<(), RunError> {
        let test = |key: &str, value: &str| json!({"op": "test", "path": format!("/spec/{key}"), "value": value});
        let stamp = json!({"op": "add", "path": "/spec/renewTime", "value": micro_time()});
        let operations = json!([test("holderIdentity", &self.holder), test("acquireTime", &self.acquired), stamp]);
        let sent = Moment::now();
        if let Err(error) = self.api.patch(address(&self.id), operations).await {
            self.read().await?;
            return Err(error.into());
        }
        let mut tenure = self.tenure();
        tenure.lapses += u64::from(!tenure.renewed.is_recent());
        tenure.renewed = sent;
        Ok(())
    }

    async fn keep(self) {
        loop {
            sleep(RENEWAL).await;
            // Any other failure is tried again, and the fence shuts meanwhile.
            if let Ok(Err(RunError::LockLost { .. })) = timeout(VALIDITY, self.renew()).await {
                return;
            }
        }
    }
}
