//! The Lease that lets one apply at a time act on a cluster.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use tokio::task::JoinHandle;

use super::Error;
use crate::cluster::api::{Address, Api};
use crate::json::Lenient;
use crate::object::Id;
use crate::object::write::MANAGER;
use crate::snapshot::inventory::Kind;
use crate::snapshot::journal_name;

/// How long a killed run keeps the next one waiting.
const DURATION: Duration = Duration::from_secs(10);
const RENEWAL: Duration = Duration::from_secs(2);

pub struct Lock {
    lease: Lease,
    renewal: JoinHandle<()>,
}

#[derive(Clone)]
struct Lease {
    api: Api,
    id: Id,
    holder: String,
}

/// The Kubernetes user, the machine and the process.
pub async fn whoami(api: &Api) -> String {
    let user = api.username().await.or_else(|| std::env::var("USER").ok()).unwrap_or("someone".into());
    format!("{user} on {} (pid {})", gethostname::gethostname().display(), std::process::id())
}

fn address(id: &Id) -> Address {
    Address::one(Kind::Lease, &id.namespace, &journal_name(id))
}

/// How long a lease has left, by our clock. A wrong clock cannot make that more than its full length.
fn time_left(lease: &Value) -> Duration {
    let renewed = humantime::parse_rfc3339(lease["spec"]["renewTime"].text()).unwrap_or(SystemTime::UNIX_EPOCH);
    let length = Duration::from_secs(lease["spec"]["leaseDurationSeconds"].count().unwrap_or(0).into());
    length.saturating_sub(renewed.elapsed().unwrap_or_default())
}

/// Who holds the lock, if that has not run out.
pub async fn holder(api: &Api, id: &Id) -> Result<Option<String>, Error> {
    let lease = api.get(&address(id)).await?.filter(|lease| !time_left(lease).is_zero());
    Ok(lease.map(|lease| lease["spec"]["holderIdentity"].text().to_owned()))
}

/// Waits out the lease of a run that was killed, and fails as soon as it shows signs of life.
pub async fn await_vacancy(api: &Api, id: &Id) -> Result<Option<Value>, Error> {
    let Some(first) = api.get(&address(id)).await? else { return Ok(None) };
    let left = time_left(&first);
    let (is_another_tools, expiry) = (left > DURATION, tokio::time::Instant::now() + left);
    loop {
        match api.get(&address(id)).await? {
            Some(lease) if lease["spec"] != first["spec"] || is_another_tools => {
                return Err(Error::Locked {
                    id: id.clone(),
                    holder: lease["spec"]["holderIdentity"].text().to_owned(),
                });
            }
            Some(_) if tokio::time::Instant::now() < expiry => tokio::time::sleep(RENEWAL / 4).await,
            vacant => return Ok(vacant),
        }
    }
}

impl Lock {
    pub async fn acquire(api: &Api, id: &Id, who: &str) -> Result<Self, Error> {
        let lease = Lease { api: api.clone(), id: id.clone(), holder: who.to_owned() };
        match await_vacancy(api, id).await? {
            Some(expired) => lease.stamp(&expired).await?,
            None => {
                let metadata = json!({"name": journal_name(id), "labels": {"app.kubernetes.io/managed-by": MANAGER}});
                let object = json!({"apiVersion": Kind::Lease.api_version(), "kind": "Lease", "metadata": metadata, "spec": lease.spec()});
                api.create(Address::all(Kind::Lease, &id.namespace), &object).await?;
            }
        }
        Ok(Self { renewal: tokio::spawn(lease.clone().keep()), lease })
    }

    /// Fails if another run has taken over, as it may after this one was cut off or suspended.
    pub async fn confirm(&self) -> Result<(), Error> {
        self.lease.read().await.map(drop)
    }

    pub async fn release(self) -> Result<(), Error> {
        self.renewal.abort();
        Ok(self.lease.api.delete(Kind::Lease, &self.lease.read().await?).await?)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.renewal.abort();
    }
}

impl Lease {
    fn spec(&self) -> Value {
        let now = humantime::format_rfc3339_micros(SystemTime::now()).to_string();
        json!({"holderIdentity": self.holder, "leaseDurationSeconds": DURATION.as_secs(), "renewTime": now})
    }

    async fn read(&self) -> Result<Value, Error> {
        let lease = self.api.get(&address(&self.id)).await?.unwrap_or_default();
        match lease["spec"]["holderIdentity"].as_str() {
            Some(holder) if holder == self.holder => Ok(lease),
            other => Err(Error::Locked {
                id: self.id.clone(),
                holder: other.unwrap_or("whoever deleted its Lease").to_owned(),
            }),
        }
    }

    async fn stamp(&self, lease: &Value) -> Result<(), Error> {
        let patch = json!({"metadata": {"resourceVersion": lease["metadata"]["resourceVersion"]}, "spec": self.spec()});
        self.api.merge(address(&self.id), &patch).await?;
        Ok(())
    }

    /// A renewal that fails is tried again; [`Lock::confirm`] is what notices a lock that is lost.
    async fn keep(self) {
        loop {
            tokio::time::sleep(RENEWAL).await;
            if let Ok(lease) = self.read().await {
                let _ = self.stamp(&lease).await;
            }
        }
    }
}
